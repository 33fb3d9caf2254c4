//! Names what the player is doing, tick by tick.

use freerun_core::input::{InputFrame, Side};
use freerun_core::moves::State;
use freerun_core::output::Event;
use freerun_core::settings::Action;
use freerun_core::volumes::Effect;
use freerun_core::world::{Surface, World};

use crate::play::runner::Runner;

/// A run that is no faster than this, in m/s, is standing.
const STILL: f32 = 0.2;

#[derive(Default)]
pub struct MoveWatch {
    /// What the hand took last.
    hold: Option<&'static str>,
    /// What began this flight.
    takeoff: Option<&'static str>,
}

impl MoveWatch {
    /// The move in the tick that has just been played. `None` for standing, and for a fall that no move began.
    pub fn observe(&mut self, runner: &Runner, input: &InputFrame) -> Option<&'static str> {
        let (world, player) = (runner.world(), &runner.player);
        for event in &runner.events {
            match *event {
                Event::Jumped { off_wall: true } => self.takeoff = Some("wall_jump"),
                Event::Jumped { off_wall: false } => self.takeoff = Some("jump"),
                Event::Launched { .. } => self.takeoff = Some("pad"),
                Event::Gripped { body, .. } => {
                    self.hold = Some(match world.lines().iter().find(|line| line.body == body) {
                        Some(line) if line.style.swing_length > 0.0 => "bar",
                        Some(_) => "zipline",
                        None if player.abilities.can_climb && world.allows(body, Surface::Climb) => "climb",
                        None if player.abilities.can_mantle => "mantle",
                        None => "climb",
                    });
                }
                _ => {}
            }
        }
        let is_held = |action| input.action(action).pressed;
        let mut volumes = player.volumes.near.iter();
        let in_wind = volumes.any(|it| matches!(it.effect, Effect::Wind(_)) && it.contains(runner.figure().middle()));
        let name = match player.state() {
            _ if player.grapple(Side::Right).rope().is_some() => "swing",
            State::Airborne | State::Glide if in_wind => "wind",
            State::Airborne => return self.takeoff,
            State::Grounded => {
                self.takeoff = None;
                match () {
                    () if runner.ridden().is_some() => "platform",
                    () if runner.body.velocity.length() < STILL => return None,
                    () if is_held(Action::Crouch) => "crouch",
                    () if is_held(Action::Sprint) => "sprint",
                    () => "run",
                }
            }
            // A mantle takes both hands, where a desktop player climbs with one.
            State::Climb if player.is_gripping(Side::Left) || !player.is_gripping(Side::Right) => "mantle",
            State::Climb | State::Zipline => self.hold?,
            state => state.name(),
        };
        self.takeoff = Some(name).filter(|_| !runner.is_supported());
        Some(name)
    }
}
