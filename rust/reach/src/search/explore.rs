//! Explores a level by Go-Explore: it keeps one moment for each cell, and plays random maneuvers on from them.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use glam::{IVec3, Vec3};
use rand::RngExt;
use rayon::prelude::*;

use super::Context;
use super::cell::{Cell, Footing, WIDTH};
use super::graph::{Graph, Node};
use super::propose::Proposer;
pub use super::rollout::Evidence;
use super::rollout::{self, Departure, Findings, Snapshot};
use super::selection::{self, Aim, Pick};
use super::trail::Trail;
use crate::budget::Meter;
use crate::goal::Goal;
use crate::play::actor::Actor;
use crate::play::maneuver::Maneuver;

/// A place is explored after this many tries.
const ENOUGH_TRIES: u32 = 12;
/// After this many, a cell takes the next moment that enters it. The last may have been a hopeless one.
const STALE_TRIES: u32 = 6;
/// That moment may be up to this many seconds later than the cell's earliest.
const LATEST: f32 = 8.0;
/// The most moments that are kept of places and of flights, which bounds the memory.
const MOST_PLACES: usize = 20_000;
const MOST_FLIGHTS: usize = 3_000;
/// The ticks without a new place after which an explored level is left.
const PATIENCE: u64 = 150_000;
/// The same while a goal is missing: so many, and so many more for each place, up to the most.
const PATIENCE_FOR_A_GOAL: u64 = 600_000;
const PATIENCE_A_PLACE: u64 = 1_000;
const MOST_PATIENCE: u64 = 3_000_000;
/// Unless it is to be thorough, the search explores for at most this many ticks after the last goal.
const AFTER_THE_GOALS: u64 = 1_000_000;
/// A dead end is believed once it has had this many tries in all, and each of its places enough.
const DEAD_END_TRIES: u32 = 400;
/// The most ticks for trying to get out of them, unless it is to be thorough.
const DEAD_END_TICKS: u64 = 600_000;
/// The shares of the budget by which exploring must end, and then the tries at dead ends.
const EXPLORING_SHARE: f32 = 0.6;
const DEAD_END_SHARE: f32 = 0.8;
/// The longest that a player falls from their start to the floor, in seconds.
const LONGEST_DROP: f32 = 10.0;

pub struct Entry<'a> {
    pub cell: Cell,
    pub point: Vec3,
    pub tries: u32,
    /// A flight's is given up once it is stale, and any when there are too many.
    pub snapshot: Option<Box<Snapshot<'a>>>,
    /// Tries since the snapshot was taken.
    staleness: u32,
    /// The run that was here soonest.
    pub earliest: Evidence,
}

/// The nearest that any run has come to a goal; of arrivals, the earliest.
pub struct Approach {
    pub gap: f32,
    pub evidence: Evidence,
}

pub struct Explorer<'a> {
    pub context: &'a Context<'a>,
    /// Where the player comes to rest after the start.
    pub home: Snapshot<'a>,
    pub entries: Vec<Entry<'a>>,
    pub graph: Graph,
    /// By goal.
    pub approaches: Vec<Approach>,
    /// Falls out of the level: the earliest from each spot.
    pub escapes: Vec<Evidence>,
    by_cell: HashMap<Cell, usize>,
    escape_spots: HashMap<IVec3, usize>,
    places: usize,
    /// The search's ticks when it last found a place, and a goal.
    last_place: u64,
    last_goal: u64,
}

/// Lets the player fall from the start to the floor, and notes how near that takes them to each goal. With no floor to
/// land on, they are left at the start.
fn drop_in<'a>(context: &Context<'a>) -> (Actor<'a>, Vec<Approach>) {
    let approach = |actor: &Actor, goal: &Goal| {
        let (point, ticks) = (actor.runner.body.position, actor.runner.ticks);
        let evidence = Evidence { trail: Trail::default().then(None, ticks), ticks, point };
        Approach { gap: goal.gap(&actor.runner, f32::MAX).unwrap_or(f32::MAX), evidence }
    };
    let mut actor = context.start.clone();
    actor.idle();
    let mut approaches: Vec<_> = context.goals.iter().map(|goal| approach(&actor, goal)).collect();
    while actor.runner.fate.is_none() && actor.runner.ticks < context.rules.ticks(LONGEST_DROP) {
        for (goal, known) in context.goals.iter().zip(&mut approaches) {
            if known.gap > 0.0 && goal.is_touched(&actor.runner) {
                *known = approach(&actor, goal);
            }
        }
        if actor.runner.is_supported() {
            return (actor, approaches);
        }
        actor.idle();
    }
    (context.start.clone(), approaches)
}

