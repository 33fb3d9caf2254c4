//! How the player flies a glide: with spread arms, or with a button, the gaze and the stick.

use glam::{Vec2, Vec3};

use super::Controls;
use crate::math::{ease, facing, flat, heading_of, ramp};
use crate::settings::Action;

/// On an adult, in metres: from the top of the spine down to the shoulders, and from there out to each one.
const SHOULDER_DROP: f32 = 0.13;
const SHOULDER_WIDTH: f32 = 0.18;
/// Arms stay spread until the hands are within this share of the span that opened them.
const CLOSES_AT: f32 = 0.7;
/// A pose must last this many seconds to open the wings or to close them. A sword stroke passes through it sooner.
const OPENING_SECONDS: f32 = 0.15;
const CLOSING_SECONDS: f32 = 0.1;
/// Wings do not open while the hands move faster than this, in m/s.
const FLAILING: f32 = 2.5;
/// Nor with the arms more than these degrees from level, or from square to the gaze.
const LARGEST_SLANT: f32 = 40.0;
const LARGEST_TWIST: f32 = 60.0;
/// The degrees at which a control starts to act, and acts fully. Nobody holds their arms quite level, and they tire.
const ARM_BANK: [f32; 2] = [5.0, 25.0];
const ARM_CLIMB: [f32; 2] = [8.0, 28.0];
const ARM_DIVE: [f32; 2] = [-22.0, -45.0];
const GAZE_CLIMB: [f32; 2] = [5.0, 30.0];
const GAZE_DIVE: [f32; 2] = [-15.0, -55.0];
/// The time constant, in seconds, that takes tremor and glitches out of the steering.
const SMOOTHING: f32 = 0.1;

/// What the player asks of a glide.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wings {
    pub are_open: bool,
    /// From -1 to 1, to the left.
    pub bank: f32,
    /// From -1, a dive, to 1, pulling up.
    pub pitch: f32,
    /// The way that the player faces, in tracking space.
    pub heading: f32,
    are_spread: bool,
    /// For how many seconds the arms have disagreed with `are_spread`.
    doubted: f32,
    /// The stick has been at rest in this glide. One that is still held from the run-up does not dive.
    stick_is_free: bool,
}

/// The two arms as one wing, in real metres and degrees.
struct Arms {
    span: f32,
    /// Positive when the left hand is the lower.
    roll: f32,
    /// Of the arms, above the shoulders.
    elevation: f32,
    heading: f32,
}

impl Arms {
    fn of(controls: &Controls) -> Self {
        let (scale, size) = (controls.world_scale, controls.body_size());
        let [left, right] = controls.hands.map(|hand| (hand.grip_pose.position - controls.neck()) / scale);
        let (across, middle) = (right - left, left.midpoint(right));
        let reach = (across.length() / 2.0 - SHOULDER_WIDTH * size).hypot(flat(middle).length());
        Self {
            span: across.length(),
            roll: across.y.atan2(flat(across).length()).to_degrees(),
            elevation: (middle.y + SHOULDER_DROP * size).atan2(reach).to_degrees(),
            heading: heading_of(Vec3::Y.cross(across)),
        }
    }
}

impl Wings {
    /// Arms count as spread with the hands `span` metres apart, on an adult.
    pub fn update(&mut self, controls: &Controls, span: f32, is_standing: bool, is_gliding: bool, dt: f32) {
        let arms = Arms::of(controls);
        self.judge_spread(controls, &arms, span * controls.body_size(), is_standing, dt);
        self.stick_is_free = is_gliding && (self.stick_is_free || controls.move_stick == Vec2::ZERO);
        let by_button = controls.actions.get(Action::Glide).button.held;
        self.are_open = self.are_spread || by_button;

        let between = |degrees: f32, [from, to]: [f32; 2]| ramp(degrees, from, to);
        let (bank, pitch) = if by_button {
            let stick = if self.stick_is_free { controls.move_stick } else { Vec2::ZERO };
            let gaze = controls.head.forward().y.clamp(-1.0, 1.0).asin().to_degrees();
            self.heading = controls.head.heading();
            (-stick.x, (between(gaze, GAZE_CLIMB) - between(gaze, GAZE_DIVE) - stick.y).clamp(-1.0, 1.0))
        } else if self.are_spread && self.doubted == 0.0 && controls.hands.iter().all(|hand| hand.tracked) {
            self.heading = arms.heading;
            let pitch = between(arms.elevation, ARM_CLIMB) - between(arms.elevation, ARM_DIVE);
            (between(arms.roll.abs(), ARM_BANK) * arms.roll.signum(), pitch)
        } else {
            // With a hand out of sight, the flight goes straight on.
            if controls.new_space {
                self.heading = controls.head.heading();
            }
            (0.0, 0.0)
        };
        self.bank += (bank - self.bank) * ease(dt, SMOOTHING);
        self.pitch += (pitch - self.pitch) * ease(dt, SMOOTHING);
    }

    fn judge_spread(&mut self, controls: &Controls, arms: &Arms, span: f32, is_standing: bool, dt: f32) {
        if controls.desktop || controls.disabled {
            return (self.are_spread, self.doubted) = (false, 0.0);
        }
        let are_tracked = controls.hands.iter().all(|hand| hand.tracked);
        let differs = if !self.are_spread {
            let is_calm = |velocity: Vec3| velocity.length() < FLAILING * controls.world_scale;
            are_tracked
                && arms.span > span
                && arms.roll.abs().max(arms.elevation.abs()) < LARGEST_SLANT
                && facing(arms.heading).dot(facing(controls.head.heading())) > LARGEST_TWIST.to_radians().cos()
                && controls.hands.iter().all(|hand| !hand.busy && is_calm(hand.motion.velocity.linear))
        } else if are_tracked && controls.hands.iter().all(|hand| !hand.guessed) {
            arms.span < CLOSES_AT * span
        } else {
            // A headset often loses sight of hands that are out to the sides, which must not drop the player.
            is_standing
        };
        self.doubted = if differs { self.doubted + dt } else { 0.0 };
        if self.doubted >= if self.are_spread { CLOSING_SECONDS } else { OPENING_SECONDS } {
            (self.are_spread, self.doubted) = (!self.are_spread, 0.0);
        }
    }
}
