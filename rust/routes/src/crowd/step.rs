//! A crowd's tick. Work that grows with the crowd is rationed, by count and not by the clock, so that runs repeat.

use glam::{Vec3, Vec3Swizzles, Vec4};

use super::{COAST_DISTANCE, Crowd, CrowdEvent, Enemy};
use crate::agent::{AVOID_TICKS, Agent, Route, Scene, THINK_SECONDS, Turn};
use crate::attention::{Temper, Tick};
use crate::chase::Chase;
use crate::ground::Ground;
use crate::motion::{Motion, wrap};
use crate::terrain::within;
use crate::walk::Status;

/// Edges that may be searched, checked or moved to a new bake in one tick: about half a millisecond's worth.
pub const PLANNING_STEPS: usize = 8_000;
/// How long a hit shows.
const FLASH_SECONDS: f32 = 0.25;
/// In a crowd of more than this many, those far from the player have a turn only this often, in seconds.
const MANY: usize = 1_000;
const FAR_TURN_SECONDS: f32 = 0.034;
/// And those that wait at a closed edge, up to this. It also keeps them from all setting off in one tick.
const WAITING_TURN_SECONDS: f32 = 0.4;
/// Metres beyond its reach from which an enemy is far.
const FAR: f32 = 12.0;
/// Enemies are looked over in groups of this many.
const GROUP: usize = 256;

#[derive(Debug, Default)]
pub struct Schedule {
    ticks: usize,
    /// The enemies whose turn it is to look, and to plan.
    looking: usize,
    planning: usize,
    /// The part of a turn that the last tick left over.
    carried: f32,
    /// The temper, stride and spacing with which enemies began to coast.
    coasting_with: Option<(Temper, f32, f32)>,
    /// Ticks for which the ways to the player are kept up, unless a hunter asks for them again.
    hunting_ticks: u8,
}

/// What every enemy's tick needs.
struct Rates {
    tick: Tick,
    cycles_per_metre: f32,
    turn_rate: f32,
    /// Ticks between the turns of an enemy that is far from the player.
    far_ticks: u8,
}

impl Crowd {
    /// For a crowd that has never had a behavior.
    pub fn step(&mut self, seconds: f32) {
        if self.ground.take().is_some() {
            self.agents.clear();
        }
        let rates = self.begin_tick(seconds, 0.0);
        self.step_those_due(rates.tick.seconds, |crowd, index| {
            let (member, tick) = (&mut crowd.members[index], &rates.tick);
            let haste = member.vitals.attention.pass(tick);
            let status = member.walk.advance(crowd.networks.of(member), &mut crowd.planner, tick.seconds, haste);
            let (feet, velocity) = (member.walk.position(), member.walk.velocity());
            member.vitals.attention.turn(feet, velocity.xz(), tick);
            let is_idle = status == Status::Waiting && member.vitals.attention.is_calm() && member.flash == 0.0;
            crowd.set_motion(index, feet, velocity, 0.0, status == Status::Walking, &rates);
            if is_idle && crowd.len() > MANY {
                crowd.dues[index] = WAITING_TURN_SECONDS * crowd.motions[index].custom.w.midpoint(1.0);
            }
            status
        });
    }

    pub fn step_in(&mut self, scene: &mut Scene, seconds: f32) {
        let rates = self.begin_tick(seconds, scene.behavior.spacing);
        if !self.has_agents() {
            self.agents = self.enemies().map(|enemy| Agent::new(enemy.position(), enemy.velocity())).collect();
        }
        let mut ground =
            self.ground.take().filter(|ground| ground.suits(self.len())).unwrap_or_else(|| Ground::new(self.len()));
        ground.begin_tick(self.network().ground_clearance());
        self.think(scene, &mut ground, rates.tick.seconds);
        self.ground = Some(ground);

        // Nobody may coast into a player whom they are solid to.
        let range = self.body.radius + 2.0 * COAST_DISTANCE + 1.0;
        let blocker = scene.player.filter(|_| scene.behavior.solid).map(|player| player.feet);
        blocker.iter().for_each(|&at| self.grid.near(at, at, range, |index| self.dues[index] = 0.0));

        let network = self.network().clone();
        let mut chase = (self.schedule.hunting_ticks > 0).then(|| network.chase());
        self.schedule.hunting_ticks = self.schedule.hunting_ticks.saturating_sub(1);
        chase.iter_mut().for_each(|chase| scene.update_chase(&network, chase));
        self.step_those_due(rates.tick.seconds, |crowd, index| {
            crowd.step_agent(index, scene, chase.as_deref(), &rates)
        });
    }

