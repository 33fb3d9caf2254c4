use freerun_core::moves::ScriptOffer;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::node::FreerunPlayer;
use crate::hands::NO_PLAYER;
use crate::support::{Weak, ancestor, in_editor, name, refuse, warnings};

/// A move of the game's own. Put it below a [FreerunPlayer], and give it a script.
///
/// In each tick the move with the highest [member priority] among those that want control sets the velocity.
/// Gravity, collision, ropes and the comfort effects go on working. The methods below are called in the middle of
/// the player's tick, and may call any of the player's. Free nodes there with `queue_free`.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct FreerunMove {
    /// While off, the script is not called.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// Against the built-in moves: climbing has 500, a jump 400, the ground 300, a stomp 200, and the walls 110
    /// and 100. Every move outranks a fall or a swing.
    #[export(range = (1.0, 999.0))]
    #[init(val = 350)]
    priority: i32,
    /// What [method FreerunPlayer.get_state] gives while this move has control. If empty, the node's name in
    /// snake case.
    #[export]
    state_name: StringName,
    /// The share of gravity that acts while this move has control.
    #[export(range = (0.0, 2.0, 0.01, or_greater, or_less, suffix = "×"))]
    #[init(val = 1.0)]
    gravity_scale: f32,
    /// The stick runs and steers as usual while this move has control.
    #[export]
    #[init(val = true)]
    steering: bool,
    /// The player that this node is below, or null.
    #[var(get, no_set)]
    player: PhantomVar<Option<Gd<FreerunPlayer>>>,
    joined: Weak<FreerunPlayer>,
    /// A fault of the script's has been logged.
    has_complained: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for FreerunMove {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if !in_editor() => {
                self.joined = Weak::to(self.get_player().as_ref());
                if let Some(mut player) = self.joined.get() {
                    player.bind_mut().moves.add(self.base().clone());
                }
            }
            NodeNotification::EXIT_TREE => {
                if let Some(mut player) = std::mem::take(&mut self.joined).get() {
                    player.bind_mut().moves.remove(self.base().instance_id());
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let has_script = self.base().get_script().is_some();
        warnings([
            (self.get_player().is_none(), NO_PLAYER),
            (!has_script, "Give this node a script, or it does nothing."),
        ])
    }
}

// These declare the methods to the editor. They are called by name, since gdext would panic at a wrong result.
#[godot_api]
impl FreerunMove {
    /// Return true in each tick in which this move should have control.
    #[func(virtual)]
    fn wants_control(&self) -> bool {
        false
    }

    /// This move has won control.
    #[func(virtual)]
    fn enter(&self) {}

    /// Return the velocity for this tick, while this move has control. `velocity` already has this tick's steering
    /// and gravity in it. One that points up leaves the ground; any other follows it.
    #[func(virtual)]
    fn drive(&self, velocity: Vector3, delta: f64) -> Vector3 {
        let _ = delta;
        velocity
    }

    /// This move has lost control.
    #[func(virtual)]
    fn exit(&self) {}

    /// Return `velocity`, changed or not. It is called in every tick, after whichever move has control:
    /// [method FreerunPlayer.get_state] says which.
    #[func(virtual)]
    fn adjust(&self, velocity: Vector3, delta: f64) -> Vector3 {
        let _ = delta;
        velocity
    }

    /// Whether this move has control.
    #[func]
    fn is_active(&self) -> bool {
        self.joined.as_ref().is_some_and(|player| player.bind().moves.is_active(self.base().instance_id()))
    }

    #[func]
    fn get_player(&self) -> Option<Gd<FreerunPlayer>> {
        self.joined.get().or_else(|| ancestor(&self.base()))
    }
}

/// Calls to the script. Neither the node nor its player may be borrowed.
impl FreerunMove {
    pub(super) fn is_running(this: &Gd<Self>) -> bool {
        this.is_instance_valid() && this.is_inside_tree() && this.can_process() && this.bind().enabled
    }

    pub(super) fn offer(this: &mut Gd<Self>) -> Option<ScriptOffer> {
        let wants = Self::ask::<bool>(this, name!("_wants_control"), &[], "true or false", |_| true)?;
        if !(wants && Self::is_running(this)) {
            return None;
        }
        let Self { priority, gravity_scale, steering, .. } = *this.bind();
        let is_usable = gravity_scale.abs() < 1e3;
        if !is_usable {
            Self::complain(this, format!("its gravity_scale is {gravity_scale}"));
        }
        is_usable.then(|| ScriptOffer { id: this.instance_id().to_i64() as u64, priority, gravity_scale, steering })
    }

    /// Calls `_drive` or `_adjust`.
    pub(super) fn velocity_from(
        this: &mut Gd<Self>,
        method: &StringName,
        velocity: Vector3,
        delta: f64,
    ) -> Option<Vector3> {
        Self::ask(this, method, vslice![velocity, delta], "a finite Vector3", |velocity: &Vector3| {
            velocity.length().is_finite()
        })
    }

    pub(super) fn tell(this: &mut Gd<Self>, method: &StringName) {
        if this.is_instance_valid() && this.has_method(method) {
            let _ = this.try_call(method, &[]);
        }
    }

    pub(super) fn state(&self) -> StringName {
        if self.state_name.is_empty() {
            (&self.base().get_name().to_snake_case()).into()
        } else {
            self.state_name.clone()
        }
    }

    fn ask<T: FromGodot>(
        this: &mut Gd<Self>,
        method: &StringName,
        arguments: &[Variant],
        wanted: &str,
        is_usable: fn(&T) -> bool,
    ) -> Option<T> {
        if !(this.is_instance_valid() && this.has_method(method)) {
            return None;
        }
        let answer = this.try_call(method, arguments);
        let value = answer.as_ref().ok().and_then(|answer| answer.try_to().ok()).filter(is_usable);
        if value.is_none() && this.is_instance_valid() {
            let why = match answer {
                Ok(answer) => format!("{method} must return {wanted}, and returned {answer:?}"),
                Err(_) => format!("{method} must take {} arguments", arguments.len()),
            };
            Self::complain(this, why);
        }
        value
    }

    /// Once, since it would otherwise be in every tick.
    fn complain(this: &mut Gd<Self>, why: String) {
        if !std::mem::replace(&mut this.bind_mut().has_complained, true) {
            refuse(&this.clone().upcast(), "move its player", why);
        }
    }
}
