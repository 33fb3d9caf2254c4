//! Speculative contacts for a lifted prop's own shapes.
//!
//! The engine resolves a contact only once the shapes overlap, and a swung prop would by then be deep in a wall, or
//! through a ball. So its velocity is limited beforehand, to end the tick against whatever it would meet.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::manifold::Manifold;
use super::prop::MOST_RIDERS;
use super::riders::SUPPORTING;
use crate::hands::sweep::{Contact, Swing};
use crate::input::Side;
use crate::math::Pose;
use crate::output::Output;
use crate::tick::Tick;
use crate::world::{BodyId, Filter, Hit};

const ROUNDS: usize = 4;
const PASSES: usize = 16;
const MOST_ROWS: usize = 16;
/// A turn is followed in steps of this many metres at the prop's far end, and a shorter move needs no sweep.
const STEP: f32 = 0.02;
const MOST_STEPS: f32 = 12.0;
/// Slow contacts with loose bodies are left to the engine, which gives them friction: it may see this much overlap.
const LOOSE_OVERLAP: f32 = 0.005;
/// The fastest that a prop is pushed back out of something, in m/s.
const PUSH_OUT_SPEED: f32 = 0.3;
/// Nothing that flies faster than this, in m/s, is sure to be blocked.
const FASTEST_SHOT: f32 = 100.0;
/// In metres, from the line of a blow to a body's centre of mass.
const SMALL: f32 = 0.1;
/// Slower than this along the normal, in m/s, a prop only rests or slides on what it touches.
const RESTING: f32 = 0.1;

/// A lifted prop, as the solver sees it. Its [`Swing`] is that of its pivot.
pub struct Solid<'a> {
    pub id: BodyId,
    pub side: Side,
    /// In its own space.
    pub pivot: Vec3,
    pub radius: f32,
    pub mass: f32,
    pub inertia: f32,
    /// The bodies that go along with it.
    pub riders: &'a [BodyId],
}

/// What a prop has met in a tick.
#[derive(Default)]
pub struct Met {
    /// The contacts that it moved into.
    pub contacts: ArrayVec<Contact, MOST_ROWS>,
    /// Something has held it back, or is about to.
    pub pressed: bool,
    /// A loose body has come down on it. That does not count as `pressed`, since it may be a new rider.
    pub is_loaded: bool,
    /// Of the last thing that has.
    pub obstacle_velocity: Vec3,
}

/// One contact as a limit on the speed with which the prop leaves it.
struct Row {
    contact: Contact,
    lever: Vec3,
    least: f32,
    /// The speed at which a loose body gives way to a unit impulse, and where it is pushed.
    give: f32,
    push_point: Vec3,
    impulse: f32,
}

impl Row {
    fn speed(&self, swing: &Swing) -> f32 {
        self.contact.normal.dot(swing.velocity) + self.lever.dot(swing.angular_velocity)
    }

    fn relax(&mut self, swing: &mut Swing, solid: &Solid) {
        let response = solid.mass.recip() + self.lever.length_squared() / solid.inertia + self.give;
        let more = ((self.least - self.speed(swing) - self.impulse * self.give) / response).max(-self.impulse);
        self.impulse += more;
        swing.velocity += self.contact.normal * more / solid.mass;
        swing.angular_velocity += self.lever * more / solid.inertia;
    }
}

struct Solver<'a> {
    tick: &'a Tick<'a>,
    solid: &'a Solid<'a>,
    rows: ArrayVec<Row, MOST_ROWS>,
    /// Queries see a loose body where it is now and not where it is going, so it is met only once.
    ignored: ArrayVec<BodyId, { MOST_RIDERS + 8 }>,
    met: Met,
    /// The last query that was made without motion.
    manifold: Manifold,
}

/// Slows `swing` where it meets something, and pushes the loose bodies that it meets.
pub fn keep_clear(tick: &Tick, solid: &Solid, manifold: &mut Manifold, swing: &mut Swing, out: &mut Output) -> Met {
    let ignored = solid.riders.iter().copied().collect();
    let mut solver =
        Solver { tick, solid, rows: ArrayVec::new(), ignored, met: Met::default(), manifold: Manifold::default() };
    solver.meet_shots(swing);
    // Starting from the last tick's contacts spares a prop on a table its dearest query, the one deep in the table.
    let is_warm = solver.warm_start(swing, std::mem::take(manifold));
    for round in usize::from(is_warm)..ROUNDS {
        let known = (solver.rows.len(), solver.ignored.len());
        solver.meet_along(swing);
        solver.solve(swing);
        if known == (solver.rows.len(), solver.ignored.len()) && (round > 0 || solver.rows.is_empty()) {
            break;
        }
    }
    for Row { contact, give, push_point, impulse, .. } in &solver.rows {
        if let Some(body) = contact.body.filter(|_| *impulse > 0.0 && !(*give > 0.0 && is_from_above(tick, contact))) {
            (solver.met.pressed, solver.met.obstacle_velocity) = (true, tick.body(body).velocity);
        }
        if let Some(body) = contact.body.filter(|_| *give > 0.0) {
            out.push(body, *push_point, -contact.normal * *impulse);
        }
    }
    *manifold = solver.manifold;
    solver.met
}

fn is_from_above(tick: &Tick, contact: &Contact) -> bool {
    tick.frame.height(contact.normal) < -SUPPORTING
}

