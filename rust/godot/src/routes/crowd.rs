//! Thousands of enemies in one node.

use std::collections::VecDeque;
use std::sync::Arc;

use freerun_routes::{Capsule, Crowd, CrowdEvent, Enemy, EnemyId, Hit, Pace, Reaction, Spawn, Temper};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Material, Mesh, RigidBody3D};
use godot::prelude::*;

use super::behavior::FreerunBehavior;
use super::crowd_mesh::CrowdMesh;
use super::graph::FreerunRouteGraph;
use super::node::RouteOwner;
use super::registry::{CROWDS, SOLID_CROWDS};
use super::senses::Senses;
use super::subscription::{Subscription, Urgency, sole_graph};
use super::support::NO_GRAPH;
use crate::convert::ToEngine;
use crate::deferred::{Emitter, EventQueue, emit_signal};
use crate::groups;
use crate::support::{Weak, in_editor, name, strings};

pub enum Event {
    Crowd(CrowdEvent),
    WeakPointHit(EnemyId, StringName, Hit),
    PropHit(EnemyId, Weak<RigidBody3D>, f32),
}

/// The crowds in a world, given by its `World3D`'s instance id. Allocates nothing.
pub fn crowds_in(world: InstanceId) -> impl Iterator<Item = Gd<FreerunCrowd>> {
    CROWDS.nodes(Some(world))
}

/// Those of them that block the player.
pub fn solid_crowds_in(world: InstanceId) -> impl Iterator<Item = Gd<FreerunCrowd>> {
    SOLID_CROWDS.nodes(Some(world))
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
    pub(super) seed: i64,
    /// Lets them see, hunt, strike, keep apart and be knocked back. Empty, they only walk and hear.
    #[export]
    pub(super) behavior: Option<Gd<FreerunBehavior>>,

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
    pub(super) health: f32,
    /// The health that one hit of a blade takes.
    #[export(range = (0.0, 100.0, 0.1, or_greater))]
    #[init(val = 1.0)]
    pub(super) blade_damage: f32,
    /// A slower blade does nothing.
    #[export(range = (0.0, 20.0, 0.1, suffix = "m/s"))]
    pub(super) min_blade_speed: f32,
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
    /// holds the walk cycle, alertness, hit flash and a random number, each from 0 to 1. Alertness rises to 2
    /// in a wind-up.
    #[export_group(name = "Looks")]
    #[export]
    pub(super) mesh: Option<Gd<Mesh>>,
    /// Replaces the mesh's own materials.
    #[export]
    pub(super) material: Option<Gd<Material>>,
    /// Lifts, turns or scales a mesh that was modelled otherwise.
    #[export]
    #[init(val = Transform3D::IDENTITY)]
    pub(super) mesh_transform: Transform3D,
    /// The distance covered by one walk cycle: a step with each foot.
    #[export(range = (0.1, 10.0, 0.05, or_greater, suffix = "m"))]
    #[init(val = 1.6)]
    stride: f32,
    /// Shadows draw the whole crowd again for each light.
    #[export]
    #[init(val = true)]
    pub(super) cast_shadows: bool,

    /// Draws only the enemies that this viewport's camera can see. A mirror or a second camera would miss the rest.
    #[export_group(name = "Culling")]
    #[export]
    pub(super) cull_to_view: bool,
    /// Enemies beyond this distance from the camera get [member far_mesh], and cast no shadow. With 0 none do.
    #[export(range = (0.0, 200.0, 1.0, or_greater, suffix = "m"))]
    pub(super) far_distance: f32,
    /// A mesh with fewer triangles. Empty uses [member mesh], or a simpler plain figure.
    #[export]
    pub(super) far_mesh: Option<Gd<Mesh>>,
    /// Such as one with no outline. Empty uses [member material].
    #[export]
    pub(super) far_material: Option<Gd<Material>>,

    chosen_graph: Weak<FreerunRouteGraph>,
    /// The graph that the living enemies are on.
    pub(super) walked_graph: Option<Subscription>,
    pub(super) crowd: Option<Crowd>,
    pub(super) seeded_with: Option<i64>,
    /// How many have yet to be spawned, and what they are like.
    pub(super) queued: VecDeque<(usize, Spawn)>,
    pub(super) senses: Option<Senses>,
    pub(super) is_solid: bool,
    pub(super) drawn: CrowdMesh,
    pub(super) late_draw: Option<Callable>,
    events: EventQueue<Event>,
    /// The length of the last tick.
    pub(super) tick_seconds: f32,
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
            Node3DNotification::EXIT_WORLD => {
                CROWDS.leave(&self.base());
                SOLID_CROWDS.leave(&self.base());
                (self.senses, self.is_solid) = (None, false);
            }
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            Node3DNotification::INTERNAL_PROCESS => self.begin_frame(),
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
    /// A calm enemy heard a noise, or saw the player there.
    #[signal]
    fn alerted(id: i64, noise_position: Vector3);
    /// An enemy has begun a strike at the point `aim`. Unless it is gone by then, [signal struck] follows.
    #[signal]
    fn winding_up(id: i64, aim: Vector3);
    /// An enemy's blow has ended at `point`. `outcome` is `head`, `torso`, `parried` or `missed`.
    #[signal]
    fn struck(id: i64, outcome: StringName, point: Vector3);
    /// A hit was in the [FreerunWeakPoint] of this name. [signal hit] follows.
    #[signal]
    fn weak_point_hit(id: i64, weak_point: StringName, point: Vector3, damage: f32);
    /// A rigid body has flown into an enemy at `speed` m/s. [signal hit] follows.
    #[signal]
    fn prop_hit(id: i64, body: Gd<RigidBody3D>, speed: f32);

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
    type Event = Event;

    fn event_queue(&mut self) -> &mut EventQueue<Event> {
        &mut self.events
    }

    fn emit(this: Gd<Self>, event: Event) {
        let event = match event {
            Event::Crowd(event) => event,
            Event::WeakPointHit(id, name, hit) => {
                return emit_signal(
                    this,
                    name!("weak_point_hit"),
                    vslice![id, name, hit.point.engine(), hit.damage.amount()],
                );
            }
            Event::PropHit(id, body, speed) => {
                return emit_signal(this, name!("prop_hit"), vslice![id, body.get(), speed]);
            }
        };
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
                Reaction::WindingUp(aim) => emit_signal(this, name!("winding_up"), vslice![id, aim.engine()]),
                Reaction::Struck(outcome, point) => {
                    emit_signal(this, name!("struck"), vslice![id, StringName::from(outcome.name()), point.engine()]);
                }
            },
        }
    }
}

