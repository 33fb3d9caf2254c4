//! One tick, in three phases: sense, drive and finish. A game's own moves run between them.

use glam::Vec3;

use super::{Player, Senses, view, warn_once};
use crate::body::alignment;
use crate::free_space::{FreeSpace, ball_around};
use crate::hands::{self, Hand, Squeeze, TrackingSpace};
use crate::input::Side;
use crate::math::Pose;
use crate::moves::{Notice, ScriptOffer, State};
use crate::output::{Output, Warning};
use crate::tick::SHORTEST_TICK;
use crate::view::crouch;
use crate::world::World;

/// No contact pushes the body this many metres in a tick.
const LONGEST_NUDGE: f32 = 0.5;

impl Player {
    /// A whole tick, for a player with no script moves.
    pub fn step(&mut self, world: &dyn World, senses: &Senses) -> &Output {
        self.sense(world, senses);
        self.drive(world, None);
        self.finish(world)
    }

    /// The first phase: checks the input, settles the view, works the hands, and senses the ground and walls.
    pub fn sense(&mut self, world: &dyn World, senses: &Senses) {
        let last = self.character.motion;
        self.read(senses);
        let Self { inputs, character, out, .. } = self;
        let feet = character.motion.position;
        let ahead = character.frame.flat((character.origin() * inputs.controls.head).forward());
        let ball = ball_around(inputs.physique, feet, ahead, character.footing.standing);
        character.head.crushed = character.exceptions.has_crusher();
        if character.head.crushed {
            // From inside a triangle mesh, all space looks free.
            self.free_space = FreeSpace::default();
        } else {
            self.free_space.update(world, ball, inputs.real_dt);
        }
        let world = &self.free_space.cull(world);
        out.impulses.clear();
        out.props.clear();
        (out.snap, character.turn) = (None, None);

        if !character.suspended || character.state == State::Swim {
            let (tick, crouching) = (inputs.tick(world, character), self.crouching || inputs.controls.crouch);
            let blocked = crouch::blocked_rise(&tick, feet, character.head_position(&tick));
            if blocked > 0.0 {
                character.rig.lowered += blocked;
                out.snap_view(Pose::at(-tick.frame.up() * blocked));
            }
            let head = character.head_position(&tick);
            character.rig.lowered = crouch::lowering(&tick, character.rig.lowered, crouching, feet, head);
        }
        let full_size = inputs.full_size(character);
        inputs.physique.resize_to(full_size, world, feet);

        if let Some(landing) = self.options.aim_teleport(&inputs.tick(world, character), character) {
            self.teleport_by_arc(world, landing);
        }
        let Self { inputs, character, locomotion, out, .. } = self;
        let (tick, start) = (&inputs.tick(world, character), character.motion.position);
        // Game code may set the position without a teleport. The view and hands then go along at once.
        let reach = LONGEST_NUDGE + (last.velocity.length() + character.motion.velocity.length()) * tick.dt;
        if !self.arrived && start.distance(last.position) > reach {
            self.hands.iter_mut().for_each(Hand::recall);
            out.snap_view(Pose::at(start - last.position));
        }

        let is_seated = locomotion.moves.seat.place.is_some();
        if alignment::update(tick, character, inputs.gravity, is_seated || character.state == State::Seated, out) {
            self.hands.iter_mut().for_each(Hand::recall);
        }
        let tick = &inputs.tick(world, character);
        if view::recenter_if_needed(tick, character, std::mem::take(&mut self.arrived), out) {
            self.hands.iter_mut().for_each(Hand::recall);
        }
        view::turn(tick, character, std::mem::take(&mut self.pending_turn), out);
        self.options.read_wish(tick, character);
        if !is_seated {
            view::follow_torso(tick, character);
        }
        view::protect_head(tick, character);
        self.torso.update(tick, character.wish.length());
        Squeeze::update_both(tick, character);
        self.carrying.read_buttons(tick, character, inputs.hands, out);
        if self.volumes.sense(tick, character, last.velocity, inputs.damping, out) {
            locomotion.moves.notify(Notice::Interrupted, character, out);
            locomotion.launched = true;
        }
        locomotion.sense(tick, character, start, last.velocity, out);
    }