    fn begin_tick(&mut self, seconds: f32, spacing: f32) -> Rates {
        let settings = Some((self.temper, self.stride, spacing));
        if std::mem::replace(&mut self.schedule.coasting_with, settings) != settings {
            self.dues.fill(0.0);
        }
        self.schedule.ticks = self.schedule.ticks.wrapping_add(1);
        self.transfer(PLANNING_STEPS);
        self.planner.allow(PLANNING_STEPS);
        Rates {
            tick: Tick::new(&self.temper, seconds),
            cycles_per_metre: within(self.stride, 0.01, 1e3, 1.0).recip(),
            turn_rate: within(self.temper.turn_rate, 0.0, 1e6, 0.0),
            far_ticks: if self.len() > MANY { ((FAR_TURN_SECONDS / seconds) as u8).clamp(1, 4) } else { 1 },
        }
    }

    /// Steps each enemy that can't coast through this tick, and removes those that arrive.
    fn step_those_due(&mut self, seconds: f32, mut step: impl FnMut(&mut Self, usize) -> Status) {
        // From the end, so that an enemy that takes the place of another has had its turn.
        for start in (0..self.len()).step_by(GROUP).rev() {
            let (end, mut due) = (self.len().min(start + GROUP), [0; GROUP]);
            let mut count = 0;
            for (offset, (age, limit)) in self.ages[start..end].iter_mut().zip(&self.dues[start..end]).enumerate() {
                // With no branch, since nobody could predict it.
                let is_due = *age + seconds >= *limit;
                *age += if is_due { 0.0 } else { seconds };
                due[count % GROUP] = offset as u8;
                count += usize::from(is_due);
            }
            let due = due[..count].iter().rev().map(|&offset| start + usize::from(offset));
            self.prefetch(due.clone());
            for index in due {
                self.wake(index);
                if step(self, index) == Status::Arrived {
                    let enemy = Enemy { crowd: self, index };
                    self.events.push_back(CrowdEvent::Arrived { id: enemy.id(), position: enemy.position() });
                    self.remove_at(index);
                }
            }
        }
    }

    /// Reads what these enemies' steps will need. In so short a loop, the processor waits for many of them at once.
    fn prefetch(&self, indices: impl Iterator<Item = usize> + Clone) {
        let own = indices.clone().map(|index| {
            let (member, agent) = (&self.members[index], self.agents.get(index));
            member.flash
                + member.walk.speed()
                + self.motions[index].custom.w
                + agent.map_or(0.0, |it| it.feet().x + it.velocity().x)
        });
        std::hint::black_box(own.sum::<f32>());
        let members = indices.map(|index| &self.members[index]);
        std::hint::black_box(members.map(|member| member.walk.next_knot(self.networks.of(member)).length).sum::<f32>());
    }

    /// Brings a coasting enemy's walk and facing up to date, and has it stepped in the next tick.
    #[inline]
    pub(super) fn wake(&mut self, index: usize) {
        self.dues[index] = 0.0;
        let (motion, age) = (&mut self.motions[index], self.ages[index]);
        if !motion.is_coasting() {
            return;
        }
        let (member, place, velocity) = (&mut self.members[index], motion.at(age), motion.velocity(age));
        member.walk.coast(age);
        member.vitals.attention.face(velocity);
        *motion = Motion::straight(
            place.truncate(),
            velocity,
            member.vitals.attention.facing(),
            [wrap(place.w), 0.0],
            motion.custom,
        );
        self.ages[index] = 0.0;
        if let Some(agent) = self.agents.get_mut(index) {
            *agent = Agent::new(member.walk.position(), member.walk.velocity());
        }
    }

    /// Records where an enemy has got to, and lets it coast from there if it can.
    #[inline(always)]
    fn set_motion(&mut self, index: usize, feet: Vec3, velocity: Vec3, windup: f32, may_coast: bool, rates: &Rates) {
        let (member, motion) = (&mut self.members[index], &mut self.motions[index]);
        let (age, seconds) = (std::mem::take(&mut self.ages[index]), rates.tick.seconds);
        let attention = &member.vitals.attention;
        member.flash = (member.flash - (age + seconds) / FLASH_SECONDS).max(0.0);
        let rate = velocity.length() * rates.cycles_per_metre;
        let cycle = [wrap(motion.at(age).w + rate * seconds), rate];
        let custom = Vec4::new(0.0, attention.alertness() + windup, member.flash, motion.custom.w);
        *motion = Motion::straight(feet, velocity, attention.facing(), cycle, custom);
        self.grid.update(index, feet);
        if may_coast
            && member.flash == 0.0
            && attention.is_at_ease()
            && let Some((terms, due)) = member.walk.curve_ahead(rates.turn_rate, COAST_DISTANCE)
            // It is drawn up to a tick in the past, and a short curve can't be trusted that far before its start.
            && due > 2.0 * seconds
        {
            motion.bend(terms);
            self.dues[index] = due;
        }
    }

