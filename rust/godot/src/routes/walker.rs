//! One enemy as a node, carrying any scene.

use std::rc::Rc;

use freerun_routes::{
    BladeRule, Damage, Hit, Network, Noise, Pace, Planner, Reaction, Status, Temper, Vitals, Walk, Wave,
};
use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{AnimatableBody3D, IAnimatableBody3D};
use godot::prelude::*;

use super::graph::{FreerunRouteGraph, Subscription, sole_graph};
use super::read::world_transform;
use super::support::{Refusal, route_names};
use crate::convert::{ToEngine, ToGlam};
use crate::deferred::{Emitter, EventQueue, emit_signal};
use crate::groups;
use crate::support::{Weak, in_editor, name, refuse, strings};

pub enum Event {
    Spawned,
    Reacted(Reaction),
    Calmed,
    Arrived,
    /// Follows the last signal of a walk, and frees the walker if it should be.
    Done,
}

struct Journey {
    graph: Subscription,
    /// The routes that `walk` is on.
    network: Rc<Network>,
    planner: Planner,
    walk: Walk,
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
    seed: i64,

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
    blade_damage: f32,
    /// A slower blade does nothing.
    #[export(range = (0.0, 20.0, 0.1, suffix = "m/s"))]
    min_blade_speed: f32,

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
    journey: Option<Journey>,
    vitals: Vitals,
    /// Whether `autostart` has been acted on.
    begun: bool,
    done: bool,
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
    /// It was calm, and heard a noise.
    #[signal]
    fn alerted(noise_position: Vector3);
    /// It has heard nothing for [member alert_seconds].
    #[signal]
    fn calmed();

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
        self.vitals.health
    }

    #[func]
    fn set_health(&mut self, health: f32) {
        self.vitals.health = health;
    }

    /// Moves to a random spawn and sets off on a new route. If it can't, logs why and returns false.
    #[func(gd_self)]
    fn start(mut this: Gd<Self>) -> bool {
        let result = this.bind_mut().set_off(None);
        let started = result.map_err(|why| refuse(&this.clone().upcast(), "start", why)).is_ok();
        Self::flush(this);
        started
    }

    /// Leaves its route and stands still.
    #[func]
    fn stop(&mut self) {
        (self.journey, self.begun) = (None, true);
    }

    /// Whether it is on a route, if only waiting for an edge to open.
    #[func]
    pub(super) fn is_walking(&self) -> bool {
        self.journey.is_some()
    }

    /// Whether it has heard a noise within the last [member alert_seconds].
    #[func]
    fn is_alert(&self) -> bool {
        self.vitals.attention.is_alert()
    }

    /// In world space.
    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.journey.as_ref().map_or(Vector3::ZERO, |journey| journey.walk.velocity().engine())
    }

    /// The names of the route nodes from its spawn to its goal.
    #[func]
    fn get_route(&self) -> PackedStringArray {
        self.journey.as_ref().map(|journey| route_names(&journey.walk, &journey.network)).unwrap_or_default()
    }

    /// Takes health. [signal hit] gives the walker's origin as the point.
    #[func(gd_self)]
    fn damage(mut this: Gd<Self>, amount: f32) {
        let damage = match Damage::new(amount) {
            Ok(damage) => damage,
            Err(why) => return refuse(&this.upcast(), "take damage", why),
        };
        let point = world_transform(this.clone().upcast()).origin.glam();
        this.bind_mut().take_hit(Hit { damage, point, normal: Vec3::Y });
        Self::flush(this);
    }

    /// Called by a blade that hits this body. A body among its children can pass its own hits on to here.
    #[func(gd_self)]
    fn take_blade_hit(mut this: Gd<Self>, point: Vector3, normal: Vector3, speed: f32) {
        let mut walker = this.bind_mut();
        let rule = BladeRule { damage: walker.blade_damage, min_speed: walker.min_blade_speed };
        if let Some(damage) = rule.damage_at(speed) {
            walker.take_hit(Hit { damage, point: point.glam(), normal: normal.glam() });
        }
        drop(walker);
        Self::flush(this);
    }

    /// Becomes alert if within `radius` of a noise. Every player's noises arrive here by themselves.
    #[func(gd_self)]
    fn hear_noise(mut this: Gd<Self>, position: Vector3, radius: f32) {
        let has_reacted = this.bind_mut().hear(Noise { position: position.glam(), radius });
        if has_reacted {
            Self::flush(this);
        }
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
            Event::Calmed => emit_signal(this, name!("calmed"), &[]),
            Event::Arrived => emit_signal(this, name!("reached_goal"), &[]),
            // Asked only now, since a handler may have started it again.
            Event::Done if this.bind().wants_freeing() => this.queue_free(),
            Event::Done => {}
        }
    }
}