    /// The second phase: the move with the best offer, which may be `script`, sets the velocity.
    pub fn drive(&mut self, world: &dyn World, script: Option<ScriptOffer>) {
        let world = &self.free_space.cull(world);
        let tick = &self.inputs.tick(world, &self.character);
        self.locomotion.drive(tick, &mut self.character, script, &mut self.out);
    }

    /// Replaces the velocity that [`Self::drive`] has set.
    pub fn override_velocity(&mut self, velocity: Vec3) {
        self.character.motion.velocity = velocity;
        self.locomotion.overridden = true;
    }

    /// Moves the feet between two phases, with no collision.
    pub fn displace(&mut self, by: Vec3) {
        self.character.motion.position += by;
        self.hands.iter_mut().for_each(Hand::recall);
        self.out.snap_view(Pose::at(by));
    }

    /// The last phase: applies the ropes, limits the motion by contacts, and drives the hands and what they carry.
    pub fn finish(&mut self, world: &dyn World) -> &Output {
        let Self { inputs, character, out, .. } = self;
        let world = &self.free_space.cull(world);
        let tick = &inputs.tick(world, character);
        self.carrying.keep_exceptions(tick, character, inputs.hands);
        self.locomotion.finish(tick, character, inputs.damping, out);

        let space = TrackingSpace {
            origin: character.origin(),
            velocity: character.motion.velocity + character.rig.easing_velocity(tick),
            turn: character.turn,
            stowed: Side::BOTH
                .map(|side| character.arbiters[side.index()].stows() || self.carrying.follows_through(side)),
        };
        self.carrying.drive(tick, character, space, out);
        hands::drive(tick, &mut self.hands, inputs.hands, space, out);
        out.exceptions.clear();
        out.exceptions.extend(character.exceptions.iter());
        (out.position, out.velocity) = (character.motion.position, character.motion.velocity);
        out
    }

    /// Takes in what is usable of `senses`, and warns of the rest.
    fn read(&mut self, senses: &Senses) {
        let Self { inputs, character, warned, out, .. } = self;
        let mut warn = |warning| warn_once(warned, out, warning);
        let mut number = |value: f32, usable: bool, fallback: f32, what| {
            if !(usable && value.is_finite()) {
                warn(Warning::Number { what });
                return fallback;
            }
            value
        };
        if inputs.dt > SHORTEST_TICK {
            inputs.last_dt = inputs.dt;
        }
        inputs.real_dt = number(senses.real_dt, senses.real_dt > 0.0, 1.0 / 60.0, "the tick length").max(1e-4);
        inputs.dt = number(senses.dt, senses.dt >= 0.0, inputs.real_dt, "the tick length").max(SHORTEST_TICK);
        inputs.mass = number(senses.mass, senses.mass > 0.0, 70.0, "the mass");
        inputs.damping = number(senses.damping, true, 0.0, "the damping");
        let strength = number(senses.gravity.length(), true, 0.0, "gravity");
        inputs.gravity = if strength > 0.0 { senses.gravity } else { Vec3::ZERO };
        if senses.body.position.is_finite() && senses.body.velocity.length().is_finite() {
            character.motion = senses.body;
        } else {
            warn(Warning::Number { what: "the body's position or velocity" });
        }
        // The teleport arc is aimed before this tick's up is known.
        character.frame.gravity = -inputs.gravity.dot(character.alignment.up());
        inputs.tuning.adopt(senses.tuning, &mut warn);
        (inputs.settings, inputs.hands, inputs.abilities) = (*senses.settings, senses.hands, self.abilities);

        // While time stands still, no press is used up.
        let time_runs = inputs.dt > SHORTEST_TICK;
        let input = self.options.interpret(senses.input, senses.settings, character, time_runs);
        inputs.controls.update(&input, senses.settings, inputs.real_dt, &mut warn);
        if time_runs {
            inputs.controls.update_buttons(&input);
        }
    }
}
