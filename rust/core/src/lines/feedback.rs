//! What a ride is felt and heard as.

use super::{LineEvent, Placed, Ride};
use crate::input::Side;
use crate::math::{Countdown, ramp};
use crate::output::{Event, Output};
use crate::tick::Tick;
use crate::world::BodyId;

/// Real seconds between two pulses of a sliding hand.
const PULSE_SECONDS: f32 = 0.1;
/// Slower than this, in m/s, a slide or a swing is neither felt nor told.
const QUIET: f32 = 0.3;
/// A hand has left an end once it is this many metres from it.
const NEAR_THE_END: f32 = 0.3;

/// For one ride on one line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Feedback {
    pulse: Countdown,
    is_sliding: bool,
    /// The hand has been away from both ends since it last came to one.
    is_between_ends: bool,
    angle: f32,
}

impl Feedback {
    /// `lead` is the hand that is told of, and `hands` are all that feel it.
    pub fn update(
        &mut self,
        tick: &Tick,
        placed: &Placed,
        ride: &Ride,
        lead: Side,
        hands: [bool; 2],
        out: &mut Output,
    ) {
        let (line, path) = (placed.line.body, &placed.line.path);
        let mut tell = |event: LineEvent, strength: f32, seconds: f32| {
            out.tell(Event::Line { side: lead, line, event });
            let hands = Side::BOTH.into_iter().filter(|side| hands[side.index()] && strength > 0.0);
            hands.for_each(|side| out.buzz(side, strength, seconds));
        };
        let speed = ride.slide.speed.abs();
        self.pulse.advance(tick.real_dt);
        if speed > QUIET && !self.pulse.is_running() {
            self.pulse.start(PULSE_SECONDS);
            self.is_sliding = true;
            tell(LineEvent::Slid(speed), 0.05 + 0.35 * ramp(speed, 0.0, 20.0), PULSE_SECONDS);
        } else if speed <= QUIET && std::mem::take(&mut self.is_sliding) {
            tell(LineEvent::Slid(0.0), 0.0, 0.0);
        }

        let room = ride.slide.place.min(path.length() - ride.slide.place);
        self.is_between_ends |= room > NEAR_THE_END && !path.is_loop();
        // A hand that is about to fly off is told of as it does.
        if room < 0.01 && speed <= QUIET && std::mem::take(&mut self.is_between_ends) {
            tell(LineEvent::EndReached(ride.slide.place > path.length() / 2.0), 0.6, 0.06);
        }

        let (last, speed) = (std::mem::replace(&mut self.angle, ride.swing.angle), ride.swing.speed.abs());
        if last * self.angle < 0.0 && speed > QUIET {
            tell(LineEvent::Swung(speed), 0.1 + 0.3 * ramp(speed, 0.0, 6.0), 0.06);
        }
    }

    /// The ride is over.
    pub fn end(&mut self, side: Side, line: BodyId, out: &mut Output) {
        if std::mem::take(self).is_sliding {
            out.tell(Event::Line { side, line, event: LineEvent::Slid(0.0) });
        }
    }
}
