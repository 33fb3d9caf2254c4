//! Finds room for a body whose up is turning. A search gives the place of the feet after the turn, or `None`.

use std::iter::successors;

use glam::{Quat, Vec3};

use super::Physique;
use crate::tick::Tick;
use crate::world::{BodyId, Capsule, Filter, Hit};

/// The room, in metres, that a turning body keeps round itself.
const MARGIN: f32 = 0.01;
/// Enough for the three faces of a corner.
const MOST_PUSHES: usize = 3;
/// A ray is followed through this many surfaces.
const MOST_LAYERS: usize = 8;

/// One tick's turn. Feet that are `planted` stay where they are, if there is room; otherwise the head does.
pub fn a_little(tick: &Tick, feet: Vec3, turn: Quat, planted: bool) -> Option<Vec3> {
    let turned = turned(tick, turn);
    if planted && is_clear(tick, turned, feet) {
        return Some(feet);
    }
    // Nothing can need a longer push than the feet have swung.
    about_the_head(tick, feet, turned, turned.up.distance(tick.physique.up) * turned.height)
}

/// A whole turn, in which the body need fit only at the end.
pub fn at_once(tick: &Tick, feet: Vec3, turn: Quat) -> Option<Vec3> {
    let turned = turned(tick, turn);
    let about_the_middle = feet + (tick.physique.up - turned.up) * turned.height / 2.0;
    about_the_head(tick, feet, turned, turned.height)
        .or_else(|| turned.fits(tick.world, about_the_middle, MARGIN).then_some(about_the_middle))
}

/// Whether a body that has just been put somewhere should make its whole turn about the feet. That may take it out of
/// what it is buried in, as when it is put upright on the underside of a planet, but not into or through anything else.
pub fn suits_an_arrival(tick: &Tick, feet: Vec3, turn: Quat) -> bool {
    let (start, end) = (tick.physique.capsule(feet), turned(tick, turn).capsule(feet));
    let buried_in = fixed_in(tick, start.grown(-start.radius / 2.0));
    let mut met = fixed_along(tick, start.center(), end.center()).chain(fixed_in(tick, end));
    met.all(|body| Some(body) == buried_in)
}

fn turned(tick: &Tick, turn: Quat) -> Physique {
    Physique { up: turn * tick.physique.up, ..tick.physique }
}

/// The legs swing round, and push the rest away from whatever they meet, by up to `most` metres each time.
fn about_the_head(tick: &Tick, feet: Vec3, turned: Physique, most: f32) -> Option<Vec3> {
    let mut top = Capsule::sphere(tick.physique.capsule(feet).b, turned.radius + MARGIN);
    let to_soles = -turned.up * (turned.height - 2.0 * turned.radius);
    for _ in 0..MOST_PUSHES {
        let Some(hit) = tick.world.sweep(top, to_soles, Filter::Solid).filter(|hit| is_fixed(tick, hit.body)) else {
            break;
        };
        let depth = -Capsule { b: top.b + to_soles, ..top }.gap_to(hit.point, hit.normal);
        // A little further, since a sweep that starts in contact sees nothing else.
        let push = hit.normal * (depth.clamp(0.0, most) + MARGIN / 4.0);
        if tick.world.sweep(top.grown(-MARGIN), push, Filter::Solid).is_some_and(|hit| is_fixed(tick, hit.body)) {
            break;
        }
        top = top.moved(push);
    }
    let feet = top.a - turned.up * (turned.height - turned.radius);
    // A body that has gone right through a triangle mesh overlaps nothing, and legs that have would drop it through.
    let shins = feet + turned.up * turned.clearance / 2.0;
    let is_pierced = fixed_along(tick, top.a, shins).next().is_some();
    (!is_pierced && is_clear(tick, turned, feet)).then_some(feet)
}

fn is_clear(tick: &Tick, body: Physique, feet: Vec3) -> bool {
    fixed_in(tick, body.capsule(feet)).is_none()
}

/// A fixed body that overlaps `shape`, even if a prop is deeper in it.
fn fixed_in(tick: &Tick, shape: Capsule) -> Option<BodyId> {
    let deepest = tick.world.overlap(shape, Filter::Solid)?.body;
    if is_fixed(tick, deepest) {
        return Some(deepest);
    }
    tick.world.bodies_in(shape, Filter::Solid).into_iter().find(|&body| is_fixed(tick, body))
}

/// The fixed bodies between two points, also those behind props.
fn fixed_along(tick: &Tick, from: Vec3, to: Vec3) -> impl Iterator<Item = BodyId> {
    let ray = move |from: Vec3| tick.world.ray(from, to, Filter::Solid);
    let beyond = move |hit: &Hit| (hit.point.distance(to) > 2.0 * MARGIN).then(|| hit.point.move_towards(to, MARGIN));
    let hits = successors(ray(from), move |hit| beyond(hit).and_then(ray));
    hits.take(MOST_LAYERS).map(|hit| hit.body).filter(|&body| is_fixed(tick, body))
}

/// The engine pushes props out of the way.
fn is_fixed(tick: &Tick, body: BodyId) -> bool {
    !tick.body(body).is_dynamic()
}
