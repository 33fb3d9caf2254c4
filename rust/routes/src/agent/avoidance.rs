//! Keeping clear of other enemies and of the player.

use glam::{Vec2, Vec3Swizzles};

use super::scene::PLAYER_ROOM;
use super::{Agent, Scene, Turn};
use crate::neighbours::{Neighbour, closing_speed, slide};

impl Agent {
    /// What is left of `wish` once it keeps clear of other enemies.
    #[inline]
    pub(super) fn avoid(&mut self, wish: Vec2, is_hunting: bool, scene: &Scene, turn: &Turn) -> Vec2 {
        if scene.behavior.spacing == 0.0 {
            self.avoidance = Vec2::ZERO;
            return wish;
        }
        if turn.looks_at_neighbours {
            self.avoidance = scene.neighbours.avoidance(&self.as_neighbour(wish, scene, turn));
        }
        self.avoid_player(wish + self.avoidance, is_hunting, scene, turn)
    }

    #[inline]
    pub(super) fn as_neighbour(&self, wish: Vec2, scene: &Scene, turn: &Turn) -> Neighbour {
        Neighbour {
            key: turn.key,
            feet: self.feet(),
            spacing: scene.behavior.spacing,
            wish,
            velocity: self.velocity.xz(),
            ticks: turn.ticks_to_next,
        }
    }

    #[inline]
    pub(super) fn avoid_player(&self, velocity: Vec2, is_hunting: bool, scene: &Scene, turn: &Turn) -> Vec2 {
        let Some(player) = scene.player.filter(|_| is_hunting || scene.behavior.solid) else { return velocity };
        let way = player.torso.centre() - self.feet();
        let range = scene.behavior.strike_reach + turn.radius + PLAYER_ROOM + velocity.abs().element_sum();
        let is_level = player.feet.y < self.feet().y + scene.behavior.eye_height && player.head.a.y > self.feet().y;
        if way.xz().length_squared() > range * range || !is_level {
            return velocity;
        }
        let (towards, distance) = way.xz().normalize_and_length();
        let room = if is_hunting { scene.stand_off(self.feet(), turn.radius) } else { turn.radius + PLAYER_ROOM };
        // A hunter has arrived; anyone else goes round.
        slide(velocity, towards, closing_speed(distance - room), if is_hunting { 0.0 } else { 1.0 })
    }
}
