//! What a hand can grip: a climbable surface, or the top of a ledge.

use glam::Vec3;

use super::ledge::{self, LedgeFinder};
use super::vine::Vine;
use crate::body::exceptions::Cause;
use crate::character::Character;
use crate::input::Side;
use crate::math::Pose;
use crate::output::Output;
use crate::tick::Tick;
use crate::world::{Anchor, Capsule, Filter, Hit, MotionWatch, Surface};

/// How far ahead of the eyes a desktop player reaches, and how far above and below them.
const DESKTOP_REACH: f32 = 0.75;
/// A ledge is looked for this far in from the hand, so that its lip is enough to grip.
const LIP: f32 = 0.1;
/// From the eyes to the right shoulder, for someone who faces -Z.
const SHOULDER: Vec3 = Vec3::new(0.2, -0.25, 0.1);
/// A held body bears the weight of at most this share of its own mass, since the player adds nothing to its inertia.
const HEAVIEST_LOAD: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Hold {
    /// Where the hand stays.
    pub anchor: Anchor,
    /// It was taken in this tick, wherever a glitch had put the hand.
    pub is_new: bool,
    pub watch: MotionWatch,
    /// Set if the body is a light one.
    vine: Option<Vine>,
    /// Where the feet would stand after a mantle.
    ledge: Option<Anchor>,
    /// How far the hand has come down from its highest during this hold.
    lowered: f32,
}

impl Hold {
    /// A hold within reach of this hand, and the point of the surface that it grips.
    pub fn take(tick: &Tick, side: Side, character: &Character) -> Option<(Self, Vec3)> {
        let (origin, feet, abilities) = (character.origin(), character.motion.position, tick.abilities);
        if !(abilities.can_climb || abilities.can_mantle) {
            return None;
        }
        let hand = origin.to_world(tick.controls.hands[side.index()].grip_pose.position);
        let eyes = Pose::new(
            character.head_position(tick),
            tick.frame.facing(character.rig.yaw + tick.controls.head.heading()),
        );
        let finder = LedgeFinder { tick, feet, standing: character.footing.standing };
        let inward = tick.frame.flat(hand - feet).normalize_or_zero();
        let (touch, ledge) = if tick.controls.desktop {
            let (ahead, reach) = (eyes.forward(), tick.scaled(DESKTOP_REACH));
            let touch = tick.world.ray(eyes.position, eyes.position + ahead * reach, Filter::Solid);
            // The nearer place finds a narrow ledge, and the further one a wall that was gripped at full reach.
            let ledge = |distance: f32| finder.top_near(eyes.position + ahead * (distance + LIP), reach);
            (touch, ledge(tick.physique.radius + LIP).or_else(|| ledge(reach)))
        } else {
            let reach = tick.scaled(tick.tuning.grip_reach);
            (Some(touched(tick, side, eyes, hand, character)?), finder.top_near(hand + inward * LIP, reach + LIP))
        };

        let climbable = touch.filter(|touch| abilities.can_climb && tick.world.allows(touch.body, Surface::Climb));
        let held = climbable.or(ledge)?;
        // The top of a rung passes for a ledge, but the mantle belongs on the deck behind it.
        let ledge = match climbable {
            Some(rung) if ledge.is_none_or(|ledge| !is_deck(tick, ledge, inward)) => {
                let inward = if tick.controls.desktop { eyes.forward() } else { inward };
                finder.deck_behind(rung.point, inward).or(ledge.filter(|_| tick.controls.desktop))
            }
            _ => ledge,
        };
        let hold = Self {
            anchor: Anchor::on(tick.world, held.body, hand)?,
            is_new: true,
            vine: Vine::catch(tick, &tick.body(held.body), hand, character.motion.velocity),
            watch: MotionWatch::default(),
            ledge: ledge.and_then(|ledge| Anchor::on(tick.world, ledge.body, ledge.point)),
            lowered: 0.0,
        };
        Some((hold, held.point))
    }

    /// False once the designer has switched off what this hold is for.
    pub fn is_allowed(&self, tick: &Tick) -> bool {
        tick.abilities.can_climb || (tick.abilities.can_mantle && self.ledge.is_some())
    }

    /// The ledge beyond this hold, if the player may go onto it now.
    pub fn ledge_to_mantle(&self, tick: &Tick) -> Option<Anchor> {
        let ledge = self.ledge.filter(|_| tick.abilities.can_mantle)?;
        ledge::has_room(tick, ledge.locate(tick.world)?.0).then_some(ledge)
    }

