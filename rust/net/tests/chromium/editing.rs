//! Changing values on purpose, and never by accident.

use anyhow::Result;
use freerun_net::remote::Values;
use serde_json::json;

use crate::{PATIENCE, Session};

impl Session {
    #[track_caller]
    fn expect_walk(&mut self, shown: &str) {
        assert_eq!(self.page.text("#walk-value"), shown);
    }

    pub fn only_a_sideways_drag_moves_a_slider(&mut self) -> Result<()> {
        assert_eq!(self.page.get("[$('#walk').min, $('#walk').max]")?, json!(["-400", "400"]));
        for (across, by) in [(0.14, (0.0, -80.0)), (0.5, (45.0, -70.0))] {
            let start = self.page.point_on("#walk", across)?;
            self.page.swipe(start, by)?;
            assert_eq!(self.page.get("scrollY > 20")?, true, "the swipe scrolls");
        }
        let point = self.page.point_on("#walk", 0.9)?;
        self.page.tap_at(point)?;
        self.page.settle()?;
        self.page.roll_wheel(point, 100.0)?;
        self.page.wait_until("scrollY > 20");
        self.page.type_into("#search", "run speed")?;
        let start = self.page.point_on("#slider-run_speed", 0.8)?;
        self.page.swipe(start, (-10.0, 90.0))?;
        assert_eq!(self.page.commands_sent(), 2, "only the two that were forced without consent");

        // From wherever the finger lands, the value moves by as much as the finger does.
        let start = self.page.point_on("#walk", 0.2)?;
        self.page.swipe(start, (41.0, 4.0))?;
        let shown = self.page.get("$('#walk').valueAsNumber")?.as_f64().unwrap_or_default();
        assert!((75.0..=125.0).contains(&shown) && shown % 25.0 == 0.0, "{shown}");
        self.game.wait_until(&format!("player.settings.walk_gain == {shown} / 100.0"), PATIENCE)?;
        self.page.wait_until(&format!("$('#walk-meaning').textContent.includes('× {:.2}')", 1.0 + shown / 100.0));
        Ok(())
    }

    pub fn buttons_keys_and_the_wheel_move_by_steps(&mut self) -> Result<()> {
        self.game.run("player.settings.set('walk_gain', 0.1)")?;
        self.page.wait_until("$('#walk-value').textContent == '+10'");
        self.page.tap_times("#walk-more", 2)?;
        self.expect_walk("+50");
        self.page.tap("#walk-less")?;
        self.expect_walk("+25");
        let point = self.page.point_on("#walk", 0.1)?;
        self.page.click(point)?;
        for (key, code, shown) in [("ArrowRight", 39, "+50"), ("Home", 36, "+50"), ("ArrowDown", 40, "+25")] {
            self.page.press(key, code)?;
            self.expect_walk(shown);
        }
        self.page.roll_wheel(point, -120.0)?;
        self.page.wait_until("$('#walk-value').textContent == '+50'");

        self.page.type_into("#search", "coyote")?;
        self.page.tap("#knob-coyote_time")?;
        let before: f64 = self.game.get("player.tuning.coyote_time")?;
        self.page.press("ArrowUp", 38)?;
        self.game.wait_until(&format!("is_equal_approx(player.tuning.coyote_time, {before} + 0.01)"), PATIENCE)
    }

    pub fn a_search_finds_the_walking_speed(&mut self) -> Result<()> {
        self.page.type_into("#search", "no such thing")?;
        assert_eq!(self.page.get("$('#no-match').checkVisibility()")?, true);
        self.page.type_into("#search", "Walking speed")?;
        assert_eq!(self.page.get("$('.knob:not([hidden]) input').id")?, "knob-walk_gain");
        self.page.tap("#slider-walk_gain-less")?;
        self.expect_walk("+25");
        self.page.picture("operator-search.png")
    }

    pub fn typed_numbers_mean_what_was_meant(&mut self) -> Result<()> {
        self.page.type_into("#search", "speed")?;
        assert_eq!(self.page.text("#range-run_speed"), "0 to 50 m/s");
        let sent = self.page.commands_sent();
        for (name, typed, error) in [
            ("run_speed", "1,500", "Run speed: “1,500” could mean 1.5 or 1500. Type the one that you mean."),
            ("hook_speed", "1.000", "Hook speed: “1.000” could mean 1 or 1000. Type the one that you mean."),
            ("hook_speed", "1.000,5", "Hook speed takes one decimal mark, and none for thousands."),
            ("speed_lines", "101", "Speed lines must be a number from 0 to 100%."),
            ("run_speed", "1 5", "Run speed must be a number from 0 to 50 m/s."),
            ("run_speed", "51", "Run speed must be a number from 0 to 50 m/s."),
        ] {
            self.page.type_into(&format!("#knob-{name}"), typed)?;
            assert_eq!(self.page.text(&format!("#error-{name}")), error);
        }
        self.page.point_on("#knob-run_speed", 0.5)?;
        self.page.picture("operator-refused.png")?;
        self.page.tap("#save")?;
        assert!(self.page.text("#answer").starts_with("Not saved. Run speed must"));
        assert_eq!(self.page.commands_sent(), sent);

        self.page.start_typing("#knob-hook_speed", "x")?;
        self.page.press("Escape", 27)?;
        self.page.type_into("#knob-speed_lines", "25")?;
        for (typed, meant) in [("4.125", 4.125), ("4,5", 4.5)] {
            self.page.start_typing("#knob-run_speed", typed)?;
            assert_eq!(self.page.get("$('.error:not([hidden])')")?, json!(null));
            self.page.press("Enter", 13)?;
            self.game.wait_until(&format!("player.tuning.run_speed == {meant}"), PATIENCE)?;
        }
        self.page.wait_until("$('#answer').hidden && $('#knob-run_speed').value == '4.5'");
        Ok(())
    }

    pub fn changes_can_be_undone(&mut self) -> Result<()> {
        assert_eq!(self.page.text("#undo-run_speed"), "Back to 5 m/s");
        self.page.tap("#undo-run_speed")?;
        self.game.wait_until("player.tuning.run_speed == 5.0 and player.settings.speed_lines == 0.25", PATIENCE)?;
        self.page.type_into("#search", "smooth")?;
        self.page.tap("#knob-smooth_turning")?;
        self.game.wait_until("player.settings.smooth_turning", PATIENCE)?;
        self.page.wait_until("$('#undo-all').textContent.endsWith('(4)')");
        self.page.tap("#undo-all")?;
        self.page.wait_until("$('#undo-all').disabled && $('#walk-value').textContent == '+10'");
        let Values { settings, tuning } = Values::default();
        for (value, own) in [
            ("settings.walk_gain", 0.1),
            ("settings.speed_lines", settings.speed_lines),
            ("tuning.coyote_time", tuning.coyote_time),
        ] {
            self.game.wait_until(&format!("is_equal_approx(player.{value}, {own})"), PATIENCE)?;
        }
        self.game.wait_until("not player.settings.smooth_turning", PATIENCE)
    }
}
