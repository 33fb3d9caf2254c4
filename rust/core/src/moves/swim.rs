//! Swimming: floating at the surface, diving, and climbing out.

use glam::Vec3;

use super::interface::{Driven, Move};
use super::stroke::Strokes;
use super::{State, mantle};
use crate::body::footsteps::make_noise;
use crate::character::Character;
use crate::input::Side;
use crate::math::ramp;
use crate::output::Output;
use crate::settings::{Action, MoveDirection};
use crate::tick::Tick;
use crate::volumes::{Immersion, dragged};

/// Depths of the waterline, in metres. Feet leave the bottom at the first; a body that sinks in open water swims from
/// the second; and one that is lifted out swims until the third.
const OUT_OF_DEPTH: f32 = 0.05;
const SINKING_IN: f32 = -0.15;
const LIFTED_OUT: f32 = -0.3;
/// Down to the first depth the swimmer is at the surface, and from the second on wholly under it.
const AT_SURFACE: f32 = 0.3;
const UNDER: f32 = 0.6;
/// A swimmer at the surface looks about freely. Only looking down by more than these sines (30° to 45°) dives.
const GLANCE: f32 = 0.5;
const PLUNGE: f32 = 0.7;
/// A rise slows to this many m/s for each metre that is left, so it ends at the surface with no overshoot.
const SETTLING: f32 = 3.0;
/// A rise that grows by this many m/s between two ticks is not the swimmer's own, and may carry them out of the water.
const THROWN: f32 = 0.5;
/// The gravity, in m/s², in which `swim_buoyancy` is stated, and that below which water has no surface to float at.
const STANDARD_GRAVITY: f32 = 9.8;
const WEIGHTLESS: f32 = 0.1;
/// How fast feet come up out of a step that the floating capsule has passed over, in m/s for each metre.
const STEP_RATE: f32 = 6.0;
/// Pushing at an edge for this many seconds climbs it.
const PUSH_TIME: f32 = 0.2;
/// Entering slower than this, in m/s, makes no splash.
const SPLASH: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Swim {
    strokes: Strokes,
    /// The upward speed through the water that the last tick asked for.
    rise: f32,
    is_thrown: bool,
    /// How long the player has pushed at an edge.
    pushed: f32,
}

impl Move for Swim {
    /// A swimmer takes neither the bottom nor a wall, but does take ground that is shallow enough to wade on.
    fn prepare(&mut self, tick: &Tick, character: &mut Character, _: &mut Output) {
        let Some(water) = character.medium.water else { return };
        let floats = match character.state {
            State::Swim => true,
            // Game code may walk on the bottom.
            State::Grounded | State::Script | State::External | State::Seated => false,
            _ => water.depth > 0.0,
        };
        let floor = character.footing.below.map(|ground| tick.frame.height(ground.point - character.motion.position));
        character.suspended |= floats && floor.is_none_or(|floor| floor <= water.depth);
    }

    fn offer(&mut self, tick: &Tick, character: &Character) -> bool {
        let Some(water) = character.medium.water else { return false };
        let (is_swimming, footing) = (character.state == State::Swim, &character.footing);
        let is_sinking = footing.below.is_none() && tick.frame.height(character.motion.velocity - water.flow) <= 0.0;
        let least_depth = match () {
            () if footing.standing => OUT_OF_DEPTH,
            () if is_swimming => LIFTED_OUT,
            () if is_sinking => SINKING_IN,
            () => 0.0,
        };
        water.depth > tick.scaled(least_depth) && (is_swimming || water.below > tick.scaled(AT_SURFACE))
    }

