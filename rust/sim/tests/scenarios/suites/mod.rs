mod air;
mod bad_input;
mod bars;
mod bends;
mod carrying;
mod chains;
mod climbing;
mod contract;
mod crushing;
mod gestures;
mod gliding;
mod glitches;
mod grabbing;
mod gravity;
mod ground;
mod hands;
mod holds;
mod hooks;
mod joints;
mod parries;
mod platforms;
mod posture;
mod real_time;
mod recentering;
mod reeling;
mod roomscale;
mod ropes;
mod sliding;
mod sprinting;
mod surfaces;
mod swimming;
mod switches;
mod throws;
mod view;
mod walls;
mod ways;
mod weight;
mod weightless;
mod wind_and_pads;
mod wraps;
mod ziplines;

use crate::stage::matrix::Scenario;

pub fn all() -> Vec<Scenario> {
    [
        contract::SCENARIOS,
        ground::SCENARIOS,
        air::SCENARIOS,
        sliding::SCENARIOS,
        sprinting::SCENARIOS,
        gliding::SCENARIOS,
        platforms::SCENARIOS,
        walls::SCENARIOS,
        roomscale::SCENARIOS,
        view::SCENARIOS,
        hooks::SCENARIOS,
        ropes::SCENARIOS,
        wraps::SCENARIOS,
        bends::SCENARIOS,
        reeling::SCENARIOS,
        hands::SCENARIOS,
        climbing::SCENARIOS,
        ziplines::SCENARIOS,
        bars::SCENARIOS,
        ways::SCENARIOS,
        glitches::SCENARIOS,
        real_time::SCENARIOS,
        recentering::SCENARIOS,
        gestures::SCENARIOS,
        crushing::SCENARIOS,
        holds::SCENARIOS,
        parries::SCENARIOS,
        grabbing::SCENARIOS,
        carrying::SCENARIOS,
        weight::SCENARIOS,
        throws::SCENARIOS,
        joints::SCENARIOS,
        posture::SCENARIOS,
        surfaces::SCENARIOS,
        swimming::SCENARIOS,
        wind_and_pads::SCENARIOS,
        switches::SCENARIOS,
        bad_input::SCENARIOS,
        gravity::SCENARIOS,
        weightless::SCENARIOS,
        chains::SCENARIOS,
    ]
    .concat()
}

/// What every suite uses.
mod prelude {
    pub use freerun_core::math::{Pose, flat};
    pub use freerun_core::moves::State::*;
    pub use freerun_harness::extremes::Extremes;
    pub use glam::{Quat, Vec2, Vec3, vec3};

    pub use crate::stage::engine::{Command, Sample};
    pub use crate::stage::person::*;
    pub use crate::stage::props::*;
    pub use crate::stage::shapes::*;
    pub use crate::stage::trace::Trace;
    pub use crate::stage::{EYES, HAND, Stage, place_hand};
    pub use crate::{holds, near, scenarios};

    pub const GRAVITY: f32 = 9.8;
    pub const MASS: f32 = 70.0;
    pub const LEFT: usize = 0;
    pub const RIGHT: usize = 1;
}
