//! Thousands of enemies in one node.

use std::rc::Rc;

use freerun_routes::{
    BladeRule, Capsule, Crowd, CrowdEvent, CrowdHit, Enemy, EnemyId, Hit, Pace, Reaction, Spawn, Temper, Wave,
};
use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, Material, Mesh};
use godot::prelude::*;

use super::crowd_mesh::{CrowdMesh, Looks};
use super::graph::{FreerunRouteGraph, Subscription, sole_graph};
use super::node::RouteOwner;
use super::registry::CROWDS;
use super::support::{NO_GRAPH, Refusal};
use crate::convert::ToEngine;
use crate::deferred::{Emitter, EventQueue, emit_signal};
use crate::groups;
use crate::support::{Weak, in_editor, name, strings};

/// The crowds in a world, given by its `World3D`'s instance id. Allocates nothing.
pub fn crowds_in(world: InstanceId) -> impl Iterator<Item = Gd<FreerunCrowd>> {
    CROWDS.nodes(Some(world))
}

/// Thousands of enemies that walk a [FreerunRouteGraph], with no node or physics body each.
///
/// Each is known by an id, which counts up from 1 and is never used again. Swords and grapples hit them as they are;
/// the engine's own physics queries don't, so use [method intersect_ray] and [method intersect_sphere]. All positions
/// are in world space.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunCrowd {
    /// The routes to walk. Leave it empty to use the scene's only graph, such as a map's.
    #[export]
    #[var(get, set)]
    graph: PhantomVar<Option<Gd<FreerunRouteGraph>>>,
    /// The same seed gives the same routes, lanes and speeds. With 0 the graph picks one, alike in every run.
    #[export]
    seed: i64,

    /// How long a new enemy takes from spawn to goal, whatever its route.
    #[export_group(name = "Pace")]
    #[export(range = (1.0, 600.0, 0.1, or_greater, or_less, suffix = "s"))]
    #[init(val = Pace::default().walk_seconds)]
    walk_seconds: f32,
    /// Each walk takes up to this much more or less than [member walk_seconds].
    #[export(range = (0.0, 90.0, 1.0, suffix = "%"))]
    #[init(val = Pace::default().variation_percent)]
    variation_percent: f32,
    /// Above 0, every new enemy walks at this speed instead.
    #[export(range = (0.0, 20.0, 0.05, or_greater, suffix = "m/s"))]
    fixed_speed: f32,
    /// How fast an enemy can turn to face another way.
    #[export(range = (10.0, 1080.0, 1.0, or_greater, suffix = "°/s"))]
    #[init(val = 360.0)]
    turn_rate: f32,

    /// Of a new enemy.
    #[export_group(name = "Combat")]
    #[export(range = (0.1, 100.0, 0.1, or_greater))]
    #[init(val = 1.0)]
    health: f32,
    /// The health that one hit of a blade takes.
    #[export(range = (0.0, 100.0, 0.1, or_greater))]
    #[init(val = 1.0)]
    blade_damage: f32,
    /// A slower blade does nothing.
    #[export(range = (0.0, 20.0, 0.1, suffix = "m/s"))]
    min_blade_speed: f32,
    /// Of the upright capsule that blades, hooks and queries hit.
    #[export(range = (0.05, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.4)]
    hit_radius: f32,
    /// Of that capsule, from the feet up.
    #[export(range = (0.1, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.8)]
    hit_height: f32,

    /// How long a noise keeps an enemy alert. With 0 they are deaf.
    #[export_group(name = "Hearing")]
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = Temper::default().alert_seconds)]
    alert_seconds: f32,
    /// How long an enemy faces the noise that alerted it.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = Temper::default().look_seconds)]
    look_seconds: f32,
    /// An alert enemy's speed, as a multiple of its usual one. With 0 it stops.
    #[export(range = (0.0, 5.0, 0.05, or_greater))]
    #[init(val = Temper::default().hurry)]
    hurry: f32,

    /// One enemy, with its feet at the origin and facing -Z. Empty shows a plain figure. A shader's `INSTANCE_CUSTOM`
    /// holds the walk cycle, alertness, hit flash and a random number, each from 0 to 1.
    #[export_group(name = "Looks")]
    #[export]
    mesh: Option<Gd<Mesh>>,
    /// Replaces the mesh's own materials.
    #[export]
    material: Option<Gd<Material>>,
    /// Lifts, turns or scales a mesh that was modelled otherwise.
    #[export]
    #[init(val = Transform3D::IDENTITY)]
    mesh_transform: Transform3D,
    /// The distance covered by one walk cycle: a step with each foot.
    #[export(range = (0.1, 10.0, 0.05, or_greater, suffix = "m"))]
    #[init(val = 1.6)]
    stride: f32,
    /// Shadows draw the whole crowd again for each light.
    #[export]
    #[init(val = true)]
    cast_shadows: bool,

    chosen_graph: Weak<FreerunRouteGraph>,
    /// The graph that the living enemies are on.
    walked_graph: Option<Subscription>,
    pub(super) crowd: Option<Crowd>,
    seeded_with: Option<i64>,
    drawn: Option<CrowdMesh>,
    events: EventQueue<CrowdEvent>,
    /// The length of the last tick.
    tick_seconds: f32,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunCrowd {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD | Node3DNotification::EXTENSION_RELOADED if !in_editor() => {
                CROWDS.enter(&self.base());
                let mut base = self.base_mut();
                base.add_to_group(groups::LISTENERS);
                base.set_physics_process_internal(true);
                base.set_process_internal(true);
            }
            Node3DNotification::EXIT_WORLD => CROWDS.leave(&self.base()),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            Node3DNotification::INTERNAL_PROCESS => self.draw(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let no_graph = self.routes().is_none().then(|| format!("{NO_GRAPH}."));
        let bad_pace = self.pace().check().err().map(|error| format!("{error}."));
        let extent = self.mesh.as_ref().map(|mesh| self.mesh_transform * mesh.get_aabb());
        let sunk = extent.is_some_and(|extent| extent.position.y < -0.25 * extent.size.y);
        let sunk = sunk.then(|| "The mesh reaches far below the enemy's feet. Lift it with `mesh_transform`.".into());
        // The scene tree hides the nodes of an instanced map, and their warnings with them.
        let own_scene = self.base().get_owner().unwrap_or_else(|| self.to_gd().upcast());
        let hidden = self.routes().filter(|graph| graph.get_owner().is_some_and(|owner| owner != own_scene));
        let routes = hidden.map(|graph| graph.bind().warnings(None)).unwrap_or_default();
        strings([no_graph, bad_pace, sunk].into_iter().flatten().chain(routes))
    }
}

