//! An entity's keys as func_godot hands them to a script: each of its default's type, and none missing.

use freerun_map::classes::{Key, Value};
use freerun_map::{Entity, Problem, parse_color, parse_flag, parse_number};
use godot::prelude::*;

use super::definition::FreerunMapEntity;

/// func_godot's own type, which a script's typed parameter may ask for.
pub type TypedKeys = Dictionary<GString, Variant>;

pub fn read(entity: &Entity, defaults: &VarDictionary, problems: &mut Vec<Problem>) -> TypedKeys {
    let mut keys = TypedKeys::new();
    for (key, text) in entity.keys.iter() {
        let Some(default) = defaults.get(key) else {
            keys.set(key, &text.to_variant());
            continue;
        };
        if let Some(value) = parse(text, default.get_type()) {
            keys.set(key, &value);
        } else if !text.trim().is_empty() {
            problems.push(not_valid(entity, key, &type_name(default.get_type())));
        }
    }
    for (key, default) in defaults.iter_shared() {
        let key = key.stringify();
        if !keys.contains_key(&key) {
            let is_link = default.get_type() == VariantType::NODE_PATH;
            keys.set(&key, &if is_link { default.stringify().to_variant() } else { default });
        }
    }
    keys
}

pub fn type_name(kind: VariantType) -> String {
    godot::global::type_string(kind.ord().into()).to_string()
}

pub fn not_valid(entity: &Entity, key: &str, wanted: &str) -> Problem {
    let (class, text) = (Problem::quote(entity.class()), Problem::quote(entity.keys.get(key).unwrap_or_default()));
    let message = format!("ignored `{key}` of {class}: {text} is not a valid {wanted}");
    Problem::warning(entity.keys.line(key).unwrap_or(entity.line), message)
}

/// As lenient as func_godot: a fraction is cut off an integer, and spare numbers are dropped.
fn parse(text: &str, kind: VariantType) -> Option<Variant> {
    fn first<const N: usize>(text: &str) -> Option<[f32; N]> {
        let numbers: Option<Vec<_>> =
            text.split_whitespace().take(N).map(|part| Some(parse_number(part)? as f32)).collect();
        numbers?.try_into().ok()
    }
    Some(match kind {
        VariantType::BOOL => parse_flag(text)?.to_variant(),
        VariantType::INT => text.trim().parse().ok().or_else(|| Some(parse_number(text)? as i64))?.to_variant(),
        VariantType::FLOAT => parse_number(text)?.to_variant(),
        VariantType::VECTOR2 => Vector2::from_array(first(text)?).to_variant(),
        VariantType::VECTOR2I => Vector2::from_array(first(text)?).to_vector2i().to_variant(),
        VariantType::VECTOR3 => Vector3::from_array(first(text)?).to_variant(),
        VariantType::VECTOR3I => Vector3::from_array(first(text)?).to_vector3i().to_variant(),
        VariantType::VECTOR4 => Vector4::from_array(first(text)?).to_variant(),
        VariantType::VECTOR4I => Vector4::from_array(first(text)?).to_vector4i().to_variant(),
        VariantType::COLOR => {
            let color = parse_color(&text.split_whitespace().take(3).collect::<Vec<_>>().join(" "))?.as_vec3();
            Color::from_rgb(color.x, color.y, color.z).to_variant()
        }
        VariantType::STRING_NAME => StringName::from(text).to_variant(),
        VariantType::NODE_PATH if text.starts_with(['$', '%']) => NodePath::from(text).to_variant(),
        _ => text.to_variant(),
    })
}

/// A value as a map would hold it.
pub fn text(value: &Variant) -> String {
    use VariantType as Type;
    match value.get_type() {
        Type::NIL => String::new(),
        Type::BOOL => u8::from(value.booleanize()).to_string(),
        Type::VECTOR2 | Type::VECTOR2I | Type::VECTOR3 | Type::VECTOR3I | Type::VECTOR4 | Type::VECTOR4I => {
            value.to_string().replace(['(', ',', ')'], "")
        }
        Type::COLOR => {
            let color: Color = value.try_to().unwrap_or_default();
            format!("{} {} {}", color.r8(), color.g8(), color.b8())
        }
        _ => value.to_string(),
    }
}

/// How TrenchBroom should edit a value of this type.
pub fn editor_for(kind: VariantType) -> Value {
    match kind {
        VariantType::BOOL => Value::Flag,
        VariantType::INT => Value::Integer,
        VariantType::FLOAT => Value::Number,
        VariantType::COLOR => Value::Color,
        VariantType::NODE_PATH => Value::Target,
        _ => Value::Text,
    }
}

/// A definition's keys for the FGD.
pub fn describe(definition: &FreerunMapEntity) -> Vec<Key> {
    let key = |(name, default): (Variant, Variant)| {
        let options = |lists: &VarDictionary| {
            let labelled: AnyDictionary = lists.get(&name)?.try_to().ok()?;
            Some(labelled.iter_shared().map(|(label, value)| (text(&value), label.to_string())).collect::<Vec<_>>())
        };
        let value = match (options(&definition.key_choices), options(&definition.key_flags), &*name.to_string()) {
            (Some(choices), ..) => Value::Choice(choices),
            (_, Some(bits), _) => {
                Value::Bits(bits.into_iter().filter_map(|(bit, label)| Some((bit.parse().ok()?, label))).collect())
            }
            (.., "targetname") => Value::Name,
            (.., "target" | "killtarget") => Value::Target,
            _ => editor_for(default.get_type()),
        };
        Key::new(&name.to_string(), value, &text(&default), &text(&definition.key_help.get_or_nil(&name)))
    };
    definition.keys.iter_shared().map(key).collect()
}
