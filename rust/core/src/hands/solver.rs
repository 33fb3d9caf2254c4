//! Limits both hands' velocities so that they end the tick against what they meet, not through it.
//! It is a sequential impulse solver with speculative contacts.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::physics::inertia;
use super::sweep::{self, Contact, SKIN, Swing};
use crate::input::Side;
use crate::output::Output;
use crate::tick::Tick;
use crate::world::Filter;

const ROUNDS: usize = 4;
const MOST_ROWS: usize = 3 * ROUNDS + 2;
const PASSES: usize = 16;
/// The fastest that a hand is pushed back out of something, in m/s.
const PUSH_OUT_SPEED: f32 = 0.5;

/// One contact as a limit on speed: `speed(swings) >= least`.
struct Row {
    contact: Contact,
    /// For each hand, how its linear and angular velocity add to the separating speed.
    levers: [(Vec3, Vec3); 2],
    least: f32,
    /// The speed at which a prop gives way to a unit impulse.
    give: f32,
    /// Where that prop is pushed.
    push_point: Vec3,
    impulse: f32,
}

impl Row {
    /// `None` if the swings are already slow enough.
    fn new(tick: &Tick, swings: &[Swing; 2], contact: Contact) -> Option<Self> {
        let levers = Side::BOTH.map(|side| {
            let sign = if side == contact.side { 1.0 } else { -f32::from(contact.involves(side)) };
            let arm = contact.point - swings[side.index()].pose_after(contact.seconds).position;
            (contact.normal * sign, arm.cross(contact.normal) * sign)
        });
        let mut row = Self { contact, levers, least: 0.0, give: 0.0, push_point: contact.point, impulse: 0.0 };
        let gap_at_start = contact.gap - row.speed(swings) * contact.seconds;
        row.least = ((SKIN - gap_at_start) / tick.dt).min(PUSH_OUT_SPEED);
        if let Some(body) = contact.body.map(|id| tick.body(id)) {
            row.least += body.velocity_at(contact.point, tick.dt).dot(contact.normal);
            row.give = body.response(contact.point, contact.normal);
        }
        (row.speed(swings) < row.least - 1e-3).then_some(row)
    }

    /// A thing that flies in is stopped as a whole. Caught by one corner, it would spin off the blade and go on.
    fn parry(tick: &Tick, swings: &[Swing; 2], contact: Contact) -> Option<Self> {
        let body = tick.body(contact.body?);
        Some(Self { give: body.inverse_mass, push_point: body.center_of_mass, ..Self::new(tick, swings, contact)? })
    }

    fn speed(&self, swings: &[Swing; 2]) -> f32 {
        let speeds = self.levers.iter().zip(swings);
        speeds.map(|((linear, angular), swing)| linear.dot(swing.velocity) + angular.dot(swing.angular_velocity)).sum()
    }

    fn relax(&mut self, swings: &mut [Swing; 2], mass: f32, inertia: f32) {
        let responses =
            self.levers.map(|(linear, angular)| linear.length_squared() / mass + angular.length_squared() / inertia);
        let short = self.least - self.speed(swings) - self.impulse * self.give;
        let more = (short / (responses[0] + responses[1] + self.give)).max(-self.impulse);
        self.impulse += more;
        for ((linear, angular), swing) in self.levers.into_iter().zip(swings) {
            swing.velocity += linear * more / mass;
            swing.angular_velocity += angular * more / inertia;
        }
    }
}

/// Slows the swings where they meet something, pushes the props that they meet, and returns the
/// contacts that took any force. `incoming` is what flies at each hand.
pub fn keep_clear(
    tick: &Tick,
    swings: &mut [Swing; 2],
    incoming: [Option<Contact>; 2],
    out: &mut Output,
) -> ArrayVec<Contact, MOST_ROWS> {
    let (mass, inertia) = (tick.tuning.hand_mass, inertia(tick.tuning));
    let mut rows = ArrayVec::<Row, MOST_ROWS>::new();
    let parried = incoming.into_iter().flatten().filter(|contact| swings[contact.side.index()].solid);
    rows.extend(parried.filter_map(|contact| Row::parry(tick, swings, contact)));
    for round in 0..ROUNDS {
        let known = if round == 0 { 0 } else { rows.len() };
        for side in Side::BOTH.into_iter().filter(|side| swings[side.index()].solid) {
            // Queries see a prop where it is now, not where its push sends it, so it is met only once.
            let is_new = |contact: &Contact| !rows.iter().any(|row| row.give > 0.0 && row.contact.body == contact.body);
            let row = sweep::contacts(tick, side, &swings[side.index()], Filter::Hand)
                .filter(is_new)
                .find_map(|contact| Row::new(tick, swings, contact));
            rows.extend(row);
        }
        rows.extend(sweep::first_crossing(swings, tick.dt).and_then(|contact| Row::new(tick, swings, contact)));
        if rows.len() == known {
            break;
        }
        for _ in 0..PASSES {
            rows.iter_mut().for_each(|row| row.relax(swings, mass, inertia));
        }
    }

    for Row { contact, give, push_point, impulse, .. } in &rows {
        if let Some(body) = contact.body.filter(|_| *give > 0.0) {
            out.push(body, *push_point, -contact.normal * *impulse);
        }
    }
    rows.iter().filter(|row| row.impulse > 0.0).map(|row| row.contact).collect()
}
