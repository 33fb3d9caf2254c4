//! Turns the core's events into signals. They wait for the end of the tick, when nothing is borrowed,
//! so that a handler may call any method, or free any node.

use freerun_core::input::Side;
use freerun_core::moves::State;
use freerun_core::output::Event;
use godot::prelude::*;

use super::node::{Announcement, FreerunPlayer};
use crate::convert::ToEngine;
use crate::deferred::{Emitter, EventQueue, emit_signal};
use crate::grab::{FreerunGrabPoint, FreerunSocket};
use crate::groups;
use crate::hands::FreerunHand;
use crate::map::FreerunPlatform;
use crate::routes::FreerunCrowd;
use crate::space::bodies;
use crate::support::{Weak, name};

impl FreerunPlayer {
    pub(crate) fn announce(&mut self, announcement: Announcement) {
        self.announce_events();
        self.queue(announcement);
    }

    pub(crate) fn announce_events(&mut self) {
        while let Some(event) = self.core.next_event() {
            let node = event.body().and_then(bodies::node_of);
            self.queue_event(event, node.as_ref());
        }
    }

    pub(crate) fn name_of(&self, state: State) -> StringName {
        if state == State::Script { self.moves.state_name.clone() } else { state.name().into() }
    }

    pub(super) fn queue_event(&mut self, event: Event, node: Option<&Gd<Node3D>>) {
        let Event::StateChanged { to, .. } = event else {
            let prop = self.grabbing.note(event, node);
            return self.queue(Announcement::Event(event, Weak::to(prop.as_ref().or(node))));
        };
        let to = self.name_of(to);
        let from = std::mem::replace(&mut self.announced_state, to.clone());
        if from != to {
            self.queue(Announcement::StateChanged { from, to });
        }
    }
}

impl Emitter for FreerunPlayer {
    type Event = Announcement;

    fn event_queue(&mut self) -> &mut EventQueue<Announcement> {
        &mut self.announcements
    }

    fn emit(this: Gd<Self>, announcement: Announcement) {
        match announcement {
            Announcement::Event(event, node) => emit(this, event, node.get()),
            Announcement::StateChanged { from, to } => emit_signal(this, name!("state_changed"), vslice![from, to]),
            Announcement::GrabTargetChanged(side, body) => {
                let hand = this.bind().parts.hand(side);
                signal(hand, name!("grab_target_changed"), vslice![body.get()]);
            }
            Announcement::ReplayFinished => emit_signal(this, name!("replay_finished"), &[]),
        }
    }
}

fn signal<T: Inherits<Object>>(from: Option<Gd<T>>, name: &StringName, arguments: &[Variant]) {
    if let Some(from) = from {
        emit_signal(from, name, arguments);
    }
}

