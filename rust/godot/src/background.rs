//! Keeps long work from stalling a frame: threads for what needs no engine, and a share of each frame for the rest.

use std::sync::Mutex;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;

use crate::support::lock;

/// For all spread work together. With what a tick does anyway, that stays under 2 ms.
const FRAME_BUDGET: Duration = Duration::from_micros(700);

static THREADS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());
/// The frame's number, and how much of its budget is used.
static SPENT: Mutex<(u64, Duration)> = Mutex::new((0, Duration::ZERO));

/// Runs `task` on a thread of its own.
pub fn spawn(task: Box<dyn FnOnce() + Send>) {
    let mut threads = lock(&THREADS);
    threads.retain(|thread| !thread.is_finished());
    threads.push(std::thread::spawn(task));
}

/// A thread that outlived the library would crash the game as it quits.
pub fn wait_for_threads() {
    let threads = std::mem::take(&mut *lock(&THREADS));
    threads.into_iter().for_each(|thread| _ = thread.join());
}

/// Runs `work` with the time by which it should stop, which is now if this frame's budget is used up.
pub fn within_budget<T>(work: impl FnOnce(Instant) -> T) -> T {
    let (frame, start) = (Engine::singleton().get_process_frames(), Instant::now());
    let spent = Some(*lock(&SPENT)).filter(|(last, _)| *last == frame).unwrap_or_default().1;
    let result = work(start + FRAME_BUDGET.saturating_sub(spent));
    *lock(&SPENT) = (frame, spent + start.elapsed());
    result
}
