//! Asking about water.

use godot::prelude::*;

use crate::player::node::FreerunPlayer;

#[godot_api(secondary)]
impl FreerunPlayer {
    /// Whether the eyes are under water: true from [signal submerged] until [signal surfaced].
    #[func]
    fn is_underwater(&self) -> bool {
        self.core.volumes.is_head_under()
    }
}
