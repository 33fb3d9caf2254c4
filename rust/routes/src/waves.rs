//! When enemies come, and how many.

use crate::crowd::MAX_ENEMIES;
use crate::terrain::within;

const RETRY_SECONDS: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difficulty {
    /// Zero goes on for ever.
    pub waves: u32,
    pub first_wave_size: u32,
    /// Enemies added by each later wave.
    pub size_growth: u32,
    /// Percent of the first wave's speed added by each later wave.
    pub speed_growth_percent: f32,
    /// Percent of the first wave's health added by each later wave.
    pub health_growth_percent: f32,
    /// Seconds between the enemies of a wave.
    pub spawn_interval: f32,
    /// Seconds between waves.
    pub rest_seconds: f32,
    /// Whether the rest begins when a wave is gone, or as soon as it has all set off.
    pub wait_for_clear: bool,
}

impl Default for Difficulty {
    fn default() -> Self {
        Self {
            waves: 5,
            first_wave_size: 8,
            size_growth: 4,
            speed_growth_percent: 5.0,
            health_growth_percent: 0.0,
            spawn_interval: 1.0,
            rest_seconds: 5.0,
            wait_for_clear: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wave {
    /// From 1.
    pub number: u32,
    pub size: u32,
    /// Multiples of the enemies' own speed and health.
    pub speed: f32,
    pub health: f32,
}

impl Difficulty {
    pub fn wave(&self, number: u32) -> Wave {
        let later = number.saturating_sub(1);
        let grown = |percent: f32| within(1.0 + later as f32 * percent / 100.0, 0.01, 1e4, 1.0);
        Wave {
            number,
            size: self
                .first_wave_size
                .saturating_add(self.size_growth.saturating_mul(later))
                .clamp(1, MAX_ENEMIES as u32),
            speed: grown(self.speed_growth_percent),
            health: grown(self.health_growth_percent),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WaveEvent {
    Started(Wave),
    /// Spawn this many now.
    Due(Wave, u32),
    Cleared(u32),
    Finished,
}

/// A run of waves. Call [`Self::pass`] each tick, then [`Self::next_event`] until it gives `None`.
#[derive(Clone, Debug, Default)]
pub struct Waves {
    wave: Option<Wave>,
    spawned: u32,
    /// The last wave that is gone.
    cleared: u32,
    /// Seconds until the next enemy or wave.
    wait: f32,
    finished: bool,
}

impl Waves {
    /// The current wave's number; 0 before the first.
    pub fn number(&self) -> u32 {
        self.wave.map_or(0, |wave| wave.number)
    }

    pub fn pass(&mut self, seconds: f32) {
        self.wait -= seconds;
    }

    /// Hands back enemies that were due and could not set off. They are due again shortly.
    pub fn postpone(&mut self, count: u32) {
        self.spawned = self.spawned.saturating_sub(count);
        self.wait = RETRY_SECONDS;
    }

    /// Hands back enemies that this tick had no time for. They are due in the next.
    pub fn carry_over(&mut self, count: u32) {
        self.spawned = self.spawned.saturating_sub(count);
        self.wait = f32::MIN_POSITIVE;
    }

    /// Whether [`Self::next_event`] would give nothing now, whatever the difficulty.
    pub fn is_waiting(&self, oldest_alive: Option<u32>) -> bool {
        self.wait > 0.0 && self.cleared < self.number() && !self.is_next_cleared(oldest_alive)
    }

    /// The current wave, while some of it has yet to set off.
    fn spawning(&self) -> Option<Wave> {
        self.wave.filter(|wave| self.spawned < wave.size)
    }

    /// Whether the wave after the last cleared one has all set off and gone.
    fn is_next_cleared(&self, oldest_alive: Option<u32>) -> bool {
        let fully_spawned = self.number() - u32::from(self.spawning().is_some());
        self.cleared < fully_spawned && oldest_alive.is_none_or(|oldest| oldest > self.cleared + 1)
    }

    /// `oldest_alive` is the number of the earliest wave that still has an enemy.
    pub fn next_event(&mut self, difficulty: &Difficulty, oldest_alive: Option<u32>) -> Option<WaveEvent> {
        let rest = within(difficulty.rest_seconds, 0.001, 1e9, 0.001);
        let spawning = self.spawning();
        if self.is_next_cleared(oldest_alive) {
            self.cleared += 1;
            if difficulty.wait_for_clear && spawning.is_none() {
                self.wait = rest;
            }
            return Some(WaveEvent::Cleared(self.cleared));
        }
        if let Some(wave) = spawning {
            if self.wait > 0.0 {
                return None;
            }
            let interval = within(difficulty.spawn_interval, 1e-9, 1e9, 1.0);
            let left = wave.size - self.spawned;
            let count = if interval < 1e-6 { left } else { ((1.0 - self.wait / interval) as u32).clamp(1, left) };
            self.spawned += count;
            self.wait = if count == left { rest } else { self.wait + count as f32 * interval };
            return Some(WaveEvent::Due(wave, count));
        }
        let gone = self.cleared == self.number();
        if difficulty.waves != 0 && self.number() >= difficulty.waves {
            return (gone && !std::mem::replace(&mut self.finished, true)).then_some(WaveEvent::Finished);
        }
        if self.wait > 0.0 || (difficulty.wait_for_clear && !gone) {
            return None;
        }
        let wave = difficulty.wave(self.number() + 1);
        (self.wave, self.spawned, self.wait) = (Some(wave), 0, 0.0);
        Some(WaveEvent::Started(wave))
    }
}
