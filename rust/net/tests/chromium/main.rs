//! The operator's page in real Chromium, served by real Godot. Run with `cargo xtask test chromium`.

mod browser;
mod editing;
mod files;
mod input;
mod outages;
#[cfg(target_os = "linux")]
mod qr_code;
mod relay;

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use browser::Browser;
use freerun_headset::Game;
use freerun_net::remote::Knob;
use relay::Relay;
use serde_json::json;

const STAGE: &str = "res://tests/fixtures/connected/stage.gd";
const OPERATOR: &str = "scene.get_node('Operator')";
const SERVE: &str = "scene.press(\"Serve the operator's page\")";
const PATIENCE: f32 = 30.0;

struct Session {
    game: Game,
    page: Browser,
    served_at: SocketAddr,
    relay: Relay,
    /// By way of the relay.
    url: String,
    /// Where the game saves.
    folder: PathBuf,
}

/// One test, since starting the two programs costs more than all the steps.
#[test]
#[ignore = "cargo xtask test chromium"]
fn an_operator_watches_and_changes_a_game_from_a_phone() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join("new folder");
    let mut game = Game::headless(STAGE, &[])?;
    let properties = json!({"port": 0, "output_folder": folder});
    game.run(&format!("scene.add('res://godot-project/connected/operator.tscn', {properties})"))?;
    game.wait_until(SERVE, PATIENCE)?;
    let printed: String = game.get(&format!("{OPERATOR}.get_url()"))?;
    let served_at: SocketAddr = printed.split('/').nth(2).context("the URL has no host")?.parse()?;
    let relay = Relay::to(served_at)?;
    let url = printed.replace(&served_at.to_string(), &relay.address.to_string());
    let mut session = Session { game, page: Browser::start()?, served_at, relay, url, folder };

    session.refusals_name_their_cause()?;
    session.without_consent_it_only_watches()?;
    session.only_a_sideways_drag_moves_a_slider()?;
    session.buttons_keys_and_the_wheel_move_by_steps()?;
    session.a_search_finds_the_walking_speed()?;
    session.typed_numbers_mean_what_was_meant()?;
    session.changes_can_be_undone()?;
    session.the_games_values_are_live()?;
    session.motion_is_recorded_and_every_tab_knows()?;
    session.motion_is_plotted()?;
    session.the_tuning_is_saved_as_it_is_shown()?;
    session.the_games_text_stays_text()?;
    session.it_fits_and_fetches_nothing()?;
    session.an_outage_is_shown_and_loses_nothing()?;
    session.a_restarted_game_is_told_from_a_lost_one()?;

    let exceptions = session.page.events("Runtime.exceptionThrown");
    assert!(exceptions.is_empty(), "{exceptions:?}");
    assert!(session.game.quit()?.contains(&printed), "the URL is printed");
    Ok(())
}

impl Session {
    fn without_consent_it_only_watches(&mut self) -> Result<()> {
        self.page.wait_until("$('#notice').textContent.includes('“Allow remote changes”')");
        self.page.wait_until("['#walk', '#record', '#knob-run_speed'].every((id) => $(id).matches(':disabled'))");
        self.page.picture("operator-watching.png")?;
        // The game refuses too, whatever the page does.
        for force in ["$('#walk-more').onclick()", "$('#record').onclick()"] {
            self.page.get(&format!("($('#answer').textContent = '', {force})"))?;
            self.page.wait_until("$('#answer').textContent.includes('has not allowed')");
        }
        self.page.wait_until("$('#walk').value == 0");
        assert!(self.game.get::<bool>("player.settings.walk_gain == 0.0 and not player.is_recording()")?);
        self.page.tap("#answer")?;
        self.game.wait_until("scene.press('Allow remote changes')", PATIENCE)?;
        self.page.wait_until("$('#notice').hidden && $('#walk').matches(':enabled')");
        Ok(())
    }

    fn the_games_values_are_live(&mut self) -> Result<()> {
        let ids: Vec<_> = Knob::all().map(|knob| format!("knob-{}", knob.name())).collect();
        assert_eq!(
            self.page.get("[...document.querySelectorAll('[id^=knob-]')].map((input) => input.id)")?,
            json!(ids)
        );
        self.game.run("[player.tuning.set('jump_height', 2.5), player.settings.set('dominant_hand', 'left')]")?;
        self.page.wait_until("$('#knob-jump_height').value == 2.5 && $('#knob-dominant_hand').value == 'left'");
        Ok(())
    }

    fn motion_is_plotted(&mut self) -> Result<()> {
        // Only the plotted line is this blue, and at rest it would fill only a row or two.
        for plot in ["#speed-plot", "#map-plot"] {
            let pixels =
                format!("$('{plot}').getContext('2d').getImageData(0, 0, $('{plot}').width, $('{plot}').height).data");
            let row = format!("Math.floor(at / 4 / $('{plot}').width)");
            let rows = format!(
                "{pixels}.reduce((rows, value, at) => at % 4 == 2 && value == 255 ? rows.add({row}) : rows, new Set())"
            );
            self.page.wait_until(&format!("{rows}.size > 50"));
        }
        self.page.get("scrollTo(0, 0)")?;
        self.page.picture("operator-phone.png")
    }

    fn the_games_text_stays_text(&mut self) -> Result<()> {
        let text = json!("</script><img src=x onerror=alert(1)>&amp;");
        self.game.run(&format!("singleton('ProjectSettings').set_setting('application/config/name', {text})"))?;
        self.page.wait_until(&format!("$('#title').textContent == {text} && document.title == {text} && !$('img')"));
        Ok(())
    }

    fn it_fits_and_fetches_nothing(&mut self) -> Result<()> {
        self.page.type_into("#search", "e")?;
        for width in [320, 1200] {
            self.page.resize(width, 800)?;
            assert_eq!(self.page.get(&format!("document.documentElement.scrollWidth <= {width}"))?, true);
        }
        self.page.get("scrollTo(0, 0)")?;
        self.page.picture("operator-desktop.png")?;
        self.page.resize(360, 740)?;

        let requests = self.page.events("Network.requestWillBeSent");
        let urls =
            requests.iter().filter(|event| event["documentURL"] == self.url).map(|event| &event["request"]["url"]);
        assert_eq!(urls.filter(|url| *url != "data:,").collect::<Vec<_>>(), [&self.url; 2], "one for each tab");
        let mut complaints = self.page.events("Log.entryAdded");
        complaints.retain(|event| !event["entry"]["text"].to_string().contains("403"));
        assert!(complaints.is_empty(), "{complaints:?}");
        Ok(())
    }
}
