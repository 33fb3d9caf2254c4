//! Jump pads: who has touched one, and the velocity that it gives.

use std::f32::consts::FRAC_PI_4;

use arrayvec::ArrayVec;
use glam::{Quat, Vec3};

use super::{Effect, Volume};
use crate::world::Capsule;

/// Below this many m/s², nothing comes down again, and an aimed launch goes straight.
const WEIGHTLESS: f32 = 0.1;
/// The flattest arc, in metres. A lower one would need a speed without limit.
const LOWEST_ARC: f32 = 0.05;
/// A body that never leaves a pad is launched again after this many seconds, once it is slower than this many m/s.
const REST: f32 = 0.25;
const STALLED: f32 = 0.5;
/// The most places along one tick's path at which a body is tried.
const MOST_STEPS: f32 = 16.0;
/// On a standing player these are 20 cm apart, which is less than any pad is tall.
const WHEELS: usize = 7;

/// What a jump pad does, in the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pad {
    /// A unit vector.
    pub direction: Vec3,
    /// Along `direction`, in m/s.
    pub speed: f32,
    /// Where it throws to instead.
    pub target: Option<Vec3>,
    /// How far the arc rises above the higher of its two ends.
    pub arc_height: f32,
}

/// The start of a flight.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    /// At the launch.
    pub velocity: Vec3,
    /// How long it takes to the target, if there is one.
    pub seconds: Option<f32>,
}

impl Pad {
    /// For a body at `from` that has `velocity`, and that loses `damping` of its speed a second.
    pub fn flight(&self, from: Vec3, velocity: Vec3, gravity: Vec3, damping: f32) -> Flight {
        let Some(way) = self.target.map(|target| target - from) else {
            let gain = (self.speed - velocity.dot(self.direction)).max(0.0);
            return Flight { velocity: velocity + self.direction * gain, seconds: None };
        };
        let strength = gravity.length();
        let seconds = if strength < WEIGHTLESS {
            (way.length() / self.speed.max(0.1)).max(0.01)
        } else {
            let rise = -way.dot(gravity) / strength;
            let apex = rise.max(0.0) + self.arc_height.max(LOWEST_ARC);
            (2.0 * apex / strength).sqrt() + (2.0 * (apex - rise) / strength).sqrt()
        };
        // How far a unit of speed, and a unit of gravity, take a damped body in that time.
        let (coast, drop) = if damping * seconds < 0.01 {
            (seconds * (1.0 - damping * seconds / 2.0), seconds * seconds * (0.5 - damping * seconds / 6.0))
        } else {
            let coast = -(-damping * seconds).exp_m1() / damping;
            (coast, (seconds - coast) / damping)
        };
        Flight { velocity: (way - gravity * drop) / coast, seconds: Some(seconds) }
    }
}

/// A body that may meet a pad in this tick.
#[derive(Clone, Copy)]
pub(super) struct Jumper {
    pub shape: Capsule,
    /// It is also tried all the way to `shape` moved by this.
    pub path: Vec3,
    /// The point that an aimed pad sends to its target.
    pub feet: Vec3,
    pub velocity: Vec3,
    pub gravity: Vec3,
    pub damping: f32,
}

#[derive(Clone, Copy, Debug)]
struct Launch {
    pad: u64,
    direction: Vec3,
    age: f32,
}

/// The pads that have launched one body and that it has not yet left, so that each acts once.
#[derive(Clone, Debug, Default)]
pub(super) struct Launches(ArrayVec<Launch, 4>);

impl Launches {
    /// The pad that launches the body in this tick, and how.
    pub fn update(&mut self, volumes: &[Volume], jumper: &Jumper, dt: f32) -> Option<(u64, Flight)> {
        self.0.retain(|launch| {
            launch.age += dt;
            let is_over = launch.age > REST && jumper.velocity.dot(launch.direction) < STALLED;
            !is_over && volumes.iter().any(|volume| volume.id == launch.pad && jumper.meets(volume))
        });
        volumes.iter().find_map(|volume| {
            let Effect::Pad(pad) = volume.effect else { return None };
            if self.0.iter().any(|launch| launch.pad == volume.id) || !jumper.meets(volume) {
                return None;
            }
            let own = if pad.target.is_some() { Vec3::ZERO } else { volume.velocity_at(jumper.feet) };
            let flight = pad.flight(jumper.feet, jumper.velocity - own, jumper.gravity, jumper.damping);
            // As for a jump, half a tick's gravity puts every tick rate on one parabola.
            let velocity = Some(own + flight.velocity - jumper.gravity * dt / 2.0).filter(|it| it.is_finite())?;
            let direction = pad.target.map_or(pad.direction, |_| velocity.normalize_or_zero());
            self.0.try_push(Launch { pad: volume.id, direction, age: 0.0 }).ok()?;
            Some((volume.id, Flight { velocity, ..flight }))
        })
    }
}

impl Jumper {
    /// The capsule stands in as its axis, wheels of spokes along that, and the paths of their hubs.
    fn meets(&self, volume: &Volume) -> bool {
        let Capsule { a, b, radius } = self.shape;
        if !volume.bounds.is_near(a, a.distance(b) + radius + self.path.length()) {
            return false;
        }
        let up = (-self.gravity).normalize_or(Vec3::Y);
        let axis = (b - a).normalize_or(up);
        let side = up.reject_from_normalized(axis).try_normalize().filter(|it| it.dot(axis).abs() < 0.01);
        let side = side.unwrap_or_else(|| axis.any_orthonormal_vector()) * radius;
        let spokes = [0.0, 1.0, 2.0, 3.0].map(|eighths| Quat::from_axis_angle(axis, eighths * FRAC_PI_4) * side);
        let hubs: [Vec3; WHEELS] = std::array::from_fn(|index| a.lerp(b, index as f32 / (WHEELS - 1) as f32));
        let tips = [a - axis * radius, b + axis * radius];
        let touches = |by: Vec3| {
            let wheel = |hub: Vec3| spokes.iter().any(|&spoke| volume.crosses(hub + by - spoke, hub + by + spoke));
            volume.crosses(tips[0] + by, tips[1] + by) || hubs.into_iter().any(wheel)
        };
        let steps = (self.path.length() / radius).ceil().clamp(1.0, MOST_STEPS);
        hubs.into_iter().chain(tips).any(|point| volume.crosses(point, point + self.path))
            || (0..=steps as u32).any(|step| touches(self.path * step as f32 / steps))
    }
}
