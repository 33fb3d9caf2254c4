//! Keeps long work from stalling a frame: threads for what needs no engine, and a share of each frame for the rest.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use freerun_routes::Pacer;
use godot::classes::{DisplayServer, Engine, RenderingServer, WorkerThreadPool};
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

/// Runs work that loads or makes resources: on a thread if `pacer` spreads its work, and otherwise here.
///
/// Rust's threads can't be handed Godot's objects, so those travel in `input` and in the array that `work` returns.
/// It should end early once its flag is set.
pub async fn with_resources<T: Send + 'static>(
    pacer: &Pacer,
    input: Variant,
    work: impl AsyncFnOnce(Variant, &AtomicBool, &Pacer) -> (T, VarArray) + Send + 'static,
) -> (T, VarArray) {
    // Godot's headless renderer is not thread-safe. There the work's own pauses must do.
    if !pacer.is_spreading() || DisplayServer::singleton().get_name() == "headless" {
        return work(input, &AtomicBool::new(false), pacer).await;
    }
    let (sender, receiver) = mpsc::channel();
    let (work, is_cancelled, output) = (Mutex::new(Some(work)), Arc::<AtomicBool>::default(), VarArray::new());
    let flag = is_cancelled.clone();
    let run = Callable::from_sync_fn("freerun_resources", move |arguments| {
        if let Some(work) = lock(&work).take() {
            let (result, objects) = Pacer::block_on(async |pacer| work(arguments[0].clone(), &flag, pacer).await);
            arguments[1].to::<VarArray>().extend_array(&objects);
            _ = sender.send(result);
        }
    });
    let task = PoolTask { id: WorkerThreadPool::singleton().add_task(&run.bind(vslice![input, output])), is_cancelled };
    pacer.wait_while(|| task.is_running()).await;
    task.wait();
    (receiver.try_recv().expect("the thread sends its result before it ends"), output)
}

struct PoolTask {
    id: i64,
    is_cancelled: Arc<AtomicBool>,
}

impl PoolTask {
    fn is_running(&self) -> bool {
        !WorkerThreadPool::singleton().is_task_completed(self.id)
    }

    fn wait(&self) {
        while self.is_running() {
            // It may be waiting for the renderer, which answers on this thread.
            RenderingServer::singleton().force_sync();
            std::thread::yield_now();
        }
    }
}

impl Drop for PoolTask {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        self.wait();
        WorkerThreadPool::singleton().wait_for_task_completion(self.id);
    }
}
