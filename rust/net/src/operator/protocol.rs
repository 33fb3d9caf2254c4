//! The JSON that passes between the game and its page.

use freerun_core::settings::{Kind, Value};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::SavedFile;
use crate::remote::{Altered, Change, Knob, Values};

#[derive(Clone, Copy)]
pub enum Command {
    Set(Change),
    /// One value, or all of them.
    Undo(Option<Knob>),
    SaveTuning,
    StartRecording,
    StopRecording,
}

impl Command {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(tag = "do", rename_all = "snake_case")]
        enum Wire {
            Set { name: String, value: Json },
            Undo { name: String },
            UndoAll,
            SaveTuning,
            StartRecording,
            StopRecording,
        }
        Ok(match serde_json::from_str(text).map_err(|error| format!("that is not a command: {error}"))? {
            Wire::Set { name, value } => Self::Set(Change::new(&name, &value).map_err(|refusal| refusal.to_string())?),
            Wire::Undo { name } => Self::Undo(Some(Knob::named(&name).map_err(|refusal| refusal.to_string())?)),
            Wire::UndoAll => Self::Undo(None),
            Wire::SaveTuning => Self::SaveTuning,
            Wire::StartRecording => Self::StartRecording,
            Wire::StopRecording => Self::StopRecording,
        })
    }
}

/// A command may carry a number, which its answer repeats.
pub(super) fn id_of(command: &str) -> Option<u64> {
    serde_json::from_str::<Json>(command).ok()?.get("id")?.as_u64()
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Status {
    pub title: String,
    /// Game time.
    pub seconds: f64,
    pub allowed: bool,
    pub player: Option<PlayerStatus>,
    #[serde(skip)]
    pub values: Values,
    #[serde(skip)]
    pub altered: Vec<Altered>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct PlayerStatus {
    pub state: String,
    pub position: Vec3,
    pub speed: f32,
    /// Of the head, in radians about Y.
    pub heading: f32,
    pub recording: bool,
    /// Known only if a page started the recording.
    pub recording_file: Option<String>,
}

/// The values are left out if the page already has them.
pub(super) fn status(status: &Status, shown: Option<Values>) -> String {
    let values = (shown != Some(status.values)).then(|| {
        Knob::all().map(|knob| (knob.name().into(), to_json(knob.get(&status.values)))).collect::<Map<_, _>>()
    });
    let describe = |knob: &Altered| json!({"target": to_json(knob.target), "original": to_json(knob.original)});
    let altered: Map<_, _> = status.altered.iter().map(|knob| (knob.name.into(), describe(knob))).collect();
    json!({"type": "status", "status": status, "values": values, "altered": altered}).to_string()
}

pub(super) fn files(files: &[SavedFile]) -> String {
    json!({"type": "files", "files": files}).to_string()
}

pub(super) fn answer(outcome: Result<String, String>, id: Option<u64>) -> String {
    let mut answer = json!({"type": "answer", "ok": outcome.is_ok(), "text": outcome.unwrap_or_else(|reason| reason)});
    if let Some(id) = id {
        answer["id"] = id.into();
    }
    answer.to_string()
}

/// Describes every control.
pub(super) fn schema() -> String {
    json!({"type": "schema", "knobs": Knob::all().map(describe).collect::<Vec<_>>()}).to_string()
}

fn describe(knob: Knob) -> Json {
    let mut description = match knob {
        Knob::Setting(field) => {
            let (unit, choices) = match field.kind {
                Kind::Number(range) => (range.unit, None),
                Kind::Choice(names) => ("", Some(names)),
                Kind::Flag => ("", None),
            };
            json!({"part": "settings", "group": field.starts_group, "label": field.label, "help": field.help,
                   "unit": unit, "choices": choices})
        }
        Knob::Tuning(field) => {
            json!({"part": "tuning", "group": field.starts_group, "label": field.name.replace('_', " "),
                   "help": field.help, "unit": field.unit})
        }
    };
    description["name"] = knob.name().into();
    description["whole"] = knob.is_count().into();
    description["step"] = json!(knob.step().map(number));
    description["range"] = json!(knob.range().map(|(least, most)| [number(least), number(most)]));
    description
}

fn to_json(value: Value) -> Json {
    match value {
        Value::Flag(flag) => flag.into(),
        Value::Number(value) => number(value),
        Value::Choice(name) => name.into(),
    }
}

/// By way of text, so that 0.15 is not shown as 0.15000000596.
fn number(value: f32) -> Json {
    value.to_string().parse::<f64>().ok().into()
}
