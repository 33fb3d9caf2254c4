//! One tick, in order: check the input, settle the view, move the body, drive the hands.

use glam::{Quat, Vec3};

use super::{Memory, Player, Senses, warn_once};
use crate::body::Physique;
use crate::clearing::ball_around;
use crate::hand::{self, Carrier, Hand};
use crate::input::Side;
use crate::math::{Pose, flat};
use crate::output::{Output, Warning};
use crate::tick::{Motion, SHORTEST_TICK, Tick};
use crate::view::roomscale;
use crate::world::World;

/// Slower than this over the ground, in m/s, the player is standing still.
const STILL: f32 = 0.1;
/// How fast the stick brings a head back out of a wall, in m/s. The view is black meanwhile.
const WAY_OUT_SPEED: f32 = 5.0;
/// No contact pushes the body this many metres in a tick.
const LONGEST_NUDGE: f32 = 0.5;

impl Player {
    pub fn step(&mut self, world: &dyn World, senses: &Senses) -> &Output {
        let Self { controls, tuning, physique, warned, memory, out } = self;
        let mut warn = |warning| warn_once(warned, out, warning);
        let mut number = |value: f32, usable: bool, fallback: f32, what| {
            if !(usable && value.is_finite()) {
                warn(Warning::Number { what });
                return fallback;
            }
            value
        };
        let real_dt = number(senses.real_dt, senses.real_dt > 0.0, 1.0 / 60.0, "the tick length").max(1e-4);
        let dt = number(senses.dt, senses.dt >= 0.0, real_dt, "the tick length").max(SHORTEST_TICK);
        let gravity = number(senses.gravity, true, 0.0, "gravity");
        let mass = number(senses.mass, senses.mass > 0.0, 70.0, "the mass");
        let mut motion = senses.body;
        if !(motion.position.is_finite() && motion.velocity.length().is_finite()) {
            warn(Warning::Number { what: "the body's position or velocity" });
            motion = memory.last;
        }
        tuning.adopt(senses.tuning, &mut warn);
        let input = memory.interpret(senses.input, senses.settings, dt > SHORTEST_TICK);
        controls.update(&input, senses.settings, real_dt, &mut warn);
        if dt > SHORTEST_TICK {
            controls.update_buttons(&input);
        }
        let ahead = Quat::from_rotation_y(memory.rig.yaw) * controls.head.forward();
        let ball = ball_around(*physique, motion.position, ahead, memory.footing.standing);
        let world = &memory.lookout.look(world, ball, real_dt);
        physique.resize_to(Physique::of(tuning, controls), world, motion.position);

        let settings = senses.settings;
        let tick = Tick { world, tuning, settings, controls, physique: *physique, dt, real_dt, gravity, mass };
        out.impulses.clear();
        out.cut = None;
        memory.use_teleport(&tick, &mut motion, out);
        let start = motion.position;
        memory.notice_being_moved(motion, dt, out);
        let turn = memory.settle_view(&tick, &mut motion, out);
        if tick.is_frozen() {
            memory.hold_still(&tick, motion.position, start);
        } else {
            memory.move_body(&tick, &mut motion, start, out);
        }

        let carrier = Carrier {
            origin: memory.rig.origin(motion.position),
            velocity: motion.velocity + memory.rig.easing_velocity(&tick),
            turn,
            stowed: Side::BOTH.map(|side| memory.climber.holds(side)),
        };
        hand::drive(&tick, &mut memory.hands, senses.hands, carrier, out);
        memory.last = motion;
        (out.position, out.velocity) = (motion.position, motion.velocity);
        out
    }
}

impl Memory {
    /// Game code may set the position without a teleport. The view and hands then go along at once.
    fn notice_being_moved(&mut self, motion: Motion, dt: f32, out: &mut Output) {
        let moved = motion.position - self.last.position;
        if !self.arrived
            && moved.length() > LONGEST_NUDGE + (self.last.velocity.length() + motion.velocity.length()) * dt
        {
            self.hands.iter_mut().for_each(Hand::recall);
            out.cut = Some(Pose::at(moved));
        }
    }

    /// Turns the view, reads the stick and brings the body under the player. Returns the turn.
    fn settle_view(&mut self, tick: &Tick, motion: &mut Motion, out: &mut Output) -> Option<Pose> {
        self.rig.offset += self.rig.easing_velocity(tick) * tick.dt;
        let strayed = self.rig.torso(tick.controls, tick.tuning).length() > tick.scaled(tick.tuning.recenter_distance);
        if std::mem::take(&mut self.arrived) || tick.controls.new_space || strayed {
            self.recenter(tick, motion.position, out);
        }

        let spin = if self.footing.standing { self.footing.spin } else { 0.0 };
        let turn = self.rig.turn(tick, motion.position, spin);
        if let Some((turn, is_snap)) = turn {
            self.climber.reseat(tick, self.rig.origin(motion.position));
            if is_snap {
                out.cut = Some(turn * out.cut.unwrap_or_default());
            }
        }

        let stick = tick.controls.move_stick;
        self.follow_pointing(tick);
        self.wish = Quat::from_rotation_y(self.heading(tick)) * Vec3::new(stick.x, 0.0, -stick.y);
        self.add_body_motion(tick, motion.position);
        self.follow_torso(tick, motion);
        let head = self.head_position(tick, motion.position);
        self.head.update(tick, motion.position, head);
        if stick != glam::Vec2::ZERO {
            self.rig.offset += self.head.way_out(tick, motion.position, head, tick.scaled(WAY_OUT_SPEED) * tick.dt);
        }
        turn.map(|(turn, _)| turn)
    }

    /// The heading to which the move stick is relative.
    pub(super) fn heading(&self, tick: &Tick) -> f32 {
        self.rig.yaw + self.steering(tick)
    }

    pub(super) fn head_position(&self, tick: &Tick, feet: Vec3) -> Vec3 {
        self.rig.origin(feet).to_world(tick.controls.head.position)
    }

    /// Puts the torso over the feet, or the head itself if it would otherwise be in a wall.
    fn recenter(&mut self, tick: &Tick, feet: Vec3, out: &mut Output) {
        let before = self.rig.origin(feet);
        if tick.controls.face_forward {
            self.rig.face_forward(tick.controls.head.heading());
        }
        self.rig.lift = tick.controls.lift;
        self.rig.recenter(tick.controls, tick.tuning);
        let head = self.head_position(tick, feet);
        self.head.look(tick, feet, head);
        self.rig.offset += self.head.way_out(tick, feet, head, f32::INFINITY);
        self.hands.iter_mut().for_each(Hand::recall);
        self.climber.reseat(tick, self.rig.origin(feet));
        out.cut = Some(self.rig.origin(feet) * before.inverse() * out.cut.unwrap_or_default());
    }

    fn follow_torso(&mut self, tick: &Tick, motion: &mut Motion) {
        let tuning = tick.tuning;
        let is_still = self.footing.standing
            && self.wish == Vec3::ZERO
            && tick.settings.walk_gain == 0.0
            && flat(motion.velocity - self.footing.carry).length() < STILL
            // A body left behind a corner comes round it, rather than leave the view black.
            && !self.head.cut_off;
        let slack = if is_still { tuning.follow_distance_still } else { tuning.follow_distance_moving };
        let torso = self.rig.torso(tick.controls, tuning);
        if torso.length() > tick.scaled(slack) && !tick.controls.awaits_recenter() {
            let feet = roomscale::follow(tick, motion.position, torso, self.footing.standing);
            self.rig.absorb(feet - motion.position);
            motion.position = feet;
        }
    }
}
