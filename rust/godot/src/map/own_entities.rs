//! The nodes of the classes that the user's project defines, by a scene or by a `FreerunMapEntity`.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use freerun_map::classes::Kind;
use freerun_map::{Entity, Problem};
use godot::classes::{ClassDb, CollisionObject3D};
use godot::prelude::*;

use super::definition::FreerunMapEntity;
use super::geometry::{join, vector};
use super::hooks::{Hook, Hooks};
use super::properties::{self, Property};
use super::typed_keys::{self, TypedKeys};
use crate::convert::ToEngine;

pub enum Source {
    Scene(Gd<PackedScene>),
    Definition(Box<FreerunMapEntity>),
}

pub struct OwnClass {
    source: Source,
    /// Learnt from its first node.
    traits: OnceCell<(Vec<Property>, Hooks)>,
}

impl OwnClass {
    pub fn definition(&self) -> Option<&FreerunMapEntity> {
        match &self.source {
            Source::Definition(definition) => Some(definition),
            Source::Scene(_) => None,
        }
    }

    /// The properties whose keys hold other entities' names.
    pub fn links(&self) -> impl Iterator<Item = &Property> {
        let traits = self.traits.get().filter(|_| self.definition().is_none());
        traits.into_iter().flat_map(|(properties, _)| properties).filter(|property| property.is_link())
    }

    /// Gives `node` its place and its keys. Returns what is left to do once it is in the tree.
    pub fn set_up(&self, entity: &Entity, node: &mut Gd<Node>, problems: &mut Vec<Problem>) -> Option<Hook> {
        let definition = self.definition();
        let is_qodot = definition.is_some_and(|definition| definition.written_for_qodot);
        let (settable, hooks) = self.traits.get_or_init(|| (properties::settable(node), Hooks::of(node, is_qodot)));
        if definition.is_none() {
            properties::apply(entity, settable.iter(), node, problems);
        }
        if let Ok(node) = node.clone().try_cast::<Node3D>() {
            self.place(entity, node, problems);
        }
        let Some(definition) = definition else {
            let keys = hooks.are_any().then(|| typed_keys::read(entity, &hooks.defaults, problems))?;
            return hooks.hand_over(node, keys);
        };
        definition.groups.as_slice().iter().for_each(|group| join(node, &group.to_string()));
        let keys = (hooks.are_any() || definition.set_properties)
            .then(|| typed_keys::read(entity, &definition.keys, problems))?;
        if definition.set_properties {
            let undeclared = settable.iter().filter(|property| !definition.keys.contains_key(property.name.as_str()));
            properties::apply(entity, undeclared, node, problems);
            set_declared(entity, definition, &keys, node, problems);
        }
        hooks.hand_over(node, keys)
    }

    fn place(&self, entity: &Entity, mut node: Gd<Node3D>, problems: &mut Vec<Problem>) {
        node.set_position(vector(entity.position));
        if entity.bounds().is_some() || entity.kind == Kind::World {
            return;
        }
        if self.definition().is_none_or(|definition| definition.apply_rotation) {
            node.set_quaternion(entity.rotation.as_quat().normalize().engine());
        }
        let is_given = entity.keys.get("scale").is_some_and(|text| !text.trim().is_empty());
        if is_given && self.definition().is_none_or(|definition| definition.apply_scale) {
            match entity.scale().map(|scale| node.get_scale() * vector(scale)) {
                Some(scale) => node.set_scale(scale),
                None => problems.push(typed_keys::not_valid(entity, "scale", "scale: one number or three, and no 0")),
            }
        }
    }

    fn instantiate(&self, entity: &Entity) -> Result<Gd<Node>, String> {
        let definition = match &self.source {
            Source::Definition(definition) => definition,
            Source::Scene(scene) => {
                let node = properties::instantiate_3d(scene).ok_or("its root must be a Node3D")?;
                return Ok(node.upcast());
            }
        };
        let script = definition.node_script.as_ref();
        let base = script.map(|script| GString::from(&script.get_instance_base_type()));
        let mut node = match &definition.scene {
            Some(scene) => properties::instantiate(scene).ok_or("its scene can't be instantiated")?,
            // The world's brushes are better off in a body for each cell.
            None if entity.kind == Kind::World && definition.is_fixed() => Node3D::new_alloc().upcast(),
            None => new_node(definition, base.as_ref())?,
        };
        if let Some(base) = base.filter(|base| !node.is_class(base)) {
            let class = node.get_class();
            node.free();
            return Err(format!("its script can't be attached to a {class}; it must compile, and extends `{base}`"));
        }
        if script.is_some() && node.get_script().as_ref() != script {
            node.set_script(script);
        }
        Ok(node)
    }
}

