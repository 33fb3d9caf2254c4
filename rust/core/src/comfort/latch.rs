//! Buttons that stay down by themselves: toggled grapples, and ropes and holds across a break in play.

use crate::input::{InputFrame, Side};
use crate::settings::Action;

/// Pushed forward by more than this, the turn stick may be aiming a teleport.
const AIMING: f32 = 0.3;

/// What one hand has hold of.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holding {
    /// Its hook is flying out, or attached.
    pub rope: bool,
    /// It grips a climbing hold, or a prop.
    pub grip: bool,
}

/// One real button in one tick, and what decides whether it counts.
#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    down: bool,
    /// Its hand works a menu.
    busy: bool,
    away: bool,
    disabled: bool,
    injected: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Latch {
    last: Option<Sample>,
    /// From a break until the next press, the real button is ignored.
    frozen: bool,
}

impl Latch {
    /// Returns whether the button has just been pressed.
    fn update(&mut self, now: Sample) -> bool {
        let Some(last) = self.last.replace(now) else {
            self.frozen = now.away || (now.disabled && !now.injected);
            return false;
        };
        let was_muted = last.disabled && !last.injected;
        let (was_down, ignored) = if now.injected {
            // A script that takes a button over starts afresh, whatever the player was doing with it.
            self.frozen &= !was_muted;
            (last.down && !was_muted, now.away)
        } else {
            // The first tick with input on is ignored too, so that a button that is still down does not fire.
            (last.down, now.away || now.disabled || last.disabled)
        };
        // A button that is down when play resumes was pressed for something else, such as a menu.
        let pressed = now.down && !was_down && !last.away && !ignored && !now.busy;
        self.frozen = ignored || (self.frozen && !pressed);
        pressed
    }

    /// Down while the button is, or while frozen with something in hand.
    fn hold(&mut self, now: Sample, holding: bool) -> bool {
        // A script that stops injecting a press has let go, though the player's input is still off.
        let script_let_go =
            now.disabled && !now.injected && self.last.is_some_and(|last| last.injected && last.disabled);
        self.update(now);
        if self.frozen { holding && !script_let_go } else { now.down }
    }

    /// Each press takes hold or lets go.
    fn toggle(&mut self, now: Sample, holding: bool) -> bool {
        holding != self.update(now)
    }
}

/// Turns the real buttons into the ones that the grapples, hands and body act on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Latches {
    triggers: [Latch; 2],
    grips: [Latch; 2],
    jump: Latch,
    stomp: Latch,
    teleport_stick: Latch,
}

impl Latches {
    /// `real` with its buttons latched. [`InputFrame::action`] still gives the real ones.
    pub fn apply(&mut self, real: &InputFrame, holding: [Holding; 2], toggle_grapple: bool) -> InputFrame {
        let (mut frame, away, disabled) = (real.with_buttons_in_actions(), real.away, real.disabled);
        let sample = |action: Action, down: bool, busy: bool| Sample {
            down,
            busy,
            away,
            disabled,
            injected: real.actions.get(action).injected,
        };
        let read_trigger = if toggle_grapple { Latch::toggle } else { Latch::hold };
        for (side, hand) in Side::BOTH.into_iter().zip(&mut frame.hands) {
            let index = side.index();
            let trigger = sample(Action::fire(side), hand.trigger, hand.busy);
            hand.trigger = read_trigger(&mut self.triggers[index], trigger, holding[index].rope);
            hand.grip = self.grips[index].hold(sample(Action::grip(side), hand.grip, hand.busy), holding[index].grip);
            if away {
                (hand.grip_pose, hand.aim_pose, hand.busy) = (None, None, true);
            }
        }
        frame.jump = self.jump.hold(sample(Action::Jump, frame.jump, false), false);
        frame.stomp = self.stomp.hold(sample(Action::Stomp, frame.stomp, false), false);

        // A stick that is still forward when input comes back must not teleport as it is let go.
        let down = frame.turn_stick.y > AIMING;
        let push = Sample { down, disabled, injected: frame.turn_injected, ..Sample::default() };
        if !self.teleport_stick.hold(push, false) && down {
            frame.turn_stick.y = 0.0;
        }
        if away {
            (frame.move_stick, frame.turn_stick, frame.teleport) = Default::default();
        }
        frame
    }
}
