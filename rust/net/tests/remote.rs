//! Consent, range checks and easing.

use freerun_core::settings::Value;
use freerun_net::remote::{Change, Knob, Refusal, Remote, Values};
use serde_json::{Value as Json, json};

#[derive(Default)]
struct Game {
    remote: Remote,
    values: Values,
}

impl Game {
    fn allowing() -> Self {
        let mut game = Self::default();
        game.remote.allow(true);
        game
    }

    fn ask(&mut self, name: &str, value: Json) -> Result<(), Refusal> {
        self.remote.request(Change::new(name, &value)?, &self.values)
    }

    fn run(&mut self, frames: u32, dt: f32) -> f32 {
        for _ in 0..frames {
            for change in self.remote.advance(dt, &self.values) {
                match change {
                    (Knob::Setting(field), value) => field.assign(&mut self.values.settings, value).unwrap(),
                    (Knob::Tuning(field), Value::Number(number)) => (field.set)(&mut self.values.tuning, number),
                    _ => panic!("tuning values are numbers"),
                }
            }
        }
        self.values.settings.walk_gain
    }
}

#[test]
fn nothing_applies_without_consent_nor_afterwards() {
    let mut game = Game::default();
    assert_eq!(game.ask("walk_gain", json!(2)), Err(Refusal::NotAllowed));
    game.remote.allow(true);
    assert_eq!(game.run(100, 0.01), 0.0);
}

#[test]
fn walk_gain_moves_by_at_most_one_a_second_at_any_frame_rate_and_after_a_hitch() {
    for rate in [30, 90, 144] {
        let mut game = Game::allowing();
        game.ask("walk_gain", json!(-4)).unwrap();
        assert!((game.run(rate, 1.0 / rate as f32) + 1.0).abs() < 0.001);
        assert!((game.run(1, 5.0) + 1.1).abs() < 0.001);
        assert_eq!(game.run(5 * rate, 1.0 / rate as f32), -4.0);
        assert!(!game.remote.is_easing());
    }
}

#[test]
fn every_number_reaches_both_its_limits_and_refuses_what_lies_beyond() {
    for (knob, (least, most)) in Knob::all().filter_map(|knob| Some((knob, knob.range()?))) {
        let mut game = Game::allowing();
        for (limit, beyond) in [(least, least - 1.0), (most, most + 1.0)] {
            assert!(matches!(game.ask(knob.name(), json!(beyond)), Err(Refusal::Invalid { .. })), "{}", knob.name());
            game.ask(knob.name(), json!(limit)).unwrap();
            game.run(900, 1.0 / 90.0);
            assert_eq!(knob.get(&game.values), Value::Number(limit), "{}", knob.name());
        }
    }
}

#[test]
fn values_of_the_wrong_kind_are_refused() {
    let wrong = json!({"walk_gain": "1", "seated": 1, "dominant_hand": "both", "wall_jump_limit": 1.5, "nothing": 0});
    for (name, value) in wrong.as_object().unwrap() {
        assert!(Change::new(name, value).is_err(), "{name}");
    }
    for payload in ["", "NaN", "inf", "1e99", "4.01", "fast", "1,5"] {
        assert!(Change::walk_gain(payload.as_bytes()).is_err(), "{payload}");
    }
    assert!(Change::walk_gain(b" +1.5\r\n").is_ok());
}

#[test]
fn withdrawn_consent_eases_the_settings_back() {
    let mut game = Game::allowing();
    game.values.settings.walk_gain = 0.5;
    for (name, value) in [("walk_gain", json!(3)), ("walk_gain", json!(2)), ("teleport", json!(true))] {
        game.ask(name, value).unwrap();
        game.run(400, 0.01);
    }
    assert!(game.values.settings.teleport);
    game.remote.allow(false);
    assert!((game.run(50, 0.01) - 1.5).abs() < 0.001);
    assert_eq!((game.run(400, 0.01), game.values.settings.teleport), (0.5, false));
}

#[test]
fn the_players_own_change_ends_a_remote_one() {
    let mut game = Game::allowing();
    game.ask("walk_gain", json!(4)).unwrap();
    game.run(50, 0.01);
    game.values.settings.walk_gain = 0.25;
    assert_eq!(game.run(50, 0.01), 0.25);
    game.remote.allow(false);
    assert_eq!(game.run(50, 0.01), 0.25);
}

#[test]
fn no_setting_shares_a_name_with_a_tuning_value() {
    let names: std::collections::BTreeSet<_> = Knob::all().map(Knob::name).collect();
    assert_eq!(names.len(), Knob::all().count());
}

#[test]
fn undoing_needs_consent_and_reaches_tuning_from_before_it_was_withdrawn() {
    let mut game = Game::allowing();
    game.values.tuning.run_speed = 3.0;
    game.ask("run_speed", json!(40)).unwrap();
    game.run(50, 0.01);
    assert_eq!(game.remote.settled_tuning(&game.values).run_speed, 40.0);
    game.remote.allow(false);
    let halfway = game.values.tuning.run_speed;
    assert_eq!(game.remote.undo(None), Err(Refusal::NotAllowed));
    game.run(50, 0.01);
    assert!(game.values.tuning.run_speed == halfway && halfway > 3.0);
    game.remote.allow(true);
    game.remote.undo(None).unwrap();
    game.run(400, 0.01);
    assert_eq!((game.values.tuning.run_speed, game.remote.altered(&game.values)), (3.0, vec![]));
}

#[test]
fn what_the_game_has_set_since_is_neither_undone_nor_saved_over() {
    let mut game = Game::allowing();
    game.ask("run_speed", json!(6)).unwrap();
    game.run(400, 0.01);
    game.values.tuning.run_speed = 9.0;
    assert_eq!(game.remote.settled_tuning(&game.values).run_speed, 9.0);
    game.remote.undo(None).unwrap();
    game.run(400, 0.01);
    assert_eq!(game.values.tuning.run_speed, 9.0);
}
