//! Props for the hands to pick up, and how far a held one strays.

use freerun_core::math::Pose;
use glam::Vec3;

use super::engine::{Command, Sample};
use super::shapes::{Kind, Piece, Solid, block, floor};
use super::trace::Trace;
use super::{Stage, place_hand};

/// Where the right hand picks things up, clear of the body.
pub const GRASP: Vec3 = Vec3::new(0.2, 1.2, -0.55);

/// A prop in a hand.
#[derive(Clone, Copy)]
pub struct Held {
    pub body: usize,
    pub side: usize,
    /// The controller in the prop's space, when the prop is where it belongs.
    pub local: Pose,
}

impl Held {
    pub fn pose(self, sample: &Sample) -> Pose {
        sample.bodies[self.body].pose
    }

    /// From the controller to its place on the prop.
    pub fn offset(self, sample: &Sample) -> Vec3 {
        (self.pose(sample) * self.local).position - sample.tracked[self.side].position
    }

    pub fn error(self, sample: &Sample) -> f32 {
        self.offset(sample).length()
    }

    /// In degrees.
    pub fn tilt(self, sample: &Sample) -> f32 {
        (self.pose(sample) * self.local).rotation.angle_between(sample.tracked[self.side].rotation).to_degrees()
    }

    pub fn is_kept(self, trace: &Trace) -> bool {
        trace.iter().all(|sample| sample.hands[self.side].grabbed == Some(self.body))
    }
}

/// A box about the origin.
pub fn brick(size: impl Into<Vec3>) -> Piece {
    let half = size.into() / 2.0;
    block(-half, half)
}

impl Stage<'_> {
    pub fn prop(&mut self, piece: Piece, at: impl Into<Vec3>, mass: f32) -> usize {
        self.add(Solid::new(Kind::Prop, piece, at).weighing(mass))
    }

    /// Stands on a floor with no swords, and with the right hand at [`GRASP`].
    pub fn stand_empty_handed(&mut self) {
        self.send(Command::Blades { length: 0.0 });
        place_hand(&mut self.input, 1, GRASP);
        self.stand_on([floor()]);
    }

    /// Closes a hand, or opens it.
    pub fn squeeze(&mut self, side: usize, closed: bool, seconds: f32) -> Trace {
        self.input.hands[side].grip = closed;
        self.wait(seconds)
    }

    /// Makes a prop with its origin in the right hand, which closes on it at once.
    pub fn take(&mut self, piece: Piece, mass: f32) -> Held {
        self.take_solid(Solid::new(Kind::Prop, piece, Vec3::ZERO).weighing(mass))
    }

    /// The solid's `position` is from the hand.
    pub fn take_solid(&mut self, solid: Solid) -> Held {
        // With no tracking the fist is not solid, and so does not knock the prop away.
        let hand = self.now().tracked[1];
        self.input.hands[1].guessed = true;
        self.run(0.0);
        let position = hand.position + solid.position;
        let body = self.add(Solid { position, ..solid });
        (self.input.hands[1].guessed, self.input.hands[1].grip) = (false, true);
        let end = self.run(0.3).end().clone();
        assert_eq!(end.hands[1].grabbed, Some(body));
        Held { body, side: 1, local: Pose::at(position).inverse() * hand }
    }

    /// Opens the right hand and frees its prop.
    pub fn discard(&mut self, held: Held) {
        self.input.hands[held.side].grip = false;
        self.send(Command::Free { body: held.body });
        self.run(0.1);
    }
}