    fn enter(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        *self = Self::default();
        if character.state == State::Grounded && character.footing.standing {
            // The way down a beach would carry on, and duck the head.
            character.motion.velocity = tick.frame.flat(character.motion.velocity);
        }
        let speed = character.medium.water.map_or(0.0, |water| character.motion.velocity.distance(water.flow));
        if speed > SPLASH {
            make_noise(tick, character.motion.position, speed, out);
            Side::BOTH.into_iter().for_each(|side| out.buzz(side, 0.15 + speed / 20.0, 0.15));
        }
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) -> Driven {
        let Some(water) = character.medium.water else { return Driven::default() };
        let (frame, tuning) = (tick.frame, tick.tuning);
        let has_surface = frame.gravity > WEIGHTLESS;
        let under = if has_surface { ramp(water.depth, tick.scaled(AT_SURFACE), tick.scaled(UNDER)) } else { 1.0 };
        let intent = self.intent(tick, character, water, under, out);

        // Buoyancy gives way to a swimmer who holds a depth, or dives.
        let resisted = ramp(intent.length() * under, 0.0, 0.3).max(ramp(-frame.height(intent), 0.0, 0.3));
        let buoyancy = tuning.swim_buoyancy * (frame.gravity / STANDARD_GRAVITY).clamp(0.0, 1.0) * (1.0 - resisted);
        let mut goal = intent * tuning.swim_speed + frame.up() * buoyancy;
        if has_surface && water.depth < 0.0 {
            goal = frame.with_height(goal, frame.height(goal).min(0.0));
        }
        let before = character.motion.velocity - water.flow;
        let unsupported = (-water.depth / water.draught).max(0.0);
        let relative = goal + dragged(before - goal, tuning.water_drag, tick.dt) + tick.fall() * unsupported;

        let (mut rise, settling) = (frame.height(relative), water.depth.max(0.0) * SETTLING);
        self.is_thrown |= character.pulled_away || frame.height(before) > self.rise.max(0.0) + THROWN;
        self.is_thrown &= rise > settling.min(tuning.swim_speed);
        if has_surface && !self.is_thrown {
            rise = rise.min(settling);
        }
        let step =
            character.footing.below.map_or(0.0, |ground| ground.height - frame.height(character.motion.position));
        self.rise = if step > 0.01 { rise.max(step * STEP_RATE) } else { rise };

        character.motion.velocity = water.flow + frame.with_height(relative, self.rise);
        character.frame.velocity = water.flow;
        character.footing.landing_speed = 0.0;
        character.footing.leave();
        if under < 1.0 {
            self.climb_out(tick, character, water, intent, out);
        }
        // Only the surface splashes.
        Driven { surface: (under == 0.0).then_some(water.flow), ..Driven::default() }
    }
}

impl Swim {
    /// Where the stick, the buttons and the arms ask to go. It is no longer than 1.
    fn intent(&mut self, tick: &Tick, character: &Character, water: Immersion, under: f32, out: &mut Output) -> Vec3 {
        let (frame, controls) = (tick.frame, tick.controls);
        let freedom = |pitch: f32| under.max(ramp(-pitch, GLANCE, PLUNGE));
        let hand = &controls.hands[tick.settings.move_side().index()];
        let by_hand = tick.settings.move_direction == MoveDirection::Hand && hand.tracked;
        let pitch_of = |forward: Vec3| frame.height(character.origin().rotation * forward).clamp(-1.0, 1.0);
        let pitch = pitch_of(if by_hand { hand.aim_pose } else { controls.head }.forward());
        let pitch = pitch * freedom(pitch);

        let ahead = frame.facing(character.heading) * Vec3::NEG_Z;
        let tilted = ahead * (1.0 - pitch * pitch).sqrt() + frame.up() * pitch;
        let stick = character.wish + (tilted - ahead) * character.wish.dot(ahead);

        let strokes = self.strokes.update(tick, character, water.draught + water.depth, out);
        let strokes = frame.with_height(strokes, frame.height(strokes) * freedom(pitch_of(controls.head.forward())));

        let dives = controls.stomp.held || controls.actions.get(Action::Crouch).button.held;
        let rises = controls.jump.held && water.depth > 0.0;
        // At the surface, asking to rise must not cost any of the speed along it.
        let buttons = f32::from(rises) * ramp(water.depth, 0.0, tick.scaled(AT_SURFACE)) - f32::from(dives);
        (stick + strokes + frame.up() * buttons).clamp_length_max(1.0)
    }

    /// Starts a mantle for a swimmer who pushes at an edge, or presses jump in front of one.
    fn climb_out(&mut self, tick: &Tick, character: &mut Character, water: Immersion, intent: Vec3, out: &mut Output) {
        let (frame, contacts) = (tick.frame, &character.contacts);
        let push = frame.flat(intent);
        let normals =
            contacts.surfaces.iter().map(|contact| contact.normal).chain(contacts.prop.map(|prop| prop.normal));
        let mut inwards = normals.map(|normal| -frame.flat(normal).normalize_or_zero());
        let edge = inwards.find(|inward| inward.dot(push) > 0.3 && inward.dot(push.normalize_or_zero()) > 0.7);
        self.pushed = if edge.is_some() { self.pushed + tick.dt } else { 0.0 };
        if !tick.abilities.can_mantle || !(self.pushed > PUSH_TIME || tick.controls.jump.held) {
            return;
        }
        let facing = frame.facing(character.rig.yaw + tick.controls.head.heading()) * Vec3::NEG_Z;
        let highest = water.draught + water.depth + tick.scaled(tick.tuning.swim_ledge_height);
        character.ledge =
            mantle::ledge_ahead(tick, character, edge.or(push.try_normalize()).unwrap_or(facing), highest);
        if character.ledge.is_some() {
            make_noise(tick, character.motion.position, tick.tuning.mantle_speed, out);
            Side::BOTH.into_iter().for_each(|side| out.buzz(side, 0.4, 0.06));
        }
    }
}
