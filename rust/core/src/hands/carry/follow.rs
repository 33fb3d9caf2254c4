//! The target that a lifted prop chases: where its hands want its pivot, tick by tick. All is in tracking space.

use super::ease::Ease;
use super::grips::Grips;
use super::steady::Steadier;
use crate::math::Pose;
use crate::tick::Tick;
use crate::tracking::{Believed, Twist};

#[derive(Clone, Debug)]
pub struct Follower {
    /// The prop's target as the last tick ended.
    pub target: Pose,
    /// The grips have changed since.
    pub regripped: bool,
    pub ease: Ease,
    /// As the last tick ended.
    controllers: Option<[Pose; 2]>,
    steadier: Steadier,
}

impl Follower {
    /// For a prop that is at `pose`.
    pub fn new(pose: Pose) -> Self {
        Self { target: pose, regripped: true, ease: Ease::default(), controllers: None, steadier: Steadier::default() }
    }

    /// The pivot's target as this tick begins and as it ends. A change of grips is eased within `acceleration`.
    pub fn advance(&mut self, tick: &Tick, grips: &Grips, acceleration: f32, steadies: bool) -> [Pose; 2] {
        let now = controllers(tick, |motion| motion.latest_velocity * motion.age);
        let believed = controllers(tick, |motion| motion.latest_velocity * (motion.age - tick.dt));
        // A glitch is no motion to keep up with, but only an error to close.
        let last = self.controllers.replace(now).unwrap_or(believed);
        let before = [0, 1].map(|index| {
            let hand = &tick.controls.hands[index];
            let is_smooth = hand.tracked && !hand.jumped && hand.motion.glitch == Twist::ZERO;
            if is_smooth { last[index] } else { believed[index] }
        });
        let ([start, end], pivot) =
            ([before, now].map(|controllers| grips.target(controllers)), Pose::at(grips.pivot()));
        if std::mem::take(&mut self.regripped) {
            self.ease = Ease::new(self.target * pivot, start, acceleration);
        }
        let start = self.ease.offset().displace(start);
        self.ease.advance(tick.dt);
        let [start, end] = self.steadier.filter([start, self.ease.offset().displace(end)], tick.dt, steadies);
        self.target = end * pivot.inverse();
        [start, end]
    }

    /// The pose on which the hands lie, for a prop at `pose`. They don't go out to meet one that is on its way.
    pub fn under_the_hands(&self, grips: &Grips, pose: Pose) -> Pose {
        (self.ease.offset() * -1.0).displace(pose * Pose::at(grips.pivot())) * Pose::at(-grips.pivot())
    }
}

/// Both controllers, each moved on by some of its own motion.
fn controllers(tick: &Tick, by: impl Fn(&Believed) -> Twist) -> [Pose; 2] {
    tick.controls.hands.each_ref().map(|hand| by(&hand.motion).displace(hand.grip_pose))
}

/// The velocity of the pivot's target, by one measure of the controllers' velocity.
pub fn measure(tick: &Tick, grips: &Grips, velocity: fn(&Believed) -> Twist) -> Twist {
    const MOMENT: f32 = 0.005;
    let [from, to] = [-MOMENT, MOMENT].map(|by| grips.target(controllers(tick, |motion| velocity(motion) * by)));
    Twist::between(from, to) / (2.0 * MOMENT)
}
