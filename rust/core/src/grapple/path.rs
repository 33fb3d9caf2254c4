//! The rope's path: straight from edge to edge of whatever it has swung round, and as short as that allows.

use std::f32::consts::TAU;

use arrayvec::ArrayVec;
use glam::{Quat, Vec3};

use super::bend::{self, Bend, CLEARANCE, Segment, Sweep, fixed_ray};
use super::slide::{self, MAX_SLIDING};
use crate::math::Countdown;
use crate::tick::Tick;
use crate::world::{Anchor, Body, Hit, World};

/// Enough for 40 m of rope round a smooth trunk that is a metre thick.
pub const MOST_BENDS: usize = 256;
/// A bend slides no faster than this many m/s, and not for less than this many metres.
const SLIDE_SPEED: f32 = 30.0;
const MIN_SLIDE: f32 = 0.004;
/// One move of a segment is followed round this many edges.
const MAX_CATCHES: usize = 12;
/// A hook on a moving body may be this many metres inside it, since a node and its shape can be a tick apart.
const MAX_HOOK_DEPTH: f32 = 0.3;
/// A way round a solid is looked for this often, in seconds, in these many directions and at these distances.
const DETOUR_INTERVAL: f32 = 0.2;
const DETOUR_DIRECTIONS: u32 = 8;
const DETOUR_DISTANCES: [f32; 6] = [0.06, 0.2, 0.6, 1.5, 4.0, 10.0];

/// A rope's polyline, from the hook through each bend to the hand.
#[derive(Clone, Debug)]
pub struct Path {
    /// What the hook is in.
    pub anchor: Anchor,
    anchor_point: Vec3,
    bends: ArrayVec<Bend, MOST_BENDS>,
    /// The hand, or the nearest place to it that is outside every solid.
    end: Vec3,
    /// The hook, then each bend, where they were when the rope was last tested.
    tested: ArrayVec<Vec3, { MOST_BENDS + 1 }>,
    /// Segments that are at rest are tested round-robin, since a solid may move into them.
    next_tested: usize,
    /// A segment that passes through a solid, by its index.
    penetrating: Option<usize>,
    next_detour: Countdown,
}

impl Path {
    /// A straight rope from the hook at `point` to `hand`.
    pub fn new(anchor: Anchor, point: Vec3, hand: Vec3) -> Self {
        Self {
            anchor,
            anchor_point: point,
            bends: ArrayVec::new(),
            end: hand,
            tested: [point].into_iter().collect(),
            next_tested: 0,
            penetrating: None,
            next_detour: Countdown::default(),
        }
    }

    /// Where the hook is, in world space.
    pub fn anchor_point(&self) -> Vec3 {
        self.anchor_point
    }

    /// The hook, then each bend.
    pub fn points(&self) -> impl DoubleEndedIterator<Item = Vec3> {
        std::iter::once(self.anchor_point).chain(self.bends.iter().map(|bend| bend.point))
    }

    /// What the player swings about: the last bend, or else the anchor.
    pub fn pivot(&self) -> Vec3 {
        self.point(self.bends.len())
    }

    /// The bend nearest the hook.
    pub fn first_bend(&self) -> Option<Vec3> {
        self.bends.first().map(|bend| bend.point)
    }

    /// Metres of rope from the hook to the last bend.
    pub fn wrapped_length(&self) -> f32 {
        self.points().zip(self.points().skip(1)).map(|(from, to)| from.distance(to)).sum()
    }

    /// Whether some of the rope passes through a solid that it has found no way round.
    pub fn is_buried(&self) -> bool {
        self.penetrating.is_some()
    }

    /// Whether only the hook is inside a solid, a little way into what it holds.
    pub fn is_hook_sunk(&self, tick: &Tick) -> bool {
        let is_near = |hit: Hit| hit.point.distance(self.anchor_point) < MAX_HOOK_DEPTH;
        self.penetrating == Some(0) && self.segment(0).obstacle(tick).is_none_or(is_near)
    }

