//! A glide in moving air.

use glam::Vec3;

use super::{Player, Senses};
use crate::hands::HandBody;
use crate::input::InputFrame;
use crate::math::Pose;
use crate::settings::{Action, Settings};
use crate::tick::Motion;
use crate::tracking::ActionInput;
use crate::tuning::Tuning;
use crate::world::{Bodies, Body, BodyId, Capsule, Filter, Hit, Material, Surface, World};

struct Sky;

impl World for Sky {
    fn ray(&self, _: Vec3, _: Vec3, _: Filter) -> Option<Hit> {
        None
    }

    fn overlap(&self, _: Capsule, _: Filter) -> Option<Hit> {
        None
    }

    fn sweep(&self, _: Capsule, _: Vec3, _: Filter) -> Option<Hit> {
        None
    }

    fn bodies_in(&self, _: Capsule, _: Filter) -> Bodies {
        Bodies::new()
    }

    fn body(&self, _: BodyId) -> Option<Body> {
        None
    }

    fn allows(&self, _: BodyId, _: Surface) -> bool {
        false
    }

    fn material(&self, _: BodyId) -> Material {
        unreachable!("there is nothing to find")
    }
}

/// The velocity of a glider ten seconds after flying into `wind`.
fn glide_in(wind: Vec3) -> Vec3 {
    let mut player = Player::new(0.0);
    player.abilities.can_glide = true;
    let mut input = InputFrame { head: Some(Pose::at(Vec3::Y * 1.65)), ..InputFrame::default() };
    input.actions.set(Action::Glide, ActionInput { pressed: true, ..ActionInput::default() });
    let (mut body, dt) = (Motion { position: Vec3::ZERO, velocity: Vec3::NEG_Z * 12.0 }, 1.0 / 90.0);
    let gravity = Vec3::NEG_Y * 9.8;
    for _ in 0..900 {
        let (input, tuning, settings, hands) = (&input, &Tuning::DEFAULT, &Settings::DEFAULT, [HandBody::ABSENT; 2]);
        let senses =
            Senses { input, tuning, settings, body, hands, mass: 70.0, gravity, damping: 0.0, dt, real_dt: dt };
        player.sense(&Sky, &senses);
        player.character.wind = wind;
        player.drive(&Sky, None);
        let out = player.finish(&Sky);
        body = Motion { position: out.position + out.velocity * dt, velocity: out.velocity };
    }
    body.velocity
}

#[test]
fn a_glide_goes_with_the_air_so_an_updraught_lifts_it() {
    let still = glide_in(Vec3::ZERO);
    for wind in [Vec3::Y * 5.0, Vec3::Y * 15.0, Vec3::X * 8.0, Vec3::Z * 6.0, Vec3::NEG_Z * 20.0] {
        let found = glide_in(wind);
        assert!(found.distance(still + wind) < 0.3, "{found} in a wind of {wind}");
    }
    assert!(still.y < -1.9);
}
