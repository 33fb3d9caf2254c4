//! The XR trackers, whether OpenXR or a script feeds them.

use freerun_core::input::Side;
use freerun_core::math::Pose;
use freerun_core::settings::{Controller, Settings};
use glam::Vec2;
use godot::classes::xr_pose::TrackingConfidence;
use godot::classes::{Input, OpenXrInterface, XrPose, XrPositionalTracker, XrServer};
use godot::prelude::*;
use std::cell::OnceCell;

use crate::convert::ToGlam;
use crate::epoch::Epoch;
use crate::support::name;

/// Counts the trackers' comings, goings and changes of profile, so that they need not be looked up in every frame.
static EPOCH: Epoch = Epoch::new();

/// The OpenXR interface, whether or not it has started.
pub fn openxr() -> Option<Gd<OpenXrInterface>> {
    XrServer::singleton().find_interface("OpenXR")?.try_cast().ok()
}

/// Must be called for any node that keeps [`Trackers`] or [`Controllers`]. Its `_on_trackers_changed` must call
/// [`note_tracker_change`].
pub fn watch_trackers(node: &Gd<impl Inherits<Node>>) {
    let (mut server, handler) = (XrServer::singleton(), node.callable("_on_trackers_changed").unbind(2));
    for signal in ["tracker_added", "tracker_updated", "tracker_removed"] {
        if !server.is_connected(signal, &handler) {
            server.connect(signal, &handler);
        }
    }
    note_tracker_change(node);
}

pub fn note_tracker_change(node: &Gd<impl Inherits<Node>>) {
    let handler = node.callable("_on_trackers_changed").unbind(1);
    for mut hand in Side::BOTH.into_iter().filter_map(|side| XrServer::singleton().get_tracker(tracker_name(side))) {
        if hand.has_signal("profile_changed") && !hand.is_connected("profile_changed", &handler) {
            hand.connect("profile_changed", &handler);
        }
    }
    EPOCH.advance();
}

/// What has been found of one device. Casting a tracker and finding its poses cost more than reading them.
#[derive(Default)]
struct Tracker {
    device: Option<Gd<XrPositionalTracker>>,
    /// A tracker never replaces or removes a pose.
    poses: [OnceCell<Gd<XrPose>>; 2],
    kind: Controller,
    epoch: u64,
}

#[derive(Default)]
pub struct Controllers([Tracker; 2]);

/// The trackers that there were at the last `refresh`. Poses are in tracking space, times the world's scale.
#[derive(Default)]
pub struct Trackers {
    pub controllers: Controllers,
    pub world_scale: f32,
    head: Tracker,
    reference: Pose,
}

impl Tracker {
    fn refresh(&mut self, name: &StringName) {
        let epoch = EPOCH.now();
        if self.epoch != epoch {
            let found = XrServer::singleton().get_tracker(name);
            let device = found.and_then(|found| found.try_cast::<XrPositionalTracker>().ok());
            let profile = device.as_ref().map(|device| device.get_tracker_profile().to_string()).unwrap_or_default();
            *self = Self { device, kind: Controller::of_profile(&profile), epoch, ..Self::default() };
        }
    }

    /// The pose called `name`, which is kept in `slot`, or else the default one.
    fn transform(&self, slot: usize, name: &StringName) -> Option<Transform3D> {
        let read = |pose: &Gd<XrPose>| pose.get_has_tracking_data().then(|| pose.get_transform());
        if let Some(pose) = self.poses[slot].get() {
            return read(pose);
        }
        let device = self.device.as_ref()?;
        match device.get_pose(name) {
            Some(pose) => read(self.poses[slot].get_or_init(|| pose)),
            None => read(&device.get_pose(name!("default"))?),
        }
    }

    /// Whether the runtime only guesses the pose that `transform` gives for `slot`.
    fn is_guessed(&self, slot: usize) -> bool {
        let is_low = |pose: &Gd<XrPose>| pose.get_tracking_confidence() == TrackingConfidence::LOW;
        let default = || self.device.as_ref()?.get_pose(name!("default"));
        self.poses[slot].get().map_or_else(|| default().as_ref().is_some_and(is_low), is_low)
    }
}

impl Controllers {
    pub fn find() -> Self {
        let mut controllers = Self::default();
        controllers.refresh();
        controllers
    }

    /// The kind that the player holds. One of a pair may be asleep.
    pub fn kind(&self) -> Controller {
        self.0.iter().map(|hand| hand.kind).rfind(|&kind| kind != Controller::Unknown).unwrap_or_default()
    }

    pub fn kind_in(&self, side: Side) -> Controller {
        self.0[side.index()].kind
    }

    pub fn refresh(&mut self) {
        for side in Side::BOTH {
            self.0[side.index()].refresh(tracker_name(side));
        }
    }

    pub fn input(&self, side: Side, action: &StringName) -> Variant {
        self.0[side.index()].device.as_ref().map(|hand| hand.get_input(action)).unwrap_or_default()
    }

    pub fn stick(&self, side: Side) -> Vec2 {
        let value = self.input(side, name!("primary"));
        if value.get_type() == VariantType::VECTOR2 { value.to::<Vector2>().glam() } else { Vec2::ZERO }
    }
}

impl Trackers {
    pub fn find() -> Self {
        let mut trackers = Self::default();
        trackers.refresh();
        trackers
    }

    pub fn refresh(&mut self) {
        let server = XrServer::singleton();
        (self.world_scale, self.reference) = (server.get_world_scale() as f32, server.get_reference_frame().glam());
        self.head.refresh(name!("head"));
        self.controllers.refresh();
    }

    pub fn has_head(&self) -> bool {
        self.head.device.is_some()
    }

    pub fn are_absent(&self) -> bool {
        !self.has_head() && self.controllers.0.iter().all(|hand| hand.device.is_none())
    }

    pub fn head(&self) -> Option<Pose> {
        self.pose(self.head.transform(0, name!("default"))?)
    }

    pub fn is_head_guessed(&self) -> bool {
        self.head.is_guessed(0)
    }

    pub fn is_hand_guessed(&self, side: Side) -> bool {
        self.controllers.0[side.index()].is_guessed(1)
    }

    pub fn aim(&self, side: Side) -> Option<Pose> {
        self.pose(self.controllers.0[side.index()].transform(0, name!("aim"))?)
    }

    pub fn grip(&self, side: Side) -> Option<Pose> {
        self.pose(self.controllers.0[side.index()].transform(1, name!("grip"))?)
    }

    fn pose(&self, raw: Transform3D) -> Option<Pose> {
        // Runtimes report zero for a device that they have not found, and the reference frame would hide that.
        let Pose { position, rotation } = (raw.origin != Vector3::ZERO).then(|| raw.glam())?;
        Some(self.reference * Pose::new(position * self.world_scale, rotation))
    }
}

/// Shakes a controller, or the gamepad. Returns the strength, from 0 to 1, after the player's own setting.
pub fn buzz(side: Side, strength: f32, seconds: f32, settings: &Settings) -> f32 {
    let strength = strength * settings.haptic_strength;
    match XrServer::singleton().get_primary_interface() {
        _ if strength == 0.0 => {}
        Some(mut interface) => {
            interface.trigger_haptic_pulse("haptic", tracker_name(side), 0.0, strength.into(), seconds.into(), 0.0);
        }
        None if Input::singleton().is_joy_known(0) => {
            Input::singleton().start_joy_vibration_ex(0, strength, strength / 2.0).duration(seconds).done();
        }
        None => {}
    }
    strength
}

fn tracker_name(side: Side) -> &'static StringName {
    [name!("left_hand"), name!("right_hand")][side.index()]
}