impl FreerunCrowd {
    pub(super) fn enemy(&self, id: EnemyId) -> Option<Enemy<'_>> {
        self.crowd.as_ref()?.enemy(id)
    }

    pub(super) fn enemies(&self) -> impl Iterator<Item = Enemy<'_>> {
        self.crowd.iter().flat_map(Crowd::enemies)
    }

    pub(super) fn routes(&self) -> Option<Gd<FreerunRouteGraph>> {
        self.chosen_graph.get().or_else(|| sole_graph(&self.base()))
    }

    /// The crowd, brought up to date with this node's properties and its graph.
    pub(super) fn configured(&mut self, urgency: Urgency) -> Option<&mut Crowd> {
        let crowd = self.crowd.as_mut()?;
        crowd.temper = Temper {
            turn_rate: self.turn_rate.to_radians(),
            alert_seconds: self.alert_seconds,
            look_seconds: self.look_seconds,
            hurry: self.hurry,
        };
        crowd.body = Capsule { radius: self.hit_radius.max(0.0), height: self.hit_height.max(0.0) };
        crowd.stride = self.stride;
        if let Some(network) = self.walked_graph.as_mut().map(|graph| &graph.bake().network)
            && !Arc::ptr_eq(network, crowd.network())
            && (urgency == Urgency::Now || !crowd.is_transferring())
        {
            crowd.set_network(network.clone());
        }
        Some(crowd)
    }

    pub(super) fn pace(&self) -> Pace {
        Pace {
            walk_seconds: self.walk_seconds,
            variation_percent: self.variation_percent,
            fixed_speed: self.fixed_speed,
        }
    }

    pub(super) fn queue_events(&mut self) {
        let Some(first) = self.crowd.as_mut().and_then(Crowd::next_event) else { return };
        // These two come by the thousand.
        let [spawned, alerted] = [name!("spawned"), name!("alerted")].map(|signal| self.base().has_connections(signal));
        let mut next = Some(first);
        while let Some(event) = next {
            match event {
                CrowdEvent::Spawned(_) if !spawned => {}
                CrowdEvent::Reacted { reaction: Reaction::Alerted(_), .. } if !alerted => {}
                _ => self.queue(Event::Crowd(event)),
            }
            next = self.crowd.as_mut().and_then(Crowd::next_event);
        }
    }
}
