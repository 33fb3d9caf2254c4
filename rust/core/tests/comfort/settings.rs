//! The table of settings, the player's choices, and the file that keeps them.

use std::fs;
use std::path::PathBuf;

use freerun_core::input::Side;
use freerun_core::settings::Controller::Unknown;
use freerun_core::settings::*;
use serde_json::{Value as Json, json};

const FIRST_VERSION: &str = include_str!("../../../../tests/fixtures/comfort/settings_v1.json");

struct Saved {
    folder: tempfile::TempDir,
    path: PathBuf,
    file: SettingsFile,
}

/// Stands in for the engine, which knows the names of the inputs.
fn is_real(_: Device, input: &str) -> bool {
    !input.contains("nothing")
}

fn saved(bytes: impl AsRef<[u8]>) -> Saved {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.json");
    fs::write(&path, bytes).unwrap();
    Saved { file: SettingsFile::new(&path), folder, path }
}

fn load(bytes: impl AsRef<[u8]>) -> (Profile, Vec<String>) {
    let mut profile = Profile::default();
    let problems = profile.load(saved(bytes).file.read().unwrap(), &is_real);
    (profile, problems.iter().map(Problem::to_string).collect())
}

fn field(name: &str) -> &'static Field {
    Settings::field(name).unwrap()
}

#[test]
fn every_default_is_allowed_and_every_choice_can_be_set_and_serialised() {
    for field in Settings::FIELDS {
        let mut settings = Settings::DEFAULT;
        assert_eq!(field.assign(&mut settings, (field.get)(&Settings::DEFAULT)), Ok(()), "{}", field.name);
        let Kind::Choice(names) = field.kind else { continue };
        for name in names {
            field.assign(&mut settings, Value::Choice(name)).unwrap();
            assert_eq!(json!(settings)[field.name], *name);
        }
    }
}

#[test]
fn a_new_player_has_the_standard_preset_and_the_others_differ_as_promised() {
    assert_eq!(Preset::of(&Settings::DEFAULT), Some(Preset::Standard));
    let [gentle, standard, intense] = Preset::ALL.map(|preset| {
        let mut settings = Settings::DEFAULT;
        preset.values().into_iter().for_each(|(name, value)| field(name).assign(&mut settings, value).unwrap());
        assert_eq!(Preset::of(&settings), Some(preset));
        settings
    });
    assert!(gentle.vignette > standard.vignette && standard.vignette > 0.0 && intense.vignette == 0.0);
    assert_eq!((gentle.snap_turn_angle, standard.snap_turn_angle), (45.0, 30.0));
    assert!(gentle.teleport && !standard.teleport && gentle.speed_limit < standard.speed_limit);
    assert!(intense.smooth_turning && !standard.smooth_turning && !gentle.smooth_turning);
    assert_eq!(Preset::of(&Settings { vignette: 0.3, ..standard }), None);
}

#[test]
fn only_the_players_choices_are_saved_and_a_reset_goes_back_to_the_games() {
    let mut profile = Profile::default();
    profile.set(field("walk_gain"), Value::Number(2.0)).unwrap();
    profile.set_inputs(Device::Keyboard, Action::Jump, vec!["J".into()], &is_real);
    profile.preview(field("vignette"), Value::Number(0.1)).unwrap();
    profile.choose(field("move_dead_zone"), Value::Number(0.35)).unwrap();
    profile.choose(field("seated"), Value::Number(1.0)).unwrap_err();
    assert_eq!(json!(profile.saved()), json!({"move_dead_zone": 0.35}));

    profile.reset();
    assert_eq!(*profile.values(), Settings { walk_gain: 2.0, ..Settings::DEFAULT });
    assert_eq!(profile.inputs(Device::Keyboard, Action::Jump, Unknown), ["J"]);
    assert!(profile.saved().is_empty());
}

#[test]
fn the_first_version_loads_the_same_however_notepad_saved_it() {
    let (plain, problems) = load(FIRST_VERSION);
    assert_eq!(problems, [""; 0]);
    let dominant_hand = DominantHand::Left;
    let expected = Settings { dominant_hand, eye_height: 1.52, seated: true, vignette: 0.85, ..Settings::DEFAULT };
    assert_eq!(*plain.values(), expected);
    assert_eq!(plain.inputs(Device::Headset, Action::Jump, Unknown), ["left/ax_button"]);

    let text = format!("\u{feff}{}", FIRST_VERSION.replace('\n', "\r\n"));
    assert_eq!(load(&text).0, plain);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(load(text.encode_utf16().flat_map(order).collect::<Vec<_>>()).0, plain);
    }
    assert_eq!(load(b"{\"name\": \"Zo\xEB\"}").0.saved()["name"], "Zoë");
}

