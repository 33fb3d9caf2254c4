//! Who works the panels of a viewport: a Freerun player, or failing that whoever has its camera.

use freerun_core::input::Side;
use glam::Vec3;
use godot::classes::xr_positional_tracker::TrackerHand;
use godot::classes::{Camera3D, Viewport, XrCamera3D, XrController3D, XrOrigin3D, XrServer};
use godot::prelude::*;

use super::board::drawn_transform;
use crate::convert::ToGlam;
use crate::groups;
use crate::player::FreerunPlayer;
use crate::support::{Weak, ancestor, descendant};

#[derive(Default)]
pub struct Viewer {
    pub player: Weak<FreerunPlayer>,
    /// The viewport's own, which may be a spectator's.
    pub camera: Weak<Camera3D>,
    eyes: Weak<Camera3D>,
    origin: Weak<XrOrigin3D>,
}

impl Viewer {
    /// Looks again only if the camera has changed, or there is no player yet.
    pub fn refresh(&mut self, viewport: &Gd<Viewport>) {
        let camera = viewport.get_camera_3d();
        if camera == self.camera.get() && self.player.as_ref().is_some_and(|player| player.is_inside_tree()) {
            return;
        }
        let player = camera.clone().and_then(|camera| ancestor::<FreerunPlayer>(&camera.upcast())).or_else(|| {
            let first = viewport.get_tree().get_first_node_in_group(groups::PLAYERS)?.try_cast::<FreerunPlayer>().ok();
            first.filter(|player| player.get_world_3d() == viewport.find_world_3d())
        });
        let own = player.clone().and_then(|player| descendant::<XrCamera3D>(&player.upcast()));
        let eyes = own.map(Gd::upcast).or(camera.clone());
        let origin = eyes.clone().and_then(|eyes| ancestor(&eyes.upcast()));
        (self.player, self.camera) = (Weak::to(player.as_ref()), Weak::to(camera.as_ref()));
        (self.eyes, self.origin) = (Weak::to(eyes.as_ref()), Weak::to(origin.as_ref()));
    }

    /// In the world.
    pub fn eyes(&self) -> Option<Vec3> {
        self.eyes.as_ref().filter(|eyes| eyes.is_inside_tree()).map(|eyes| drawn_transform(eyes).origin.glam())
    }

    pub fn tracking_space(&self) -> Transform3D {
        let origin = self.origin.as_ref().filter(|origin| origin.is_inside_tree());
        origin.map_or_else(|| XrServer::singleton().get_world_origin(), drawn_transform)
    }

    /// Whether `panel` goes with this hand, as one on its wrist does.
    pub fn wears(&self, side: Side, panel: &Gd<Node3D>) -> bool {
        let mount = self.player.as_ref().and_then(|player| player.bind().mount(side));
        let controller = ancestor::<XrController3D>(&panel.clone().upcast());
        mount.is_some_and(|mount| mount.is_ancestor_of(panel))
            || controller
                .is_some_and(|it| it.get_tracker_hand() == [TrackerHand::LEFT, TrackerHand::RIGHT][side.index()])
    }
}
