//! A grapple for each hand: aim, the hook's flight, the rope, and its pull on the body.

mod aim;
mod bend;
pub mod curve;
mod damping;
mod holder;
mod hook;
mod path;
mod rope;
mod slide;
mod solver;
mod tug;

pub use aim::Target;
pub(crate) use holder::Holder;
pub use hook::{Grapple, Phase};
pub use path::MOST_BENDS;
pub use rope::Rope;
pub(crate) use rope::Tie;
pub(crate) use solver::pull;
