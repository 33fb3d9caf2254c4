//! What a setting is, and what it accepts.

use std::fmt;

use super::Settings;

/// Describes one setting, for tools that list them all.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Its name as a property and in the file.
    pub name: &'static str,
    /// The heading of the group that starts at this setting, or "".
    pub starts_group: &'static str,
    /// What the menu calls it.
    pub label: &'static str,
    /// One sentence on what it does.
    pub help: &'static str,
    /// The values that it accepts.
    pub kind: Kind,
    /// Reads it.
    pub get: fn(&Settings) -> Value<'static>,
    pub(super) set: fn(&mut Settings, Value),
}

/// The values that a setting accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// On or off.
    Flag,
    /// A number within a range.
    Number(Range),
    /// One of these names.
    Choice(&'static [&'static str]),
}

impl Kind {
    pub(super) const fn within(self, range: Range) -> Self {
        assert!(matches!(self, Self::Number(_)), "only a number has a range");
        Self::Number(range)
    }
}

/// The limits and unit of a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// The lowest value allowed.
    pub least: f32,
    /// The highest value allowed.
    pub most: f32,
    /// What a slider moves by. Values in between are allowed.
    pub step: f32,
    /// "%" marks a share of 1.
    pub unit: &'static str,
}

impl Range {
    pub(super) const fn new(least: f32, most: f32, step: f32, unit: &'static str) -> Self {
        Self { least, most, step, unit }
    }
}

/// A setting's value, of any [`Kind`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// On or off.
    Flag(bool),
    /// In the setting's unit.
    Number(f32),
    /// The name of a choice.
    Choice(&'a str),
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Choice(name) => write!(f, "{name:?}"),
        }
    }
}

/// Something that was asked of the settings and not done as asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    /// No setting has this name.
    #[error("there is no setting named {0:?}")]
    NoSuchSetting(String),
    /// A number was out of range.
    #[error("{name} is {given}, outside its range; using {used}")]
    Clamped {
        /// The setting.
        name: &'static str,
        /// The number asked for.
        given: f32,
        /// The nearest one in range.
        used: f32,
    },
    /// A value was of the wrong kind.
    #[error("{name} must be {expected}, not {given}; ignoring it")]
    Refused {
        /// The setting, or the path of the key in the file.
        name: String,
        /// What would do, in words.
        expected: String,
        /// The value asked for.
        given: String,
    },
    /// A binding names an input that does not exist.
    #[error("{action} is bound to {input:?}, which the {device} does not have; ignoring that")]
    NoSuchInput {
        /// The action's name.
        action: String,
        /// The device's name.
        device: &'static str,
        /// The name that was not found.
        input: String,
    },
    /// The change would have left no way to open the menu.
    #[error("the menu would be left with no {device} button; keeping those that it has")]
    MenuUnbound {
        /// The device's name.
        device: &'static str,
    },
}

impl Field {
    /// Takes the nearest allowed value, if there is one, and says so if that is not `value`.
    pub fn assign(&self, settings: &mut Settings, value: Value) -> Result<(), Problem> {
        match (self.kind, value) {
            (Kind::Flag, Value::Flag(_)) => (self.set)(settings, value),
            (Kind::Choice(names), Value::Choice(given)) => {
                let name = names.iter().find(|name| name.eq_ignore_ascii_case(given.trim()));
                (self.set)(settings, Value::Choice(name.ok_or_else(|| self.refuse(value))?));
            }
            (Kind::Number(range), Value::Number(given)) if !given.is_nan() => {
                let used = given.clamp(range.least, range.most);
                (self.set)(settings, Value::Number(used));
                if used != given {
                    return Err(Problem::Clamped { name: self.name, given, used });
                }
            }
            _ => return Err(self.refuse(value)),
        }
        Ok(())
    }

    /// The problem to report for a value that this setting does not accept.
    pub fn refuse(&self, given: impl fmt::Display) -> Problem {
        let expected = match self.kind {
            Kind::Flag => "true or false".into(),
            Kind::Number(range) => format!("a number from {} to {}", range.least, range.most),
            Kind::Choice(names) => format!("one of {}", names.join(", ")),
        };
        Problem::Refused { name: self.name.into(), expected, given: given.to_string() }
    }
}

/// A type that a setting can have.
pub trait SettingType: Sized {
    /// The values that the type can hold.
    const KIND: Kind;
    /// Wraps it.
    fn to_value(self) -> Value<'static>;
    /// `None` for a value of another kind.
    fn from_value(value: Value) -> Option<Self>;
}

impl SettingType for bool {
    const KIND: Kind = Kind::Flag;

    fn to_value(self) -> Value<'static> {
        Value::Flag(self)
    }

    fn from_value(value: Value) -> Option<Self> {
        if let Value::Flag(flag) = value { Some(flag) } else { None }
    }
}

impl SettingType for f32 {
    const KIND: Kind = Kind::Number(Range::new(f32::MIN, f32::MAX, 0.01, ""));

    fn to_value(self) -> Value<'static> {
        Value::Number(self)
    }

    fn from_value(value: Value) -> Option<Self> {
        if let Value::Number(number) = value { Some(number) } else { None }
    }
}
