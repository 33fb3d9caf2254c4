//! Thousands of enemies in flat arrays. Only spawning and rerouting allocate.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use glam::Vec3;

use crate::attention::{Temper, Tick};
use crate::grid::Grid;
use crate::network::Network;
use crate::planner::Planner;
use crate::terrain::{Capsule, within};
use crate::vitals::{Hit, Noise, Reaction, Vitals};
use crate::walk::{Pace, SpawnError, Status, Walk, require};

pub const MAX_ENEMIES: usize = 1_000_000;
/// How long a hit shows.
const FLASH_SECONDS: f32 = 0.25;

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

#[derive(Clone, Debug)]
pub struct Enemy {
    pub id: EnemyId,
    pub walk: Walk,
    pub vitals: Vitals,
    /// How far through its walk cycle it is, 0 to 1.
    pub phase: f32,
    /// 1 when hit, fading to 0.
    pub flash: f32,
    /// A random number of its own, 0 to 1, for varying its looks.
    pub variety: f32,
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CrowdHit {
    pub id: EnemyId,
    /// The share of the cast travelled; 0 if it began touching.
    pub fraction: f32,
    /// On the enemy's surface.
    pub point: Vec3,
    /// Out of the enemy.
    pub normal: Vec3,
}

#[derive(Debug)]
pub struct Crowd {
    pub temper: Temper,
    /// What queries hit. It stands on the enemy's feet.
    pub body: Capsule,
    /// Metres walked in one walk cycle.
    pub stride: f32,
    network: Rc<Network>,
    planner: Planner,
    enemies: Vec<Enemy>,
    indices: HashMap<EnemyId, usize>,
    grid: Grid,
    last_id: EnemyId,
    events: VecDeque<CrowdEvent>,
}

impl Crowd {
    pub fn new(network: Rc<Network>, seed: u64) -> Self {
        Self {
            temper: Temper::default(),
            body: Capsule { radius: 0.4, height: 1.8 },
            stride: 1.6,
            network,
            planner: Planner::new(seed),
            enemies: Vec::new(),
            indices: HashMap::new(),
            grid: Grid::new(),
            last_id: 0,
            events: VecDeque::new(),
        }
    }

    pub fn reseed(&mut self, seed: u64) {
        self.planner = Planner::new(seed);
    }

    pub fn network(&self) -> &Rc<Network> {
        &self.network
    }

    /// Moves everyone to a new bake of the graph. Those whose edge is gone vanish, with no event.
    pub fn set_network(&mut self, network: Rc<Network>) {
        let old = std::mem::replace(&mut self.network, network);
        for index in (0..self.enemies.len()).rev() {
            if !self.enemies[index].walk.transfer(&old, &self.network) {
                self.remove_at(index);
            }
        }
    }

    /// The living, in an order that changes when one is removed.
    pub fn enemies(&self) -> &[Enemy] {
        &self.enemies
    }

    pub fn enemy(&self, id: EnemyId) -> Option<&Enemy> {
        self.indices.get(&id).map(|&index| &self.enemies[index])
    }

    /// The oldest event not yet taken.
    pub fn next_event(&mut self) -> Option<CrowdEvent> {
        self.events.pop_front()
    }

    /// Adds all of them or none, and returns them.
    pub fn spawn(&mut self, count: usize, spawn: &Spawn) -> Result<&[Enemy], SpawnError> {
        require("health", spawn.health, spawn.health > 0.0, "above 0")?;
        require("scatter", spawn.scatter, (0.0..=1.0).contains(&spawn.scatter), "from 0 to 1")?;
        let first = self.enemies.len();
        if count > MAX_ENEMIES - first {
            return Err(SpawnError::TooMany);
        }
        for _ in 0..count {
            let mut walk = Walk::start(&self.network, &mut self.planner, &spawn.pace)?;
            if spawn.scatter > 0.0 {
                let head_start = self.planner.unit() * spawn.scatter * walk.length(&self.network);
                walk.advance(&self.network, &mut self.planner, head_start / walk.speed(), 1.0);
            }
            self.last_id += 1;
            self.indices.insert(self.last_id, self.enemies.len());
            self.grid.push(walk.position());
            self.events.push_back(CrowdEvent::Spawned(self.last_id));
            self.enemies.push(Enemy {
                id: self.last_id,
                vitals: Vitals::new(spawn.health, walk.velocity()),
                walk,
                phase: self.planner.unit(),
                flash: 0.0,
                variety: self.planner.unit(),
            });
        }
        // Room for all of them to arrive in one tick.
        self.events.reserve(self.enemies.len().saturating_sub(self.events.len()));
        Ok(&self.enemies[first..])
    }

