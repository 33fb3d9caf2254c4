//! A bare hand's buttons: a pinch is the trigger, a fist is the grip, and a pinch towards the face opens the menu.

use crate::fingers::{INDEX, Joints, THUMB};
use crate::math::{ease, ramp};

/// The gaps between the tips of thumb and index finger, in metres, at which the trigger starts to move, comes up,
/// goes down and is fully pulled.
const PINCH_STARTS: f32 = 0.06;
const PINCH_ENDS: f32 = 0.033;
const PINCH_BEGINS: f32 = 0.02;
const PINCH_FULL: f32 = 0.012;
/// The same for the grip, as [extensions](Joints::extension) of the fingers.
const FIST_STARTS: f32 = 0.8;
const FIST_ENDS: f32 = 0.66;
const FIST_BEGINS: f32 = 0.56;
const FIST_FULL: f32 = 0.42;
/// The last three fingers are moving if their extension differs by this from its recent mean. Open ones get more
/// leeway, since they move a little with any pinch.
const MOVING: f32 = 0.018;
const MOVING_WHILE_OPEN: f32 = 0.06;
const OPEN: f32 = 0.84;
const RECENT_SECONDS: f32 = 0.1;
/// A gesture must last this long to begin or end, which one bad frame does not.
const DEBOUNCE_SECONDS: f32 = 0.03;
const MENU_SECONDS: f32 = 0.3;
/// A button that is up reads no more than this, and one that is down no less than `DOWN`. Both are clear of the
/// thresholds of an analog button, so that those agree with the gesture.
const UP: f32 = 0.34;
const DOWN: f32 = 0.6;

/// What a bare hand does in place of a controller's buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HandButtons {
    /// From 0 to 1.
    pub trigger: f32,
    /// From 0 to 1.
    pub grip: f32,
    /// The menu's gesture is being held.
    pub menu: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Debounced {
    is_on: bool,
    /// For how long the evidence has been against `is_on`.
    doubted: Option<f32>,
}

impl Debounced {
    /// Returns whether it has just come on.
    fn update(&mut self, begins: bool, ends: bool, dt: f32) -> bool {
        let differs = if self.is_on { ends } else { begins };
        // The first frame counts for no time, or a long one would be believed by itself.
        self.doubted = differs.then(|| self.doubted.map_or(0.0, |seconds| seconds + dt));
        let flips = self.doubted.take_if(|seconds| *seconds >= DEBOUNCE_SECONDS).is_some();
        self.is_on ^= flips;
        flips && self.is_on
    }

    /// The analog value of a `measure` that falls through these four marks as the gesture is made.
    fn value(self, measure: f32, [starts, ends, begins, full]: [f32; 4]) -> f32 {
        if self.is_on { DOWN + (1.0 - DOWN) * ramp(measure, begins, full) } else { UP * ramp(measure, starts, ends) }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Gestures {
    pinch: Debounced,
    fist: Debounced,
    /// The recent mean extension of the last three fingers.
    recent: Option<f32>,
    /// Those fingers have been open during this pinch, so closing them is meant as a grip.
    opened_in_pinch: bool,
    /// How long a pinch that began towards the face has lasted.
    menu_pinch: Option<f32>,
}

impl Gestures {
    pub fn update(&mut self, joints: &Joints, palm_faces_eyes: bool, dt: f32) -> HandButtons {
        let (gap, index) = (pinch_gap(joints), joints.extension(INDEX));
        let others = (INDEX + 1..5).map(|digit| joints.extension(digit)).sum::<f32>() / 3.0;
        let recent = self.recent.get_or_insert(others);
        *recent += (others - *recent) * ease(dt, RECENT_SECONDS);

        // Thumb and index finger also meet on the way into a fist and out of it, but then all the fingers move.
        let are_moving = (others - *recent).abs() > if others > OPEN { MOVING_WHILE_OPEN } else { MOVING };
        let may_pinch = !are_moving && index > FIST_BEGINS;
        if self.pinch.update(may_pinch && gap < PINCH_BEGINS, gap > PINCH_ENDS, dt) {
            self.menu_pinch = (palm_faces_eyes && !self.fist.is_on).then_some(0.0);
        }
        let is_pinching = self.pinch.is_on;
        self.menu_pinch = self.menu_pinch.filter(|_| is_pinching).map(|seconds| seconds + dt);
        self.opened_in_pinch = is_pinching && (self.opened_in_pinch || others > FIST_ENDS);

        // People point and pinch with the last three fingers curled, so a grip begins with all four. Those three
        // then keep it, which leaves the index finger free for the trigger.
        let fist = if self.fist.is_on || self.opened_in_pinch { others } else { others.max(index) };
        self.fist.update(fist < FIST_BEGINS, fist > FIST_ENDS, dt);

        let is_trigger = self.menu_pinch.is_none() && (is_pinching || may_pinch);
        let trigger = self.pinch.value(gap, [PINCH_STARTS, PINCH_ENDS, PINCH_BEGINS, PINCH_FULL]);
        HandButtons {
            trigger: if is_trigger { trigger } else { 0.0 },
            grip: self.fist.value(fist, [FIST_STARTS, FIST_ENDS, FIST_BEGINS, FIST_FULL]),
            menu: self.menu_pinch.is_some_and(|seconds| seconds >= MENU_SECONDS),
        }
    }
}

/// Whether the index finger is on its way to the thumb, or there.
pub fn is_near_pinch(joints: &Joints) -> bool {
    pinch_gap(joints) < PINCH_STARTS
}

fn pinch_gap(joints: &Joints) -> f32 {
    joints.digits[THUMB][3].distance(joints.digits[INDEX][3])
}
