//! One enemy as a node, carrying any scene.

use freerun_routes::{Clearance, Hit, Pace, Reaction, Temper, Walker};
use godot::classes::notify::Node3DNotification;
use godot::classes::{AnimatableBody3D, IAnimatableBody3D, RigidBody3D};
use godot::prelude::*;

use super::behavior::FreerunBehavior;
use super::graph::FreerunRouteGraph;
use super::senses::Senses;
use super::subscription::{Subscription, sole_graph};
use crate::convert::ToEngine;
use crate::deferred::{Emitter, EventQueue, emit_signal};
use crate::groups;
use crate::support::{Weak, in_editor, name, strings};

pub enum Event {
    Spawned,
    Reacted(Reaction),
    WeakPointHit(StringName, Hit),
    PropHit(Weak<RigidBody3D>, f32),
    Calmed,
    Arrived,
    /// Follows the last signal of a walk, and frees the walker if it should be.
    Done,
}

/// One enemy that carries its children along a route of a [FreerunRouteGraph], upright and facing -Z.
///
/// Its origin is at the feet. Give it a [CollisionShape3D] for blades and hooks to hit. With [member autostart] off it
/// stays where it is and needs no graph, and still hears noises and takes hits: a guard, or a sleeper.
#[derive(GodotClass)]
#[class(tool, init, base = AnimatableBody3D)]
pub struct FreerunWalker {
    /// The routes to walk. Leave it empty to use the scene's only graph, such as a map's.
    #[export]
    #[var(get, set)]
    graph: PhantomVar<Option<Gd<FreerunRouteGraph>>>,
    /// Sets off from a spawn as soon as the scene runs.
    #[export]
    #[init(val = true)]
    pub(super) autostart: bool,
    /// Frees this node after [signal died] or [signal reached_goal]. Turn it off to play an animation first.
    #[export]
    #[init(val = true)]
    free_when_done: bool,
    /// The same seed gives the same route, lane and speed. With 0 the graph picks one, alike in every run.
    #[export]
    pub(super) seed: i64,
    /// Lets it see, hunt, strike, keep apart and be knocked back. Empty, it only walks and hears.
    #[export]
    pub(super) behavior: Option<Gd<FreerunBehavior>>,

    /// How long it takes from spawn to goal, whatever its route.
    #[export_group(name = "Pace")]
    #[export(range = (1.0, 600.0, 0.1, or_greater, or_less, suffix = "s"))]
    #[init(val = Pace::default().walk_seconds)]
    walk_seconds: f32,
    /// The walk takes up to this much more or less than [member walk_seconds].
    #[export(range = (0.0, 90.0, 1.0, suffix = "%"))]
    #[init(val = Pace::default().variation_percent)]
    variation_percent: f32,
    /// Above 0, it walks at this speed instead.
    #[export(range = (0.0, 20.0, 0.05, or_greater, suffix = "m/s"))]
    fixed_speed: f32,
    /// How fast it can turn to face another way.
    #[export(range = (10.0, 1080.0, 1.0, or_greater, suffix = "°/s"))]
    #[init(val = 360.0)]
    turn_rate: f32,

    /// What is left. At 0 it is dead.
    #[export_group(name = "Combat")]
    #[export(range = (0.1, 100.0, 0.1, or_greater))]
    #[var(get, set)]
    health: PhantomVar<f32>,
    /// The health that one hit of a blade takes.
    #[export(range = (0.0, 100.0, 0.1, or_greater))]
    #[init(val = 1.0)]
    pub(super) blade_damage: f32,
    /// A slower blade does nothing.
    #[export(range = (0.0, 20.0, 0.1, suffix = "m/s"))]
    pub(super) min_blade_speed: f32,

    /// How long a noise keeps it alert. With 0 it is deaf.
    #[export_group(name = "Hearing")]
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = Temper::default().alert_seconds)]
    alert_seconds: f32,
    /// How long it faces the noise that alerted it, while walking. One that stands faces it as long as it is alert.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = Temper::default().look_seconds)]
    look_seconds: f32,
    /// Its speed while alert, as a multiple of the usual one. With 0 it stops.
    #[export(range = (0.0, 5.0, 0.05, or_greater))]
    #[init(val = Temper::default().hurry)]
    hurry: f32,

    chosen_graph: Weak<FreerunRouteGraph>,
    /// The graph that it is on.
    pub(super) walked_graph: Option<Subscription>,
    pub(super) walker: Walker,
    pub(super) senses: Option<Senses>,
    /// The room that it needs as a guard, and the layers that it stands on.
    pub(super) post: Option<(Clearance, u32)>,
    /// Whether `autostart` has been acted on.
    pub(super) begun: bool,
    pub(super) done: bool,
    events: EventQueue<Event>,
    base: Base<AnimatableBody3D>,
}

