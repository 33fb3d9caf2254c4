//! A level of boxes with a crowd and a player in it, judged by plain geometry.

use std::sync::Arc;

use freerun_harness::extremes::Extremes;
use freerun_routes::*;
use glam::{Vec3, Vec3Swizzles};

use crate::at_speed;

pub const DT: f32 = 1.0 / 90.0;

/// The least and greatest corner.
pub type Block = (Vec3, Vec3);

pub const FLOOR: Block = (Vec3::new(-60.0, -1.0, -60.0), Vec3::new(60.0, 0.0, 60.0));

/// From the floor up, between two corners as seen from above.
pub fn wall([x0, z0]: [f32; 2], [x1, z1]: [f32; 2]) -> Block {
    (Vec3::new(x0, 0.0, z0), Vec3::new(x1, 4.0, z1))
}

#[derive(Clone, Default)]
pub struct Blocks {
    pub blocks: Vec<Block>,
    pub guard: Option<Segment>,
    pub queries: usize,
}

impl Terrain for Blocks {
    fn ground(&mut self, from: Vec3, depth: f32) -> Option<f32> {
        self.queries += 1;
        let below = self.blocks.iter().filter(|(min, max)| from.xz().clamp(min.xz(), max.xz()) == from.xz());
        below.map(|(_, max)| max.y).filter(|top| (from.y - depth..from.y).contains(top)).reduce(f32::max)
    }

    fn overlaps(&mut self, capsule: Capsule, centre: Vec3) -> bool {
        self.queries += 1;
        let half = Vec3::Y * (capsule.height / 2.0 - capsule.radius);
        self.blocks.iter().any(|(min, max)| centre.clamp(min - half, max + half).distance(centre) < capsule.radius)
    }

    fn sweep(&mut self, capsule: Capsule, centre: Vec3, motion: Vec3) -> f32 {
        let blocked = (1..=32).find(|&step| self.overlaps(capsule, centre + motion * step as f32 / 32.0));
        blocked.map_or(1.0, |step| (step - 1) as f32 / 32.0)
    }
}

impl Surroundings for Blocks {
    fn is_in_sight(&mut self, from: Vec3, to: Vec3) -> bool {
        self.queries += 1;
        !self.blocks.iter().any(|(min, max)| {
            let (a, b) = ((min - from) / (to - from), (max - from) / (to - from));
            a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
        })
    }

    fn parry(&mut self, blow: Segment) -> Option<Vec3> {
        blow.sweep(Vec3::ZERO, &self.guard?).map(|contact| contact.point)
    }
}

pub fn standing(feet: Vec3, head_height: f32) -> Hurtboxes {
    let at = |below: f32| feet + Vec3::Y * (head_height - below);
    Hurtboxes { feet, head: Segment::sphere(at(0.0), 0.12), torso: Segment { a: at(0.32), b: at(0.68), radius: 0.17 } }
}

/// The first point is the spawn and the last the goal.
pub fn graph(points: &[[f32; 2]], links: &[(usize, usize)]) -> Graph {
    let mut graph = Graph::default();
    for (index, [x, z]) in points.iter().enumerate() {
        let role =
            if index == 0 { Role::Spawn } else { [Role::None, Role::Goal][usize::from(index + 1 == points.len())] };
        graph.add(format!("n{index}"), Vec3::new(*x, 0.0, *z), role);
    }
    links.iter().for_each(|&(from, to)| graph.link(from, to));
    graph
}

/// Along X, from -20 to 20.
pub fn street() -> Graph {
    graph(&[[-20.0, 0.0], [0.0, 0.0], [20.0, 0.0]], &[(0, 1), (1, 2)])
}

pub struct Arena {
    pub crowd: Crowd,
    pub level: Blocks,
    pub behavior: Behavior,
    pub player: Option<Hurtboxes>,
    pub neighbours: Neighbours,
    pub reactions: Vec<Reaction>,
    pub arrived: usize,
}

impl Arena {
    pub fn new(graph: &Graph, blocks: &[Block], behavior: Behavior) -> Self {
        let mut level = Blocks { blocks: blocks.into(), ..Blocks::default() };
        let crowd = Crowd::new(Arc::new(Network::bake(graph, &Clearance::default(), &mut level)), 1);
        Self {
            crowd,
            level,
            behavior,
            player: None,
            neighbours: Neighbours::default(),
            reactions: Vec::new(),
            arrived: 0,
        }
    }

    pub fn spawn(&mut self, count: usize, speed: f32, scatter: f32) {
        self.crowd.spawn(count, &Spawn { pace: at_speed(speed), scatter, health: 9.0 }).unwrap();
    }

    pub fn put_player(&mut self, x: f32, z: f32) {
        self.player = Some(standing(Vec3::new(x, 0.0, z), 1.65));
    }

    pub fn shout(&mut self) {
        self.crowd.hear(Noise { position: self.player.unwrap().feet, radius: 1e3 });
    }

    pub fn tick(&mut self) {
        self.neighbours.begin_tick();
        let mut allowance = Allowance::TICK;
        let mut scene = Scene {
            behavior: self.behavior.sanitized(),
            player: self.player,
            surroundings: &mut self.level,
            neighbours: &mut self.neighbours,
            allowance: &mut allowance,
            key: 1,
        };
        self.crowd.step_in(&mut scene, DT);
        while let Some(event) = self.crowd.next_event() {
            match event {
                CrowdEvent::Reacted { reaction, .. } => self.reactions.push(reaction),
                CrowdEvent::Arrived { .. } => self.arrived += 1,
                CrowdEvent::Spawned(_) => {}
            }
        }
    }

    /// Returns where the first enemy was in each tick, for as long as it lived.
    pub fn run(&mut self, seconds: f32, mut each_tick: impl FnMut(&mut Self)) -> Vec<Vec3> {
        let mut tick = |_| {
            each_tick(self);
            self.tick();
            self.crowd.enemy(1).map(|enemy| enemy.position())
        };
        (0..(seconds / DT) as usize).filter_map(&mut tick).collect()
    }

    pub fn first(&self) -> Enemy<'_> {
        self.crowd.enemy(1).unwrap()
    }

    /// From above, to the nearest block that stands above the floor.
    pub fn room_at(&self, feet: Vec3) -> f32 {
        let walls = self.level.blocks.iter().filter(|(_, max)| max.y > feet.y + 1.0);
        walls
            .map(|(min, max)| feet.xz().distance(feet.xz().clamp(min.xz(), max.xz())))
            .chain([f32::INFINITY])
            .smallest()
    }
}
