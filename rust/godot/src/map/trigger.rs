use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, Engine, IArea3D};
use godot::prelude::*;

use crate::groups;
use crate::support::choice;

#[derive(GodotConvert, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[godot(via = i64)]
pub enum Effect {
    #[default]
    Nothing,
    Checkpoint,
    Respawn,
}

/// A region that acts when a player enters: a trigger, a checkpoint or a kill volume.
#[derive(GodotClass)]
#[class(tool, init, base = Area3D)]
pub struct FreerunTrigger {
    /// What happens to the player: nothing, a new respawn point, or a respawn.
    #[export(enum = (Nothing = 0, Checkpoint = 1, Respawn = 2))]
    #[var(set)]
    effect: i64,
    /// Acts only for the first entry.
    #[export]
    once: bool,
    /// Nodes whose `trigger()` method is called, such as a [FreerunPlatform].
    #[export]
    pub(super) targets: Array<NodePath>,
    /// Where a checkpoint puts the player's feet. If empty, at this node.
    #[export]
    pub(super) respawn_point: NodePath,
    has_fired: bool,
    base: Base<Area3D>,
}

#[godot_api]
impl IArea3D for FreerunTrigger {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::READY && !Engine::singleton().is_editor_hint() {
            let handler = self.base().callable("_on_freerun_body_entered");
            if !self.base().is_connected("body_entered", &handler) {
                self.base_mut().connect("body_entered", &handler);
            }
        }
    }

    fn on_set(&mut self, _property: StringName, _value: Variant) -> bool {
        super::refresh_warnings(&self.base().clone().upcast());
        false
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = PackedStringArray::new();
        if !self.base().is_monitoring() {
            warnings.push("Monitoring is off, so no player is noticed.");
        }
        if self.base().get_collision_mask() == 0 {
            warnings.push("The collision mask is empty, so no player is noticed.");
        }
        let paths = self.targets.iter_shared().chain([self.respawn_point.clone()]);
        for path in paths.filter(|path| !path.is_empty() && !self.base().has_node(path)) {
            warnings.push(&format!("There is no node at {path}."));
        }
        warnings
    }
}

#[godot_api]
impl FreerunTrigger {
    /// A player entered, and the effect has been applied.
    #[signal]
    fn triggered(player: Gd<Node3D>);

    #[func]
    fn set_effect(&mut self, effect: i64) {
        if choice::<Effect>(effect, "FreerunTrigger.effect").is_some() {
            self.effect = effect;
        }
    }

    /// Internal: handles [signal Area3D.body_entered].
    #[func(gd_self)]
    fn _on_freerun_body_entered(mut this: Gd<Self>, body: Option<Gd<Node3D>>) {
        let Some(mut player) = body.filter(|body| body.is_in_group(groups::PLAYERS)) else { return };
        let (effect, targets, respawn_point) = {
            let mut trigger = this.bind_mut();
            if std::mem::replace(&mut trigger.has_fired, true) && trigger.once {
                return;
            }
            (Effect::from_godot(trigger.effect), trigger.targets.clone(), trigger.respawn_point.clone())
        };
        let targets: Vec<_> = targets.iter_shared().filter_map(|path| this.get_node_or_null(&path)).collect();
        match effect {
            Effect::Checkpoint if player.has_method("set_respawn_point") => {
                let point = this.try_get_node_as::<Node3D>(&respawn_point).unwrap_or_else(|| this.clone().upcast());
                player.call("set_respawn_point", vslice![point.get_global_transform()]);
            }
            Effect::Respawn if player.has_method("respawn") => _ = player.call("respawn", &[]),
            _ => {}
        }
        // Each call runs users' code, which may free any of these.
        for mut target in targets {
            if target.is_instance_valid() && target.has_method("trigger") {
                target.call("trigger", &[]);
            }
        }
        if this.is_instance_valid() && player.is_instance_valid() {
            this.emit_signal("triggered", vslice![player]);
        }
    }
}

impl FreerunTrigger {
    pub(super) fn create(effect: Effect, once: bool) -> Gd<Self> {
        let mut node = Self::new_alloc();
        let mut trigger = node.bind_mut();
        (trigger.effect, trigger.once) = (effect.to_godot(), once);
        drop(trigger);
        node
    }
}
