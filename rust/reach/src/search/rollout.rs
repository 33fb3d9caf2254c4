//! One trial of the exploration: a maneuver from a kept moment, and all that it shows.

use glam::Vec3;

use super::BRUSHING;
use super::cell::{Cell, CellWatch, Footing};
use super::explore::Explorer;
use super::graph::{Lead, Link, Node};
use super::trail::Trail;
use crate::play::actor::Actor;
use crate::play::maneuver::{Maneuver, WRAP_EFFORT, Wait};
use crate::play::pilot::Pilot;
use crate::play::runner::Fate;

/// Of a flight's maneuvers, a link holds no more than this many.
const LONGEST_CHAIN: usize = 40;

/// A moment of a run, from which it can be played on.
#[derive(Clone)]
pub struct Snapshot<'a> {
    pub actor: Actor<'a>,
    pub trail: Trail,
    pub departure: Departure,
}

/// The last place that a run was in, and what has happened since.
#[derive(Clone)]
pub struct Departure {
    pub cell: Cell,
    point: Vec3,
    ticks: u32,
    leads: Vec<Lead>,
    pub brushed: Vec<usize>,
    /// Where the player last had support.
    edge: Vec3,
    /// The player has been in the air or on a rope.
    has_flown: bool,
    has_wrapped: bool,
}

impl Departure {
    pub fn at(cell: Cell, actor: &Actor) -> Self {
        let (point, ticks) = (actor.runner.body.position, actor.runner.ticks);
        Self {
            cell,
            point,
            ticks,
            leads: Vec::new(),
            brushed: Vec::new(),
            edge: point,
            has_flown: false,
            has_wrapped: false,
        }
    }
}

/// A run, up to some moment that matters.
#[derive(Clone)]
pub struct Evidence {
    pub trail: Trail,
    pub ticks: u32,
    pub point: Vec3,
}

#[derive(Default)]
pub struct Findings<'a> {
    pub ticks: u32,
    pub snapshots: Vec<(Cell, Box<Snapshot<'a>>)>,
    pub links: Vec<(Cell, Node, Link)>,
    /// For each goal that it came nearer to than any run before, or sooner: the gap, which is 0 for an arrival.
    pub approaches: Vec<(usize, f32, Evidence)>,
    /// It has fallen out of the level, from that point.
    pub escape: Option<Evidence>,
}

struct Rollout<'a, 'b> {
    explorer: &'b Explorer<'a>,
    from: &'b Snapshot<'a>,
    maneuver: Maneuver,
    actor: Actor<'a>,
    departure: Departure,
    /// What was left of the maneuver at the departure.
    plan: Maneuver,
    /// The goals that have been touched since the departure.
    touched: Vec<usize>,
    findings: Findings<'a>,
}

pub fn play<'a>(explorer: &Explorer<'a>, cell: Cell, from: &Snapshot<'a>, maneuver: Maneuver) -> Findings<'a> {
    let (actor, departure, findings) = (from.actor.clone(), from.departure.clone(), Findings::default());
    let mut rollout = Rollout { explorer, from, maneuver, actor, departure, plan: maneuver, touched: vec![], findings };
    let (mut pilot, mut watch) = (Pilot::new(maneuver), CellWatch::starting_in(cell));
    while pilot.step(&mut rollout.actor).is_some() {
        rollout.findings.ticks += 1;
        let runner = &rollout.actor.runner;
        if let Some(fate) = runner.fate {
            rollout.end(fate);
            break;
        }
        if runner.is_supported() {
            rollout.departure.edge = runner.body.position;
        }
        rollout.departure.has_flown |= !(runner.is_supported() && pilot.is_free());
        rollout.departure.has_wrapped |= runner.has_bent_rope();
        let entered = pilot.is_free().then(|| watch.entered(runner)).flatten();
        rollout.watch_goals();
        if let Some(cell) = entered {
            rollout.enter(cell, &pilot);
        }
    }
    rollout.findings
}

