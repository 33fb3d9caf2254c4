//! Actions as a game reads them: with edges, and without the presses that were meant for something else.

use arrayvec::ArrayVec;

use super::{ActionInput, Button};
use crate::input::InputFrame;
use crate::settings::{Action, MAX_CUSTOM_ACTIONS};

/// Below this strength an analog button has come all the way back.
const AT_REST: f32 = 0.1;

/// One action in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ActionState {
    /// Whether it is down, and its edges.
    pub button: Button,
    /// How far it is pressed, from 0 to 1. It rises before the button counts as down.
    pub strength: f32,
    /// This press does not count. The button has to come up first.
    press_ignored: bool,
    /// Nor does the rest of that press's travel, or a trigger would give a blip as it is let go.
    travel_ignored: bool,
}

/// The reasons for which a whole frame's buttons may not count.
#[derive(Clone, Copy, Debug, Default)]
struct Interruption {
    away: bool,
    disabled: bool,
}

impl Interruption {
    fn hides(self, input: ActionInput) -> bool {
        self.away || (self.disabled && !input.injected)
    }
}

impl ActionState {
    fn update(&mut self, input: ActionInput, now: Interruption, before: Interruption) {
        if input.injected && before.disabled {
            // What was ignored was the player's press, and not the script's.
            (self.press_ignored, self.travel_ignored) = (false, false);
        }
        // A button that is down in the first tick after an interruption was pressed during it.
        let ignored = input.consumed || now.hides(input) || before.hides(input);
        self.press_ignored = input.pressed && (ignored || self.press_ignored);
        self.button.update(input.pressed && !self.press_ignored);
        self.travel_ignored = !self.button.held && input.strength >= AT_REST && (ignored || self.travel_ignored);
        self.strength = if ignored || self.press_ignored || self.travel_ignored { 0.0 } else { input.strength };
    }
}

/// The state of every action, built-in and custom.
#[derive(Clone, Debug, Default)]
pub struct ActionStates {
    built_in: [ActionState; Action::BUILT_IN.len()],
    /// Those that are not idle: at most one frame's, and the last frame's that have just been released.
    custom: ArrayVec<(Action, ActionState), { 2 * MAX_CUSTOM_ACTIONS }>,
    last: Interruption,
}

impl ActionStates {
    /// An action that no frame has named is idle.
    pub fn get(&self, action: Action) -> ActionState {
        match action.index() {
            Ok(index) => self.built_in[index],
            Err(_) => self.custom.iter().find(|entry| entry.0 == action).map(|entry| entry.1).unwrap_or_default(),
        }
    }

    /// Takes in a tick. An edge lasts until the next call.
    pub fn update(&mut self, frame: &InputFrame) {
        let now = Interruption { away: frame.away, disabled: frame.disabled };
        let before = std::mem::replace(&mut self.last, now);
        for (&action, state) in Action::BUILT_IN.iter().zip(&mut self.built_in) {
            state.update(frame.action(action), now, before);
        }
        self.custom.retain(|(action, state)| {
            state.update(frame.action(*action), now, before);
            *state != ActionState::default()
        });
        for (action, _) in frame.actions.active().filter(|(action, _)| matches!(action, Action::Custom(_))) {
            if self.custom.iter().all(|entry| entry.0 != action) {
                let mut state = ActionState::default();
                state.update(frame.action(action), now, before);
                self.custom.try_push((action, state)).ok();
            }
        }
    }
}
