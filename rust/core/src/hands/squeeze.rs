//! One squeeze of a grip takes one thing: a prop, a line or a hold.

use super::{Control, User};
use crate::character::Character;
use crate::input::Side;
use crate::math::Countdown;
use crate::tick::Tick;

/// People close their hand a little before it gets there, so a squeeze counts for this many seconds.
pub const EARLY_SQUEEZE: f32 = 0.25;

/// The present squeeze of one hand's grip.
#[derive(Clone, Copy, Debug, Default)]
pub struct Squeeze {
    fresh: Countdown,
    /// It has taken something, or was for something else.
    is_spent: bool,
    /// It may still pick something up, but not hang on.
    is_barred: bool,
}

impl Squeeze {
    /// Follows both grips. It comes before anything asks about them.
    pub fn update_both(tick: &Tick, character: &mut Character) {
        if tick.is_frozen() {
            return;
        }
        // The desktop's one grip key squeezes both hands, and serves any rope or prop that either has.
        let is_serving = character.is_roped() || character.arbiters.iter().any(|arbiter| arbiter.has(User::Carry));
        for side in Side::BOTH {
            let (grip, arbiter) = (tick.controls.hands[side.index()].grip, character.arbiters[side.index()]);
            let squeeze = &mut character.squeezes[side.index()];
            if !grip.held {
                *squeeze = Self::default();
                continue;
            }
            squeeze.fresh.advance(tick.real_dt);
            if grip.pressed {
                squeeze.fresh.start(EARLY_SQUEEZE);
            }
            let is_fresh = squeeze.fresh.is_running();
            squeeze.is_spent |= !arbiter.grip_enabled
                || character.head.cut_off
                || match arbiter.user(Control::Grip) {
                    User::Free | User::Hold => false,
                    // A hand that leaves its rope for a bar often closes just before its trigger opens.
                    User::Rope => !is_fresh,
                    User::Panel | User::Script | User::Carry => true,
                };
            squeeze.is_barred |= character.external || (tick.controls.desktop && (side == Side::Left || is_serving));
        }
    }

    /// The next thing needs a new squeeze.
    pub fn spend(&mut self) {
        self.is_spent = true;
    }

    /// Whether it is new, and has taken nothing yet.
    pub fn is_fresh(&self) -> bool {
        self.fresh.is_running() && !self.is_spent
    }

    /// Whether it would take a hold or a line now. In the air, a closed hand takes the first that it meets.
    pub fn reaches(&self, tick: &Tick, side: Side, standing: bool) -> bool {
        let controls = &tick.controls.hands[side.index()];
        // A key is no fist: whoever holds it down and walks up to a wall means to climb.
        let is_meant = !standing || self.fresh.is_running() || tick.controls.desktop;
        controls.grip.held && controls.tracked && is_meant && !self.is_spent && !self.is_barred
    }
}
