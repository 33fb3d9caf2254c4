//! Drawn fingers and bare hands, on synthetic joints.

mod gestures;
mod posing;
mod synthetic;
