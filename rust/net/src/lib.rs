//! Connected play, with no engine. Sockets are served on threads of their own, and no call here waits for a peer.

pub mod avatar;
#[cfg(feature = "mqtt")]
pub mod mqtt;
#[cfg(feature = "operator")]
pub mod operator;
pub mod remote;
#[cfg(any(feature = "mqtt", feature = "operator"))]
mod worker;