    pub fn step(&mut self, seconds: f32) {
        let seconds = within(seconds, 0.0, 1e6, 0.0);
        let tick = Tick::new(&self.temper, seconds);
        let cycles_per_speed = seconds / within(self.stride, 0.01, 1e3, 1.0);
        let fade = seconds / FLASH_SECONDS;
        let mut index = 0;
        while let Some(enemy) = self.enemies.get_mut(index) {
            let haste = enemy.vitals.attention.tick(enemy.walk.position(), enemy.walk.velocity(), &tick);
            enemy.flash = if enemy.flash > fade { enemy.flash - fade } else { 0.0 };
            match enemy.walk.advance(&self.network, &mut self.planner, seconds, haste) {
                Status::Walking => {
                    enemy.phase += enemy.walk.speed() * haste * cycles_per_speed;
                    if enemy.phase >= 1.0 {
                        enemy.phase = enemy.phase.fract();
                    }
                }
                Status::Waiting => {}
                Status::Arrived => {
                    self.events.push_back(CrowdEvent::Arrived { id: enemy.id, position: enemy.walk.position() });
                    self.remove_at(index);
                    continue;
                }
            }
            self.grid.update(index, enemy.walk.position());
            index += 1;
        }
    }

    /// The first enemy that a sphere touches on its way. A radius of 0 makes it a ray.
    pub fn cast(&self, from: Vec3, to: Vec3, radius: f32) -> Option<CrowdHit> {
        let motion = to - from;
        if !(motion.is_finite() && radius.is_finite() && radius >= 0.0) {
            return None;
        }
        let mut first: Option<(f32, &Enemy)> = None;
        self.grid.near(from, to, radius + self.body.radius, |index| {
            let enemy = &self.enemies[index];
            if let Some(fraction) = self.body.cast(enemy.walk.position(), from, motion, radius)
                && first.is_none_or(|(best, other)| (fraction, enemy.id) < (best, other.id))
            {
                first = Some((fraction, enemy));
            }
        });
        let (fraction, enemy) = first?;
        let centre = from + motion * fraction;
        let axis = self.body.axis_point(enemy.walk.position(), centre);
        let normal = (centre - axis).normalize_or((-motion).normalize_or(Vec3::Y));
        Some(CrowdHit { id: enemy.id, fraction, point: axis + normal * self.body.radius, normal })
    }

    /// Visits every enemy that a sphere touches.
    pub fn overlap(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(&Enemy)) {
        if !(centre.is_finite() && radius >= 0.0) {
            return;
        }
        let reach = radius + self.body.radius;
        self.grid.near(centre, centre, reach, |index| {
            let enemy = &self.enemies[index];
            if self.body.axis_point(enemy.walk.position(), centre).distance(centre) <= reach {
                visit(enemy);
            }
        });
    }

    /// False if there is no such enemy. One that dies is removed.
    pub fn hit(&mut self, id: EnemyId, hit: Hit) -> bool {
        let Some(&index) = self.indices.get(&id) else {
            return false;
        };
        let enemy = &mut self.enemies[index];
        enemy.flash = 1.0;
        let position = enemy.walk.position();
        for reaction in enemy.vitals.take_hit(hit) {
            self.events.push_back(CrowdEvent::Reacted { id, position, reaction });
            if reaction == Reaction::Died {
                self.remove_at(index);
            }
        }
        true
    }

    pub fn hear(&mut self, noise: Noise) {
        if !noise.position.is_finite() {
            return;
        }
        self.grid.near(noise.position, noise.position, noise.radius.max(0.0), |index| {
            let enemy = &mut self.enemies[index];
            let position = enemy.walk.position();
            if let Some(reaction) = enemy.vitals.hear(position, noise, &self.temper) {
                self.events.push_back(CrowdEvent::Reacted { id: enemy.id, position, reaction });
            }
        });
    }

    /// Takes an enemy away with no event.
    pub fn remove(&mut self, id: EnemyId) -> bool {
        let index = self.indices.get(&id).copied();
        index.map(|index| self.remove_at(index)).is_some()
    }

    /// Takes everyone away with no event. Ids go on counting.
    pub fn clear(&mut self) {
        self.enemies.clear();
        self.indices.clear();
        self.grid = Grid::new();
    }

    fn remove_at(&mut self, index: usize) {
        self.indices.remove(&self.enemies.swap_remove(index).id);
        self.grid.swap_remove(index);
        if let Some(moved) = self.enemies.get(index).and_then(|moved| self.indices.get_mut(&moved.id)) {
            *moved = index;
        }
    }
}
