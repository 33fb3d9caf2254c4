//! What one tick asks the engine to do, and what it has to tell the game.

use std::collections::VecDeque;

use glam::Vec3;

use crate::body::Exception;
use crate::hands::Control;
use crate::input::Side;
use crate::lines::LineEvent;
use crate::math::Pose;
use crate::moves::State;
use crate::world::{BodyId, Capsule};

/// The result of one tick.
#[derive(Clone, Debug, Default)]
pub struct Output {
    /// Where the feet go before the engine steps. Steps and roomscale move them without velocity.
    pub position: Vec3,
    /// The velocity for the engine's step, with gravity, damping and every outside push already in it.
    pub velocity: Vec3,
    /// A move of tracking space that must not be interpolated, such as a snap turn.
    pub snap: Option<Pose>,
    /// Left, then right.
    pub hands: [HandOutput; 2],
    /// For the props that the hands hold or throw, before the impulses. A later entry overrules an earlier one.
    pub props: Vec<PropOutput>,
    /// For the props that the player pushes, pulls or stands on.
    pub impulses: Vec<Impulse>,
    /// The bodies that the player passes through, until a tick leaves them out.
    pub exceptions: Vec<Exception>,
    pub(crate) events: VecDeque<Event>,
}

impl Output {
    /// With room for a busy tick, so that none has to allocate.
    pub(crate) fn with_room() -> Self {
        let (props, impulses, exceptions) = (Vec::with_capacity(32), Vec::with_capacity(64), Vec::with_capacity(32));
        Self { props, impulses, exceptions, events: VecDeque::with_capacity(64), ..Self::default() }
    }

    pub(crate) fn snap_view(&mut self, by: Pose) {
        self.snap = Some(self.snap.map_or(by, |earlier| by * earlier));
    }

    pub(crate) fn tell(&mut self, event: Event) {
        self.events.push_back(event);
    }

    pub(crate) fn buzz(&mut self, side: Side, strength: f32, seconds: f32) {
        let strength = strength.min(1.0);
        self.tell(Event::Haptic { side, strength, seconds });
    }

    pub(crate) fn push(&mut self, body: BodyId, point: Vec3, impulse: Vec3) {
        if impulse != Vec3::ZERO && impulse.is_finite() {
            self.impulses.push(Impulse { body, point, impulse });
        }
    }
}

/// What to do with one hand's rigid body.
#[derive(Clone, Copy, Debug, Default)]
pub struct HandOutput {
    /// Set when the hand is carried or brought back, rather than driven.
    pub place_at: Option<Pose>,
    /// For the engine's step.
    pub velocity: Vec3,
    /// For the engine's step, in rad/s.
    pub angular_velocity: Vec3,
    /// False while the hand passes through things.
    pub solid: bool,
    /// What it holds is put away.
    pub stowed: bool,
    /// The blade that it collides with, unless it is a bare fist.
    pub blade: Option<Capsule>,
}

/// What to do with a prop's rigid body.
#[derive(Clone, Copy, Debug)]
pub struct PropOutput {
    /// The prop.
    pub body: BodyId,
    /// Set when it is taken along by a turn or a teleport.
    pub place_at: Option<Pose>,
    /// Of its centre of mass.
    pub velocity: Vec3,
    /// In rad/s.
    pub angular_velocity: Vec3,
    /// Gravity and damping are allowed for already, and the engine's step must add neither.
    pub is_lifted: bool,
}

/// A push on a prop.
#[derive(Clone, Copy, Debug)]
pub struct Impulse {
    /// The prop.
    pub body: BodyId,
    /// Where, in the world.
    pub point: Vec3,
    /// In N·s.
    pub impulse: Vec3,
}

/// Something that the game is told of. Points and normals are in the world, speeds in m/s, and `side` is the hand.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Event {
    /// Another move drives. Both are [`State::Script`] when one script follows another.
    StateChanged { from: State, to: State },
    /// From the ground, or `off_wall`.
    Jumped { off_wall: bool },
    /// The feet have come down at `speed`.
    Landed { speed: f32, stomped: bool },
    /// The body has met a wall or ceiling, closing at `speed`.
    Collided { body: BodyId, point: Vec3, normal: Vec3, speed: f32 },
    /// `body` has left the player no room, and now passes through them.
    Crushed { body: BodyId },
    /// A footstep or landing can be heard within `radius`.
    Noise { position: Vec3, radius: f32 },
    /// The eyes have gone under water.
    Submerged,
    /// They have come out of it.
    Surfaced,
    /// The jump pad with this id has launched the player.
    Launched { pad: u64 },
    /// By the player's own arc.
    Teleported,
    /// The hook has left the hand.
    HookFired { side: Side },
    /// The hook has caught.
    HookAttached { side: Side, point: Vec3, body: BodyId },
    /// The hook is coming back with nothing.
    HookMissed { side: Side },
    /// The rope has been let go, or its anchor is gone.
    RopeReleased { side: Side },
    /// The hand has taken a hold.
    Gripped { side: Side, point: Vec3, body: BodyId },
    /// The hand has left its hold.
    LetGo { side: Side },
    /// Something has happened between the hand and a zipline or bar, which may be gone.
    Line { side: Side, line: BodyId, event: LineEvent },
    /// A button that game code has claimed has gone down or come up.
    ClaimedButton { side: Side, control: Control, pressed: bool },
    /// The hand has picked up `body`.
    Grabbed { side: Side, body: BodyId },
    /// The hand has let go of `body`, which may be gone. It `is_put_down` if the player has left it gently in no hand.
    Dropped { side: Side, body: BodyId, is_put_down: bool },
    /// The hand has taken the grab point with this id, or left it.
    GrabPoint { side: Side, point: u64, held: bool },
    /// The trigger of a hand that holds a prop has moved to `value`. It is `pressed` once in each pull.
    Used { side: Side, point: Option<u64>, value: f32, pressed: bool },
    /// The hand has closed on the prop that a socket offers it.
    Unholstered { side: Side },
    /// A blade, fist or prop of this `mass` has met `body`, at that relative `speed`.
    Hit { side: Side, body: BodyId, point: Vec3, normal: Vec3, speed: f32, mass: f32 },
    /// The controller should vibrate. `strength` runs from 0 to 1.
    Haptic { side: Side, strength: f32, seconds: f32 },
    /// Something was wrong with the tick's input.
    Warning(Warning),
}

impl Event {
    /// The body that it is about, if that is sure to exist still.
    pub fn body(self) -> Option<BodyId> {
        match self {
            Self::Collided { body, .. }
            | Self::Crushed { body }
            | Self::HookAttached { body, .. }
            | Self::Gripped { body, .. }
            | Self::Grabbed { body, .. }
            | Self::Hit { body, .. } => Some(body),
            _ => None,
        }
    }
}

/// Bad input that was kept from the body.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what it is")]
pub enum Warning {
    #[error("the {tracker} pose {fault}; holding its last good pose")]
    Pose { tracker: &'static str, fault: &'static str },
    #[error("tuning value {name} is {value}, outside {least} to {most}; holding its last good value")]
    Tuning { name: &'static str, value: f32, least: f32, most: f32 },
    #[error("{what} is not a usable number; holding its last good value")]
    Number { what: &'static str },
}

impl Warning {
    /// Warnings with one cause are given once.
    pub(crate) fn cause(self) -> (&'static str, &'static str) {
        match self {
            Self::Pose { tracker, fault } => (tracker, fault),
            Self::Tuning { name, .. } => ("tuning", name),
            Self::Number { what } => ("number", what),
        }
    }
}
