//! What the rest of the player is told of a device's motion.

use super::Twist;

/// A device's motion in tracking space, for each real second.
#[derive(Clone, Copy, Debug, Default)]
pub struct Believed {
    /// Steady enough to measure a throw or a hit by.
    pub velocity: Twist,
    /// The same, carried forward from the latest step to this tick. It overshoots a peak a little.
    pub present_velocity: Twist,
    /// Over the latest step alone: noisier, but with no delay.
    pub latest_velocity: Twist,
    /// The real motion that came to light in this tick.
    pub moved: Twist,
    /// The rest of the pose's change in this tick. It is taken back if a doubted step proves real.
    pub glitch: Twist,
    /// How many real metres of this tick's change can't be followed as a path.
    pub leap: f32,
    /// Steps that were doubted have just proved real.
    pub confirmed: bool,
    /// Seconds since the pose was new, while the next is not yet due.
    pub age: f32,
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
