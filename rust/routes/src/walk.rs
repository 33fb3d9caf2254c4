//! One walker's progress along its route.

use glam::{Vec3, Vec3Swizzles};

use crate::chase::Chase;
use crate::network::Network;
use crate::planner::{Plan, Planner};
use crate::problem::ProblemKind;
use crate::track::{Knot, Stretch};

/// How fast a walker goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    /// From spawn to goal, whatever the route's length.
    pub walk_seconds: f32,
    /// Each walk takes up to this many percent more or less than `walk_seconds`.
    pub variation_percent: f32,
    /// Metres per second. Above zero it replaces the other two.
    pub fixed_speed: f32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { walk_seconds: 60.0, variation_percent: 10.0, fixed_speed: 0.0 }
    }
}

impl Pace {
    /// The same pace at `factor` times the speed.
    pub fn faster(self, factor: f32) -> Self {
        Self { walk_seconds: self.walk_seconds / factor, fixed_speed: self.fixed_speed * factor, ..self }
    }

    pub fn check(&self) -> Result<(), SpawnError> {
        require("fixed_speed", self.fixed_speed, (0.0..=1e4).contains(&self.fixed_speed), "from 0 to 10,000")?;
        if self.fixed_speed == 0.0 {
            require("walk_seconds", self.walk_seconds, (0.001..=1e9).contains(&self.walk_seconds), "above 0")?;
            require(
                "variation_percent",
                self.variation_percent,
                (0.0..100.0).contains(&self.variation_percent),
                "from 0 to 99",
            )?;
        }
        Ok(())
    }
}

