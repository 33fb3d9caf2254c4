//! Turns what a person means to do into the desktop's input: the gaze, the move stick and buttons.

use freerun_core::desktop::DesktopRig;
use freerun_core::input::{InputFrame, Side};
use freerun_core::math::{facing, flat, heading_of, wrap_angle};
use freerun_core::replay::Header;
use freerun_core::settings::{Action, Settings};
use freerun_core::tracking::ActionInput;
use glam::{Vec2, Vec3};

use super::maneuver::Target;
use super::runner::Runner;
use super::stage::Stage;
use crate::Rules;

/// The gaze turns no faster than this, in rad/s.
const TURN_SPEED: f32 = 14.0;

/// A run, and the person at its controls.
#[derive(Clone)]
pub struct Actor<'a> {
    pub runner: Runner<'a>,
    pub rules: &'a Rules,
    rig: DesktopRig,
    /// Yaw and pitch.
    pub(super) gaze: Vec2,
    /// Jump was down in the last tick, so it must come up before it counts again.
    pub(super) was_jumping: bool,
}

/// What the person does in one tick.
#[derive(Clone, Copy, Default)]
pub struct Intent {
    /// Where to go, in the world.
    pub wish: Vec3,
    /// The stick itself, for a climber.
    pub stick: Option<Vec2>,
    pub look: Option<Vec3>,
    pub jump: bool,
    pub stomp: bool,
    pub fire: bool,
    pub grip: bool,
    pub tug: bool,
    pub sprint: bool,
    pub crouch: bool,
    pub glide: bool,
}

impl<'a> Actor<'a> {
    pub fn new(stage: &'a Stage, header: &'a Header, rules: &'a Rules, yaw: f32) -> Self {
        let mut rig = DesktopRig::default();
        rig.look(Vec2::new(-yaw, 0.0));
        let runner = Runner::new(stage, header, &posed(&rig, rules));
        Self { runner, rules, rig, gaze: Vec2::new(wrap_angle(yaw), 0.0), was_jumping: false }
    }

    /// Plays a tick with no input.
    pub fn idle(&mut self) -> InputFrame {
        self.act(Intent::default())
    }

    /// The turn to the left and up that would look along `direction`.
    pub(super) fn turn_to(&self, direction: Vec3) -> Vec2 {
        let level = flat(direction).length();
        let yaw = if level > 1e-4 { wrap_angle(heading_of(direction) - self.gaze.x) } else { 0.0 };
        Vec2::new(yaw, direction.y.atan2(level).clamp(-1.55, 1.55) - self.gaze.y)
    }

    pub(super) fn largest_turn(&self) -> f32 {
        TURN_SPEED * self.rules.dt()
    }

    pub(super) fn act(&mut self, intent: Intent) -> InputFrame {
        let turn = intent.look.map_or(Vec2::ZERO, |look| self.turn_to(look).clamp_length_max(self.largest_turn()));
        self.gaze = Vec2::new(wrap_angle(self.gaze.x + turn.x), self.gaze.y + turn.y);
        self.rig.look(-turn);
        self.rig.advance(false, intent.crouch, self.rules.dt());

        let mut frame = posed(&self.rig, self.rules);
        let ahead = facing(self.gaze.x);
        let stick = Vec2::new(intent.wish.dot(ahead.cross(Vec3::Y)), intent.wish.dot(ahead));
        frame.move_stick = intent.stick.unwrap_or(stick);
        (frame.jump, frame.stomp, frame.tug) = (intent.jump, intent.stomp, intent.tug);
        let hand = &mut frame.hands[Side::Right.index()];
        (hand.trigger, hand.grip) = (intent.fire, intent.grip);
        let held = [(Action::Sprint, intent.sprint), (Action::Crouch, intent.crouch), (Action::Glide, intent.glide)];
        for (action, _) in held.into_iter().filter(|&(_, is_held)| is_held) {
            frame.actions.set(action, ActionInput { pressed: true, strength: 1.0, ..ActionInput::default() });
        }
        self.was_jumping = intent.jump;
        self.runner.tick(&frame);
        frame
    }

    pub(super) fn locate(&self, target: Target) -> Vec3 {
        target.point + self.runner.offset_of(target.platform)
    }
}

fn posed(rig: &DesktopRig, rules: &Rules) -> InputFrame {
    let mut frame = InputFrame { desktop: true, world_scale: rules.world_scale, ..InputFrame::default() };
    rig.pose(&Settings::DEFAULT, &mut frame);
    frame
}
