use freerun_core::endless::{Cell, Layout, Pool};
use freerun_core::input::Side;
use glam::DVec2;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Material, Mesh};
use godot::prelude::*;

use super::copies::{Copies, Looks};
use super::origin_shift::FreerunOriginShift;
use super::{followed, target_warning};
use crate::convert::ToEngine;
use crate::deferred::defer;
use crate::groups;
use crate::player::FreerunPlayer;
use crate::support::{ancestor, in_editor, name, refuse, warnings};

/// 201 by 201 things.
const MAX_RINGS: f64 = 100.0;
const TOO_WIDE: &str = "`radius` must be from 0 to 100 times `spacing`, which must be above 0";

/// Everything that the pool is made from.
#[derive(Clone, PartialEq)]
struct PoolConfig {
    layout: Layout,
    /// `None` if the radius or spacing can't be used.
    rings: Option<u16>,
    looks: Looks,
}

struct Built {
    layout: Layout,
    pool: Pool,
    copies: Copies,
    changed: Vec<usize>,
}

/// An endless field of trees, rocks or ground tiles, made of a fixed pool that wraps round the player.
///
/// Things stand on a jittered grid in this node's XZ plane, and the same place always has the same thing. One that a
/// rope holds is never moved. Hide the edge with fog that ends inside [member radius]. For travel of more than a few
/// kilometres, make this a child of a [FreerunOriginShift].
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunWrappingField {
    /// Drawn at each place, all in one draw call.
    #[export]
    mesh: Option<Gd<Mesh>>,
    /// Replaces the mesh's own materials.
    #[export]
    material: Option<Gd<Material>>,
    /// Shadows draw the whole field again for each light.
    #[export]
    #[init(val = true)]
    cast_shadows: bool,
    /// Copied to each place: usually a [StaticBody3D] with the mesh's collision shapes.
    #[export]
    scene: Option<Gd<PackedScene>>,
    /// What the field wraps round. If empty, the first [FreerunPlayer].
    #[export]
    target: NodePath,

    /// Everything this near the target is there.
    #[export_group(name = "Layout")]
    #[export(range = (1.0, 500.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = 80.0)]
    radius: f64,
    /// The side of a cell of the grid. A cell holds one thing at most.
    #[export(range = (0.5, 100.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = 12.0)]
    spacing: f64,
    /// At 0 each thing stands in the middle of its cell; at 1, anywhere in it.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.7)]
    jitter: f64,
    /// The share of cells that hold a thing.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    density: f64,
    /// Nothing stands this near where this node started.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    clearing: f64,
    /// Each thing is up to this share larger or smaller than its model.
    #[export(range = (0.0, 0.9, 0.01))]
    #[init(val = 0.2)]
    size_variation: f32,
    /// Gives each thing a random heading.
    #[export]
    #[init(val = true)]
    random_turn: bool,
    /// Another seed gives another field.
    #[export]
    seed: i64,

    /// Where origin shifts have taken the grid's origin, in this node's space.
    origin: glam::DVec3,
    config: Option<PoolConfig>,
    built: Option<Built>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunWrappingField {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::READY => {
                self.base_mut().set_physics_process_internal(true);
                self.tick();
            }
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let shift = ancestor::<FreerunOriginShift>(&self.base().clone().upcast());
        let is_nested = shift.is_some_and(|shift| Some(shift.upcast()) != self.base().get_parent());
        warnings([
            (self.mesh.is_none() && self.scene.is_none(), "Set `mesh`, `scene` or both."),
            (self.current_config().rings.is_none(), TOO_WIDE),
            (is_nested, "Make this a direct child of the FreerunOriginShift, or it jitters far from the start."),
            target_warning(&self.base(), &self.target),
        ])
    }
}

#[godot_api]
impl FreerunWrappingField {
    /// Where each thing of the pool stands now, in the world.
    #[func]
    fn get_transforms(&self) -> Array<Transform3D> {
        let Some(built) = &self.built else { return Array::new() };
        let local = built.pool.cells().iter().filter_map(|&cell| transform(&built.layout, self.origin, cell));
        local.map(|local| self.to_world() * local).collect()
    }

    /// Moves the whole field `by` in the world, while this node stays put. A [FreerunOriginShift] calls it.
    #[func]
    fn shift_origin(&mut self, by: Vector3) {
        if !by.is_finite() {
            return refuse(&self.base().clone().upcast(), "shift its origin", "the distance is not finite");
        }
        let by = self.to_world().affine_inverse().basis * by;
        self.origin += glam::DVec3::new(by.x.into(), by.y.into(), by.z.into());
        if let Some(built) = &mut self.built {
            built.changed.extend(0..built.pool.cells().len());
        }
        self.put_changed();
    }
}

impl FreerunWrappingField {
    fn tick(&mut self) {
        if self.config == Some(self.current_config()) {
            self.follow();
        } else {
            defer(&self.to_gd(), Self::rebuild);
        }
    }

