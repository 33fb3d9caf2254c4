//! The settings in force, and which of them the player chose.

use serde_json::{Map, Value as Json, json};

use super::action::{Action, ActionError};
use super::bindings::{Bindings, CustomAction, Device, InputExists, resolve_hand};
use super::file::number_in;
use super::{Controller, Field, Kind, Problem, Settings, Value};

const BINDINGS: &str = "bindings";

/// Values come from the game's code or from the player. The latest is in force; only the player's are saved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    values: Settings,
    bindings: Bindings,
    game_values: Settings,
    game_bindings: Bindings,
    /// What the file holds: the player's choices, including those for keys and actions that this run doesn't know.
    saved: Map<String, Json>,
}

impl Profile {
    /// The settings in force.
    pub fn values(&self) -> &Settings {
        &self.values
    }

    /// The actions and bindings in force.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// The inputs that do `action` for a player who holds `controller`.
    pub fn inputs(&self, device: Device, action: Action, controller: Controller) -> Vec<String> {
        self.bindings.inputs(device, action, self.values.layout(controller))
    }

    /// What the file should hold.
    pub fn saved(&self) -> &Map<String, Json> {
        &self.saved
    }

    /// A change by the game's code.
    pub fn set(&mut self, field: &Field, value: Value) -> Result<(), Problem> {
        field.assign(&mut self.game_values, value).and(field.assign(&mut self.values, value))
    }

    /// A value that the player is trying out, as while dragging a slider.
    pub fn preview(&mut self, field: &Field, value: Value) -> Result<(), Problem> {
        field.assign(&mut self.values, value)
    }

    /// A change by the player.
    pub fn choose(&mut self, field: &Field, value: Value) -> Result<(), Problem> {
        let outcome = field.assign(&mut self.values, value);
        if !matches!(outcome, Err(Problem::Refused { .. })) {
            let saved = match (field.get)(&self.values) {
                Value::Flag(flag) => json!(flag),
                // By way of text, so that 0.15 is not saved as 0.15000000596.
                Value::Number(number) => json!(number.to_string().parse::<f64>().unwrap_or_default()),
                Value::Choice(name) => json!(name),
            };
            self.saved.insert(field.name.into(), saved);
        }
        outcome
    }

    /// A change by the game's code. Returns what it had to refuse.
    pub fn set_inputs(
        &mut self,
        device: Device,
        action: Action,
        inputs: Vec<String>,
        exists: InputExists,
    ) -> Vec<Problem> {
        let mut problems = Vec::new();
        if let Some(inputs) = usable(device, action, inputs, exists, &mut problems) {
            self.game_bindings.set(device, action, inputs.clone());
            self.bindings.set(device, action, inputs);
        }
        problems
    }

    /// A change by the player, who holds `controller`. If it is refused, nothing changes.
    pub fn choose_input(
        &mut self,
        device: Device,
        action: Action,
        input: &str,
        controller: Controller,
        exists: InputExists,
    ) -> Result<(), Problem> {
        let layout = self.values.layout(controller);
        if !(exists(device, input) && layout.has(device, input)) {
            return Err(no_such_input(device, action, input));
        }
        let changes = self.bindings.changes_to_rebind(device, action, input, layout);
        let changes = changes.ok_or(Problem::MenuUnbound { device: device.name() })?;
        for (action, inputs) in changes {
            let devices = as_object(self.saved.entry(BINDINGS).or_insert(Json::Null));
            as_object(&mut devices[device.name()])[action.name()] = json!(inputs);
            self.bindings.set(device, action, inputs);
        }
        Ok(())
    }

    /// Drops the player's choices, back to the game's values.
    pub fn reset(&mut self) {
        self.values = self.game_values;
        self.saved.retain(|key, _| Settings::field(key).is_err());
        self.reset_bindings();
    }

    /// Drops the player's bindings, back to the game's.
    pub fn reset_bindings(&mut self) {
        self.bindings = self.game_bindings.clone();
        self.saved.remove(BINDINGS);
    }

