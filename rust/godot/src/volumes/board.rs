//! The volumes that are in play, as their nodes last posted them. Reading them here binds no node.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

use freerun_core::volumes::Volume;
use godot::prelude::*;

use super::overrides::Overrides;
use crate::support::lock;

static POSTS: Mutex<Vec<Post>> = Mutex::new(Vec::new());
static IS_EMPTY: AtomicBool = AtomicBool::new(true);

pub struct Post {
    pub volume: Volume,
    /// The physics space that it is in.
    pub space: Rid,
    /// The layers of the bodies that it acts on.
    pub mask: u32,
    pub overrides: Overrides,
}

/// In the order of their ids.
fn posts() -> MutexGuard<'static, Vec<Post>> {
    lock(&POSTS)
}

pub fn is_empty() -> bool {
    IS_EMPTY.load(Ordering::Acquire)
}

/// Adds a volume, or replaces its last post.
pub fn post(post: Post) {
    let mut posts = posts();
    match posts.binary_search_by_key(&post.volume.id, |known| known.volume.id) {
        Ok(index) => posts[index] = post,
        Err(index) => posts.insert(index, post),
    }
    IS_EMPTY.store(false, Ordering::Release);
}

pub fn withdraw(id: u64) {
    let mut posts = posts();
    posts.retain(|post| post.volume.id != id);
    IS_EMPTY.store(posts.is_empty(), Ordering::Release);
}

pub fn visit(space: Rid, visit: impl FnMut(&Post)) {
    posts().iter().filter(|post| post.space == space).for_each(visit);
}
