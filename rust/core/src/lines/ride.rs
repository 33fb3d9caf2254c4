//! The body's motion while one hand has a line.
//!
//! The real hand is at a place on the line, plus the swing, plus a gap. Each tick measures the gap afresh, so whatever
//! else has moved the body or the hand, such as a wall or a snap turn, is taken up there and never jerks the view.

use glam::Vec3;

use super::Placed;
use super::slide::{Effort, Slide};
use super::swing::{Plane, Swing};
use crate::math::ease;
use crate::tick::Tick;

/// A hand this far from its line, because the body is blocked, slips off.
pub const SLIP_DISTANCE: f32 = 0.6;
/// The time constant with which the arm takes up speed across the line, in seconds.
const GIVE_SECONDS: f32 = 0.03;
/// A gap closes with this time constant, and no faster than this many m/s. One within reach only creeps shut.
const CLOSE_SECONDS: f32 = 0.25;
const FASTEST_CLOSE: f32 = 2.0;
const CREEP: f32 = 0.1;
/// A step of fewer metres is taken along the tangent, since rounding would show in a difference of two points.
const SHORT_STEP: f32 = 0.02;
/// An obstacle that faces the motion by more than this cosine stops it. The body slides along any other.
const HEAD_ON: f32 = 0.5;

/// The leading hand in one tick, in the world's axes.
#[derive(Clone, Copy, Debug)]
pub struct Arm {
    pub position: Vec3,
    /// How far it has moved in the room since the last tick.
    pub moved: Vec3,
    /// In the room, and in real time.
    pub velocity: Vec3,
    /// Where the desktop's keys ask to go.
    pub wish: Vec3,
    /// The feet are on a floor, so it can't let the body down.
    pub is_grounded: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Ride {
    pub slide: Slide,
    pub swing: Swing,
    gap_velocity: Vec3,
    /// A wider gap is a slip. It starts as wide as a late or fast catch needs.
    widest_gap: f32,
}

impl Ride {
    /// For a `hand` that closes on `place` while the body has this `velocity`.
    pub fn caught(tick: &Tick, placed: &Placed, place: f32, hand: Vec3, velocity: Vec3) -> Self {
        let velocity = velocity - placed.body.velocity_at(hand, tick.dt);
        let mut ride = Self {
            slide: Slide::new(place, velocity.dot(placed.direction(place))),
            swing: Swing::default(),
            gap_velocity: velocity.reject_from_normalized(placed.direction(place)),
            widest_gap: f32::INFINITY,
        };
        if let Some(plane) = ride.plane(tick, placed) {
            ride.swing = Swing::caught(&plane, hand - placed.point(place), velocity);
            // Only the part that is square to the arc, or the catch could be faster than the arrival.
            let falling = ride.gap_velocity.reject_from_normalized(Swing::default().direction(&plane));
            ride.gap_velocity = falling.reject_from_normalized(ride.swing.direction(&plane));
        }
        ride
    }

    /// The same ride, led by another hand, which is at `place`.
    pub fn hand_over(&mut self, place: f32) {
        (self.slide.place, self.widest_gap) = (place, f32::INFINITY);
    }

    /// From the line to a real hand that has no gap.
    pub fn swing_offset(&self, tick: &Tick, placed: &Placed) -> Vec3 {
        self.plane(tick, placed).map_or(Vec3::ZERO, |plane| self.swing.offset(&plane))
    }

    /// The part of a hand's motion that moves the body the opposite way at once.
    pub fn hauling(&self, tick: &Tick, placed: &Placed, motion: Vec3) -> Vec3 {
        self.plane(tick, placed).map_or(motion, |plane| motion.reject_from_normalized(self.swing.direction(&plane)))
    }

    /// Takes up a change of the body's velocity from outside, such as a rope's pull or an explosion.
    pub fn push(&mut self, tick: &Tick, placed: &Placed, change: Vec3) {
        self.slide.speed += change.dot(placed.direction(self.slide.place));
        if let Some(plane) = self.plane(tick, placed) {
            self.swing.speed += change.dot(self.swing.direction(&plane));
        }
    }

    /// The body has met a surface that faces along `normal`.
    pub fn block(&mut self, tick: &Tick, placed: &Placed, normal: Vec3) {
        let stop = |speed: &mut f32, direction: Vec3| {
            if normal.dot(direction) * speed.signum() < -HEAD_ON {
                *speed = 0.0;
            }
        };
        stop(&mut self.slide.speed, placed.direction(self.slide.place));
        if let Some(direction) = self.plane(tick, placed).map(|plane| self.swing.direction(&plane)) {
            stop(&mut self.swing.speed, direction);
        }
        self.gap_velocity -= normal * normal.dot(self.gap_velocity).min(0.0);
    }

    /// Moves on by a tick. Gives the body's velocity relative to the line, and how far the arm hauls it besides.
    pub fn advance(&mut self, tick: &Tick, placed: &Placed, arm: Arm) -> Result<(Vec3, Vec3), Parting> {
        let swung = self.swing_offset(tick, placed);
        let hand = arm.position - arm.moved - swung;
        let start = placed.follow(self.slide.place, hand);
        self.slide.place = start;
        self.close_gap(tick, hand - placed.point(start), arm.is_grounded)?;

        let (path, direction) = (&placed.line.path, placed.direction(start));
        let effort = Effort { pull: -arm.velocity.dot(direction), wish: arm.wish.dot(direction) };
        let distance = self.slide.advance(tick, placed, effort).ok_or(Parting::FlewOff)?;
        let absorbed =
            self.plane(tick, placed).map_or(Vec3::ZERO, |plane| self.swing.advance(tick, &plane, arm.moved, arm.wish));
        let slid = if distance.abs() < SHORT_STEP {
            direction * distance
        } else {
            placed.body.pose.rotation * (path.point(self.slide.place) - path.point(start))
        };
        let step = slid + self.swing_offset(tick, placed) - swung - absorbed;
        Ok((step / tick.dt + self.gap_velocity, absorbed - arm.moved))
    }

    fn close_gap(&mut self, tick: &Tick, gap: Vec3, is_grounded: bool) -> Result<(), Parting> {
        let (width, slip) = (gap.length(), tick.scaled(SLIP_DISTANCE));
        if width > self.widest_gap {
            return Err(Parting::Slipped);
        }
        let needed = width + self.gap_velocity.length() * (GIVE_SECONDS + tick.dt) + slip / 2.0;
        self.widest_gap = self.widest_gap.min(needed).max(slip);
        let beyond_reach = (width - tick.scaled(tick.tuning.line_reach)).max(0.0);
        let speed = (width / CLOSE_SECONDS).min(tick.scaled(CREEP) + beyond_reach / CLOSE_SECONDS);
        let closing = -gap.normalize_or_zero() * speed.min(tick.scaled(FASTEST_CLOSE));
        let closing = if is_grounded && tick.frame.height(closing) < 0.0 { Vec3::ZERO } else { closing };
        self.gap_velocity = self.gap_velocity.lerp(closing, ease(tick.dt, GIVE_SECONDS));
        Ok(())
    }

    fn plane(&self, tick: &Tick, placed: &Placed) -> Option<Plane> {
        Plane::across(tick, placed.direction(self.slide.place), placed.line.style.swing_length)
    }
}

/// Why a ride is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parting {
    Slipped,
    FlewOff,
}
