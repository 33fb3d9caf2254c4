//! A level from above, with its routes and their problems.

use freerun_map::{Bounds, Level};
use freerun_routes::{Edge, Network, Problem, Role};
use glam::{DVec3, Vec2};

use crate::picture::{LINE, MARGIN, Picture, plan};

/// Pixels.
const ARROW_SPACING: f32 = 90.0;

const STYLE: &str = ".lanes{fill:#1d6fd6;opacity:.2}\
.edge{fill:none;stroke:#1d6fd6;stroke-width:2.5;stroke-linejoin:round}\
.node{fill:#fff;stroke:#1d6fd6;stroke-width:2.5}.spawn{fill:#f5a623}.goal{fill:#2fb463}\
.fault{stroke:#d92020}";

/// Whatever is more than `headroom` above every route is left out, or roofs would hide the streets.
pub fn draw(level: &Level, network: &Network, headroom: f32) -> String {
    let nodes = || network.joints().iter().map(|joint| joint.position.as_dvec3());
    let walked = || nodes().chain(level.player_starts().map(|start| start.position));
    let solids = level.solids().filter_map(|solid| solid.bounds()).flat_map(|bounds| [bounds.min, bounds.max]);
    let bounds = Bounds::around(solids.chain(walked())).unwrap_or(Bounds { min: DVec3::ZERO, max: DVec3::ZERO });
    let mut picture = Picture::of(bounds);

    let ceiling = walked().map(|point| point.y + f64::from(headroom)).reduce(f64::max);
    picture.solids(level, ceiling.unwrap_or(f64::INFINITY));
    let problems = if network.joints().is_empty() { &[] } else { network.problems() };
    for edge in network.edges() {
        picture.edge(edge, network.is_faulty(edge));
    }
    for start in level.player_starts() {
        picture.dot("start", picture.at(start.position.as_vec3()), "player start");
    }
    picture.nodes(network);
    let top = picture.height;
    picture.legend(top - LINE);
    picture.problems(network, problems, top + LINE / 2.0);

    picture.finish(STYLE, top + LINE * (problems.len() + 1) as f32)
}

impl Picture {
    fn edge(&mut self, edge: &Edge, faulty: bool) {
        let lane = |across| -> Vec<Vec2> {
            edge.points(across, 3.0 / self.scale).into_iter().map(|point| self.at(point)).collect()
        };
        let (mut band, centre) = (lane(-1.0), lane(0.0));
        band.extend(lane(1.0).into_iter().rev());
        self.shape("polygon class=\"lanes\"", &band);
        let line = if faulty { "polyline class=\"edge fault\"" } else { "polyline class=\"edge\"" };
        self.shape(line, &centre);
        for (point, direction) in edge.marks(ARROW_SPACING / self.scale) {
            let (tip, along) = (self.at(point), plan(direction).normalize_or_zero() * 8.0);
            self.shape(line, &[tip - along + along.perp() * 0.7, tip, tip - along - along.perp() * 0.7]);
        }
    }

    fn nodes(&mut self, network: &Network) {
        for (index, (node, joint)) in network.graph().nodes.iter().zip(network.joints()).enumerate() {
            let role = match node.role {
                Role::None => "",
                Role::Spawn => " spawn",
                Role::Goal => " goal",
            };
            let fault = if network.problems().iter().any(|problem| problem.blames(index)) { " fault" } else { "" };
            self.dot(&format!("node{role}{fault}"), self.at(joint.position), &node.name);
        }
    }

    fn legend(&mut self, y: f32) {
        let entries =
            [("node spawn", "spawn"), ("node goal", "goal"), ("node", "route node"), ("start", "player start")];
        for (column, (class, name)) in entries.into_iter().enumerate() {
            self.dot(class, Vec2::new(MARGIN + 130.0 * column as f32, y), name);
        }
        self.scale_bar(Vec2::new(MARGIN + 540.0, y));
    }

    /// Each gets a number, both where it is and in a list that starts at `top`.
    fn problems(&mut self, network: &Network, problems: &[Problem], top: f32) {
        let mut marks_at_node = vec![0.0; network.joints().len()];
        for (index, problem) in problems.iter().enumerate() {
            let row = Vec2::new(MARGIN, top + LINE * index as f32);
            let beside = |&node: &usize| {
                marks_at_node[node] += 19.0;
                self.at(network.joints()[node].position) - Vec2::new(marks_at_node[node] - 7.0, 14.0)
            };
            let place = problem.point.map(|point| self.at(point)).or_else(|| problem.nodes.first().map(beside));
            for at in place.into_iter().chain([row]) {
                self.number("mark", at, index + 1);
            }
            self.label("problem", row + Vec2::new(16.0, 5.0), &format!("{}: {}", problem.severity(), problem.message));
        }
    }
}
