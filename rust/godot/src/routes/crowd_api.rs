//! The methods of `FreerunCrowd` that scripts call.

use freerun_routes::{Crowd, Damage, Hit, MAX_ENEMIES, Noise};
use glam::Vec3;
use godot::prelude::*;

use super::crowd::FreerunCrowd;
use super::subscription::Urgency;
use super::support::{checked_hit, route_names};
use crate::convert::{ToEngine, ToGlam};
use crate::deferred::Emitter;
use crate::support::refuse;

#[godot_api(secondary)]
impl FreerunCrowd {
    /// Sends `count` enemies off from random spawns, and returns their ids. With `scatter` above 0, each starts at a
    /// random point within that share of its route. If they can't set off, logs why and adds none.
    #[func(gd_self)]
    fn spawn(mut this: Gd<Self>, count: i64, #[opt(default = 0.0)] scatter: f32) -> PackedInt64Array {
        let Ok(count) = usize::try_from(count) else {
            refuse(&this.upcast(), "spawn", format!("count is {count}, and must be 0 or more"));
            return PackedInt64Array::new();
        };
        let spawn = this.bind().new_enemy(scatter, None);
        let added = this.bind_mut().add(count, &spawn, Urgency::Now);
        let ids = added.map_err(|why| refuse(&this.clone().upcast(), "spawn", why)).unwrap_or_default();
        Self::flush(this);
        ids.collect()
    }

    /// As [method spawn], but over as many ticks as it takes not to stall a frame. [signal spawned] gives each id. They
    /// wait while every route is closed, or a large graph is first being fitted.
    #[func]
    fn queue_spawn(&mut self, count: i64, #[opt(default = 0.0)] scatter: f32) {
        let spawn = self.new_enemy(scatter, None);
        match (usize::try_from(count), spawn.check().and(spawn.pace.check())) {
            (Ok(count @ ..=MAX_ENEMIES), Ok(())) => self.queued.push_back((count, spawn)),
            (_, Err(why)) => refuse(&self.to_gd().upcast(), "spawn", why),
            _ => refuse(
                &self.to_gd().upcast(),
                "spawn",
                format!("count is {count}, and must be from 0 to {MAX_ENEMIES}"),
            ),
        }
    }

    /// How many enemies are on their way.
    #[func]
    fn get_count(&self) -> i64 {
        self.crowd.as_ref().map_or(0, Crowd::len) as i64
    }

    /// The ids of the enemies, in the order of [method get_positions]. That order changes when one is removed.
    #[func]
    fn get_ids(&self) -> PackedInt64Array {
        self.enemies().map(|enemy| enemy.id()).collect()
    }

    /// Where each enemy's feet are.
    #[func]
    fn get_positions(&self) -> PackedVector3Array {
        self.enemies().map(|enemy| enemy.position().engine()).collect()
    }

    /// False once an enemy has died, arrived or been removed.
    #[func]
    fn has_enemy(&self, id: i64) -> bool {
        self.enemy(id).is_some()
    }

    /// An enemy's `position`, `velocity`, `facing`, `health`, `alert`, and `route`, the names of its nodes. Empty if it
    /// is gone.
    #[func]
    fn get_enemy(&self, id: i64) -> VarDictionary {
        let Some(enemy) = self.enemy(id) else {
            return VarDictionary::new();
        };
        vdict! {
            "position" => enemy.position().engine(),
            "velocity" => enemy.velocity().engine(),
            "facing" => enemy.facing().engine(),
            "health" => enemy.health(),
            "alert" => enemy.is_alert(),
            "route" => &route_names(enemy.route()),
        }
    }

    /// The first enemy on the way from `from` to `to`: its `id`, the `position` and `normal` of the hit, and the
    /// `fraction` of the way. Empty for a miss. A `radius` sweeps a sphere instead. Walls are not looked at.
    #[func]
    fn intersect_ray(&self, from: Vector3, to: Vector3, #[opt(default = 0.0)] radius: f32) -> VarDictionary {
        self.cast(from.glam(), to.glam(), radius).map_or_else(VarDictionary::new, |hit| {
            vdict! {
                "id" => hit.id,
                "position" => hit.point.engine(),
                "normal" => hit.normal.engine(),
                "fraction" => hit.fraction,
            }
        })
    }

    /// The ids of the enemies that a sphere touches, oldest first.
    #[func]
    fn intersect_sphere(&self, center: Vector3, radius: f32) -> PackedInt64Array {
        let mut ids = Vec::new();
        if let Some(crowd) = &self.crowd {
            crowd.overlap(center.glam(), radius, |enemy| ids.push(enemy.id()));
        }
        ids.sort_unstable();
        ids.into()
    }

    /// Takes health from an enemy. [signal hit] gives the middle of its body as the point. False if it is gone.
    #[func(gd_self)]
    fn damage(mut this: Gd<Self>, id: i64, amount: f32) -> bool {
        let Ok(damage) = Damage::new(amount).inspect_err(|why| refuse(&this.clone().upcast(), "do damage", why)) else {
            return false;
        };
        let mut node = this.bind_mut();
        let height = node.crowd.as_ref().map_or(0.0, |crowd| crowd.body.height);
        let middle = node.enemy(id).map(|enemy| enemy.position() + Vec3::Y * height / 2.0);
        let damaged = middle.is_some_and(|point| node.lose_health(id, Hit { damage, point, normal: Vec3::Y }));
        drop(node);
        Self::flush(this);
        damaged
    }

    /// A hit of your own, such as a bullet's, at the `point` and `normal` that [method intersect_ray] gave. A weak point
    /// there changes the damage, and `impulse`, in N·s, knocks the enemy back. False if it is gone.
    #[func(gd_self)]
    fn take_hit(
        mut this: Gd<Self>,
        id: i64,
        point: Vector3,
        normal: Vector3,
        amount: f32,
        #[opt(default = Vector3::ZERO)] impulse: Vector3,
    ) -> bool {
        let hit = checked_hit(point, normal, amount, impulse)
            .map_err(|why| refuse(&this.clone().upcast(), "take a hit", why));
        let is_hit = hit.is_ok_and(|hit| this.bind_mut().wound(id, hit, impulse.glam()));
        Self::flush(this);
        is_hit
    }

    /// Alerts the enemies within `radius` of a noise. Every player's noises arrive here by themselves.
    #[func(gd_self)]
    fn hear_noise(mut this: Gd<Self>, position: Vector3, radius: f32) {
        let mut node = this.bind_mut();
        if let Some(crowd) = node.configured(Urgency::Soon) {
            crowd.hear(Noise { position: position.glam(), radius });
        }
        node.queue_events();
        drop(node);
        Self::flush(this);
    }

    /// Takes an enemy away, with no signal. False if it was gone.
    #[func]
    fn remove(&mut self, id: i64) -> bool {
        self.crowd.as_mut().is_some_and(|crowd| crowd.remove(id))
    }

    /// Takes every enemy away, with no signal, and forgets those that [method queue_spawn] has yet to send.
    #[func]
    fn clear(&mut self) {
        self.queued.clear();
        self.crowd.iter_mut().for_each(Crowd::clear);
    }
}
