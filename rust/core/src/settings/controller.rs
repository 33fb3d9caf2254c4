//! The kinds of headset controller: which buttons each has, and what its owner calls them.

use crate::input::Side;

/// The buttons of Godot's default OpenXR action map that a player can be asked to press.
pub const BUTTONS: [&str; 7] =
    ["trigger", "grip", "ax_button", "by_button", "primary_click", "secondary_click", "menu_button"];

/// The rest of that map's inputs, each with the button that it is part of.
const PARTS: [(&str, &str); 12] = [
    ("trigger_click", "trigger"),
    ("trigger_touch", "trigger"),
    ("grip_click", "grip"),
    ("grip_touch", "grip"),
    ("grip_force", "grip"),
    ("ax_touch", "ax_button"),
    ("by_touch", "by_button"),
    ("primary", "primary_click"),
    ("primary_touch", "primary_click"),
    ("secondary", "secondary_click"),
    ("secondary_touch", "secondary_click"),
    ("select_button", "select_button"),
];

/// An OpenXR interaction profile, as far as its buttons go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Controller {
    /// Any other, or none yet. It may have every button.
    #[default]
    Unknown,
    /// Meta's Touch and Pico's controllers, which are laid out alike.
    Touch,
    /// Valve's Index controllers.
    Index,
    /// The Vive's wands.
    Vive,
    /// Windows Mixed Reality.
    Wmr,
}

impl Controller {
    /// Every kind.
    pub const ALL: [Self; 5] = [Self::Unknown, Self::Touch, Self::Index, Self::Vive, Self::Wmr];

    /// From a path such as "/interaction_profiles/valve/index_controller".
    pub fn of_profile(path: &str) -> Self {
        let name = path.trim_start_matches("/interaction_profiles/");
        match name {
            "valve/index_controller" => Self::Index,
            "htc/vive_controller" => Self::Vive,
            "microsoft/motion_controller" | "samsung/odyssey_controller" => Self::Wmr,
            _ if name.contains("/touch_") || name.contains("/pico") || name.starts_with("pico/") => Self::Touch,
            _ => Self::Unknown,
        }
    }

    /// Whether `input` is one of the default action map's.
    pub fn is_standard(input: &str) -> bool {
        BUTTONS.contains(&input) || PARTS.iter().any(|(part, _)| *part == input)
    }

    /// False for a standard input that this controller lacks, or that its runtime keeps for itself.
    pub fn has(self, side: Side, input: &str) -> bool {
        let button = PARTS.iter().find(|(part, _)| *part == input).map_or(input, |(_, button)| button);
        match (self, button) {
            (Self::Unknown, _) => true,
            (_, "select_button") | (Self::Index, "menu_button") => false,
            (Self::Touch, "menu_button") => side == Side::Left,
            (Self::Touch | Self::Vive, "secondary_click") => false,
            (Self::Vive | Self::Wmr, "ax_button" | "by_button") => false,
            _ => true,
        }
    }

    /// What the player calls one of the `BUTTONS`.
    pub fn label(self, side: Side, button: &str) -> Option<&'static str> {
        let labels = match (self, button) {
            (_, "trigger") => ["Left trigger", "Right trigger"],
            (Self::Index, "grip") => ["Left squeeze", "Right squeeze"],
            (_, "grip") => ["Left grip", "Right grip"],
            (Self::Touch, "ax_button") => ["Left X", "Right A"],
            (Self::Touch, "by_button") => ["Left Y", "Right B"],
            (Self::Index, "ax_button") => ["Left A", "Right A"],
            (Self::Index, "by_button") => ["Left B", "Right B"],
            (_, "ax_button") => ["Left A/X", "Right A"],
            (_, "by_button") => ["Left B/Y", "Right B"],
            (Self::Vive, "primary_click") => ["Left pad centre", "Right pad centre"],
            (_, "primary_click") => ["Left stick click", "Right stick click"],
            (_, "secondary_click") => ["Left pad click", "Right pad click"],
            (_, "menu_button") => ["Left menu", "Right menu"],
            (Self::Vive, "primary") => ["Left pad", "Right pad"],
            (_, "primary") => ["Left stick", "Right stick"],
            _ => return None,
        };
        Some(labels[side.index()])
    }
}

/// Splits a headset input such as "right/ax_button".
pub fn split_input(input: &str) -> Option<(Side, &str)> {
    let (hand, action) = input.trim().split_once('/')?;
    Some((Side::BOTH.into_iter().find(|side| side.name().eq_ignore_ascii_case(hand))?, action))
}
