//! Runs actions and emits signals at the end of the tick or frame, when no object is borrowed.
//!
//! A script that calls back into a borrowed object makes gdext panic, so anything that may run a script waits here.
//! gdext's `run_deferred_gd` is not used: it panics off the main thread, and passes on an object that has been freed.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use godot::obj::bounds::DeclUser;
use godot::obj::{Bounds, WithBaseField};
use godot::prelude::*;

use crate::support::lock;

/// Runs `action` on `object` at the end of the tick or frame, unless it has been freed by then.
pub fn defer<T: GodotClass>(object: &Gd<T>, action: impl FnOnce(Gd<T>) + Send + Sync + 'static) {
    let mut action = Some(action);
    let once = move |object| {
        if let Some(action) = action.take() {
            action(object);
        }
    };
    callable(object.instance_id(), once).call_deferred(&[]);
}

/// For an action that is deferred in every frame, since making a callable allocates. Use its `call_deferred`.
pub fn reusable<T: GodotClass>(object: &Gd<T>, action: fn(Gd<T>)) -> Callable {
    callable(object.instance_id(), action)
}

/// Emits a signal now. Nothing may be borrowed.
pub fn emit_signal<T: Inherits<Object>>(object: Gd<T>, signal: &StringName, arguments: &[Variant]) {
    let mut object = object.upcast::<Object>();
    // Emitting allocates, even with nobody listening.
    if object.has_connections(signal) {
        object.emit_signal(signal, arguments);
    }
}

/// A class whose signals wait in an [`EventQueue`].
pub trait Emitter: WithBaseField + Bounds<Declarer = DeclUser> {
    type Event;

    fn event_queue(&mut self) -> &mut EventQueue<Self::Event>;

    /// Turns one event into signals. `this` is not borrowed, and any handler may free it.
    fn emit(this: Gd<Self>, event: Self::Event);

    /// Has `event` emitted at the end of the tick or frame, after those that are already waiting.
    fn queue(&mut self, event: Self::Event) {
        let id = self.base().instance_id();
        let queue = self.event_queue();
        let mut state = lock(&queue.state);
        state.waiting.push_back(event);
        if !std::mem::replace(&mut state.is_scheduled, true) {
            queue.flush.get_or_insert_with(|| callable(id, scheduled_flush::<Self>)).call_deferred(&[]);
        }
    }

    /// Emits the waiting events now, for a method that signals before it returns. `this` must not be borrowed.
    fn flush(mut this: Gd<Self>) {
        let state = this.bind_mut().event_queue().state.clone();
        emit_round(&this, &state);
    }
}

/// One object's events, oldest first.
pub struct EventQueue<E> {
    /// Shared with the round that is being emitted, which then needs no bind for each event.
    state: Arc<Mutex<State<E>>>,
    /// Kept, since making one allocates.
    flush: Option<Callable>,
}

struct State<E> {
    waiting: VecDeque<E>,
    /// How many events have ever left the queue.
    taken: usize,
    is_scheduled: bool,
}

impl<E> Default for EventQueue<E> {
    fn default() -> Self {
        Self {
            state: Arc::new(Mutex::new(State { waiting: VecDeque::new(), taken: 0, is_scheduled: false })),
            flush: None,
        }
    }
}

impl<E> EventQueue<E> {
    /// Drops the waiting events, and with them the rest of any round that is being emitted.
    #[cfg(feature = "mqtt")]
    pub fn clear(&mut self) {
        let mut state = lock(&self.state);
        state.taken += state.waiting.len();
        state.waiting.clear();
    }
}

impl<E> State<E> {
    /// The next event, if it is among the first `end` that were ever queued.
    fn take_before(&mut self, end: usize) -> Option<E> {
        let event = self.waiting.pop_front_if(|_| self.taken < end)?;
        self.taken += 1;
        Some(event)
    }
}

fn scheduled_flush<T: Emitter>(mut this: Gd<T>) {
    let state = this.bind_mut().event_queue().state.clone();
    lock(&state).is_scheduled = false;
    emit_round(&this, &state);
}

/// Emits the events that are waiting now. Those that handlers add wait for the next round.
///
/// Events stay in the queue until their turn, so they keep their order when a handler starts a round of its own.
fn emit_round<T: Emitter>(this: &Gd<T>, state: &Mutex<State<T::Event>>) {
    let end = {
        let state = lock(state);
        state.taken + state.waiting.len()
    };
    while this.is_instance_valid() {
        let Some(event) = lock(state).take_before(end) else { return };
        T::emit(this.clone(), event);
    }
}

fn callable<T: GodotClass>(id: InstanceId, mut action: impl FnMut(Gd<T>) + Send + Sync + 'static) -> Callable {
    Callable::from_sync_fn("freerun_deferred", move |_| {
        if let Ok(object) = Gd::try_from_instance_id(id) {
            action(object);
        }
    })
}
