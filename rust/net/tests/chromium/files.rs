//! Recordings, saved tunings and their downloads.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use freerun_core::replay::Replay;
use freerun_harness::wait;
use serde_json::json;

use crate::{PATIENCE, Session};

const IS_RECORDING: &str = "$('#recording').textContent.startsWith('Recording to input-') && $('#record').disabled";
const IS_IDLE: &str = "!document.body.innerText.includes('Recording to') && $('#stop').disabled";

fn only_file_in(folder: &Path, extension: &str) -> PathBuf {
    wait::for_some(extension, || {
        let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let mut paths = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
        let first = paths.next()?;
        assert_eq!(paths.next(), None);
        Some(first)
    })
}

impl Session {
    /// Taps the link to the only file of its kind, and gives the copy that the browser saved.
    fn download(&mut self, kind: &str, extension: &str) -> Result<PathBuf> {
        self.page.wait_until(&format!("Boolean($('a.{kind}'))"));
        self.page.tap(&format!("a.{kind}"))?;
        let [copy, original] = [self.page.downloads(), self.folder.clone()].map(|at| only_file_in(&at, extension));
        assert_eq!(copy.file_name(), original.file_name());
        assert!(fs::read(&copy)? == fs::read(original)?);
        Ok(copy)
    }

    pub fn motion_is_recorded_and_every_tab_knows(&mut self) -> Result<()> {
        self.page.tap_times("#record", 2)?;
        self.page.wait_until(IS_RECORDING);
        self.game.run("player.inject_input({'move': Vector2(0, 1), 'turn': Vector2(0.6, 0)})")?;
        self.page.wait_until("$('#speed').textContent == '5.0 m/s'");
        self.game.wait(1.5)?;
        self.page.picture("operator-recording.png")?;
        assert_eq!(self.page.get("$('#answer').hidden")?, true);
        let url = self.url.clone();
        self.page.in_another_tab(&url, |tab| {
            tab.wait_until(IS_RECORDING);
            assert_eq!(tab.get("$('#files a')")?, json!(null), "an unfinished recording is not offered");
            tab.tap_times("#stop", 2)?;
            tab.wait_until(IS_IDLE);
            Ok(())
        })?;
        self.page.wait_until(IS_IDLE);
        self.game.run("player.inject_input({})")?;
        assert!(!self.game.get::<bool>("player.is_recording()")?);
        let replay = Replay::parse(&fs::read(self.download("recording", "replay")?)?)?;
        assert!(replay.ticks.iter().filter(|tick| tick.input.move_stick.y == 1.0).count() > 100);
        Ok(())
    }

    pub fn the_tuning_is_saved_as_it_is_shown(&mut self) -> Result<()> {
        self.page.type_into("#search", "run speed")?;
        // With time all but stopped, the value can't ease in before it is saved.
        self.game.run("singleton('Engine').set_time_scale(0.001)")?;
        self.page.start_typing("#knob-run_speed", "7,5")?;
        self.page.tap_times("#save", 2)?;
        self.page.wait_until("$('#answer').textContent.startsWith('Saved') && $('#knob-run_speed').value == '7.5'");
        self.page.wait_until("$('#range-run_speed').textContent.includes('now 5')");
        assert!(self.game.get::<f32>("player.tuning.run_speed")? < 6.0);
        self.game.run("singleton('Engine').set_time_scale(1.0)")?;
        self.page.picture("operator-saved.png")?;
        self.page.tap("#answer")?;
        let saved = format!("scene.load_file({})", json!(self.download("tuning", "tres")?));
        assert_eq!(self.game.get::<[f32; 2]>(&format!("[{saved}.run_speed, {saved}.jump_height]"))?, [7.5, 2.5]);
        self.page.picture("operator-downloads.png")?;
        self.game.wait_until("player.tuning.run_speed == 7.5", PATIENCE)
    }
}
