//! Real time, in which the head and hands move whatever `Engine.time_scale` does to the game's.

use freerun_core::input::{InputFrame, PoseTiming};
use freerun_core::math::Pose;
use godot::classes::{Engine, OpenXrApiExtension};
use godot::prelude::*;

use super::openxr;

pub fn real_tick_seconds() -> f32 {
    (1.0 / f64::from(Engine::singleton().get_physics_ticks_per_second().max(1))) as f32
}

/// The real length of a frame that took `delta` of the game's seconds.
pub fn real_frame_seconds(delta: f64) -> f32 {
    let engine = Engine::singleton();
    let time_scale = engine.get_time_scale();
    // While time stands still, only the frame rate is left to go by.
    (if time_scale > 0.0 { delta / time_scale } else { 1.0 / engine.get_frames_per_second().max(30.0) }) as f32
}

/// Finds out when the trackers' poses were taken.
#[derive(Default)]
pub struct PoseStamps {
    /// Looked for once: OpenXR can't start later than the engine.
    openxr: Option<Option<Gd<OpenXrApiExtension>>>,
    /// The display time of the last tick's poses, in nanoseconds.
    last_stamp: Option<i64>,
    last_poses: [Option<Pose>; 3],
    /// How often the poses have changed since the last tick.
    changes: u8,
}

impl PoseStamps {
    /// To be called with each reading of the trackers, in frames and in ticks.
    pub fn note(&mut self, frame: &InputFrame) {
        let poses = [frame.head, frame.hands[0].grip_pose, frame.hands[1].grip_pose];
        self.changes = self.changes.saturating_add(u8::from(std::mem::replace(&mut self.last_poses, poses) != poses));
    }

    /// To be called once a tick.
    pub fn take(&mut self) -> PoseTiming {
        let openxr = self.openxr.get_or_insert_with(|| {
            openxr().is_some_and(|interface| interface.is_initialized()).then(OpenXrApiExtension::new_gd)
        });
        let stamp = openxr.as_mut().map(|openxr| openxr.get_predicted_display_time()).filter(|&stamp| stamp > 0);
        let last = std::mem::replace(&mut self.last_stamp, stamp);
        PoseTiming {
            interval: stamp.zip(last).map(|(stamp, last)| (stamp - last).max(0) as f32 * 1e-9),
            skipped: std::mem::take(&mut self.changes).saturating_sub(1),
        }
    }
}
