//! The floating capsule: its size, what it senses, and what it may not pass through.

pub(crate) mod alignment;
pub(crate) mod contacts;
pub(crate) mod crush;
pub(crate) mod exceptions;
pub(crate) mod footing;
pub(crate) mod footsteps;
pub(crate) mod ground;
pub(crate) mod impacts;
mod physique;
mod planes;
mod swivel;
pub(crate) mod wall_sensor;
pub(crate) mod walls;

pub use exceptions::Exception;
pub use physique::Physique;
