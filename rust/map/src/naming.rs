//! The names of entities' nodes.

use std::collections::HashMap;

use crate::classes::Kind;
use crate::{Entity, Level};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Naming {
    /// Names are func_godot's: `entity_door`, or else `entity_7_func_door`. Otherwise they are `door`, or else `func_door`.
    pub like_func_godot: bool,
    /// Those numbers count groups and layers too, as Qodot's do.
    pub counts_groups: bool,
    /// The key that holds an entity's name.
    pub key: String,
    /// The keys that come before it, by class name in lower case.
    pub class_keys: HashMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeName {
    pub text: String,
    /// func_godot's `%name` asks for one of Godot's scene-unique names.
    pub is_scene_unique: bool,
}

impl Naming {
    /// A valid name for each entity, with no two alike.
    pub fn names(&self, level: &Level) -> Vec<NodeName> {
        let mut counts = HashMap::<String, u32>::new();
        let name = |(index, entity)| {
            let (base, is_scene_unique) = self.wanted(index, entity);
            let base = valid_node_name(&base);
            let mut text = base.clone();
            while counts.contains_key(&text) {
                let count = counts.entry(base.clone()).or_default();
                *count += 1;
                text = format!("{base}_{count}");
            }
            counts.insert(text.clone(), 1);
            NodeName { text, is_scene_unique }
        };
        level.entities.iter().enumerate().map(name).collect()
    }

    fn wanted(&self, index: usize, entity: &Entity) -> (String, bool) {
        let class = if entity.kind == Kind::World { "worldspawn" } else { entity.class() };
        let index = if self.counts_groups { entity.ordinal } else { index };
        let keys = self.class_keys.get(&class.to_lowercase()).into_iter().chain([&self.key]);
        let given = keys.filter_map(|key| entity.keys.get(key)).find(|name| !name.is_empty());
        match given.filter(|_| entity.kind != Kind::World) {
            given if !self.like_func_godot => (given.unwrap_or(class).into(), false),
            Some(name) if name.starts_with('%') => (name[1..].into(), true),
            Some(name) => (format!("entity_{name}"), false),
            None => (format!("entity_{index}_{class}"), false),
        }
    }
}

pub fn valid_node_name(text: &str) -> String {
    let name = text.replace(|letter: char| letter.is_control() || ".:@/\"%".contains(letter), "_");
    if name.is_empty() { "unnamed".into() } else { name }
}
