//! Whether the player means to duck or to sprint.

use super::duck::Duck;
use crate::settings::{Action, SprintStyle};
use crate::tick::Tick;

/// A press of up to this many seconds is a tap.
const LONGEST_TAP: f32 = 0.3;
/// A sprint that was switched on ends after this many seconds of standing still. It leaves time to click a pad's
/// centre and then push it.
const LONGEST_REST: f32 = 0.6;

/// It is kept up only in a game that has slides or sprints.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stance {
    /// The real seconds for which the player has been ducked, really or by button.
    pub ducked_for: Option<f32>,
    pub is_sprinting: bool,
    duck: Duck,
    sprint: SprintButton,
}

impl Stance {
    /// `lowered` is how far a virtual crouch has taken the view down.
    pub fn update(&mut self, tick: &Tick, lowered: f32, stands_still: bool) {
        let (controls, abilities, dt) = (tick.controls, tick.abilities, tick.real_dt);
        if !(abilities.can_slide || abilities.can_sprint) {
            return *self = Self::default();
        }
        let is_held = |action| controls.actions.get(action).button.held;
        self.duck.update(controls, tick.tuning.duck_depth, lowered, dt);
        let is_ducked = self.duck.is_on || is_held(Action::Crouch);
        self.ducked_for = is_ducked.then(|| self.ducked_for.map_or(0.0, |seconds| seconds + dt));

        if controls.just_disabled || !abilities.can_sprint {
            self.sprint = SprintButton::default();
        }
        let asked = self.sprint.update(is_held(Action::Sprint), tick.settings.sprint_style, stands_still, dt);
        self.is_sprinting = asked && abilities.can_sprint && !is_ducked;
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct SprintButton {
    latched: bool,
    held_for: Option<f32>,
    rested_for: f32,
}

impl SprintButton {
    /// Returns whether the player asks to sprint.
    fn update(&mut self, held: bool, style: SprintStyle, stands_still: bool, dt: f32) -> bool {
        let before = self.held_for;
        self.held_for = held.then(|| before.unwrap_or(0.0) + dt);
        self.rested_for = if stands_still && !held { self.rested_for + dt } else { 0.0 };
        self.latched = self.rested_for < LONGEST_REST
            && match (style, before, held) {
                (SprintStyle::Hold, ..) => false,
                (SprintStyle::Toggle, None, true) => !self.latched,
                (SprintStyle::Auto, Some(seconds), false) => !self.latched && seconds <= LONGEST_TAP,
                _ => self.latched,
            };
        self.latched || (held && style != SprintStyle::Toggle)
    }
}
