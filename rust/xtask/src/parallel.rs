//! A Godot keeps only one core busy, so several are run at once.

use std::{panic, thread};

/// Does `job` for each item on a thread of its own, and returns the results in the items' order.
pub fn side_by_side<T: Send, R: Send>(items: impl IntoIterator<Item = T>, job: impl Fn(T) -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let threads: Vec<_> = items.into_iter().map(|item| scope.spawn(|| job(item))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
    })
}
