//! Route graphs, stitched splines and crowds, with no engine.
//!
//! A [`Graph`] is what a designer draws. [`Network::bake`] fits it to a level, which it sees through
//! [`Terrain`]. A [`Walk`] follows one route over the network, and a [`Crowd`] runs thousands.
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

mod attention;
mod capsule;
mod crowd;
mod curve;
mod fit;
mod graph;
mod grid;
mod joint;
mod lanes;
mod level;
mod network;
mod planner;
mod problem;
mod profile;
mod section;
mod terrain;
mod topology;
mod track;
mod vitals;
mod walk;
mod waves;

pub use attention::{Attention, Temper};
pub use crowd::{Crowd, CrowdEvent, CrowdHit, Enemy, EnemyId, MAX_ENEMIES, Spawn};
pub use graph::{Graph, Link, Node, Role, Target};
pub use joint::Joint;
pub use level::level_problems;
pub use network::{Edge, Network};
pub use planner::Planner;
pub use problem::{Problem, ProblemKind};
pub use terrain::{Capsule, Clearance, NoTerrain, Terrain};
pub use vitals::{BadDamage, BladeRule, Damage, Hit, Noise, Reaction, Vitals};
pub use walk::{Pace, SpawnError, Status, Walk};
pub use waves::{Difficulty, Wave, WaveEvent, Waves};
