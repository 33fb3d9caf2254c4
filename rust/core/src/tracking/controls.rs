//! A tick's input as the game reads it. Bad poses and numbers stop here, and buttons gain their edges.

use glam::{Vec2, Vec3};

use super::checks::{self, LOST};
use super::recenter::Recentering;
use super::{ActionStates, Believed, Button, MotionFilter, Reading};
use crate::input::{InputFrame, Side};
use crate::math::Pose;
use crate::output::Warning;
use crate::settings::{Action, Settings};

/// A hand that leaps this many real metres is put at its new pose, and sweeps nothing on the way.
const SMALLEST_JUMP: f32 = 0.08;
/// From the eyes to the top of the spine, in the head's own axes.
const NECK: Vec3 = Vec3::new(0.0, -0.1, 0.08);
/// The smallest player's size, as a share of an adult's.
const SMALLEST_BODY: f32 = 0.6;

/// One hand, in tracking space.
#[derive(Clone, Copy, Debug, Default)]
pub struct HandControls {
    /// The middle of the fist.
    pub grip_pose: Pose,
    /// -Z is where the controller points.
    pub aim_pose: Pose,
    /// This tick's pose is usable. If not, the poses are the last good ones, moved along with the head.
    pub tracked: bool,
    /// The hand has just been found, or tracking space has changed, so it has no motion yet.
    pub restarted: bool,
    /// The pose does not follow from the last one, so there is no path between them.
    pub jumped: bool,
    /// The pose is the runtime's guess: good enough to draw and aim, but not to touch, cut or pull.
    pub guessed: bool,
    /// Its measured motion, without glitches.
    pub motion: Believed,
    /// The grapple's button, after latching.
    pub trigger: Button,
    /// The button that climbs and reels, after latching.
    pub grip: Button,
    /// The hand works a menu, or the player is away.
    pub busy: bool,
}

/// The last good value of everything in an [`InputFrame`].
#[derive(Clone, Debug)]
pub struct Controls {
    /// The eyes, in tracking space.
    pub head: Pose,
    /// Tracking space has begun or changed, so the head's position in it means nothing yet.
    pub new_space: bool,
    /// With `new_space`: the way that the player faces is to become forward.
    pub face_forward: bool,
    /// The head's measured motion, without glitches.
    pub head_motion: Believed,
    /// Left, then right.
    pub hands: [HandControls; 2],
    /// Past the dead zone, and no longer than 1.
    pub move_stick: Vec2,
    /// No longer than 1, with no dead zone.
    pub turn_stick: Vec2,
    /// The jump button, after latching.
    pub jump: Button,
    /// The stomp button, after latching.
    pub stomp: Button,
    /// The button that aims the teleport arc is down.
    pub teleport: bool,
    /// The button that pulls on the ropes is down.
    pub tug: bool,
    /// The button that lowers the view is down. The desktop's own key ducks the head instead.
    pub crouch: bool,
    /// Every action's real button, for games to read. Its edges last one tick, even while time stands still.
    pub actions: ActionStates,
    /// The game has switched the player's input off. The sticks and buttons here are then only the injected ones.
    pub disabled: bool,
    /// This is the first tick with `disabled`.
    pub just_disabled: bool,
    /// Play is interrupted, or has just been.
    pub away: bool,
    /// The poses are made up from the keyboard and mouse.
    pub desktop: bool,
    /// World units in a real metre.
    pub world_scale: f32,
    /// How far seated mode raises tracking space.
    pub lift: f32,
    head_seen: bool,
    head_filter: MotionFilter,
    hand_filters: [MotionFilter; 2],
    recentering: Recentering,
}