#[godot_api]
impl IAnimatableBody3D for FreerunWalker {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::READY if !in_editor() => {
                let mut base = self.base_mut();
                base.add_to_group(groups::LISTENERS);
                // A synced body shows a move a tick late, and does not follow a moving parent at all.
                base.propagate_call_ex("set_sync_to_physics").args(&varray![false]).done();
                base.set_physics_process_internal(true);
            }
            Node3DNotification::EXIT_WORLD => (self.senses, self.post) = (None, None),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS if !in_editor() => self.tick(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        strings(self.pace().check().err().map(|error| format!("{error}.")))
    }
}

#[godot_api]
impl FreerunWalker {
    /// It has set off from a spawn.
    #[signal]
    fn spawned();
    /// It was hit. If that killed it, [signal died] follows.
    #[signal]
    fn hit(point: Vector3, normal: Vector3, damage: f32);
    /// Its health ran out.
    #[signal]
    fn died();
    /// It walked all the way.
    #[signal]
    fn reached_goal();
    /// It was calm, and heard a noise or saw the player there.
    #[signal]
    fn alerted(noise_position: Vector3);
    /// It has heard and seen nothing for [member alert_seconds].
    #[signal]
    fn calmed();
    /// It has begun a strike at the point `aim`. Unless it is stopped or dead by then, [signal struck] follows.
    #[signal]
    fn winding_up(aim: Vector3);
    /// Its blow has ended at `point`. `outcome` is `head`, `torso`, `parried` or `missed`.
    #[signal]
    fn struck(outcome: StringName, point: Vector3);
    /// A hit was in the [FreerunWeakPoint] of this name. [signal hit] follows.
    #[signal]
    fn weak_point_hit(weak_point: StringName, point: Vector3, damage: f32);
    /// A rigid body has flown into it at `speed` m/s. [signal hit] follows.
    #[signal]
    fn prop_hit(body: Gd<RigidBody3D>, speed: f32);

    #[func]
    fn get_graph(&self) -> Option<Gd<FreerunRouteGraph>> {
        self.chosen_graph.get()
    }

    #[func]
    pub(super) fn set_graph(&mut self, graph: Option<Gd<FreerunRouteGraph>>) {
        self.chosen_graph = Weak::to(graph.as_ref());
    }

    #[func]
    fn get_health(&self) -> f32 {
        self.walker.vitals.health
    }

    #[func]
    fn set_health(&mut self, health: f32) {
        self.walker.vitals.health = health;
    }
}

impl Emitter for FreerunWalker {
    type Event = Event;

    fn event_queue(&mut self) -> &mut EventQueue<Event> {
        &mut self.events
    }

    fn emit(mut this: Gd<Self>, event: Event) {
        match event {
            Event::Spawned => emit_signal(this, name!("spawned"), &[]),
            Event::Reacted(Reaction::Hit(hit)) => {
                emit_signal(this, name!("hit"), vslice![hit.point.engine(), hit.normal.engine(), hit.damage.amount()]);
            }
            Event::Reacted(Reaction::Died) => emit_signal(this, name!("died"), &[]),
            Event::Reacted(Reaction::Alerted(noise)) => emit_signal(this, name!("alerted"), vslice![noise.engine()]),
            Event::Reacted(Reaction::WindingUp(aim)) => emit_signal(this, name!("winding_up"), vslice![aim.engine()]),
            Event::Reacted(Reaction::Struck(outcome, point)) => {
                emit_signal(this, name!("struck"), vslice![StringName::from(outcome.name()), point.engine()]);
            }
            Event::WeakPointHit(name, hit) => {
                emit_signal(this, name!("weak_point_hit"), vslice![name, hit.point.engine(), hit.damage.amount()]);
            }
            Event::PropHit(body, speed) => emit_signal(this, name!("prop_hit"), vslice![body.get(), speed]),
            Event::Calmed => emit_signal(this, name!("calmed"), &[]),
            Event::Arrived => emit_signal(this, name!("reached_goal"), &[]),
            // Asked only now, since a handler may have started it again.
            Event::Done if this.bind().wants_freeing() => this.queue_free(),
            Event::Done => {}
        }
    }
}

impl FreerunWalker {
    pub(super) fn routes(&self) -> Option<Gd<FreerunRouteGraph>> {
        self.chosen_graph.get().or_else(|| sole_graph(&self.to_gd().upcast()))
    }

    fn wants_freeing(&self) -> bool {
        self.done && self.free_when_done
    }

    pub(super) fn pace(&self) -> Pace {
        Pace {
            walk_seconds: self.walk_seconds,
            variation_percent: self.variation_percent,
            fixed_speed: self.fixed_speed,
        }
    }

    pub(super) fn temper(&self) -> Temper {
        Temper {
            turn_rate: self.turn_rate.to_radians(),
            alert_seconds: self.alert_seconds,
            look_seconds: self.look_seconds,
            hurry: self.hurry,
        }
    }
}
