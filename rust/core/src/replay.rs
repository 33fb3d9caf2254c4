//! Recorded input, as a versioned text file: one JSON header line, then one line for each tick.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::input::InputFrame;
use crate::settings::Settings;
use crate::tuning::Tuning;

const FORMAT: &str = "freerun-replay";
pub const VERSION: u32 = 1;
/// No start is this many metres out, or m/s fast.
const LARGEST: f32 = 1e6;

/// The player as a recording begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub position: Vec3,
    pub velocity: Vec3,
    /// From the feet to the tracking origin.
    pub origin_offset: Vec3,
    pub yaw: f32,
    /// The heading in tracking space that a recentre treats as forward.
    #[serde(default)]
    pub forward: f32,
    pub ropes: [Option<RopeStart>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RopeStart {
    pub anchor: Vec3,
    pub length: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The physics engine that it was recorded on.
    pub engine: String,
    pub tick_rate: u32,
    pub gravity: f32,
    pub mass: f32,
    pub start: Start,
    pub tuning: Tuning,
    pub settings: Settings,
}

/// One tick's input, and whichever of the tuning and settings changed just before it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecordedTick {
    pub input: InputFrame,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tuning: Option<Box<Tuning>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Box<Settings>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    pub header: Header,
    pub ticks: Vec<RecordedTick>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ReplayError {
    #[error("it is not a Freerun replay")]
    NotAReplay,
    #[error("it is replay version {0}, and this Freerun reads up to version {VERSION}")]
    TooNew(u32),
    #[error("line {line}: {cause}")]
    Damaged { line: usize, cause: String },
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: String,
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// Writes a replay line by line, so that a crash loses only its last moments.
#[derive(Clone, Debug)]
pub struct Recorder {
    tuning: Tuning,
    settings: Settings,
}

impl Recorder {
    /// The recorder, and the file's first line.
    pub fn start(header: Header) -> (Self, String) {
        let recorder = Self { tuning: header.tuning, settings: header.settings };
        (recorder, line(&Versioned { format: FORMAT.into(), version: VERSION, content: header }))
    }

    /// The line for one tick.
    pub fn record(&mut self, input: &InputFrame, tuning: &Tuning, settings: &Settings) -> String {
        line(&RecordedTick {
            input: input.storable(),
            tuning: (std::mem::replace(&mut self.tuning, *tuning) != *tuning).then(|| Box::new(*tuning)),
            settings: (std::mem::replace(&mut self.settings, *settings) != *settings).then(|| Box::new(*settings)),
        })
    }
}

fn line(value: &impl Serialize) -> String {
    // Plain structs of numbers always serialise.
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

impl Replay {
    /// Reads a whole file. A last line that was cut short, as by a crash, is left out.
    pub fn parse(bytes: &[u8]) -> Result<Self, ReplayError> {
        let text = String::from_utf8_lossy(bytes);
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let mut lines = (1..).zip(text.split_inclusive('\n')).filter(|(_, line)| !line.trim().is_empty());
        let damaged = |line, cause: &dyn ToString| {
            let cause = cause.to_string();
            // The parser counts lines from the start of this one.
            ReplayError::Damaged { line, cause: cause.replace("line 1 column", "column") }
        };

        let (number, first) = lines.next().ok_or(ReplayError::NotAReplay)?;
        let version = match serde_json::from_str::<Versioned<serde_json::Map<_, _>>>(first) {
            Ok(found) if found.format == FORMAT => found.version,
            Err(error) if first.contains(FORMAT) => return Err(damaged(number, &error)),
            _ => return Err(ReplayError::NotAReplay),
        };
        if version > VERSION {
            return Err(ReplayError::TooNew(version));
        }
        let header: Header = serde_json::from_str(first).map_err(|error| damaged(number, &error))?;
        header.check().map_err(|cause| damaged(number, &cause))?;

        let mut ticks = Vec::new();
        for (number, line) in lines {
            match serde_json::from_str(line.trim_end()) {
                Ok(tick) => ticks.push(tick),
                Err(error) if error.is_eof() && !line.ends_with('\n') => break,
                Err(error) => return Err(damaged(number, &error)),
            }
        }
        Ok(Self { header, ticks })
    }
}

impl Header {
    fn check(&self) -> Result<(), &'static str> {
        let Start { position, velocity, origin_offset, yaw, forward, ropes } = self.start;
        let ropes = ropes.into_iter().flatten().flat_map(|rope| [rope.anchor, Vec3::splat(rope.length)]);
        let numbers = [yaw, forward, self.gravity, self.mass].map(|number| Vec3::X * number);
        let mut vectors = [position, velocity, origin_offset].into_iter().chain(numbers).chain(ropes);
        if !(10..=1000).contains(&self.tick_rate) {
            Err("tick_rate must be from 10 to 1000")
        } else if self.mass <= 0.0 {
            Err("mass must be above 0")
        } else if !vectors.all(|vector| vector.length() < LARGEST) {
            Err("the start state holds an absurdly large number")
        } else {
            Ok(())
        }
    }
}

/// Steps through a replay.
#[derive(Clone, Debug)]
pub struct Playback {
    pub tuning: Tuning,
    pub settings: Settings,
    ticks: std::vec::IntoIter<RecordedTick>,
}

impl Playback {
    pub fn new(replay: Replay) -> Self {
        Self { tuning: replay.header.tuning, settings: replay.header.settings, ticks: replay.ticks.into_iter() }
    }

    /// The input that comes next, without taking it.
    pub fn peek(&self) -> Option<&InputFrame> {
        self.ticks.as_slice().first().map(|tick| &tick.input)
    }

    /// The next tick's input. `tuning` and `settings` are then the ones for that tick.
    pub fn advance(&mut self) -> Option<InputFrame> {
        let tick = self.ticks.next()?;
        self.tuning = tick.tuning.map_or(self.tuning, |tuning| *tuning);
        self.settings = tick.settings.map_or(self.settings, |settings| *settings);
        Some(tick.input)
    }
}
