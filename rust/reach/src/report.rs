//! What a search has found. Points are the player's feet, in Godot's axes and in metres.

use glam::Vec3;
use serde::Serialize;

/// Of the JSON.
pub const FORMAT: &str = "freerun-reach";
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub format: &'static str,
    pub version: u32,
    pub start: Vec3,
    pub goals: Vec<GoalReport>,
    pub skips: Vec<Skip>,
    pub escapes: Vec<Escape>,
    pub traps: Vec<Trap>,
    /// What the map holds that the search does not play as a game would, in words.
    pub not_modelled: Vec<String>,
    pub search: Effort,
    /// Everywhere that the player has stood or swum.
    #[serde(skip)]
    pub places: Vec<Patch>,
}

#[derive(Clone, Debug, Serialize)]
pub struct GoalReport {
    /// Its `targetname`, or else its class and line, as in `trigger_checkpoint@38`.
    pub name: String,
    pub line: u32,
    pub reached: bool,
    /// The least and greatest corners of the box round it.
    pub bounds: [Vec3; 2],
    /// Set if it was reached.
    #[serde(flatten)]
    pub run: Option<Run>,
    /// Set if it was not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closest: Option<Closest>,
}

/// Play from the start, which has been checked by playing its replay.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    pub seconds: f32,
    /// In the order of their first use.
    pub moves: Vec<&'static str>,
    /// The share of replays that still do the same with the small errors that another physics engine brings.
    pub sturdiness: f32,
    /// The file that the replay has been saved as, if it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    pub path: Vec<Stretch>,
    /// The replay file's text.
    #[serde(skip)]
    pub recording: String,
}

/// A part of a path that one move covers.
#[derive(Clone, Debug, Serialize)]
pub struct Stretch {
    #[serde(rename = "move")]
    pub name: &'static str,
    pub points: Vec<Vec3>,
}

/// The nearest that any run came to a goal.
#[derive(Clone, Debug, Serialize)]
pub struct Closest {
    /// How much further the player had to go.
    pub distance: f32,
    pub position: Vec3,
    #[serde(flatten)]
    pub run: Option<Run>,
}

/// A way to a later goal that does not touch a checkpoint.
#[derive(Clone, Debug, Serialize)]
pub struct Skip {
    pub checkpoint: String,
    /// Of the checkpoint.
    pub line: u32,
    pub to: String,
    #[serde(flatten)]
    pub run: Run,
}

/// Neighbouring spots from which the player fell below the whole level, and met no kill volume.
#[derive(Clone, Debug, Serialize)]
pub struct Escape {
    /// The one that is reached soonest, and that `run` falls from.
    pub position: Vec3,
    pub points: Vec<Vec3>,
    #[serde(flatten)]
    pub run: Option<Run>,
}

/// Ground from which no way was found to any other, or to a kill volume.
#[derive(Clone, Debug, Serialize)]
pub struct Trap {
    /// Where `run` ends.
    pub position: Vec3,
    pub patches: Vec<Patch>,
    /// The goals that can still be reached from it.
    pub goals: Vec<String>,
    #[serde(flatten)]
    pub run: Option<Run>,
}

/// A level square.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Patch {
    pub middle: Vec3,
    pub width: f32,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Effort {
    pub seed: u64,
    pub ticks: u64,
    /// By the clock.
    pub seconds: f32,
    pub places: usize,
    /// Every place that was found has had its share of tries, and so has each possible trap and skip.
    pub explored: bool,
    /// The clock cut the search short, so the same seed may give another result.
    pub timed_out: bool,
}

impl Report {
    pub fn is_success(&self) -> bool {
        self.goals.iter().all(|goal| goal.reached)
    }

    /// Every run, with a name for its replay. The names may repeat, and may hold any character.
    pub fn runs_mut(&mut self) -> Vec<(String, &mut Run)> {
        let mut runs = Vec::new();
        let (reached, missed): (Vec<_>, Vec<_>) = self.goals.iter_mut().partition(|goal| goal.reached);
        runs.extend(reached.into_iter().filter_map(|goal| Some((goal.name.clone(), goal.run.as_mut()?))));
        for goal in missed {
            runs.extend(
                goal.closest.iter_mut().flat_map(|it| &mut it.run).map(|run| (format!("closest-{}", goal.name), run)),
            );
        }
        runs.extend(self.skips.iter_mut().map(|skip| (format!("skip-{}", skip.checkpoint), &mut skip.run)));
        runs.extend((1..).zip(&mut self.escapes).filter_map(|(n, it)| Some((format!("escape-{n}"), it.run.as_mut()?))));
        runs.extend((1..).zip(&mut self.traps).filter_map(|(n, it)| Some((format!("trap-{n}"), it.run.as_mut()?))));
        runs
    }
}