#[godot_api]
impl FreerunCrowd {
    /// An enemy has set off.
    #[signal]
    fn spawned(id: i64);
    /// An enemy was hit. If that killed it, it is gone already and [signal died] follows.
    #[signal]
    fn hit(id: i64, point: Vector3, normal: Vector3, damage: f32);
    /// An enemy's health ran out, and it is gone.
    #[signal]
    fn died(id: i64, position: Vector3);
    /// An enemy walked all the way, and is gone.
    #[signal]
    fn reached_goal(id: i64, position: Vector3);
    /// A calm enemy heard a noise.
    #[signal]
    fn alerted(id: i64, noise_position: Vector3);

    #[func]
    fn get_graph(&self) -> Option<Gd<FreerunRouteGraph>> {
        self.chosen_graph.get()
    }

    #[func]
    fn set_graph(&mut self, graph: Option<Gd<FreerunRouteGraph>>) {
        self.chosen_graph = Weak::to(graph.as_ref());
    }
}

impl Emitter for FreerunCrowd {
    type Event = CrowdEvent;

    fn event_queue(&mut self) -> &mut EventQueue<CrowdEvent> {
        &mut self.events
    }

    fn emit(this: Gd<Self>, event: CrowdEvent) {
        match event {
            CrowdEvent::Spawned(id) => emit_signal(this, name!("spawned"), vslice![id]),
            CrowdEvent::Arrived { id, position } => {
                emit_signal(this, name!("reached_goal"), vslice![id, position.engine()])
            }
            CrowdEvent::Reacted { id, position, reaction } => match reaction {
                Reaction::Hit(Hit { damage, point, normal }) => {
                    emit_signal(this, name!("hit"), vslice![id, point.engine(), normal.engine(), damage.amount()]);
                }
                Reaction::Died => emit_signal(this, name!("died"), vslice![id, position.engine()]),
                Reaction::Alerted(noise) => emit_signal(this, name!("alerted"), vslice![id, noise.engine()]),
            },
        }
    }
}

/// For blades, hooks and the wave spawner. None of these runs a script, so any borrow may be held.
impl FreerunCrowd {
    /// The first enemy that a sphere touches on its way. A radius of 0 makes it a ray.
    pub fn cast(&self, from: Vec3, to: Vec3, radius: f32) -> Option<CrowdHit> {
        self.crowd.as_ref()?.cast(from, to, radius)
    }

    /// The position of an enemy's feet and its velocity, until it dies or arrives.
    pub fn motion(&self, id: EnemyId) -> Option<(Vec3, Vec3)> {
        self.enemy(id).map(|enemy| (enemy.walk.position(), enemy.walk.velocity()))
    }

