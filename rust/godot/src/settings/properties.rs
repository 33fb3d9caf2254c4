//! One exported property for each row of the core's table of settings.

use freerun_core::settings::{
    Action, DominantHand, Kind, MoveDirection, Profile, SettingType, Settings, SettingsFile, SprintStyle, Value,
    WallRunStyle,
};
use freerun_core::with_settings_fields;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};

/// How a setting's type looks from GDScript.
pub trait Exposed: SettingType {
    type As;
    fn expose(self) -> Self::As;
    fn with_value(exposed: Self::As, then: impl FnOnce(Value));
}

macro_rules! expose {
    (as themselves: $($plain:ty),+; by name: $($choice:ty),+) => {
        $(impl Exposed for $plain {
            type As = Self;

            fn expose(self) -> Self {
                self
            }

            fn with_value(exposed: Self, then: impl FnOnce(Value)) {
                then(exposed.to_value());
            }
        })+

        $(impl Exposed for $choice {
            type As = GString;

            fn expose(self) -> GString {
                if let Value::Choice(name) = self.to_value() { name.into() } else { GString::new() }
            }

            fn with_value(exposed: GString, then: impl FnOnce(Value)) {
                then(Value::Choice(&exposed.to_string()));
            }
        })+
    };
}

expose!(as themselves: bool, f32; by name: DominantHand, MoveDirection, SprintStyle, WallRunStyle);

macro_rules! define_resource {
    ($($([$group:tt])? $(#[doc = $doc:tt])+
       $name:ident: $type:ident = $default:expr, $label:tt $(, ($($range:expr),+))?;)+) => { pastey::paste! {
        /// The player's own choices: comfort, ways to move, body and controls.
        ///
        /// Emits `changed` after every change. A value out of range is clamped, with a warning. Values assigned to
        /// the properties are the game's and are never saved; those given to `choose` are the player's and are.
        #[derive(GodotClass)]
        #[class(tool, init, base = Resource)]
        pub struct FreerunSettings {
            $(
                $(#[export_group(name = $group)])?
                $(#[doc = $doc])+
                #[export]
                #[var(get, set)]
                $name: PhantomVar<<$type as Exposed>::As>,
            )+
            // Last, so that a resource loads the player's choices on top of its own values.
            #[export_group(name = "Saving")]
            /// The file that holds the player's choices, such as `user://settings.json`. Setting it loads them.
            /// While it is empty, nothing is saved.
            #[export]
            #[var(set)]
            pub(super) save_path: GString,
            /// Has [method choose] and the other choices return at once, and saves on another thread, as the menu
            /// always does. Loading and quitting wait for the file.
            #[export]
            pub(super) save_in_background: bool,
            pub(super) is_in_play: bool,
            pub(super) file: Option<SettingsFile>,
            /// Each player that uses these settings, with each optional action whose move it has.
            pub(super) offers: Vec<(InstanceId, Action)>,
            pub(crate) profile: Profile,
            base: Base<Resource>,
        }

        #[godot_api]
        impl FreerunSettings {
            $(
                #[func]
                fn [<get_ $name>](&self) -> <$type as Exposed>::As {
                    self.profile.values().$name.expose()
                }

                #[func]
                fn [<set_ $name>](&mut self, value: <$type as Exposed>::As) {
                    <$type>::with_value(value, |value| self.assign(Settings::field(stringify!($name)), value));
                }
            )+

            #[func]
            pub(super) fn set_save_path(&mut self, path: GString) {
                self.save_path = path;
                self.load();
            }
        }
    }};
}

with_settings_fields!(define_resource);

#[godot_api]
impl IResource for FreerunSettings {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let (hint, text) = match Settings::field(&property.property_name.to_string()).map(|field| field.kind) {
            Ok(Kind::Choice(names)) => (PropertyHint::ENUM, names.join(",")),
            Ok(Kind::Number(range)) => {
                let suffix = if matches!(range.unit, "" | "%") { "" } else { &format!(",suffix:{}", range.unit) };
                (PropertyHint::RANGE, format!("{},{},0.01{suffix}", range.least, range.most))
            }
            _ => return,
        };
        property.hint_info = PropertyHintInfo { hint, hint_string: GString::from(&text) };
    }
}
