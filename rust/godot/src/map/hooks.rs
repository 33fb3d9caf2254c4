//! What func_godot and Qodot offer an entity's script: its keys in a dictionary, and two calls.

use godot::classes::GDScript;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::typed_keys::TypedKeys;
use crate::support::in_editor;

const APPLY: &str = "_func_godot_apply_properties";
const COMPLETE: &str = "_func_godot_build_complete";
const CALLER: &str = "res://addons/freerun/map/entity_hooks.gd";

/// Which of them a class's script has.
pub struct Hooks {
    /// The variable that takes the keys.
    variable: Option<&'static str>,
    /// What that variable holds in a new node.
    pub defaults: VarDictionary,
    is_tool: bool,
    has_methods: bool,
    /// In the editor, a script that is not a tool has only its exported variables.
    can_set: bool,
}

/// One entity's calls, which need it to be in the tree.
pub struct Hook {
    keys: TypedKeys,
    variable: Option<&'static str>,
    is_tool: bool,
}

impl Hooks {
    pub fn of(node: &Gd<Node>, is_qodot: bool) -> Self {
        let name = if is_qodot { "properties" } else { "func_godot_properties" };
        let is_in =
            |list: Array<VarDictionary>| list.iter_shared().any(|info| info.get_or_nil("name").stringify() == name);
        let can_set = is_in(node.get_property_list());
        let is_declared = can_set || node.get_script().is_some_and(|script| is_in(script.get_script_property_list()));
        let held: Option<AnyDictionary> = node.get(name).try_to().ok();
        Self {
            variable: is_declared.then_some(name),
            defaults: held.map(|held| held.iter_shared().collect()).unwrap_or_default(),
            is_tool: node.get_script().is_some_and(|script| script.is_tool()),
            has_methods: node.has_method(APPLY) || node.has_method(COMPLETE),
            can_set,
        }
    }

    pub fn are_any(&self) -> bool {
        self.variable.is_some() || self.has_methods
    }

    /// Sets the variable if that can be done now, and returns whatever must wait.
    pub fn hand_over(&self, node: &mut Gd<Node>, keys: TypedKeys) -> Option<Hook> {
        // A tool's setter may build nodes for the edited scene, which takes a tree.
        let must_wait = !self.can_set || (self.is_tool && in_editor());
        if let Some(variable) = self.variable.filter(|_| !must_wait) {
            node.set(variable, &keys.to_variant());
        }
        let variable = self.variable.filter(|_| must_wait);
        (self.has_methods || variable.is_some()).then_some(Hook { keys, variable, is_tool: self.is_tool })
    }
}

impl Hook {
    /// For the `entries` of the [`caller`].
    pub fn entry(&self, node_name: &str) -> VarDictionary {
        vdict! { "name" => node_name, "keys" => &self.keys, "variable" => self.variable.unwrap_or_default() }
    }

    /// For a node that enters the tree by itself. The moments are those that the [`caller`] keeps.
    pub fn apply_on_entering(&self, node: &mut Gd<Node>) {
        if node.has_method(APPLY) {
            let apply = node.callable(APPLY).bind(vslice![self.keys]);
            node.connect_flags(if self.is_tool { "tree_entered" } else { "ready" }, &apply, ConnectFlags::ONE_SHOT);
        }
    }
}

pub fn complete(mut node: Gd<Node>) {
    if node.is_instance_valid() && node.has_method(COMPLETE) {
        node.call(COMPLETE, &[]);
    }
}

/// A node that makes its siblings' calls when their level enters the tree. It is a script so that it is saved with them.
pub fn caller(entries: &Array<VarDictionary>) -> Result<Gd<Node>, String> {
    let script =
        try_load::<GDScript>(CALLER).map_err(|_| format!("no entity's hooks will run: {CALLER} is missing"))?;
    let mut node = Node::new_alloc();
    node.set_script(&script);
    node.set_name("EntityHooks");
    node.set("entries", &entries.to_variant());
    Ok(node)
}
