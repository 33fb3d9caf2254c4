//! Route graphs, stitched splines and crowds, with no engine.
//!
//! A [`Graph`] is what a designer draws. [`Network::bake`] fits it to a level, which it sees through
//! [`Terrain`]. A [`Walk`] follows one route over the network. A [`Walker`] is one enemy, a [`Crowd`] is thousands,
//! and a [`Behavior`] makes either a threat.
//!
//! ```
//! use freerun_routes::{Clearance, Crowd, Graph, Network, NoTerrain, Role, Spawn};
//! use glam::Vec3;
//!
//! let mut graph = Graph::default();
//! let camp = graph.add("camp", Vec3::ZERO, Role::Spawn);
//! let gate = graph.add("gate", Vec3::new(0.0, 0.0, -30.0), Role::Goal);
//! graph.link(camp, gate);
//!
//! let network = Network::bake(&graph, &Clearance::default(), &mut NoTerrain);
//! let mut crowd = Crowd::new(network.into(), 7);
//! crowd.spawn(100, &Spawn::default())?;
//! assert_eq!(crowd.enemies().len(), 100);
//! # Ok::<(), freerun_routes::SpawnError>(())
//! ```

mod agent;
mod attention;
mod bake;
mod behavior;
mod capsule;
mod chase;
mod crowd;
mod curve;
mod drawing;
mod fit;
mod graph;
mod grid;
mod ground;
mod job;
mod joint;
mod lanes;
mod level;
mod motion;
mod neighbours;
mod network;
mod open_routes;
mod planner;
mod problem;
mod profile;
mod section;
mod segment;
mod strike;
mod terrain;
mod tether;
mod topology;
mod track;
mod vitals;
mod walk;
mod walker;
mod waves;

pub use agent::Scene;
pub use attention::{Attention, Temper};
pub use behavior::{Allowance, Behavior, Hurtboxes, Surroundings};
pub use crowd::{Crowd, CrowdEvent, CrowdHit, Enemy, EnemyId, MAX_ENEMIES, Spawn};
pub use drawing::{Batch, Instance, View};
pub use graph::{Graph, Link, Node, Role, Target};
pub use job::{Job, Pacer, Spawner, Task};
pub use joint::Joint;
pub use level::level_problems;
pub use neighbours::Neighbours;
pub use network::{Edge, Network};
pub use planner::Planner;
pub use problem::{Problem, ProblemKind};
pub use segment::{Contact, Segment};
pub use strike::Outcome;
pub use terrain::{Capsule, Clearance, NoTerrain, Terrain};
pub use vitals::{BadDamage, BladeRule, Damage, Hit, Noise, PropRule, Reaction, Vitals, WeakPoint};
pub use walk::{Pace, SpawnError, Status, Walk};
pub use walker::Walker;
pub use waves::{Difficulty, Wave, WaveEvent, Waves};
