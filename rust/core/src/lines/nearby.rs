//! The few lines that are near the player, with where they are and how they move.

use arrayvec::ArrayVec;
use glam::{Quat, Vec3};

use super::Line;
use crate::math::Countdown;
use crate::tick::Tick;
use crate::world::{Body, BodyId, Capsule, MotionWatch};

const MOST: usize = 8;
/// Real seconds between two searches through all the world's lines.
const SEARCH_INTERVAL: f32 = 0.2;
/// How far from the head a hand may reach, and how fast a line may come at it, in m/s.
const REACH: f32 = 2.0;
const FASTEST_LINE: f32 = 20.0;

/// A line as it stands in this tick.
#[derive(Clone, Debug)]
pub struct Placed {
    pub line: Line,
    pub body: Body,
    /// It has been seen in two ticks, so its velocity is known.
    pub is_measured: bool,
    watch: Option<MotionWatch>,
}

impl Placed {
    /// In the world.
    pub fn point(&self, place: f32) -> Vec3 {
        self.body.pose.to_world(self.line.path.point(place))
    }

    /// Towards the end, in the world.
    pub fn direction(&self, place: f32) -> Vec3 {
        self.body.pose.rotation * self.line.path.direction(place)
    }

    /// The place beside `point`, which was beside `place` a moment ago.
    pub fn follow(&self, place: f32, point: Vec3) -> f32 {
        self.line.path.follow(place, self.body.pose.to_local(point))
    }

    /// The place that comes nearest to the axis of `shape`, and how near, if that is within its radius.
    pub fn nearest(&self, shape: Capsule) -> Option<(f32, f32)> {
        self.line.path.nearest(shape.placed(self.body.pose.inverse()))
    }
}

/// Lines are watched before they are caught, since one that is moved by its transform shows its velocity only
/// from the second tick on.
#[derive(Clone, Debug, Default)]
pub struct Nearby {
    lines: ArrayVec<Placed, MOST>,
    search: Countdown,
    /// How many lines the world had at the last search.
    searched: usize,
    is_shifted: bool,
}

impl Nearby {
    pub fn iter(&self) -> impl Iterator<Item = &Placed> {
        self.lines.iter()
    }

    /// Whether an update would have nothing to do.
    pub fn is_idle(&self, tick: &Tick) -> bool {
        self.searched == 0 && tick.world.lines().is_empty()
    }

    pub fn get(&self, id: BodyId) -> Option<&Placed> {
        self.lines.iter().find(|placed| placed.line.body == id)
    }

    /// Has the next update look through all lines.
    pub fn search_now(&mut self) {
        self.search.stop();
    }

    /// The world has been moved, which must not be taken for the lines' motion.
    pub fn shift(&mut self) {
        self.is_shifted = true;
    }

    /// `held` lines are kept however many others are nearer.
    pub fn update(&mut self, tick: &Tick, head: Vec3, velocity: Vec3, held: [Option<BodyId>; 2]) {
        self.search.advance(tick.real_dt);
        let count = tick.world.lines().len();
        if std::mem::replace(&mut self.searched, count) != count || !self.search.is_running() {
            self.search.start(SEARCH_INTERVAL);
            self.choose(tick, head, velocity, held);
        }
        let is_shifted = std::mem::take(&mut self.is_shifted);
        self.lines.retain(|placed| {
            let id = placed.line.body;
            let line = tick.world.lines().iter().find(|line| line.body == id);
            let Some((line, body)) = line.and_then(|line| Some((line, tick.world.body(id)?))) else { return false };
            let Body { velocity, angular_velocity, .. } = placed.body;
            placed.line.clone_from(line);
            placed.is_measured = placed.watch.is_some();
            placed.body = placed.watch.get_or_insert_default().observe(id, body, tick.measuring_dt);
            if placed.body.velocity != body.velocity {
                // What was measured is the last step. On a turning parent the next one has turned too.
                placed.body.velocity =
                    Quat::from_scaled_axis(placed.body.angular_velocity * tick.dt) * placed.body.velocity;
            }
            if is_shifted {
                placed.body = Body { velocity, angular_velocity, ..body };
            }
            true
        });
    }

    fn choose(&mut self, tick: &Tick, head: Vec3, velocity: Vec3, held: [Option<BodyId>; 2]) {
        let seconds = SEARCH_INTERVAL * tick.time_scale();
        let radius = tick.scaled(REACH) + FASTEST_LINE * seconds;
        let way = Capsule { a: head, b: head + velocity * seconds, radius };
        let mut nearest = ArrayVec::<(f32, &Line, Body), { MOST + 1 }>::new();
        for line in tick.world.lines() {
            let Some(body) = tick.world.body(line.body) else { continue };
            let gap = || line.path.nearest(way.placed(body.pose.inverse())).map(|(_, gap)| gap);
            if let Some(gap) = if held.contains(&Some(line.body)) { Some(-1.0) } else { gap() } {
                nearest.insert(nearest.partition_point(|other| other.0 <= gap), (gap, line, body));
                nearest.truncate(MOST);
            }
        }
        self.lines.retain(|placed| nearest.iter().any(|(_, line, _)| line.body == placed.line.body));
        for (_, line, body) in nearest {
            if self.get(line.body).is_none() {
                self.lines.push(Placed { line: line.clone(), body, is_measured: false, watch: None });
            }
        }
    }
}
