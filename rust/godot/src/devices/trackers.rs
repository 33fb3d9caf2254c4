//! The XR trackers, whether OpenXR or a script feeds them.

use freerun_core::fingers::Joints;
use freerun_core::input::Side;
use freerun_core::math::Pose;
use freerun_core::settings::{Controller, Settings};
use freerun_core::tracking::BareHandReading;
use glam::Vec2;
use godot::classes::xr_pose::TrackingConfidence;
use godot::classes::{Input, OpenXrInterface, XrPose, XrPositionalTracker, XrServer};
use godot::prelude::*;
use std::cell::OnceCell;

use super::bare_hands::{HandTracker, Rival};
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
    /// Its profile says that the runtime makes it up from a bare hand.
    is_hand: bool,
    epoch: u64,
}

/// One hand's controller, or the bare hand that stands in for it.
#[derive(Default)]
struct Hand {
    controller: Tracker,
    joints: HandTracker,
    bare: Option<BareHandReading>,
}

#[derive(Default)]
pub struct Controllers {
    hands: [Hand; 2],
    /// A bare hand's aim and gestures depend on it.
    head: Tracker,
}

/// The trackers that there were at the last `refresh`. Poses are in tracking space, times the world's scale.
#[derive(Default)]
pub struct Trackers {
    pub controllers: Controllers,
    pub world_scale: f32,
    reference: Pose,
}

impl Tracker {
    /// Returns whether any tracker has changed.
    fn refresh(&mut self, name: &StringName) -> bool {
        let epoch = EPOCH.now();
        let is_stale = self.epoch != epoch;
        if is_stale {
            let found = XrServer::singleton().get_tracker(name);
            let device = found.and_then(|found| found.try_cast::<XrPositionalTracker>().ok());
            let profile = device.as_ref().map(|device| device.get_tracker_profile().to_string()).unwrap_or_default();
            let (kind, is_hand) = (Controller::of_profile(&profile), profile.contains("/hand_interaction"));
            *self = Self { device, kind, is_hand, epoch, ..Self::default() };
        }
        is_stale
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

impl Hand {
    fn refresh(&mut self, side: Side, head: &Tracker) {
        if self.controller.refresh(tracker_name(side)) {
            (self.joints, self.bare) = (HandTracker::find(side), None);
        }
        if self.joints.exists() {
            let grip = self.controller.transform(1, name!("grip"));
            let rival = match self.controller.kind {
                _ if self.controller.is_hand || grip.is_none_or(|grip| grip.origin == Vector3::ZERO) => Rival::Absent,
                Controller::Unknown => Rival::Unknown,
                _ => Rival::Held,
            };
            self.bare = self.joints.read(side, rival, || head.transform(0, name!("default")).map(ToGlam::glam));
        }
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
        let kinds = self.hands.iter().map(|hand| hand.controller.kind);
        kinds.rev().find(|&kind| kind != Controller::Unknown).unwrap_or_default()
    }

    pub fn kind_in(&self, side: Side) -> Controller {
        let hand = &self.hands[side.index()];
        if hand.bare.is_some() { Controller::Unknown } else { hand.controller.kind }
    }

    pub fn refresh(&mut self) {
        self.head.refresh(name!("head"));
        for side in Side::BOTH {
            self.hands[side.index()].refresh(side, &self.head);
        }
    }

    pub fn input(&self, side: Side, action: &StringName) -> Variant {
        let hand = &self.hands[side.index()];
        match &hand.bare {
            None => hand.controller.device.as_ref().map(|hand| hand.get_input(action)).unwrap_or_default(),
            Some(bare) if action == name!("trigger") || action == name!("trigger_click") => {
                bare.buttons.trigger.to_variant()
            }
            Some(bare) if action == name!("grip") || action == name!("grip_click") => bare.buttons.grip.to_variant(),
            // The runtime's own gestures would act a second time.
            Some(_) => Variant::nil(),
        }
    }

    /// Whether a bare hand makes the gesture that stands for the menu's button.
    pub fn gestures_for_menu(&self) -> bool {
        self.hands.iter().any(|hand| hand.bare.as_ref().is_some_and(|bare| bare.buttons.menu))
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
        self.controllers.refresh();
    }

    pub fn has_head(&self) -> bool {
        self.controllers.head.device.is_some()
    }

    pub fn are_absent(&self) -> bool {
        !self.has_head()
            && self.controllers.hands.iter().all(|hand| hand.controller.device.is_none() && !hand.joints.exists())
    }

    pub fn head(&self) -> Option<Pose> {
        self.pose(self.controllers.head.transform(0, name!("default"))?)
    }

    pub fn is_head_guessed(&self) -> bool {
        self.controllers.head.is_guessed(0)
    }

    pub fn is_hand_guessed(&self, side: Side) -> bool {
        let hand = &self.controllers.hands[side.index()];
        hand.bare.as_ref().map_or_else(|| hand.controller.is_guessed(1), |bare| bare.guessed)
    }

    pub fn aim(&self, side: Side) -> Option<Pose> {
        let hand = &self.controllers.hands[side.index()];
        match &hand.bare {
            Some(bare) => bare.aim_pose.map(|pose| self.placed(pose)),
            None => self.pose(hand.controller.transform(0, name!("aim"))?),
        }
    }

    pub fn grip(&self, side: Side) -> Option<Pose> {
        let hand = &self.controllers.hands[side.index()];
        match &hand.bare {
            Some(bare) => bare.grip_pose.map(|pose| self.placed(pose)),
            None => self.pose(hand.controller.transform(1, name!("grip"))?),
        }
    }

    /// A bare hand's joints, as its tracker has them.
    pub fn joints(&self, side: Side) -> Option<Joints> {
        self.controllers.hands[side.index()].bare.as_ref()?.joints
    }

    fn pose(&self, raw: Transform3D) -> Option<Pose> {
        // Runtimes report zero for a device that they have not found, and the reference frame would hide that.
        (raw.origin != Vector3::ZERO).then(|| self.placed(raw.glam()))
    }

    fn placed(&self, raw: Pose) -> Pose {
        self.reference * Pose::new(raw.position * self.world_scale, raw.rotation)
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
