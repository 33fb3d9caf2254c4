//! Recorded input, as a versioned text file: one JSON header line, then one line for each tick.

use std::collections::HashSet;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::abilities::Abilities;
use crate::input::InputFrame;
use crate::settings::{Problem, Settings};
use crate::text::decode;
use crate::tuning::Tuning;

const FORMAT: &str = "freerun-replay";
/// The version that is written, and the latest that can be read.
pub const VERSION: u32 = 1;
/// A start position in metres, or a speed in m/s, beyond this marks a damaged file.
const LARGEST: f32 = 1e6;

/// The player as a recording begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// The feet, in the world.
    pub position: Vec3,
    /// The body's, in m/s.
    pub velocity: Vec3,
    /// Its Y axis is the player's up. The offset and the yaw are in its axes.
    #[serde(default)]
    pub upright: Quat,
    /// From the feet to the tracking origin.
    pub origin_offset: Vec3,
    /// How far tracking space is turned, in radians.
    pub yaw: f32,
    /// The heading in tracking space that a recentre treats as forward.
    #[serde(default)]
    pub forward: f32,
    /// The left and right hands' ropes, if attached.
    pub ropes: [Option<RopeStart>; 2],
}

/// A rope that is attached as a recording begins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RopeStart {
    /// Where it is tied, in the world.
    pub anchor: Vec3,
    /// In metres.
    pub length: f32,
}

/// A replay's first line: all that is needed to start it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The physics engine that it was recorded on.
    pub engine: String,
    /// Ticks a second.
    pub tick_rate: u32,
    /// Against the player's up, in m/s².
    pub gravity: f32,
    /// The body's, in kg.
    pub mass: f32,
    /// The player before the first tick.
    pub start: Start,
    /// The tuning in the first tick.
    pub tuning: Tuning,
    /// The settings in the first tick.
    pub settings: Settings,
    /// The designer's switches in the first tick. A file without them is played with the game's own.
    #[serde(default)]
    pub abilities: Option<Abilities>,
}

/// One tick's input, and whichever of the tuning, settings and switches changed just before it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecordedTick {
    /// The input, before any checks or latching.
    pub input: InputFrame,
    /// The new tuning, if it changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tuning: Option<Box<Tuning>>,
    /// The new settings, if they changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Box<Settings>>,
    /// The new switches, if they changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub abilities: Option<Abilities>,
}

/// A whole recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    /// How it starts.
    pub header: Header,
    /// Every tick, in order.
    pub ticks: Vec<RecordedTick>,
    /// The first line on which each setting had to be brought into its range, in words.
    pub warnings: Vec<String>,
}

/// Why a file can't be replayed.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ReplayError {
    /// It has no replay header.
    #[error("it is not a Freerun replay")]
    NotAReplay,
    /// It has this later version.
    #[error("it is replay version {0}, and this Freerun reads up to version {VERSION}")]
    TooNew(u32),
    /// A line can't be understood.
    #[error("line {line}: {cause}")]
    Damaged {
        /// Counted from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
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
    abilities: Option<Abilities>,
}

impl Recorder {
    /// The recorder, and the file's first line.
    pub fn start(header: Header) -> (Self, String) {
        let recorder = Self { tuning: header.tuning, settings: header.settings, abilities: header.abilities };
        (recorder, line(&Versioned { format: FORMAT.into(), version: VERSION, content: header }))
    }

    /// The line for one tick.
    pub fn record(&mut self, input: &InputFrame, tuning: &Tuning, settings: &Settings, abilities: Abilities) -> String {
        line(&RecordedTick {
            input: input.storable(),
            tuning: (std::mem::replace(&mut self.tuning, *tuning) != *tuning).then(|| Box::new(*tuning)),
            settings: (std::mem::replace(&mut self.settings, *settings) != *settings).then(|| Box::new(*settings)),
            abilities: (self.abilities.replace(abilities) != Some(abilities)).then_some(abilities),
        })
    }
}

fn line(value: &impl Serialize) -> String {
    // Plain structs of numbers always serialise.
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

impl Replay {
    /// Reads a whole file. A last line that was cut short, as by a crash, is left out.
    ///
    /// Settings are clamped here, as a player's are when they are set. The player checks input and tuning in each tick.
    pub fn parse(bytes: &[u8]) -> Result<Self, ReplayError> {
        let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        // After a power cut, the part of a file that never reached the disk reads as zeros.
        let text = text.trim_end().strip_suffix('\0').map_or(&*text, |text| text.trim_end_matches('\0'));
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
        let mut header: Header = serde_json::from_str(first).map_err(|error| damaged(number, &error))?;
        header.check().map_err(|cause| damaged(number, &cause))?;

        let (mut ticks, mut warnings, mut warned) = (Vec::new(), Vec::new(), HashSet::new());
        let mut clamp = |line: usize, settings: &mut Settings| {
            settings.clamp(|problem| {
                if matches!(problem, Problem::Clamped { name, .. } if warned.insert(name)) {
                    warnings.push(format!("line {line}: {problem}"));
                }
            });
        };
        clamp(number, &mut header.settings);
        for (number, line) in lines {
            match serde_json::from_str::<RecordedTick>(line.trim_end()) {
                Ok(mut tick) => {
                    tick.settings.iter_mut().for_each(|settings| clamp(number, settings));
                    ticks.push(tick);
                }
                Err(error) if error.is_eof() && !line.ends_with('\n') => break,
                Err(error) => return Err(damaged(number, &error)),
            }
        }
        Ok(Self { header, ticks, warnings })
    }
}

impl Header {
    fn check(&self) -> Result<(), &'static str> {
        let Start { position, velocity, upright, origin_offset, yaw, forward, ropes } = self.start;
        let has_negative_rope = ropes.iter().flatten().any(|rope| rope.length < 0.0);
        let ropes = ropes.into_iter().flatten().flat_map(|rope| [rope.anchor, Vec3::splat(rope.length)]);
        let numbers = [yaw, forward, self.gravity, self.mass].map(|number| Vec3::X * number);
        let mut vectors = [position, velocity, origin_offset].into_iter().chain(numbers).chain(ropes);
        if !(10..=1000).contains(&self.tick_rate) {
            Err("tick_rate must be from 10 to 1000")
        } else if self.mass <= 0.0 {
            Err("mass must be above 0")
        } else if has_negative_rope {
            Err("a rope's length is negative")
        } else if !(0.99..1.01).contains(&upright.length()) {
            Err("upright is no rotation")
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
    /// The tuning for the tick last taken.
    pub tuning: Tuning,
    /// The settings for the tick last taken.
    pub settings: Settings,
    /// The switches for the tick last taken, if the file has them.
    pub abilities: Option<Abilities>,
    ticks: std::vec::IntoIter<RecordedTick>,
}

impl Playback {
    /// Starts before the first tick.
    pub fn new(replay: Replay) -> Self {
        let Header { tuning, settings, abilities, .. } = replay.header;
        Self { tuning, settings, abilities, ticks: replay.ticks.into_iter() }
    }

    /// The input that comes next, without taking it.
    pub fn peek(&self) -> Option<&InputFrame> {
        self.ticks.as_slice().first().map(|tick| &tick.input)
    }

    /// The next tick's input. The public fields are then the ones for that tick.
    pub fn advance(&mut self) -> Option<InputFrame> {
        let tick = self.ticks.next()?;
        self.tuning = tick.tuning.map_or(self.tuning, |tuning| *tuning);
        self.settings = tick.settings.map_or(self.settings, |settings| *settings);
        self.abilities = tick.abilities.or(self.abilities);
        Some(tick.input)
    }
}
