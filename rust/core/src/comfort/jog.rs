//! Jogging in place: the head bobs quickly and goes nowhere.

use glam::Vec3;

use super::{middle_of_head, pitch_of};
use crate::math::{Countdown, Pose, ease, flat};

/// One rise or fall of a jog is between these heights, in metres. More is a squat or a jump.
const LEAST_STROKE: f32 = 0.015;
const MOST_STROKE: f32 = 0.18;
/// A jog that is under way ends at a rise or fall of this many metres. Looking up and down adds to its strokes.
const CROUCH: f32 = 0.28;
/// It also ends after this many seconds with no stroke of at least this share of its usual height.
const PATIENCE: f32 = 0.4;
const FADING: f32 = 0.3;
/// The head bounces as it comes to rest after a larger move. For this many seconds, a jog needs two more strokes.
const SETTLING: f32 = 0.9;
/// Seconds that one rise or fall may take.
const LONGEST_STROKE: f32 = 0.42;
/// The head has turned round once it is this far back from its highest or lowest.
const REVERSAL: f32 = 0.006;
/// The jog is over when the head stays within this many metres for this many seconds.
const STILL: (f32, f32) = (0.004, 0.2);
/// Faster than this across the room, in m/s, the player is really walking.
const WALKING: f32 = 0.28;
/// A walk that has only just begun has not reached that speed, so a jog starts at once only below this one.
const SETTING_OFF: f32 = 0.15;
/// A walk's strokes are no higher than this. A jog with higher ones may sway that much faster.
const WALKING_STROKE: f32 = 0.06;
/// Leaning and turning raise and lower the head too, but slower than this many m/s.
const BRISK: f32 = 0.14;
/// A jogger's head moves up and down at no less than this share of its speed across the room.
const LEAST_BOB: f32 = 0.6;
/// A nod lifts the middle of the head by at most this many metres a radian, wherever the neck bends.
const NECK: f32 = 0.2;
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
        self.usual_height += (middle.y - self.usual_height) * if is_first { 1.0 } else { ease(dt, SETTLING) };
        if (middle.y - self.usual_height).abs() > MOST_STROKE {
            self.settling.start(SETTLING);
        }
        self.effort[0] += (velocity.y.abs() - self.effort[0]) * ease(dt, WINDOW / 2.0);
        self.effort[1] += (self.effort[0] - self.effort[1]) * ease(dt, WINDOW / 2.0);

        for sample in [&mut self.start, &mut self.furthest, &mut self.rest] {
            sample.age += dt;
        }
        if (measured.y - self.rest.height).abs() > STILL.0 {
            self.rest = Sample { height: measured.y, ..now };
        }
        if is_first || self.rest.age > STILL.1 || self.drift[1].length() > WALKING * self.vigour() {
            (self.start, self.furthest, self.strokes) = (now, now, 0);
            self.jogging.stop();
        }
        self.follow_stroke(now);
        if self.jogging.is_running() { (self.effort[1] / FULL_EFFORT).min(1.0) } else { 0.0 }
    }

    fn follow_stroke(&mut self, now: Sample) {
        let direction = (self.furthest.height - self.start.height).signum();
        let gained = (now.height - self.furthest.height) * direction;
        if gained > 0.0 || self.stroke() < REVERSAL && (now.height - self.start.height).abs() > self.stroke() {
            self.furthest = now;
        } else if gained < -REVERSAL {
            self.end_stroke();
            (self.start, self.furthest) = (self.furthest, now);
        }

        let (stroke, is_jogging) = (self.stroke(), self.jogging.is_running());
        let is_slow = self.start.age - self.furthest.age > LONGEST_STROKE;
        if stroke > if is_jogging { CROUCH } else { MOST_STROKE } || (is_slow && stroke > 3.0 * LEAST_STROKE) {
            self.settling.start(SETTLING);
            self.jogging.stop();
        } else if self.is_jog_stroke() && self.furthest.age == 0.0 {
            if !is_jogging && self.may_start() {
                self.usual_stroke = self.last_stroke;
                self.jogging.start(PATIENCE);
            } else if is_jogging && stroke > FADING * self.usual_stroke {
                self.jogging.start(PATIENCE);
            }
        }
    }

    fn end_stroke(&mut self) {
        let (stroke, last) = (self.stroke(), self.last_stroke);
        self.strokes = match self.is_jog_stroke() && self.drift[0].length() < WALKING * self.vigour() {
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
        let is_brisk = self.stroke() > BRISK * self.start.age;
        let is_plain = is_brisk && !self.settling.is_running() && self.sway < SETTING_OFF * self.vigour();
        let is_steady = self.strokes >= 3 && self.effort[0] > LEAST_BOB * self.sway;
        (is_steady || (is_plain && self.strokes >= 1)) && self.stroke() > 0.6 * self.last_stroke
    }

    /// How many times as high as a walk's the latest strokes are, and at least 1.
    fn vigour(&self) -> f32 {
        let latest = [self.stroke(), self.last_stroke].into_iter().filter(|&stroke| stroke < MOST_STROKE);
        latest.fold(WALKING_STROKE, f32::max) / WALKING_STROKE
    }

    fn stroke(&self) -> f32 {
        (self.furthest.height - self.start.height).abs()
    }

    fn is_jog_stroke(&self) -> bool {
        let nod = NECK * (self.furthest.pitch - self.start.pitch).abs();
        (LEAST_STROKE.max(nod)..MOST_STROKE).contains(&self.stroke())
            && self.start.age - self.furthest.age <= LONGEST_STROKE
    }
}
