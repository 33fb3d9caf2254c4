//! Buttons, hinges and sliders. Each node is a frame, and the rigid body below it is the part that moves.

mod button;
mod clearance;
mod desktop;
mod haptics;
mod hinge;
mod joint;
mod mount;
mod node;
mod ranged;
mod rig;
mod slider;
mod support;

pub use self::button::FreerunButton;
pub use self::desktop::DesktopPress;
pub use self::hinge::FreerunHinge;
pub use self::node::after_shift;
pub use self::slider::FreerunSlider;
