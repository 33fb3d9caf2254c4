//! Saves that wait to be written, so that another thread can do it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::{Map, Value as Json};

use super::file::{FileProblem, SettingsFile};

/// Holds the latest choices for each file that has yet to be written.
#[derive(Debug, Default)]
pub struct SaveQueue {
    waiting: Mutex<Vec<(SettingsFile, Map<String, Json>)>>,
    /// Held from taking a save until it is written, so that an older one never lands on a newer.
    writing: Mutex<()>,
}

impl SaveQueue {
    /// An empty queue.
    pub const fn new() -> Self {
        Self { waiting: Mutex::new(Vec::new()), writing: Mutex::new(()) }
    }

    /// Never waits for the disk.
    pub fn push(&self, file: &SettingsFile, saved: Map<String, Json>) {
        let mut waiting = lock(&self.waiting);
        waiting.retain(|(other, _)| other != file);
        waiting.push((file.clone(), saved));
    }

    /// Returns once everything that has been pushed is written, by this thread or another.
    pub fn flush(&self) -> Vec<FileProblem> {
        let _writing = lock(&self.writing);
        let saves = std::mem::take(&mut *lock(&self.waiting));
        saves.into_iter().filter_map(|(file, saved)| file.write(&saved).err()).collect()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
