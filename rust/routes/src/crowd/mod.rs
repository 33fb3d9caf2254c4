//! Thousands of enemies in flat arrays. Only spawning and rerouting allocate.

mod queries;
mod step;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use glam::{Vec3, Vec4};

use crate::agent::Agent;
use crate::attention::Temper;
use crate::behavior::Behavior;
use crate::drawing::{self, Batch, View};
use crate::grid::Grid;
use crate::ground::Ground;
use crate::motion::Motion;
use crate::network::Network;
use crate::planner::Planner;
use crate::terrain::Capsule;
use crate::vitals::{Hit, Noise, Reaction, Vitals};
use crate::walk::{Pace, SpawnError, Walk, require};

pub use self::queries::CrowdHit;

pub const MAX_ENEMIES: usize = 1_000_000;
/// Metres that an enemy may coast from where the grid has it.
const COAST_DISTANCE: f32 = 1.0;

/// Counts up from 1, and is never used twice in a crowd.
pub type EnemyId = i64;

/// What new enemies are like.
#[derive(Clone, Copy, Debug)]
pub struct Spawn {
    pub pace: Pace,
    pub health: f32,
    /// Each starts at a random point within this share of its route, 0 to 1.
    pub scatter: f32,
}

impl Default for Spawn {
    fn default() -> Self {
        Self { pace: Pace::default(), health: 1.0, scatter: 0.0 }
    }
}

impl Spawn {
    pub fn check(&self) -> Result<(), SpawnError> {
        require("health", self.health, self.health > 0.0, "above 0")?;
        require("scatter", self.scatter, (0.0..=1.0).contains(&self.scatter), "from 0 to 1")
    }
}

/// What is not needed to draw an enemy. While it coasts, its walk and facing are as they were when that began.
#[derive(Clone, Debug)]
struct Member {
    id: EnemyId,
    walk: Walk,
    vitals: Vitals,
    /// 1 when hit, fading to 0.
    flash: f32,
    /// It has yet to move over to the crowd's network from the one before.
    is_behind: bool,
}

/// One enemy of a crowd, as it is now.
#[derive(Clone, Copy)]
pub struct Enemy<'a> {
    crowd: &'a Crowd,
    index: usize,
}

