//! One enemy on its own, on a route or standing guard.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{Vec3, Vec3Swizzles};

use crate::agent::{Agent, Route, Scene, THINK_SECONDS, Turn};
use crate::attention::{Temper, Tick};
use crate::behavior::Behavior;
use crate::ground::Ground;
use crate::network::Network;
use crate::planner::Planner;
use crate::terrain::{Clearance, within};
use crate::vitals::{Reaction, Vitals};
use crate::walk::{Pace, SpawnError, Status, Walk};

#[derive(Debug)]
struct Journey {
    network: Arc<Network>,
    planner: Planner,
    walk: Walk,
}

/// What it needs once it has had a [`Behavior`].
#[derive(Debug)]
struct Threat {
    agent: Agent,
    ground: Ground,
    /// Seconds until it next looks and plans.
    think_in: f32,
    /// Which way a guard faces at its post.
    post_facing: Vec3,
    has_left_post: bool,
}

#[derive(Debug, Default)]
pub struct Walker {
    pub vitals: Vitals,
    journey: Option<Journey>,
    threat: Option<Threat>,
    feet: Vec3,
}

impl Walker {
    /// Moves to a spawn and sets off, calm.
    pub fn start(&mut self, network: Arc<Network>, seed: u64, pace: &Pace) -> Result<(), SpawnError> {
        let mut planner = Planner::new(seed);
        let walk = Walk::start(&network, &mut planner, pace)?;
        self.vitals = Vitals::new(self.vitals.health, walk.velocity());
        (self.feet, self.threat) = (walk.position(), None);
        self.journey = Some(Journey { network, planner, walk });
        Ok(())
    }

    /// Leaves its route, and makes this place its post.
    pub fn stop(&mut self) {
        (self.journey, self.threat) = (None, None);
    }

    /// Tells one that has no route where the game has put it.
    pub fn stand(&mut self, feet: Vec3, facing: Vec3) {
        if feet.distance(self.feet) > 1e-3 {
            self.feet = feet;
            self.threat.iter_mut().for_each(|threat| threat.agent.move_anchor(feet));
        }
        self.vitals.attention.face(facing);
    }

    pub fn route(&self) -> Option<(&Walk, &Network)> {
        self.journey.as_ref().map(|journey| (&journey.walk, &*journey.network))
    }

    pub fn feet(&self) -> Vec3 {
        self.feet
    }

    pub fn velocity(&self) -> Vec3 {
        let on_route = || self.route().map_or(Vec3::ZERO, |(walk, _)| walk.velocity());
        self.threat.as_ref().map_or_else(on_route, |threat| threat.agent.velocity())
    }

    /// Whether it has yet to finish something that a [`Behavior`] began, and so still needs a [`Scene`].
    pub fn is_unsettled(&self) -> bool {
        self.threat.as_ref().is_some_and(|threat| !threat.agent.is_settled())
    }

    /// Moves over to a new bake of the graph. False if the edge underfoot is gone.
    pub fn set_network(&mut self, network: &Arc<Network>) -> bool {
        let Some(journey) = self.journey.as_mut().filter(|journey| !Arc::ptr_eq(&journey.network, network)) else {
            return true;
        };
        let old = std::mem::replace(&mut journey.network, network.clone());
        let has_moved = journey.walk.transfer(&old, network);
        self.threat.iter_mut().for_each(|threat| threat.agent.move_anchor(journey.walk.position()));
        has_moved
    }

    /// `impulse` is in N·s.
    pub fn knock_back(&mut self, impulse: Vec3, behavior: &Behavior) {
        self.threat.iter_mut().for_each(|threat| threat.agent.knock_back(impulse, behavior));
    }

    /// For a walker with no [`Behavior`].
    pub fn step(&mut self, temper: &Temper, seconds: f32) -> Status {
        let (tick, attention) = (Tick::new(temper, seconds), &mut self.vitals.attention);
        let haste = attention.pass(&tick);
        self.threat = None;
        let (status, velocity) = self.journey.as_mut().map_or((Status::Waiting, Vec3::ZERO), |journey| {
            let status = journey.walk.advance(&journey.network, &mut journey.planner, tick.seconds, haste);
            self.feet = journey.walk.position();
            (status, journey.walk.velocity())
        });
        attention.turn(self.feet, velocity.xz(), &tick);
        status
    }

    /// `clearance` is for a guard; on a route, the graph's own counts.
    pub fn step_in(
        &mut self,
        scene: &mut Scene,
        clearance: Clearance,
        temper: &Temper,
        seconds: f32,
    ) -> (Status, ArrayVec<Reaction, 2>) {
        let (tick, velocity) = (Tick::new(temper, seconds), self.velocity());
        let (feet, attention) = (self.feet, &mut self.vitals.attention);
        let threat = self.threat.get_or_insert_with(|| Threat {
            agent: Agent::new(feet, velocity),
            ground: Ground::new(1),
            // Walkers that start together think in different ticks.
            think_in: (scene.key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as f32 / 256.0 * THINK_SECONDS,
            post_facing: attention.facing(),
            has_left_post: false,
        });
        // Noted before it looks, since the game may have turned it towards the player in this very tick.
        if !threat.has_left_post {
            threat.post_facing = attention.facing();
        }
        let clearance = self.journey.as_ref().map_or(clearance, |journey| journey.network.ground_clearance());
        threat.ground.begin_tick(clearance);

        let mut reactions = ArrayVec::new();
        threat.think_in -= within(seconds, 0.0, THINK_SECONDS, 0.0);
        if threat.think_in <= 0.0
            && let Some(is_seen) = scene.sees(feet, attention.facing(), attention.is_alert())
        {
            reactions.extend(is_seen.then(|| scene.alert(attention, temper)).flatten());
            threat.agent.plan(attention, scene, &mut threat.ground);
            threat.think_in = THINK_SECONDS;
        }

        let network =
            self.journey.as_ref().filter(|_| scene.is_hunted_by(attention)).map(|journey| journey.network.clone());
        let chase = network.as_ref().map(|network| {
            let mut chase = network.chase();
            scene.update_chase(network, &mut chase);
            chase
        });
        let route = self.journey.as_mut().map(|Journey { network, planner, walk }| Route {
            walk,
            network,
            planner,
            chase: chase.as_deref(),
        });
        let is_guard = route.is_none();
        let turn = Turn {
            tick: &tick,
            ground: &mut threat.ground,
            key: scene.key,
            radius: clearance.radius,
            looks_at_neighbours: true,
            ticks_to_next: 1,
        };
        let (status, reaction) = threat.agent.step(route, attention, scene, turn);
        reactions.extend(reaction);
        self.feet = threat.agent.feet();
        if is_guard {
            threat.face_from_post(&mut self.vitals, &tick);
        }
        (status, reactions)
    }
}

impl Threat {
    /// A guard that is back at its post turns to where it faced before.
    fn face_from_post(&mut self, vitals: &mut Vitals, tick: &Tick) {
        let is_resting = !vitals.attention.is_alert() && self.agent.velocity().length() < 0.01;
        if !is_resting {
            self.has_left_post = true;
        } else if self.has_left_post {
            self.has_left_post = !vitals.attention.turn_to(self.post_facing.xz(), tick);
        }
    }
}
