//! Changes to the settings and tuning that come from outside the headset.
//!
//! A sudden change to someone's walk can topple them. So nothing applies until the player allows it, a value out of
//! range is refused rather than clamped, and numbers move gradually.

use freerun_core::math::ease;
use freerun_core::settings::{Field, Kind, Settings, Value};
use freerun_core::tuning::{Tuning, TuningField};
use serde_json::Value as Json;

/// No number crosses its whole range faster than this. For `walk_gain` that is 1 a second.
const SECONDS_ACROSS_RANGE: f32 = 8.0;
const SETTLING_SECONDS: f32 = 0.2;
/// After a hitch, a change goes on from where it was.
const LONGEST_STEP: f32 = 0.1;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("the player has not allowed remote changes in the menu")]
    NotAllowed,
    #[error("there is no value named {0:?}")]
    Unknown(String),
    #[error("{name} must be {expected}")]
    Invalid { name: &'static str, expected: String },
}

/// One setting or tuning value.
#[derive(Clone, Copy)]
pub enum Knob {
    Setting(&'static Field),
    Tuning(&'static TuningField),
}

/// Everything that can be changed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Values {
    pub settings: Settings,
    pub tuning: Tuning,
}

impl Knob {
    pub fn all() -> impl Iterator<Item = Self> {
        Settings::FIELDS.iter().map(Self::Setting).chain(Tuning::FIELDS.iter().map(Self::Tuning))
    }

    pub fn named(name: &str) -> Result<Self, Refusal> {
        Self::all().find(|knob| knob.name() == name).ok_or_else(|| Refusal::Unknown(name.into()))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Setting(field) => field.name,
            Self::Tuning(field) => field.name,
        }
    }

    pub fn get(self, values: &Values) -> Value<'static> {
        match self {
            Self::Setting(field) => (field.get)(&values.settings),
            Self::Tuning(field) => Value::Number((field.get)(&values.tuning)),
        }
    }

    pub fn range(self) -> Option<(f32, f32)> {
        match self {
            Self::Setting(Field { kind: Kind::Number(range), .. }) => Some((range.least, range.most)),
            Self::Setting(_) => None,
            Self::Tuning(field) => Some((field.least, field.most)),
        }
    }

    /// What one press of a key or button moves a number by. For tuning, a power of ten near a tenth of the default.
    pub fn step(self) -> Option<f32> {
        match self {
            Self::Setting(Field { kind: Kind::Number(range), .. }) => Some(range.step),
            Self::Setting(_) => None,
            Self::Tuning(_) if self.is_count() => Some(1.0),
            Self::Tuning(field) => {
                let (span, usual) = (field.most - field.least, (field.get)(&Tuning::DEFAULT).abs());
                let rough = if usual > 0.0 { (usual / 10.0).clamp(span / 1e4, span / 20.0) } else { span / 100.0 };
                // The margin keeps an exact power of ten from rounding down.
                Some(10_f64.powi((rough * 1.001).log10().floor() as i32) as f32)
            }
        }
    }

    /// Whether it holds only whole numbers.
    pub fn is_count(self) -> bool {
        let Self::Tuning(field) = self else { return false };
        let mut tuning = Tuning::DEFAULT;
        (field.set)(&mut tuning, 0.5);
        (field.get)(&tuning) != 0.5
    }
}

/// A value that is right for its knob.
#[derive(Clone, Copy)]
pub struct Change {
    knob: Knob,
    value: Value<'static>,
}

impl Change {
    pub fn new(name: &str, given: &Json) -> Result<Self, Refusal> {
        let knob = Knob::named(name)?;
        let (value, expected) = match (knob, knob.range()) {
            (_, Some((least, most))) => {
                let fits =
                    |number: &f32| (least..=most).contains(number) && (!knob.is_count() || number.fract() == 0.0);
                let number = given.as_f64().map(|number| number as f32).filter(fits);
                let whole = if knob.is_count() { "whole " } else { "" };
                (number.map(Value::Number), format!("a {whole}number from {least} to {most}"))
            }
            (Knob::Setting(Field { kind: Kind::Choice(names), .. }), _) => {
                let name = names.iter().find(|name| given == **name);
                (name.map(|name| Value::Choice(name)), format!("one of {}", names.join(", ")))
            }
            _ => (given.as_bool().map(Value::Flag), "true or false".into()),
        };
        Ok(Self { knob, value: value.ok_or(Refusal::Invalid { name: knob.name(), expected })? })
    }

    /// From a message whose text is a number, such as `1.5`.
    pub fn walk_gain(payload: &[u8]) -> Result<Self, Refusal> {
        let number = str::from_utf8(payload).ok().and_then(|text| text.trim().parse::<f64>().ok());
        Self::new("walk_gain", &number.into())
    }

