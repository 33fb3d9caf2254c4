//! Rays and shapes against a crowd.

use glam::Vec3;

use super::{COAST_DISTANCE, Crowd, Enemy, EnemyId};
use crate::segment::{Contact, Segment};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CrowdHit {
    pub id: EnemyId,
    /// The share of the cast travelled; 0 if it began touching.
    pub fraction: f32,
    /// On the enemy's surface.
    pub point: Vec3,
    /// Out of the enemy.
    pub normal: Vec3,
}

impl Crowd {
    /// Visits at least every enemy whose body is within `reach` of a line, as seen from above.
    fn near(&self, from: Vec3, to: Vec3, reach: f32, mut visit: impl FnMut(Enemy)) {
        self.grid
            .near(from, to, reach + self.body.radius + COAST_DISTANCE, |index| visit(Enemy { crowd: self, index }));
    }

    /// The first enemy that a sphere touches on its way. A radius of 0 makes it a ray.
    pub fn cast(&self, from: Vec3, to: Vec3, radius: f32) -> Option<CrowdHit> {
        let motion = to - from;
        if !(motion.is_finite() && radius.is_finite() && radius >= 0.0) {
            return None;
        }
        let mut first: Option<(f32, EnemyId, Vec3)> = None;
        self.near(from, to, radius, |enemy| {
            if let Some(fraction) = self.body.cast(enemy.position(), from, motion, radius)
                && first.is_none_or(|(best, other, _)| (fraction, enemy.id()) < (best, other))
            {
                first = Some((fraction, enemy.id(), enemy.position()));
            }
        });
        let (fraction, id, feet) = first?;
        let centre = from + motion * fraction;
        let axis = self.body.axis_point(feet, centre);
        let normal = (centre - axis).normalize_or((-motion).normalize_or(Vec3::Y));
        Some(CrowdHit { id, fraction, point: axis + normal * self.body.radius, normal })
    }

    /// The first contact of a capsule on its way, or the deepest of those that it starts in. Only the contacts that
    /// `counts` accepts are considered.
    pub fn sweep(
        &self,
        shape: Segment,
        motion: Vec3,
        counts: impl Fn(EnemyId, &Contact) -> bool,
    ) -> Option<(EnemyId, Contact)> {
        let reach = shape.radius + shape.a.distance(shape.b) / 2.0;
        if !(motion.is_finite() && reach.is_finite()) {
            return None;
        }
        let mut first: Option<(EnemyId, Contact)> = None;
        self.near(shape.centre(), shape.centre() + motion, reach, |enemy| {
            if let Some(contact) = shape.sweep(motion, &self.body.standing_on(enemy.position()))
                && first.is_none_or(|(_, best)| (contact.fraction, -contact.depth) < (best.fraction, -best.depth))
                && counts(enemy.id(), &contact)
            {
                first = Some((enemy.id(), contact));
            }
        });
        first
    }

    /// Visits every enemy that a sphere touches.
    pub fn overlap(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(Enemy)) {
        if !(centre.is_finite() && radius >= 0.0) {
            return;
        }
        self.near(centre, centre, radius, |enemy| {
            if self.body.axis_point(enemy.position(), centre).distance(centre) <= radius + self.body.radius {
                visit(enemy);
            }
        });
    }
}
