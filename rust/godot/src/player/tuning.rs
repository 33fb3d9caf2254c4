//! One exported property for each row of the core's tuning table.

use std::sync::Mutex;

use freerun_core::tuning::Tuning;
use freerun_core::with_tuning_fields;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};

use crate::epoch::Epoch;
use crate::support::lock;

static CHANGES: Epoch = Epoch::new();

/// A copy of one resource's values, which is read again only when some tuning has changed.
#[derive(Default)]
pub struct TuningCache {
    values: Tuning,
    source: Option<InstanceId>,
    epoch: u64,
}

impl TuningCache {
    pub fn read(&mut self, resource: &Gd<FreerunTuning>) -> Tuning {
        let id = Some(resource.instance_id_unchecked());
        if CHANGES.has_passed(&mut self.epoch) | (std::mem::replace(&mut self.source, id) != id) {
            self.values = resource.bind().values();
        }
        self.values
    }
}

macro_rules! define_resource {
    ($($([$group:tt])? $(#[doc = $doc:tt])+
       $name:ident: $type:ident = $default:expr, $least:expr, $most:expr, $unit:tt;)+) => { pastey::paste! {
        /// The designer's numbers for a [FreerunPlayer].
        ///
        /// They can be changed while the game runs. A value out of range never reaches the player, who keeps
        /// the last good one and warns once.
        #[derive(GodotClass)]
        #[class(tool, init, base = Resource)]
        pub struct FreerunTuning {
            $(
                $(#[export_group(name = $group)])?
                $(#[doc = $doc])+
                #[export]
                #[var(get, set)]
                $name: PhantomVar<$type>,
            )+
            /// Behind a lock of its own: gdext panics if a thread that has just read asks to write while another reads.
            values: Mutex<Tuning>,
            base: Base<Resource>,
        }

        #[godot_api]
        impl FreerunTuning {
            $(
                #[func]
                fn [<get_ $name>](&self) -> $type {
                    self.values().$name
                }

                #[func]
                fn [<set_ $name>](&self, value: $type) {
                    self.change(|values| values.$name = value);
                }
            )+
        }
    }};
}

with_tuning_fields!(define_resource);

impl FreerunTuning {
    pub fn values(&self) -> Tuning {
        *lock(&self.values)
    }

    pub fn change(&self, edit: impl FnOnce(&mut Tuning)) {
        edit(&mut lock(&self.values));
        CHANGES.advance();
    }
}

#[godot_api]
impl IResource for FreerunTuning {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let Some(field) = Tuning::FIELDS.iter().find(|field| property.property_name == field.name) else { return };
        let step = if property.variant_type == VariantType::INT { "1" } else { "0.0001" };
        let suffix = if field.unit.is_empty() { String::new() } else { format!(",suffix:{}", field.unit) };
        let text = format!("{},{},{step}{suffix}", field.least, field.most);
        property.hint_info = PropertyHintInfo { hint: PropertyHint::RANGE, hint_string: GString::from(&text) };
    }
}
