//! Tells when a mechanism arrives at an end or a detent: once, however the hand on it shakes.

use super::Spec;

/// It has left a place once it is this many times as far from it as counts as being there.
const HYSTERESIS: f32 = 4.0;
/// No more detents than this are told of in one tick.
const MOST_DETENTS: usize = 16;

/// A place at which a mechanism has arrived.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Click {
    /// The lower end.
    Min,
    /// The upper end.
    Max,
    /// The detent at this value.
    Detent(f32),
}

/// Where a mechanism last was. The first value that it is given makes no click.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clicks {
    last: Option<f32>,
    at_ends: [bool; 2],
    at_detent: Option<f32>,
}

impl Clicks {
    /// Moves on to `value`, and calls `tell` for each place reached or passed, in order.
    pub fn update(&mut self, spec: &Spec, value: f32, mut tell: impl FnMut(Click)) {
        let last = self.last.replace(value);
        let mut tell = |click| last.map(|_| tell(click));
        let last = last.unwrap_or(value);

        let near = spec.rail.slack().min(spec.detent_spacing / 12.0);
        let (from, to) = (last.min(value) - near, last.max(value) + near);
        let step = spec.detent_spacing.copysign(value - last);
        let ahead = (0..MOST_DETENTS).map_while(|count| spec.nearest_detent(last + step * count as f32));
        let mut previous = None;
        for detent in ahead.take_while(|&detent| previous.replace(detent) != Some(detent)) {
            if (from..=to).contains(&detent) && self.at_detent.replace(detent) != Some(detent) {
                tell(Click::Detent(detent));
            }
        }
        self.at_detent = self.at_detent.filter(|detent| (detent - value).abs() < HYSTERESIS * near);

        let near = spec.rail.slack().min((spec.max - spec.min) / 20.0);
        let ends = [(Click::Min, value - spec.min), (Click::Max, spec.max - value)];
        for ((click, gap), is_there) in ends.into_iter().zip(&mut self.at_ends) {
            if gap <= near && !std::mem::replace(is_there, true) {
                tell(click);
            }
            *is_there &= gap <= HYSTERESIS * near;
        }
    }
}