pub(crate) fn require(name: &'static str, value: f32, valid: bool, range: &'static str) -> Result<(), SpawnError> {
    if valid { Ok(()) } else { Err(SpawnError::BadValue { name, value, range }) }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SpawnError {
    #[error("{0}")]
    BrokenGraph(String),
    #[error("every route from a spawn to a goal has a closed edge")]
    Closed,
    #[error("{name} is {value}, and must be {range}")]
    BadValue { name: &'static str, value: f32, range: &'static str },
    #[error("a crowd holds at most {} enemies", crate::MAX_ENEMIES)]
    TooMany,
}

impl SpawnError {
    fn no_route(network: &Network) -> Self {
        let stranded = network.problems().iter().filter(|problem| problem.kind == ProblemKind::StrandedSpawn);
        match network.problems().first() {
            Some(gravest) if stranded.count() == network.spawns().len() => Self::BrokenGraph(gravest.message.clone()),
            _ => Self::Closed,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Walking,
    /// At a node from which every way to a goal is closed.
    Waiting,
    Arrived,
}

#[derive(Clone, Debug)]
pub struct Walk {
    position: Vec3,
    /// Of the edge, whichever way it is walked.
    direction: Vec3,
    /// Along that, in m/s.
    pace: f32,
    speed: f32,
    /// Which lane, from 0 to 1.
    across: f32,
    /// `route[leg]`, kept here so that a step need not touch the route.
    edge: u32,
    came_by: Option<u32>,
    knot: u32,
    /// From that knot to the next.
    stretch: Stretch,
    /// Metres past the knot.
    distance: f32,
    leg: u32,
    /// The network's revision when the route was last found closed.
    waiting_since: Option<u32>,
    /// The same, when it was last found open all the way.
    open_since: Option<u32>,
    timed: bool,
    route: Vec<u32>,
}

impl Walk {
    /// Picks a spawn, a route, a lane and a speed.
    pub fn start(network: &Network, planner: &mut Planner, pace: &Pace) -> Result<Self, SpawnError> {
        pace.check()?;
        let mut route = Vec::new();
        if !planner.start(network, &mut route) {
            return Err(SpawnError::no_route(network));
        }
        let across = planner.unit();
        let mut walk = Self {
            position: Vec3::ZERO,
            direction: Vec3::ZERO,
            pace: 0.0,
            speed: pace.fixed_speed,
            across,
            edge: route[0],
            came_by: None,
            knot: 0,
            stretch: network.lane(route[0], across).stretch(0),
            distance: 0.0,
            leg: 0,
            waiting_since: None,
            open_since: Some(network.revision()),
            timed: pace.fixed_speed == 0.0,
            route,
        };
        if walk.timed {
            let variation = (2.0 * planner.unit() - 1.0) * pace.variation_percent / 100.0;
            walk.speed = walk.length(network) / (pace.walk_seconds * (1.0 + variation));
        }
        walk.advance(network, planner, 0.0, 1.0);
        Ok(walk)
    }

    /// Of the feet.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    pub fn velocity(&self) -> Vec3 {
        self.direction * self.pace
    }

    pub(crate) fn direction(&self) -> Vec3 {
        self.direction
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.route.len()
    }

    /// Metres per second, when not hurrying.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Of the whole route, in this walker's lane.
    pub fn length(&self, network: &Network) -> f32 {
        network.lane_lengths(&self.route, self.across).sum()
    }

    /// The nodes of the route, those already passed included.
    pub fn nodes<'a>(&'a self, network: &'a Network) -> impl Iterator<Item = usize> + 'a {
        let edge = |index: &u32| &network.edges()[*index as usize];
        self.route
            .first()
            .map(|first| edge(first).from)
            .into_iter()
            .chain(self.route.iter().map(move |index| edge(index).to))
    }

    /// How many edges it has set foot on, which is also the place of its next node in [`Self::nodes`].
    pub fn edges_entered(&self) -> usize {
        self.leg as usize + 1
    }

    /// Walks on for `seconds` at `haste` times the usual speed.
    #[inline(always)]
    pub fn advance(&mut self, network: &Network, planner: &mut Planner, seconds: f32, haste: f32) -> Status {
        let speed = self.speed * haste;
        self.distance += speed * seconds;
        if self.distance >= self.stretch.length() {
            let status = self.pass_knots(network, planner);
            if status != Status::Walking {
                return status;
            }
        }
        ((self.position, self.direction), self.pace) = (self.stretch.at(self.distance), speed);
        Status::Walking
    }

    /// Starts this many metres along its route.
    pub(crate) fn skip(&mut self, network: &Network, mut metres: f32) {
        for length in network.lane_lengths(&self.route[self.leg as usize..self.route.len() - 1], self.across) {
            if metres < length {
                break;
            }
            metres -= length;
            self.leg += 1;
        }
        self.edge = self.route[self.leg as usize];
        self.place(network, metres);
    }

    /// Puts it `along` metres from the start of the edge underfoot, or at the nearer end.
    fn place(&mut self, network: &Network, along: f32) {
        let track = network.lane(self.edge, self.across);
        let knot = track.knot_at(along);
        (self.knot, self.stretch) = (knot as u32, track.stretch(knot));
        self.distance = (along - self.stretch.along()).clamp(0.0, self.stretch.length());
        (self.position, self.direction) = self.stretch.at(self.distance);
    }

    /// The end of the stretch after this one, or of the edge.
    #[inline]
    pub(crate) fn next_knot<'a>(&self, network: &'a Network) -> &'a Knot {
        let knots = &network.lane(self.edge, self.across).knots;
        &knots[(self.knot as usize + 2).min(knots.len() - 1)]
    }

    fn along(&self) -> f32 {
        self.stretch.along() + self.distance
    }

    fn share(&self, network: &Network) -> f32 {
        self.along() / network.lane(self.edge, self.across).length
    }

    /// The terms of the second and third powers of the time, for a walk at its usual speed, and the seconds for which
    /// they hold, up to `metres` on. `None` where the curve turns faster than `turn_rate`, or is steep.
    #[inline(always)]
    pub(crate) fn curve_ahead(&self, turn_rate: f32, metres: f32) -> Option<([Vec3; 2], f32)> {
        let ([square, cubic], left) = (self.stretch.terms_from(self.distance), self.stretch.length() - self.distance);
        let sharpest = (2.0 * square).length_squared().max((2.0 * square + cubic * (6.0 * left)).length_squared());
        let (level, speed) = (self.direction.xz().length_squared(), self.speed);
        // With a margin for how far the slope may change within a stretch.
        let is_gentle = level > 0.25 && speed > 1e-6 && sharpest * speed * speed <= 0.5 * level * turn_rate * turn_rate;
        is_gentle.then(|| ([square * (speed * speed), cubic * speed.powi(3)], (left.min(metres) / speed).min(1.0)))
    }

    /// Catches up with `seconds` of [`Self::curve_ahead`].
    #[inline(always)]
    pub(crate) fn coast(&mut self, seconds: f32) {
        self.distance += self.speed * seconds;
        (self.position, self.direction) = self.stretch.at(self.distance);
    }

    /// Metres to the end of a chase: negative if the way is back along this edge. `None` if every way is closed.
    #[inline]
    pub(crate) fn distance_to_go(&self, network: &Network, chase: &Chase) -> Option<f32> {
        chase.distance(network, self.edge, self.share(network))
    }

    /// Walks at `pace`, which is negative for backwards, and at a node takes the way of `chase`, or with none the
    /// edge that it came by.
    /// Returns -1 if that has turned forwards into backwards, or the other way round, and otherwise 1.
    #[inline]
    pub(crate) fn follow(&mut self, network: &Network, chase: Option<&Chase>, pace: f32, seconds: f32) -> f32 {
        (self.distance, self.pace) = (self.distance + pace * seconds, pace);
        if (0.0..=self.stretch.length()).contains(&self.distance) {
            (self.position, self.direction) = self.stretch.at(self.distance);
            return 1.0;
        }
        let (mut along, edge) = (self.along(), &network.edges()[self.edge as usize]);
        let past_end = along - network.lane(self.edge, self.across).length;
        if along < 0.0 || past_end > 0.0 {
            let (node, over) = if along < 0.0 { (edge.from, -along) } else { (edge.to, past_end) };
            let came_by = self.came_by.filter(|&edge| {
                [network.edges()[edge as usize].from, network.edges()[edge as usize].to].contains(&node)
            });
            match chase.map_or(came_by, |chase| chase.edge_from(node)).filter(|&next| next != self.edge) {
                Some(next) => {
                    self.turn_onto(next);
                    let is_forwards = network.edges()[next as usize].from == node;
                    along = if is_forwards { over } else { network.lane(next, self.across).length - over };
                    self.pace = if is_forwards { pace.abs() } else { -pace.abs() };
                }
                None => self.pace = 0.0,
            }
        }
        self.place(network, along);
        if self.pace * pace < 0.0 { -1.0 } else { 1.0 }
    }

    /// Keeps the route if `edge` is the one before or after on it.
    fn turn_onto(&mut self, edge: u32) {
        let beside = [self.leg.wrapping_sub(1), self.leg + 1]
            .into_iter()
            .find(|&leg| self.route.get(leg as usize) == Some(&edge));
        if beside.is_none() {
            self.route.clear();
            self.route.push(edge);
        }
        (self.came_by, self.edge, self.leg) = (Some(self.edge), edge, beside.unwrap_or(0));
        (self.waiting_since, self.open_since) = (None, None);
    }

    /// Moves on to the stretch that `distance` reaches.
    #[inline(never)]
    fn pass_knots(&mut self, network: &Network, planner: &mut Planner) -> Status {
        let mut track = network.lane(self.edge, self.across);
        while self.distance >= self.stretch.length() {
            self.distance -= self.stretch.length();
            if self.knot as usize + 2 < track.knots.len() {
                self.knot += 1;
            } else {
                let status = self.pass_node(network, planner);
                if status != Status::Walking {
                    let end = track.knots[self.knot as usize + 1].position;
                    (self.position, self.pace, self.distance) = (end, 0.0, self.stretch.length());
                    return status;
                }
                track = network.lane(self.edge, self.across);
            }
            self.stretch = track.stretch(self.knot as usize);
        }
        Status::Walking
    }

    #[cold]
    fn pass_node(&mut self, network: &Network, planner: &mut Planner) -> Status {
        let node = network.edges()[self.edge as usize].to;
        if network.is_goal(node) {
            return Status::Arrived;
        }
        if self.waiting_since == Some(network.revision()) {
            return Status::Waiting;
        }
        let next = self.edges_entered();
        if self.open_since != Some(network.revision()) {
            match planner.mend(network, node, &mut self.route, next) {
                Plan::Whole => self.open_since = Some(network.revision()),
                Plan::NextEdge => {}
                Plan::Closed => {
                    self.waiting_since = Some(network.revision());
                    return Status::Waiting;
                }
            }
        }
        self.came_by = Some(self.edge);
        (self.leg, self.edge, self.knot, self.waiting_since) = (next as u32, self.route[next], 0, None);
        Status::Walking
    }

    /// Carries the walk over to a new bake of the graph. False if the edge underfoot is gone.
    pub fn transfer(&mut self, old: &Network, new: &Network) -> bool {
        let Some(edge) = new.twin(old, self.edge) else {
            return false;
        };
        let (share, before) = (self.share(old), self.timed.then(|| self.length(old)));
        if self.route.iter_mut().all(|edge| new.twin(old, *edge).map(|twin| *edge = twin).is_some()) {
            self.speed *= before.map_or(1.0, |before| self.length(new) / before);
        } else {
            (self.route, self.leg) = (vec![edge], 0);
        }
        (self.edge, self.came_by, self.waiting_since, self.open_since) = (edge, None, None, None);
        self.place(new, share * new.lane(edge, self.across).length);
        true
    }
}