impl<'a> Enemy<'a> {
    fn member(&self) -> &'a Member {
        &self.crowd.members[self.index]
    }

    fn motion(&self) -> (&Motion, f32) {
        (&self.crowd.motions[self.index], self.crowd.ages[self.index])
    }

    pub fn id(&self) -> EnemyId {
        self.member().id
    }

    /// Of the feet.
    pub fn position(&self) -> Vec3 {
        self.motion().0.feet(self.motion().1)
    }

    pub fn velocity(&self) -> Vec3 {
        self.motion().0.velocity(self.motion().1)
    }

    /// A level unit vector.
    pub fn facing(&self) -> Vec3 {
        let facing = self.motion().0.facing(self.motion().1);
        Vec3::new(facing.x, 0.0, facing.y)
    }

    pub fn health(&self) -> f32 {
        self.member().vitals.health
    }

    pub fn is_alert(&self) -> bool {
        self.member().vitals.attention.is_alert()
    }

    /// Its route, and the network that this is on.
    pub fn route(&self) -> (&'a Walk, &'a Network) {
        (&self.member().walk, self.crowd.networks.of(self.member()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CrowdEvent {
    Spawned(EnemyId),
    /// `position` is where its feet were.
    Reacted {
        id: EnemyId,
        position: Vec3,
        reaction: Reaction,
    },
    Arrived {
        id: EnemyId,
        position: Vec3,
    },
}

#[derive(Debug)]
struct Networks {
    current: Arc<Network>,
    /// The one before, until everyone has moved over, and how many enemies are yet to be looked at for that.
    previous: Option<(Arc<Network>, usize)>,
}

impl Networks {
    fn of(&self, member: &Member) -> &Network {
        self.previous.as_ref().filter(|_| member.is_behind).map_or(&self.current, |(previous, _)| previous)
    }
}

#[derive(Debug)]
pub struct Crowd {
    pub temper: Temper,
    /// What queries hit. It stands on the enemy's feet.
    pub body: Capsule,
    /// Metres walked in one walk cycle.
    pub stride: f32,
    networks: Networks,
    planner: Planner,
    members: Vec<Member>,
    /// These, and the grid, are in step with `members`.
    motions: Vec<Motion>,
    /// Seconds since each motion was set, and the age at which it must be set again.
    ages: Vec<f32>,
    dues: Vec<f32>,
    /// Empty until the crowd is first stepped with a behavior.
    agents: Vec<Agent>,
    ground: Option<Ground>,
    grid: Grid,
    indices: HashMap<EnemyId, usize>,
    schedule: step::Schedule,
    last_id: EnemyId,
    events: VecDeque<CrowdEvent>,
}

impl Crowd {
    pub fn new(network: Arc<Network>, seed: u64) -> Self {
        Self {
            temper: Temper::default(),
            body: Capsule { radius: 0.4, height: 1.8 },
            stride: 1.6,
            networks: Networks { current: network, previous: None },
            planner: Planner::new(seed),
            members: Vec::new(),
            motions: Vec::new(),
            ages: Vec::new(),
            dues: Vec::new(),
            agents: Vec::new(),
            ground: None,
            grid: Grid::new(),
            indices: HashMap::new(),
            schedule: step::Schedule::default(),
            last_id: 0,
            events: VecDeque::new(),
        }
    }

    pub fn reseed(&mut self, seed: u64) {
        self.planner = Planner::new(seed);
    }

    pub fn network(&self) -> &Arc<Network> {
        &self.networks.current
    }

    /// Moves to a new bake of the graph. A large crowd takes several ticks over it, unless this is called again or
    /// [`Self::finish_transfer`] is. Those whose edge is gone vanish, with no event.
    pub fn set_network(&mut self, network: Arc<Network>) {
        self.finish_transfer();
        self.members.iter_mut().for_each(|member| member.is_behind = true);
        self.networks.previous = Some((std::mem::replace(&mut self.networks.current, network), self.members.len()));
        self.transfer(step::PLANNING_STEPS);
    }

    pub fn is_transferring(&self) -> bool {
        self.networks.previous.is_some()
    }

    pub fn finish_transfer(&mut self) {
        self.transfer(usize::MAX);
    }

    /// Whether it must be stepped with [`Self::step_in`], even if it has no behavior any more.
    pub fn has_agents(&self) -> bool {
        self.ground.is_some()
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// The living, in an order that changes when one is removed.
    pub fn enemies(&self) -> impl ExactSizeIterator<Item = Enemy<'_>> {
        (0..self.len()).map(|index| Enemy { crowd: self, index })
    }

    pub fn enemy(&self, id: EnemyId) -> Option<Enemy<'_>> {
        self.indices.get(&id).map(|&index| Enemy { crowd: self, index })
    }

    /// The oldest event not yet taken.
    pub fn next_event(&mut self) -> Option<CrowdEvent> {
        self.events.pop_front()
    }

    /// Makes room for `count` more, so that spawning them bit by bit moves nothing.
    pub fn reserve(&mut self, count: usize) -> Result<(), SpawnError> {
        if count > MAX_ENEMIES - self.len() {
            return Err(SpawnError::TooMany);
        }
        self.members.reserve(count);
        self.motions.reserve(count);
        self.ages.reserve(count);
        self.dues.reserve(count);
        self.indices.reserve(count);
        self.agents.reserve(if self.has_agents() { count } else { 0 });
        Ok(())
    }

    /// Adds all of them or none, and returns their ids.
    pub fn spawn(&mut self, count: usize, spawn: &Spawn) -> Result<std::ops::Range<EnemyId>, SpawnError> {
        spawn.check()?;
        self.reserve(count)?;
        let (first, network) = (self.last_id + 1, &self.networks.current);
        self.planner.allow(usize::MAX);
        for _ in 0..count {
            let mut walk = Walk::start(network, &mut self.planner, &spawn.pace)?;
            if spawn.scatter > 0.0 {
                let head_start = self.planner.unit() * spawn.scatter * walk.length(network);
                walk.skip(network, head_start);
            }
            self.last_id += 1;
            self.indices.insert(self.last_id, self.members.len());
            self.grid.push(walk.position());
            self.events.push_back(CrowdEvent::Spawned(self.last_id));
            let vitals = Vitals::new(spawn.health, walk.velocity());
            let (cycle, custom) = ([self.planner.unit(), 0.0], Vec4::W * self.planner.unit());
            self.motions.push(Motion::straight(
                walk.position(),
                walk.velocity(),
                vitals.attention.facing(),
                cycle,
                custom,
            ));
            self.ages.push(0.0);
            self.dues.push(0.0);
            self.agents.extend(self.ground.as_ref().map(|_| Agent::new(walk.position(), walk.velocity())));
            self.members.push(Member { id: self.last_id, walk, vitals, flash: 0.0, is_behind: false });
        }
        // Room for all of them to arrive in one tick.
        self.events.reserve(self.len().saturating_sub(self.events.len()));
        Ok(first..self.last_id + 1)
    }

    /// False if there is no such enemy. One that dies is removed.
    pub fn hit(&mut self, id: EnemyId, hit: Hit) -> bool {
        let Some(&index) = self.indices.get(&id) else {
            return false;
        };
        self.wake(index);
        let position = Enemy { crowd: self, index }.position();
        let member = &mut self.members[index];
        member.flash = 1.0;
        for reaction in member.vitals.take_hit(hit) {
            self.events.push_back(CrowdEvent::Reacted { id, position, reaction });
            if reaction == Reaction::Died {
                self.remove_at(index);
            }
        }
        true
    }

    /// `impulse` is in N·s.
    pub fn knock_back(&mut self, id: EnemyId, impulse: Vec3, behavior: &Behavior) {
        if let Some(&index) = self.indices.get(&id).filter(|_| self.has_agents()) {
            self.wake(index);
            self.agents[index].knock_back(impulse, behavior);
        }
    }

    pub fn hear(&mut self, noise: Noise) {
        if !noise.position.is_finite() {
            return;
        }
        self.grid.near(noise.position, noise.position, noise.radius.max(0.0) + COAST_DISTANCE, |index| {
            let (member, position) = (&mut self.members[index], self.motions[index].feet(self.ages[index]));
            if let Some(reaction) = member.vitals.hear(position, noise, &self.temper) {
                self.dues[index] = 0.0;
                self.events.push_back(CrowdEvent::Reacted { id: member.id, position, reaction });
            }
        });
    }

    /// Fills the batches with each enemy in `view` as it was `lag` seconds ago. `model` is the rows of the mesh's own
    /// transform.
    pub fn draw<'a>(&self, lag: f32, model: [Vec4; 3], view: &View, batches: [Batch<'a>; 2]) -> [Batch<'a>; 2] {
        drawing::draw(self.motions.iter().zip(self.ages.iter().map(|age| age - lag)), model, view, batches)
    }

    /// Takes an enemy away with no event.
    pub fn remove(&mut self, id: EnemyId) -> bool {
        let index = self.indices.get(&id).copied();
        index.map(|index| self.remove_at(index)).is_some()
    }

    /// Takes everyone away with no event. Ids go on counting.
    pub fn clear(&mut self) {
        self.members.clear();
        self.motions.clear();
        self.ages.clear();
        self.dues.clear();
        self.agents.clear();
        self.indices.clear();
        self.grid = Grid::new();
    }

    fn remove_at(&mut self, index: usize) {
        self.indices.remove(&self.members.swap_remove(index).id);
        self.motions.swap_remove(index);
        self.ages.swap_remove(index);
        self.dues.swap_remove(index);
        if self.has_agents() {
            self.agents.swap_remove(index);
        }
        self.grid.swap_remove(index);
        if let Some(moved) = self.members.get(index).and_then(|moved| self.indices.get_mut(&moved.id)) {
            *moved = index;
        }
    }
}
