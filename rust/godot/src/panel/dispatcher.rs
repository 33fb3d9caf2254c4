//! The hidden node that runs a viewport's router. Panels themselves do no processing.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{InputEvent, Viewport};
use godot::prelude::*;

use super::member::Member;
use super::router::Router;
use crate::devices::{self, real_frame_seconds};

/// The last child of its viewport, so that it sees events before the game does.
#[derive(GodotClass)]
#[class(internal, init, base = Node)]
pub struct FreerunPanelDispatcher {
    /// Borrowed while the game's handlers run, with this node not bound.
    router: Rc<RefCell<Router>>,
    /// The panels that have entered the tree since the last frame.
    joining: Vec<Rc<Member>>,
    base: Base<Node>,
}

impl FreerunPanelDispatcher {
    /// Not while `viewport` is setting up its children.
    pub fn add(mut viewport: Gd<Viewport>, member: Rc<Member>) {
        let children = viewport.get_children_ex().include_internal(true).done();
        let mut found = children.iter_shared().filter_map(|child| child.try_cast::<Self>().ok());
        let mut this = found.find(|this| !this.is_queued_for_deletion()).unwrap_or_else(|| {
            let mut this = Self::new_alloc();
            this.set_process_mode(ProcessMode::ALWAYS);
            // After the game has moved its panels.
            this.set_process_priority(i32::MAX);
            viewport.add_child_ex(&this).internal(InternalMode::BACK).done();
            devices::watch_trackers(&this);
            this
        });
        member.router.set(Some(this.instance_id()));
        this.bind_mut().joining.push(member);
    }
}

#[godot_api]
impl INode for FreerunPanelDispatcher {
    #[func(gd_self)]
    fn process(mut this: Gd<Self>, delta: f64) {
        let (router, joining) = {
            let mut this = this.bind_mut();
            (this.router.clone(), std::mem::take(&mut this.joining))
        };
        let (mut router, Some(viewport)) = (router.borrow_mut(), this.get_viewport()) else { return };
        for member in joining {
            if !router.members.iter().any(|known| Rc::ptr_eq(known, &member)) {
                router.members.push(member);
            }
        }
        router.update(this.instance_id(), &viewport, real_frame_seconds(delta));
        if this.is_instance_valid() {
            this.set_physics_process(router.has_questions());
            if router.members.is_empty() && this.bind().joining.is_empty() {
                this.queue_free();
            }
        }
    }

    /// Gives everything back. Panels that are still in the tree, if a script has freed this node, make another.
    fn exit_tree(&mut self) {
        let (router, id) = (std::mem::take(&mut self.router), self.base().instance_id());
        let known = router.try_borrow().map(|router| router.members.clone()).unwrap_or_default();
        for member in known.into_iter().chain(self.joining.drain(..)).filter(|it| it.router.get() == Some(id)) {
            member.leave();
            member.mend();
        }
    }

    fn physics_process(&mut self, _delta: f64) {
        self.router.borrow_mut().answer_questions();
    }

    fn input(&mut self, event: Gd<InputEvent>) {
        // An event that a panel's handler has made up is the game's.
        let is_taken = self.router.try_borrow_mut().is_ok_and(|mut router| router.take_event(&event));
        if let Some(mut viewport) = self.base().get_viewport().filter(|_| is_taken) {
            viewport.set_input_as_handled();
        }
    }
}

#[godot_api]
impl FreerunPanelDispatcher {
    #[func(gd_self)]
    fn _on_trackers_changed(this: Gd<Self>) {
        devices::note_tracker_change(&this);
    }
}
