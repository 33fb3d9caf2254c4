//! Runs the game's own moves between the phases of the core's tick.

use freerun_core::moves::State;
use godot::prelude::*;

use super::node::FreerunPlayer;
use super::script_move::FreerunMove;
use crate::convert::{ToEngine, ToGlam};
use crate::support::name;

impl FreerunPlayer {
    /// The second phase of a tick, with script moves. `delta` is its length in the game's seconds.
    pub(super) fn drive_with_scripts(&mut self, delta: f64) {
        let mut moves: Vec<Gd<FreerunMove>> = self.moves.nodes().filter_map(|node| node.try_cast().ok()).collect();
        moves.retain(FreerunMove::is_running);
        let offer = self.call_scripts(|| {
            let offers = moves.iter_mut().filter_map(FreerunMove::offer);
            // Of two that are equal, the first wins.
            offers.reduce(|best, offer| if offer.priority > best.priority { offer } else { best })
        });
        let Some(space) = &self.space else { return };
        self.core.drive(space, offer);

        let find = |id: InstanceId| Gd::<FreerunMove>::try_from_instance_id(id).ok();
        let offer = offer.filter(|_| self.core.state() == State::Script);
        let id = offer.and_then(|offer| InstanceId::try_from_i64(offer.id as i64));
        let (last, mut winner) = (std::mem::replace(&mut self.moves.active, id), id.and_then(find));
        if let Some(winner) = winner.as_ref().filter(|_| last != id) {
            self.moves.state_name = winner.bind().state();
        }
        if last != id {
            self.call_scripts(|| {
                last.and_then(find).iter_mut().for_each(|last| FreerunMove::tell(last, name!("_exit")));
                winner.iter_mut().for_each(|winner| FreerunMove::tell(winner, name!("_enter")));
            });
        }
        let calls = winner.into_iter().map(|winner| (winner, name!("_drive")));
        for (mut script, method) in calls.chain(moves.into_iter().map(|script| (script, name!("_adjust")))) {
            if script.is_instance_valid() && script.has_method(method) {
                self.take_velocity_from(&mut script, method, delta);
            }
        }
    }

    fn take_velocity_from(&mut self, script: &mut Gd<FreerunMove>, method: &StringName, delta: f64) {
        let given = self.core.motion().velocity;
        let returned = self.call_scripts(|| FreerunMove::velocity_from(script, method, given.engine(), delta));
        // As a change, so that an impulse or a launch from within the script counts too.
        if let Some(returned) = returned.map(ToGlam::glam).filter(|&returned| returned != given) {
            let now = self.core.motion().velocity;
            self.core.override_velocity(if now == given { returned } else { now + returned - given });
        }
    }

    /// Lets `scripts` call back into the player, and takes up whatever they do to its body.
    fn call_scripts<T>(&mut self, scripts: impl FnOnce() -> T) -> T {
        // The events name bodies, which a script may free.
        self.announce_events();
        let (before, mut body) = (self.core.motion(), self.base().clone());
        body.set_linear_velocity(before.velocity.engine());
        let position = body.get_global_position();
        self.moves.are_running = true;
        let result = {
            let _reentrant = self.base_mut();
            scripts()
        };
        self.moves.are_running = false;
        self.space.iter_mut().for_each(|space| space.forget_bodies());
        if let Some(state) = self.body_state() {
            let velocity = state.get_linear_velocity().glam();
            if velocity != before.velocity && velocity.is_finite() {
                self.core.override_velocity(velocity);
            }
            // A teleport or a shift of origin has told the core itself.
            let moved = (body.get_global_position() - position).glam();
            if self.core.motion().position == before.position && moved != glam::Vec3::ZERO && moved.is_finite() {
                self.core.displace(moved);
            }
        }
        result
    }
}
