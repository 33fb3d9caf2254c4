//! The largest and smallest of some measures. `f32::max` and `f32::min` would drop a NaN, and hide it from a test.

use std::cmp::Ordering;

/// Both methods panic if a measure is NaN, or if there is none.
pub trait Extremes<T: PartialOrd>: IntoIterator<Item = T> + Sized {
    #[track_caller]
    fn largest(self) -> T {
        extreme(self, Ordering::Greater)
    }

    #[track_caller]
    fn smallest(self) -> T {
        extreme(self, Ordering::Less)
    }
}

impl<T: PartialOrd, I: IntoIterator<Item = T>> Extremes<T> for I {}

#[track_caller]
fn extreme<T: PartialOrd>(measures: impl IntoIterator<Item = T>, wanted: Ordering) -> T {
    let mut best = None;
    for measure in measures {
        if measure.partial_cmp(best.as_ref().unwrap_or(&measure)).expect("a measure is NaN") == wanted || best.is_none()
        {
            best = Some(measure);
        }
    }
    best.expect("there is nothing to measure")
}

#[cfg(test)]
mod tests {
    use std::panic::catch_unwind;

    use super::*;

    #[test]
    fn they_are_found_anywhere_in_the_list() {
        for measures in [[-3.0, -1.0, -2.0], [-1.0, -2.0, -3.0], [-2.0, -3.0, -1.0]] {
            assert_eq!((measures.smallest(), measures.largest()), (-3.0, -1.0));
        }
    }

    #[test]
    fn a_nan_or_an_empty_list_fails_the_test() {
        for measures in [vec![f32::NAN], vec![f32::NAN, 1.0], vec![1.0, f32::NAN, 2.0], vec![]] {
            assert!(catch_unwind(|| measures.iter().largest()).is_err(), "{measures:?}");
            assert!(catch_unwind(|| measures.iter().smallest()).is_err(), "{measures:?}");
        }
    }
}
