//! What a hand can grip: a climbable surface, or the top of any ledge.

use glam::Vec3;

use crate::input::Side;
use crate::math::{Pose, facing, flat};
use crate::tick::Tick;
use crate::world::{Anchor, Capsule, Filter, Hit, MotionWatch, Surface};

/// How far ahead of the eyes a desktop player reaches, and how far above and below them.
const DESKTOP_REACH: f32 = 0.75;
/// A ledge is looked for this far in from the hand, so that its lip is enough to grip.
const LIP: f32 = 0.1;
/// Anything less than this far above a step is walked or hopped onto.
const LOWEST_LEDGE: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
pub struct Hold {
    /// Where the hand stays.
    pub anchor: Anchor,
    /// Where the feet would stand after a mantle.
    pub ledge: Option<Anchor>,
    /// It was taken in this tick, wherever a glitch had put the hand.
    pub is_new: bool,
    /// How far the hand has come down from its highest during this hold.
    lowered: f32,
    pub watch: MotionWatch,
}

impl Hold {
    /// A hold within reach of this hand, and the point of the surface that it grips.
    pub fn take(tick: &Tick, side: Side, origin: Pose, feet: Vec3) -> Option<(Self, Vec3)> {
        let hand = origin.to_world(tick.controls.hands[side.index()].grip_pose.position);
        let (touch, ledge) = if tick.controls.desktop {
            let head = origin * tick.controls.head;
            let (ahead, reach) = (facing(head.heading()), tick.scaled(DESKTOP_REACH));
            let touch = tick.world.ray(head.position, head.position + ahead * reach, Filter::Solid);
            // The nearer place finds a narrow ledge, and the further one a wall that was gripped at full reach.
            let ledge = |distance: f32| find_ledge(tick, feet, head.position + ahead * (distance + LIP), reach);
            (touch, ledge(tick.physique.radius + LIP).or_else(|| ledge(reach)))
        } else {
            let reach = tick.scaled(tick.tuning.grip_reach);
            // A hand that is inside a triangle mesh touches nothing, so the way to it is tried too.
            let pushed_in = || {
                let face = tick.world.ray(origin.to_world(tick.controls.head.position), hand, Filter::Solid)?;
                (face.normal.dot(face.point - hand) < 2.0 * reach).then_some(face)
            };
            let touch = tick.world.overlap(Capsule::sphere(hand, reach), Filter::Solid).or_else(pushed_in)?;
            (Some(touch), find_ledge(tick, feet, hand + flat(hand - feet).normalize_or_zero() * LIP, reach + LIP))
        };
        let held = touch.filter(|touch| tick.world.allows(touch.body, Surface::Climb)).or(ledge)?;
        let hold = Self {
            anchor: Anchor::on(tick.world, held.body, hand)?,
            ledge: ledge.and_then(|ledge| Anchor::on(tick.world, ledge.body, ledge.point)),
            is_new: true,
            lowered: 0.0,
            watch: MotionWatch::default(),
        };
        Some((hold, held.point))
    }

    /// Where the hold is and how fast it moves; `None` if its body is gone.
    pub fn locate(&mut self, tick: &Tick) -> Option<(Vec3, Vec3)> {
        let (point, body) = self.anchor.locate(tick.world)?;
        Some((point, self.watch.observe(self.anchor.body, body, tick.dt).velocity_at(point, tick.dt)))
    }

    pub fn reseat(&mut self, tick: &Tick, side: Side, origin: Pose) {
        let hand = origin.to_world(tick.controls.hands[side.index()].grip_pose.position);
        self.anchor = Anchor::on(tick.world, self.anchor.body, hand).unwrap_or(self.anchor);
        self.is_new = false;
    }

    /// Moves the hold along with a glitch of the tracker, so that the body stays where it is.
    pub fn slide(&mut self, tick: &Tick, by: Vec3) {
        if let Some((point, body)) = self.anchor.locate(tick.world).filter(|_| by != Vec3::ZERO) {
            self.anchor = Anchor::at(self.anchor.body, body.pose, point + by);
        }
    }

    pub fn move_to(&mut self, next: Self) {
        (self.anchor, self.ledge) = (next.anchor, next.ledge);
    }

    /// How far the hand has come down, now that it has moved up by `rise`.
    pub fn pulled_down(&mut self, rise: f32) -> f32 {
        self.lowered = (self.lowered - rise).max(0.0);
        self.lowered
    }
}

/// A walkable top within `span` above or below `near`.
fn find_ledge(tick: &Tick, feet: Vec3, near: Vec3, span: f32) -> Option<Hit> {
    let top = tick.world.ray(near + Vec3::Y * span, near - Vec3::Y * span, Filter::Solid)?;
    if !tick.tuning.is_walkable(top.normal) || top.point.y < feet.y + tick.physique.clearance + LOWEST_LEDGE {
        return None;
    }
    // The top of a brush that another stands on is no ledge: it must be open to the player's side.
    let above = top.point + Vec3::Y * 0.05;
    tick.world.ray(feet.with_y(above.y), above, Filter::Solid).is_none().then_some(top)
}
