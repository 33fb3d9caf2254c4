//! One bend of the rope: finding the edge that a moving rope has met, and keeping to that edge.

use glam::Vec3;

use crate::tick::Tick;
use crate::world::{Anchor, BodyId, Filter, Hit, World};

/// The rope is tested each time it has swept this far, so that it can't skip a thin beam.
const TEST_SPACING: f32 = 0.08;
const MAX_TESTS: f32 = 12.0;
const BISECTIONS: usize = 10;
/// A bend stands this far off its edge, which keeps the rope beyond it clear of the surface.
pub const CLEARANCE: f32 = 0.02;
/// This much of a segment's end towards the hook is not tested, since the hook itself is on a surface.
const END_MARGIN: f32 = 0.01;
/// A hook that is no deeper than this behind a face is on it, and its rope may lie along that face.
const GRAZE: f32 = 0.003;
/// An edge's two faces are looked for from this far along the rope, and this deep behind the edge.
const FACE_REACH: f32 = 0.12;
const FACE_DEPTH: f32 = 0.005;

/// A straight segment of rope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// The end towards the hook.
    pub from: Vec3,
    /// The end towards the hand.
    pub to: Vec3,
    /// `from` is the hook, which is on a surface and not clear of it as a bend is.
    pub is_first: bool,
}

impl Segment {
    fn lerp(self, other: Self, fraction: f32) -> Self {
        Self { from: self.from.lerp(other.from, fraction), to: self.to.lerp(other.to, fraction), ..self }
    }

    /// The two segments that it makes by way of `point`.
    pub fn split(self, point: Vec3) -> [Self; 2] {
        [Self { to: point, ..self }, Self { from: point, is_first: false, ..self }]
    }

    /// The solid that this segment passes through. Loose props don't count: a rope can't push them aside, and would tangle.
    pub fn obstacle(self, tick: &Tick) -> Option<Hit> {
        // Very short segments are not tested, or bends would pile up without end where several edges meet.
        if self.from.distance(self.to) < 2.0 * CLEARANCE {
            return None;
        }
        let end = self.from.move_towards(self.to, END_MARGIN);
        fixed_ray(tick, self.to, end).filter(|hit| !self.is_first || hit.normal.dot(hit.point - self.from) > GRAZE)
    }

    /// Whether `to` is inside a solid. `obstacle` misses that, since a ray sees no solid that it starts in.
    pub fn ends_in_a_solid(self, tick: &Tick) -> bool {
        let start = self.from.move_towards(self.to, if self.is_first { 2.0 * CLEARANCE } else { 0.0 });
        fixed_ray(tick, start, self.to).is_some() && fixed_ray(tick, self.to, start).is_none()
    }
}

/// The first surface between two points, looking past a few props.
pub fn fixed_ray(tick: &Tick, mut from: Vec3, to: Vec3) -> Option<Hit> {
    for _ in 0..3 {
        let hit = tick.world.ray(from, to, Filter::Solid)?;
        if !tick.body(hit.body).is_dynamic() {
            return Some(hit);
        }
        from = hit.point.move_towards(to, CLEARANCE);
    }
    None
}

/// A point where the rope turns round an edge. It moves with the edge's body.
#[derive(Clone, Copy, Debug)]
pub struct Bend {
    /// In world space, just off the edge.
    pub point: Vec3,
    /// Along the edge. The rope is wrapped for as long as it turns anticlockwise about this.
    pub edge: Vec3,
    /// From the edge out to `point`.
    outward: Vec3,
    anchor: Anchor,
    /// `edge` and `outward` in their body's own axes.
    local: [Vec3; 2],
}

impl Bend {
    fn on(tick: &Tick, body: BodyId, point: Vec3, edge: Vec3, outward: Vec3) -> Option<Self> {
        let pose = tick.world.body(body)?.pose;
        let local = [edge, outward].map(|direction| pose.rotation.inverse() * direction);
        Some(Self { point, edge, outward, anchor: Anchor::at(body, pose, point), local })
    }

    /// Moves it with its body. False if that is gone.
    pub fn locate(&mut self, world: &dyn World) -> bool {
        let Some((point, body)) = self.anchor.locate(world) else { return false };
        self.point = point;
        [self.edge, self.outward] = self.local.map(|direction| body.pose.rotation * direction);
        true
    }

    /// Moves it with the world's origin.
    pub fn shift(&mut self, by: Vec3) {
        self.anchor.shift(by);
        self.point += by;
    }

    /// Whether a rope from `before` to `after` still presses on the edge.
    pub fn is_wrapped(&self, before: Vec3, after: Vec3) -> bool {
        (self.point - before).cross(after - self.point).dot(self.edge) > 0.0
    }

    /// Moves it along its edge, as far as nothing else is in the way. False if it has slid off the edge's end.
    pub fn slide(&mut self, tick: &Tick, distance: f32) -> bool {
        let direction = self.edge * distance.signum();
        let room = fixed_ray(tick, self.point, self.point + direction * (distance.abs() + CLEARANCE))
            .map_or(distance.abs(), |hit| hit.point.distance(self.point) - CLEARANCE);
        if room <= 0.0 {
            return true;
        }
        let point = self.point + direction * room;
        // A little to each side of the edge too, since a ray that is aimed right at a sharp one can miss it.
        let aside = self.outward.cross(self.edge) * FACE_DEPTH;
        let under = [Vec3::ZERO, aside, -aside]
            .into_iter()
            .find_map(|aside| fixed_ray(tick, point + aside, point + aside - self.outward * 2.0 * CLEARANCE));
        let body = under.map_or(self.anchor.body, |hit| hit.body);
        *self = Self::on(tick, body, point, self.edge, self.outward).unwrap_or(*self);
        under.is_some()
    }
}

