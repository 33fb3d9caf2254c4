//! One run of the real player through a [`Stage`].
//!
//! The core stops the body short of everything solid, and nothing here can be pushed. So no solver is needed: a tick
//! only moves the body by its velocity, and a whole run is small enough to copy.

use freerun_core::hands::HandBody;
use freerun_core::input::{InputFrame, Side};
use freerun_core::moves::State;
use freerun_core::output::Event;
use freerun_core::player::{Player, Senses};
use freerun_core::replay::Header;
use freerun_core::tick::Motion;
use glam::Vec3;

use super::moment::Moment;
use super::platform::{Platform, Ride};
use super::stage::Stage;
use super::zone::Figure;

/// How a run has come to an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It has touched a kill volume.
    Killed,
    /// It has fallen below the whole level.
    Fell,
    /// A platform has left it no room. In Godot that platform would turn back.
    Crushed,
}

#[derive(Clone, Copy, Debug, Default)]
struct TriggerState {
    is_occupied: bool,
    has_fired: bool,
}

#[derive(Clone)]
pub struct Runner<'a> {
    pub player: Player,
    pub body: Motion,
    /// Played so far.
    pub ticks: u32,
    /// The first thing that has ended the run. It can still be played on.
    pub fate: Option<Fate>,
    /// What the player has told in the last tick.
    pub events: Vec<Event>,
    pub(crate) stage: &'a Stage,
    pub(crate) rides: Vec<Ride>,
    pub(crate) header: &'a Header,
    /// As in [`Moment`].
    pub(crate) rounding: f32,
    triggers: Vec<TriggerState>,
    was_firing: [bool; 2],
}

impl<'a> Runner<'a> {
    /// A player in a recording's start state, in a level that has just begun. `first` is its first input.
    pub fn new(stage: &'a Stage, header: &'a Header, first: &InputFrame) -> Self {
        let ride = |platform: &Platform| Ride { ticks: platform.repeats.then_some(0), ..Ride::default() };
        let mut player = Player::new(header.start.yaw);
        player.abilities = header.abilities.unwrap_or_default();
        player.restart(&stage.fixed, header, first);
        player.volumes.near.clone_from(&stage.fixed.volumes);
        Self {
            player,
            body: Motion { position: header.start.position, velocity: header.start.velocity },
            ticks: 0,
            fate: None,
            events: Vec::new(),
            stage,
            rides: stage.platforms.iter().map(ride).collect(),
            header,
            rounding: 0.0,
            triggers: vec![TriggerState::default(); stage.triggers.len()],
            was_firing: [false; 2],
        }
    }

    pub fn tick(&mut self, input: &InputFrame) {
        let Header { tuning, settings, mass, gravity, tick_rate, .. } = self.header;
        // An idle grapple aims only to draw its reticle, which would take half of the tick.
        for (side, hand) in Side::BOTH.into_iter().zip(&input.hands) {
            let was_firing = std::mem::replace(&mut self.was_firing[side.index()], hand.trigger);
            self.player.grapple_mut(side).enabled = hand.trigger || was_firing;
        }
        let (dt, gravity) = (1.0 / *tick_rate as f32, Vec3::NEG_Y * *gravity);
        // Physics hands never move the body.
        let (body, hands, mass) = (self.body, [HandBody::ABSENT; 2], *mass);
        let senses = Senses { input, tuning, settings, body, hands, mass, gravity, damping: 0.0, dt, real_dt: dt };
        let world = Moment { stage: self.stage, rides: &self.rides, rounding: self.rounding };
        let out = self.player.step(&world, &senses);
        self.body = Motion { position: out.position + out.velocity * dt, velocity: out.velocity };
        self.ticks += 1;
        self.events.clear();
        self.events.extend(std::iter::from_fn(|| self.player.next_event()));

        for (ride, platform) in self.rides.iter_mut().zip(&self.stage.platforms) {
            ride.advance(platform, *tick_rate);
        }
        self.fire_triggers();
        self.fate = self.fate.or_else(|| self.find_fate());
    }

    fn fire_triggers(&mut self) {
        let figure = self.figure();
        for (trigger, state) in self.stage.triggers.iter().zip(&mut self.triggers) {
            let was_occupied = std::mem::replace(&mut state.is_occupied, trigger.zone.overlaps(figure));
            if state.is_occupied && !was_occupied && !(trigger.once && state.has_fired) {
                state.has_fired = true;
                trigger.platforms.iter().for_each(|&index| _ = self.rides[index].ticks.get_or_insert(0));
            }
        }
    }

    fn find_fate(&self) -> Option<Fate> {
        if self.stage.kill_volumes.iter().any(|zone| zone.overlaps(self.figure())) {
            Some(Fate::Killed)
        } else if self.events.iter().any(|event| matches!(event, Event::Crushed { .. })) {
            Some(Fate::Crushed)
        } else {
            (self.body.position.y < self.stage.bottom && self.body.velocity.y < 0.0).then_some(Fate::Fell)
        }
    }

    pub(crate) fn world(&self) -> Moment<'_> {
        Moment { stage: self.stage, rides: &self.rides, rounding: self.rounding }
    }

    pub(crate) fn figure(&self) -> Figure {
        Figure { feet: self.body.position, physique: self.player.physique() }
    }

    pub(crate) fn eyes(&self) -> Vec3 {
        self.player.head(self.body.position).position
    }

    /// The player stands or swims, and so could stay here.
    pub(crate) fn is_supported(&self) -> bool {
        matches!(self.player.state(), State::Grounded | State::Slide | State::Swim)
    }

    pub(crate) fn has_bent_rope(&self) -> bool {
        self.player.grapple(Side::Right).rope().is_some_and(|rope| rope.points().nth(1).is_some())
    }

    /// The platform that the player stands on.
    pub(crate) fn ridden(&self) -> Option<usize> {
        Platform::index_of(self.player.ground_body()?)
    }

    /// How far a platform has moved from home. Anything else has not moved.
    pub(crate) fn offset_of(&self, platform: Option<usize>) -> Vec3 {
        platform.map_or(Vec3::ZERO, |index| self.rides[index].offset)
    }

    /// The seconds since a platform last left home, unless it waits there for a trigger.
    pub(crate) fn phase_of(&self, platform: usize) -> Option<f32> {
        Some(self.rides[platform].ticks? as f32 / self.header.tick_rate as f32 % self.stage.platforms[platform].period)
    }
}
