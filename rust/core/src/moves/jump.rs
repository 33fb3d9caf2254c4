//! Jumps from the ground and from walls, with coyote time and buffering.

use glam::Vec3;

use super::State;
use super::interface::{Driven, Move};
use crate::body::wall_sensor::Wall;
use crate::character::Character;
use crate::hands::User;
use crate::hands::hold::Hold;
use crate::input::Side;
use crate::math::Countdown;
use crate::output::{Event, Output};
use crate::tick::Tick;
use crate::tracking::ArmThrow;

/// What a jump pushes off.
#[derive(Clone, Copy, Debug)]
enum Foothold {
    Ground { normal: Vec3, velocity: Vec3 },
    Wall(Wall),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Jump {
    foothold: Option<Foothold>,
    coyote: Countdown,
    buffer: Countdown,
    after_stomp: Countdown,
    wall_jumps: i32,
    arms: ArmThrow,
}

impl Move for Jump {
    fn offer(&mut self, tick: &Tick, character: &Character) -> bool {
        for countdown in [&mut self.coyote, &mut self.buffer, &mut self.after_stomp] {
            countdown.advance(tick.dt);
        }
        if !self.coyote.is_running() || character.footing.forfeits_late_jump {
            self.foothold = None;
        }
        if tick.controls.jump.pressed {
            self.buffer.start(tick.tuning.jump_buffer + tick.dt);
        }
        if character.footing.standing && character.state == State::Stomp {
            self.after_stomp.start(tick.tuning.stomp_jump_window);
        }
        self.remember_foothold(tick, character);
        // Only from the ground: in the air, arms that fly up are after a ledge or a line.
        if self.arms_are_thrown(tick, character) && matches!(self.foothold, Some(Foothold::Ground { .. })) {
            self.buffer.start(tick.dt);
        }
        let allowed = |foothold| matches!(foothold, Foothold::Wall(_)) || tick.abilities.can_jump;
        self.buffer.is_running() && self.foothold.is_some_and(allowed)
    }

    fn drive(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) -> Driven {
        let Some(foothold) = self.foothold.take() else { return Driven::default() };
        let (tuning, frame, velocity) = (tick.tuning, tick.frame, &mut character.motion.velocity);
        let speed_for = |height: f32| (2.0 * frame.gravity.max(1.0) * height).sqrt();
        match foothold {
            Foothold::Ground { normal, velocity: floor } => {
                let height = if self.after_stomp.is_running() { tuning.stomp_jump_height } else { tuning.jump_height };
                if !character.footing.standing {
                    *velocity = frame.with_height(*velocity, frame.height(*velocity).max(0.0));
                }
                *velocity += normal.lerp(frame.up(), tuning.jump_up_blend).normalize() * speed_for(height);
                character.frame.velocity = floor;
            }
            Foothold::Wall(wall) => {
                let relative = *velocity - wall.velocity;
                let away = relative.dot(wall.outward).max(tuning.wall_jump_push);
                let rise = frame.height(relative).max(speed_for(tuning.wall_jump_height));
                let along = frame.flat(relative).reject_from_normalized(wall.outward);
                *velocity = wall.velocity + along + wall.outward * away + frame.up() * rise;
                self.wall_jumps += 1;
                character.walls.leave(tick, wall);
                character.frame.velocity = wall.velocity;
            }
        }
        // The first tick is slowed by half a tick's gravity, which puts every tick rate on one parabola.
        *velocity -= tick.fall() / 2.0;
        self.buffer.stop();
        self.after_stomp.stop();
        character.footing.standing = false;
        out.tell(Event::Jumped { off_wall: matches!(foothold, Foothold::Wall(_)) });
        Driven { is_takeoff: true, ..Driven::default() }
    }
}

impl Jump {
    fn arms_are_thrown(&mut self, tick: &Tick, character: &Character) -> bool {
        let is_taken = |user| character.arbiters.iter().any(|arbiter| arbiter.has(user));
        let counts = tick.settings.arm_jump && !(tick.controls.desktop || tick.controls.disabled);
        if !counts || [User::Panel, User::Hold, User::Carry].into_iter().any(is_taken) {
            self.arms = ArmThrow::default();
            return false;
        }
        self.arms.update(tick.controls, tick.tuning.arm_jump_acceleration, tick.real_dt)
            // However fast they were, hands that have come to a hold were reaching for it.
            && Side::BOTH.into_iter().all(|side| Hold::take(tick, side, character).is_none())
    }

    /// The ground outranks a wall for as long as its coyote time lasts.
    fn remember_foothold(&mut self, tick: &Tick, character: &Character) {
        let (tuning, velocity) = (tick.tuning, character.motion.velocity);
        // A runner who passes a wall's end also passes its end face, and means to jump off neither that nor a corner.
        let is_passing = |wall: &Wall| (velocity - wall.velocity).dot(wall.outward) > tuning.wall_run_min_speed;
        let wall = character.walls.near.filter(|wall| self.foothold.is_none() || !is_passing(wall));
        let has_wall_jumps = tuning.wall_jump_limit < 0 || self.wall_jumps < tuning.wall_jump_limit;
        let on_ground_lately = matches!(self.foothold, Some(Foothold::Ground { .. }));
        self.foothold = Some(match (character.footing.ground(), wall) {
            (Some(ground), _) => {
                self.wall_jumps = 0;
                Foothold::Ground { normal: ground.summed_normal, velocity: character.footing.velocity }
            }
            (_, Some(wall)) if tick.abilities.can_wall_jump && has_wall_jumps && !on_ground_lately => {
                Foothold::Wall(wall)
            }
            _ => return,
        });
        self.coyote.start(tuning.coyote_time + tick.dt);
    }

    /// Drops a press that is waiting for the ground, since another move has answered it.
    pub fn forget_press(&mut self) {
        self.buffer.stop();
    }
}