impl<'a> Rollout<'a, '_> {
    fn evidence(&self, point: Vec3) -> Evidence {
        let trail = self.from.trail.then(Some(self.maneuver), self.findings.ticks);
        Evidence { trail, ticks: self.actor.runner.ticks, point }
    }

    fn end(&mut self, fate: Fate) {
        match fate {
            Fate::Killed => self.link(Node::Respawn),
            Fate::Fell => self.findings.escape = Some(self.evidence(self.departure.edge)),
            Fate::Crushed => {}
        }
    }

    fn watch_goals(&mut self) {
        for (index, goal) in self.explorer.context.goals.iter().enumerate() {
            if self.touched.contains(&index) {
                continue;
            }
            let (runner, known) = (&self.actor.runner, &self.explorer.approaches[index]);
            let own = self.findings.approaches.iter().position(|&(goal, ..)| goal == index);
            let nearest = own.map_or(known.gap, |own| self.findings.approaches[own].1);
            let Some(gap) = goal.gap(runner, nearest.max(BRUSHING)) else { continue };
            if gap < nearest || (gap == 0.0 && own.is_none() && runner.ticks < known.evidence.ticks) {
                let approach = (index, gap, self.evidence(runner.body.position));
                self.findings.approaches.retain(|&(goal, ..)| goal != index);
                self.findings.approaches.push(approach);
            }
            if gap <= BRUSHING && !self.departure.brushed.contains(&index) {
                self.departure.brushed.push(index);
            }
            if gap == 0.0 {
                self.touched.push(index);
                self.link(Node::Goal(index));
            }
        }
    }

    fn enter(&mut self, cell: Cell, pilot: &Pilot) {
        if cell.is_place() {
            self.link(Node::Place(cell));
            (self.departure, self.plan) = (Departure::at(cell, &self.actor), pilot.plan);
            self.touched.clear();
        }
        if self.explorer.wants(cell, &self.actor) && self.departure.leads.len() < LONGEST_CHAIN {
            let mut departure = self.departure.clone();
            if !cell.is_place() {
                departure.leads.push(Lead { maneuver: self.plan, aloft: pilot.aloft });
            }
            let trail = self.evidence(Vec3::ZERO).trail;
            self.findings.snapshots.push((cell, Box::new(Snapshot { actor: self.actor.clone(), trail, departure })));
        }
    }

    fn link(&mut self, to: Node) {
        let (Departure { cell, point, .. }, runner, rules) =
            (self.departure.clone(), &self.actor.runner, self.actor.rules);
        let (mut leads, mut last) = (self.departure.leads.clone(), self.plan);
        if !self.departure.has_flown {
            let target = last.via.map_or(last.target, Into::into);
            last = Maneuver { wait: last.wait, sprint: last.sprint, crouch: last.crouch, ..Maneuver::run_to(target) };
        }
        // Boarding works again only if it begins with the platform where it was this time.
        if let Some(platform) = runner.ridden().filter(|&platform| cell.footing != Footing::Platform(platform)) {
            let first = leads.first_mut().map_or(&mut last, |lead| &mut lead.maneuver);
            let (since, period) =
                (rules.seconds(runner.ticks - self.departure.ticks), runner.stage.platforms[platform].period);
            let phase = runner.phase_of(platform).map(|now| (now - since).rem_euclid(period));
            first.wait = first.wait.or(phase.map(|phase| Wait { platform, phase }));
        }
        // Cutting the corner of a cell takes no time, but gets nowhere either.
        let end = runner.body.position;
        let middle = if let Node::Place(to) = to { to.middle(end) } else { cell.middle(point) };
        let on_foot = cell.middle(point).distance(middle) / rules.tuning.run_speed.max(1.0);
        let seconds = rules.seconds(runner.ticks - self.departure.ticks);
        let effort: f32 = leads.iter().map(|lead| lead.maneuver.effort()).sum::<f32>() + last.effort();
        let effort = effort + if self.departure.has_wrapped { WRAP_EFFORT } else { 0.0 };
        let cost = effort + if self.departure.has_flown { seconds } else { seconds.max(on_foot) };
        let link = Link { ends: [point, end], leads, last, cost, brushed: self.departure.brushed.clone() };
        if self.explorer.graph.wants(cell, to, &link) {
            self.findings.links.push((cell, to, link));
        }
    }
}
