//! The keyboard that opens for a panel's text fields: its keys, its layers, and where it goes.

use glam::{Quat, Vec2, Vec3};

use super::panel::{MIN_DISTANCE, Placement};
use crate::math::Pose;

/// Its width and height in metres, at a scale of 1.
pub const SIZE: Vec2 = Vec2::new(0.48, 0.21);
/// The distance at which the scale is 1.
const REACH: f32 = 0.44;
/// Degrees below the horizon: the usual range for its centre, and the lowest that it goes to get out of the way.
const HIGHEST: f32 = 30.0;
const LOWEST: f32 = 52.0;
const LOWEST_AT_NEED: f32 = 64.0;
/// The degrees that it takes up above and below its centre, with a gap.
const HALF_HEIGHT: f32 = 16.0;
/// Seconds before a held key repeats, and between repeats.
const REPEAT_DELAY: f32 = 0.5;
const REPEAT_INTERVAL: f32 = 0.08;

/// One key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// What it types among the letters, and among the symbols.
    Text(char, char),
    /// One press gives one capital, and a second locks them.
    Shift,
    /// Swaps letters and symbols.
    Symbols,
    /// Deletes before the caret.
    Backspace,
    /// Submits a line, or starts a new one.
    Enter,
    /// Moves the caret back.
    Left,
    /// Moves the caret on.
    Right,
    /// Puts the keyboard away.
    Hide,
}

impl Key {
    /// In letters' widths. Each row has twelve.
    pub fn width(self) -> f32 {
        match self {
            Self::Text(' ', _) => 6.0,
            Self::Text(..) | Self::Left | Self::Right => 1.0,
            _ => 2.0,
        }
    }
}

/// From the top.
pub fn rows() -> [Vec<Key>; 5] {
    let text = |letters: &str, symbols: &str| {
        letters.chars().zip(symbols.chars()).map(|(letter, symbol)| Key::Text(letter, symbol)).collect::<Vec<_>>()
    };
    [
        [text("1234567890", "1234567890"), vec![Key::Backspace]].concat(),
        text("qwertyuiop-@", "!\"#$%&()*+-@"),
        [text("asdfghjkl'", "/\\:;=_[]{}"), vec![Key::Enter]].concat(),
        [vec![Key::Shift], text("zxcvbnm,.?", "<>^`|~€,.?")].concat(),
        vec![Key::Symbols, Key::Text(' ', ' '), Key::Left, Key::Right, Key::Hide],
    ]
}

/// What the shift key does to the next letters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shift {
    /// Nothing.
    #[default]
    Off,
    /// The next is a capital.
    Once,
    /// All are capitals.
    Locked,
}

/// Which characters the keys type now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layer {
    /// For the letters.
    pub shift: Shift,
    /// Symbols, in place of the letters.
    pub symbols: bool,
}

impl Layer {
    /// What `key` would type.
    pub fn character(self, key: Key) -> Option<char> {
        match key {
            Key::Text(_, symbol) if self.symbols => Some(symbol),
            Key::Text(letter, _) if self.shift == Shift::Off => Some(letter),
            Key::Text(letter, _) => Some(letter.to_ascii_uppercase()),
            _ => None,
        }
    }

    /// The layer once `key` has been pressed.
    pub fn after(self, key: Key) -> Self {
        match (key, self.shift) {
            (Key::Symbols, _) => Self { shift: Shift::Off, symbols: !self.symbols },
            (Key::Shift, Shift::Off) => Self { shift: Shift::Once, symbols: false },
            (Key::Shift, Shift::Once) => Self { shift: Shift::Locked, ..self },
            (Key::Shift, Shift::Locked) | (Key::Text(..), Shift::Once) => Self { shift: Shift::Off, ..self },
            _ => self,
        }
    }
}

/// Repeats backspace and the arrows while they are held. Letters don't repeat, since a finger may rest on one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Repeat(Option<(Key, f32)>);

impl Repeat {
    /// `key` has gone down.
    pub fn start(&mut self, key: Key) {
        self.0 = matches!(key, Key::Backspace | Key::Left | Key::Right).then_some((key, REPEAT_DELAY));
    }

    /// The key to press again in this frame.
    pub fn update(&mut self, is_held: bool, dt: f32) -> Option<Key> {
        self.0 = self.0.filter(|_| is_held);
        let (key, wait) = self.0.as_mut()?;
        *wait -= dt;
        (*wait <= 0.0).then(|| {
            *wait = REPEAT_INTERVAL;
            *key
        })
    }
}

/// What the keyboard opens for, in tracking space.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The middle of the text field.
    pub field: Vec3,
    /// The panel's centre. It faces along its +Z.
    pub panel: Pose,
    /// The panel's height.
    pub height: f32,
}

/// Within reach of the `eyes` and in front of the panel: below it if that is comfortable, and never over the field.
pub fn place(eyes: Vec3, target: Target, world_scale: f32) -> Placement {
    let drop_to = |point: Vec3| -(point - eyes).normalize_or_zero().y.clamp(-1.0, 1.0).asin().to_degrees();
    let (field, foot) = (drop_to(target.field), drop_to(target.panel.to_world(Vec3::NEG_Y * target.height / 2.0)));
    let usual = (foot + HALF_HEIGHT).clamp(HIGHEST, LOWEST);
    let clearance = HALF_HEIGHT + 4.0;
    let drop = match field + clearance {
        _ if (usual - field).abs() >= clearance => usual,
        below if below <= LOWEST_AT_NEED => below,
        _ => field - clearance,
    };
    let towards = target.field - eyes;
    let rotation =
        Quat::from_rotation_y(f32::atan2(-towards.x, -towards.z)) * Quat::from_rotation_x(-drop.to_radians());
    let at = |distance: f32| Placement {
        pose: Pose::new(eyes + rotation * Vec3::NEG_Z * distance * world_scale, rotation),
        scale: distance / REACH * world_scale,
    };
    let is_in_front = |place: &Placement| {
        let corners = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
        let corners = corners.map(|corner| place.pose.to_world((corner * SIZE / 2.0 * place.scale).extend(0.0)));
        corners.into_iter().all(|corner| target.panel.to_local(corner).z > 0.0)
    };
    [REACH, REACH.midpoint(MIN_DISTANCE)].map(at).into_iter().find(is_in_front).unwrap_or_else(|| at(MIN_DISTANCE))
}
