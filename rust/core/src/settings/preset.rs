//! Three starting points, from most to least protective.

use super::{Settings, Value};

/// A set of comfort settings that are chosen together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    /// A strong vignette, a low top speed and teleports.
    Gentle,
    /// A new player's.
    Standard,
    /// No vignette, and smooth turns.
    Intense,
}

impl Preset {
    /// In the menu's order.
    pub const ALL: [Self; 3] = [Self::Gentle, Self::Standard, Self::Intense];

    /// What scripts call it.
    pub fn name(self) -> &'static str {
        ["gentle", "standard", "intense"][self as usize]
    }

    /// The settings that a preset decides. It leaves the body and the controls alone.
    pub fn values(self) -> [(&'static str, Value<'static>); 6] {
        let (vignette, speed_lines, speed_limit, snap_turn_angle) = match self {
            Self::Gentle => (0.9, 0.0, 0.3, 45.0),
            Self::Standard => (0.5, 0.5, 1.0, 30.0),
            Self::Intense => (0.0, 1.0, 1.0, 30.0),
        };
        [
            ("vignette", Value::Number(vignette)),
            ("speed_lines", Value::Number(speed_lines)),
            ("speed_limit", Value::Number(speed_limit)),
            ("snap_turn_angle", Value::Number(snap_turn_angle)),
            ("smooth_turning", Value::Flag(self == Self::Intense)),
            ("teleport", Value::Flag(self == Self::Gentle)),
        ]
    }

    /// The preset that these settings match, if any.
    pub fn of(settings: &Settings) -> Option<Self> {
        let holds = |(name, value)| Settings::field(name).is_ok_and(|field| (field.get)(settings) == value);
        Self::ALL.into_iter().find(|preset| preset.values().into_iter().all(holds))
    }
}
