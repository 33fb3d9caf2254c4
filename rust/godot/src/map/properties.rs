//! Between an entity's keys and the exported properties of a user's scene.

use freerun_map::classes::{Class, Key, Kind, Shape, Value};
use freerun_map::{Entity, Problem, parse_color, parse_flag, parse_number, parse_vector};
use godot::classes::{ClassDb, CollisionObject3D};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use super::geometry::vector;
use super::links::sibling_path;
use super::typed_keys;

/// A property that a map may set: plain data or a link to a node, never a file or a resource.
pub struct Property {
    pub name: String,
    pub kind: VariantType,
    /// An enum's values and labels.
    choices: Vec<(String, String)>,
    /// The class that a reference to a node asks for.
    node_class: Option<String>,
    is_scripted: bool,
}

pub fn settable(node: &Gd<Node>) -> Vec<Property> {
    use {PropertyHint as Hint, VariantType as Type};
    const PLAIN: [Type; 9] = [
        Type::BOOL,
        Type::INT,
        Type::FLOAT,
        Type::STRING,
        Type::STRING_NAME,
        Type::VECTOR2,
        Type::VECTOR3,
        Type::COLOR,
        Type::NODE_PATH,
    ];
    const FILES: [Hint; 7] = [
        Hint::FILE,
        Hint::FILE_PATH,
        Hint::DIR,
        Hint::GLOBAL_FILE,
        Hint::GLOBAL_DIR,
        Hint::SAVE_FILE,
        Hint::GLOBAL_SAVE_FILE,
    ];
    let names_in = |class: &str| -> Vec<_> {
        let list = ClassDb::singleton().class_get_property_list(class);
        list.iter_shared().map(|info| info.get_or_nil("name").to_string()).collect()
    };
    let (every_nodes, built_in) = (names_in("Node3D"), names_in(&node.get_class().to_string()));
    let property = |info: VarDictionary| {
        let number = |field: &str| info.get(field)?.try_to::<i32>().ok();
        let name = info.get("name")?.to_string();
        let (kind, hint) = (Type::try_from_ord(number("type")?)?, Hint::try_from_ord(number("hint")?)?);
        let usage = PropertyUsageFlags::try_from_ord(info.get("usage")?.try_to::<u32>().ok()?.into())?;
        let hint_text = info.get("hint_string")?.to_string();
        let choices = if hint == Hint::ENUM { choices(&hint_text, kind) } else { Vec::new() };
        let node_class = (kind == Type::OBJECT && hint == Hint::NODE_TYPE).then_some(hint_text);
        let is_plain = PLAIN.contains(&kind) && !FILES.contains(&hint);
        let allowed = usage.is_set(PropertyUsageFlags::EDITOR) && (is_plain || node_class.is_some());
        // In the editor, a script that is not a tool does not flag its variables as such.
        let is_scripted = !built_in.contains(&name);
        (allowed && !name.contains('/') && !every_nodes.contains(&name)).then_some(Property {
            name,
            kind,
            choices,
            node_class,
            is_scripted,
        })
    };
    node.get_property_list().iter_shared().filter_map(property).collect()
}

/// Reads an enum's hint, such as `Red,Green:5,Blue`.
fn choices(hint: &str, kind: VariantType) -> Vec<(String, String)> {
    let mut number = -1_i64;
    let choice = |entry: &str| {
        let (label, given) = entry.split_once(':').unwrap_or((entry, ""));
        number = given.trim().parse().unwrap_or(number.saturating_add(1));
        (if kind == VariantType::INT { number.to_string() } else { label.into() }, label.into())
    };
    hint.split(',').map(choice).collect()
}

/// Sets all but links to other nodes, which must wait until every node exists.
pub fn apply<'a>(
    entity: &Entity,
    properties: impl Iterator<Item = &'a Property>,
    node: &mut Gd<Node>,
    problems: &mut Vec<Problem>,
) {
    for property in properties.filter(|property| !property.is_link()) {
        let Some(text) = entity.keys.get(&property.name) else { continue };
        if let Some(value) = property.parse(text) {
            node.set(&property.name, &value);
        } else if !text.trim().is_empty() {
            let wanted =
                if property.choices.is_empty() { typed_keys::type_name(property.kind) } else { "choice".into() };
            problems.push(typed_keys::not_valid(entity, &property.name, &wanted));
        }
    }
}

impl Property {
    /// Whether its key holds another entity's `targetname`.
    pub fn is_link(&self) -> bool {
        self.kind == VariantType::NODE_PATH || self.node_class.is_some()
    }

