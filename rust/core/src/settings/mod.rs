//! The player's own choices, as opposed to the designer's tuning.
//! One table gives [`Settings`], its limits, the Godot resource and the menu's rows.

mod action;
mod bindings;
mod controller;
mod field;
mod file;
mod jsonc;
mod optional;
mod preset;
mod profile;
mod save_queue;

pub use action::{Action, ActionError, ActionName, MAX_CUSTOM_ACTIONS};
pub use bindings::{Bindings, CustomAction, Device, InputExists, Layout};
pub use controller::{BUTTONS, Controller, split_input};
pub use field::{Field, Kind, Problem, Range, SettingType, Value};
pub use file::{FileProblem, SettingsFile};
pub use preset::Preset;
pub use profile::Profile;
pub use save_queue::SaveQueue;
use serde::{Deserialize, Serialize};

use crate::input::Side;

/// Calls `$then!` with every setting, as `name: type = default, "Label";`.
/// A number adds `(least, most, step, "unit")`, where "%" marks a share of 1. A `["Heading"]` starts a group.
#[macro_export]
macro_rules! with_settings_fields {
    ($then:ident) => {
        $then! {
            ["Comfort"]
            /// Narrows the view during fast or sudden artificial motion.
            vignette: f32 = 0.5, "Vignette", (0.0, 1.0, 0.05, "%");
            /// Streaks that show the direction of travel at speed.
            speed_lines: f32 = 0.5, "Speed lines", (0.0, 1.0, 0.05, "%");
            /// The share of the game's top speed that swings and falls may reach.
            speed_limit: f32 = 1.0, "Top speed", (0.2, 1.0, 0.05, "%");
            /// Lets a turning platform turn the view.
            turn_with_platforms: bool = false, "Turn with platforms";

            ["Turning"]
            /// Turns steadily while the stick is held, and not in steps.
            smooth_turning: bool = false, "Smooth turning";
            /// How far one flick of the stick turns.
            snap_turn_angle: f32 = 30.0, "Snap angle", (10.0, 90.0, 5.0, "°");
            /// How fast a smooth turn goes.
            smooth_turn_speed: f32 = 120.0, "Smooth speed", (30.0, 360.0, 10.0, "°/s");
            /// The share of the turn stick's travel that is ignored.
            turn_dead_zone: f32 = 0.2, "Turn dead zone", (0.0, 0.6, 0.05, "%");
            /// How far the mouse and the gamepad turn the view on the desktop.
            look_sensitivity: f32 = 1.0, "Mouse sensitivity", (0.1, 4.0, 0.1, "%");

            ["Moving"]
            /// Whether the stick's forward is where the head looks or where its hand points.
            move_direction: MoveDirection = MoveDirection::Head, "Move towards";
            /// Push the turn stick forward to aim, and let go to teleport.
            teleport: bool = false, "Teleport";
            /// Jog on the spot to run towards your hands.
            jog_in_place: bool = false, "Jog in place";
            /// Swing both arms, as in running, to run.
            arm_swing: bool = false, "Arm-swing running";
            /// Adds to real steps: 0 is natural, 1 doubles them, and below -1 reverses them.
            walk_gain: f32 = 0.0, "Walk gain", (-4.0, 4.0, 0.25, "");
            /// Press: steer into the wall to stay on. Stick: stay on until you jump or steer away.
            wall_run_style: WallRunStyle = WallRunStyle::Auto, "Wall-run";

            ["Body"]
            /// Raises the view from seated to standing height.
            seated: bool = false, "Seated";
            /// From the floor to the eyes when standing. Crouching is judged against it.
            eye_height: f32 = 1.65, "Standing eye height", (0.8, 2.2, 0.01, "m");
            /// From the floor to the eyes when seated.
            seated_eye_height: f32 = 1.2, "Seated eye height", (0.4, 2.2, 0.01, "m");
            /// The hand that jumps and stomps. The other one opens the menu.
            dominant_hand: DominantHand = DominantHand::Right, "Dominant hand";
            /// Throw both arms up over your head to jump.
            arm_jump: bool = false, "Jump with the arms";

            ["Controls"]
            /// Move with the right stick and turn with the left.
            swap_sticks: bool = false, "Swap sticks";
            /// One press fires the grapple and the next lets go, with no need to hold.
            toggle_grapple: bool = false, "Toggle grapples";
            /// Auto: hold the button, or tap it to sprint until you stop.
            sprint_style: SprintStyle = SprintStyle::Auto, "Sprint";
            /// A sharp pull on a rope throws you towards its hook.
            tug: bool = true, "Tug the ropes";
            /// The share of the move stick's travel that is ignored.
            move_dead_zone: f32 = 0.15, "Move dead zone", (0.0, 0.6, 0.05, "%");
            /// How strongly the controllers vibrate.
            haptic_strength: f32 = 1.0, "Vibration", (0.0, 1.0, 0.05, "%");
        }
    };
}