impl Default for Controls {
    fn default() -> Self {
        let at_the_hip = |side: Side| {
            let pose = Pose::at(Vec3::new(0.2 * side.sign(), 1.0, 0.0));
            HandControls { grip_pose: pose, aim_pose: pose, ..HandControls::default() }
        };
        Self {
            head: Pose::at(Vec3::Y * Settings::default().eye_height),
            new_space: false,
            face_forward: false,
            head_motion: Believed::default(),
            hands: Side::BOTH.map(at_the_hip),
            move_stick: Vec2::ZERO,
            turn_stick: Vec2::ZERO,
            jump: Button::default(),
            stomp: Button::default(),
            teleport: false,
            tug: false,
            crouch: false,
            actions: ActionStates::default(),
            disabled: false,
            just_disabled: false,
            away: false,
            desktop: false,
            world_scale: 1.0,
            lift: 0.0,
            head_seen: false,
            head_filter: MotionFilter::default(),
            hand_filters: Default::default(),
            recentering: Recentering::default(),
        }
    }
}

impl Controls {
    /// Controls that have been held as in `frame` for some time: nothing in it is new or moving.
    pub fn holding(frame: &InputFrame, settings: &Settings) -> Self {
        let mut controls = Self::default();
        controls.update(frame, settings, 1.0, &mut |_| {});
        controls.update_buttons(frame);
        // A second time, so that no action has an edge.
        controls.update_actions(frame);
        controls
    }

    /// Takes in a tick's poses, sticks and actions. `real_dt` is the tick's length, whatever the game's time scale.
    pub fn update(&mut self, frame: &InputFrame, settings: &Settings, real_dt: f32, report: &mut dyn FnMut(Warning)) {
        self.new_space = frame.desktop != self.desktop;
        (self.desktop, self.away) = (frame.desktop, frame.away);
        self.update_actions(frame);
        if (0.01..=100.0).contains(&frame.world_scale) {
            self.new_space |= frame.world_scale != self.world_scale;
            self.world_scale = frame.world_scale;
        } else {
            report(Warning::Number { what: "world_scale" });
        }
        let lift = if frame.desktop { 0.0 } else { settings.lift() * self.world_scale };
        self.new_space |= std::mem::replace(&mut self.lift, lift) != lift;

        let head_shift = self.update_head(frame, real_dt, report);
        for side in Side::BOTH {
            self.update_hand(side, frame, head_shift, real_dt, report);
        }

        let mut stick = |stick: Vec2, injected: bool, what| {
            if frame.disabled && !injected {
                return Vec2::ZERO;
            }
            if !stick.is_finite() {
                report(Warning::Number { what });
                // Holding the last push would run the player off for ever.
                return Vec2::ZERO;
            }
            stick.clamp(Vec2::NEG_ONE, Vec2::ONE).clamp_length_max(1.0)
        };
        self.move_stick = past_dead_zone(stick(frame.move_stick, frame.move_injected, "the move stick"), settings);
        self.turn_stick = stick(frame.turn_stick, frame.turn_injected, "the turn stick");
    }

    /// Takes in the latched buttons. It is skipped while time stands still, so that a press waits for time to run.
    pub fn update_buttons(&mut self, frame: &InputFrame) {
        self.jump.update(frame.jump);
        self.stomp.update(frame.stomp);
        for (hand, input) in self.hands.iter_mut().zip(&frame.hands) {
            hand.trigger.update(input.trigger);
            hand.grip.update(input.grip);
        }
    }

    /// The poses have jumped, and a recentre event may be on its way. The body should not follow them yet.
    pub fn awaits_recenter(&self) -> bool {
        self.recentering.is_awaited()
    }

    /// From the feet to the eyes.
    pub fn eye_level(&self) -> f32 {
        self.head.position.y + self.lift
    }

    /// The point that the head nods about, in tracking space. Looking down hardly moves it.
    pub(crate) fn neck(&self) -> Vec3 {
        // The desktop's head turns on the spot.
        if self.desktop { self.head.position } else { self.head.to_world(NECK * self.world_scale) }
    }

    /// The player's size as a share of an adult's, going by the height of their eyes.
    pub(crate) fn body_size(&self) -> f32 {
        (self.eye_level() / (Settings::DEFAULT.eye_height * self.world_scale)).clamp(SMALLEST_BODY, 1.0)
    }

