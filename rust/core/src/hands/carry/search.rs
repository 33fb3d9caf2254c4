//! Finds what a squeeze would pick up: the nearest prop in reach, or else one that the hand points at.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::prop::Prop;
use crate::character::Character;
use crate::hands::hold::Hold;
use crate::input::Side;
use crate::math::Pose;
use crate::tick::Tick;
use crate::world::{Body, BodyId, Capsule, Filter};

/// How far from the eyes a desktop player picks things up.
const DESKTOP_REACH: f32 = 2.0;
/// A prop within this many radians (8°) of where the hand points is pointed at.
const CONE: f32 = 0.14;

/// A desktop player looks at a socket if the middle of the view passes within this many metres of it.
const GAZE_WIDTH: f32 = 0.25;

/// How far a desktop player's gaze passes from `point`. `None` if that is out of reach, or not looked at.
pub fn gaze_miss(eyes: Pose, point: Vec3, world_scale: f32) -> Option<f32> {
    let local = eyes.to_local(point) / world_scale;
    let miss = local.truncate().length();
    ((0.0..DESKTOP_REACH).contains(&-local.z) && miss < GAZE_WIDTH).then_some(miss)
}

/// A prop that can be picked up.
pub struct Found {
    pub id: BodyId,
    pub body: Body,
    pub prop: Prop,
    /// Where it is touched or pointed at, in the world.
    pub point: Vec3,
}

impl Found {
    /// `None` if the body may not be grabbed. It counts as touched on the side that faces `from`.
    pub fn facing(tick: &Tick, id: BodyId, from: Vec3) -> Option<Self> {
        let found = Self::at(tick, id, from)?;
        let center = found.body.center_of_mass;
        // Rounded, so that engines can reuse the shape.
        let radius = (found.prop.radius_about(found.body.pose.to_local(center)) * 10.0).ceil() / 10.0;
        let probe = Capsule::sphere(center.move_towards(from, radius), radius);
        Some(Self { point: tick.world.touch(id, probe).map_or(center, |hit| hit.point), ..found })
    }

    fn at(tick: &Tick, id: BodyId, point: Vec3) -> Option<Self> {
        let body = tick.world.body(id).filter(Body::is_dynamic)?;
        let prop = tick.world.prop(id).filter(|prop| !prop.forbidden)?;
        (prop.anchored || mass(tick, &body, &prop) <= tick.tuning.grab_max_mass * ROUNDING).then_some(Self {
            id,
            body,
            prop,
            point,
        })
    }

    /// Whether one hand can carry it off.
    pub fn is_portable(&self, tick: &Tick) -> bool {
        can_lift(tick, &self.body, &self.prop, 1)
    }
}

/// Engines give a mass as its inverse, so one that is exactly at a limit may come back a little over it.
const ROUNDING: f32 = 1.0001;

/// With everything that is jointed to it.
pub fn mass(tick: &Tick, body: &Body, prop: &Prop) -> f32 {
    body.mass() + prop.linked.iter().map(|&id| tick.body(id).mass()).sum::<f32>()
}

/// The desktop's one grip key stands for both hands.
pub fn arms(tick: &Tick, hands: usize) -> f32 {
    if tick.controls.desktop { 2.0 } else { hands as f32 }
}

pub fn can_lift(tick: &Tick, body: &Body, prop: &Prop, hands: usize) -> bool {
    !prop.anchored && mass(tick, body, prop) <= tick.tuning.lift_mass * arms(tick, hands) * ROUNDING
}

/// What this hand would take. `in_other_hand` can be joined, but not pulled from a distance.
pub fn find(tick: &Tick, side: Side, character: &Character, in_other_hand: Option<BodyId>) -> Option<Found> {
    let (controls, origin) = (&tick.controls.hands[side.index()], character.origin());
    let (hand, aim) = (origin.to_world(controls.grip_pose.position), origin * controls.aim_pose);
    let is_open = |found: &Found| {
        // What the player stands on could push them along, and a heavy swinging deck is for climbing onto.
        let is_floor = character.footing.ground().is_some_and(|ground| ground.body == found.id);
        let is_ledge = || found.body.mass() > tick.mass && Hold::take(tick, side, character).is_some();
        !(found.prop.anchored && (is_floor || is_ledge())) && is_in_the_open(tick, character, hand, found)
    };
    let near = if tick.controls.desktop {
        pointed_at(tick, aim, tick.scaled(DESKTOP_REACH), is_open)
    } else {
        touched(tick, hand, is_open)
    };
    let can_pull = |found: &Found| Some(found.id) != in_other_hand && found.is_portable(tick) && is_open(found);
    near.or_else(|| pointed_at(tick, aim, tick.tuning.pull_range, can_pull))
}

fn touched(tick: &Tick, hand: Vec3, accepts: impl Fn(&Found) -> bool) -> Option<Found> {
    let reach = Capsule::sphere(hand, tick.scaled(tick.tuning.grab_reach));
    let near = tick.world.bodies_in(reach, Filter::Grab);
    let mut touches: ArrayVec<_, 8> = near.into_iter().filter_map(|id| tick.world.touch(id, reach)).take(8).collect();
    touches.sort_unstable_by(|a, b| b.distance.total_cmp(&a.distance));
    while let Some(touch) = touches.pop() {
        if let Some(found) = Found::at(tick, touch.body, touch.point).filter(&accepts) {
            return Some(found);
        }
    }
    None
}

fn pointed_at(tick: &Tick, aim: Pose, range: f32, accepts: impl Fn(&Found) -> bool) -> Option<Found> {
    if range == 0.0 {
        return None;
    }
    let end = aim.position + aim.forward() * range;
    let direct = tick.world.ray(aim.position, end, Filter::Grab).and_then(|hit| Found::at(tick, hit.body, hit.point));
    if let Some(found) = direct.filter(&accepts) {
        return Some(found);
    }
    let angle = |id: BodyId| aim.forward().angle_between(tick.body(id).center_of_mass - aim.position);
    let mut near = tick.world.bodies_in(Capsule { a: aim.position, b: end, radius: range * CONE }, Filter::Grab);
    near.retain(|id| angle(*id) < CONE && tick.body(*id).center_of_mass.distance(aim.position) < range);
    near.sort_unstable_by(|a, b| angle(*b).total_cmp(&angle(*a)));
    while let Some(id) = near.pop() {
        if let Some(found) = Found::facing(tick, id, aim.position).filter(&accepts) {
            return Some(found);
        }
    }
    None
}

/// False if the arm would have to go through a wall, or a shut door. It may reach under a table top.
fn is_in_the_open(tick: &Tick, character: &Character, hand: Vec3, found: &Found) -> bool {
    let is_loose = |id| tick.body(id).is_dynamic() && tick.world.prop(id).is_some_and(|prop| !prop.anchored);
    let is_clear = |from: Vec3, to: Vec3| {
        // Short of the end, which may lie on the surface that the prop rests on.
        let hit = tick.world.ray(from, to.move_towards(from, 0.01), Filter::Solid);
        hit.is_none_or(|hit| hit.body == found.id || is_loose(hit.body))
    };
    let eyes = character.head_position(tick);
    if tick.controls.desktop {
        return is_clear(eyes, found.point);
    }
    let trunk = tick.physique.capsule(character.motion.position).nearest_on_axis(hand);
    // A controller is easily pushed into the table that its prop lies on.
    let is_seen = || hand.distance(found.point) < tick.scaled(tick.tuning.grab_reach) && is_clear(eyes, found.point);
    ((is_clear(eyes, hand) || is_clear(trunk, hand)) && is_clear(hand, found.point)) || is_seen()
}