macro_rules! define_settings {
    ($($([$group:tt])? $(#[doc = $doc:tt])+
       $name:ident: $type:ident = $default:expr, $label:tt $(, ($($range:expr),+))?;)+) => {
        /// The player's own choices, in metres, seconds and degrees.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Settings {
            $($(#[doc = $doc])+ pub $name: $type,)+
        }

        impl Settings {
            /// A new player's settings.
            pub const DEFAULT: Self = Self { $($name: $default,)+ };

            /// Every setting, in the menu's order.
            pub const FIELDS: &[Field] = &[$(Field {
                name: stringify!($name),
                starts_group: concat!($($group)?),
                label: $label,
                help: concat!($($doc),+).trim_ascii(),
                kind: <$type>::KIND $(.within(Range::new($($range),+)))?,
                get: |settings| settings.$name.to_value(),
                set: |settings, value| settings.$name = <$type>::from_value(value).unwrap_or(settings.$name),
            },)+];
        }
    };
}

with_settings_fields!(define_settings);

impl Default for Settings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Settings {
    /// The setting of this name.
    pub fn field(name: &str) -> Result<&'static Field, Problem> {
        Self::FIELDS.iter().find(|field| field.name == name).ok_or_else(|| Problem::NoSuchSetting(name.into()))
    }

    /// Brings each number into its range, and reports those that were outside it.
    pub(crate) fn clamp(&mut self, mut report: impl FnMut(Problem)) {
        for field in Self::FIELDS {
            field.assign(self, (field.get)(self)).unwrap_or_else(&mut report);
        }
    }

    /// The dominant hand, as a side.
    pub fn dominant_side(&self) -> Side {
        match self.dominant_hand {
            DominantHand::Left => Side::Left,
            DominantHand::Right => Side::Right,
        }
    }

    /// The hand whose stick moves. The other's turns and teleports.
    pub fn move_side(&self) -> Side {
        if self.swap_sticks { Side::Right } else { Side::Left }
    }

    /// What the default bindings are laid out for.
    pub fn layout(&self, controller: Controller) -> Layout {
        Layout { controller, dominant: self.dominant_side(), moves: self.move_side() }
    }

    /// How far seated mode raises tracking space, at a world scale of 1.
    pub fn lift(&self) -> f32 {
        if self.seated { (self.eye_height - self.seated_eye_height).max(0.0) } else { 0.0 }
    }

    /// The setting that a height calibration measures.
    pub fn calibrated_field(&self) -> &'static str {
        if self.seated { "seated_eye_height" } else { "eye_height" }
    }
}

/// Whether a walk gain turns steps round.
pub fn reverses(walk_gain: f32) -> bool {
    walk_gain < -1.0
}

macro_rules! define_choice {
    ($(#[$type_doc:meta])+ $type:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)+ }) => {
        $(#[$type_doc])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $type {
            $($(#[$doc])* $variant,)+
        }

        impl SettingType for $type {
            const KIND: Kind = Kind::Choice(&[$($name),+]);

            fn to_value(self) -> Value<'static> {
                Value::Choice(match self { $(Self::$variant => $name,)+ })
            }

            fn from_value(value: Value) -> Option<Self> {
                match value {
                    $(Value::Choice($name) => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}

define_choice! {
    /// What keeps a wall-run going.
    WallRunStyle {
        /// `Stick` in a headset, `Press` on the desktop.
        Auto = "auto",
        /// The run lasts while the player steers into the wall.
        Press = "press",
        /// The run holds until a jump, a steer away or the wall's end.
        Stick = "stick",
    }
}

define_choice! {
    /// How the sprint button works. A sprint that has been switched on ends when the player stops.
    SprintStyle {
        /// A long press is `Hold`, and a tap is `Toggle`.
        Auto = "auto",
        /// The sprint lasts while the button is down.
        Hold = "hold",
        /// Each press switches it on or off.
        Toggle = "toggle",
    }
}

define_choice! {
    /// What the move stick's forward follows.
    MoveDirection {
        /// Where the player looks.
        Head = "head",
        /// Where the hand with that stick points.
        Hand = "hand",
    }
}

define_choice! {
    /// The hand that has the main buttons.
    DominantHand {
        /// A left-handed player.
        Left = "left",
        /// A right-handed player.
        Right = "right",
    }
}
