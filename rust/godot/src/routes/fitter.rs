//! Keeps a graph's routes fitted to the level: bit by bit while the game runs, and at once when an answer is needed.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use freerun_routes::{Clearance, Graph, Job, Network, NoTerrain, Pacer, Terrain};
use godot::prelude::*;

use super::read;
use super::terrain::{Obstacles, SpaceTerrain};
use crate::background;

/// Physics ticks after entering the tree by which CSG and grid maps have built their collision.
pub const SETTLING_TICKS: u8 = 2;

/// The graph shares it with its walkers and crowds, so that they can tell that it is current without binding the graph.
pub struct Bake {
    pub network: Arc<Network>,
    /// The collision layers that it was fitted to.
    pub mask: u32,
    /// The graph may have changed since. It stays set once a newer bake has replaced this one.
    pub is_stale: Cell<bool>,
}

/// What a graph is fitted by.
pub struct Request {
    pub graph: Gd<Node3D>,
    pub clearance: Clearance,
    pub mask: u32,
}

#[derive(Default)]
pub struct Fitter {
    bake: Option<Rc<Bake>>,
    /// It gives nothing if the nodes turn out not to have changed.
    job: Option<Job<Option<Network>>>,
    /// The properties and the graph's transform when the last job began.
    begun_with: Option<(Clearance, u32, Transform3D)>,
    /// A route node has changed since then.
    is_stale: Cell<bool>,
    /// No edge of the last bake can be used again.
    needs_rebuild: bool,
    /// Physics ticks until the level is probed again; 0 for never.
    rebuild_in: u8,
    /// The closed edges, each by the keys of its two nodes.
    closed: HashSet<(u64, u64)>,
    /// Earlier routes, which some enemies may still be on.
    retired: Vec<Arc<Network>>,
    /// A job has ended since this was last cleared.
    pub has_news: bool,
}

impl Fitter {
    /// The last bake, whether or not it is current.
    pub fn bake(&self) -> Option<&Rc<Bake>> {
        self.bake.as_ref()
    }

    pub fn mark_stale(&self) {
        self.is_stale.set(true);
        self.bake.iter().for_each(|bake| bake.is_stale.set(true));
    }

    /// Probes the whole level again after this many physics ticks.
    pub fn rebuild_after(&mut self, ticks: u8) {
        self.rebuild_in = ticks;
    }

    pub fn rebuild(&mut self) {
        (self.job, self.needs_rebuild) = (None, true);
        self.rebuild_in = if self.rebuild_in == 1 { 0 } else { self.rebuild_in };
    }

    /// Gives up a job that can't go on, since its level is gone or can't be asked.
    pub fn abandon_job(&mut self) {
        if self.job.take().is_some() {
            self.mark_stale();
            self.rebuild_in = self.rebuild_in.max(1);
        }
    }

    /// Whether the last bake is out of date.
    pub fn is_due(&self) -> bool {
        self.bake.is_none() || self.job.is_some() || self.is_stale.get() || self.needs_rebuild
    }

    pub fn is_fitting(&self) -> bool {
        self.is_due() || self.rebuild_in > 0
    }

    /// Returns whether it is time to probe the level again.
    pub fn tick(&mut self) -> bool {
        self.free_retired();
        let is_time = self.rebuild_in == 1;
        self.rebuild_in = self.rebuild_in.saturating_sub(1);
        is_time
    }

    pub fn is_open(&self, keys: (u64, u64)) -> bool {
        !self.closed.contains(&keys)
    }

    pub fn set_open(&mut self, keys: (u64, u64), open: bool) {
        _ = if open { self.closed.remove(&keys) } else { self.closed.insert(keys) };
        for network in self.bake.iter().map(|bake| &bake.network).chain(&self.retired) {
            network.find_edge(keys).into_iter().for_each(|edge| network.set_open(edge, open));
        }
    }

