//! An enemy's health and hearing. A walker has one [`Vitals`], and a crowd has one for each enemy.

use glam::Vec3;

use crate::attention::{Attention, Temper};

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

/// What a hit or a noise did to an enemy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reaction {
    Hit(Hit),
    /// Follows the hit that took the last of its health.
    Died,
    /// It was calm, and heard a noise at this position.
    Alerted(Vec3),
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
