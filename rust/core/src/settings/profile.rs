//! The settings in force, and which of them the player chose.

use serde_json::{Map, Value as Json, json};

use super::file::number_in;
use super::{Action, Bindings, Controller, Device, Field, IsReal, Kind, Problem, Settings, Value};

const BINDINGS: &str = "bindings";

/// Values come from the game's code or from the player. The latest is in force; only the player's are saved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    values: Settings,
    bindings: Bindings,
    game_values: Settings,
    game_bindings: Bindings,
    /// What the file holds: the player's choices, and keys that this version doesn't know.
    saved: Map<String, Json>,
}

impl Profile {
    pub fn values(&self) -> &Settings {
        &self.values
    }

    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    pub fn inputs(&self, device: Device, action: Action, controller: Controller) -> Vec<String> {
        self.bindings.inputs(device, action, self.values.layout(controller))
    }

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
    pub fn set_inputs(&mut self, device: Device, action: Action, inputs: Vec<String>, is_real: IsReal) -> Vec<Problem> {
        let mut problems = Vec::new();
        if let Some(inputs) = usable(device, action, inputs, is_real, &mut problems) {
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
        is_real: IsReal,
    ) -> Result<(), Problem> {
        let layout = self.values.layout(controller);
        if !(is_real(device, input) && layout.has(device, input)) {
            return Err(no_such_input(device, action, input));
        }
        let changes = self.bindings.rebound(device, action, input, layout);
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

    pub fn reset_bindings(&mut self) {
        self.bindings = self.game_bindings.clone();
        self.saved.remove(BINDINGS);
    }

    /// Puts a file's choices in place of the player's present ones.
    pub fn load(&mut self, saved: Map<String, Json>, is_real: IsReal) -> Vec<Problem> {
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
        if let Some(bindings) = saved.get(BINDINGS) {
            self.load_bindings(bindings, is_real, &mut problems);
        }
        self.saved = saved;
        problems
    }

    fn load_bindings(&mut self, devices: &Json, is_real: IsReal, problems: &mut Vec<Problem>) {
        let refused = |name: String, expected: &str, given: &Json| Problem::Refused {
            name,
            expected: expected.into(),
            given: given.to_string(),
        };
        if !devices.is_object() {
            return problems.push(refused(BINDINGS.into(), "an object", devices));
        }
        for device in Device::ALL {
            let Some(actions) = devices.get(device.name()) else { continue };
            let path = format!("{BINDINGS}.{}", device.name());
            if !actions.is_object() {
                problems.push(refused(path.clone(), "an object", actions));
            }
            for &action in Action::ALL {
                let Some(inputs) = actions.get(action.name()) else { continue };
                match serde_json::from_value(inputs.clone()) {
                    Ok(inputs) => {
                        if let Some(inputs) = usable(device, action, inputs, is_real, problems) {
                            self.bindings.set(device, action, inputs);
                        }
                    }
                    Err(_) => problems.push(refused(format!("{path}.{}", action.name()), "a list of names", inputs)),
                }
            }
        }
    }
}

/// Those of `inputs` that are real. `None` if the action should keep the binding that it has.
fn usable(
    device: Device,
    action: Action,
    inputs: Vec<String>,
    is_real: IsReal,
    problems: &mut Vec<Problem>,
) -> Option<Vec<String>> {
    if inputs.is_empty() && action == Action::Menu {
        problems.push(Problem::MenuUnbound { device: device.name() });
        return None;
    }
    let (real, unreal): (Vec<_>, Vec<_>) = inputs.into_iter().partition(|input| is_real(device, input));
    problems.extend(unreal.iter().map(|input| no_such_input(device, action, input)));
    (unreal.is_empty() || !real.is_empty()).then_some(real)
}

fn no_such_input(device: Device, action: Action, input: &str) -> Problem {
    Problem::NoSuchInput { action: action.name(), device: device.name(), input: input.into() }
}

fn as_object(json: &mut Json) -> &mut Json {
    if !json.is_object() {
        *json = json!({});
    }
    json
}
