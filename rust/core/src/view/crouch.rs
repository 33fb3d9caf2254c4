//! The virtual crouch, which lowers the view of a player who stays upright.

use glam::Vec3;

use crate::body::contacts::SKIN;
use crate::math::ease;
use crate::tick::Tick;
use crate::world::{Capsule, Filter};

/// The time constant of going down and coming up, in real seconds.
const EASING: f32 = 0.07;
/// It never takes the eyes lower than this many metres, whatever the player does themselves.
const LOWEST_EYES: f32 = 0.4;

/// How far the view is to be lowered in this tick. It never rises into a ceiling.
pub fn lowering(tick: &Tick, lowered: f32, crouching: bool, feet: Vec3, head: Vec3) -> f32 {
    let deepest = (tick.controls.eye_level() - tick.scaled(LOWEST_EYES)).max(0.0);
    let goal = if crouching { tick.scaled(tick.tuning.crouch_depth).min(deepest) } else { 0.0 };
    let rise = (lowered - goal) * if (lowered - goal).abs() < 1e-3 { 1.0 } else { ease(tick.real_dt, EASING) };
    lowered - room_to_rise(tick, rise, feet, head)
}

/// How much of this tick's rise of the desktop's made-up head a ceiling leaves no room for. The view is to be lowered
/// by that, so that a player who lets go of the key under a low roof stays down.
pub fn blocked_rise(tick: &Tick, feet: Vec3, head: Vec3) -> f32 {
    let (controls, motion) = (tick.controls, &tick.controls.head_motion);
    let rise = motion.moved.linear.y + motion.glitch.linear.y;
    if !controls.desktop || rise <= 0.0 {
        return 0.0;
    }
    rise - room_to_rise(tick, rise, feet, head - tick.frame.up() * rise)
}

fn room_to_rise(tick: &Tick, mut rise: f32, feet: Vec3, head: Vec3) -> f32 {
    if rise > 0.0 {
        let (up, radius) = (tick.frame.up(), tick.physique.head_radius);
        // Over the body too, or a head that has come out from under a shelf would leave its body behind.
        // The head's own probe is narrower than it is, so that a wall beside it does not pass for a ceiling.
        for (from, width) in [(head, radius / 2.0), (tick.frame.with_height(feet, tick.frame.height(head)), radius)] {
            let hit = tick.world.sweep(Capsule::sphere(from, width), up * (rise + radius), Filter::Solid);
            if let Some(ceiling) = hit.filter(|hit| tick.frame.height(hit.normal) < -0.1) {
                rise = rise.min(ceiling.distance - (radius - width) - 2.0 * SKIN).max(0.0);
            }
        }
    }
    rise
}
