//! Floating with no gravity: pushing off surfaces by hand or by a jump, and nudging oneself with the stick.

use glam::Vec3;

use super::interface::{Driven, Move};
use crate::body::footsteps::make_noise;
use crate::character::Character;
use crate::hands::{Control, FIST_RADIUS, User};
use crate::input::Side;
use crate::math::{Countdown, steered};
use crate::output::{Event, Output};
use crate::tick::Tick;
use crate::world::{Capsule, Filter, Hit};

/// A controller that is further than this many metres into a surface no longer pushes on it.
const DEEPEST_PALM: f32 = 0.25;
/// A palm pushes along a surface by up to this share of its push into it.
const PALM_FRICTION: f32 = 1.0;
/// A jump follows a gaze that leaves the surface by more than this sine (12°), and otherwise leaves square to it.
const LEAST_AIM: f32 = 0.2;
/// A push that changes the speed by less than this, in m/s, is not felt in the hand.
const UNFELT: f32 = 0.05;

#[derive(Clone, Copy, Debug, Default)]
pub struct Drift {
    jump_buffer: Countdown,
}

impl Move for Drift {
    // The hands push here, so that they do on a rope too.
    fn prepare(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        character.suspended |= character.alignment.is_adrift;
        if character.alignment.is_weightless && !character.external && !character.head.cut_off {
            Side::BOTH.into_iter().for_each(|side| _ = push_by_hand(tick, side, character, out));
            self.jump(tick, character, out);
        }
    }

    fn offer(&mut self, _: &Tick, character: &Character) -> bool {
        character.alignment.is_weightless && !character.is_roped()
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, _: &mut Output) -> Driven {
        let (tuning, velocity) = (tick.tuning, character.motion.velocity - tick.frame.velocity);
        let push = character.wish_along_gaze(tick) * tuning.drift_acceleration * tick.dt;
        character.motion.velocity += steered(velocity, push, tuning.push_off_speed) - velocity;
        Driven::default()
    }
}

impl Drift {
    fn jump(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        self.jump_buffer.advance(tick.dt);
        if tick.controls.jump.pressed && tick.abilities.can_jump {
            self.jump_buffer.start(tick.tuning.jump_buffer + tick.dt);
        }
        if !self.jump_buffer.is_running() || character.arbiters.iter().any(|arbiter| arbiter.has(User::Hold)) {
            return;
        }
        let (body, feet) = (tick.physique, character.motion.position);
        let with_legs = Capsule { a: feet + body.up * body.radius, ..body.capsule(feet) };
        let Some(hit) = tick.world.overlap(with_legs.grown(tick.tuning.wall_reach), Filter::Solid) else { return };
        self.jump_buffer.stop();

        let gaze = (character.origin() * tick.controls.head).forward();
        let direction = if gaze.dot(hit.normal) > LEAST_AIM { gaze } else { hit.normal };
        let relative = character.motion.velocity - tick.body(hit.body).velocity_at(hit.point, tick.dt);
        let along = relative - hit.normal * relative.dot(hit.normal).min(0.0);
        let speed = tick.tuning.push_off_speed;
        push_off(tick, hit, steered(along, direction * speed, speed) - relative, character, out);
        out.tell(Event::Jumped { off_wall: !tick.is_walkable(hit.normal) });
        make_noise(tick, hit.point, speed, out);
    }
}

/// Keeps a free hand from going on into the surface that it touches, by moving the body instead.
fn push_by_hand(tick: &Tick, side: Side, character: &mut Character, out: &mut Output) -> Option<()> {
    let (hand, origin) = (&tick.controls.hands[side.index()], character.origin());
    let is_free = matches!(character.arbiters[side.index()].user(Control::Grip), User::Free | User::Rope);
    (is_free && hand.tracked && !hand.guessed).then_some(())?;

    // From the head, since a hand that is inside a triangle mesh touches nothing.
    let head = character.head_position(tick);
    let arm = origin.to_world(hand.grip_pose.position) - head;
    let hit = tick.world.sweep(Capsule::sphere(head, tick.scaled(FIST_RADIUS)), arm, Filter::Hand)?;
    (arm.length() - hit.distance < tick.scaled(DEEPEST_PALM)).then_some(())?;

    // The arm moves in real time, and a push is as strong in slow motion as at full speed.
    let surface = tick.body(hit.body).velocity_at(hit.point, tick.dt);
    let slip = character.motion.velocity + origin.rotation * hand.motion.velocity.linear - surface;
    let into = Some(-slip.dot(hit.normal)).filter(|into| *into > 0.0)?;
    let change = hit.normal * into - slip.reject_from_normalized(hit.normal).clamp_length_max(into * PALM_FRICTION);
    push_off(tick, hit, change, character, out);
    if into > UNFELT {
        out.buzz(side, 0.15 + into, 0.03);
    }
    Some(())
}

/// Changes the velocity relative to a surface. A prop takes its share of the change, by its mass.
fn push_off(tick: &Tick, hit: Hit, change: Vec3, character: &mut Character, out: &mut Output) {
    let body = tick.body(hit.body);
    let share = 1.0 / (1.0 + tick.mass * body.response(hit.point, change.normalize_or_zero()));
    character.motion.velocity += change * share;
    if body.is_dynamic() {
        out.push(hit.body, hit.point, -change * share * tick.mass);
    } else {
        character.frame.velocity = body.velocity_at(hit.point, tick.dt);
    }
}
