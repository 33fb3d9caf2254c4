//! Comfort, with synthetic head and hand motion.

mod actions;
mod allocation;
mod gestures;
mod keyboard;
mod latches;
mod motion;
mod optional_actions;
#[path = "../allocation/planes.rs"]
mod planes;
mod pointers;
mod reach;
mod settings;
mod touch;

use freerun_harness::extremes::Extremes;

/// The result of `step(time, dt)` at each tick.
fn run<T>(rate: f32, seconds: f32, mut step: impl FnMut(f32, f32) -> T) -> Vec<(f32, T)> {
    (0..(seconds * rate) as usize).map(|tick| tick as f32 / rate).map(|time| (time, step(time, 1.0 / rate))).collect()
}

fn wave(hertz: f32, time: f32) -> f32 {
    (std::f32::consts::TAU * hertz * time).sin()
}

fn peak(trace: &[(f32, f32)]) -> f32 {
    trace.iter().map(|sample| sample.1).largest()
}

/// The mean from `from` seconds on.
fn mean(trace: &[(f32, f32)], from: f32) -> f32 {
    let settled: Vec<_> = trace.iter().filter(|sample| sample.0 >= from).map(|sample| sample.1).collect();
    settled.iter().sum::<f32>() / settled.len() as f32
}