    /// Where the hold is; `None` if its body is gone.
    pub fn locate(&self, tick: &Tick) -> Option<Vec3> {
        let (point, body) = self.anchor.locate(tick.world)?;
        Some(self.vine.map_or(point, |vine| vine.point(&body)))
    }

    /// Hangs the player's weight on the hold, which is at `point`. Returns its velocity.
    pub fn load(&mut self, tick: &Tick, point: Vec3, character: &mut Character, out: &mut Output) -> Vec3 {
        let (id, body) = (self.anchor.body, tick.body(self.anchor.body));
        // A link that has been frozen is an ordinary hold from then on.
        self.vine = self.vine.filter(|_| body.is_dynamic());
        if let Some(vine) = &mut self.vine {
            return vine.ride(tick, id, character, out);
        }
        if body.is_dynamic() {
            out.push(id, point, tick.fall() * tick.mass.min(HEAVIEST_LOAD / body.inverse_mass));
        }
        self.watch.observe(id, body, tick.measuring_dt).velocity_at(point, tick.dt)
    }

    /// Holds on from wherever the hand is now.
    pub fn reseat(&mut self, tick: &Tick, side: Side, origin: Pose) {
        let hand = origin.to_world(tick.controls.hands[side.index()].grip_pose.position);
        self.anchor = Anchor::on(tick.world, self.anchor.body, hand).unwrap_or(self.anchor);
        self.vine.iter_mut().for_each(|vine| vine.reseat(&tick.body(self.anchor.body), hand));
        self.is_new = false;
    }

    /// Moves the hold along with a glitch of the tracker, so that the body stays where it is.
    pub fn slide(&mut self, tick: &Tick, by: Vec3) {
        if by != Vec3::ZERO
            && let Some((point, body)) = self.anchor.locate(tick.world)
        {
            self.anchor = Anchor::at(self.anchor.body, body.pose, point + by);
            self.vine.iter_mut().for_each(|vine| vine.offset += by);
        }
    }

    pub fn move_to(&mut self, next: Self) {
        self.vine = next.vine.map(|new| self.vine.map_or(new, |old| old.moved_to(new)));
        (self.anchor, self.ledge) = (next.anchor, next.ledge);
    }

    /// How far the hand has come down, now that it has moved up by `rise`.
    pub fn pulled_down(&mut self, rise: f32) -> f32 {
        self.lowered = (self.lowered - rise).max(0.0);
        self.lowered
    }
}

/// Whether there is more of this top further in, as there is not on a rung.
fn is_deck(tick: &Tick, top: Hit, inward: Vec3) -> bool {
    let (further, up) = (top.point + inward * tick.scaled(LIP), tick.frame.up());
    tick.world.ray(further + up * 0.15, further - up * 0.15, Filter::Solid).is_some()
        && ledge::has_room(tick, top.point)
}

/// The surface that a hand touches, unless the arm has gone through something else to get to it.
fn touched(tick: &Tick, side: Side, eyes: Pose, hand: Vec3, character: &Character) -> Option<Hit> {
    let reach = tick.scaled(tick.tuning.grip_reach);
    // The chain that the other hand hangs from is no longer solid, but can still be gripped.
    let filter = if character.exceptions.any(Cause::Ridden) { Filter::Any } else { Filter::Solid };
    let touch = tick.world.overlap(Capsule::sphere(hand, reach), filter);
    let shoulder = eyes.to_world(SHOULDER.with_x(SHOULDER.x * side.sign()) * tick.controls.world_scale);
    let neck = tick.physique.capsule(character.motion.position).nearest_on_axis(shoulder);
    let is_shoulder_clear = || tick.world.ray(neck, shoulder, Filter::Solid).is_none();
    let Some(face) = tick.world.ray(eyes.position, hand, Filter::Solid) else { return touch };
    // An arm reaches round a pole that the eyes can't see past.
    if touch.is_some() && is_shoulder_clear() && tick.world.ray(shoulder, hand, Filter::Solid).is_none() {
        return touch;
    }
    // The hand has been pushed into that face. Inside a triangle mesh it touches nothing, so the face stands in.
    let is_inside = touch.is_some_and(|touch| touch.body == face.body && touch.distance < -reach);
    (is_inside || face.normal.dot(face.point - hand) < 2.0 * reach).then_some(face)
}
