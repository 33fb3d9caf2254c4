//! An enemy's health and hearing. A walker has one [`Vitals`], and a crowd has one for each enemy.

use glam::Vec3;

use crate::attention::{Attention, Temper};
use crate::strike::Outcome;

/// What a blade does to an enemy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BladeRule {
    /// The health that one hit takes.
    pub damage: f32,
    /// A slower blade does nothing, in m/s.
    pub min_speed: f32,
}

impl BladeRule {
    /// The damage of a hit at `speed`, or `None` if it is too slow to count.
    pub fn damage_at(self, speed: f32) -> Option<Damage> {
        (speed >= self.min_speed).then_some(Damage(self.damage.max(0.0)))
    }
}

/// What a loose rigid body does to an enemy that it flies into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PropRule {
    /// The health that one hit takes.
    pub damage: f32,
    /// A slower body does no damage, in m/s.
    pub min_speed: f32,
}

impl PropRule {
    /// The share of its closing speed with which a body comes back.
    const BOUNCE: f32 = 0.2;

    /// The damage done by a body that closes in at `speed`, or `None` if it is too slow to count.
    pub fn damage_at(self, speed: f32) -> Option<Damage> {
        BladeRule { damage: self.damage, min_speed: self.min_speed }.damage_at(speed)
    }

    /// The impulse, in N·s, between a body of `mass` and an enemy, which nothing moves if its own mass is 0.
    pub fn impulse(speed: f32, mass: f32, enemy_mass: f32) -> f32 {
        let reduced = if enemy_mass > 0.0 { mass * enemy_mass / (mass + enemy_mass) } else { mass };
        (1.0 + Self::BOUNCE) * speed * reduced
    }
}

/// A sphere on an enemy in which hits do another amount of damage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeakPoint {
    pub centre: Vec3,
    pub radius: f32,
    pub damage_factor: f32,
}

impl WeakPoint {
    /// Of those that hold the point of `hit`, the smallest, with the hit as it changes it.
    pub fn pick<T>(points: impl Iterator<Item = (T, Self)>, hit: Hit) -> (Option<T>, Hit) {
        let holding = points.filter(|(_, point)| point.centre.distance(hit.point) <= point.radius);
        match holding.min_by(|(_, a), (_, b)| a.radius.total_cmp(&b.radius)) {
            Some((name, point)) => {
                (Some(name), Hit { damage: Damage((hit.damage.0 * point.damage_factor).max(0.0)), ..hit })
            }
            None => (None, hit),
        }
    }
}

/// An amount of health to take: never negative or NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damage(f32);

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("amount is {0}, and must be 0 or more")]
pub struct BadDamage(f32);

impl Damage {
    pub fn new(amount: f32) -> Result<Self, BadDamage> {
        if amount >= 0.0 { Ok(Self(amount)) } else { Err(BadDamage(amount)) }
    }

    pub fn amount(self) -> f32 {
        self.0
    }
}

/// One hit on an enemy, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub damage: Damage,
    pub point: Vec3,
    /// Out of the enemy.
    pub normal: Vec3,
}

/// A sound that carries `radius` metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    pub position: Vec3,
    pub radius: f32,
}

/// What has happened to an enemy, or what it has done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reaction {
    Hit(Hit),
    /// Follows the hit that took the last of its health.
    Died,
    /// It was calm, and heard a noise or saw the player at this position.
    Alerted(Vec3),
    /// It has begun a strike that is aimed at this point.
    WindingUp(Vec3),
    /// Its blow has ended at this point.
    Struck(Outcome, Vec3),
}

#[derive(Clone, Copy, Debug)]
pub struct Vitals {
    pub health: f32,
    pub attention: Attention,
}

impl Vitals {
    /// A calm enemy.
    pub fn new(health: f32, facing: Vec3) -> Self {
        Self { health, attention: Attention::facing_along(facing) }
    }

    /// Takes health, and returns what follows, in order.
    pub fn take_hit(&mut self, hit: Hit) -> impl Iterator<Item = Reaction> + use<> {
        self.health = (self.health - hit.damage.0).max(0.0);
        std::iter::once(Reaction::Hit(hit)).chain((self.health == 0.0).then_some(Reaction::Died))
    }

    /// Becomes alert, or stays so for longer, if the noise reaches `feet`.
    pub fn hear(&mut self, feet: Vec3, noise: Noise, temper: &Temper) -> Option<Reaction> {
        let is_heard =
            noise.position.is_finite() && temper.alert_seconds > 0.0 && feet.distance(noise.position) <= noise.radius;
        (is_heard && self.attention.alert(noise.position, temper)).then_some(Reaction::Alerted(noise.position))
    }
}

impl Default for Vitals {
    fn default() -> Self {
        Self::new(1.0, Vec3::NEG_Z)
    }
}
