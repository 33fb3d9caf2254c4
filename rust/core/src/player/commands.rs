//! What game code can do to the player, between ticks or between a tick's phases.

use glam::{Quat, Vec3};

use super::Player;
use super::locomotion::Locomotion;
use crate::body::Physique;
use crate::body::alignment::Alignment;
use crate::body::footsteps::make_noise;
use crate::character::Character;
use crate::grapple::Tie;
use crate::input::{InputFrame, Side};
use crate::math::{Pose, wrap_angle};
use crate::moves::{Notice, SeatPlace};
use crate::output::Event;
use crate::replay::{Header, RopeStart, Start};
use crate::tick::Motion;
use crate::tracking::Controls;
use crate::view::Rig;
use crate::world::{Anchor, BodyId, World};

impl Player {
    /// Starts afresh with the feet at `to`, looking along its heading. The caller moves the body there
    /// and stops it. Only a player who aligns to gravity takes its tilt too.
    pub fn teleport(&mut self, to: Pose) {
        self.start_afresh(Motion { position: to.position, velocity: Vec3::ZERO });
        self.face(to.rotation);
        let Character { rig, head, .. } = &mut self.character;
        rig.yaw -= self.inputs.controls.head.heading();
        rig.recenter(&self.inputs.controls, &self.inputs.tuning);
        head.fade = 1.0;
    }

    pub(super) fn teleport_by_arc(&mut self, world: &dyn World, landing: Vec3) {
        let before = self.character.origin();
        self.start_afresh(Motion { position: landing, velocity: Vec3::ZERO });
        (self.character.rig.offset.y, self.character.head.fade) = (0.0, 1.0);
        self.out.snap_view(Pose::at(self.character.origin().position - before.position));
        self.out.tell(Event::Teleported);
        let tick = self.inputs.tick(world, &self.character);
        make_noise(&tick, landing, tick.tuning.run_speed, &mut self.out);
    }

    /// Lets go of the walls and ends a stomp, so that a velocity set by game code is not undone.
    pub fn launched(&mut self) {
        self.notify(Notice::Interrupted);
        self.locomotion.launched = true;
    }

    /// Tells that `body`, which has just crushed the player, has turned back. It is solid again at once, or the
    /// player could walk into it as it leaves.
    pub fn end_crush(&mut self, body: BodyId) {
        if self.character.exceptions.end_crush(body) {
            self.out.exceptions.retain(|exception| exception.body != body);
        }
    }

    /// Hands the body to game code, or takes it back.
    pub fn set_external(&mut self, external: bool) {
        self.locomotion.moves.external.active = external;
        if external {
            self.character.external = true;
            self.notify(Notice::Interrupted);
        }
    }

    /// Puts the player in a seat, with no rope or hold, or lets them out with the seat's velocity.
    pub fn set_seat(&mut self, place: Option<SeatPlace>) {
        if place.is_some() {
            self.notify(Notice::Interrupted);
            self.character.grapples.iter_mut().for_each(|grapple| grapple.stow(&mut self.out));
        }
        self.locomotion.moves.seat.take(place);
    }

    /// Turns tracking space to `rotation`, or just to its heading unless the player aligns to gravity. It is for a
    /// player who has not begun yet.
    pub fn face(&mut self, rotation: Quat) {
        let heading = Pose::new(Vec3::ZERO, rotation).heading();
        let (upright, yaw) = if self.abilities.align_to_gravity { (rotation, 0.0) } else { (Quat::IDENTITY, heading) };
        self.character.set_upright(upright);
        self.character.rig.yaw = yaw;
    }

    /// Turns the view about the head in the next tick, by radians to the left.
    pub fn turn(&mut self, angle: f32) {
        self.pending_turn = wrap_angle(self.pending_turn + angle);
    }

