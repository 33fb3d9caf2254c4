//! A platform's progress when it is blocked.

use freerun_map::platform::{Progress, Trip};
use glam::DVec3;

const TICK: f64 = 1.0 / 90.0;

/// Goes along X to 2 and then 5, and back.
struct Lift {
    trip: Trip,
    progress: Progress,
    repeats: bool,
}

impl Lift {
    fn new(speed: f64, wait: f64) -> Self {
        let trip = Trip { stops: vec![DVec3::X * 2.0, DVec3::X * 5.0], looped: false, speed, wait };
        Self { trip, progress: Progress::default(), repeats: true }
    }

    fn x(&self) -> f64 {
        self.progress.offset(&self.trip).x
    }

    /// Returns where it was before the last tick, and the seconds taken.
    fn run_until(&mut self, is_there: impl Fn(f64) -> bool) -> (f64, f64) {
        for tick in 1..10_000 {
            let before = self.x();
            self.progress.advance(&self.trip, TICK, self.repeats);
            assert!((self.x() - before).abs() <= 1.501 * self.trip.speed * TICK, "it jumped from {before}");
            if is_there(self.x()) {
                return (before, f64::from(tick) * TICK);
            }
        }
        panic!("it is stuck at {}", self.x());
    }

    fn block_at(&mut self, is_there: impl Fn(f64) -> bool) {
        let (before, _) = self.run_until(is_there);
        self.progress.turn_back(&self.trip);
        assert!((self.x() - before).abs() < 1e-12, "the move is undone");
    }
}

#[test]
fn it_goes_back_to_the_stop_it_came_from_waits_and_tries_again() {
    for (wait, rest) in [(1.0, 1.0), (0.0, 0.25)] {
        let mut lift = Lift::new(2.0, wait);
        lift.block_at(|x| x > 4.0);
        lift.run_until(|x| x == 2.0);
        let (_, rested) = lift.run_until(|x| x != 2.0);
        assert!(lift.x() > 2.0 && (rested - rest).abs() < 3.0 * TICK, "{rested}");
        lift.run_until(|x| x > 4.999);
    }
}

#[test]
fn blocked_on_the_way_back_it_goes_forward_again() {
    let mut lift = Lift::new(2.0, 0.5);
    lift.block_at(|x| x > 4.0);
    lift.block_at(|x| x < 3.0);
    lift.run_until(|x| x == 5.0 || x < 3.0);
    assert_eq!(lift.x(), 5.0);
    lift.run_until(|x| x == 0.0);
}

#[test]
fn blocked_as_it_sets_off_it_stays_at_that_stop() {
    for stop in [0.0, 2.0] {
        let mut lift = Lift::new(2.0, 0.5);
        for _ in 0..3 {
            lift.block_at(|x| x > stop);
            assert_eq!(lift.x(), stop);
        }
        lift.run_until(|x| x == 5.0);
    }
}

#[test]
fn a_triggered_trip_is_still_made_once() {
    let mut lift = Lift { repeats: false, ..Lift::new(2.0, 0.0) };
    lift.progress.trigger();
    lift.block_at(|x| x > 1.0);
    lift.run_until(|x| x > 4.99);
    lift.block_at(|x| x < 1.0);
    lift.block_at(|x| x > 1.5);
    lift.run_until(|x| x == 0.0);
    lift.progress.advance(&lift.trip, TICK, false);
    assert!(lift.progress.is_idle());
}

#[test]
fn one_squeeze_turns_it_once_at_any_speed() {
    for speed in [0.2, 2.0, 10.0] {
        let mut lift = Lift::new(speed, 0.0);
        lift.block_at(|x| x > 4.0);
        let turned_at = lift.x();
        lift.progress.turn_back(&lift.trip);
        for _ in 0..8 {
            lift.run_until(|_| true);
            assert!(lift.progress.has_just_turned(&lift.trip) && lift.x() < turned_at);
        }
        lift.run_until(|x| x < 2.5);
        assert!(!lift.progress.has_just_turned(&lift.trip));
    }
}

#[test]
fn a_trip_that_is_edited_on_the_way_back_goes_on() {
    let mut lift = Lift::new(2.0, 0.0);
    lift.block_at(|x| x > 4.0);
    lift.trip.stops.clear();
    lift.progress.advance(&lift.trip, TICK, true);
    assert!(lift.progress.is_idle() && lift.x() == 0.0);
}
