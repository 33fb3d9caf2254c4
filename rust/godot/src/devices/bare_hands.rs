//! Hand trackers, which stand in for the controllers while the player holds none.

use std::cell::RefCell;

use freerun_core::fingers::Joints;
use freerun_core::input::Side;
use freerun_core::math::Pose;
use freerun_core::tracking::{BareHand, BareHandReading, Sighting};
use godot::classes::xr_hand_tracker::{HandJoint, HandJointFlags, HandTrackingSource};
use godot::classes::{Engine, XrHandTracker, XrServer};
use godot::prelude::*;

use super::real_frame_seconds;
use crate::convert::ToGlam;
use crate::support::name;

/// The first of each digit's last four joints, which are numbered in a row.
const DIGITS: [HandJoint; 5] = [
    HandJoint::THUMB_METACARPAL,
    HandJoint::INDEX_FINGER_PHALANX_PROXIMAL,
    HandJoint::MIDDLE_FINGER_PHALANX_PROXIMAL,
    HandJoint::RING_FINGER_PHALANX_PROXIMAL,
    HandJoint::PINKY_FINGER_PHALANX_PROXIMAL,
];

thread_local! {
    /// A gesture has a history, which the player and every panel must agree on.
    static HISTORIES: RefCell<[History; 2]> = RefCell::default();
}

#[derive(Default)]
struct History {
    tracker: Option<InstanceId>,
    hand: BareHand,
    /// The frame of the last look, and where the wrist then was.
    looked: Option<(u64, Option<Vector3>)>,
    /// Some trackers never say that a joint is tracked, so from them its absence means nothing.
    tells_tracked: bool,
}

/// What the controller of the same hand is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rival {
    /// There is none, or it has no pose, or the runtime makes it up from the hand.
    Absent,
    /// It has a pose, but may be made up from the hand.
    Unknown,
    /// It is a real one, and has a pose.
    Held,
}

/// One hand's tracker, if there is one.
#[derive(Default)]
pub struct HandTracker(Option<Gd<XrHandTracker>>);

impl HandTracker {
    pub fn find(side: Side) -> Self {
        let name = [name!("/user/hand_tracker/left"), name!("/user/hand_tracker/right")][side.index()];
        Self(XrServer::singleton().get_tracker(name).and_then(|found| found.try_cast().ok()))
    }

    pub fn exists(&self) -> bool {
        self.0.is_some()
    }

    /// `None` unless the hand is bare. `head` gives the head's pose as its tracker has it.
    pub fn read(&self, side: Side, rival: Rival, head: impl FnOnce() -> Option<Pose>) -> Option<BareHandReading> {
        let tracker = self.0.as_ref()?;
        HISTORIES.with_borrow_mut(|histories| {
            let history = &mut histories[side.index()];
            let source =
                if rival == Rival::Held { HandTrackingSource::CONTROLLER } else { tracker.get_hand_tracking_source() };
            // Controllers report joints too, and not every runtime says where they come from.
            if source == HandTrackingSource::CONTROLLER || (rival == Rival::Unknown && !is_bare(source, history)) {
                history.tracker = None;
                return None;
            }
            if history.tracker != Some(tracker.instance_id_unchecked()) {
                *history = History { tracker: Some(tracker.instance_id_unchecked()), ..History::default() };
            }
            history.look(side, tracker, head);
            history.hand.reading().copied()
        })
    }
}

/// A hand that was bare and has been lost stays so while it keeps its buttons.
fn is_bare(source: HandTrackingSource, history: &History) -> bool {
    let was_bare = history.tracker.is_some() && history.hand.reading().is_some();
    source == HandTrackingSource::UNOBSTRUCTED || (source == HandTrackingSource::NOT_TRACKED && was_bare)
}

impl History {
    fn look(&mut self, side: Side, tracker: &Gd<XrHandTracker>, head: impl FnOnce() -> Option<Pose>) {
        let frame = Engine::singleton().get_process_frames();
        let wrist = tracker.get_has_tracking_data().then(|| tracker.get_hand_joint_transform(HandJoint::WRIST).origin);
        let last = self.looked.replace((frame, wrist));
        if last == self.looked {
            return;
        }
        let frames = last.map_or(0, |(last, _)| frame.saturating_sub(last));
        let sighting = wrist.and_then(|_| self.sight(tracker));
        self.hand.update(side, sighting, head(), frames as f32 * frame_seconds());
    }

    fn sight(&mut self, tracker: &Gd<XrHandTracker>) -> Option<Sighting> {
        let place = |joint| {
            let is_valid = tracker.get_hand_joint_flags(joint).is_set(HandJointFlags::POSITION_VALID);
            is_valid.then(|| tracker.get_hand_joint_transform(joint).origin.glam())
        };
        let mut joints = Joints { wrist: place(HandJoint::WRIST)?, ..Joints::default() };
        for (points, first) in joints.digits.iter_mut().zip(DIGITS) {
            for (point, number) in points.iter_mut().zip(first.ord()..) {
                *point = place(HandJoint::from_ord(number))?;
            }
        }
        let is_tracked = tracker.get_hand_joint_flags(HandJoint::WRIST).is_set(HandJointFlags::POSITION_TRACKED);
        self.tells_tracked |= is_tracked;
        Some(Sighting { joints, guessed: self.tells_tracked && !is_tracked })
    }
}

fn frame_seconds() -> f32 {
    let tree = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok());
    real_frame_seconds(tree.and_then(|tree| tree.get_root()).map_or(0.0, |root| root.get_process_delta_time()))
}
