//! What game code can do to the player between ticks.

use glam::Vec3;

use super::{Memory, Player};
use crate::body::Physique;
use crate::input::{InputFrame, Side};
use crate::math::Pose;
use crate::output::Output;
use crate::replay::{Header, RopeStart, Start};
use crate::tick::Motion;
use crate::tracking::Controls;
use crate::world::{Anchor, BodyId, World};

impl Player {
    /// Starts afresh with the feet at `to`, looking along its heading. The caller moves the body there
    /// and stops it.
    pub fn teleport(&mut self, to: Pose) {
        let mut rig = self.memory.rig;
        rig.yaw = to.heading() - self.controls.head.heading();
        rig.recenter(&self.controls, &self.tuning);
        self.memory.forget_surroundings(&mut self.out);
        self.memory.rig = rig;
        self.memory.last.position = to.position;
        self.memory.head.fade = 1.0;
    }

    /// Lets go of the walls and ends a stomp, so that a velocity set by game code is not undone.
    pub fn launched(&mut self) {
        let memory = &mut self.memory;
        memory.climber.drop_all(&mut self.out);
        memory.launched = true;
    }

    /// Hands the body to game code, or takes it back.
    pub fn set_external(&mut self, external: bool) {
        self.memory.external = external;
        if external {
            self.memory.climber.drop_all(&mut self.out);
        }
    }

    /// Turns tracking space to `yaw`, for a player who has not begun yet.
    pub fn face(&mut self, yaw: f32) {
        self.memory.rig.yaw = yaw;
    }

    /// Ties this hand's rope to `anchor`, which is at `point`.
    pub fn attach(&mut self, side: Side, feet: Vec3, anchor: Anchor, point: Vec3) {
        let hand = self.tracked_hand(side, feet).position;
        self.memory.grapples[side.index()].attach((anchor, point), (feet, hand), &mut self.out);
    }

    pub fn release(&mut self, side: Side) {
        self.memory.grapples[side.index()].release(&mut self.out);
    }

    /// The whole world, and the player with it, has been moved `by`.
    pub fn shift(&mut self, by: Vec3) {
        let memory = &mut self.memory;
        memory.last.position += by;
        memory.footing.shifted();
        memory.climber.shifted();
        memory.ways.shift(by);
        memory.grapples.iter_mut().for_each(|grapple| grapple.shift(by));
    }

    /// The state with which a recording starts. Whatever it leaves out, [`Self::restart`] forgets.
    pub fn start(&self, body: Motion) -> Start {
        let rope = |side| {
            let rope = self.grapple(side).rope()?;
            Some(RopeStart { anchor: rope.anchor_point(), length: rope.length })
        };
        let rig = self.memory.rig;
        Start {
            position: body.position,
            velocity: body.velocity,
            origin_offset: rig.offset,
            yaw: rig.yaw,
            forward: rig.forward,
            ropes: Side::BOTH.map(rope),
        }
    }

    /// Takes up `start`, and nothing else, so that a recording and its replay begin alike. The caller
    /// sets the body's position and velocity.
    pub fn restart(&mut self, world: &dyn World, header: &Header, first: &InputFrame) {
        let start = &header.start;
        self.tuning.adopt(&header.tuning, |_| {});
        self.memory.forget_surroundings(&mut self.out);
        self.controls = Controls::holding(first, &header.settings);
        let standing = Physique::of(&self.tuning, &self.controls);
        self.physique = Physique { height: standing.clearance + 2.0 * standing.radius, ..standing };
        self.physique.resize_to(standing, world, start.position);
        let memory = &mut self.memory;
        (memory.rig.offset, memory.rig.yaw, memory.rig.lift) = (start.origin_offset, start.yaw, self.controls.lift);
        memory.rig.forward = start.forward;
        memory.last = Motion { position: start.position, velocity: start.velocity };
        (memory.arrived, memory.launched, memory.ways) = (false, true, Default::default());
        for (side, rope) in Side::BOTH.into_iter().zip(start.ropes) {
            if let Some(RopeStart { anchor, length }) = rope {
                self.attach(side, start.position, Anchor::at(BodyId::FIXED, Pose::IDENTITY, anchor), anchor);
                self.grapple_mut(side).rope_mut().into_iter().for_each(|rope| rope.length = length);
            }
        }
    }
}

impl Memory {
    pub(super) fn forget_surroundings(&mut self, out: &mut Output) {
        self.climber.drop_all(out);
        self.grapples.iter_mut().for_each(|grapple| grapple.stow(out));
        *self = Self {
            state: self.state,
            external: self.external,
            launched: true,
            grapples: self.grapples.clone(),
            ways: self.ways.afresh(),
            ..Self::new(Default::default())
        };
    }
}
