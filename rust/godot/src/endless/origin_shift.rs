use freerun_core::endless::origin_shift;
use godot::classes::notify::Node3DNotification;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{AnimatableBody3D, PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

use super::{colliders, followed, target_warning};
use crate::convert::{ToEngine, ToGlam};
use crate::deferred::defer;
use crate::groups;
use crate::support::{in_editor, name, refuse, warnings};

/// Keeps the player near the origin by moving the world, so that nothing jitters however far they go.
///
/// Put the world below this node. A shift moves each child and every [FreerunPlayer], who keeps their velocity, ropes
/// and hands. A child with a method `shift_origin(by: Vector3)`, such as a [FreerunWrappingField], has that called
/// instead of being moved.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunOriginShift {
    /// What is kept near the origin: a player, or a node below this one. If empty, the first [FreerunPlayer].
    #[export]
    target: NodePath,
    /// The world shifts when the target is this far from the origin along X or Z.
    #[export(range = (16.0, 4096.0, 1.0, or_greater, suffix = "m"))]
    #[init(val = 256.0)]
    distance: f32,
    /// Each shift is a multiple of this, so a pattern in world space that repeats this often does not jump.
    #[export(range = (1.0, 1024.0, 1.0, suffix = "m"))]
    #[init(val = 64.0)]
    step: f32,
    offset: Vector3,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunOriginShift {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::READY if !in_editor() => self.base_mut().set_physics_process_internal(true),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS if self.due().is_some() => {
                // A shift runs the game's scripts, which must find this node unborrowed.
                defer(&self.to_gd(), |this| {
                    let due = this.bind().due();
                    due.into_iter().for_each(|by| Self::shift(this.clone(), by));
                });
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings([
            (self.base().get_child_count() == 0, "Put the world below this node, or only the player is moved."),
            (self.step <= 0.0, "`step` must be above 0."),
            target_warning(&self.base(), &self.target),
        ])
    }
}

#[godot_api]
impl FreerunOriginShift {
    /// Everything has moved `by`. Add it to any world position that your scripts keep.
    #[signal]
    fn shifted(by: Vector3);

    /// The sum of all shifts. Take it from a world position to get where that would be without them.
    #[func]
    fn get_offset(&self) -> Vector3 {
        self.offset
    }

    /// Moves the world and the players now.
    #[func(gd_self)]
    fn shift(mut this: Gd<Self>, by: Vector3) {
        if !by.is_finite() || !this.is_inside_tree() {
            let why = if by.is_finite() { "it is not in the tree" } else { "the distance is not finite" };
            return refuse(&this.upcast(), "shift", why);
        }
        this.bind_mut().offset += by;
        let players = this.get_tree().get_nodes_in_group(name!(groups::PLAYERS));
        let children = this.get_children();
        let others = children.iter_shared().filter(|child| !players.contains(child));
        let (mut scripted, plain): (Vec<_>, Vec<_>) = others.partition(|child| child.has_method("shift_origin"));
        for child in plain.into_iter().filter_map(|child| child.try_cast().ok()) {
            move_branch(child, by, &players);
        }
        scripted.extend(players.iter_shared());
        for mut node in scripted {
            if node.is_instance_valid() && node.has_method("shift_origin") {
                node.call("shift_origin", vslice![by]);
            }
        }
        if this.is_instance_valid() {
            this.emit_signal("shifted", vslice![by]);
        }
    }
}

impl FreerunOriginShift {
    fn due(&self) -> Option<Vector3> {
        let target = self.base().is_inside_tree().then(|| followed(&self.base(), &self.target))??;
        origin_shift(target.get_global_position().glam(), self.distance, self.step).map(ToEngine::engine)
    }
}

/// Moves `node` and what is below it, except the players, who move themselves.
fn move_branch(mut node: Gd<Node3D>, by: Vector3, players: &Array<Gd<Node>>) {
    let mut server = PhysicsServer3D::singleton();
    let riders = players.iter_shared().filter(|player| node.is_ancestor_of(player));
    let riders = riders.filter_map(|player| player.try_cast::<Node3D>().ok());
    let riders: Vec<_> = riders.map(|player| (player.get_global_position(), player)).collect();
    let colliders = colliders(&node);
    // The engine takes a kinematic body's move for motion, and would fling whatever rides on it.
    let bodies = colliders.iter().filter_map(|collider| collider.clone().try_cast::<PhysicsBody3D>().ok());
    let kinematic = bodies.filter(|body| server.body_get_mode(body.get_rid()) == BodyMode::KINEMATIC);
    let kinematic: Vec<_> = kinematic.map(|body| (body.get_rid(), body.get_global_transform())).collect();
    kinematic.iter().for_each(|&(body, _)| server.body_set_mode(body, BodyMode::STATIC));

    // A body that is synced to physics would put its node back until the engine next moves it.
    let mut synced = node.clone().try_cast::<AnimatableBody3D>().ok().filter(|body| body.is_sync_to_physics_enabled());
    synced.iter_mut().for_each(|body| body.set_sync_to_physics(false));
    let position = node.get_global_position();
    node.set_global_position(position + by);
    riders.into_iter().for_each(|(position, mut player)| player.set_global_position(position));
    colliders.iter().cloned().for_each(|mut collider| collider.force_update_transform());
    node.reset_physics_interpolation();
    synced.iter_mut().for_each(|body| body.set_sync_to_physics(true));

    for (body, transform) in kinematic {
        server.body_set_state(body, BodyState::TRANSFORM, &transform.translated(by).to_variant());
        server.body_set_mode(body, BodyMode::KINEMATIC);
        // Godot Physics reports the new place to the node only once the body has been sent there.
        server.body_set_state(body, BodyState::TRANSFORM, &transform.translated(by).to_variant());
    }
    colliders.iter().for_each(crate::mechanisms::after_shift);
}
