//! What blades, hooks, props and the player's body do to a `FreerunCrowd`. None of it runs a script, so any borrow may be held.

use freerun_routes::{BladeRule, Contact, CrowdHit, EnemyId, Hit, PropRule, Segment, Surroundings};
use glam::Vec3;
use godot::prelude::*;

use super::behavior::Rules;
use super::crowd::{Event, FreerunCrowd};
use super::flying::{self, Flight};
use super::senses::Senses;
use super::support::{blow_impulse, upright};
use super::weak_point;
use crate::convert::ToEngine;
use crate::deferred::Emitter;
use crate::support::Weak;

/// Metres. Only a prop whose middle comes this near an enemy has its shapes read.
const PROP_REACH: f32 = 1.0;

impl FreerunCrowd {
    /// The first enemy that a sphere touches on its way. A radius of 0 makes it a ray.
    pub fn cast(&self, from: Vec3, to: Vec3, radius: f32) -> Option<CrowdHit> {
        self.crowd.as_ref()?.cast(from, to, radius)
    }

    /// The first of the contacts that `counts` accepts, of a capsule on its way.
    pub fn sweep(
        &self,
        shape: Segment,
        motion: Vec3,
        counts: impl Fn(EnemyId, &Contact) -> bool,
    ) -> Option<(EnemyId, Contact)> {
        self.crowd.as_ref()?.sweep(shape, motion, counts)
    }

    /// The position of an enemy's feet and its velocity, until it dies or arrives.
    pub fn motion(&self, id: EnemyId) -> Option<(Vec3, Vec3)> {
        self.enemy(id).map(|enemy| (enemy.position(), enemy.velocity()))
    }

    /// A blade's hit. The damage is done at once, and the signals follow at the end of the tick.
    pub fn strike(&mut self, id: EnemyId, point: Vec3, normal: Vec3, speed: f32) -> bool {
        let rule = BladeRule { damage: self.blade_damage, min_speed: self.min_blade_speed };
        rule.damage_at(speed)
            .is_some_and(|damage| self.wound(id, Hit { damage, point, normal }, blow_impulse(normal, speed)))
    }

    /// A hit at a point of the body, which may be a weak one. False if there is no such enemy.
    pub(super) fn wound(&mut self, id: EnemyId, hit: Hit, impulse: Vec3) -> bool {
        let Some(place) = self.enemy(id).map(|enemy| upright(enemy.position(), enemy.facing())) else { return false };
        let (weak_point, hit) = weak_point::apply(&self.base(), place, hit);
        weak_point.into_iter().for_each(|name| self.queue(Event::WeakPointHit(id, name, hit)));
        let behavior = Rules::of(self.behavior.as_ref()).behavior;
        self.crowd.iter_mut().for_each(|crowd| crowd.knock_back(id, impulse, &behavior));
        self.lose_health(id, hit)
    }

    /// False if there is no such enemy.
    pub(super) fn lose_health(&mut self, id: EnemyId, hit: Hit) -> bool {
        let is_hit = self.crowd.as_mut().is_some_and(|crowd| crowd.hit(id, hit));
        self.queue_events();
        is_hit
    }

    pub(super) fn meet_props(&mut self, senses: &mut Senses, rules: &Rules, seconds: f32) {
        let node = self.base().clone();
        flying::each(&node, senses, rules, |flight, senses| self.meet_prop(flight, senses, rules, seconds).is_some());
    }

    fn meet_prop(&mut self, flight: &Flight, senses: &mut Senses, rules: &Rules, seconds: f32) -> Option<()> {
        let motion = flight.velocity * seconds;
        self.cast(flight.position, flight.position + motion, PROP_REACH)?;
        let speed_at =
            |id, contact: &Contact| (self.motion(id).unwrap_or_default().1 - flight.velocity).dot(contact.normal);
        let (id, contact) =
            self.sweep(flight.bounds()?, motion, |id, contact| speed_at(id, contact) >= rules.props.min_speed)?;
        let (speed, mut body) = (speed_at(id, &contact), flight.body()?);
        let damage = rules.props.damage_at(speed).filter(|_| senses.is_in_sight(flight.position, contact.point))?;
        let impulse = contact.normal * PropRule::impulse(speed, flight.mass, rules.behavior.mass);
        body.apply_central_impulse(impulse.engine());
        self.queue(Event::PropHit(id, Weak::to(Some(&body)), speed));
        self.wound(id, Hit { damage, point: contact.point, normal: contact.normal }, -impulse).then_some(())
    }
}
