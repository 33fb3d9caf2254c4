//! What the devices say of each action in one tick.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::settings::{Action, ActionError, ActionName, MAX_CUSTOM_ACTIONS};

/// One action's button in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ActionInput {
    /// The button is past its threshold.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub pressed: bool,
    /// How far it is pressed, from 0 to 1.
    pub strength: f32,
    /// The press is meant for something else, such as a menu.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub consumed: bool,
    /// Game code supplies it, so it counts even while the player's input is off.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub injected: bool,
}

/// Every action's input, with no heap. A file holds it as a map from names, without the idle actions.
#[derive(Clone, Copy, Debug, Default)]
pub struct ActionInputs {
    built_in: [ActionInput; Action::BUILT_IN.len()],
    custom: [(ActionName, ActionInput); MAX_CUSTOM_ACTIONS],
    custom_count: usize,
}

impl ActionInputs {
    /// An action that was never set is idle.
    pub fn get(&self, action: Action) -> ActionInput {
        match action.index() {
            Ok(index) => self.built_in[index],
            Err(name) => self.custom().iter().find(|entry| entry.0 == name).map(|entry| entry.1).unwrap_or_default(),
        }
    }

    /// Keeps `input`, with its strength brought into range. Returns false if there is no room for another custom action.
    pub fn set(&mut self, action: Action, input: ActionInput) -> bool {
        let strength = if input.strength.is_nan() { 0.0 } else { input.strength.clamp(0.0, 1.0) };
        let input = ActionInput { strength, ..input };
        match action.index() {
            Ok(index) => self.built_in[index] = input,
            Err(name) => match self.custom().iter().position(|entry| entry.0 == name) {
                Some(index) => self.custom[index].1 = input,
                None if input == ActionInput::default() => {}
                None if self.custom_count == MAX_CUSTOM_ACTIONS => return false,
                None => {
                    self.custom[self.custom_count] = (name, input);
                    self.custom_count += 1;
                }
            },
        }
        true
    }

    /// Adds another button of `action`. One that is down wins, then one that is not consumed, then the stronger.
    pub fn merge(&mut self, action: Action, input: ActionInput) {
        let rank = |input: ActionInput| (input.pressed, input.strength > 0.0 && !input.consumed, input.strength);
        if rank(input) > rank(self.get(action)) {
            self.set(action, input);
        }
    }

    /// Adds the presses of an `earlier` reading that this one lacks, so that a short tap is not lost.
    pub fn add_presses_of(&mut self, earlier: &Self) {
        for (action, input) in earlier.active() {
            if input.pressed && !self.get(action).pressed {
                self.set(action, input);
            }
        }
    }

    /// The actions that are not idle.
    pub fn active(&self) -> impl Iterator<Item = (Action, ActionInput)> {
        let built_in = Action::BUILT_IN.iter().zip(&self.built_in).map(|(&action, &input)| (action, input));
        let custom = self.custom().iter().map(|&(name, input)| (Action::Custom(name), input));
        built_in.chain(custom).filter(|(_, input)| *input != ActionInput::default())
    }

    /// Whether every action is idle.
    pub fn is_idle(&self) -> bool {
        self.active().next().is_none()
    }

    fn custom(&self) -> &[(ActionName, ActionInput)] {
        &self.custom[..self.custom_count]
    }
}

/// The order in which custom actions were set does not count.
impl PartialEq for ActionInputs {
    fn eq(&self, other: &Self) -> bool {
        self.active().count() == other.active().count()
            && self.active().all(|(action, input)| other.get(action) == input)
    }
}

impl Serialize for ActionInputs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.active().map(|(action, input)| (action.name().to_owned(), input)))
    }
}

impl<'de> Deserialize<'de> for ActionInputs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut inputs = Self::default();
        for (name, input) in BTreeMap::<String, ActionInput>::deserialize(deserializer)? {
            if !inputs.set(Action::parse(&name).map_err(de::Error::custom)?, input) {
                return Err(de::Error::custom(ActionError::TooMany(name)));
            }
        }
        Ok(inputs)
    }
}
