//! A graph's routes as fitted to the level.

use std::cell::Cell;
use std::rc::Rc;

use freerun_routes::Network;

/// The graph shares it with its walkers and crowds, so that they can tell that it is current without binding the graph.
pub struct Bake {
    pub network: Rc<Network>,
    /// The collision layers that it was fitted to.
    pub mask: u32,
    /// The graph may have changed since. It stays set once a newer bake has replaced this one.
    pub is_stale: Cell<bool>,
}
