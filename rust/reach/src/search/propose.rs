//! Thinks up a maneuver to try. The odds here change only how soon things are found: play decides what works.

use std::f32::consts::TAU;

use freerun_core::math::{facing, flat};
use freerun_core::moves::State;
use freerun_core::world::{Capsule, Filter, Surface, World};
use glam::Vec3;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::Context;
use super::cell::Cell;
use super::landmarks::Edges;
use crate::play::maneuver::{Glide, Grip, Hook, Jump, LONGEST_WAIT, Maneuver, Release, Target, Wait, Walls};
use crate::play::platform::Platform;
use crate::play::runner::Runner;
use crate::play::zone::Figure;

/// A platform whose path comes within this many metres may be worth waiting for.
const NEAR_PLATFORM: f32 = 8.0;

pub struct Proposer<'a> {
    pub context: &'a Context<'a>,
    pub runner: &'a Runner<'a>,
    pub rng: &'a mut Pcg32,
}

impl Proposer<'_> {
    fn chance(&mut self, odds: f64) -> bool {
        self.rng.random_bool(odds)
    }

    fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.rng.random::<f32>()
    }

    /// As likely to be from 1 to 2 as from 10 to 20.
    fn spread(&mut self, least: f32, most: f32) -> f32 {
        self.between(least.ln(), most.max(least).ln()).exp()
    }

    fn level_direction(&mut self) -> Vec3 {
        facing(self.between(0.0, TAU))
    }

    fn feet(&self) -> Vec3 {
        self.runner.body.position
    }

    /// How far one maneuver might go.
    fn range(&self) -> f32 {
        let rules = self.context.rules;
        let pace = rules.tuning.run_speed.max(if rules.abilities.can_sprint { rules.tuning.sprint_speed } else { 0.0 });
        let on_foot = (pace * (2.0 + 2.0 * (2.0 * rules.tuning.jump_height / rules.gravity).sqrt())).max(6.0);
        let roped = if rules.has_grapples { 1.3 * rules.tuning.hook_range } else { 0.0 };
        let gliding = if rules.abilities.can_glide { 10.0 * rules.tuning.glide_speed } else { 0.0 };
        on_foot.max(roped).max(gliding)
    }

    /// A maneuver to anywhere, but by preference to a place that is not known yet.
    pub fn wander(&mut self, cell: Cell, is_known: impl Fn(Cell) -> bool) -> Maneuver {
        let landmarks = &self.context.landmarks;
        let kind = self.between(0.0, 1.0);
        if kind < 0.1
            && let Some(target) = self.landmark(&landmarks.holds).filter(|target| self.is_in_range(*target))
        {
            let grip = Some(self.grip());
            return Maneuver { grip, ..self.towards(target) };
        }
        let target = match kind {
            0.1..0.17 => self.landmark(&landmarks.volumes).filter(|target| self.is_in_range(*target)),
            ..0.7 => self.floor(is_known),
            _ => None,
        };
        let target = target.unwrap_or_else(|| {
            let rise = if self.runner.player.state() == State::Swim { self.between(-1.0, 1.0) } else { 0.0 };
            let distance = cell.width() * 0.7 + self.spread(1.0, 12.0);
            (self.feet() + (self.level_direction() + Vec3::Y * rise) * distance).into()
        });
        self.towards(target)
    }

    fn is_in_range(&self, target: Target) -> bool {
        flat(target.point - self.feet()).length() < self.range()
    }

    fn landmark(&mut self, edges: &Edges) -> Option<Target> {
        let distance = self.spread(1.5, self.range());
        let probe = self.feet() + (self.level_direction() + Vec3::Y * self.between(-0.5, 0.6)) * distance;
        // The nearest point of a rim is the shortest leap to it.
        let from = if self.chance(0.4) { self.feet() } else { probe };
        edges.nearest(probe, from)
    }

    fn floor(&mut self, is_known: impl Fn(Cell) -> bool) -> Option<Target> {
        let (context, mut known) = (self.context, None);
        for _ in 0..6 {
            let target = self.landmark(&context.landmarks.floors)?;
            let figure = Figure { feet: target.point, ..self.runner.figure() };
            let knees = Capsule::sphere(target.point + Vec3::Y * 0.6, 0.15);
            if context.stage.fixed.overlap(knees, Filter::Solid).is_some()
                || context.stage.kill_volumes.iter().any(|zone| zone.overlaps(figure))
            {
                continue;
            } else if !is_known(Cell::on_ground(target.point, context.stage)) {
                return Some(target);
            }
            known = Some(target);
        }
        known
    }

    /// A maneuver to `target`, by any means that the rules allow.
    pub fn towards(&mut self, target: Target) -> Maneuver {
        let (rules, state) = (self.context.rules, self.runner.player.state());
        let (can, way) = (rules.abilities, target.point - self.feet());
        let mut plan = Maneuver::run_to(target);
        plan.wait = self.wait();
        plan.sprint = can.can_sprint && self.chance(0.8);
        plan.crouch = self.chance(match state {
            State::Slide => 0.8,
            _ if can.can_slide && way.y < -1.0 => 0.35,
            _ => 0.07,
        });
        plan.coast = self.chance(0.6);
        if matches!(state, State::Climb | State::Zipline) {
            plan.grip = Some(self.grip());
        }
        let is_supported = self.runner.is_supported();
        if is_supported && self.chance(if way.y > 0.5 { 0.1 } else { 0.3 }) {
            return plan;
        }

        if is_supported && can.can_jump && self.chance(0.9) {
            let last = (rules.tuning.coyote_time - rules.dt() / 2.0).max(0.0);
            let late = if self.chance(0.3) { last } else { self.between(0.0, last) };
            let within = if self.chance(0.5) { 0.0 } else { self.spread(0.5, flat(way).length().min(10.0)) };
            plan.jump = Some(Jump { late, within });
            plan.stomp = can.can_stomp && self.chance(if way.y > 0.5 { 0.15 } else { 0.04 });
        }
        if is_supported && self.chance(0.15) {
            plan.via = Some(self.feet() + self.level_direction() * self.between(0.5, 3.0));
        }
        if (can.can_climb || can.can_mantle || !self.context.stage.fixed.lines.is_empty()) && self.chance(0.4) {
            plan.grip = Some(self.grip());
        }
        if (can.can_wall_run || can.can_wall_jump || can.can_wall_slide) && self.chance(0.35) {
            self.add_walls(&mut plan, way);
        }
        if rules.has_grapples && way.length() > 3.0 && self.chance(if is_supported { 0.35 } else { 0.6 }) {
            plan.hook = self.hook(target.point, plan.jump.is_some() || !is_supported);
        }
        if can.can_glide && (state == State::Glide || flat(way).length() > 8.0) && self.chance(0.6) {
            let delay = if state == State::Glide { -1.0 } else { self.spread(0.2, 1.5) };
            let pitch = if self.chance(0.6) { 0.0 } else { self.between(-0.6, 0.4) };
            let flare = if self.chance(0.5) { 0.0 } else { self.spread(3.0, 40.0) };
            plan.glide = Some(Glide { delay, pitch, flare });
        }
        plan
    }

    fn wait(&mut self) -> Option<Wait> {
        let (figure, platforms) = (self.runner.figure(), &self.context.stage.platforms);
        let near: Vec<_> =
            (0..platforms.len()).filter(|&index| figure.gap_to_box(&platforms[index].swept) < NEAR_PLATFORM).collect();
        if near.is_empty() || self.chance(0.4) {
            return None;
        }
        let platform = self.runner.ridden().unwrap_or(near[self.rng.random_range(0..near.len())]);
        let period = platforms[platform].period;
        let phase = (self.runner.phase_of(platform)? + self.between(0.0, period.min(LONGEST_WAIT))) % period;
        Some(Wait { platform, phase })
    }

    fn release(&mut self, longest: f32) -> Release {
        let reach = self.between(0.8, 1.3);
        if self.chance(0.5) {
            Release { after: longest, reach: Some(reach) }
        } else {
            Release { after: self.spread(0.3, longest), reach: None }
        }
    }

    fn grip(&mut self) -> Grip {
        let release = if self.chance(0.4) { Release { after: 25.0, reach: None } } else { self.release(8.0) };
        Grip { release, hop: self.chance(0.6), pump: self.chance(0.3), pause: self.spread(0.25, 2.0) }
    }

    /// Plans to go up a wall if the target is high, and otherwise along one.
    fn add_walls(&mut self, plan: &mut Maneuver, way: Vec3) {
        let goes_up = self.chance(if way.y > 1.0 { 0.7 } else { 0.15 });
        let (along, stay) = match goes_up {
            true => (if self.chance(0.6) { 0.0 } else { self.between(0.0, 0.8) }, 0.0),
            false => (0.95, self.spread(0.1, 4.0)),
        };
        let jumps = if self.chance(0.4) { 1 } else { self.rng.random_range(0..12) };
        plan.walls = Some(Walls { along, stay, jumps, crosses: self.chance(0.4) });
        if goes_up && self.chance(0.6) {
            return;
        }
        let ahead = flat(way).normalize_or_zero();
        let from = self.feet() + Vec3::Y + ahead * flat(way).length().min(10.0) * self.between(0.0, 0.8);
        let side = ahead.cross(Vec3::Y) * if self.chance(0.5) { 5.0 } else { -5.0 };
        let world = self.runner.world();
        let wall = [side, -side].into_iter().find_map(|side| world.ray(from, from + side, Filter::Solid));
        let radius = self.runner.player.physique().radius;
        plan.via = wall.map(|wall| (wall.point + wall.normal * radius).with_y(self.feet().y)).or(plan.via);
    }

    /// A hook into something in sight, above the way to `target`.
    fn hook(&mut self, target: Vec3, leaves_the_ground: bool) -> Option<Hook> {
        let (eyes, range) = (self.runner.eyes(), self.context.rules.tuning.hook_range);
        let world = self.runner.world();
        let hit = (0..4).find_map(|_| {
            let along = eyes.lerp(target, self.between(0.3, 1.1));
            let probe = along + Vec3::Y * self.spread(0.5, range) + self.level_direction() * self.between(0.0, 3.0);
            let anchor = self.context.landmarks.anchors.nearest(probe, probe)?;
            let aim = anchor.point + self.runner.offset_of(anchor.platform) - eyes;
            // A little beyond the range, which a run-up and a jump may make up.
            let hit = world.ray(eyes, eyes + aim.normalize_or_zero() * (range + 8.0), Filter::Hook)?;
            (hit.distance > 2.0 && world.allows(hit.body, Surface::Hook)).then_some(hit)
        })?;
        let platform = Platform::index_of(hit.body);
        let anchor = Target { point: hit.point - self.runner.offset_of(platform), platform };
        let delay = (leaves_the_ground && self.chance(0.6)).then(|| self.between(0.0, 0.6));
        let reel = match self.between(0.0, 1.0) {
            ..0.3 => 0.0,
            ..0.6 => self.spread(0.2, 2.0),
            _ => f32::INFINITY,
        };
        let longest = 3.0 + hit.distance / self.context.rules.tuning.reel_speed.max(4.0);
        Some(Hook { anchor, delay, reel, tug: self.chance(0.15), release: self.release(longest) })
    }
}
