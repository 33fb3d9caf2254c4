//! Turns what the core tells of a line into that node's signals.

use freerun_core::lines::LineEvent;
use freerun_core::world::BodyId;
use godot::prelude::*;

use crate::deferred::emit_signal;
use crate::hands::FreerunHand;
use crate::space::bodies;
use crate::support::name;

/// Nothing may be borrowed. A line that is gone, or has no such signal, tells nobody.
pub fn announce(line: BodyId, hand: Option<Gd<FreerunHand>>, event: LineEvent) {
    let Some(node) = bodies::node_of(line) else { return };
    let (signal, argument) = match event {
        LineEvent::Gripped => (name!("gripped"), None),
        LineEvent::LetGo => (name!("let_go"), None),
        LineEvent::Slid(speed) => (name!("slid"), Some(speed.to_variant())),
        LineEvent::EndReached(is_far_end) => (name!("end_reached"), Some(is_far_end.to_variant())),
        LineEvent::Swung(speed) => (name!("swung"), Some(speed.to_variant())),
    };
    if node.has_signal(signal) {
        let arguments = [hand.to_variant(), argument.clone().unwrap_or_default()];
        emit_signal(node, signal, &arguments[..1 + usize::from(argument.is_some())]);
    }
}
