//! The settings' actions, and the buttons that they are bound to.

use freerun_core::settings::{Action, ActionName, CustomAction, Device, Problem};
use godot::prelude::*;

use super::properties::FreerunSettings;
use crate::devices::{Controllers, PhysicalInput, action_map};

#[godot_api(secondary)]
impl FreerunSettings {
    /// Adds an action of the game's own, which the player can rebind in the menu under `label`. Read it with
    /// [method FreerunPlayer.is_action_pressed].
    ///
    /// `defaults` lists its inputs by device, as in
    /// `{"headset": ["dominant/by_button"], "keyboard": ["E"], "gamepad": ["D-pad Up"]}`. A headset's hand is `left`,
    /// `right`, `dominant` or `other`. Adding an action again replaces only its label and defaults.
    #[func]
    fn add_action(&mut self, action: StringName, label: GString, defaults: AnyDictionary) {
        let custom = match custom_action(&action, &label, &defaults) {
            Ok(custom) => custom,
            Err(why) => return godot_error!("FreerunSettings: {why}"),
        };
        self.change(|profile| {
            match profile.add_action(custom, &input_checker()) {
                Ok(problems) => warn_of(problems),
                Err(why) => godot_error!("FreerunSettings: {why}"),
            }
            Ok(())
        });
    }

    /// The inputs that do `action` on `device`: "headset", "keyboard" or "gamepad". The headset's depend on the
    /// kind of controller that the player holds.
    #[func]
    fn get_binding(&self, device: GString, action: GString) -> PackedStringArray {
        let controller = Controllers::find().kind();
        let inputs =
            self.find_binding(&device, &action).map(|(device, action)| self.profile.inputs(device, action, controller));
        inputs.iter().flatten().map(GString::from).collect()
    }

    /// What the player calls one of the inputs that [method get_binding] gives, such as "Left Y" for
    /// "left/by_button" on a Touch controller. The stick or pad is "left/primary". It is not translated.
    #[func]
    fn get_input_label(&self, device: GString, input: GString) -> GString {
        let source = device_named(&device).and_then(|device| PhysicalInput::named(device, &input.to_string()));
        source.map_or(input, |source| GString::from(&source.label(Controllers::find().kind())))
    }

    /// Sets the game's own inputs for `action` on `device`. They are not saved. An input that does not exist is
    /// refused with a warning, and so is leaving the menu with none.
    #[func]
    fn set_binding(&mut self, device: GString, action: GString, inputs: PackedStringArray) {
        if let Some((device, action)) = self.find_binding(&device, &action) {
            self.change(|profile| {
                let inputs = inputs.as_slice().iter().map(GString::to_string).collect();
                warn_of(profile.set_inputs(device, action, inputs, &input_checker()));
                Ok(())
            });
        }
    }

    /// Binds `action` to `input` as the player's own choice. An action that had `input` takes over the old
    /// inputs of this one. Returns false, changing nothing, if there is no such input or if the menu would lose a
    /// button for none.
    #[func]
    pub fn choose_binding(&mut self, device: GString, action: GString, input: GString) -> bool {
        let mut taken = false;
        if let Some((device, action)) = self.find_binding(&device, &action) {
            self.change(|profile| {
                let controller = Controllers::find().kind();
                match profile.choose_input(device, action, &input.to_string(), controller, &input_checker()) {
                    Ok(()) => taken = true,
                    // The menu tells the player; the game has done nothing wrong.
                    Err(Problem::MenuUnbound { .. }) => {}
                    Err(problem) => godot_warn!("FreerunSettings: {problem}"),
                }
                Ok(())
            });
        }
        taken
    }
}

impl FreerunSettings {
    /// Gives buttons to the optional `actions` of `player`, and takes back those of players that have left.
    pub(crate) fn offer(&mut self, player: InstanceId, actions: &[Action]) {
        let is_playing = |id| Gd::<Node>::try_from_instance_id(id).is_ok_and(|node| node.is_inside_tree());
        self.offers.retain(|&(id, _)| id != player && is_playing(id));
        self.offers.extend(actions.iter().map(|&action| (player, action)));
        let is_offered = |action: &Action| self.offers.iter().any(|(_, offered)| offered == action);
        let offered = Action::OPTIONAL.into_iter().filter(is_offered).collect();
        self.change(|profile| {
            warn_of(profile.offer(offered, &input_checker()));
            Ok(())
        });
    }

    /// Logs why, if there is no such device or it has no such action.
    fn find_binding(&self, device: &GString, action: &GString) -> Option<(Device, Action)> {
        let (device, bindings) = (device_named(device)?, self.profile.bindings());
        let known = bindings.find(&action.to_string()).filter(|&action| device.has_button_for(action));
        if known.is_none() {
            let actions = bindings.actions().filter(|&action| device.has_button_for(action));
            let names: Vec<_> = actions.map(|action| action.name().to_owned()).collect();
            godot_error!("FreerunSettings: the {} has no action \"{action}\"; use {}", device.name(), names.join(", "));
        }
        Some((device, known?))
    }
}

/// Says whether an input exists. It loads the action map at most once, however many names it is asked about.
pub(super) fn input_checker() -> impl Fn(Device, &str) -> bool {
    let map = action_map::ProjectInputs::default();
    move |device, name| PhysicalInput::exists(device, name, &map)
}

fn warn_of(problems: Vec<Problem>) {
    problems.iter().for_each(|problem| godot_warn!("FreerunSettings: {problem}"));
}

fn device_named(name: &GString) -> Option<Device> {
    parse_device(&name.to_string()).inspect_err(|why| godot_error!("FreerunSettings: {why}")).ok()
}

fn parse_device(name: &str) -> Result<Device, String> {
    Device::named(name).ok_or_else(|| format!("there is no device \"{name}\"; use headset, keyboard or gamepad"))
}

fn custom_action(action: &StringName, label: &GString, by_device: &AnyDictionary) -> Result<CustomAction, String> {
    let name = ActionName::new(&action.to_string()).map_err(|error| error.to_string())?;
    let mut defaults = Vec::new();
    for (device, inputs) in by_device.iter_shared() {
        let device = parse_device(&device.to_string()).map_err(|why| format!("can't add \"{action}\": {why}"))?;
        let names = names_in(&inputs).ok_or_else(|| {
            format!("can't add \"{action}\": its {} inputs must be a list of names, and are {inputs}", device.name())
        })?;
        defaults.extend(names.into_iter().map(|name| (device, name)));
    }
    let label = if label.is_empty() { GString::from(action).capitalize() } else { label.clone() };
    Ok(CustomAction { name, label: label.to_string(), defaults })
}

fn names_in(list: &Variant) -> Option<Vec<String>> {
    let is_text = |name: &Variant| matches!(name.get_type(), VariantType::STRING | VariantType::STRING_NAME);
    // The type is checked first, since gdext turns anything else into an empty `AnyArray`.
    match list.get_type() {
        VariantType::PACKED_STRING_ARRAY => {
            Some(list.try_to::<PackedStringArray>().ok()?.as_slice().iter().map(GString::to_string).collect())
        }
        VariantType::ARRAY => {
            list.try_to::<AnyArray>().ok()?.iter_shared().map(|name| is_text(&name).then(|| name.to_string())).collect()
        }
        _ => None,
    }
}
