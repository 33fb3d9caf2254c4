//! Mistakes in entities' keys.

use crate::classes::{Kind, Shape, Value};
use crate::{Entity, Level, Problem, parse_color, parse_flag, parse_number, parse_vector};

pub(crate) fn check_entities(level: &Level) -> Vec<Problem> {
    let mut problems = Vec::new();
    for entity in &level.entities {
        let mut warn = |key: &str, message: String| {
            problems.push(Problem::warning(entity.keys.line(key).unwrap_or(entity.line), message));
        };
        let class = Problem::quote(entity.class());
        if entity.class().is_empty() && entity.kind != Kind::World {
            warn("classname", "an entity has no `classname`".into());
        }
        // What a replaced class does with its keys and brushes is the user's affair.
        let built_in = entity.definition().filter(|_| !entity.is_replaced);
        let wants_brushes = built_in.is_some_and(|class| class.shape == Shape::Brushes);
        if wants_brushes && entity.kind != Kind::World && entity.bounds().is_none() && !entity.has_hints {
            warn("classname", format!("{class} has no brushes"));
        }
        let kill_target = entity.keys.iter().filter(|&(key, name)| key == "killtarget" && !name.is_empty());
        for (key, name) in entity.targets().into_iter().chain(kill_target) {
            if level.indices_named(name).is_empty() {
                warn(
                    key,
                    format!(
                        "missing target: {class} targets {}, but no entity has that `targetname`",
                        Problem::quote(name)
                    ),
                );
            }
        }
        let has_amounts =
            entity.kind.is_movable() || matches!(entity.kind, Kind::Socket | Kind::Water | Kind::Wind | Kind::Pad);
        if has_amounts && built_in.is_some() {
            check_movable(entity, &mut |key, why| warn(key, format!("ignored `{key}` of {class}: {why}")));
        }
        for (key, text) in entity.keys.iter().filter(|(_, text)| !text.trim().is_empty()) {
            let value = match key {
                "origin" | "angles" | "mangle" => Some(&Value::Vector),
                "angle" => Some(&Value::Number),
                _ => built_in.and_then(|class| class.key(key)).map(|key| &key.value),
            };
            if let Some(wanted) = value.and_then(|value| mismatch(value, text)) {
                warn(key, format!("ignored `{key}` of {class}: {} is not {wanted}", Problem::quote(text)));
            }
        }
    }
    problems
}

fn check_movable(entity: &Entity, warn: &mut dyn FnMut(&str, &str)) {
    let is_known = |key: &&str| entity.definition().is_some_and(|class| class.key(key).is_some());
    for key in ["mass", "force", "friction", "spring", "detent_spacing", "detent_strength", "speed", "radius"]
        .into_iter()
        .chain(["density", "height"])
        .filter(is_known)
    {
        if entity.keys.get(key).and_then(parse_number).is_some_and(|number| Some(number) != entity.amount(key)) {
            warn(
                key,
                if key == "mass" { "it must be above 0, up to a million" } else { "it must be from 0 to a million" },
            );
        }
    }
    for key in ["axis", "travel", "direction"].into_iter().filter(is_known) {
        if entity.keys.get(key).and_then(parse_vector).is_some_and(|vector| Some(vector) != entity.direction(key)) {
            warn(key, "it has no direction");
        }
    }
    if entity.kind == Kind::Hinge && entity.number("max_angle") <= entity.number("min_angle") {
        warn("max_angle", "it must be above `min_angle`; to turn the other way, reverse `axis`");
    }
}

/// What `text` should have been, if it is not that.
fn mismatch(value: &Value, text: &str) -> Option<String> {
    let (fits, wanted) = match value {
        Value::Text | Value::Name | Value::Target => return None,
        Value::Integer | Value::Number | Value::Bits(_) => (parse_number(text).is_some(), "a number".into()),
        Value::Flag => (parse_flag(text).is_some(), "0 or 1".into()),
        Value::Vector => (parse_vector(text).is_some(), "three numbers".into()),
        Value::Color => (parse_color(text).is_some(), "a red, a green and a blue".into()),
        Value::Choice(choices) => {
            let values: Vec<_> = choices.iter().map(|(value, _)| value.as_str()).collect();
            let fits = values.iter().any(|value| value.eq_ignore_ascii_case(text.trim()));
            (fits, format!("one of {}", values.join(", ")))
        }
    };
    (!fits).then_some(wanted)
}
