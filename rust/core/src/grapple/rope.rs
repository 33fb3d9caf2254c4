//! An attached rope: its length, its path round edges, and the point of the player that it holds.

use glam::Vec3;

use super::holder::Holder;
use super::path::Path;
use super::tug::Tug;
use crate::input::Side;
use crate::tick::Tick;
use crate::world::{Anchor, Body};

/// The rope's end follows the hand on a spring of this frequency, in rad/s, and never with more than
/// this acceleration: under gravity's, so that ordinary hand motion neither jolts nor slackens it.
const FOLLOW_FREQUENCY: f32 = 8.0;
const FOLLOW_ACCELERATION: f32 = 3.0;
/// However much has wrapped, this much is left free.
const SHORTEST_FREE: f32 = 0.3;
/// Less than this many metres is rounding.
const LEAST_SLIP: f32 = 0.002;
/// The most metres that are paid out for a standing player's arm.
const MOST_GIVEN: f32 = 1.5;
/// A rope that has found no way out of a solid for this many seconds lets go.
const LONGEST_BURIAL: f32 = 0.5;

/// Where a new rope's ends are.
#[derive(Clone, Copy)]
pub(crate) struct Tie {
    pub anchor: Anchor,
    /// Where the anchor is now.
    pub point: Vec3,
    pub feet: Vec3,
    pub hand: Vec3,
}

/// A rope whose hook holds.
#[derive(Clone, Debug)]
pub struct Rope {
    /// The most that the rope's path may measure.
    pub length: f32,
    pub(super) path: Path,
    pub(super) anchor_body: Body,
    pub(super) anchor_velocity: Vec3,
    /// The rope's end, from the feet.
    pub(super) end: Vec3,
    pub(super) end_velocity: Vec3,
    /// How fast it is being reeled in.
    pub(super) reel: f32,
    /// The speed that a tug adds in this tick.
    pub(super) tugged: f32,
    /// The velocity that the rope took from the player in the last tick.
    pub(super) pull: f32,
    /// It pays out for the hand's motion, so that does not move the player.
    pub(super) gives: bool,
    /// The metres that it has paid out like that.
    given: f32,
    reel_seconds: f32,
    tug: Tug,
    /// The length that it was tied at, until its first tick.
    tied_at: Option<f32>,
    /// Seconds for which it has been inside a solid. `None` while it has never been clear, since game code may
    /// tie a rope to the middle of something.
    buried: Option<f32>,
}

impl Rope {
    pub(super) fn new(Tie { anchor, point, feet, hand }: Tie) -> Self {
        Self {
            length: hand.distance(point),
            path: Path::new(anchor, point, hand),
            anchor_body: Body::FIXED,
            anchor_velocity: Vec3::ZERO,
            end: hand - feet,
            end_velocity: Vec3::ZERO,
            reel: 0.0,
            tugged: 0.0,
            pull: 0.0,
            gives: false,
            given: 0.0,
            reel_seconds: 0.0,
            tug: Tug::default(),
            tied_at: Some(hand.distance(point)),
            buried: None,
        }
    }

    /// Its hook has flown to where it is, so nothing may lie across it.
    pub(super) fn mark_as_fired(&mut self) {
        self.buried = Some(0.0);
    }

    /// Where the hook was in the last tick.
    pub fn anchor_point(&self) -> Vec3 {
        self.path.anchor_point()
    }

    /// What the hook is fixed to.
    pub fn anchor(&self) -> Anchor {
        self.path.anchor
    }

    /// Whether it is being shortened.
    pub fn is_reeling(&self) -> bool {
        self.reel > 0.0
    }

    /// The anchor, then each edge that the rope is wrapped round, towards the hand.
    pub fn points(&self) -> impl DoubleEndedIterator<Item = Vec3> {
        self.path.points()
    }

    /// The length of the rope's path to the player; at `length`, it is taut.
    pub fn span(&self, feet: Vec3) -> f32 {
        self.path.wrapped_length() + self.path.pivot().distance(feet + self.end)
    }

    pub(super) fn free_length(&self) -> f32 {
        (self.length - self.path.wrapped_length()).max(SHORTEST_FREE)
    }

    /// Whether the anchor comes to the player, more than the player goes to it.
    pub(super) fn holds_light_prop(&self, tick: &Tick) -> bool {
        self.anchor_body.inverse_mass * tick.mass > 1.0
    }

    /// The velocity of an anchor that tows the player, and is not itself pulled about.
    pub(crate) fn towing_velocity(&self, tick: &Tick) -> Option<Vec3> {
        (!self.holds_light_prop(tick)).then_some(self.anchor_velocity)
    }

    /// Whether the rope is taking the player up off the ground.
    pub(crate) fn hoists(&self, tick: &Tick, feet: Vec3) -> bool {
        let towards = self.path.pivot() - feet - self.end;
        let is_light = self.holds_light_prop(tick);
        let excess = towards.length() - self.free_length() - tick.tuning.rope_stretch;
        let reels_taut = self.reel > 0.0 && excess > -0.05;
        !is_light
            && tick.frame.height(towards.normalize_or_zero()) > 0.2
            && (reels_taut || self.tugged > 0.0 || excess > 0.1)
    }

    pub(super) fn shift(&mut self, by: Vec3) {
        self.path.shift(by);
    }

    /// For a tick in which time stands still, and the feet were `shifted` under the player.
    pub(crate) fn hold_still(&mut self, shifted: Vec3) {
        self.end -= shifted;
        self.tug = self.tug.interrupted();
    }

