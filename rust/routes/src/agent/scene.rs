//! What enemies share in a tick, and what they make of the player.

use glam::Vec3;

use crate::attention::{Attention, Temper};
use crate::behavior::{Allowance, Behavior, Hurtboxes, Surroundings};
use crate::chase::Chase;
use crate::neighbours::Neighbours;
use crate::network::Network;
use crate::vitals::Reaction;

/// Metres from the player's axis that an enemy's body stays.
pub(super) const PLAYER_ROOM: f32 = 0.45;

pub struct Scene<'a> {
    /// Already [sanitized](Behavior::sanitized).
    pub behavior: Behavior,
    pub player: Option<Hurtboxes>,
    pub surroundings: &'a mut dyn Surroundings,
    pub neighbours: &'a mut Neighbours,
    pub allowance: &'a mut Allowance,
    /// Tells this crowd or walker from the world's others.
    pub key: u64,
}

impl Scene<'_> {
    /// Whether a calm enemy sees the player, or an alert one still does. `None` if it must wait for the next tick.
    pub(crate) fn sees(&mut self, feet: Vec3, facing: Vec3, is_alert: bool) -> Option<bool> {
        let (Some(player), eyes) = (self.player, self.behavior.eyes(feet)) else { return Some(false) };
        for part in [player.head.centre(), player.torso.centre()] {
            let (way, distance) = (part - eyes).normalize_and_length();
            // One that is alert keeps turning its head, and so has no blind side.
            if distance > self.behavior.sight_range
                || !(is_alert || way.angle_between(facing) <= self.behavior.sight_angle / 2.0)
            {
                continue;
            }
            self.allowance.take_ray().then_some(())?;
            if self.surroundings.is_in_sight(eyes, part) {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Alerts an enemy that has seen the player.
    pub(crate) fn alert(&self, attention: &mut Attention, temper: &Temper) -> Option<Reaction> {
        let head = self.player?.head.centre();
        (temper.alert_seconds > 0.0 && attention.alert(head, temper)).then_some(Reaction::Alerted(head))
    }

    /// Brings a network's ways to the player up to date.
    pub(crate) fn update_chase(&mut self, network: &Network, chase: &mut Chase) {
        if let Some(player) = self.player {
            let waist = Vec3::Y * network.clearance().height / 2.0;
            chase.update(network, player.feet, |at| self.surroundings.is_in_sight(at + waist, player.torso.centre()));
        }
    }

    pub(crate) fn is_hunted_by(&self, attention: &Attention) -> bool {
        self.behavior.hunt_speed > 0.0 && self.player.is_some() && attention.is_alert()
    }

    /// How near to the player an enemy of this radius goes: near enough to strike, but not touching.
    pub(crate) fn stand_off(&self, feet: Vec3, radius: f32) -> f32 {
        let rise = self.player.map_or(0.0, |player| player.head.centre().y - self.behavior.shoulder(feet).y);
        let reach = (self.behavior.strike_reach.powi(2) - rise * rise).max(0.0).sqrt();
        (radius + PLAYER_ROOM).max(0.7 * reach)
    }
}
