use freerun_core::settings::Value;
use freerun_net::remote::{Change, Knob, Refusal, Remote, Values};
use godot::classes::{BaseButton, Engine, SceneTree};
use godot::prelude::*;

use super::local_player;
use crate::player::FreerunTuning;
use crate::settings::FreerunSettings;
use crate::support::{Weak, name};

/// The main loop holds the shared instance under this name, so it lasts exactly as long as the game.
const SHARED_META: &str = "_freerun_remote";

/// The player's consent to changes from a [FreerunOperator] or [FreerunMqtt].
///
/// Those nodes add a switch for it to the menu, so you need this class only for a menu of your own. Consent lasts
/// through scene changes, and is never saved.
#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub struct FreerunRemote {
    /// Set it only when the player says so. Turning it off eases their settings back to what they were.
    #[var(get, set)]
    allowed: PhantomVar<bool>,
    remote: Remote,
    /// Each menu that has been given a switch, and the switch.
    switches: Vec<(InstanceId, Weak<BaseButton>)>,
    base: Base<RefCounted>,
}

#[godot_api]
impl FreerunRemote {
    /// The one that the game uses.
    #[func]
    pub fn shared() -> Gd<Self> {
        let Some(mut tree) = tree() else { return Self::new_gd() };
        if tree.has_meta(name!(SHARED_META))
            && let Ok(shared) = tree.get_meta(name!(SHARED_META)).try_to()
        {
            return shared;
        }
        let shared = Self::new_gd();
        tree.set_meta(name!(SHARED_META), &shared.to_variant());
        // Not from a node: a change must go on, or be undone, after the node that asked for it has gone.
        tree.connect("process_frame", &shared.callable("_advance"));
        shared
    }

    #[func]
    pub fn get_allowed(&self) -> bool {
        self.remote.is_allowed()
    }

    #[func]
    fn set_allowed(&mut self, allowed: bool) {
        self.remote.allow(allowed);
        for mut switch in self.switches.iter().filter_map(|(_, switch)| switch.get()) {
            switch.set_pressed_no_signal(allowed);
        }
    }

    /// Internal: eases this frame's share of each change.
    #[func(gd_self)]
    fn _advance(mut this: Gd<Self>) {
        let Some(tree) = tree() else { return };
        Self::add_switches(&mut this, &tree);
        if !this.bind().remote.is_easing() {
            return;
        }
        let (mut targets, seconds) = (Targets::find(&tree), tree.get_root().map(|root| root.get_process_delta_time()));
        let steps = this.bind_mut().remote.advance(seconds.unwrap_or_default() as f32, &targets.values());
        for (knob, value) in steps {
            targets.write(knob, value);
        }
    }
}

impl FreerunRemote {
    pub(super) fn request(change: Change, tree: &Gd<SceneTree>) -> Result<(), Refusal> {
        let values = Targets::find(tree).values();
        Self::shared().bind_mut().remote.request(change, &values)
    }

    #[cfg(feature = "operator")]
    pub(super) fn undo(only: Option<Knob>) -> Result<(), Refusal> {
        Self::shared().bind_mut().remote.undo(only)
    }

    #[cfg(feature = "operator")]
    pub(super) fn read<T>(read: impl FnOnce(&Remote) -> T) -> T {
        read(&Self::shared().bind().remote)
    }

    fn add_switches(this: &mut Gd<Self>, tree: &Gd<SceneTree>) {
        for mut menu in tree.get_nodes_in_group(name!("freerun_menus")).iter_shared() {
            let id = menu.instance_id();
            if !menu.is_node_ready() || this.bind().switches.iter().any(|(served, _)| *served == id) {
                continue;
            }
            let allowed = this.bind().get_allowed();
            let switch = menu.call("add_switch", vslice!["Remote", "Allow remote changes", allowed]);
            let mut switch = switch.try_to::<Gd<BaseButton>>().ok();
            if let Some(switch) = &mut switch {
                switch.connect("toggled", &this.callable("set_allowed"));
            }
            let switches = &mut this.bind_mut().switches;
            switches.retain(|(menu, _)| menu.lookup_validity());
            switches.push((id, Weak::to(switch.as_ref())));
        }
    }
}

fn tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

/// The resources that remote changes go to.
pub(super) struct Targets {
    settings: Gd<FreerunSettings>,
    pub tuning: Option<Gd<FreerunTuning>>,
}

impl Targets {
    pub fn find(tree: &Gd<SceneTree>) -> Self {
        let Some(player) = local_player(tree) else {
            return Self { settings: FreerunSettings::shared(), tuning: None };
        };
        let player = player.bind();
        Self { settings: player.settings(), tuning: Some(player.tuning()) }
    }

    pub fn values(&self) -> Values {
        let tuning = self.tuning.as_ref().map(|tuning| tuning.bind().values());
        Values { settings: self.settings.bind().values(), tuning: tuning.unwrap_or_default() }
    }

    fn write(&mut self, knob: Knob, value: Value) {
        match (knob, value, &mut self.tuning) {
            // As a preview, it is never saved as the player's choice.
            (Knob::Setting(field), ..) => self.settings.bind_mut().change(|profile| profile.preview(field, value)),
            (Knob::Tuning(field), Value::Number(number), Some(tuning)) => {
                tuning.bind().change(|values| (field.set)(values, number))
            }
            _ => {}
        }
    }
}