    fn current_config(&self) -> PoolConfig {
        // A NaN would differ from itself, and the pool would be made again in every tick.
        let within = |value: f64, most: f64| if value.is_nan() { 0.0 } else { value.clamp(0.0, most) };
        let rings = (self.radius / self.spacing).ceil();
        let is_usable = (1e-3..1e6).contains(&self.spacing) && (0.0..=MAX_RINGS).contains(&rings);
        PoolConfig {
            layout: Layout {
                seed: self.seed.cast_unsigned(),
                spacing: within(self.spacing, 1e6),
                jitter: within(self.jitter, 1.0),
                density: within(self.density, 1.0),
                clearing: within(self.clearing, f64::MAX),
                size_variation: within(self.size_variation.into(), 0.9) as f32,
                turn: self.random_turn,
            },
            rings: is_usable.then_some(rings as u16),
            looks: Looks {
                mesh: self.mesh.clone(),
                material: self.material.clone(),
                shadows: self.cast_shadows,
                scene: self.scene.clone().filter(|_| !in_editor()),
            },
        }
    }

    /// The scene's scripts run in here, so nothing is borrowed while they do.
    fn rebuild(mut this: Gd<Self>) {
        let config = this.bind().current_config();
        if this.bind_mut().config.replace(config.clone()).as_ref() == Some(&config) {
            return;
        }
        let old = this.bind_mut().built.take();
        old.into_iter().for_each(|built| built.copies.free());
        let Some(pool) = config.rings.map(Pool::new) else { return refuse(&this.upcast(), "be filled", TOO_WIDE) };
        let slots = pool.cells().len();
        let Some(copies) = Copies::new(&config.looks, slots) else {
            return refuse(&this.upcast(), "be filled", "the root of `scene` is not a Node3D");
        };
        let attach = copies.attacher();
        let changed = Vec::from_iter(0..slots);
        this.bind_mut().built = Some(Built { layout: config.layout, pool, copies, changed });
        this.bind_mut().follow();
        attach(&mut this.upcast());
    }

    fn follow(&mut self) {
        let node = self.base().clone();
        if !node.is_inside_tree() {
            return;
        }
        let (from_world, origin) = (self.to_world().affine_inverse(), self.origin);
        let target = followed(&node, &self.target).map_or(node.get_global_position(), |to| to.get_global_position());
        let Some(Built { layout, pool, copies, changed }) = self.built.as_mut().filter(|_| target.is_finite()) else {
            return;
        };
        let cell_at = |world: Vector3| {
            let local = from_world * world;
            layout.cell_at(DVec2::new(f64::from(local.x) - origin.x, f64::from(local.z) - origin.z))
        };
        // Most ticks move no slot, and so never ask the players.
        let ropes = std::cell::LazyCell::new(|| attached_ropes(&node));
        let is_held = |slot, cell| {
            ropes
                .iter()
                .any(|rope| copies.has_body(slot, rope.body) || rope.points.iter().any(|&point| cell_at(point) == cell))
        };
        pool.follow(cell_at(target), is_held, |slot| changed.push(slot));
        self.put_changed();
    }

    fn put_changed(&mut self) {
        let Some(mut built) = self.built.take_if(|built| !built.changed.is_empty()) else { return };
        let origin = self.origin;
        // Showing or enabling a copy runs its script, which may call this node.
        let guard = self.base_mut();
        built.changed.sort_unstable();
        built.changed.dedup();
        for slot in built.changed.drain(..) {
            built.copies.put(slot, transform(&built.layout, origin, built.pool.cells()[slot]));
        }
        drop(guard);
        self.built = Some(built);
    }

    fn to_world(&self) -> Transform3D {
        let base = self.base();
        if base.is_inside_tree() { base.get_global_transform() } else { base.get_transform() }
    }
}

struct AttachedRope {
    /// The RID of the body that its hook is in.
    body: u64,
    /// The hook and each bend.
    points: Vec<Vector3>,
}

/// Every player's ropes, with one bind for each player.
fn attached_ropes(node: &Gd<Node3D>) -> Vec<AttachedRope> {
    let mut ropes = Vec::new();
    let players = node.get_tree().get_nodes_in_group(name!(groups::PLAYERS));
    for player in players.iter_shared().filter_map(|player| player.try_cast::<FreerunPlayer>().ok()) {
        let player = player.bind();
        ropes.extend(Side::BOTH.into_iter().filter_map(|side| player.core.grapple(side).rope()).map(|rope| {
            AttachedRope { body: rope.anchor().body.object, points: rope.points().map(ToEngine::engine).collect() }
        }));
    }
    ropes
}

fn transform(layout: &Layout, origin: glam::DVec3, cell: Option<Cell>) -> Option<Transform3D> {
    let thing = layout.placement(cell?)?;
    let position = origin + glam::DVec3::new(thing.place.x, 0.0, thing.place.y);
    let basis = Basis::from_axis_angle(Vector3::UP, thing.yaw).scaled(Vector3::splat(thing.size));
    Some(Transform3D::new(basis, position.as_vec3().engine()))
}
