//! A `FreerunWalker`'s life: setting off, each tick, and being hit.

use freerun_routes::{Hit, Noise, PropRule, Reaction, Status, Wave};
use glam::Vec3;
use godot::prelude::*;

use super::behavior::Rules;
use super::flying::{self, Flight};
use super::read::world_transform;
use super::senses::Senses;
use super::subscription::{Subscription, Urgency};
use super::support::{Refusal, upright};
use super::walker::{Event, FreerunWalker};
use super::weak_point;
use crate::convert::ToGlam;
use crate::deferred::Emitter;
use crate::support::{Weak, refuse};

impl FreerunWalker {
    /// Starts a new route, and queues `spawned`.
    pub(super) fn set_off(&mut self, wave: Option<&Wave>, urgency: Urgency) -> Result<(), Refusal> {
        self.begun = true;
        let mut graph = self.routes().ok_or(Refusal::NoGraph)?;
        let mut subscription = Subscription::to(&mut graph, urgency)?;
        let (network, seed) = (subscription.bake().network.clone(), graph.bind_mut().seed_or_next(self.seed));
        let pace = self.pace().faster(wave.map_or(1.0, |wave| wave.speed));
        self.walker.start(network, seed, &pace)?;
        self.walker.vitals.health *= wave.map_or(1.0, |wave| wave.health);
        self.place();
        if self.base().is_inside_tree() {
            self.base_mut().reset_physics_interpolation();
        }
        (self.walked_graph, self.done) = (Some(subscription), false);
        self.queue(Event::Spawned);
        Ok(())
    }

    /// A hit at a point of the body, which may be a weak one.
    pub(super) fn wound(&mut self, hit: Hit, impulse: Vec3) {
        if self.done {
            return;
        }
        let node = self.to_gd().upcast::<Node3D>();
        let (weak_point, hit) = weak_point::apply(&node, world_transform(node.clone()), hit);
        weak_point.into_iter().for_each(|name| self.queue(Event::WeakPointHit(name, hit)));
        self.walker.knock_back(impulse, &Rules::of(self.behavior.as_ref()).behavior);
        self.lose_health(hit);
    }

    pub(super) fn lose_health(&mut self, hit: Hit) {
        if self.done {
            return;
        }
        for reaction in self.walker.vitals.take_hit(hit) {
            self.queue(Event::Reacted(reaction));
            if reaction == Reaction::Died {
                self.finish();
            }
        }
    }

    /// Returns whether the noise alerted it.
    pub(super) fn hear(&mut self, noise: Noise) -> bool {
        let (feet, temper) = (world_transform(self.base().clone().upcast()).origin.glam(), self.temper());
        let reaction = if self.done { None } else { self.walker.vitals.hear(feet, noise, &temper) };
        reaction.map(|reaction| self.queue(Event::Reacted(reaction))).is_some()
    }

    fn finish(&mut self) {
        self.walker.stop();
        (self.walked_graph, self.done, self.begun) = (None, true, true);
        self.queue(Event::Done);
    }

    pub(super) fn tick(&mut self) {
        if !self.begun && self.autostart {
            match self.set_off(None, Urgency::Soon) {
                Ok(()) => {}
                Err(Refusal::Fitting) => return self.begun = false,
                Err(why) => refuse(&self.to_gd().upcast(), "start", why),
            }
        }
        if self.walked_graph.as_mut().is_some_and(|graph| !self.walker.set_network(&graph.bake().network)) {
            self.finish();
        }
        let (was_alert, is_guard) = (self.walker.vitals.attention.is_alert(), self.walked_graph.is_none());
        let has_behavior = self.behavior.is_some() || self.walker.is_unsettled();
        if self.done || (is_guard && !was_alert && !has_behavior) {
            return;
        }
        if is_guard {
            let transform = self.base().get_global_transform();
            self.walker.stand(transform.origin.glam(), -transform.basis.col_c().glam());
        }
        let (before, seconds) = (self.pose(), self.base().get_physics_process_delta_time() as f32);
        let temper = self.temper();
        let status = if has_behavior { self.step_with_behavior(seconds) } else { self.walker.step(&temper, seconds) };
        if !is_guard || self.pose() != before {
            self.place();
        }
        if status == Status::Arrived && !self.done {
            self.queue(Event::Arrived);
            self.finish();
        }
        if was_alert && !self.walker.vitals.attention.is_alert() {
            self.queue(Event::Calmed);
        }
    }

    fn step_with_behavior(&mut self, seconds: f32) -> Status {
        let (node, rules, temper) = (self.to_gd().upcast::<Node3D>(), Rules::of(self.behavior.as_ref()), self.temper());
        let (clearance, mask) = self.post.unwrap_or_else(|| {
            let request = self.routes().map(|graph| graph.bind().request());
            *self.post.insert(request.map_or((Default::default(), 1), |request| (request.clearance, request.mask)))
        });
        let (mut kept, mask) = (self.senses.take(), self.walked_graph.as_mut().map_or(mask, |graph| graph.bake().mask));
        let Some(senses) = Senses::kept_in(&mut kept, &node, mask) else { return Status::Waiting };
        let (status, reactions) =
            senses.with_scene(&node, rules.behavior, |scene| self.walker.step_in(scene, clearance, &temper, seconds));
        reactions.into_iter().for_each(|reaction| self.queue(Event::Reacted(reaction)));
        flying::each(&node, senses, &rules, |flight, _| self.meet_prop(flight, &rules, seconds).is_some());
        self.senses = kept;
        status
    }

    /// The engine turns the prop back.
    fn meet_prop(&mut self, flight: &mut Flight, rules: &Rules, seconds: f32) -> Option<()> {
        let ahead = flight.ahead(seconds).filter(|_| !self.done)?;
        let met = Gd::<Node>::try_from_instance_id(ahead.body).ok()?;
        let is_own = ahead.body == self.base().instance_id() || self.base().is_ancestor_of(&met);
        let speed = (self.walker.velocity() - flight.velocity).dot(ahead.normal);
        let damage = rules.props.damage_at(speed).filter(|_| is_own)?;
        self.queue(Event::PropHit(Weak::to(flight.body().as_ref()), speed));
        let impulse = -ahead.normal * PropRule::impulse(speed, flight.mass, rules.behavior.mass);
        self.wound(Hit { damage, point: ahead.point, normal: ahead.normal }, impulse);
        Some(())
    }

    /// Its feet, and the way that it faces.
    fn pose(&self) -> (Vec3, Vec3) {
        (self.walker.feet(), self.walker.vitals.attention.facing())
    }

    fn place(&mut self) {
        let (scale, (feet, facing)) =
            (world_transform(self.base().clone().upcast()).basis.col_b().length(), self.pose());
        let transform = upright(feet, facing).scaled_local(Vector3::splat(scale));
        if self.base().is_inside_tree() {
            self.base_mut().set_global_transform(transform);
        } else {
            self.base_mut().set_transform(transform);
        }
    }
}