    /// The head's pose if it is plausible, else what is wrong with it.
    pub fn check_head(&self, pose: Option<Pose>) -> Result<Pose, &'static str> {
        checks::head(pose, self.world_scale)
    }

    /// A hand's pose if it is plausible, else what is wrong with it.
    pub fn check_hand(&self, pose: Option<Pose>) -> Result<Pose, &'static str> {
        checks::hand(pose, self.head.position, self.world_scale)
    }

    fn update_actions(&mut self, frame: &InputFrame) {
        self.just_disabled = frame.disabled && !self.disabled;
        self.disabled = frame.disabled;
        self.actions.update(frame);
        let counts = |action| self.actions.get(action).button.held;
        self.teleport = frame.teleport && counts(Action::Teleport);
        self.tug = frame.tug && counts(Action::Tug);
        self.crouch = frame.crouch && counts(Action::Crouch);
    }

    /// Returns how far the head's pose has shifted, for whatever reason.
    fn update_head(&mut self, frame: &InputFrame, real_dt: f32, report: &mut dyn FnMut(Warning)) -> Vec3 {
        let checked = self.check_head(frame.head);
        let shift =
            checked.ok().filter(|_| self.head_seen).map_or(Vec3::ZERO, |head| head.position - self.head.position);
        match checked {
            Ok(head) => {
                self.new_space |= !std::mem::replace(&mut self.head_seen, true);
                self.head = head;
            }
            Err(fault) if (self.head_seen && !self.away) || fault != LOST => {
                report(Warning::Pose { tracker: "head", fault });
            }
            Err(_) => {}
        }
        if self.new_space {
            self.head_filter.restart();
        }
        let reading = Reading { pose: self.unscaled(self.head), guessed: frame.head_guessed, timing: frame.timing };
        self.head_motion = self.head_filter.update(reading, real_dt).scaled(self.world_scale);

        let recenters = self.recentering.update(frame, &self.head_motion, real_dt);
        self.face_forward = recenters && self.recentering.faces_forward();
        self.new_space |= recenters;
        shift
    }

    fn update_hand(
        &mut self,
        side: Side,
        frame: &InputFrame,
        head_shift: Vec3,
        real_dt: f32,
        report: &mut dyn FnMut(Warning),
    ) {
        let input = &frame.hands[side.index()];
        let mut hand = self.hands[side.index()];
        let grip_pose = self.check_hand(input.grip_pose);
        let was_tracked = std::mem::replace(&mut hand.tracked, grip_pose.is_ok());
        match grip_pose {
            Ok(pose) => (hand.grip_pose, hand.aim_pose) = (pose, self.check_hand(input.aim_pose).unwrap_or(pose)),
            Err(fault) => {
                if (was_tracked && !self.away) || fault != LOST {
                    report(Warning::Pose { tracker: ["left hand", "right hand"][side.index()], fault });
                }
                // A lost hand goes along with the head, or it would be left behind in the room.
                hand.grip_pose.position += head_shift;
                hand.aim_pose.position += head_shift;
            }
        }

        let reading = Reading { pose: self.unscaled(hand.grip_pose), guessed: input.guessed, timing: frame.timing };
        let filter = &mut self.hand_filters[side.index()];
        hand.restarted = self.new_space || (hand.tracked && !was_tracked);
        if hand.restarted || !hand.tracked {
            filter.restart();
        }
        hand.motion = filter.update(reading, real_dt).scaled(self.world_scale);
        hand.jumped = hand.restarted || hand.motion.leap > SMALLEST_JUMP;
        (hand.guessed, hand.busy) = (hand.tracked && input.guessed, input.busy);
        self.hands[side.index()] = hand;
    }

    fn unscaled(&self, pose: Pose) -> Pose {
        Pose::new(pose.position / self.world_scale, pose.rotation)
    }
}

fn past_dead_zone(stick: Vec2, settings: &Settings) -> Vec2 {
    stick.normalize_or_zero() * crate::math::ramp(stick.length(), settings.move_dead_zone, 1.0)
}
