//! The methods of `FreerunWalker` that scripts call.

use freerun_routes::{BladeRule, Damage, Hit, Noise};
use glam::Vec3;
use godot::prelude::*;

use super::read::world_transform;
use super::subscription::Urgency;
use super::support::{blow_impulse, checked_hit, route_names};
use super::walker::FreerunWalker;
use crate::convert::{ToEngine, ToGlam};
use crate::deferred::Emitter;
use crate::support::refuse;

#[godot_api(secondary)]
impl FreerunWalker {
    /// Moves to a random spawn and sets off on a new route. If it can't, logs why and returns false.
    #[func(gd_self)]
    fn start(mut this: Gd<Self>) -> bool {
        let result = this.bind_mut().set_off(None, Urgency::Now);
        let started = result.map_err(|why| refuse(&this.clone().upcast(), "start", why)).is_ok();
        Self::flush(this);
        started
    }

    /// Leaves its route and stands guard where it is. It still counts in its wave.
    #[func]
    fn stop(&mut self) {
        self.walker.stop();
        (self.walked_graph, self.begun) = (None, true);
    }

    /// Whether it is on a route, if only waiting for an edge to open.
    #[func]
    fn is_walking(&self) -> bool {
        self.walker.route().is_some()
    }

    /// Whether it has heard a noise or seen the player within the last [member alert_seconds].
    #[func]
    fn is_alert(&self) -> bool {
        self.walker.vitals.attention.is_alert()
    }

    /// In world space.
    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.walker.velocity().engine()
    }

    /// The names of the route nodes from its spawn to its goal.
    #[func]
    fn get_route(&self) -> PackedStringArray {
        self.walker.route().map(route_names).unwrap_or_default()
    }

    /// Takes health. [signal hit] gives the walker's origin as the point.
    #[func(gd_self)]
    fn damage(mut this: Gd<Self>, amount: f32) {
        let damage = match Damage::new(amount) {
            Ok(damage) => damage,
            Err(why) => return refuse(&this.upcast(), "take damage", why),
        };
        let point = world_transform(this.clone().upcast()).origin.glam();
        this.bind_mut().lose_health(Hit { damage, point, normal: Vec3::Y });
        Self::flush(this);
    }

    /// A hit of your own, such as a bullet's. A weak point at `point` changes the damage, and `impulse`, in N·s, knocks
    /// the walker back.
    #[func(gd_self)]
    fn take_hit(
        mut this: Gd<Self>,
        point: Vector3,
        normal: Vector3,
        amount: f32,
        #[opt(default = Vector3::ZERO)] impulse: Vector3,
    ) {
        match checked_hit(point, normal, amount, impulse) {
            Ok(hit) => this.bind_mut().wound(hit, impulse.glam()),
            Err(why) => return refuse(&this.upcast(), "take a hit", why),
        }
        Self::flush(this);
    }

    /// Called by a blade that hits this body. A body among its children can pass its own hits on to here.
    #[func(gd_self)]
    fn take_blade_hit(mut this: Gd<Self>, point: Vector3, normal: Vector3, speed: f32) {
        let mut walker = this.bind_mut();
        let rule = BladeRule { damage: walker.blade_damage, min_speed: walker.min_blade_speed };
        if let Some(damage) = rule.damage_at(speed) {
            walker
                .wound(Hit { damage, point: point.glam(), normal: normal.glam() }, blow_impulse(normal.glam(), speed));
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