    /// A blade's hit. The damage is done at once, and the signals follow at the end of the tick.
    pub fn strike(&mut self, id: EnemyId, point: Vec3, normal: Vec3, speed: f32) -> bool {
        let rule = BladeRule { damage: self.blade_damage, min_speed: self.min_blade_speed };
        rule.damage_at(speed).is_some_and(|damage| self.take_hit(id, Hit { damage, point, normal }))
    }

    /// False if there is no such enemy.
    pub(super) fn take_hit(&mut self, id: EnemyId, hit: Hit) -> bool {
        let is_hit = self.crowd.as_mut().is_some_and(|crowd| crowd.hit(id, hit));
        self.queue_events();
        is_hit
    }

    pub(super) fn enemy(&self, id: EnemyId) -> Option<&Enemy> {
        self.crowd.as_ref()?.enemy(id)
    }

    pub(super) fn enemies(&self) -> &[Enemy] {
        self.crowd.as_ref().map_or(&[], Crowd::enemies)
    }

    pub(super) fn routes(&self) -> Option<Gd<FreerunRouteGraph>> {
        self.chosen_graph.get().or_else(|| sole_graph(&self.base()))
    }

    /// Returns the new ids, and queues their signals.
    pub(super) fn add(&mut self, count: usize, scatter: f32, wave: Option<&Wave>) -> Result<Vec<EnemyId>, Refusal> {
        let mut graph = self.routes().ok_or(Refusal::NoGraph)?;
        let network = self.walked_graph.insert(Subscription::to(&mut graph)).network();
        self.crowd.get_or_insert_with(|| Crowd::new(network.clone(), 0));
        let seed =
            (self.seeded_with.replace(self.seed) != Some(self.seed)).then(|| graph.bind_mut().seed_or_next(self.seed));
        let mut spawn = Spawn { pace: self.pace(), health: self.health, scatter };
        if let Some(wave) = wave {
            (spawn.pace, spawn.health) = (spawn.pace.faster(wave.speed), spawn.health * wave.health);
        }
        let crowd = self.configured().ok_or(Refusal::NoGraph)?;
        if let Some(seed) = seed {
            crowd.reseed(seed);
        }
        let ids = crowd.spawn(count, &spawn).map(|added| added.iter().map(|enemy| enemy.id).collect());
        self.queue_events();
        Ok(ids?)
    }

    /// The crowd, brought up to date with this node's properties and its graph.
    pub(super) fn configured(&mut self) -> Option<&mut Crowd> {
        let crowd = self.crowd.as_mut()?;
        crowd.temper = Temper {
            turn_rate: self.turn_rate.to_radians(),
            alert_seconds: self.alert_seconds,
            look_seconds: self.look_seconds,
            hurry: self.hurry,
        };
        crowd.body = Capsule { radius: self.hit_radius.max(0.0), height: self.hit_height.max(0.0) };
        crowd.stride = self.stride;
        if let Some(network) = self.walked_graph.as_mut().map(Subscription::network)
            && !Rc::ptr_eq(network, crowd.network())
        {
            crowd.set_network(network.clone());
        }
        Some(crowd)
    }

    fn pace(&self) -> Pace {
        Pace {
            walk_seconds: self.walk_seconds,
            variation_percent: self.variation_percent,
            fixed_speed: self.fixed_speed,
        }
    }

    pub(super) fn queue_events(&mut self) {
        while let Some(event) = self.crowd.as_mut().and_then(Crowd::next_event) {
            self.queue(event);
        }
    }

    fn tick(&mut self) {
        let seconds = self.base().get_physics_process_delta_time() as f32;
        if let Some(crowd) = self.configured() {
            crowd.step(seconds);
        }
        self.tick_seconds = seconds;
        self.queue_events();
    }

    fn draw(&mut self) {
        if self.crowd.is_none() || !self.base().is_visible_in_tree() {
            return;
        }
        let mut drawn = self.drawn.take().filter(CrowdMesh::is_alive).unwrap_or_else(|| {
            let drawn = CrowdMesh::new();
            drawn.attach(&mut self.base_mut());
            drawn
        });
        let looks = Looks {
            mesh: self.mesh.clone(),
            material: self.material.clone(),
            transform: self.mesh_transform,
            shadows: self.cast_shadows,
        };
        let lag = (1.0 - Engine::singleton().get_physics_interpolation_fraction() as f32) * self.tick_seconds;
        drawn.draw(self.enemies(), &looks, lag);
        self.drawn = Some(drawn);
    }
}