impl<'a> Explorer<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        let (actor, approaches) = drop_in(context);
        let (point, ticks) = (actor.runner.body.position, actor.runner.ticks);
        let cell = Cell::of(&actor.runner).widened(context.stage);
        let cell = if cell.is_place() { cell } else { Cell::on_ground(point, context.stage) };
        let home =
            Snapshot { departure: Departure::at(cell, &actor), trail: Trail::default().then(None, ticks), actor };
        let mut explorer = Self {
            context,
            approaches,
            home: home.clone(),
            entries: Vec::new(),
            graph: Graph::default(),
            escapes: Vec::new(),
            by_cell: HashMap::new(),
            escape_spots: HashMap::new(),
            places: 0,
            last_place: 0,
            last_goal: 0,
        };
        explorer.graph.add(Node::Place(cell));
        explorer.keep(cell, Box::new(home));
        explorer
    }

    pub fn missing(&self) -> impl Iterator<Item = usize> {
        (0..self.approaches.len()).filter(|&goal| self.approaches[goal].gap > 0.0)
    }

    /// The goals that have been reached, by the graph's cost from the start.
    pub fn nearest_first(&self) -> Vec<usize> {
        let home = self.graph.find(Node::Place(self.home.departure.cell));
        let cost = |goal| home.map_or(0.0, |home| self.graph.ways_to(&[goal], None)[home.index()].0);
        let reached = (0..self.approaches.len()).filter(|&goal| self.approaches[goal].gap == 0.0);
        let mut costs: Vec<_> = reached.map(|goal| (cost(goal), goal)).collect();
        costs.sort_by(|a, b| a.0.total_cmp(&b.0));
        costs.into_iter().map(|(_, goal)| goal).collect()
    }

    /// The share of the budget by which a phase must end. Once every goal is found, more is left for the routes.
    pub fn share(&self, usual: f32) -> f32 {
        if self.approaches.is_empty() || self.missing().next().is_some() { usual } else { usual - 0.2 }
    }

    pub fn entry(&self, cell: Cell) -> Option<&Entry<'a>> {
        self.by_cell.get(&cell).map(|&index| &self.entries[index])
    }

    pub fn places(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.entries.iter().filter(|entry| entry.cell.is_place())
    }

    /// Whether every place has had its tries.
    pub fn is_complete(&self) -> bool {
        self.places().all(|entry| entry.tries >= ENOUGH_TRIES)
    }

    pub fn explore(&mut self, meter: &mut Meter) {
        meter.progress.phase = "exploring";
        for batch in 0.. {
            self.run(&selection::for_exploring(self, batch), meter);
            let (is_thorough, idle) = (meter.budget.is_thorough, meter.ticks() - self.last_place);
            let is_done = if self.missing().next().is_some() {
                let patience = (PATIENCE_FOR_A_GOAL + PATIENCE_A_PLACE * self.places as u64).min(MOST_PATIENCE);
                !is_thorough && idle > patience && self.is_complete()
            } else {
                (idle > PATIENCE && self.is_complete())
                    || (!is_thorough && meter.ticks() - self.last_goal > AFTER_THE_GOALS)
            };
            if is_done || meter.is_past(self.share(EXPLORING_SHARE)) {
                break;
            }
        }
    }

    /// Tries hard to leave each dead end, and gives those that it could not.
    pub fn find_traps(&mut self, meter: &mut Meter) -> Vec<Vec<Cell>> {
        meter.progress.phase = "leaving dead ends";
        let limit = if meter.budget.is_thorough { u64::MAX } else { meter.ticks() + DEAD_END_TICKS };
        loop {
            let dead_ends = self.graph.dead_ends(self.home.departure.cell);
            let (traps, suspects): (Vec<_>, Vec<_>) = dead_ends.into_iter().partition(|cells| {
                let tries = || cells.iter().map(|&cell| self.entry(cell).map_or(0, |entry| entry.tries));
                tries().all(|tries| tries >= ENOUGH_TRIES) && tries().sum::<u32>() >= DEAD_END_TRIES
            });
            let suspects: HashSet<_> = suspects.into_iter().flatten().collect();
            let is_suspect = |entry: &Entry| entry.snapshot.iter().any(|it| suspects.contains(&it.departure.cell));
            let picks = selection::for_escaping(self, is_suspect);
            if picks.is_empty() || meter.ticks() > limit || meter.is_past(self.share(DEAD_END_SHARE)) {
                meter.left_unchecked |= !picks.is_empty();
                return traps;
            }
            self.run(&picks, meter);
        }
    }

    pub(super) fn run(&mut self, picks: &[Pick], meter: &mut Meter) {
        let (this, ticks) = (&*self, meter.ticks());
        let trials = picks.par_iter().with_max_len(1).enumerate();
        let findings: Vec<_> = trials.filter_map(|(trial, &pick)| this.try_one(pick, ticks, trial)).collect();
        for pick in picks {
            let entry = &mut self.entries[pick.entry];
            (entry.tries, entry.staleness) = (entry.tries + 1, entry.staleness + 1);
            if !entry.cell.is_place() && entry.staleness >= STALE_TRIES {
                entry.snapshot = None;
            }
        }
        // Even a trial that ends at once counts, so that any budget runs out.
        let spent: u64 = findings.iter().map(|findings| u64::from(findings.ticks) + 1).sum();
        let (places, missing) = (self.places, self.missing().count());
        findings.into_iter().for_each(|findings| self.take_in(findings));
        self.forget(MOST_PLACES, Cell::is_place);
        self.forget(MOST_FLIGHTS, |cell| !cell.is_place());
        if self.places > places {
            self.last_place = ticks + spent;
        }
        if self.missing().count() < missing {
            self.last_goal = ticks + spent;
        }
        (meter.progress.places, meter.progress.reached) = (self.places, self.approaches.len() - self.missing().count());
        meter.spend(spent);
    }

    /// Gives up the snapshots of the most tried and oldest cells of a kind, once there are over `most`.
    fn forget(&mut self, most: usize, is_of_kind: impl Fn(Cell) -> bool) {
        let mut kept: Vec<_> =
            self.entries.iter_mut().filter(|it| it.snapshot.is_some() && is_of_kind(it.cell)).collect();
        if kept.len() > most {
            kept.sort_by_key(|entry| Reverse(entry.tries));
            let excess = kept.len() - most * 9 / 10;
            kept.into_iter().take(excess).for_each(|entry| entry.snapshot = None);
        }
    }

    fn try_one(&self, pick: Pick, ticks: u64, trial: usize) -> Option<Findings<'a>> {
        let (entry, rng) = (&self.entries[pick.entry], &mut self.context.rng(ticks, trial));
        let from = entry.snapshot.as_deref()?;
        let scatter = (Vec3::from_array(rng.random()) - 0.5) * Vec3::new(4.0, 0.0, 4.0);
        let heads_for_goal = rng.random_bool(0.35);
        let mut proposer = Proposer { context: self.context, runner: &from.actor.runner, rng };
        let maneuver = match pick.aim {
            Aim::Goal(goal) if heads_for_goal => {
                proposer.towards(self.context.goals[goal].target(entry.point + scatter))
            }
            Aim::Point { to, via } => {
                let plan = proposer.towards(to.into());
                Maneuver { via: via.or(plan.via), ..plan }
            }
            _ => proposer.wander(entry.cell, |cell| self.by_cell.contains_key(&cell)),
        };
        Some(rollout::play(self, entry.cell, from, maneuver))
    }

    /// Whether this moment is worth keeping for its cell.
    pub fn wants(&self, cell: Cell, actor: &Actor) -> bool {
        let (rules, ticks) = (self.context.rules, actor.runner.ticks);
        let entry = self.entry(cell);
        let Some((entry, kept)) = entry.and_then(|entry| Some((entry, entry.snapshot.as_ref()?))) else {
            // Nothing but a rope or wings can change where a free flight ends.
            let is_bound = matches!(cell.footing, Footing::Flight { .. })
                && !(rules.has_grapples || rules.abilities.can_glide || actor.runner.body.velocity.y > 6.0);
            return !is_bound;
        };
        if cell.footing == Footing::Slide {
            return actor.runner.body.velocity.length() > kept.actor.runner.body.velocity.length() * 1.01;
        }
        let is_sooner = ticks + rules.ticks(2.0) < kept.actor.runner.ticks;
        cell.is_place()
            && (is_sooner || (entry.staleness >= STALE_TRIES && ticks < entry.earliest.ticks + rules.ticks(LATEST)))
    }

    fn keep(&mut self, cell: Cell, snapshot: Box<Snapshot<'a>>) {
        let (point, ticks) = (snapshot.actor.runner.body.position, snapshot.actor.runner.ticks);
        let evidence = Evidence { trail: snapshot.trail.clone(), ticks, point };
        let index = *self.by_cell.entry(cell).or_insert_with(|| {
            self.places += usize::from(cell.is_place());
            self.entries.push(Entry {
                cell,
                point,
                tries: 0,
                snapshot: None,
                staleness: 0,
                earliest: evidence.clone(),
            });
            self.entries.len() - 1
        });
        let entry = &mut self.entries[index];
        (entry.point, entry.staleness, entry.snapshot) = (point, 0, Some(snapshot));
        if ticks < entry.earliest.ticks {
            entry.earliest = evidence;
        }
    }

    fn take_in(&mut self, findings: Findings<'a>) {
        for (cell, snapshot) in findings.snapshots {
            if self.wants(cell, &snapshot.actor) {
                self.keep(cell, snapshot);
            }
        }
        for (from, to, link) in findings.links {
            self.graph.link(from, to, link);
        }
        for (goal, gap, evidence) in findings.approaches {
            let known = &mut self.approaches[goal];
            if (gap, evidence.ticks) < (known.gap, known.evidence.ticks) {
                *known = Approach { gap, evidence };
            }
        }
        if let Some(escape) = findings.escape {
            let spot = (escape.point / WIDTH).floor().as_ivec3();
            let index = *self.escape_spots.entry(spot).or_insert(self.escapes.len());
            match self.escapes.get_mut(index) {
                Some(known) if known.ticks <= escape.ticks => {}
                Some(known) => *known = escape,
                None => self.escapes.push(escape),
            }
        }
    }
}