    /// Puts a file's choices in place of the player's present ones.
    pub fn load(&mut self, saved: Map<String, Json>, exists: InputExists) -> Vec<Problem> {
        self.reset();
        let mut problems = Vec::new();
        for field in Settings::FIELDS {
            let outcome = match saved.get(field.name) {
                None => Ok(()),
                Some(Json::Bool(flag)) => self.preview(field, Value::Flag(*flag)),
                Some(Json::String(name)) if matches!(field.kind, Kind::Choice(_)) => {
                    self.preview(field, Value::Choice(name))
                }
                Some(other) => match number_in(other) {
                    Some(number) => self.preview(field, Value::Number(number as f32)),
                    None => Err(field.refuse(other)),
                },
            };
            problems.extend(outcome.err());
        }
        self.saved = saved;
        for action in self.bindings.actions().collect::<Vec<_>>() {
            self.load_bindings(action, exists, &mut problems);
        }
        self.check_saved_bindings(&mut problems);
        problems
    }

    /// Adds a game's action, with the player's saved bindings for it. Adding it again replaces only its label and
    /// defaults. Returns the inputs that it had to ignore.
    pub fn add_action(&mut self, mut custom: CustomAction, exists: InputExists) -> Result<Vec<Problem>, ActionError> {
        let (action, mut problems) = (custom.name.action(), Vec::new());
        custom.defaults.retain(|(device, input)| {
            let is_known = exists(*device, &resolve_hand(input, self.values.dominant_side()));
            problems.extend((!is_known).then(|| no_such_input(*device, action, input)));
            is_known
        });
        self.game_bindings.add(custom.clone())?;
        if self.bindings.add(custom)? {
            self.load_bindings(action, exists, &mut problems);
        }
        Ok(problems)
    }

    /// Says which of [`Action::OPTIONAL`] the game has the moves for. Returns the saved inputs that it had to ignore.
    pub fn offer(&mut self, actions: Vec<Action>, exists: InputExists) -> Vec<Problem> {
        let (known, mut problems) = (self.bindings.actions().collect::<Vec<_>>(), Vec::new());
        for &action in actions.iter().filter(|action| !known.contains(action)) {
            self.load_bindings(action, exists, &mut problems);
        }
        (self.game_bindings.offered, self.bindings.offered) = (actions.clone(), actions);
        problems
    }

    fn check_saved_bindings(&self, problems: &mut Vec<Problem>) {
        let Some(devices) = self.saved.get(BINDINGS) else { return };
        if !devices.is_object() {
            problems.push(refused(BINDINGS.into(), "an object", devices));
        }
        for device in Device::ALL.map(Device::name) {
            if let Some(actions) = devices.get(device).filter(|actions| !actions.is_object()) {
                problems.push(refused(format!("{BINDINGS}.{device}"), "an object", actions));
            }
        }
    }

    fn load_bindings(&mut self, action: Action, exists: InputExists, problems: &mut Vec<Problem>) {
        for device in Device::ALL {
            let saved = self.saved.get(BINDINGS).and_then(|devices| devices.get(device.name())?.get(action.name()));
            let Some(saved) = saved else { continue };
            match serde_json::from_value(saved.clone()) {
                Ok(inputs) => {
                    if let Some(inputs) = usable(device, action, inputs, exists, problems) {
                        self.bindings.set(device, action, inputs);
                    }
                }
                Err(_) => {
                    let path = format!("{BINDINGS}.{}.{}", device.name(), action.name());
                    problems.push(refused(path, "a list of names", saved));
                }
            }
        }
    }
}

fn refused(name: String, expected: &str, given: &Json) -> Problem {
    Problem::Refused { name, expected: expected.into(), given: given.to_string() }
}

/// Those of `inputs` that exist. `None` if the action should keep the binding that it has.
fn usable(
    device: Device,
    action: Action,
    inputs: Vec<String>,
    exists: InputExists,
    problems: &mut Vec<Problem>,
) -> Option<Vec<String>> {
    if inputs.is_empty() && action == Action::Menu {
        problems.push(Problem::MenuUnbound { device: device.name() });
        return None;
    }
    let (known, unknown): (Vec<_>, Vec<_>) = inputs.into_iter().partition(|input| exists(device, input));
    problems.extend(unknown.iter().map(|input| no_such_input(device, action, input)));
    (unknown.is_empty() || !known.is_empty()).then_some(known)
}

fn no_such_input(device: Device, action: Action, input: &str) -> Problem {
    Problem::NoSuchInput { action: action.name().into(), device: device.name(), input: input.into() }
}

fn as_object(json: &mut Json) -> &mut Json {
    if !json.is_object() {
        *json = json!({});
    }
    json
}