#[test]
fn comments_and_trailing_commas_load_the_same() {
    let edits = [
        ("0.85", "0.85,"),
        ("_button\"", "_button\","),
        ("{", "// Zoë's\n{"),
        ("1.52,", "1.52, // \"eye_height\": 2,"),
        ("\"seated\"", "/* at\nmy desk */ \"seated\""),
        ("true,", "true"),
        ("\"left\"", "'left'"),
    ];
    for (from, to) in edits {
        assert!(FIRST_VERSION.contains(from));
        assert_eq!(load(FIRST_VERSION.replacen(from, to, 1)), load(FIRST_VERSION), "{to}");
    }
    assert_eq!(load(r#"{"site": "a://b/*c*/,}",}"#).0.saved()["site"], "a://b/*c*/,}");
}

#[test]
fn a_save_keeps_the_players_comments() {
    let mut saved = saved("// Mine\n{\n  \"vignette\": 0.8, // or I feel ill\n  \"bindings\": {},\n}\n");
    let mut profile = Profile::default();
    profile.load(saved.file.read().unwrap(), &is_real);
    profile.choose(field("vignette"), Value::Number(0.9)).unwrap();
    profile.reset_bindings();
    saved.file.write(profile.saved()).unwrap();
    let expected = "// Mine\n{\n  \"vignette\": 0.9, // or I feel ill\n  \"version\": 1,\n}\n";
    assert_eq!(fs::read_to_string(&saved.path).unwrap(), expected);

    fs::write(&saved.path, r#"{"vignette": 0.1, "vignette": 0.2,}"#).unwrap();
    saved.file.write(profile.saved()).unwrap();
    assert_eq!(saved.file.read().unwrap()["vignette"], 0.9);
}

#[test]
fn loading_removes_the_drafts_of_killed_saves_and_nothing_else() {
    let mut saved = saved(FIRST_VERSION);
    let kept = ["other.json.7.tmp", "settings.json.8.tmp", "settings.json.damaged-1", "settings.json.mine.tmp"];
    let abandoned = ["settings.json.7.tmp", "settings.json.4194303.tmp"];
    let path = |name: &str| saved.folder.path().join(name);
    kept.iter().chain(&abandoned).for_each(|name| fs::write(path(name), "{").unwrap());
    let being_saved = fs::File::open(path("settings.json.8.tmp")).unwrap();
    being_saved.lock().unwrap();
    assert_eq!(saved.file.read().unwrap()["seated"], true);
    assert_eq!(
        (kept.map(|name| path(name).exists()), abandoned.map(|name| path(name).exists())),
        ([true; 4], [false; 2])
    );
}

#[test]
fn bad_values_are_named_and_the_rest_still_load() {
    let (profile, problems) = load(
        r#"{"walk_gain": 9, "seated": "maybe", "wall_run_style": "fly", "teleport": true, "vignette": null,
            "bindings": {"headset": {"jump": 3}, "gamepad": []}}"#,
    );
    assert_eq!(*profile.values(), Settings { walk_gain: 4.0, teleport: true, ..Settings::DEFAULT });
    assert_eq!(
        problems,
        [
            "vignette must be a number from 0 to 1, not null; ignoring it",
            "walk_gain is 9, outside its range; using 4",
            "wall_run_style must be one of auto, press, stick, not \"fly\"; ignoring it",
            "seated must be true or false, not \"maybe\"; ignoring it",
            "bindings.headset.jump must be a list of names, not 3; ignoring it",
            "bindings.gamepad must be an object, not []; ignoring it",
        ]
    );
}

#[test]
fn saving_keeps_what_a_later_version_wrote_and_leaves_no_draft() {
    let later = json!({"version": 7, "gills": [1, 2], "bindings": {"gloves": {"jump": []}, "keyboard": {"dive": []}}});
    let mut saved = saved(later.to_string());
    let mut profile = Profile::default();
    assert_eq!(profile.load(saved.file.read().unwrap(), &is_real), []);
    profile.choose(field("seated"), Value::Flag(true)).unwrap();
    profile.choose_input(Device::Keyboard, Action::Jump, "J", Unknown, &is_real).unwrap();
    saved.file.write(profile.saved()).unwrap();

    let mut expected = later;
    expected["seated"] = json!(true);
    expected["bindings"]["keyboard"]["jump"] = json!(["J"]);
    assert_eq!(serde_json::from_slice::<Json>(&fs::read(&saved.path).unwrap()).unwrap(), expected);
    assert_eq!(fs::read_dir(saved.folder.path()).unwrap().count(), 1);
}

#[test]
fn a_save_replaces_the_file_and_never_writes_into_it() {
    let saved = saved(FIRST_VERSION);
    let old = saved.folder.path().join("link");
    fs::hard_link(&saved.path, &old).unwrap();
    saved.file.write(&Default::default()).unwrap();
    assert_eq!(fs::read_to_string(old).unwrap(), FIRST_VERSION);
    assert_eq!(fs::read_to_string(&saved.path).unwrap(), "{\n  \"version\": 1\n}\n");
}

#[test]
fn each_damaged_file_is_set_aside_with_its_cause() {
    let mut saved = saved("");
    let damage = [
        ("{\n\"seated\": tru}", "line 2"),
        ("{\n\n\"eye_height\": 1,52}", "line 3"),
        ("", "it is empty"),
        ("[1]", "not a JSON object"),
        ("{\"version\": \"new\"}", "its version is \"new\""),
    ];
    for (text, cause) in damage {
        fs::write(&saved.path, text).unwrap();
        let message = saved.file.read().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        saved.file.write(&Default::default()).unwrap();
    }
    for (index, (text, _)) in damage.iter().enumerate() {
        let aside = saved.folder.path().join(format!("settings.json.damaged-{}", index + 1));
        assert_eq!(fs::read_to_string(aside).unwrap(), *text);
    }
}

#[test]
fn a_file_that_cant_be_read_is_not_written() {
    let mut saved = saved("");
    fs::remove_file(&saved.path).unwrap();
    fs::create_dir(&saved.path).unwrap();
    assert!(matches!(saved.file.read(), Err(FileProblem::Unreadable { .. })));
    fs::remove_dir(&saved.path).unwrap();
    saved.file.write(&Default::default()).unwrap();
    assert!(!saved.path.exists());
}

#[test]
fn default_buttons_follow_the_dominant_hand() {
    let bindings = Bindings::default();
    let layout = Layout { controller: Unknown, dominant: Side::Left, moves: Side::Left };
    assert_eq!(bindings.inputs(Device::Headset, Action::Jump, layout), ["left/ax_button", "left/primary_click"]);
    assert_eq!(bindings.inputs(Device::Headset, Action::Menu, layout), ["left/menu_button", "right/by_button"]);
    assert_eq!(bindings.inputs(Device::Headset, Action::FireLeft, layout), ["left/trigger"]);
}

#[test]
fn taking_another_actions_button_swaps_them_and_the_menu_is_never_stranded() {
    let mut profile = Profile::default();
    assert!(profile.choose_input(Device::Keyboard, Action::Jump, "Escape", Unknown, &is_real).is_ok());
    assert_eq!(profile.inputs(Device::Keyboard, Action::Jump, Unknown), ["Escape"]);
    assert_eq!(profile.inputs(Device::Keyboard, Action::Menu, Unknown), ["Space"]);

    let before = profile.clone();
    assert!(profile.choose_input(Device::Headset, Action::Teleport, "left/by_button", Unknown, &is_real).is_err());
    assert_eq!(profile, before);
}

#[test]
fn numbers_in_quotes_are_numbers() {
    let (profile, problems) = load(r#"{"version": "1", "eye_height": " 1.52"}"#);
    assert_eq!((profile.values().eye_height, problems), (1.52, vec![]));
}

#[test]
fn a_saved_binding_that_names_nothing_is_reported_ignored_and_kept() {
    let text = r#"{"bindings": {"keyboard": {"jump": ["nothing", "J"], "stomp": ["nothing"], "menu": [], "tug": []}}}"#;
    let (profile, problems) = load(text);
    let inputs = [Action::Jump, Action::Stomp, Action::Menu, Action::Tug]
        .map(|it| profile.inputs(Device::Keyboard, it, Unknown));
    assert_eq!(inputs, [&["J"][..], &["Ctrl"], &["Escape"], &[]]);
    assert_eq!(problems.len(), 3, "{problems:?}");
    assert_eq!(profile.saved()["bindings"]["keyboard"]["stomp"], json!(["nothing"]));
}

#[test]
fn the_menu_has_a_button_on_every_controller_whatever_it_was_bound_to() {
    for controller in Controller::ALL {
        for (side, button) in Side::BOTH.into_iter().flat_map(|side| BUTTONS.map(|button| (side, button))) {
            let mut profile = Profile::default();
            profile.set_inputs(Device::Headset, Action::Menu, vec![format!("{}/{button}", side.name())], &is_real);
            let inputs = profile.inputs(Device::Headset, Action::Menu, controller);
            let is_present =
                |input: &String| split_input(input).is_some_and(|(side, button)| controller.has(side, button));
            assert!(!inputs.is_empty() && inputs.iter().all(is_present), "{controller:?}: {inputs:?}");
        }
    }
}
