use freerun_core::mechanisms::{Rail, Spec, Switch};
use godot::classes::RigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::haptics::Pulse;
use super::node::{self, Mechanism, Shiftable};
use super::rig::Rig;
use crate::deferred::{Emitter, EventQueue, emit_signal};
use crate::groups;
use crate::support::name;

/// [`FreerunButton::press`] pushes for this long, with a force that could cover the travel in a tenth of it.
const PUSH_SECONDS: f32 = 0.2;

/// A push button or a pressure plate: it lets the [RigidBody3D] below it be pushed in against a spring.
///
/// Fists, blades, props and feet press it. On the desktop, so does the grip key while the player looks at it. It makes
/// its own joint, and puts its body in the group `freerun_no_grab`.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunButton {
    /// The way that it is pushed, in this node's space.
    #[export]
    #[var(set)]
    #[init(val = Vector3::DOWN)]
    axis: Vector3,
    /// How far it goes in. It is pressed at 70% of this, and released at 25%.
    #[export(range = (0.005, 0.2, 0.001, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.02)]
    travel: f32,
    /// The push that it takes. A plate that needs a load of 10 kg has 98. Its own weight doesn't count.
    #[export(range = (0.1, 500.0, 0.1, or_greater, suffix = "N"))]
    #[var(set)]
    #[init(val = 4.0)]
    force: f32,
    /// Holds it where it is. Lock it when it is pressed, and it stays in.
    #[export]
    #[var(set)]
    locked: bool,
    /// Scales the vibration of its clicks.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    haptics: f32,
    /// Nodes whose `trigger()` method is called at each press.
    #[export]
    pub(crate) targets: Array<NodePath>,
    #[init(val = Some(Box::default()))]
    rig: Option<Box<Rig>>,
    depth: f32,
    switch: Switch,
    push_seconds: f32,
    events: EventQueue<bool>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunButton {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.notified(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        node::configuration_warnings(&self.frame(), &self.spec(), &self.targets)
    }
}

#[godot_api]
impl FreerunButton {
    /// It has been pushed in, and its [member targets] have been triggered.
    #[signal]
    fn pressed();

    /// It has come out again.
    #[signal]
    fn released();

    /// The part that moves, or null.
    #[func]
    fn get_body(&self) -> Option<Gd<RigidBody3D>> {
        node::body_of(&self.frame())
    }

    /// How far it is in, from 0 to 1.
    #[func]
    fn get_ratio(&self) -> f32 {
        self.spec().ratio(self.depth)
    }

    /// Whether [signal pressed] came later than [signal released].
    #[func]
    fn is_pressed(&self) -> bool {
        self.switch.is_closed()
    }

    /// Pushes it in for a moment, unless it is locked. Call it in each tick to hold it in.
    #[func]
    pub(super) fn press(&mut self) {
        self.push_seconds = if self.locked { 0.0 } else { PUSH_SECONDS };
        self.wake();
    }

    /// Unlocks it. Triggers and other mechanisms call this on their targets.
    #[func]
    fn trigger(&mut self) {
        self.set_locked(false);
    }

    #[func]
    fn set_axis(&mut self, axis: Vector3) {
        self.axis = self.checked_axis(axis).unwrap_or(self.axis);
    }

    #[func]
    fn set_travel(&mut self, travel: f32) {
        self.travel = self.checked("travel", travel, 0.0).unwrap_or(self.travel);
    }

    #[func]
    fn set_force(&mut self, force: f32) {
        self.force = self.checked("force", force, 0.0).unwrap_or(self.force);
    }

    #[func]
    fn set_locked(&mut self, locked: bool) {
        self.locked = locked;
        self.wake();
    }

    #[func]
    fn set_haptics(&mut self, haptics: f32) {
        self.haptics = self.checked("haptics", haptics, 0.0).unwrap_or(self.haptics);
    }
}

impl Mechanism for FreerunButton {
    fn rig(&mut self) -> &mut Option<Box<Rig>> {
        &mut self.rig
    }

    fn spec(&self) -> Spec {
        let mass = self.rig.as_ref().and_then(|rig| rig.body()).map_or(1.0, |body| body.get_mass());
        let push = 2.0 * self.travel / (PUSH_SECONDS / 10.0).powi(2);
        let (rest, spring) = if self.push_seconds > 0.0 { (self.travel, push) } else { (0.0, self.force / mass) };
        let rail = Rail::Slider(node::direction(self.axis));
        Spec { rail, max: self.travel, spring, rest, locked: self.locked, weightless: true, ..Spec::default() }
    }

    fn value(&self) -> f32 {
        self.depth
    }

    fn observe(&mut self, depth: f32, dt: f32) {
        if let Some(mut body) = self.rig.as_ref().and_then(|rig| rig.body()) {
            body.add_to_group(name!(groups::NO_GRAB));
        }
        self.depth = depth;
        if self.push_seconds > 0.0 {
            self.push_seconds -= dt;
            self.wake();
        }
        if let Some(is_pressed) = self.switch.update(self.get_ratio(), dt) {
            self.queue(is_pressed);
        }
    }
}

#[godot_dyn]
impl Shiftable for FreerunButton {
    fn after_shift(&mut self) {
        self.with_rig(|rig, frame, spec| rig.jump(frame, spec));
    }
}

impl Emitter for FreerunButton {
    type Event = bool;

    fn event_queue(&mut self) -> &mut EventQueue<bool> {
        &mut self.events
    }

    fn emit(this: Gd<Self>, is_pressed: bool) {
        let (frame, gain, targets) =
            (this.clone().upcast::<Node3D>(), this.bind().haptics, this.bind().targets.clone());
        if let Some(body) = node::body_of(&frame) {
            if is_pressed { Pulse::PRESS } else { Pulse::RELEASE }.send(&body, gain);
        }
        if is_pressed && frame.is_instance_valid() {
            node::trigger_targets(&frame, &targets);
        }
        if this.is_instance_valid() {
            emit_signal(this, if is_pressed { name!("pressed") } else { name!("released") }, &[]);
        }
    }
}
