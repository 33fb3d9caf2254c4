//! Adds enemies to a `FreerunCrowd`: all at once, or as many as a frame has time for.

use std::ops::Range;
use std::time::Instant;

use freerun_routes::{Crowd, EnemyId, Spawn, SpawnError, Wave};
use godot::obj::WithBaseField;

use super::crowd::FreerunCrowd;
use super::subscription::{Subscription, Urgency};
use super::support::Refusal;
use crate::background;
use crate::support::refuse;

/// This many set off between two looks at the clock.
const HANDFUL: usize = 16;
/// Each has a signal, whose handlers take time too.
const MOST_IN_A_TICK: usize = 256;

impl FreerunCrowd {
    /// Returns the new ids, and queues their signals. Unless it is urgent, there may be fewer than `count`.
    pub(super) fn add(&mut self, count: usize, spawn: &Spawn, urgency: Urgency) -> Result<Range<EnemyId>, Refusal> {
        let mut graph = self.routes().ok_or(Refusal::NoGraph)?;
        let network = self.walked_graph.insert(Subscription::to(&mut graph, urgency)?).bake().network.clone();
        let crowd = self.crowd.get_or_insert_with(|| Crowd::new(network, 0));
        if self.seeded_with.replace(self.seed) != Some(self.seed) {
            crowd.reseed(graph.bind_mut().seed_or_next(self.seed));
        }
        let crowd = self.configured(urgency).ok_or(Refusal::NoGraph)?;
        let ids = match urgency {
            Urgency::Now => crowd.spawn(count, spawn),
            Urgency::Soon => background::within_budget(|deadline| spawn_until(crowd, count, spawn, deadline)),
        };
        self.queue_events();
        Ok(ids?)
    }

    /// What a new enemy is like.
    pub(super) fn new_enemy(&self, scatter: f32, wave: Option<&Wave>) -> Spawn {
        let (speed, health) = wave.map_or((1.0, 1.0), |wave| (wave.speed, wave.health));
        Spawn { pace: self.pace().faster(speed), health: self.health * health, scatter }
    }

    /// Sends off some of those that `queue_spawn` has asked for.
    pub(super) fn spawn_queued(&mut self) {
        let Some((count, spawn)) = self.queued.pop_front() else { return };
        let left = match self.add(count, &spawn, Urgency::Soon) {
            Ok(ids) => count - ids.count(),
            Err(Refusal::Fitting | Refusal::Spawn(SpawnError::Closed)) => count,
            Err(why) => return refuse(&self.to_gd().upcast(), "spawn", why),
        };
        if left > 0 {
            self.queued.push_front((left, spawn));
        }
    }
}

fn spawn_until(
    crowd: &mut Crowd,
    count: usize,
    spawn: &Spawn,
    deadline: Instant,
) -> Result<Range<EnemyId>, SpawnError> {
    crowd.reserve(count)?;
    let (mut ids, most) = (crowd.spawn(count.min(HANDFUL), spawn)?, count.min(MOST_IN_A_TICK));
    while ids.clone().count() < most && Instant::now() < deadline {
        ids.end = crowd.spawn((most - ids.clone().count()).min(HANDFUL), spawn)?.end;
    }
    Ok(ids)
}