    #[inline]
    fn step_agent(&mut self, index: usize, scene: &mut Scene, chase: Option<&Chase>, rates: &Rates) -> Status {
        let is_far = rates.far_ticks > 1 && self.is_far(index, scene);
        let (member, agent) = (&mut self.members[index], &mut self.agents[index]);
        let Some(ground) = &mut self.ground else { return Status::Waiting };
        if scene.is_hunted_by(&member.vitals.attention) {
            self.schedule.hunting_ticks = rates.far_ticks;
        }
        let period = usize::from(if is_far { rates.far_ticks } else { 1 });
        let phase = index.wrapping_add(self.schedule.ticks);
        let ticks_to_next = (period - phase % period) as u8;
        // It takes the ticks until its next turn in advance, and is shown on its way there.
        let ahead = f32::from(ticks_to_next - 1) * rates.tick.seconds;
        let tick = if ahead > 0.0 { Tick::new(&self.temper, ahead + rates.tick.seconds) } else { rates.tick };
        let (network, chase) = (self.networks.of(member), chase.filter(|_| !member.is_behind));
        let route = Route { walk: &mut member.walk, network, planner: &mut self.planner, chase };
        let turn = Turn {
            tick: &tick,
            ground,
            key: scene.key.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ member.id as u64,
            radius: self.body.radius.max(0.05),
            looks_at_neighbours: phase.is_multiple_of(AVOID_TICKS.next_multiple_of(period)),
            ticks_to_next,
        };
        let (status, reaction) = agent.step(Some(route), &mut member.vitals.attention, scene, turn);
        let (feet, velocity, windup) = (agent.feet(), agent.velocity(), agent.windup(&scene.behavior));
        self.events.extend(reaction.map(|reaction| CrowdEvent::Reacted { id: member.id, position: feet, reaction }));
        let may_coast =
            scene.behavior.spacing == 0.0 && status == Status::Walking && agent.is_cruising(member.walk.speed());
        self.dues[index] = if ahead > 0.0 { ahead + rates.tick.seconds / 2.0 } else { 0.0 };
        self.set_motion(index, feet - velocity * ahead, velocity, windup, may_coast && ahead == 0.0, rates);
        status
    }

    /// Whether an enemy is far enough from the player, and slow enough, to go straight on between its turns. One that
    /// can coast needs no turns at all.
    #[inline]
    fn is_far(&self, index: usize, scene: &Scene) -> bool {
        let (agent, near) = (&self.agents[index], FAR + scene.behavior.strike_reach);
        (scene.behavior.spacing > 0.0 || self.members[index].vitals.attention.is_alert())
            && agent.velocity().length_squared() * FAR_TURN_SECONDS.powi(2) < self.body.radius.powi(2)
            && scene.player.is_none_or(|player| player.feet.distance_squared(agent.feet()) > near * near)
    }

    /// Gives a share of the crowd its turn to look and to plan, so that each has one every [`THINK_SECONDS`].
    fn think(&mut self, scene: &mut Scene, ground: &mut Ground, seconds: f32) {
        let due = self.schedule.carried + self.len() as f32 * (seconds / THINK_SECONDS).min(1.0);
        self.schedule.carried = due.fract();
        let turns = (due as usize).min(self.len());
        for _ in 0..if scene.behavior.sight_range > 0.0 { turns } else { 0 } {
            let index = self.schedule.looking % self.len();
            let enemy = Enemy { crowd: self, index };
            let (id, position) = (enemy.id(), enemy.position());
            let Some(is_seen) = scene.sees(position, enemy.facing(), enemy.is_alert()) else { break };
            self.schedule.looking = index + 1;
            if let Some(reaction) =
                is_seen.then(|| scene.alert(&mut self.members[index].vitals.attention, &self.temper)).flatten()
            {
                self.dues[index] = 0.0;
                self.events.push_back(CrowdEvent::Reacted { id, position, reaction });
            }
        }
        for _ in 0..turns {
            let index = self.schedule.planning % self.len();
            self.schedule.planning = index + 1;
            if !self.motions[index].is_coasting() {
                self.agents[index].plan(&self.members[index].vitals.attention, scene, ground);
            }
        }
    }

    /// Moves enemies over from the previous network, until about `steps` edges of their routes are done.
    pub(super) fn transfer(&mut self, mut steps: usize) {
        let Some((previous, mut left)) = self.networks.previous.take() else { return };
        left = left.min(self.len());
        while left > 0 && steps > 0 {
            left -= 1;
            if !self.members[left].is_behind {
                continue;
            }
            self.wake(left);
            let member = &mut self.members[left];
            steps = steps.saturating_sub(member.walk.edge_count() + 4);
            member.is_behind = false;
            if member.walk.transfer(&previous, &self.networks.current) {
                self.agents.get_mut(left).into_iter().for_each(|agent| agent.move_anchor(member.walk.position()));
            } else {
                self.remove_at(left);
            }
        }
        self.networks.previous = (left > 0).then_some((previous, left));
    }
}
