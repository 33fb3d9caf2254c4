//! The actions that buttons are bound to: Freerun's own, and those that a game adds.

use arrayvec::ArrayString;

use crate::input::Side;

/// How many actions a game can add. Input frames have room for this many, so that a tick never allocates.
pub const MAX_CUSTOM_ACTIONS: usize = 16;
const MAX_NAME_LENGTH: usize = 32;
/// The keys of `inject_input` that are not the names of actions.
const RESERVED: [&str; 9] =
    ["move", "turn", "head", "left_hand", "right_hand", "left_trigger", "right_trigger", "left_grip", "right_grip"];

/// The checked name of a game's action. It is the action's only id, in memory and in files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ActionName(ArrayString<MAX_NAME_LENGTH>);

/// Why a game can't have an action.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ActionError {
    /// The name is empty, too long, or holds other characters.
    #[error("{0:?} can't name an action; use 1 to {MAX_NAME_LENGTH} ASCII letters, digits and underscores")]
    BadName(String),
    /// Freerun uses the name itself.
    #[error("{0:?} is the name of a built-in action or input; choose another")]
    BuiltIn(String),
    /// There are [`MAX_CUSTOM_ACTIONS`] already.
    #[error("there is no room for the action {0:?}; a game can add {MAX_CUSTOM_ACTIONS}")]
    TooMany(String),
}

impl ActionName {
    /// Checks that `name` is well formed and not one of Freerun's, except for [`Action::OPTIONAL`].
    pub fn new(name: &str) -> Result<Self, ActionError> {
        if Action::built_in(name).is_some_and(|action| !action.is_optional()) || RESERVED.contains(&name) {
            return Err(ActionError::BuiltIn(name.into()));
        }
        let is_plain = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        ArrayString::from(name).ok().filter(|_| is_plain).map(Self).ok_or_else(|| ActionError::BadName(name.into()))
    }

    /// The action that a game adds under this name.
    pub fn action(self) -> Action {
        Action::built_in(&self.0).unwrap_or(Action::Custom(self))
    }
}

macro_rules! define_actions {
    ($($(#[$doc:meta])+ $variant:ident: $name:literal, $label:literal;)+) => {
        /// Something that the player does with a button.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Action {
            $($(#[$doc])+ $variant,)+
            /// One that the game has added.
            Custom(ActionName),
        }

        enum BuiltInIndex {
            $($variant,)+
        }

        impl Action {
            /// Freerun's own actions, in the menu's order.
            pub const BUILT_IN: &[Self] = &[$(Self::$variant,)+];

            /// What scripts and files call it.
            pub fn name(&self) -> &str {
                match self {
                    $(Self::$variant => $name,)+
                    Self::Custom(name) => &name.0,
                }
            }

            /// What the menu calls a built-in action.
            pub(super) fn built_in_label(self) -> Option<&'static str> {
                match self {
                    $(Self::$variant => Some($label),)+
                    Self::Custom(_) => None,
                }
            }

            /// A built-in action's place in [`Self::BUILT_IN`], or else the custom one's name. Files never hold the place.
            pub(crate) fn index(self) -> Result<usize, ActionName> {
                match self {
                    $(Self::$variant => Ok(BuiltInIndex::$variant as usize),)+
                    Self::Custom(name) => Err(name),
                }
            }
        }
    };
}

define_actions! {
    /// Jumps from the ground or a wall.
    Jump: "jump", "Jump";
    /// Drops fast from the air.
    Stomp: "stomp", "Stomp";
    /// Fires the left grapple.
    FireLeft: "fire_left", "Left grapple";
    /// Fires the right grapple.
    FireRight: "fire_right", "Right grapple";
    /// Climbs or reels with the left hand.
    GripLeft: "grip_left", "Left climb or reel";
    /// Climbs or reels with the right hand.
    GripRight: "grip_right", "Right climb or reel";
    /// Aims the teleport arc.
    Teleport: "teleport", "Teleport";
    /// Opens and closes the menu.
    Menu: "menu", "Menu";
    /// Swings the desktop's sword.
    Slash: "slash", "Sword";
    /// Pulls on the ropes, on the desktop.
    Tug: "tug", "Tug the ropes";
    /// Lowers the view.
    Crouch: "crouch", "Crouch";
    /// The keyboard's forward.
    Forward: "forward", "Forward";
    /// The keyboard's back.
    Back: "back", "Back";
    /// The keyboard's left.
    Left: "left", "Left";
    /// The keyboard's right.
    Right: "right", "Right";
    /// Runs faster.
    Sprint: "sprint", "Sprint";
    /// Glides without spreading the arms.
    Glide: "glide", "Glide";
}

impl Action {
    /// These have buttons only in a game that has their moves, or that adds an action of the same name.
    pub const OPTIONAL: [Self; 2] = [Self::Sprint, Self::Glide];

    /// Whether it is one of [`Self::OPTIONAL`].
    pub fn is_optional(self) -> bool {
        Self::OPTIONAL.contains(&self)
    }

    /// The built-in action of this name, or else a custom one, whether or not a game has added it.
    pub fn parse(name: &str) -> Result<Self, ActionError> {
        Self::built_in(name).map_or_else(|| ActionName::new(name).map(Self::Custom), Ok)
    }

    /// The action that fires a hand's grapple.
    pub fn fire(side: Side) -> Self {
        [Self::FireLeft, Self::FireRight][side.index()]
    }

    /// The action that closes a hand.
    pub fn grip(side: Side) -> Self {
        [Self::GripLeft, Self::GripRight][side.index()]
    }

    /// Whether it is one of the four keys that stand in for the move stick.
    pub fn is_direction(self) -> bool {
        matches!(self, Self::Forward | Self::Back | Self::Left | Self::Right)
    }

    fn built_in(name: &str) -> Option<Self> {
        Self::BUILT_IN.iter().copied().find(|action| action.name() == name)
    }
}
