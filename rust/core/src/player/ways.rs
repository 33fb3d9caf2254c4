//! Where the player's own choice of ways to move joins the tick.

use glam::Vec3;

use super::{Memory, Player};
use crate::body::footsteps::make_noise;
use crate::comfort::gait::Gait;
use crate::comfort::heading::HandHeading;
use crate::comfort::latch::{Holding, Latches};
use crate::comfort::teleport::{Arc, Teleporter};
use crate::comfort::walk_gain;
use crate::grapple::Phase;
use crate::input::{InputFrame, Side};
use crate::math::Pose;
use crate::output::{Event, Output};
use crate::settings::{MoveDirection, Settings};
use crate::tick::{Motion, Tick};

#[derive(Clone, Debug, Default)]
pub(super) struct Ways {
    latches: Latches,
    gait: Gait,
    pointing: HandHeading,
    teleporter: Teleporter,
}

impl Ways {
    /// Latches outlast a teleport. One that let go would release a rope that game code has just tied.
    pub fn afresh(&self) -> Self {
        Self { latches: self.latches, ..Self::default() }
    }

    pub fn shift(&mut self, by: Vec3) {
        if let Some(arc) = &mut self.teleporter.arc {
            arc.points.iter_mut().chain(&mut arc.landing).for_each(|point| *point += by);
        }
    }
}

impl Player {
    /// The teleport arc, while the player aims it.
    pub fn teleport_arc(&self) -> Option<&Arc> {
        self.memory.ways.teleporter.arc.as_ref()
    }
}

impl Memory {
    /// `frame` as the player means it. While time stands still, no press is used up.
    pub(super) fn interpret(&mut self, frame: &InputFrame, settings: &Settings, time_runs: bool) -> InputFrame {
        let holding = Side::BOTH.map(|side| Holding {
            rope: matches!(self.grapples[side.index()].phase, Phase::Flying(_) | Phase::Attached(_)),
            wall: self.climber.holds(side),
        });
        let (mut latches, away) = (self.ways.latches, frame.away);
        let mut frame = latches.apply(frame, holding, settings.toggle_grapple);
        if time_runs || away {
            self.ways.latches = latches;
        }
        if self.ways.teleporter.arc.is_some() {
            // A thumb that rolls sideways while it aims must not turn the view.
            frame.turn_stick = glam::Vec2::Y * frame.turn_stick.length();
        }
        frame
    }

    pub(super) fn follow_pointing(&mut self, tick: &Tick) {
        let (controls, pointing) = (tick.controls, &mut self.ways.pointing);
        let hand = &controls.hands[tick.settings.move_side().index()];
        if tick.settings.move_direction != MoveDirection::Hand || controls.new_space || !hand.tracked {
            *pointing = HandHeading::default();
        } else {
            pointing.update(hand.aim_pose, hand.motion.moved.angular.y, controls.head_motion.moved.angular.y);
        }
    }

    /// The heading, in tracking space, to which the move stick is relative.
    pub(super) fn steering(&self, tick: &Tick) -> f32 {
        let hand = &tick.controls.hands[tick.settings.move_side().index()];
        let by_hand = tick.settings.move_direction == MoveDirection::Hand && hand.tracked && !tick.controls.desktop;
        if by_hand { self.ways.pointing.of(hand.aim_pose) } else { tick.controls.head.heading() }
    }

    /// Adds jogging and arm swings to the stick's wish, and walk gain to the real step.
    pub(super) fn add_body_motion(&mut self, tick: &Tick, feet: Vec3) {
        let origin = self.rig.origin(feet);
        self.wish = (self.wish + origin.rotation * self.ways.gait.wish(tick)).clamp_length_max(1.0);
        let added = walk_gain::wanted(tick, origin);
        if added != Vec3::ZERO && !self.climber.is_active() && !self.external && !self.head.cut_off {
            let head = self.head.guard(tick, self.head_position(tick, feet));
            self.rig.offset += walk_gain::allowed(tick, feet, head, added);
        }
    }

    /// Aims the teleport arc and, when it is let go, starts afresh at its end.
    pub(super) fn use_teleport(&mut self, tick: &Tick, motion: &mut Motion, out: &mut Output) {
        let (feet, hindered) = (motion.position, self.external || self.head.cut_off);
        let Some(landing) = self.ways.teleporter.update(tick, feet, self.rig.origin(feet), hindered) else { return };
        let rig = self.rig;
        self.forget_surroundings(out);
        self.rig = rig;
        (self.rig.offset.y, self.head.fade) = (0.0, 1.0);
        out.cut = Some(Pose::at(landing - feet - Vec3::Y * rig.offset.y));
        out.tell(Event::Teleported);
        *motion = Motion { position: landing, velocity: Vec3::ZERO };
        self.last = *motion;
        make_noise(tick, landing, tick.tuning.run_speed, out);
    }
}
