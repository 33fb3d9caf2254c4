//! Winding up and striking. The blow is aimed when the wind-up begins, so moving in time avoids it.

use glam::{Vec3, Vec3Swizzles};

use crate::behavior::{Allowance, Behavior, Hurtboxes, Surroundings};
use crate::segment::Segment;
use crate::vitals::Reaction;

/// The cosine of the widest angle, from straight ahead, at which an enemy begins a strike.
const AHEAD: f32 = 0.5;
/// Metres that a level blow carries on past its aim, so that leaning back a little is not enough.
const FOLLOW_THROUGH: f32 = 0.25;
/// Metres by which a guard may miss the blow and still parry it.
const PARRY_SLACK: f32 = 0.1;
/// Seconds before trying again at a player who is behind a wall.
const RETRY_SECONDS: f32 = 0.2;
/// Seconds that the raised arm takes to come down.
const SWING_SECONDS: f32 = 0.12;

/// What a blow met first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Head,
    Torso,
    Parried,
    Missed,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Head => "head",
            Self::Torso => "torso",
            Self::Parried => "parried",
            Self::Missed => "missed",
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Strike {
    #[default]
    Ready,
    /// The player was in reach, but out of sight.
    Hindered {
        seconds: f32,
    },
    WindingUp {
        seconds: f32,
        aim: Vec3,
    },
    Recovering {
        seconds: f32,
    },
}

/// What a strike needs to know in one tick.
pub struct Striker<'a> {
    pub behavior: &'a Behavior,
    pub feet: Vec3,
    pub facing: Vec3,
    pub is_alert: bool,
    pub player: Option<&'a Hurtboxes>,
    pub surroundings: &'a mut dyn Surroundings,
    pub allowance: &'a mut Allowance,
}

impl Strike {
    /// It stands still meanwhile.
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::WindingUp { .. } | Self::Recovering { .. })
    }

    pub fn aim(&self) -> Option<Vec3> {
        if let Self::WindingUp { aim, .. } = *self { Some(aim) } else { None }
    }

    /// Rises from 0 to 1 through the wind-up, and drops with the blow.
    pub fn windup(&self, behavior: &Behavior) -> f32 {
        match *self {
            Self::WindingUp { seconds, .. } => (seconds / behavior.windup_seconds).min(1.0),
            Self::Recovering { seconds } => (1.0 - seconds / SWING_SECONDS).max(0.0),
            _ => 0.0,
        }
    }

    #[inline]
    pub fn step(&mut self, mut striker: Striker, dt: f32) -> Option<Reaction> {
        let limit = match self {
            Self::Ready => return self.begin(&mut striker),
            Self::Hindered { .. } => RETRY_SECONDS,
            Self::WindingUp { .. } => striker.behavior.windup_seconds,
            Self::Recovering { .. } => striker.behavior.recovery_seconds,
        };
        if let Self::Hindered { seconds } | Self::WindingUp { seconds, .. } | Self::Recovering { seconds } = self {
            *seconds += dt;
            if *seconds < limit {
                return None;
            }
        }
        let aim = self.aim();
        *self = if aim.is_some() { Self::Recovering { seconds: 0.0 } } else { Self::Ready };
        aim.map(|aim| striker.strike(aim))
    }

    #[inline]
    fn begin(&mut self, striker: &mut Striker) -> Option<Reaction> {
        let player = striker.player.filter(|_| striker.is_alert && striker.behavior.strike_reach > 0.0)?;
        let (shoulder, reach) = (striker.behavior.shoulder(striker.feet), striker.behavior.strike_reach);
        let aims = [player.head.centre(), player.torso.nearest(shoulder)];
        let aim = aims.into_iter().find(|aim| aim.distance_squared(shoulder) <= reach * reach)?;
        let is_ahead = (aim - shoulder).xz().try_normalize().is_none_or(|way| way.dot(striker.facing.xz()) > AHEAD);
        if !(is_ahead && striker.allowance.take_ray()) {
            return None;
        }
        let is_seen = striker.surroundings.is_in_sight(shoulder, aim);
        *self = if is_seen { Self::WindingUp { seconds: 0.0, aim } } else { Self::Hindered { seconds: 0.0 } };
        is_seen.then_some(Reaction::WindingUp(aim))
    }
}

impl Striker<'_> {
    fn strike(&mut self, aim: Vec3) -> Reaction {
        let fist = Segment::sphere(self.behavior.shoulder(self.feet), self.behavior.strike_radius);
        let direction = (aim - fist.a).normalize_or(self.facing);
        let follow_through = FOLLOW_THROUGH * direction.xz().length_squared();
        // An enemy that has been knocked back falls short.
        let motion = direction * (aim.distance(fist.a).min(self.behavior.strike_reach) + follow_through);

        let parts =
            self.player.iter().flat_map(|player| [(Outcome::Head, player.head), (Outcome::Torso, player.torso)]);
        let contacts = parts.filter_map(|(part, shape)| Some((part, fist.sweep(motion, &shape)?)));
        let first = contacts.min_by(|(_, a), (_, b)| a.fraction.total_cmp(&b.fraction));
        let end = fist.a + motion * first.map_or(1.0, |(_, contact)| contact.fraction);
        if !self.surroundings.is_in_sight(fist.a, first.map_or(end, |(_, contact)| contact.point)) {
            return Reaction::Struck(Outcome::Missed, end);
        }
        match (self.surroundings.parry(Segment { a: fist.a, b: end, radius: fist.radius + PARRY_SLACK }), first) {
            (Some(point), _) => Reaction::Struck(Outcome::Parried, point),
            (None, Some((part, contact))) => Reaction::Struck(part, contact.point),
            (None, None) => Reaction::Struck(Outcome::Missed, end),
        }
    }
}