    /// Moves each point with its body. `None` if the anchor's is gone.
    pub fn locate(&mut self, world: &dyn World) -> Option<Body> {
        for index in (0..self.bends.len()).rev() {
            if !self.bends[index].locate(world) {
                self.remove(index);
            }
        }
        let (point, body) = self.anchor.locate(world)?;
        self.anchor_point = point;
        Some(body)
    }

    /// Moves it with the world's origin.
    pub fn shift(&mut self, by: Vec3) {
        self.anchor.shift(by);
        self.bends.iter_mut().for_each(|bend| bend.shift(by));
        self.tested.iter_mut().chain([&mut self.anchor_point, &mut self.end]).for_each(|point| *point += by);
    }

    /// Wraps, slides and unwraps as the rope's end moves to `hand`. Returns whether it was led round a solid
    /// that it had been inside, which makes it suddenly longer.
    pub fn follow(&mut self, tick: &Tick, hand: Vec3, chest: Vec3) -> bool {
        let penetrating = self.penetrating.take();
        self.follow_bodies(tick, penetrating);
        self.follow_hand(tick, hand, chest);
        self.slide(tick);
        for index in (0..self.bends.len()).rev() {
            if self.bends.get(index).is_some_and(|bend| !bend.is_wrapped(self.point(index), self.point(index + 2))) {
                self.unwrap_bend(tick, index);
            }
        }

        self.next_detour.advance(tick.real_dt);
        self.penetrating = self.penetrating.filter(|&index| index <= self.bends.len());
        let detoured = self.penetrating.is_some_and(|index| !self.next_detour.is_running() && self.detour(tick, index));
        self.mark_tested();
        detoured
    }

    /// The hook, each bend, and then the end.
    fn point(&self, index: usize) -> Vec3 {
        match index.checked_sub(1) {
            None => self.anchor_point,
            Some(bend) => self.bends.get(bend).map_or(self.end, |bend| bend.point),
        }
    }

    /// From the point with this index to the next.
    fn segment(&self, index: usize) -> Segment {
        Segment { from: self.point(index), to: self.point(index + 1), is_first: index == 0 }
    }

    fn mark_tested(&mut self) {
        self.tested.clear();
        self.tested.extend([self.anchor_point].into_iter().chain(self.bends.iter().map(|bend| bend.point)));
    }

    fn remove(&mut self, bend: usize) {
        self.bends.remove(bend);
        self.tested.remove(bend + 1);
    }

    /// Adds a bend for each edge that segment `index` has met on its way from `last`. Returns how many.
    fn wrap(&mut self, tick: &Tick, index: usize, last: Segment) -> usize {
        self.wrap_within(tick, index, last, &mut { MAX_CATCHES })
    }

    fn wrap_within(&mut self, tick: &Tick, index: usize, last: Segment, catches_left: &mut usize) -> usize {
        match bend::sweep(tick, last, self.segment(index)) {
            Sweep::Clear => 0,
            Sweep::Caught(bend, grazing) if *catches_left > 0 && !self.bends.is_full() => {
                *catches_left -= 1;
                self.bends.insert(index, bend);
                self.tested.insert(index + 1, bend.point);
                self.penetrating = self.penetrating.map(|penetrating| penetrating + usize::from(penetrating > index));
                // Each half goes on from where it grazed. The later one is first, so that `index` stays true.
                let [earlier, later] = grazing.split(bend.point);
                let later = self.wrap_within(tick, index + 1, later, catches_left);
                1 + later + self.wrap_within(tick, index, earlier, catches_left)
            }
            _ => {
                self.penetrating = Some(index);
                0
            }
        }
    }

    /// Tests each segment whose ends have moved since the rope was last tested.
    fn follow_bodies(&mut self, tick: &Tick, penetrating: Option<usize>) {
        let count = self.bends.len();
        self.next_tested = (self.next_tested + 1) % count.max(1);
        for index in (0..=count).rev() {
            let to = self.tested.get(index + 1).copied().unwrap_or(self.end);
            let last = Segment { from: self.tested[index], to, ..self.segment(index) };
            let is_due = index < count && (index == self.next_tested || penetrating == Some(index));
            if is_due || last != self.segment(index) {
                self.wrap(tick, index, last);
            }
        }
        if self.next_tested < self.bends.len() && self.segment(self.next_tested).ends_in_a_solid(tick) {
            self.remove(self.next_tested);
            self.penetrating = Some(self.next_tested);
        }
        self.mark_tested();
    }

