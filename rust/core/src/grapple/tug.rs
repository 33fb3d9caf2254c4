//! A sharp pull of the hand, turned into speed towards the anchor.
//!
//! A hand often moves fast away from its anchor for other reasons. A pull differs from a cut in that it runs
//! straight along the rope with a steady wrist, and from lowering the arm in that the elbow bends.

use glam::Vec3;

use crate::comfort::middle_of_head;
use crate::input::Side;
use crate::math::{Countdown, ease, facing};
use crate::tick::Tick;

/// More slack than this, in metres, and the arm has nothing to pull on.
const MOST_SLACK: f32 = 0.6;
/// A stroke lasts while the hand moves away from the anchor at this many m/s.
const STROKE_SPEED: f32 = 0.4;
/// A pull covers at least this many metres along the rope.
const LEAST_TRAVEL: f32 = 0.12;
/// What a pull must be like at most times.
const USUAL: PullLimits = PullLimits { straightness: 0.75, wrist_turn: 3.0 };
/// Stricter just after a sword cut, when a stroke is likely to be another cut.
const AFTER_CUT: PullLimits = PullLimits { straightness: 0.85, wrist_turn: 1.9 };
/// A wrist that turns at this many rad/s is cutting.
const CUTTING: f32 = 14.0;
/// The seconds after a cut for which the stricter limits apply.
const SWORD_PLAY: f32 = 1.5;
/// The seconds over which the hand's recent speed is averaged.
const RECENT: f32 = 0.08;
/// A pull begins from near rest. With a recent speed above this, in m/s, the stroke is the end of another motion.
const FOLLOW_THROUGH_SPEED: f32 = 2.5;
/// A pull gathers speed sharply: the recent speed is less than this share of the present one.
const SHARP: f32 = 0.72;
/// From the middle of the head to the right shoulder, in metres.
const SHOULDER: Vec3 = Vec3::new(0.18, -0.22, 0.0);
/// With the hand within this many metres of the shoulder, the elbow is bent.
const BENT_REACH: f32 = 0.42;
/// Within this many it is bending, if the hand has come `BENDING` metres nearer during the stroke.
const BENDING_REACH: f32 = 0.52;
const BENDING: f32 = 0.07;
/// The seconds that a full tug takes to recharge, so that shaking the hand gains no more speed.
const RECOVERY: f32 = 0.6;

struct PullLimits {
    /// The least share of the hand's path that runs along the rope.
    straightness: f32,
    /// The most radians that the wrist turns in each metre of that path.
    wrist_turn: f32,
}

/// One motion of the hand away from the anchor, in real metres.
#[derive(Clone, Copy, Debug)]
struct Stroke {
    along: f32,
    path: f32,
    turn: f32,
    top_speed: f32,
    first_reach: f32,
    in_sword_play: bool,
    follows_through: bool,
    is_sharp: bool,
    is_pull: bool,
}

/// Recognises one hand's pulls on its rope.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tug {
    stroke: Option<Stroke>,
    sword_play: Countdown,
    recent_speed: f32,
    /// The speed given lately.
    spent: f32,
}

impl Tug {
    /// The speed to add in this tick. `away` is the direction from the anchor to the hand, in tracking space.
    pub fn update(&mut self, tick: &Tick, side: Side, away: Vec3, slack: f32) -> f32 {
        let tuning = tick.tuning;
        // Desktop hands swing round with the view, which is no pull. A button stands in for the hardest one.
        let by_button = tick.controls.tug && slack <= MOST_SLACK && tuning.tug_gain > 0.0;
        let speed = if tick.controls.desktop || tick.controls.disabled || tick.controls.tug {
            self.stroke = None;
            by_button.then_some(tuning.tug_max_speed)
        } else {
            self.pull_speed(tick, side, away, slack).map(|speed| (speed * tuning.tug_gain).min(tuning.tug_max_speed))
        };
        let Some(speed) = speed.filter(|_| tick.settings.tug) else {
            self.spent = (self.spent - tuning.tug_max_speed * tick.dt / RECOVERY).max(0.0);
            return 0.0;
        };
        let added = (speed - self.spent).max(0.0);
        self.spent += added;
        added
    }

    /// A copy that forgets the stroke under way, but not the speed already given.
    pub fn interrupted(self) -> Self {
        Self { stroke: None, ..self }
    }

    /// The highest speed so far of the pull that the hand is making, if it is making one.
    fn pull_speed(&mut self, tick: &Tick, side: Side, away: Vec3, slack: f32) -> Option<f32> {
        let (controls, scale) = (tick.controls, tick.controls.world_scale);
        let (hand, head) = (&controls.hands[side.index()], controls.head_motion);
        let (in_sword_play, follows_through) = (self.sword_play.is_running(), self.recent_speed > FOLLOW_THROUGH_SPEED);
        self.sword_play.advance(tick.real_dt);
        if hand.motion.velocity.angular.length() > CUTTING {
            self.sword_play.start(SWORD_PLAY);
        }
        let blend = ease(tick.real_dt, RECENT);
        self.recent_speed += (hand.motion.velocity.linear.length() / scale - self.recent_speed) * blend;
        // Crouching moves the hand too, and pulls on nothing.
        let own_speed = (hand.motion.velocity.linear - head.velocity.linear).dot(away) / scale;
        let speed = hand.motion.velocity.linear.dot(away) / scale;
        if own_speed.min(speed) < STROKE_SPEED || hand.guessed || (self.stroke.is_none() && slack > MOST_SLACK) {
            self.stroke = None;
            return None;
        }

        let right = facing(controls.head.heading()).cross(Vec3::Y) * side.sign();
        let shoulder = middle_of_head(controls.head, scale) / scale + right * SHOULDER.x + Vec3::Y * SHOULDER.y;
        let (place, moved) = (hand.grip_pose.position / scale, hand.motion.moved.linear / scale);
        let reach = place.distance(shoulder);
        let stroke = self.stroke.get_or_insert(Stroke {
            along: 0.0,
            path: 0.0,
            turn: 0.0,
            top_speed: 0.0,
            first_reach: (place - moved).distance(shoulder),
            in_sword_play,
            follows_through,
            is_sharp: false,
            is_pull: false,
        });
        stroke.along += (moved - head.moved.linear / scale).dot(away);
        stroke.path += (moved - head.moved.linear / scale).length();
        stroke.turn += hand.motion.moved.angular.length();
        stroke.top_speed = stroke.top_speed.max(speed);
        // A tracking glitch must not count as the elbow bending.
        stroke.first_reach += reach - (place - hand.motion.glitch.linear / scale).distance(shoulder);

        let limits = if stroke.in_sword_play { AFTER_CUT } else { USUAL };
        let is_bending = reach < stroke.first_reach - BENDING;
        let is_fast = speed >= tick.tuning.tug_threshold;
        stroke.is_sharp |= is_fast && self.recent_speed < SHARP * speed;
        stroke.is_pull |= is_fast
            && stroke.is_sharp
            && !stroke.follows_through
            && stroke.along >= LEAST_TRAVEL.max(limits.straightness * stroke.path)
            && stroke.turn <= limits.wrist_turn * stroke.path
            && reach < if is_bending { BENDING_REACH } else { BENT_REACH };
        stroke.is_pull.then_some(stroke.top_speed)
    }
}
