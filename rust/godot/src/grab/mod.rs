//! The nodes that go with picking things up, and the drawing of what is picked up.

mod drawing;
mod grab_point;
mod highlight;
mod socket;

pub use self::drawing::PropDrawing;
pub use self::grab_point::FreerunGrabPoint;
pub use self::highlight::Highlight;
pub use self::socket::FreerunSocket;
