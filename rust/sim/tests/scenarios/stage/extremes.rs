//! The largest and smallest of some measures. `f32::max` and `f32::min` would drop a NaN, and hide it from a test.

pub trait Extremes: Iterator<Item = f32> + Sized {
    #[track_caller]
    fn largest(self) -> f32 {
        let checked = self.inspect(|measure| assert!(!measure.is_nan(), "a measure is NaN"));
        checked.reduce(f32::max).expect("there is nothing to measure")
    }

    #[track_caller]
    fn smallest(self) -> f32 {
        -self.map(|measure| -measure).largest()
    }
}

impl<I: Iterator<Item = f32>> Extremes for I {}