    fn step_from(self, present: Value, dt: f32) -> Value<'static> {
        match (present, self.value, self.knob.range()) {
            (Value::Number(from), Value::Number(to), Some((least, most))) if !self.knob.is_count() => {
                let fastest = (most - least) * dt / SECONDS_ACROSS_RANGE;
                // Never slower than a hundredth of that, so that it arrives.
                let step = ((to - from).abs() * ease(dt, SETTLING_SECONDS)).clamp(fastest / 100.0, fastest);
                let has_arrived = from.is_nan() || (to - from).abs() <= step;
                Value::Number(if has_arrived { to } else { from + step.copysign(to - from) })
            }
            _ => self.value,
        }
    }
}

/// A knob that has been changed from outside.
struct Held {
    target: Change,
    /// What the player had before.
    original: Value<'static>,
    /// What it was last set to here. Anything else is someone else's doing.
    written: Value<'static>,
}

impl Held {
    fn is_in_force(&self, values: &Values) -> bool {
        self.target.knob.get(values) == self.written
    }
}

/// A knob that is not at rest at the value that it had before any remote change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Altered {
    pub name: &'static str,
    /// Where it is, or is easing to.
    pub target: Value<'static>,
    /// What undoing gives back.
    pub original: Value<'static>,
}

/// The player's consent, and the changes made under it.
#[derive(Default)]
pub struct Remote {
    allowed: bool,
    held: Vec<Held>,
}

impl Remote {
    pub fn is_allowed(&self) -> bool {
        self.allowed
    }

    /// Withdrawing consent takes the player's settings back to what they were. Tuning stops where it is.
    pub fn allow(&mut self, allowed: bool) {
        self.allowed = allowed;
        if !allowed {
            for held in &mut self.held {
                let is_setting = matches!(held.target.knob, Knob::Setting(_));
                held.target.value = if is_setting { held.original } else { held.written };
            }
        }
    }

    pub fn request(&mut self, change: Change, values: &Values) -> Result<(), Refusal> {
        if !self.allowed {
            return Err(Refusal::NotAllowed);
        }
        self.forget_overridden(values);
        match self.held.iter_mut().find(|held| held.target.knob.name() == change.knob.name()) {
            Some(held) => held.target = change,
            None => {
                let present = change.knob.get(values);
                self.held.push(Held { target: change, original: present, written: present });
            }
        }
        Ok(())
    }

    /// Eases one knob, or all of them, back to what it was before any remote change.
    pub fn undo(&mut self, only: Option<Knob>) -> Result<(), Refusal> {
        if !self.allowed {
            return Err(Refusal::NotAllowed);
        }
        let is_meant = |held: &&mut Held| only.is_none_or(|knob| knob.name() == held.target.knob.name());
        self.held.iter_mut().filter(is_meant).for_each(|held| held.target.value = held.original);
        Ok(())
    }

    pub fn altered(&self, values: &Values) -> Vec<Altered> {
        self.in_force(values)
            .filter(|held| held.target.value != held.original || held.written != held.original)
            .map(|held| Altered { name: held.target.knob.name(), target: held.target.value, original: held.original })
            .collect()
    }

    /// The tuning as it will be once every change has eased in.
    pub fn settled_tuning(&self, values: &Values) -> Tuning {
        let mut tuning = values.tuning;
        for held in self.in_force(values) {
            if let (Knob::Tuning(field), Value::Number(number)) = (held.target.knob, held.target.value) {
                (field.set)(&mut tuning, number);
            }
        }
        tuning
    }

    pub fn is_easing(&self) -> bool {
        self.held.iter().any(|held| held.written != held.target.value)
    }

    /// What to write after `dt` more seconds.
    pub fn advance(&mut self, dt: f32, values: &Values) -> Vec<(Knob, Value<'static>)> {
        self.forget_overridden(values);
        let dt = if dt > 0.0 { dt.min(LONGEST_STEP) } else { 0.0 };
        let moving = self.held.iter_mut().filter(|held| held.written != held.target.value);
        moving
            .map(|held| {
                held.written = held.target.step_from(held.written, dt);
                (held.target.knob, held.written)
            })
            .collect()
    }

    /// The player and the game have the last word.
    fn forget_overridden(&mut self, values: &Values) {
        self.held.retain(|held| held.is_in_force(values));
    }

    fn in_force(&self, values: &Values) -> impl Iterator<Item = &Held> {
        self.held.iter().filter(move |held| held.is_in_force(values))
    }
}
