//! Keeps what is drawn over the player's eyes out of every other camera.

use godot::classes::{Camera3D, VisualInstance3D, XrCamera3D};
use godot::prelude::*;

use crate::support::{Weak, child};

/// Render layer 21. A camera's default cull mask ends at layer 20, and Godot's editor uses layers 25 and up.
pub const OWN_VIEW_LAYER: u32 = 1 << 20;

/// Shows `mesh` to `camera`, and to no camera that has the default cull mask. Call it in each frame that the mesh is
/// visible, since a game may set the camera's mask at any time.
pub fn keep_from_spectators(mesh: &mut VisualInstance3D, camera: &mut Camera3D) {
    // Any layers but the default one are the game's own choice.
    if mesh.get_layer_mask() == 1 {
        mesh.set_layer_mask(OWN_VIEW_LAYER);
    }
    add_layer(camera);
}

/// Returns whether the camera lacked it.
fn add_layer(camera: &mut Camera3D) -> bool {
    let mask = camera.get_cull_mask();
    let lacks = mask & OWN_VIEW_LAYER == 0;
    if lacks {
        camera.set_cull_mask(mask | OWN_VIEW_LAYER);
    }
    lacks
}

/// The camera that an effect is meant for: the XRCamera3D beside it, or else its viewport's current one.
#[derive(Default)]
pub struct OwnCamera {
    camera: Weak<Camera3D>,
    /// The viewport's current camera when `camera` was chosen.
    current: Option<InstanceId>,
    /// The layer was added here, and not by the game.
    added_layer: bool,
}

impl OwnCamera {
    pub fn follow(&mut self, effect: &Node3D, current: Option<Gd<Camera3D>>) -> Option<&Gd<Camera3D>> {
        let id = current.as_ref().map(Gd::instance_id);
        if std::mem::replace(&mut self.current, id) != id || self.camera.as_ref().is_none() {
            let sibling = effect.get_parent().and_then(|parent| child::<XrCamera3D>(&parent));
            let own = sibling.map(Gd::upcast).or(current);
            if own.as_ref() != self.camera.as_ref() {
                if let Some(old) = self.camera.as_mut().filter(|_| self.added_layer) {
                    let mask = old.get_cull_mask();
                    old.set_cull_mask(mask & !OWN_VIEW_LAYER);
                }
                (self.camera, self.added_layer) = (Weak::to(own.as_ref()), false);
            }
        }
        self.added_layer |= add_layer(self.camera.as_mut()?);
        self.camera.as_ref()
    }
}
