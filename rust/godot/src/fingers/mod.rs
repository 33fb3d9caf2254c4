//! Poses the skeletons below each hand's mount.

mod bones;
mod driver;
mod node;
mod shapes;

pub use self::driver::FingerDriver;
