//! What the designer allows. No setting or binding overrides it.

/// Calls `$then!` with every switch, as `name = default;`.
#[macro_export]
macro_rules! with_abilities {
    ($then:ident) => {
        $then! {
            /// The player's up follows the gravity at their body, and with none they float. It tilts the horizon, which
            /// makes some people ill.
            align_to_gravity = false;
            /// The player can jump from the ground.
            can_jump = true;
            /// The player can run along walls.
            can_wall_run = true;
            /// The player can slow a fall by pressing at a wall.
            can_wall_slide = true;
            /// The player can jump off walls.
            can_wall_jump = true;
            /// The player can drop straight down from the air.
            can_stomp = true;
            /// The player can grip climbable surfaces, and hang from ledges.
            can_climb = true;
            /// The player can grip a ledge and pull themselves onto it.
            can_mantle = true;
            /// The player can slide, by ducking at a run or landing ducked.
            can_slide = false;
            /// The player can run faster with the `sprint` action. It takes Shift and the click of the move stick, and
            /// the keyboard's grip moves to E.
            can_sprint = false;
            /// The player can glide, by spreading their arms in the air or holding the `glide` action.
            can_glide = false;
        }
    };
}

macro_rules! define_abilities {
    ($($(#[doc = $doc:tt])+ $name:ident = $default:expr;)+) => {
        /// The designer's switches. A move that is switched off while it is under way ends.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct Abilities {
            $($(#[doc = $doc])+ pub $name: bool,)+
        }

        impl Default for Abilities {
            fn default() -> Self {
                Self { $($name: $default,)+ }
            }
        }

        impl Abilities {
            /// Of every switch.
            pub const NAMES: &[&str] = &[$(stringify!($name),)+];

            /// The switch of this name.
            pub fn switch(&mut self, name: &str) -> Option<&mut bool> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)+
                    _ => None,
                }
            }
        }
    };
}

with_abilities!(define_abilities);
