//! Lets a node learn that another object has changed without binding it, which takes a lock.

use std::sync::atomic::{AtomicU64, Ordering};

/// Counts the changes to every object of some kind.
pub struct Epoch(AtomicU64);

impl Epoch {
    pub const fn new() -> Self {
        Self(AtomicU64::new(1))
    }

    pub fn advance(&self) {
        self.0.fetch_add(1, Ordering::Release);
    }

    /// It is never 0.
    pub fn now(&self) -> u64 {
        self.0.load(Ordering::Acquire)
    }

    /// Whether anything has changed since `seen`, which starts at 0 and is brought up to date.
    pub fn has_passed(&self, seen: &mut u64) -> bool {
        let now = self.now();
        std::mem::replace(seen, now) != now
    }
}
