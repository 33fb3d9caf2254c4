//! What the rest of the player is told of a device's motion.

use super::Twist;

/// A device's motion with the tracker's glitches taken out, in tracking space and real time.
///
/// A step is the change from one pose to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Believed {
    /// Steady enough to measure a throw or a hit by.
    pub velocity: Twist,
    /// The same, extrapolated from the latest step to this tick. It overshoots a peak a little.
    pub present_velocity: Twist,
    /// Over the latest step alone: noisier, but with no delay.
    pub latest_velocity: Twist,
    /// The part of the pose's change that is accepted as real motion in this tick.
    pub moved: Twist,
    /// The rest of the pose's change in this tick. It is taken back if an outlier proves real.
    pub glitch: Twist,
    /// The size, in real metres, of a jump in this tick's pose that no motion explains; otherwise 0.
    pub leap: f32,
    /// Steps that were rejected as outliers have just proved real.
    pub confirmed: bool,
    /// Seconds for which this pose has been repeated between two frames. It is 0 once the next is overdue.
    pub age: f32,
    /// The share by which the estimate of a frame's length has grown in this tick. Earlier velocities were too great
    /// by that much. It is 0 for poses that come with their times.
    pub period_change: f32,
}

impl Believed {
    /// For a world that is `scale` times life size.
    pub(super) fn scaled(self, scale: f32) -> Self {
        let [velocity, present_velocity, latest_velocity, moved, glitch] =
            [self.velocity, self.present_velocity, self.latest_velocity, self.moved, self.glitch]
                .map(|twist| twist.scaled(scale));
        Self { velocity, present_velocity, latest_velocity, moved, glitch, ..self }
    }
}
