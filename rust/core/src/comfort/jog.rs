//! Jogging in place: the head bobs quickly and goes nowhere.

use glam::Vec3;

use super::{middle_of_head, pitch_of};
use crate::math::{Countdown, Pose, ease, flat};

/// A stroke is one rise or fall of the head. A jog's is between these heights, in metres. More is a squat or a jump.
const MIN_STROKE: f32 = 0.015;
const MAX_STROKE: f32 = 0.18;
/// A jog that is under way ends at a rise or fall of this many metres. Looking up and down adds to its strokes.
const CROUCH_STROKE: f32 = 0.28;
/// It also ends after this many seconds with no stroke of at least this share of its usual height.
const TIMEOUT: f32 = 0.4;
const MIN_STROKE_SHARE: f32 = 0.3;
/// The head bounces as it comes to rest after a larger move. For this many seconds, a jog needs two more strokes.
const SETTLING_TIME: f32 = 0.9;
/// Seconds that one rise or fall may take.
const MAX_STROKE_TIME: f32 = 0.42;
/// A stroke has ended once the head is this far back from its highest or lowest.
const HYSTERESIS: f32 = 0.006;
/// The jog is over when the head stays within this many metres for this many seconds.
const STILL_RANGE: f32 = 0.004;
const STILL_TIME: f32 = 0.2;
/// Faster than this across the room, in m/s, the player is really walking.
const WALKING_SPEED: f32 = 0.28;
/// A walk that has only just begun has not reached that speed, so a jog starts at once only below this one.
const SETTING_OFF_SPEED: f32 = 0.15;
/// A walk's strokes are no higher than this. A jog with higher ones may sway that much faster.
const WALKING_STROKE: f32 = 0.06;
/// Leaning and turning raise and lower the head too, but slower than this many m/s.
const MIN_STROKE_SPEED: f32 = 0.14;
/// A jogger's head moves up and down at no less than this share of its speed across the room.
const MIN_BOB_RATIO: f32 = 0.6;
/// A nod lifts the middle of the head by at most this many metres a radian, wherever the neck bends.
const NECK_LENGTH: f32 = 0.2;
/// The mean vertical speed of the head, in m/s, that earns the full run speed.
const FULL_EFFORT: f32 = 0.4;
/// Roughly the window, in seconds, over which travel is averaged.
const WINDOW: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    height: f32,
    pitch: f32,
    /// Seconds since it was taken.
    age: f32,
}

/// Recognises jogging in place, and measures how hard it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Jog {
    /// The middle of the head and its pitch, with tracking noise smoothed away.
    head: Option<(Vec3, f32)>,
    /// Its velocity across the room: lately, and over several strides.
    drift: [Vec3; 2],
    /// Its recent speed across the room, in any direction.
    sway: f32,
    /// Vertical speed, averaged twice so that the bob's rhythm doesn't reach the run.
    effort: [f32; 2],
    /// Where the present rise or fall began, and the furthest that it has got.
    start: Sample,
    furthest: Sample,
    /// Where the head was last seen to move.
    rest: Sample,
    /// How many rises and falls in a row have been a jog's, and the height of the last.
    strokes: u8,
    last_stroke: f32,
    /// The mean height of this jog's strokes.
    usual_stroke: f32,
    usual_height: f32,
    settling: Countdown,
    jogging: Countdown,
}