fn emit(player: Gd<FreerunPlayer>, event: Event, node: Option<Gd<Node3D>>) {
    let hand = |side: Side| player.bind().parts.hand(side);
    let grapple = |side: Side| player.bind().parts.grapple(side);
    let this = Some(player.clone());
    match event {
        // It was given its names when it was queued.
        Event::StateChanged { .. } => {}
        Event::Collided { point, normal, speed, .. } => {
            signal(this, name!("collided"), vslice![node, point.engine(), normal.engine(), speed]);
        }
        Event::Crushed { body } => {
            let platform = node.clone().and_then(|node| node.try_cast::<FreerunPlatform>().ok());
            match platform {
                Some(mut platform) => {
                    if platform.bind_mut().turn_back() {
                        player.clone().bind_mut().end_crush(body);
                    }
                }
                None => signal(this, name!("crushed"), vslice![node]),
            }
        }
        Event::ClaimedButton { side, control, pressed } => {
            let name = if pressed { name!("button_pressed") } else { name!("button_released") };
            signal(hand(side), name, vslice![StringName::from(control.name())]);
        }
        Event::Jumped { off_wall } => signal(this, name!("jumped"), vslice![off_wall]),
        Event::Landed { speed, stomped } => signal(this, name!("landed"), vslice![speed, stomped]),
        Event::Noise { position, radius } => {
            let (tree, arguments) = (player.get_tree_or_null(), [position.engine().to_variant(), radius.to_variant()]);
            signal(this, name!("noise_made"), &arguments);
            if let Some(mut tree) = tree {
                tree.call_group(name!(groups::LISTENERS), name!("hear_noise"), &arguments);
            }
        }
        Event::Submerged => signal(this, name!("submerged"), &[]),
        Event::Surfaced => signal(this, name!("surfaced"), &[]),
        Event::Launched { pad } => crate::volumes::tell_of_launch(pad, player.upcast()),
        Event::Teleported => signal(this, name!("teleported"), &[]),
        Event::HookFired { side } => signal(grapple(side), name!("fired"), &[]),
        Event::HookMissed { side } => signal(grapple(side), name!("missed"), &[]),
        Event::RopeReleased { side } => signal(grapple(side), name!("released"), &[]),
        Event::HookAttached { side, point, .. } => {
            if let Some(grapple) = grapple(side) {
                grapple.bind().spark(point);
            }
            signal(grapple(side), name!("attached"), vslice![point.engine(), node]);
        }
        Event::Gripped { side, point, .. } => signal(hand(side), name!("gripped"), vslice![point.engine(), node]),
        Event::LetGo { side } => signal(hand(side), name!("let_go"), &[]),
        Event::Line { side, line, event } => crate::lines::announce(line, hand(side), event),
        Event::Grabbed { side, .. } => signal(hand(side), name!("grabbed"), vslice![node]),
        Event::Dropped { side, is_put_down, .. } => {
            let (prop, at) = (Weak::to(node.as_ref()), player.bind().socket_probe(side));
            signal(hand(side), name!("dropped"), vslice![node]);
            if let Some((prop, at)) = prop.get().and_then(|prop| prop.try_cast().ok()).zip(at).filter(|_| is_put_down) {
                FreerunSocket::put_away(prop, at);
            }
        }
        Event::GrabPoint { side, point, held } => {
            signal(
                FreerunGrabPoint::with_id(point),
                if held { name!("grabbed") } else { name!("dropped") },
                vslice![hand(side)],
            );
        }
        Event::Used { side, point, value, pressed } => emit_use(hand(side), node, point, value, pressed),
        Event::Unholstered { side } => {
            if let Some((hand, Ok(prop))) = hand(side).zip(node.map(Gd::try_cast)) {
                FreerunHand::grab(hand, Some(prop));
            }
        }
        Event::Hit { side, body, point, normal, speed, mass } => {
            let Some(mut target) = node else { return };
            let arguments =
                [target.to_variant(), point.engine().to_variant(), normal.engine().to_variant(), speed.to_variant()];
            let hand = Weak::to(hand(side).as_ref());
            signal(hand.get(), name!("hit"), &arguments);
            if target.is_instance_valid() {
                signal(hand.get(), name!("struck"), vslice![target, point.engine(), normal.engine(), speed, mass]);
            }
            if !target.is_instance_valid() {
                return;
            }
            match (body.member, target.clone().try_cast::<FreerunCrowd>()) {
                (Some(enemy), Ok(mut crowd)) => _ = crowd.bind_mut().strike(enemy, point, normal, speed),
                _ if target.has_method("take_blade_hit") => _ = target.call("take_blade_hit", &arguments[1..]),
                _ => {}
            }
        }
        Event::Haptic { side, strength, seconds } => {
            if let Some(hand) = hand(side) {
                FreerunHand::vibrate(hand, strength, seconds);
            }
        }
        Event::Warning(warning) => godot_warn!("FreerunPlayer \"{}\": {warning}.", player.get_name()),
    }
}

/// Any handler may free the hand, the prop or its grab point, so each is looked up afresh.
fn emit_use(hand: Option<Gd<FreerunHand>>, prop: Option<Gd<Node3D>>, point: Option<u64>, value: f32, pressed: bool) {
    let (hand, prop) = (Weak::to(hand.as_ref()), Weak::to(prop.as_ref()));
    let point = || point.and_then(FreerunGrabPoint::with_id);
    signal(hand.get(), name!("used"), vslice![prop.get(), value]);
    signal(point(), name!("used"), vslice![hand.get(), value]);
    if pressed {
        signal(hand.get(), name!("use_pressed"), vslice![prop.get()]);
        signal(point(), name!("use_pressed"), vslice![hand.get()]);
    }
}
