//! A game's own actions: their bindings, their place in a replay, and their cost.

use freerun_core::input::InputFrame;
use freerun_core::settings::Controller::{Touch, Unknown, Vive};
use freerun_core::settings::Device::{Headset, Keyboard};
use freerun_core::settings::{Action, ActionName, CustomAction, MAX_CUSTOM_ACTIONS, Profile, Settings};
use freerun_core::tracking::{ActionInput, Controls};
use serde_json::json;

const DOWN: ActionInput = ActionInput { pressed: true, strength: 0.7, consumed: false, injected: false };

fn add_lamp(profile: &mut Profile) -> Action {
    let name = ActionName::new("lamp").unwrap();
    let defaults = vec![(Headset, "dominant/by_button".into()), (Keyboard, "E".into())];
    assert_eq!(profile.add_action(CustomAction { name, label: "Lamp".into(), defaults }, &|_, _| true), Ok(vec![]));
    Action::Custom(name)
}

fn load(profile: &mut Profile) {
    let saved = json!({"bindings": {"keyboard": {"lamp": ["L"]}}});
    assert_eq!(profile.load(saved.as_object().unwrap().clone(), &|_, _| true), []);
}

#[test]
fn a_saved_binding_applies_whether_the_file_or_the_action_comes_first() {
    let [mut file_first, mut action_first] = [Profile::default(), Profile::default()];
    load(&mut file_first);
    let lamp = add_lamp(&mut file_first);
    add_lamp(&mut action_first);
    load(&mut action_first);
    add_lamp(&mut action_first);
    assert_eq!(file_first, action_first);
    assert_eq!(file_first.inputs(Keyboard, lamp, Unknown), ["L"]);
    file_first.reset();
    assert_eq!(file_first.inputs(Keyboard, lamp, Unknown), ["E"]);
}

#[test]
fn a_saved_binding_outlasts_a_run_without_its_action() {
    let mut profile = Profile::default();
    load(&mut profile);
    profile.choose_input(Keyboard, Action::Jump, "J", Unknown, &|_, _| true).unwrap();
    assert_eq!(profile.saved()["bindings"]["keyboard"], json!({"jump": ["J"], "lamp": ["L"]}));
}

#[test]
fn a_default_shares_its_button_and_is_dropped_where_the_controller_lacks_it() {
    let mut profile = Profile::default();
    let lamp = add_lamp(&mut profile);
    assert_eq!(profile.inputs(Headset, lamp, Touch), ["right/by_button"]);
    assert_eq!(profile.inputs(Headset, Action::Stomp, Touch)[0], "right/by_button");
    assert_eq!(profile.inputs(Headset, lamp, Vive), [""; 0]);
}

#[test]
fn taking_a_custom_actions_key_swaps_the_two() {
    let mut profile = Profile::default();
    let lamp = add_lamp(&mut profile);
    profile.choose_input(Keyboard, Action::Jump, "E", Unknown, &|_, _| true).unwrap();
    assert_eq!(profile.inputs(Keyboard, lamp, Unknown), ["Space"]);
}

#[test]
fn a_file_holds_actions_by_name_and_refuses_what_a_frame_cannot_hold() {
    let mut frame = InputFrame::default();
    assert_eq!(json!(frame).get("actions"), None);
    frame.actions.set(Action::parse("lamp").unwrap(), ActionInput { strength: f32::INFINITY, ..DOWN });
    assert_eq!(json!(frame)["actions"], json!({"lamp": {"pressed": true, "strength": 1.0}}));
    assert_eq!(serde_json::from_value::<InputFrame>(json!(frame)).unwrap(), frame);

    let crowd: serde_json::Map<_, _> = (0..=MAX_CUSTOM_ACTIONS).map(|n| (format!("a{n}"), json!(DOWN))).collect();
    for (actions, cause) in [(json!(crowd), "no room"), (json!({"a b": {}}), "can't name an action")] {
        let error = serde_json::from_value::<InputFrame>(json!({"actions": actions})).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_full_set_of_actions_can_replace_another_in_one_tick_without_allocating() {
    let sets = ["a", "b"].map(|prefix| {
        (0..MAX_CUSTOM_ACTIONS).map(|n| Action::parse(&format!("{prefix}{n}")).unwrap()).collect::<Vec<_>>()
    });
    let mut controls = Controls::default();
    let allocations = allocation_counter::measure(|| {
        for tick in 0..4 {
            let mut frame = InputFrame::default();
            assert!(sets[tick % 2].iter().all(|&action| frame.actions.set(action, DOWN)));
            controls.update(&frame, &Settings::DEFAULT, 0.01, &mut |_| {});
            let button = |&action: &Action| controls.actions.get(action).button;
            assert!(sets[tick % 2].iter().map(button).all(|button| button.pressed));
            assert!(sets[1 - tick % 2].iter().map(button).all(|button| button.released == (tick > 0)));
        }
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn the_desktops_crouch_key_is_an_action_but_does_not_lower_the_view_again() {
    for (desktop, injected, lowers) in [(false, false, true), (true, false, false), (true, true, true)] {
        let mut frame = InputFrame { desktop, ..InputFrame::default() };
        frame.actions.set(Action::Crouch, ActionInput { injected, ..DOWN });
        frame.set_buttons_from_actions();
        let controls = Controls::holding(&frame, &Settings::DEFAULT);
        assert_eq!((controls.crouch, controls.actions.get(Action::Crouch).button.held), (lowers, true));
    }
}
