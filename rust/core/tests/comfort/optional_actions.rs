//! The buttons of sprinting and gliding, which only some games have.

use freerun_core::settings::Controller::Unknown;
use freerun_core::settings::Device::Keyboard;
use freerun_core::settings::{Action, ActionName, Controller, CustomAction, Device, Profile, Settings, Value};
use serde_json::json;

fn offer(profile: &mut Profile) {
    assert_eq!(profile.offer(Action::OPTIONAL.into(), &|_, _| true), []);
}

fn load(profile: &mut Profile, keyboard: serde_json::Value) {
    let saved = json!({"version": 1, "bindings": {"keyboard": keyboard}});
    assert_eq!(profile.load(saved.as_object().unwrap().clone(), &|_, _| true), []);
}

fn keys(profile: &Profile) -> [String; 3] {
    [Action::Sprint, Action::GripLeft, Action::GripRight]
        .map(|action| profile.inputs(Keyboard, action, Unknown).concat())
}

#[test]
fn on_every_controller_sprint_has_a_button_of_its_own_and_no_action_loses_its_last() {
    for (hand, swapped) in [("left", false), ("left", true), ("right", false), ("right", true)] {
        let mut before = Profile::default();
        before.set(Settings::field("dominant_hand").unwrap(), Value::Choice(hand)).unwrap();
        before.set(Settings::field("swap_sticks").unwrap(), Value::Flag(swapped)).unwrap();
        let mut after = before.clone();
        offer(&mut after);
        for (controller, device) in
            Controller::ALL.into_iter().flat_map(|kind| Device::ALL.map(|device| (kind, device)))
        {
            let sprint = after.inputs(device, Action::Sprint, controller);
            assert_eq!(sprint.len(), 1);
            for action in before.bindings().actions() {
                let [had, has] = [&before, &after].map(|profile| profile.inputs(device, action, controller));
                assert!(had.is_empty() == has.is_empty() && !has.contains(&sprint[0]), "{action:?} on {controller:?}");
            }
        }
    }
}

#[test]
fn a_new_default_gives_way_to_a_saved_binding_and_comes_back_after_a_reset() {
    let mut profile = Profile::default();
    load(&mut profile, json!({"stomp": ["Shift"], "jump": ["E"]}));
    offer(&mut profile);
    assert_eq!(keys(&profile), ["V", "R", "R"]);
    profile.reset();
    assert_eq!(keys(&profile), ["Shift", "E", "E"]);
}

#[test]
fn a_saved_sprint_key_applies_whether_the_file_or_the_move_comes_first() {
    let [mut file_first, mut move_first] = [Profile::default(), Profile::default()];
    load(&mut file_first, json!({"sprint": ["X"]}));
    offer(&mut file_first);
    offer(&mut move_first);
    load(&mut move_first, json!({"sprint": ["X"]}));
    assert_eq!(file_first, move_first);
    assert_eq!(keys(&file_first), ["X", "E", "E"]);
}

#[test]
fn a_games_own_sprint_keeps_its_label_its_defaults_and_its_saved_keys() {
    let mut profile = Profile::default();
    let name = ActionName::new("sprint").unwrap();
    let own = CustomAction { name, label: "Dash".into(), defaults: vec![(Keyboard, "Z".into())] };
    assert_eq!(profile.add_action(own, &|_, _| true), Ok(vec![]));
    offer(&mut profile);
    assert_eq!(keys(&profile), ["Z", "Shift", "Shift"]);
    assert_eq!(profile.bindings().label(Action::Sprint), "Dash");
    assert_eq!(profile.bindings().actions().filter(|&action| action == Action::Sprint).count(), 1);
    load(&mut profile, json!({"sprint": ["X"]}));
    assert_eq!(keys(&profile)[0], "X");
}
