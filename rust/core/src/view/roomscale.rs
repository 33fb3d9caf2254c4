//! Moves the body after a player who walks in their room.

use glam::Vec3;

use crate::body::contacts::Contacts;
use crate::body::footing::free_rise;
use crate::body::ground::{self, FOOT};
use crate::tick::Tick;

/// Short enough that the steepest slope or stair changes by no more than a step in one.
const LONGEST_STEP: f32 = 0.15;
/// Steps shorten to this as the body nears a drop.
const SHORTEST_STEP: f32 = 0.04;
const MOST_STEPS: usize = 20;
/// Narrower than the real foot, so that the body stops with firm ground under it.
const TOE: f32 = FOOT / 2.0;

/// Where the feet get to on their way to `feet + torso`, with collision.
pub fn follow(tick: &Tick, mut feet: Vec3, torso: Vec3, mut standing: bool) -> Vec3 {
    let frame = tick.frame;
    let goal = feet + torso;
    let shuns_drops = torso.length() <= tick.scaled(tick.tuning.ledge_lean);
    let mut longest = LONGEST_STEP;
    for _ in 0..MOST_STEPS {
        let wanted = frame.flat(goal - feet).clamp_length_max(longest);
        if wanted.length() < 1e-3 {
            break;
        }
        let mut contacts = Contacts::lasting(0.0);
        contacts.stand_on(Some(frame.up()));
        contacts.protect(tick, tick.physique.capsule(feet));
        let step = contacts.allow(tick, wanted);
        if step.dot(wanted) < 0.05 * wanted.length_squared() {
            break;
        }

        let mut next = feet + step;
        if standing {
            let (depth, level) = (tick.physique.clearance, frame.height(next));
            if ground::probe(tick, next, TOE, depth + LONGEST_STEP)
                .is_some_and(|toe| level - toe.height <= depth + LONGEST_STEP * frame.flat(toe.normal).length())
            {
                let height = ground::probe(tick, next, FOOT, depth).map_or(level, |ground| ground.height);
                next += frame.up() * free_rise(tick, next, height - level);
            } else if shuns_drops && longest > SHORTEST_STEP {
                longest /= 4.0;
                continue;
            } else if shuns_drops {
                break;
            } else {
                standing = false;
            }
        }
        feet = next;
    }
    feet
}