    /// A tracked hand goes through walls, and a rope must not. Its end stays on the body's side of them.
    fn follow_hand(&mut self, tick: &Tick, hand: Vec3, chest: Vec3) {
        let end = fixed_ray(tick, chest, hand).map_or(hand, |wall| wall.point.move_towards(chest, 2.0 * CLEARANCE));
        let detour = fixed_ray(tick, self.end, end).map(|_| chest);
        for waypoint in detour.into_iter().chain([end]) {
            let last = self.segment(self.bends.len());
            self.end = waypoint;
            self.wrap(tick, self.bends.len(), last);
        }
    }

    fn slide(&mut self, tick: &Tick) {
        let first = self.bends.len().saturating_sub(MAX_SLIDING);
        let slides = slide::shortest(self.point(first), &self.bends[first..], self.end);
        let longest = slides.iter().fold(0.0, |longest: f32, slide| longest.max(slide.abs()));
        if longest < MIN_SLIDE {
            return;
        }
        let share = (SLIDE_SPEED * tick.dt / longest).min(1.0);
        let before: ArrayVec<Vec3, { MAX_SLIDING + 2 }> =
            (first..self.bends.len() + 2).map(|index| self.point(index)).collect();
        let bends = self.bends[first..].iter_mut().zip(slides);
        let stays: ArrayVec<bool, MAX_SLIDING> = bends.map(|(bend, slide)| bend.slide(tick, slide * share)).collect();

        // From the hand back, so that the indices of what is still to be done stay true.
        let mut slid_off = ArrayVec::<Vec3, MAX_SLIDING>::new();
        for offset in (0..=stays.len()).rev() {
            if stays.get(offset) == Some(&false) {
                slid_off.push(self.point(first + offset + 1));
            }
            let last = Segment { from: before[offset], to: before[offset + 1], ..self.segment(first + offset) };
            self.wrap(tick, first + offset, last);
        }
        for point in slid_off {
            if let Some(index) = self.bends.iter().rposition(|bend| bend.point == point) {
                self.unwrap_bend(tick, index);
            }
        }
    }

    /// Removes a bend, and lets the rope pull tight against whatever lies inside the corner that it made.
    fn unwrap_bend(&mut self, tick: &Tick, bend: usize) {
        let last = self.segment(bend);
        self.remove(bend);
        self.penetrating = self.penetrating.map(|penetrating| penetrating - usize::from(penetrating > bend));
        self.wrap(tick, bend, last);
    }

    /// Leads segment `index` round the solid that it is inside, by the nearest point that sees both its ends.
    fn detour(&mut self, tick: &Tick, index: usize) -> bool {
        let segment = self.segment(index);
        let Some(entry) = segment.obstacle(tick) else {
            self.penetrating = None;
            return false;
        };
        self.next_detour.start(DETOUR_INTERVAL);
        let along = (segment.to - segment.from).normalize_or(Vec3::Y);
        let exit = fixed_ray(tick, segment.from.move_towards(segment.to, CLEARANCE), segment.to);
        let middle = entry.point.midpoint(exit.map_or(segment.from, |exit| exit.point));
        let first = entry.normal.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
        let turned = |step: u32| Quat::from_axis_angle(along, TAU * step as f32 / DETOUR_DIRECTIONS as f32) * first;
        let sees_both = |&via: &Vec3| segment.split(via).iter().all(|half| half.obstacle(tick).is_none());
        let mut candidates = DETOUR_DISTANCES
            .into_iter()
            .flat_map(|distance| (0..DETOUR_DIRECTIONS).map(move |step| middle + turned(step) * distance));
        let Some(via) = candidates.find(sees_both) else { return false };
        self.penetrating = None;
        self.wrap(tick, index, Segment { to: via, ..segment }) > 0
    }
}