impl Jog {
    /// `head` is in real metres. Gives the share of the run speed, from 0 to 1.
    pub fn update(&mut self, head: Pose, dt: f32) -> f32 {
        let measured = middle_of_head(head, 1.0);
        let (last, last_pitch) = self.head.unwrap_or((measured, pitch_of(head)));
        let blend = ease(dt, 0.015);
        let middle = last.lerp(measured, blend);
        let now = Sample { height: middle.y, pitch: last_pitch + (pitch_of(head) - last_pitch) * blend, age: 0.0 };
        let is_first = self.head.replace((middle, now.pitch)).is_none();
        let velocity = (middle - last) / dt;
        self.drift = [0, 1].map(|index| self.drift[index].lerp(flat(velocity), ease(dt, [0.2, 0.6][index])));
        self.sway += (flat(velocity).length() - self.sway) * ease(dt, 0.2);
        self.settling.advance(dt);
        self.jogging.advance(dt);
        self.usual_height += (middle.y - self.usual_height) * if is_first { 1.0 } else { ease(dt, SETTLING_TIME) };
        if (middle.y - self.usual_height).abs() > MAX_STROKE {
            self.settling.start(SETTLING_TIME);
        }
        self.effort[0] += (velocity.y.abs() - self.effort[0]) * ease(dt, WINDOW / 2.0);
        self.effort[1] += (self.effort[0] - self.effort[1]) * ease(dt, WINDOW / 2.0);

        for sample in [&mut self.start, &mut self.furthest, &mut self.rest] {
            sample.age += dt;
        }
        if (measured.y - self.rest.height).abs() > STILL_RANGE {
            self.rest = Sample { height: measured.y, ..now };
        }
        if is_first || self.rest.age > STILL_TIME || self.drift[1].length() > WALKING_SPEED * self.stroke_ratio() {
            (self.start, self.furthest, self.strokes) = (now, now, 0);
            self.jogging.stop();
        }
        self.follow_stroke(now);
        if self.jogging.is_running() { (self.effort[1] / FULL_EFFORT).min(1.0) } else { 0.0 }
    }

    fn follow_stroke(&mut self, now: Sample) {
        let direction = (self.furthest.height - self.start.height).signum();
        let gained = (now.height - self.furthest.height) * direction;
        if gained > 0.0 || self.stroke() < HYSTERESIS && (now.height - self.start.height).abs() > self.stroke() {
            self.furthest = now;
        } else if gained < -HYSTERESIS {
            self.end_stroke();
            (self.start, self.furthest) = (self.furthest, now);
        }

        let (stroke, is_jogging) = (self.stroke(), self.jogging.is_running());
        let is_slow = self.start.age - self.furthest.age > MAX_STROKE_TIME;
        if stroke > if is_jogging { CROUCH_STROKE } else { MAX_STROKE } || (is_slow && stroke > 3.0 * MIN_STROKE) {
            self.settling.start(SETTLING_TIME);
            self.jogging.stop();
        } else if self.is_jog_stroke() && self.furthest.age == 0.0 {
            if !is_jogging && self.may_start() {
                self.usual_stroke = self.last_stroke;
                self.jogging.start(TIMEOUT);
            } else if is_jogging && stroke > MIN_STROKE_SHARE * self.usual_stroke {
                self.jogging.start(TIMEOUT);
            }
        }
    }

    fn end_stroke(&mut self) {
        let (stroke, last) = (self.stroke(), self.last_stroke);
        self.strokes = match self.is_jog_stroke() && self.drift[0].length() < WALKING_SPEED * self.stroke_ratio() {
            // A bounce dies away from stroke to stroke, and a jog does not.
            true if stroke > 0.5 * last => self.strokes.saturating_add(1),
            true => 1,
            false => 0,
        };
        self.last_stroke = stroke;
        if self.is_jog_stroke() {
            self.usual_stroke += (stroke - self.usual_stroke) * 0.25;
        }
    }

    fn may_start(&self) -> bool {
        let is_brisk = self.stroke() > MIN_STROKE_SPEED * self.start.age;
        let is_obvious = is_brisk && !self.settling.is_running() && self.sway < SETTING_OFF_SPEED * self.stroke_ratio();
        let is_steady = self.strokes >= 3 && self.effort[0] > MIN_BOB_RATIO * self.sway;
        (is_steady || (is_obvious && self.strokes >= 1)) && self.stroke() > 0.6 * self.last_stroke
    }

    /// How many times as high as a walk's the latest strokes are, and at least 1.
    fn stroke_ratio(&self) -> f32 {
        let latest = [self.stroke(), self.last_stroke].into_iter().filter(|&stroke| stroke < MAX_STROKE);
        latest.fold(WALKING_STROKE, f32::max) / WALKING_STROKE
    }

    fn stroke(&self) -> f32 {
        (self.furthest.height - self.start.height).abs()
    }

    fn is_jog_stroke(&self) -> bool {
        let nod = NECK_LENGTH * (self.furthest.pitch - self.start.pitch).abs();
        (MIN_STROKE.max(nod)..MAX_STROKE).contains(&self.stroke())
            && self.start.age - self.furthest.age <= MAX_STROKE_TIME
    }
}
