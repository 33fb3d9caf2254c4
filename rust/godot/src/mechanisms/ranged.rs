//! All that a hinge and a slider do alike. gdext has no base classes of its own, so it is a macro.

use freerun_core::mechanisms::Click;
use godot::prelude::*;

#[derive(Clone, Copy)]
pub enum Event {
    Moved(f32),
    Click(Click),
}

#[derive(GodotConvert, Clone, Copy, Debug, PartialEq, Eq)]
#[godot(via = i64)]
pub enum OnTrigger {
    Move,
    Unlock,
}

/// Implements `$Class`, whose body moves on a `Rail::$rail`. Its struct declares the properties, with their units.
macro_rules! ranged_mechanism {
    ($Class:ident, $rail:ident) => {
        use freerun_core::mechanisms::{Click, Clicks, Rail, Spec};
        use godot::classes::RigidBody3D;
        use godot::classes::notify::Node3DNotification;

        use super::haptics::Pulse;
        use super::node::{self, Mechanism, Shiftable};
        use super::ranged::{Event, OnTrigger};
        use super::rig::Rig;
        use crate::deferred::{Emitter, EventQueue, emit_signal};
        use crate::support::{choice, name};

        #[godot_api]
        impl INode3D for $Class {
            fn on_notification(&mut self, what: Node3DNotification) {
                self.notified(what);
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                node::configuration_warnings(&self.frame(), &self.spec(), &self.targets)
            }
        }

        #[godot_api]
        impl $Class {
            /// It has moved, or [member value] has been set.
            #[signal]
            fn value_changed(value: f32);

            /// It has arrived at [member min_value]. It must leave by a little before this is emitted again.
            #[signal]
            fn min_reached();

            /// It has arrived at [member max_value], and its [member targets] have been triggered.
            #[signal]
            fn max_reached();

            /// It has arrived at the detent at `value`, or passed it.
            #[signal]
            fn detent_reached(value: f32);

            /// The part that moves, or null.
            #[func]
            fn get_body(&self) -> Option<Gd<RigidBody3D>> {
                node::body_of(&self.frame())
            }

            /// [member value] as a share of its range, from 0 to 1.
            #[func]
            fn get_ratio(&self) -> f32 {
                self.spec().ratio(self.value)
            }

            /// Drives it to `value` at [member motor_speed], even while it is locked. It gives up if it is held back
            /// for a second.
            #[func]
            fn move_to(&mut self, value: f32) {
                if let (Some(value), Some(rig)) = (self.checked("value", value, f32::MIN), &mut self.rig) {
                    rig.drive.move_to(value);
                }
            }

            /// Does what [member on_trigger] says. Triggers and other mechanisms call this on their targets.
            #[func]
            fn trigger(&mut self) {
                if OnTrigger::from_godot(self.on_trigger) == OnTrigger::Unlock {
                    return self.set_locked(false);
                }
                let spec = self.spec();
                let from = self.rig.as_ref().and_then(|rig| rig.drive.goal()).unwrap_or(self.value);
                self.move_to(if spec.ratio(from) < 0.5 { spec.max } else { spec.min });
            }

            #[func]
            fn set_value(&mut self, value: f32) {
                let Some(value) = self.checked("value", value, f32::MIN) else { return };
                let spec = self.spec();
                // While a scene loads, the ends may not be set yet.
                if self.with_rig(|rig, _, _| rig.set_value(&spec, spec.clamp(value))).is_none() {
                    return self.value = value;
                }
                self.clicks = Clicks::default();
                self.clicks.update(&spec, spec.clamp(value), |_| {});
                if std::mem::replace(&mut self.value, spec.clamp(value)) != self.value {
                    self.queue(Event::Moved(self.value));
                }
            }

            #[func]
            fn set_axis(&mut self, axis: Vector3) {
                self.axis = self.checked_axis(axis).unwrap_or(self.axis);
                let value = self.value;
                self.with_rig(|rig, _, spec| rig.set_value(spec, value));
            }

            #[func]
            fn set_min_value(&mut self, value: f32) {
                self.min_value = self.checked("min_value", value, f32::MIN).unwrap_or(self.min_value);
            }

            #[func]
            fn set_max_value(&mut self, value: f32) {
                self.max_value = self.checked("max_value", value, f32::MIN).unwrap_or(self.max_value);
            }

            #[func]
            fn set_locked(&mut self, locked: bool) {
                self.locked = locked;
                self.wake();
            }

            #[func]
            fn set_friction(&mut self, friction: f32) {
                self.friction = self.checked("friction", friction, 0.0).unwrap_or(self.friction);
            }

            #[func]
            fn set_spring(&mut self, spring: f32) {
                self.spring = self.checked("spring", spring, 0.0).unwrap_or(self.spring);
            }

            #[func]
            fn set_rest_value(&mut self, value: f32) {
                self.rest_value = self.checked("rest_value", value, f32::MIN).unwrap_or(self.rest_value);
            }

            #[func]
            fn set_detent_spacing(&mut self, spacing: f32) {
                self.detent_spacing = self.checked("detent_spacing", spacing, 0.0).unwrap_or(self.detent_spacing);
            }

            #[func]
            fn set_detent_strength(&mut self, strength: f32) {
                self.detent_strength = self.checked("detent_strength", strength, 0.0).unwrap_or(self.detent_strength);
            }

            #[func]
            fn set_motor_speed(&mut self, speed: f32) {
                self.motor_speed = self.checked("motor_speed", speed, 0.0).unwrap_or(self.motor_speed);
            }

            #[func]
            fn set_haptics(&mut self, haptics: f32) {
                self.haptics = self.checked("haptics", haptics, 0.0).unwrap_or(self.haptics);
            }

            #[func]
            fn set_on_trigger(&mut self, action: i64) {
                if choice::<OnTrigger>(action, concat!(stringify!($Class), ".on_trigger")).is_some() {
                    self.on_trigger = action;
                }
            }
        }

        impl Mechanism for $Class {
            fn rig(&mut self) -> &mut Option<Box<Rig>> {
                &mut self.rig
            }

            fn spec(&self) -> Spec {
                Spec {
                    rail: Rail::$rail(node::direction(self.axis)),
                    min: self.min_value,
                    max: self.max_value.max(self.min_value),
                    friction: self.friction,
                    spring: self.spring,
                    rest: self.rest_value,
                    detent_spacing: self.detent_spacing,
                    detent_strength: self.detent_strength,
                    motor_speed: self.motor_speed,
                    locked: self.locked,
                    weightless: false,
                }
            }

            fn value(&self) -> f32 {
                self.value
            }

            fn observe(&mut self, value: f32, _dt: f32) {
                let spec = self.spec();
                let is_at_end = value == spec.min || value == spec.max;
                if value != self.value && (is_at_end || (value - self.value).abs() > 0.01 * spec.rail.slack()) {
                    self.value = value;
                    self.queue(Event::Moved(value));
                }
                let mut clicks = self.clicks;
                clicks.update(&spec, value, |click| self.queue(Event::Click(click)));
                self.clicks = clicks;
            }
        }

        #[godot_dyn]
        impl Shiftable for $Class {
            fn after_shift(&mut self) {
                self.with_rig(|rig, frame, spec| rig.jump(frame, spec));
            }
        }

        impl Emitter for $Class {
            type Event = Event;

            fn event_queue(&mut self) -> &mut EventQueue<Event> {
                &mut self.events
            }

            fn emit(this: Gd<Self>, event: Event) {
                let click = match event {
                    Event::Moved(value) => return emit_signal(this, name!("value_changed"), vslice![value]),
                    Event::Click(click) => click,
                };
                let (frame, gain, targets) =
                    (this.clone().upcast::<Node3D>(), this.bind().haptics, this.bind().targets.clone());
                if let Some(body) = node::body_of(&frame) {
                    if matches!(click, Click::Detent(_)) { Pulse::DETENT } else { Pulse::END }.send(&body, gain);
                }
                if click == Click::Max && frame.is_instance_valid() {
                    node::trigger_targets(&frame, &targets);
                }
                match click {
                    _ if !this.is_instance_valid() => {}
                    Click::Min => emit_signal(this, name!("min_reached"), &[]),
                    Click::Max => emit_signal(this, name!("max_reached"), &[]),
                    Click::Detent(value) => emit_signal(this, name!("detent_reached"), vslice![value]),
                }
            }
        }
    };
}
pub(super) use ranged_mechanism;