    /// False once the rope can hold no longer.
    pub(super) fn update(&mut self, tick: &Tick, side: Side, holder: Holder) -> bool {
        let controls = &tick.controls.hands[side.index()];
        let last_point = self.anchor_point();
        let hand = holder.origin.to_world(controls.grip_pose.position);
        // Game code tied it before the hand's place was known, as in a scene's first frame.
        if let Some(tied_at) = self.tied_at.take().filter(|_| controls.jumped) {
            let (chosen, buried) = ((self.length != tied_at).then_some(self.length), self.buried);
            *self =
                Self::new(Tie { anchor: self.anchor(), point: last_point, feet: holder.feet - holder.shifted, hand });
            (self.length, self.tied_at, self.buried) = (chosen.unwrap_or(self.length), None, buried);
        }
        let Some(body) = self.path.locate(tick.world) else { return false };
        // Bodies that are moved by their transform report no velocity, and conveyors a false one.
        let moved = (self.anchor_point() - last_point) / tick.measuring_dt;
        self.anchor_velocity = if body.is_dynamic() { body.velocity_at(self.anchor_point(), tick.dt) } else { moved };
        self.anchor_body = body;

        let reeling = controls.grip.held && holder.may_reel;
        self.end -= holder.shifted;
        let span = self.span(holder.feet);
        let is_known = !controls.guessed && !tick.controls.awaits_recenter();
        self.follow_hand(tick, if is_known { hand - holder.feet } else { self.end });
        self.gives = holder.standing && !reeling && self.given < MOST_GIVEN;
        if holder.standing && !reeling {
            // Lowering the arm must not lift a player off their feet. Raising it takes that rope back in.
            let taken_back = (span - self.span(holder.feet)).clamp(0.0, self.given);
            let given = self.shortfall(span, holder.feet).min(MOST_GIVEN - self.given) - taken_back;
            self.given += given;
            self.length += given;
        } else if reeling {
            self.given = 0.0;
        }

        let span = self.span(holder.feet);
        if self.path.follow(tick, holder.feet + self.end, tick.physique.capsule(holder.feet).center()) {
            self.length += self.shortfall(span, holder.feet);
        }
        if !self.path.is_buried() {
            self.buried = Some(0.0);
        } else if let Some(seconds) = self.buried.as_mut().filter(|_| !self.path.is_hook_sunk(tick)) {
            *seconds += tick.dt;
        }

        let away = holder.origin.rotation.inverse() * (hand - self.path.pivot()).normalize_or_zero();
        self.tugged = self.tug.update(tick, side, away, self.length - self.span(holder.feet));
        self.wind(tick, reeling, holder.feet);
        self.buried.is_none_or(|seconds| seconds < LONGEST_BURIAL)
    }

    /// Eases the rope's end towards `goal`, which is from the feet.
    fn follow_hand(&mut self, tick: &Tick, goal: Vec3) {
        self.end += self.end_velocity * tick.dt;
        let spring = (goal - self.end) * FOLLOW_FREQUENCY.powi(2);
        // Never faster than it could stop from, or the limit on acceleration would make it overshoot.
        let stoppable = (FOLLOW_ACCELERATION * goal.distance(self.end)).sqrt();
        let damping = 2.0 * FOLLOW_FREQUENCY;
        let acceleration = spring.clamp_length_max(stoppable * damping) - self.end_velocity * damping;
        self.end_velocity += acceleration.clamp_length_max(FOLLOW_ACCELERATION) * tick.dt;
    }

    /// As much of the path's growth from `last_span` as the rope has no slack for.
    fn shortfall(&self, last_span: f32, feet: Vec3) -> f32 {
        (self.span(feet) - last_span.max(self.length)).max(0.0)
    }

    fn wind(&mut self, tick: &Tick, reeling: bool, feet: Vec3) {
        let tuning = tick.tuning;
        if self.reel > 0.0 {
            // What a blocked player could not follow slips, so no reeling is ever stored up.
            let stretched = self.span(feet) - 2.0 * tuning.rope_stretch;
            let slip = (stretched - self.length).clamp(0.0, self.reel * tick.dt);
            self.length += slip;
            if slip > LEAST_SLIP {
                self.ease_from(tick, self.reel - slip / tick.dt);
            }
        }
        self.reel_seconds = if reeling { self.reel_seconds + tick.dt } else { 0.0 };
        let wanted = tuning.reel_speed * ((self.reel_seconds - tick.dt / 2.0) / tuning.reel_ease).clamp(0.0, 1.0);
        let shortest = tuning.rope_min_length.max(self.path.wrapped_length() + SHORTEST_FREE);
        self.reel = wanted.min((self.length - shortest).max(0.0) / tick.dt);
        self.length -= self.reel * tick.dt;
        if self.reel < wanted {
            self.ease_from(tick, self.reel);
        }
    }

    /// Whatever has slowed the reel to `speed`, it eases in again from there.
    fn ease_from(&mut self, tick: &Tick, speed: f32) {
        self.reel_seconds = speed / tick.tuning.reel_speed.max(1e-3) * tick.tuning.reel_ease + tick.dt / 2.0;
    }

    /// Takes back this tick's reeling, but for the share that is `kept`.
    pub(super) fn stall(&mut self, tick: &Tick, kept: f32) {
        if self.reel > 0.0 {
            self.length += self.reel * (1.0 - kept) * tick.dt;
            self.reel *= kept;
            self.ease_from(tick, self.reel);
        }
    }
}