    /// Works for as long as this frame's budget lasts.
    pub fn work(&mut self, request: &Request) {
        if !self.is_due() || (self.bake.is_none() && self.rebuild_in > 0) {
            return;
        }
        // Enemies can't go on walking the old routes when the whole level has moved.
        if self.note_changes(request) && self.bake.is_some() {
            self.finish(request);
        } else if SpaceTerrain::is_available(&request.graph) {
            match background::within_budget(|deadline| self.take_job(request).run_until(deadline)) {
                Ok(network) => self.install(network, request),
                Err(job) => self.job = Some(job),
            }
        }
    }

    /// Brings the routes up to date, however long that takes.
    pub fn finish(&mut self, request: &Request) -> Rc<Bake> {
        loop {
            if let Some(bake) = self.bake.clone().filter(|_| !self.is_due()) {
                return bake;
            }
            self.note_changes(request);
            if !SpaceTerrain::is_available(&request.graph) {
                self.abandon_job();
            }
            let network = self.take_job(request).finish();
            self.install(network, request);
        }
    }

    /// Drops work that the request has outdated. Returns whether the graph itself has moved.
    fn note_changes(&mut self, request: &Request) -> bool {
        let Some((clearance, mask, transform)) = self.begun_with else { return false };
        let now = read::world_transform(request.graph.clone());
        let has_moved = now != transform && now.is_finite();
        if has_moved || (clearance, mask) != (request.clearance, request.mask) {
            self.rebuild();
        }
        has_moved
    }

    /// The job in hand, or a new one.
    fn take_job(&mut self, request: &Request) -> Job<Option<Network>> {
        if let Some(job) = self.job.take() {
            return job;
        }
        let (root, clearance) = (request.graph.clone(), request.clearance);
        let fits = |bake: &&Rc<Bake>| (*bake.network.clearance(), bake.mask) == (clearance, request.mask);
        let earlier = self.bake.as_ref().filter(fits).filter(|_| !self.needs_rebuild).map(|bake| bake.network.clone());
        let mut level = SpaceTerrain::around(&root, request.mask, Obstacles::Fixed);
        if level.is_none() {
            self.rebuild_in = self.rebuild_in.max(1);
        }
        self.begun_with = Some((clearance, request.mask, read::world_transform(root.clone())));
        (self.is_stale, self.needs_rebuild) = (Cell::new(false), false);
        Job::new(background::spawn, async move |pacer: &Pacer| {
            let graph = read::read(root.upcast(), pacer).await;
            if let Some(earlier) = &earlier
                && is_same(earlier.graph(), &graph, pacer).await
            {
                return None;
            }
            let terrain: &mut dyn Terrain = if let Some(level) = &mut level { level } else { &mut NoTerrain };
            Some(Network::bake_paced(graph, clearance, earlier, terrain, pacer).await)
        })
    }

    fn install(&mut self, network: Option<Network>, request: &Request) {
        if let Some(network) = network {
            self.closed
                .iter()
                .filter_map(|&keys| network.find_edge(keys))
                .for_each(|edge| network.set_open(edge, false));
            let bake = Bake { network: network.into(), mask: request.mask, is_stale: Cell::new(false) };
            if let Some(old) = self.bake.replace(bake.into()) {
                old.is_stale.set(true);
                self.retired.push(old.network.clone());
            }
            self.free_retired();
        }
        self.bake.iter().for_each(|bake| bake.is_stale.set(self.is_stale.get()));
        self.has_news = true;
    }

    /// Freeing large routes takes several frames' time.
    fn free_retired(&mut self) {
        for network in self.retired.extract_if(.., |network| Arc::strong_count(network) == 1) {
            background::spawn(Box::new(move || drop(network)));
        }
    }
}

async fn is_same(earlier: &Graph, graph: &Graph, pacer: &Pacer) -> bool {
    for (before, now) in earlier.nodes.iter().zip(&graph.nodes) {
        if before != now {
            return false;
        }
        pacer.pause().await;
    }
    earlier.nodes.len() == graph.nodes.len()
}
