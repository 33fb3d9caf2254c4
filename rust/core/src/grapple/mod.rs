//! A grapple for each hand: aim, the hook's flight, the rope, and its pull on the body.

mod aim;
mod bend;
mod calm;
pub mod curve;
mod hook;
mod path;
mod rope;
mod slide;
mod solver;
mod tug;

pub use aim::Target;
pub(crate) use hook::Holder;
pub use hook::{Grapple, Phase};
pub use path::MOST_BENDS;
pub use rope::Rope;
pub(crate) use solver::pull;
