//! An alpha-beta filter on a prop's target. A tracker's tremor is too small to see, but in one tick it is an
//! acceleration greater than gravity, and would shake the cups off a tray.

use crate::math::Pose;
use crate::tracking::Twist;

/// In rad/s. Slower motion than this passes.
const BANDWIDTH: f32 = 35.0;
/// The most metres, and radians, by which the filtered target trails the real one.
const MOST_LAG: [f32; 2] = [0.008, 0.02];

#[derive(Clone, Copy, Debug, Default)]
pub struct Steadier {
    /// From the real target to the filtered one.
    lag: Twist,
    velocity: Twist,
}

impl Steadier {
    /// Filters one tick's move of the target. Unless it `applies`, it only keeps up.
    pub fn filter(&mut self, [start, end]: [Pose; 2], dt: f32, applies: bool) -> [Pose; 2] {
        let (step, memory) = (Twist::between(start, end), if applies { (-BANDWIDTH * dt).exp() } else { 0.0 });
        let residual = self.lag + self.velocity * dt - step;
        let wanted = residual * memory.powi(2);
        let lag = Twist {
            linear: wanted.linear.clamp_length_max(MOST_LAG[0]),
            angular: wanted.angular.clamp_length_max(MOST_LAG[1]),
        };
        self.velocity = self.velocity - (residual * (1.0 - memory).powi(2) + wanted - lag) / dt;
        [std::mem::replace(&mut self.lag, lag).displace(start), lag.displace(end)]
    }
}