impl Solver<'_> {
    fn cast(&self, pivot: Pose, motion: Vec3) -> impl Iterator<Item = Hit> + use<> {
        let pose = pivot * Pose::at(-self.solid.pivot);
        self.tick.world.cast_body(self.solid.id, pose, motion, &self.ignored).into_iter()
    }

    fn solve(&mut self, swing: &mut Swing) {
        for _ in 0..PASSES {
            self.rows.iter_mut().for_each(|row| row.relax(swing, self.solid));
        }
    }

    /// Solves for what the prop lay against at the end of the last tick. Returns whether there was anything.
    fn warm_start(&mut self, swing: &mut Swing, last: Manifold) -> bool {
        let hits = last.hits_at(self.tick, swing.pose, self.solid.radius);
        for &hit in &hits {
            // Kept even if the swing clears it, since the other rows may rock the prop onto it.
            let row = self.meet(swing, hit, 0.0);
            let _ = self.rows.try_push(row);
        }
        if !hits.is_empty() {
            self.solve(swing);
        }
        !hits.is_empty()
    }

    /// Adds the first contacts along the swing that it is too fast for.
    fn meet_along(&mut self, swing: &Swing) {
        let (dt, known) = (self.tick.dt, self.rows.len());
        let motion = swing.velocity * dt;
        if motion.length() > STEP {
            for hit in self.cast(swing.pose, motion) {
                let closing = -hit.normal.dot(swing.velocity);
                let seconds = (hit.distance / closing.max(1e-3)).clamp(0.0, dt);
                self.add(swing, Hit { distance: hit.distance - closing * seconds, ..hit }, seconds);
            }
        }
        let steps = (swing.angular_velocity.length() * self.solid.radius * dt / STEP).ceil().clamp(1.0, MOST_STEPS);
        for step in 1..=steps as u32 {
            if self.rows.len() > known {
                break;
            }
            let seconds = dt * step as f32 / steps;
            let pose = swing.pose_after(seconds);
            self.manifold = Manifold { hits: self.cast(pose, Vec3::ZERO).collect(), pose };
            self.manifold.hits.clone().into_iter().for_each(|hit| self.add(swing, hit, seconds));
        }
    }

    /// Things that fly at the prop. Its own sweep sees the world standing still, and so never meets them.
    fn meet_shots(&mut self, swing: &Swing) {
        let (tick, bounds) = (self.tick, swing.shape.placed(swing.pose));
        for id in tick.world.bodies_in(bounds.grown(FASTEST_SHOT * tick.dt), Filter::Moving) {
            let body = tick.body(id);
            let motion = (swing.velocity - body.velocity) * tick.dt;
            let is_shot = motion.length().min(body.velocity.length() * tick.dt) > STEP / 2.0;
            if !is_shot || id == self.solid.id || self.ignored.contains(&id) {
                continue;
            }
            // Seen from that body, it is the prop that moves.
            let Some(hit) = self.cast(swing.pose, motion).find(|hit| hit.body == id) else { continue };
            let share = (hit.distance / (-hit.normal.dot(motion)).max(1e-6)).clamp(0.0, 1.0);
            self.add(swing, Hit { point: hit.point - motion * share, ..hit }, 0.0);
        }
    }

    /// Adds a row for `hit` if the swing is too fast for it.
    fn add(&mut self, swing: &Swing, hit: Hit, seconds: f32) {
        let row = self.meet(swing, hit, seconds);
        if row.speed(swing) < row.least - 1e-3 {
            let _ = self.rows.try_push(row);
        }
    }

    /// Notes a contact, and gives its row. `hit` has the gap that there is after so many `seconds`.
    fn meet(&mut self, swing: &Swing, hit: Hit, seconds: f32) -> Row {
        let Hit { point, normal, distance: gap, body: id } = hit;
        let (body, dt) = (self.tick.body(id), self.tick.dt);
        let contact = Contact { side: self.solid.side, body: Some(id), point, normal, gap, seconds };
        let lever = (point - swing.pose_after(seconds).position).cross(normal);
        // A small thing is struck as a whole. Caught by one corner, it would spin and the prop would go through it.
        let is_small = (point - body.center_of_mass).reject_from_normalized(normal).length() < SMALL;
        let push_point = if is_small { body.center_of_mass } else { point };
        let give = body.response(push_point, normal);
        let mut row = Row { contact, lever, least: 0.0, give, push_point, impulse: 0.0 };
        let (speed, its_speed) = (row.speed(swing), body.velocity_at(point, dt).dot(normal));
        let gap_at_start = gap - speed * seconds;
        let allowed = if body.is_dynamic() { LOOSE_OVERLAP } else { 0.0 };
        row.least = its_speed + (-(gap_at_start + allowed) / dt).min(PUSH_OUT_SPEED);

        let touches = gap_at_start + (speed - its_speed) * dt < 0.0;
        if touches && body.is_dynamic() {
            let is_load = is_from_above(self.tick, &contact);
            self.met.is_loaded |= is_load;
            self.met.pressed |= !is_load && speed < its_speed;
        }
        if touches && speed < its_speed - RESTING {
            let _ = self.met.contacts.try_push(contact);
        }
        if body.is_dynamic() && !self.ignored.contains(&id) {
            let _ = self.ignored.try_push(id);
        }
        row
    }
}