impl FreerunWalker {
    /// Starts a new route, and queues `spawned`.
    pub(super) fn set_off(&mut self, wave: Option<&Wave>) -> Result<(), Refusal> {
        self.begun = true;
        let mut graph =
            self.chosen_graph.get().or_else(|| sole_graph(&self.to_gd().upcast())).ok_or(Refusal::NoGraph)?;
        let mut subscription = Subscription::to(&mut graph);
        let network = subscription.network().clone();
        let mut planner = Planner::new(graph.bind_mut().seed_or_next(self.seed));
        let walk = Walk::start(&network, &mut planner, &self.pace().faster(wave.map_or(1.0, |wave| wave.speed)))?;
        self.vitals = Vitals::new(self.vitals.health * wave.map_or(1.0, |wave| wave.health), walk.velocity());
        self.place(walk.position());
        if self.base().is_inside_tree() {
            self.base_mut().reset_physics_interpolation();
        }
        self.journey = Some(Journey { graph: subscription, network, planner, walk });
        self.done = false;
        self.queue(Event::Spawned);
        Ok(())
    }

    fn wants_freeing(&self) -> bool {
        self.done && self.free_when_done
    }

    fn pace(&self) -> Pace {
        Pace {
            walk_seconds: self.walk_seconds,
            variation_percent: self.variation_percent,
            fixed_speed: self.fixed_speed,
        }
    }

    fn temper(&self) -> Temper {
        Temper {
            turn_rate: self.turn_rate.to_radians(),
            alert_seconds: self.alert_seconds,
            look_seconds: self.look_seconds,
            hurry: self.hurry,
        }
    }

    fn take_hit(&mut self, hit: Hit) {
        if self.done {
            return;
        }
        for reaction in self.vitals.take_hit(hit) {
            self.queue(Event::Reacted(reaction));
            if reaction == Reaction::Died {
                self.finish();
            }
        }
    }

    /// Returns whether the noise alerted it.
    fn hear(&mut self, noise: Noise) -> bool {
        let (feet, temper) = (world_transform(self.base().clone().upcast()).origin.glam(), self.temper());
        let reaction = if self.done { None } else { self.vitals.hear(feet, noise, &temper) };
        reaction.map(|reaction| self.queue(Event::Reacted(reaction))).is_some()
    }

    fn finish(&mut self) {
        (self.journey, self.done, self.begun) = (None, true, true);
        self.queue(Event::Done);
    }

    fn tick(&mut self) {
        if !self.begun
            && self.autostart
            && let Err(why) = self.set_off(None)
        {
            refuse(&self.to_gd().upcast(), "start", why);
        }
        let was_alert = self.vitals.attention.is_alert();
        let (temper, seconds) = (self.temper(), self.base().get_physics_process_delta_time() as f32);
        if let Some(mut journey) = self.journey.take() {
            if journey.follow_graph() {
                let Journey { network, planner, walk, .. } = &mut journey;
                let haste = self.vitals.attention.step(walk.position(), walk.velocity(), &temper, seconds);
                let status = walk.advance(network, planner, seconds, haste);
                self.place(walk.position());
                self.journey = Some(journey);
                if status == Status::Arrived {
                    self.queue(Event::Arrived);
                    self.finish();
                }
            } else {
                self.finish();
            }
        } else if was_alert && !self.done {
            let transform = self.base().get_global_transform();
            self.vitals.attention.face(-transform.basis.col_c().glam());
            self.vitals.attention.step(transform.origin.glam(), Vec3::ZERO, &temper, seconds);
            self.place(transform.origin.glam());
        }
        if was_alert && !self.vitals.attention.is_alert() {
            self.queue(Event::Calmed);
        }
    }

    fn place(&mut self, feet: Vec3) {
        let back = -self.vitals.attention.facing().engine();
        let scale = world_transform(self.base().clone().upcast()).basis.col_b().length();
        let basis = Basis::from_cols(Vector3::UP.cross(back) * scale, Vector3::UP * scale, back * scale);
        let transform = Transform3D::new(basis, feet.engine());
        if self.base().is_inside_tree() {
            self.base_mut().set_global_transform(transform);
        } else {
            self.base_mut().set_transform(transform);
        }
    }
}

impl Journey {
    /// Moves over to the graph's latest bake. False if the edge underfoot is gone.
    fn follow_graph(&mut self) -> bool {
        let latest = self.graph.network();
        if Rc::ptr_eq(latest, &self.network) {
            return true;
        }
        let old = std::mem::replace(&mut self.network, latest.clone());
        self.walk.transfer(&old, &self.network)
    }
}
