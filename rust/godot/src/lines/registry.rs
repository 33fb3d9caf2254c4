//! Every line that can be gripped, kept as plain data so that a tick binds no node.

use std::cell::RefCell;

use freerun_core::lines::Line;
use freerun_core::world::BodyId;
use godot::prelude::*;

use crate::epoch::Epoch;

static CHANGES: Epoch = Epoch::new();

thread_local! {
    /// Each with its World3D.
    static LINES: RefCell<Vec<(InstanceId, Line)>> = const { RefCell::new(Vec::new()) };
}

/// Replaces what is known of the line that `id` names.
pub fn publish(id: BodyId, entry: Option<(InstanceId, Line)>) {
    LINES.with_borrow_mut(|lines| {
        lines.retain(|(_, line)| line.body != id);
        lines.extend(entry);
    });
    CHANGES.advance();
}

/// One player's copy of the lines in its world.
#[derive(Default)]
pub struct KnownLines {
    lines: Vec<Line>,
    epoch: u64,
}

impl KnownLines {
    pub fn refresh(&mut self, world: InstanceId) {
        if CHANGES.has_passed(&mut self.epoch) {
            self.lines.clear();
            LINES.with_borrow(|all| self.lines.extend(all.iter().filter(|it| it.0 == world).map(|it| it.1.clone())));
        }
    }

    pub fn as_slice(&self) -> &[Line] {
        &self.lines
    }
}
