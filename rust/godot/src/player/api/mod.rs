//! What scripts can ask of the player.

mod motion;
mod recording;
mod runtime;
mod seat;
mod water;
