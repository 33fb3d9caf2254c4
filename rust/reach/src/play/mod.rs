//! The player in a level: a run that can be copied at any tick, and the pilot that works its controls.

pub mod actor;
pub mod maneuver;
mod moment;
pub mod pilot;
pub mod platform;
pub mod runner;
pub mod shadow;
pub mod stage;
mod steering;
pub mod zone;
