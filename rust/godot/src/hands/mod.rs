//! What the player has at the end of each arm. The player steps and draws these; they hold no logic.

mod blade;
mod drawing;
mod driver;
mod grapple;
mod grapple_driver;
mod hand;
mod membership;
mod rope;
mod trail;

pub use self::blade::FreerunBlade;
pub use self::driver::HandDriver;
pub use self::grapple::FreerunGrapple;
pub use self::grapple_driver::{GrappleDriver, GrappleView};
pub use self::hand::{FreerunHand, hands_holding};
pub use self::membership::{NO_PLAYER, PARTS, Part, Wearer, side_of};
pub use self::rope::FreerunRope;