fn new_node(definition: &FreerunMapEntity, script_base: Option<&GString>) -> Result<Gd<Node>, String> {
    let classes = ClassDb::singleton();
    let needed = script_base.filter(|&base| !classes.is_parent_class("Node3D", &StringName::from(base)));
    let given = Some(&definition.node_class).filter(|class| !class.is_empty());
    let class = given.or(needed).map_or("Node3D".into(), StringName::from);
    let is_node = classes.class_exists(&class) && classes.is_parent_class(&class, "Node");
    let made = (is_node && classes.can_instantiate(&class)).then(|| classes.instantiate(&class).try_to().ok());
    let node: Gd<Node> = made.flatten().ok_or_else(|| format!("`{class}` is not a class of node that can be made"))?;
    // Before the script, whose `_init` may know better.
    if let Ok(mut body) = node.clone().try_cast::<CollisionObject3D>() {
        body.set_collision_layer(definition.collision_layer);
        body.set_collision_mask(definition.collision_mask);
    }
    Ok(node)
}

/// A key that the definition declares may set any property of its own type.
fn set_declared(
    entity: &Entity,
    definition: &FreerunMapEntity,
    keys: &TypedKeys,
    node: &mut Gd<Node>,
    problems: &mut Vec<Problem>,
) {
    let declared = keys.iter_shared().filter(|(key, _)| definition.keys.contains_key(key));
    for (key, value) in declared.filter(|(key, _)| *key != "scale" || !definition.apply_scale) {
        let key = StringName::from(&key);
        match (node.get(&key).get_type(), value.get_type()) {
            (VariantType::NIL, _) => {}
            (wanted, given) if wanted == given => node.set(&key, &value),
            (VariantType::STRING_NAME | VariantType::NODE_PATH, VariantType::STRING)
            | (VariantType::FLOAT, VariantType::INT) => node.set(&key, &value),
            (wanted, _) if entity.keys.get(&key.to_string()).is_some() => {
                problems.push(typed_keys::not_valid(entity, &key.to_string(), &typed_keys::type_name(wanted)));
            }
            _ => {}
        }
    }
}

/// By class name in lower case.
pub struct OwnClasses(HashMap<String, Rc<OwnClass>>);

impl OwnClasses {
    /// Of two with one name, the last holds.
    pub fn new(sources: impl Iterator<Item = (String, Source)>) -> Self {
        let class = |source| Rc::new(OwnClass { source, traits: OnceCell::new() });
        Self(sources.map(|(name, source)| (name.to_lowercase(), class(source))).collect())
    }

    /// For each class with a definition, whether its collision is triangles.
    pub fn wanting_triangles(&self) -> Vec<(String, bool)> {
        self.0.iter().filter_map(|(name, class)| Some((name.clone(), class.definition()?.wants_triangles()))).collect()
    }

    pub fn of(&self, entity: &Entity) -> Option<Rc<OwnClass>> {
        entity.is_replaced.then(|| self.0.get(&entity.class().to_lowercase()).cloned())?
    }

    /// `None` for a class that is not the user's. One that can't be made is reported once, and forgotten.
    pub fn instantiate(&mut self, entity: &Entity, problems: &mut Vec<Problem>) -> Option<Gd<Node>> {
        let class = self.of(entity)?;
        let forget = |cause| {
            let what = if class.definition().is_some() { "definition" } else { "scene" };
            let name = entity.class().to_lowercase();
            let message = format!("the {what} for {} was not used: {cause}", Problem::quote(&name));
            problems.push(Problem::warning(entity.line, message));
            self.0.remove(&name);
        };
        class.instantiate(entity).map_err(forget).ok()
    }
}