/// What a segment met on its way from one place to another.
pub enum Sweep {
    /// Nothing.
    Clear,
    /// The first edge, and the segment as it grazed it.
    Caught(Bend, Segment),
    /// It passes through a solid, with no edge to wrap round: it did so from the start.
    Penetrating,
}

/// Sweeps a segment from `last` to `now` in even steps, and finds the first touch by bisection.
pub fn sweep(tick: &Tick, last: Segment, now: Segment) -> Sweep {
    let direction = (now.to - now.from).normalize_or_zero();
    let sideways = |moved: Vec3| moved.reject_from_normalized(direction).length();
    let swept =
        if direction == Vec3::ZERO { 0.0 } else { sideways(now.to - last.to).max(sideways(now.from - last.from)) };
    let tests = (swept / TEST_SPACING).ceil().clamp(1.0, MAX_TESTS);
    let first_blocked = (1..=tests as u32).find_map(|test| {
        let fraction = test as f32 / tests;
        Some((fraction, last.lerp(now, fraction).obstacle(tick)?))
    });
    let Some((mut blocked, mut hit)) = first_blocked else { return Sweep::Clear };
    if last.obstacle(tick).is_some() {
        return if now.obstacle(tick).is_some() { Sweep::Penetrating } else { Sweep::Clear };
    }

    let mut clear = blocked - 1.0 / tests;
    for _ in 0..BISECTIONS {
        let middle = f32::midpoint(clear, blocked);
        match last.lerp(now, middle).obstacle(tick) {
            Some(nearer) => (blocked, hit) = (middle, nearer),
            None => clear = middle,
        }
    }
    let grazing = last.lerp(now, clear);
    let share = hit.point.distance(grazing.from) / grazing.to.distance(grazing.from);
    let motion = (now.from - last.from).lerp(now.to - last.to, share);
    bend_at(tick, hit, grazing, motion).map_or(Sweep::Penetrating, |bend| Sweep::Caught(bend, grazing))
}

/// The bend for a segment that touches `hit` while it moves by `motion`.
fn bend_at(tick: &Tick, hit: Hit, grazing: Segment, motion: Vec3) -> Option<Bend> {
    let along = (grazing.to - grazing.from).try_normalize()?;
    let inward = motion.reject_from_normalized(along).try_normalize()?;
    let face_towards = |end: Vec3| {
        let (start, goal) =
            (hit.point.move_towards(end, FACE_REACH) - inward * FACE_DEPTH, hit.point + inward * FACE_DEPTH);
        fixed_ray(tick, start, goal + (goal - start).normalize_or_zero() * FACE_REACH)
    };
    let faces = [grazing.from, grazing.to].map(face_towards);
    let at_the_edge = faces[0].zip(faces[1]).and_then(|(first, second)| edge_between(first, second, hit.point));

    // A round surface has no edge, and a corner has several. The rope then lies across whatever it touched.
    let across =
        |outward: Vec3| Some(Edge { corner: hit.point, direction: along.cross(outward).try_normalize()?, outward });
    let candidates = [at_the_edge, across(hit.normal).filter(|_| hit.normal.dot(along).abs() < 0.3), across(-inward)];
    candidates.into_iter().flatten().find_map(|Edge { corner, direction: edge, outward }| {
        // In a crease, another solid may leave less room than that.
        let beyond = fixed_ray(tick, corner + outward * GRAZE, corner + outward * 2.0 * CLEARANCE);
        let point = corner + outward * beyond.map_or(CLEARANCE, |other| other.point.distance(corner) / 2.0);
        let segments = grazing.split(point);
        let edge = edge * outward.cross(along).dot(edge).signum();
        let is_clear = outward.dot(inward) < 0.0
            && fixed_ray(tick, hit.point - inward * GRAZE, point).is_none()
            && segments.iter().all(|segment| segment.obstacle(tick).is_none());
        is_clear.then(|| Bend::on(tick, hit.body, point, edge, outward)).flatten()
    })
}

/// A place on an edge that a rope could bend round.
struct Edge {
    corner: Vec3,
    direction: Vec3,
    outward: Vec3,
}

/// Where the planes of two faces meet, nearest to `near`.
fn edge_between(first: Hit, second: Hit, near: Vec3) -> Option<Edge> {
    let edge = first.normal.cross(second.normal);
    if edge.length() < 0.02 {
        return None;
    }
    let [to_first, to_second] = [first, second].map(|face| face.normal.dot(face.point - near));
    let offset = (second.normal.cross(edge) * to_first + edge.cross(first.normal) * to_second) / edge.length_squared();
    let outward = (first.normal + second.normal).try_normalize()?;
    (offset.length() < FACE_REACH).then(|| Edge { corner: near + offset, direction: edge.normalize(), outward })
}
