//! What an enemy with a [`Behavior`] does in a tick: it looks, hunts, keeps its distance and strikes.

mod avoidance;
mod scene;
mod steering;

use glam::{Vec2, Vec3, Vec3Swizzles};

pub use self::scene::Scene;
use crate::attention::{Attention, Tick};
use crate::behavior::{Behavior, Hurtboxes};
use crate::chase::Chase;
use crate::ground::Ground;
use crate::network::Network;
use crate::planner::Planner;
use crate::strike::{Strike, Striker};
use crate::tether::{Floor, Tether};
use crate::vitals::Reaction;
use crate::walk::{Status, Walk};

/// How often an enemy looks, and picks where to go.
pub(crate) const THINK_SECONDS: f32 = 0.2;
/// Neighbours are looked at in one tick of this many.
pub(crate) const AVOID_TICKS: usize = 4;
/// In m/s.
const FASTEST_KNOCK: f32 = 15.0;

/// An enemy's route, with what is needed to walk it.
pub(crate) struct Route<'a> {
    pub walk: &'a mut Walk,
    pub network: &'a Network,
    pub planner: &'a mut Planner,
    /// The ways to the player, if it may hunt on this network.
    pub chase: Option<&'a Chase>,
}

/// What is particular to one enemy in one tick.
pub(crate) struct Turn<'a> {
    pub tick: &'a Tick,
    pub ground: &'a mut Ground,
    pub key: u64,
    /// Of its body.
    pub radius: f32,
    pub looks_at_neighbours: bool,
    /// Until its next turn.
    pub ticks_to_next: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct Agent {
    tether: Tether,
    velocity: Vec3,
    /// The anchor's speed along the edge, in m/s; negative backwards.
    pace: f32,
    /// The velocity that the feet are steered at, and the anchor's.
    steering: Vec2,
    carried: Vec2,
    knock: Vec2,
    /// What its neighbours add to the velocity that it wishes for.
    avoidance: Vec2,
    /// Someone was in its way in the last tick.
    is_obstructed: bool,
    /// Where it makes for, away from the route.
    spot: Option<Vec3>,
    strike: Strike,
}

impl Agent {
    /// On its route, or at its post, and moving at `velocity`.
    pub fn new(feet: Vec3, velocity: Vec3) -> Self {
        Self {
            tether: Tether::at(feet),
            velocity,
            pace: velocity.length(),
            steering: velocity.xz(),
            carried: velocity.xz(),
            knock: Vec2::ZERO,
            avoidance: Vec2::ZERO,
            is_obstructed: false,
            spot: None,
            strike: Strike::Ready,
        }
    }

    pub fn feet(&self) -> Vec3 {
        self.tether.feet
    }

    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Rises from 0 to 1 through a wind-up, and drops with the blow.
    pub fn windup(&self, behavior: &Behavior) -> f32 {
        self.strike.windup(behavior)
    }

    /// Whether it is on its anchor, with nothing under way that would take it off.
    pub fn is_settled(&self) -> bool {
        self.is_anchored() && matches!(self.strike, Strike::Ready)
    }

    fn is_anchored(&self) -> bool {
        self.tether.feet == self.tether.anchor && self.knock == Vec2::ZERO && self.spot.is_none()
    }

    pub(crate) fn is_cruising(&self, speed: f32) -> bool {
        self.is_settled() && self.pace == speed && self.velocity.xz() == self.carried && !self.is_obstructed
    }

    /// Goes along with an anchor that has been put somewhere else.
    pub fn move_anchor(&mut self, anchor: Vec3) {
        if self.tether.anchor.distance(anchor) > 0.01 || self.is_anchored() {
            *self = Self { tether: Tether::at(anchor), spot: None, ..*self };
        }
    }

    /// `impulse` is in N·s. Only its level part counts.
    pub fn knock_back(&mut self, impulse: Vec3, behavior: &Behavior) {
        let gained = impulse.xz() / behavior.mass;
        if gained.length().is_finite() {
            self.knock = (self.knock + gained).clamp_length_max(FASTEST_KNOCK);
        }
    }

    /// Picks where to go, away from the route. It is called every [`THINK_SECONDS`].
    pub(crate) fn plan(&mut self, attention: &Attention, scene: &mut Scene, ground: &mut Ground) {
        let hunted = scene.player.filter(|_| scene.is_hunted_by(attention));
        if self.is_anchored() && hunted.is_none() {
            self.tether = Tether::at(self.tether.anchor);
            return;
        }
        let (leash, stand_off) = (scene.behavior.leash, scene.stand_off(self.feet(), ground.clearance().radius));
        let mut floor = Floor { ground, terrain: scene.surroundings, allowance: scene.allowance };
        self.tether.check(&mut floor);
        // Beyond the leash, it leaves the route only where that has brought it as near as it can.
        let is_near = |player: &Hurtboxes| player.feet.distance(self.tether.anchor) < leash + stand_off;
        let has_stopped = self.pace.abs() < 0.25 * scene.behavior.hunt_speed && !self.is_obstructed;
        let goal =
            hunted.filter(|player| leash > 0.0 && self.tether.detour().is_none() && (is_near(player) || has_stopped));
        self.spot = goal.and_then(|player| self.tether.reach_for(player.torso.centre(), leash, &mut floor));
    }

    /// A guard has no `route`, and its anchor stays where it is.
    #[inline]
    pub(crate) fn step(
        &mut self,
        route: Option<Route>,
        attention: &mut Attention,
        scene: &mut Scene,
        turn: Turn,
    ) -> (Status, Option<Reaction>) {
        let dt = turn.tick.seconds;
        let haste = attention.pass(turn.tick);
        let striker = Striker {
            behavior: &scene.behavior,
            feet: self.feet(),
            facing: attention.facing(),
            is_alert: attention.is_alert(),
            player: scene.player.as_ref(),
            surroundings: scene.surroundings,
            allowance: scene.allowance,
        };
        let reaction = self.strike.step(striker, dt);
        let is_hunting = scene.is_hunted_by(attention);
        self.spot = self.spot.filter(|_| is_hunting);

        let gait = self.gait(route.as_ref(), scene, is_hunting, haste, turn.radius, dt);
        let change = self.ease_pace(&gait, route.is_some(), haste);
        let wish = self.wish(&gait);
        let alone = self.avoid_player(wish, is_hunting, scene, &turn);
        let allowed = self.avoid(alone, is_hunting, scene, &turn);
        self.is_obstructed = allowed.distance_squared(wish) > 1e-4;

        let mut floor = Floor { ground: &mut *turn.ground, terrain: scene.surroundings, allowance: scene.allowance };
        let status = self.walk(route, &gait, (wish, allowed), change, &mut floor);
        if scene.behavior.spacing > 0.0 {
            scene.neighbours.list(self.as_neighbour(alone, scene, &turn));
        }

        let near_player = scene.player.filter(|_| is_hunting && allowed.length_squared() < 0.25 * gait.speed.powi(2));
        match self.strike.aim().or(near_player.map(|player| player.head.centre())) {
            Some(point) => attention.turn_to((point - self.feet()).xz(), turn.tick),
            None if self.strike.is_busy() => false,
            None if is_hunting => attention.turn_to(wish, turn.tick),
            None => {
                attention.turn(self.feet(), if wish.length_squared() > 1e-4 { wish } else { Vec2::ZERO }, turn.tick)
            }
        };
        (status, reaction)
    }
}
