//! The shortest ways through a graph to the point of it that is nearest the player. All hunters share them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use arrayvec::ArrayVec;
use glam::Vec3;

use crate::network::{Edge, Network};

/// Metres that the player may move before the ways are found again.
const STALE_DISTANCE: f32 = 0.5;
/// How many of the nearest edges are tried for one that has no wall between it and the player.
const CANDIDATES: usize = 4;
/// Metres. An edge that is this much farther than the nearest is never tried.
const DETOUR: f32 = 15.0;

/// A point on an edge.
#[derive(Clone, Copy, Debug)]
struct Place {
    edge: u32,
    /// Of the edge's length.
    share: f32,
    position: Vec3,
}

#[derive(Debug, Default)]
pub struct Chase {
    /// The player's feet and the network's revision, as of the last search.
    searched: Option<(Vec3, u32)>,
    end: Option<Place>,
    /// For each node, the metres to go and the edge to take, forwards or backwards.
    ways: Vec<(f32, u32)>,
    /// The bits of a distance, which sort as it does, and a node.
    frontier: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Chase {
    /// `is_in_sight` says whether the player can be seen from a point of the ground.
    pub fn update(&mut self, network: &Network, player: Vec3, mut is_in_sight: impl FnMut(Vec3) -> bool) {
        let is_fresh =
            |(at, revision): (Vec3, u32)| revision == network.revision() && at.distance(player) < STALE_DISTANCE;
        if self.searched.is_some_and(is_fresh) {
            return;
        }
        self.searched = Some((player, network.revision()));
        let nearest = nearest_places(network, player);
        self.end = nearest.iter().find(|place| is_in_sight(place.position)).or(nearest.first()).copied();
        if let Some(end) = self.end {
            self.dijkstra(network, end);
        }
    }

    fn dijkstra(&mut self, network: &Network, end: Place) {
        self.ways.clear();
        self.ways.resize(network.joints().len(), (f32::INFINITY, 0));
        self.frontier.reserve(network.edges().len() + 2);
        let last = &network.edges()[end.edge as usize];
        self.relax(last.from, end.share * last.length, end.edge);
        self.relax(last.to, (1.0 - end.share) * last.length, end.edge);
        while let Some(Reverse((bits, node))) = self.frontier.pop() {
            let (distance, node) = (f32::from_bits(bits), node as usize);
            if distance > self.ways[node].0 {
                continue;
            }
            for index in
                network.exits(node).map(|exit| exit as u32).chain(network.entries(node).iter().map(|entry| entry.edge))
            {
                let edge = &network.edges()[index as usize];
                if is_usable(network, edge) {
                    self.relax(edge.from + edge.to - node, distance + edge.length, index);
                }
            }
        }
    }

    fn relax(&mut self, node: usize, distance: f32, edge: u32) {
        if distance < self.ways[node].0 {
            self.ways[node] = (distance, edge);
            self.frontier.push(Reverse((distance.abs().to_bits(), node as u32)));
        }
    }

    /// The edge to take from a node.
    pub fn edge_from(&self, node: usize) -> Option<u32> {
        self.end.and(self.ways.get(node)).filter(|(distance, _)| distance.is_finite()).map(|&(_, edge)| edge)
    }

    /// Metres to go from `share` of the way along an edge: negative if the way is back along it. `None` if every way
    /// is closed.
    #[inline]
    pub fn distance(&self, network: &Network, index: u32, share: f32) -> Option<f32> {
        let (end, edge) = (self.end?, &network.edges()[index as usize]);
        if index == end.edge {
            return Some((end.share - share) * edge.length);
        }
        let ((behind, from_start), (ahead, from_end)) = (self.ways[edge.from], self.ways[edge.to]);
        let (back, on) = (behind + share * edge.length, ahead + (1.0 - share) * edge.length);
        // At a node the two are equal but for rounding, so the search's own choice comes first.
        let goes_on =
            (from_start == index && behind.is_finite()) || (!(from_end == index && ahead.is_finite()) && on <= back);
        Some(if goes_on { on } else { -back }).filter(|distance| distance.is_finite())
    }
}

/// A hunter keeps to edges from which it can go on to a goal when it gives up.
fn is_usable(network: &Network, edge: &Edge) -> bool {
    edge.is_open() && edge.clear && network.could_reach_goal(edge.to)
}

/// The nearest first, each on another edge.
fn nearest_places(network: &Network, point: Vec3) -> ArrayVec<Place, CANDIDATES> {
    let usable = || (0..).zip(network.edges()).filter(|(_, edge)| is_usable(network, edge));
    let limit = usable().map(|(_, edge)| edge.middle.distance(point)).fold(f32::INFINITY, f32::min) + DETOUR;
    let mut nearest = ArrayVec::<Place, CANDIDATES>::new();
    for (index, edge) in usable().filter(|(_, edge)| edge.middle.distance(point) - edge.length / 2.0 < limit) {
        let (share, position) = edge.centre_line().nearest(point);
        let rank = nearest.partition_point(|other| other.position.distance(point) <= position.distance(point));
        if rank < CANDIDATES {
            nearest.truncate(CANDIDATES - 1);
            nearest.insert(rank, Place { edge: index, share, position });
        }
    }
    nearest
}
