//! A few seconds of play, as a person would plan them: go there, by these means.
//!
//! It is a plan and not a recording, so it also works from a slightly different start.

use glam::Vec3;

/// The effort of a rope that bends round an edge, which no two physics engines play alike.
pub const WRAP_EFFORT: f32 = 10.0;
/// Nobody waits longer than this many seconds for a platform.
pub const LONGEST_WAIT: f32 = 120.0;

/// A place for the feet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Target {
    /// For a target on a platform, while that is at home.
    pub point: Vec3,
    pub platform: Option<usize>,
}

impl From<Vec3> for Target {
    fn from(point: Vec3) -> Self {
        Self { point, platform: None }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Maneuver {
    pub target: Target,
    pub wait: Option<Wait>,
    /// A place to pass first: the start of a run-up, or a wall to run along.
    pub via: Option<Vec3>,
    pub sprint: bool,
    pub crouch: bool,
    /// Leaves the stick alone after a pad's launch.
    pub coast: bool,
    /// Begins with a hop and a stomp, for the higher jump that follows one.
    pub stomp: bool,
    pub jump: Option<Jump>,
    pub walls: Option<Walls>,
    /// Takes the first ledge, climbable surface or line that comes within reach.
    pub grip: Option<Grip>,
    pub hook: Option<Hook>,
    pub glide: Option<Glide>,
}

/// Stands still until a platform is `phase` seconds into its round trip.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    pub platform: usize,
    pub phase: f32,
}

/// Jumps at an edge, at an obstacle or near the target, whichever comes first.
#[derive(Clone, Copy, Debug)]
pub struct Jump {
    /// Seconds after leaving the edge, within the coyote time.
    pub late: f32,
    /// Metres from the target.
    pub within: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Walls {
    /// The share of the stick that goes along the wall: near 1 for a wall-run, and 0 to go straight up.
    pub along: f32,
    /// Seconds on a wall before jumping off it.
    pub stay: f32,
    /// How many wall-jumps to make.
    pub jumps: u8,
    /// After each but the last, heads for the opposite wall and not back to the same one.
    pub crosses: bool,
}

/// When to let go of a rope, a line or a hold.
#[derive(Clone, Copy, Debug)]
pub struct Release {
    /// At the latest, in seconds.
    pub after: f32,
    /// Or once the flight would cover this share of the way to the target.
    pub reach: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Grip {
    pub release: Release,
    /// Leaves with a jump.
    pub hop: bool,
    /// Swings to and fro on a bar.
    pub pump: bool,
    /// Seconds from letting go until the hand closes again. Too few would take the same hold.
    pub pause: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Hook {
    pub anchor: Target,
    /// Seconds in the air before firing. With none, it fires at once.
    pub delay: Option<f32>,
    /// Seconds of reeling in.
    pub reel: f32,
    /// Tugs just before letting go.
    pub tug: bool,
    pub release: Release,
}

#[derive(Clone, Copy, Debug)]
pub struct Glide {
    /// Seconds in the air before the wings open.
    pub delay: f32,
    /// Of the gaze, in radians.
    pub pitch: f32,
    /// Pulls up this many metres from the target, to spend the speed on distance.
    pub flare: f32,
}

impl Maneuver {
    pub fn run_to(target: impl Into<Target>) -> Self {
        Self { target: target.into(), ..Self::default() }
    }

    /// The seconds that a route may lose to do without it. So a route takes the plainest moves that get there.
    pub fn effort(&self) -> f32 {
        let parts = [
            (self.jump.is_some(), 0.4),
            (self.crouch, 2.0),
            (self.stomp, 1.0),
            (self.grip.is_some(), 1.0),
            (self.walls.is_some(), 1.5),
            (self.glide.is_some(), 2.0),
            (self.hook.is_some(), 5.0),
        ];
        parts.into_iter().filter(|&(is_used, _)| is_used).map(|(_, seconds)| seconds).sum()
    }
}
