//! Letting go of a prop, and the velocity that it leaves with.

use glam::Vec3;

use super::Carrying;
use super::load::towards_crosshair;
use crate::character::Character;
use crate::hands::User;
use crate::input::Side;
use crate::output::{Event, Output, PropOutput};
use crate::tick::Tick;
use crate::tracking::Twist;

/// For this many seconds after letting go, the sword stays stowed and the prop passes through the player.
const FOLLOW_THROUGH: f32 = 0.3;
/// A prop that leaves the hand slower than this, in m/s, has been put down and not thrown.
const GENTLE: f32 = 2.0;
/// The speed at which the desktop throws a light prop, in m/s.
const TOSS_SPEED: f32 = 9.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Release {
    /// The player has opened their hand.
    Opened,
    /// The desktop's throw.
    Tossed,
    /// Game code has asked, or the prop is gone.
    Dropped,
    Snagged,
}

impl Carrying {
    pub(super) fn let_go(
        &mut self,
        tick: &Tick,
        side: Side,
        release: Release,
        character: &mut Character,
        out: &mut Output,
    ) {
        let Some(index) = self.loads.iter().position(|load| load.grips.of(side).is_some()) else { return };
        let (body, hand) = (self.loads[index].id, &mut self.hands[side.index()]);
        if hand.trigger.take().is_some_and(|value| value > 0.0) {
            out.tell(Event::Used { side, point: hand.point, value: 0.0, pressed: false });
        }
        hand.releasing = None;
        hand.released = (!self.loads[index].prop.anchored).then_some(body);
        hand.follow_through.start(FOLLOW_THROUGH);
        character.arbiters[side.index()].release(User::Carry);

        let mut is_put_down = false;
        if self.loads[index].grips.count() == 2 {
            self.loads[index].leave(tick, side);
        } else if let Some(lift) = self.loads.remove(index).lift {
            let velocity = match release {
                Release::Tossed => {
                    let share = (tick.tuning.light_mass.max(1.0) / tick.body(body).mass()).sqrt().min(1.0);
                    let direction = towards_crosshair(tick, character.origin(), lift.pose.position);
                    Twist { linear: direction * tick.scaled(TOSS_SPEED) * share, ..Twist::ZERO }
                }
                _ if tick.controls.desktop => Twist::ZERO,
                _ => lift.throw.velocity(),
            };
            is_put_down = release == Release::Opened && velocity.linear.length() < tick.scaled(GENTLE);
            match (release, lift.resistance.held_back) {
                // Game code may have given it a velocity of its own by now.
                (Release::Dropped, _) | (Release::Snagged, None) => {}
                (_, Some(velocity)) => {
                    out.props.push(PropOutput {
                        body,
                        place_at: None,
                        velocity,
                        angular_velocity: Vec3::ZERO,
                        is_lifted: false,
                    });
                }
                _ => _ = self.thrown.try_push((body, velocity)),
            }
        }
        Side::BOTH.into_iter().for_each(|side| self.tell_grab_point(side, out));
        out.tell(Event::Dropped { side, body, is_put_down });
        if release == Release::Snagged {
            out.buzz(side, 0.6, 0.08);
        }
    }
}
