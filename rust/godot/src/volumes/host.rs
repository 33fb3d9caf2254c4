//! What the three nodes do alike.

use freerun_core::volumes::{Effect, Region, Shape};
use glam::{Affine3A, Vec3};
use godot::classes::Area3D;
use godot::classes::notify::Node3DNotification as Notice;
use godot::prelude::*;

use super::board::{self, Post};
use super::props::PropWatch;
use super::reader::{Reader, shapes_of};
use crate::convert::ToGlam;
use crate::deferred::defer;
use crate::support::{in_editor, refuse, warnings};

/// Past this many m/s, metres or kg/m³, a number is a mistake.
const LARGEST: f32 = 1e6;

#[derive(Default)]
pub struct Host {
    playing: Option<Playing>,
    /// What the editor's gizmo was last drawn for.
    drawn: Option<Drawn>,
}

#[derive(PartialEq)]
struct Drawn(Option<Effect>, Transform3D, Vec<(Affine3A, Shape)>, u32);

struct Playing {
    reader: Reader,
    props: PropWatch,
}

impl Drop for Playing {
    fn drop(&mut self) {
        board::withdraw(self.reader.volume.id);
    }
}

impl Host {
    /// Whether [`Self::notify`] wants this. Others also come while a node is made or freed, when it can't be read.
    pub fn heeds(what: Notice) -> bool {
        matches!(what, Notice::INTERNAL_PROCESS | Notice::INTERNAL_PHYSICS_PROCESS)
            || matches!(what, Notice::ENTER_TREE | Notice::EXIT_WORLD | Notice::DISABLED)
    }

    /// `effect` is `None` for a node that is switched off.
    pub fn notify(&mut self, mut area: Gd<Area3D>, what: Notice, effect: Option<Effect>) {
        match what {
            Notice::ENTER_TREE if in_editor() => area.set_process_internal(true),
            Notice::ENTER_TREE => area.set_physics_process_internal(true),
            Notice::INTERNAL_PROCESS => self.keep_gizmo(&area, effect),
            Notice::INTERNAL_PHYSICS_PROCESS => self.tick(&area, effect),
            _ => self.playing = None,
        }
    }

    fn tick(&mut self, area: &Gd<Area3D>, effect: Option<Effect>) {
        let Some(effect) = effect else {
            self.playing = None;
            return;
        };
        if self.playing.is_none() {
            let start = |space| Playing { reader: Reader::new(area, effect), props: PropWatch::new(space) };
            self.playing = area.get_world_3d().map(|world| start(world.get_space()));
        }
        let Some(Playing { reader, props }) = &mut self.playing else { return };
        let (dt, mask) = (area.get_physics_process_delta_time() as f32, area.get_collision_mask());
        reader.volume.effect = effect;
        reader.read(area, dt);
        board::post(Post { volume: reader.volume.clone(), space: props.space, mask, overrides: reader.overrides });
        props.update(&reader.volume, mask, dt);
    }

    /// A pad's target and an area's shapes are other nodes, whose changes nothing tells of.
    fn keep_gizmo(&mut self, area: &Gd<Area3D>, effect: Option<Effect>) {
        let now = Drawn(effect, area.get_global_transform(), shapes_of(area), area.get_collision_mask());
        if self.drawn.as_ref() != Some(&now) {
            self.drawn = Some(now);
            defer(area, |mut area| {
                area.update_gizmos();
                area.update_configuration_warnings();
            });
        }
    }
}

/// A direction of the node's own space as a unit vector of the world, whatever the node's scale.
pub fn turned(area: &Area3D, direction: Vector3) -> Vec3 {
    let axes = if area.is_inside_tree() { area.get_global_basis() } else { area.get_basis() }.glam();
    let along = |axis: Vec3, share: f32| axis.normalize_or_zero() * share;
    (along(axes.x_axis, direction.x) + along(axes.y_axis, direction.y) + along(axes.z_axis, direction.z))
        .normalize_or_zero()
}

/// Whether `size`, that of a new value for `property`, is usable. If not, that is logged.
pub fn accepts(area: &Gd<Area3D>, property: &str, size: f32) -> bool {
    let is_usable = (0.0..=LARGEST).contains(&size);
    if !is_usable {
        refuse(
            &area.clone().upcast(),
            &format!("set its {property}"),
            format!("{size} is not a size from 0 to a million"),
        );
    }
    is_usable
}

/// The warnings that all three nodes have, and then `own`.
pub fn warnings_of<'a>(area: &Area3D, own: impl IntoIterator<Item = (bool, &'a str)>) -> PackedStringArray {
    let has_no_inside = !area.get_shape_owners().is_empty() && Region::new(&shapes_of(area)).bounds().is_empty();
    let shared = [
        (has_no_inside, "None of its shapes has an inside. Height maps, rays and disabled shapes don't count."),
        (area.get_collision_mask() == 0, "The collision mask is empty, so it notices no body."),
    ];
    warnings(shared.into_iter().chain(own))
}
