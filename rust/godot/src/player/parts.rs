//! The nodes below the player that it drives. Any of them may be missing, or freed at any time.

use freerun_core::body::Physique;
use freerun_core::input::Side;
use freerun_core::player::Player;
use glam::Vec3;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{CapsuleShape3D, CollisionShape3D, GeometryInstance3D, ShaderMaterial, XrCamera3D, XrOrigin3D};
use godot::prelude::*;

use super::input::FreerunDesktop;
use super::torso::TorsoNodes;
use crate::comfort::keep_from_spectators;
use crate::convert::ToEngine;
use crate::fingers::FingerDriver;
use crate::hands::{FreerunGrapple, FreerunHand, GrappleDriver, HandDriver, PARTS};
use crate::space::shapes::{body_capsule, pose_of};
use crate::support::{Weak, child, descendant, name, refuse};

pub const NO_RIG: &str = "it needs a CollisionShape3D and an XROrigin3D with an XRCamera3D below it. \
                      Instance addons/freerun/player.tscn";

#[derive(Default)]
pub struct Parts {
    pub origin: Weak<XrOrigin3D>,
    pub camera: Weak<XrCamera3D>,
    pub camera_follows: bool,
    pub desktop: Weak<FreerunDesktop>,
    /// Hands and grapples enter themselves here.
    pub hands: [Weak<FreerunHand>; 2],
    pub grapples: [Weak<FreerunGrapple>; 2],
    pub drivers: [HandDriver; 2],
    pub grapple_drivers: [GrappleDriver; 2],
    pub fingers: [FingerDriver; 2],
    pub torso: TorsoNodes,
    epoch: u64,
    capsule: Weak<CollisionShape3D>,
    physique: Option<Physique>,
    fade: Weak<GeometryInstance3D>,
    darkness: f32,
}

impl Parts {
    pub(super) fn find(&mut self, player: &Gd<Node>) {
        let (origin, camera) = (descendant::<XrOrigin3D>(player), descendant::<XrCamera3D>(player));
        let capsule = child::<CollisionShape3D>(player);
        if origin.is_none() || camera.is_none() || capsule.is_none() {
            refuse(player, "play", NO_RIG);
        }
        self.fade = Weak::to(camera.as_ref().and_then(|camera| camera.try_get_node_as("Fade")).as_ref());
        (self.origin, self.camera) = (Weak::to(origin.as_ref()), Weak::to(camera.as_ref()));
        (self.capsule, self.physique) = (Weak::to(capsule.as_ref()), None);
        self.torso = TorsoNodes::below(player, self.origin.get().map(Gd::upcast).as_ref());
        self.desktop = Weak::to(descendant(player).as_ref());
        if let Some(mut origin) = origin {
            // The player interpolates it, whatever the project's setting, and a roomscale catch-up must not move it.
            origin.set_as_top_level(true);
            origin.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        }
        if let Some(mut capsule) = capsule {
            // The scene's shape is shared between players.
            capsule.set_shape(&body_capsule());
        }
    }

    /// Takes up whatever has been set on the hands and grapples since the last call.
    pub(super) fn refresh(&mut self, core: &mut Player) {
        if !PARTS.has_passed(&mut self.epoch) {
            return;
        }
        for side in Side::BOTH {
            let setup = self.hands[side.index()].as_ref().map(|hand| hand.bind().setup());
            self.drivers[side.index()].set_up(setup.unwrap_or_default());
            let grapple = self.grapples[side.index()].as_ref();
            core.grapple_mut(side).enabled = grapple.is_some_and(|grapple| grapple.bind().enabled);
            self.grapple_drivers[side.index()]
                .set_up(grapple.map(|grapple| grapple.bind().setup()).unwrap_or_default());
            if grapple.is_none() {
                core.release(side);
            }
        }
    }

    /// False once game code has disabled the capsule.
    pub(super) fn is_solid(&self) -> bool {
        self.capsule.as_ref().is_some_and(|capsule| !capsule.is_disabled())
    }

    pub(super) fn hand(&self, side: Side) -> Option<Gd<FreerunHand>> {
        self.hands[side.index()].get()
    }

    pub(super) fn grapple(&self, side: Side) -> Option<Gd<FreerunGrapple>> {
        self.grapples[side.index()].get()
    }

    pub(super) fn fit(&mut self, physique: Physique) {
        if self.physique.replace(physique) == Some(physique) {
            return;
        }
        let Some(mut node) = self.capsule.get() else { return };
        if let Some(mut shape) = node.get_shape().and_then(|shape| shape.try_cast::<CapsuleShape3D>().ok()) {
            if shape.get_radius() != physique.radius {
                shape.set_radius(physique.radius);
            }
            shape.set_height(physique.height - physique.clearance);
        }
        let pose = pose_of(physique.capsule(Vec3::ZERO));
        node.set_transform(pose.engine());
    }

    pub(super) fn darken(&mut self, darkness: f32) {
        if darkness > 0.0
            && let Some((fade, camera)) = self.fade.as_mut().zip(self.camera.as_mut())
        {
            keep_from_spectators(fade, camera);
        }
        if std::mem::replace(&mut self.darkness, darkness) == darkness {
            return;
        }
        let Some(mut fade) = self.fade.get() else { return };
        fade.set_visible(darkness > 0.0);
        if let Some(Ok(mut material)) = fade.get_material_override().map(Gd::try_cast::<ShaderMaterial>) {
            material.set_shader_parameter(name!("darkness"), &darkness.to_variant());
        }
    }
}
