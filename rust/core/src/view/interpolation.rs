//! Where tracking space is drawn between two ticks.

use crate::math::Pose;

/// The last two ticks' tracking spaces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interpolation {
    last: Pose,
    now: Pose,
    /// How far the frame is from the last tick to this one.
    pub fraction: f32,
}

impl Interpolation {
    /// `snap` is the part of the move to `origin` that must be seen at once.
    pub fn advance(&mut self, origin: Pose, snap: Option<Pose>) {
        self.last = snap.map_or(self.now, |snap| snap * self.now);
        self.now = origin;
    }

    /// Starts afresh at `origin`.
    pub fn jump_to(&mut self, origin: Pose) {
        (self.last, self.now) = (origin, origin);
    }

    /// Moves both poses, so that the motion between them goes on.
    pub fn displace(&mut self, by: Pose) {
        (self.last, self.now) = (by * self.last, by * self.now);
    }

    /// Tracking space for this frame.
    pub fn pose(&self) -> Pose {
        self.last.lerp(self.now, self.fraction.clamp(0.0, 1.0))
    }
}
