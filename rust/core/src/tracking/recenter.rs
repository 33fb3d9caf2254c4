//! Pairs a recentre's event with its jump of poses. Runtimes send them in either order, and may repeat the event.

use super::Believed;
use crate::input::InputFrame;
use crate::math::Countdown;

/// The two come within this many real seconds of each other.
const PAIRING_WINDOW: f32 = 0.3;
/// A jump of the head by this many metres is taken for a move of the tracking space.
const MIN_JUMP: f32 = 0.04;

/// Tells when the runtime has recentred the tracking space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recentering {
    since_event: Countdown,
    since_jump: Countdown,
    faces_forward: bool,
}

impl Recentering {
    /// Returns whether the view must be brought back over the body in this tick.
    pub fn update(&mut self, frame: &InputFrame, head: &Believed, real_dt: f32) -> bool {
        self.since_event.advance(real_dt);
        self.since_jump.advance(real_dt);
        if frame.recenter {
            self.faces_forward = frame.face_forward || (self.faces_forward && self.since_event.is_running());
            self.since_event.start(PAIRING_WINDOW);
        }
        // The desktop's head turns as abruptly as the mouse does.
        let jumped = head.leap > MIN_JUMP && !frame.desktop;
        let happens = frame.recenter || (jumped && self.since_event.is_running());
        if happens || head.confirmed {
            self.since_jump.stop();
        } else if jumped {
            self.since_jump.start(PAIRING_WINDOW);
        }
        happens
    }

    /// The poses have jumped, and the event that would explain it may still come.
    pub fn is_awaited(&self) -> bool {
        self.since_jump.is_running()
    }

    /// The recentre that is under way also makes the way that the player faces forward.
    pub fn faces_forward(&self) -> bool {
        self.faces_forward
    }
}