    /// Ties this hand's rope to `anchor`, which is at `point`.
    pub fn attach(&mut self, side: Side, feet: Vec3, anchor: Anchor, point: Vec3) {
        let hand = self.tracked_hand(side, feet).position;
        self.character.grapples[side.index()].attach(Tie { anchor, point, feet, hand }, &mut self.out);
    }

    /// Lets go of this hand's rope, or calls back its hook.
    pub fn release(&mut self, side: Side) {
        self.character.grapples[side.index()].release(&mut self.out);
    }

    /// The whole world, and the player with it, has been moved `by`.
    pub fn shift(&mut self, by: Vec3) {
        self.character.motion.position += by;
        self.character.footing.shifted();
        self.character.grapples.iter_mut().for_each(|grapple| grapple.shift(by));
        self.options.shift(by);
        self.carrying.shift(by);
        self.locomotion.crush.forget();
        self.notify(Notice::WorldShifted);
    }

    /// The state with which a recording starts. Whatever it leaves out, [`Self::restart`] forgets.
    pub fn start(&self, body: Motion) -> Start {
        let rope = |side| {
            let rope = self.grapple(side).rope()?;
            Some(RopeStart { anchor: rope.anchor_point(), length: rope.length })
        };
        let rig = self.character.rig;
        Start {
            position: body.position,
            velocity: body.velocity,
            origin_offset: rig.offset,
            upright: self.upright(),
            yaw: rig.yaw,
            forward: rig.forward,
            ropes: Side::BOTH.map(rope),
        }
    }

    /// Takes up `start`, and nothing else, so that a recording and its replay begin alike. The caller
    /// sets the body's position and velocity.
    pub fn restart(&mut self, world: &dyn World, header: &Header, first: &InputFrame) {
        let (start, seat) = (&header.start, self.seat());
        self.start_afresh(Motion { position: start.position, velocity: start.velocity });
        self.set_seat(seat);
        let Self { inputs, character, .. } = self;
        inputs.tuning.adopt(&header.tuning, |_| {});
        inputs.controls = Controls::holding(first, &header.settings);
        character.set_upright(start.upright);
        character.rig = Rig::default();
        (character.rig.offset, character.rig.yaw) = (start.origin_offset, start.yaw);
        (character.rig.lift, character.rig.forward) = (inputs.controls.lift, start.forward);
        let standing = inputs.full_size(character);
        inputs.physique = Physique { height: standing.clearance + 2.0 * standing.radius, ..standing };
        inputs.physique.resize_to(standing, world, start.position);
        (self.arrived, self.options) = (false, Default::default());
        for (side, rope) in Side::BOTH.into_iter().zip(start.ropes) {
            if let Some(RopeStart { anchor, length }) = rope {
                self.attach(side, start.position, Anchor::at(BodyId::FIXED, Pose::IDENTITY, anchor), anchor);
                self.grapple_mut(side).rope_mut().into_iter().for_each(|rope| rope.length = length);
            }
        }
    }

    fn notify(&mut self, notice: Notice) {
        self.locomotion.moves.notify(notice, &mut self.character, &mut self.out);
    }

    /// Forgets the surroundings. The view, the state and what game code has switched stay as they are.
    fn start_afresh(&mut self, motion: Motion) {
        self.notify(Notice::Interrupted);
        self.locomotion.moves.end(&mut self.character, &mut self.out);
        self.character.grapples.iter_mut().for_each(|grapple| grapple.stow(&mut self.out));
        let Character { mut frame, alignment, state, rig, arbiters, grapples, .. } =
            std::mem::take(&mut self.character);
        frame.velocity = Vec3::ZERO;
        let alignment = Alignment::arriving(alignment.rotation);
        self.character = Character { motion, frame, alignment, state, rig, arbiters, grapples, ..Character::default() };
        self.locomotion = Locomotion::after(&self.locomotion);
        self.character.external = self.locomotion.moves.external.active;
        self.options.reset();
        (self.free_space, self.hands, self.arrived) = (Default::default(), Default::default(), true);
    }
}