    /// The value that links `node` to `target`, unless the property asks for another class.
    pub fn link(&self, node: &Gd<Node>, target: &Gd<Node>) -> Option<Variant> {
        let Some(class) = &self.node_class else { return Some(sibling_path(node, target).to_variant()) };
        let mut scripts = std::iter::successors(target.get_script(), |script| script.get_base_script());
        let fits = target.is_class(class) || scripts.any(|script| script.get_global_name() == class.as_str());
        fits.then(|| target.to_variant())
    }

    fn parse<'a>(&'a self, mut text: &'a str) -> Option<Variant> {
        if !self.choices.is_empty() {
            let is_meant =
                |(value, label): &&(String, String)| value == text.trim() || label.eq_ignore_ascii_case(text.trim());
            text = &self.choices.iter().find(is_meant)?.0;
        }
        Some(match self.kind {
            VariantType::BOOL => parse_flag(text)?.to_variant(),
            VariantType::INT => {
                let whole = || parse_number(text).filter(|number| number.fract() == 0.0).map(|number| number as i64);
                text.trim().parse().ok().or_else(whole)?.to_variant()
            }
            VariantType::FLOAT => parse_number(text)?.to_variant(),
            VariantType::STRING_NAME => StringName::from(text).to_variant(),
            VariantType::VECTOR2 => {
                let padded = vector(parse_vector(&format!("{text} 0"))?);
                Vector2::new(padded.x, padded.y).to_variant()
            }
            VariantType::VECTOR3 => vector(parse_vector(text)?).to_variant(),
            VariantType::COLOR => {
                let color = vector(parse_color(text)?);
                Color::from_rgb(color.x, color.y, color.z).to_variant()
            }
            _ => text.to_variant(),
        })
    }

    fn key(&self, default: &Variant) -> Key {
        let (value, default) = match self.kind {
            _ if !self.choices.is_empty() => (Value::Choice(self.choices.clone()), default.to_string()),
            _ if self.is_link() => (Value::Target, String::new()),
            kind => (typed_keys::editor_for(kind), typed_keys::text(default)),
        };
        Key::new(&self.name, value, &default, "")
    }
}

/// A user's scene as a class for the FGD. A body or an area with no shape of its own is made of brushes.
pub fn describe(name: &str, scene: &Gd<PackedScene>) -> Option<Class> {
    let node = instantiate_3d(scene)?.upcast::<Node>();
    let takes_brushes =
        node.clone().try_cast::<CollisionObject3D>().is_ok_and(|body| body.get_shape_owners().is_empty());
    let (shape, mut keys) = if takes_brushes {
        (Shape::Brushes, vec![Key::targetname()])
    } else {
        // TrenchBroom turns a class whose name starts with `light` only by the key that it has.
        let facing = if name.starts_with("light") { Key::angles() } else { Key::angle() };
        (Shape::small_box([96, 224, 224]), vec![Key::targetname(), facing])
    };
    for property in settable(&node).iter().filter(|property| property.is_scripted) {
        if keys.iter().all(|key| key.name != property.name) {
            keys.push(property.key(&node.get(&property.name)));
        }
    }
    node.free();
    Some(Class::new(name, Kind::Unknown, shape, &scene.get_path().to_string(), keys))
}

/// `None` unless the scene's root is a `Node3D`.
pub fn instantiate_3d(scene: &Gd<PackedScene>) -> Option<Gd<Node3D>> {
    instantiate(scene)?.try_cast().map_err(Gd::free).ok()
}

pub fn instantiate(scene: &Gd<PackedScene>) -> Option<Gd<Node>> {
    use godot::classes::packed_scene::GenEditState;
    // With this state, a packed level keeps only what the map changed, and follows edits to the scene.
    let in_editor = godot::classes::Engine::singleton().is_editor_hint();
    let state = if in_editor { GenEditState::INSTANCE } else { GenEditState::DISABLED };
    scene.can_instantiate().then(|| scene.instantiate_ex().edit_state(state).done())?
}

/// Keeps an entity's keys on its node, under names that Godot accepts.
pub fn keep_as_metadata(entity: &Entity, node: &mut Gd<Node>) {
    // TrenchBroom's own state, and names that Godot acts on: one of them loads a script.
    const RESERVED: [&str; 4] = ["_tb_", "_edit", "_custom_type", "__"];
    for (key, value) in entity.keys.iter() {
        let mut name = key.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        if name.starts_with(|letter: char| letter.is_ascii_digit()) {
            name.insert(0, '_');
        }
        if !name.is_empty() && !RESERVED.iter().any(|prefix| name.starts_with(prefix)) {
            node.set_meta(&name, &value.to_variant());
        }
    }
}
