//! Arc teleport: aim along a thrown arc, and land only where the body can stand.

use arrayvec::ArrayVec;
use glam::Vec3;

use crate::body::contacts::SKIN;
use crate::body::ground::{self, FOOT};
use crate::math::Pose;
use crate::tick::Tick;
use crate::world::{Filter, Hit};

/// Aiming starts past the first push of the turn stick, and ends once it is back inside the second.
const PUSH: f32 = 0.7;
const LET_GO: f32 = 0.3;
/// The most points that an arc has.
pub const ARC_POINTS: usize = 32;
/// How long the arc is followed, as a share of the time that a throw straight up takes to come back.
const FLIGHT: f32 = 1.15;

/// The teleport that is being aimed.
#[derive(Clone, Debug, Default)]
pub struct Arc {
    /// From the hand to the first thing hit, in the world.
    pub points: ArrayVec<Vec3, ARC_POINTS>,
    /// Where the feet would go, if they can.
    pub landing: Option<Vec3>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Teleporter {
    /// Set while the player aims.
    pub arc: Option<Arc>,
}

impl Teleporter {
    /// Gives the place to go to, in the tick that the player lets go.
    pub fn update(&mut self, tick: &Tick, feet: Vec3, origin: Pose, hindered: bool) -> Option<Vec3> {
        let (controls, stick) = (tick.controls, tick.controls.turn_stick);
        let hand = &controls.hands[tick.settings.move_side().other().index()];
        if !tick.settings.teleport || tick.tuning.teleport_range == 0.0 || hindered || !hand.tracked {
            self.arc = None;
            return None;
        }
        let pushed = if self.arc.is_some() { stick.length() > LET_GO } else { stick.y > PUSH.max(stick.x.abs()) };
        if pushed || controls.teleport {
            self.arc = Some(Arc::thrown(tick, feet, origin * hand.aim_pose));
            return None;
        }
        // The landing is a tick old, and something may have moved into it.
        self.arc.take()?.landing.and_then(|landing| standing_room(tick, landing))
    }
}

impl Arc {
    fn thrown(tick: &Tick, feet: Vec3, hand: Pose) -> Self {
        let mut arc = Self::default();
        arc.points.push(hand.position);
        // A hand pushed through a wall must not reach what lies beyond it.
        if tick.world.ray(tick.physique.capsule(feet).b, hand.position, Filter::Solid).is_some() {
            return arc;
        }
        // A throw at a speed of 1 under a gravity of 1 carries 1 at best, on the level.
        let range = tick.tuning.teleport_range;
        for index in 1..ARC_POINTS {
            let time = 2.0 * FLIGHT * index as f32 / (ARC_POINTS - 1) as f32;
            let point = hand.position + (hand.forward() * time - tick.frame.up() * time * time / 2.0) * range;
            let hit = tick.world.ray(arc.points[index - 1], point, Filter::Solid);
            arc.points.push(hit.map_or(point, |hit| hit.point));
            if let Some(hit) = hit {
                arc.landing = landing_on(tick, hit);
                break;
            }
        }
        arc
    }
}

fn landing_on(tick: &Tick, hit: Hit) -> Option<Vec3> {
    tick.is_walkable(hit.normal).then(|| standing_room(tick, hit.point)).flatten()
}

/// A place with ground under it and room above, at `spot` or just clear of the walls beside it.
fn standing_room(tick: &Tick, spot: Vec3) -> Option<Vec3> {
    let physique = tick.physique;
    let mut feet = spot;
    // One push for each wall of a corner, and a last look.
    for _ in 0..3 {
        let Some(wall) = tick.world.overlap(physique.capsule(feet).grown(SKIN / 2.0), Filter::Solid) else {
            let waist = tick.frame.up() * (physique.clearance + physique.radius);
            let is_same_side = feet == spot || tick.world.ray(spot + waist, feet + waist, Filter::Solid).is_none();
            let ground = ground::probe(tick, feet, FOOT, physique.clearance)
                .filter(|_| is_same_side && physique.fits(tick.world, feet, SKIN))?;
            return Some(tick.frame.with_height(feet, ground.height));
        };
        feet += tick.frame.flat(wall.normal) * (SKIN - wall.distance);
    }
    None
}
