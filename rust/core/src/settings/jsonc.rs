//! JSON as people type it, with comments and trailing commas.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use jsonc_parser::errors::ParseError;
use serde_json::{Map, Value as Json};

pub fn read(text: &str) -> Result<Json, ParseError> {
    jsonc_parser::parse_to_serde_value(text, &ParseOptions::default())
}

/// The text for `wanted`. If someone has typed more than plain JSON into `old`, only its changed values are replaced.
pub fn write(wanted: &Map<String, Json>, old: &str) -> String {
    let whole = Json::Object(wanted.clone());
    let edited = || {
        serde_json::from_str::<Json>(old).err()?;
        let root = CstRootNode::parse(old, &ParseOptions::default()).ok()?;
        update(&root.object_value()?, wanted);
        // A key that is there twice would hide its new value.
        Some(root.to_string()).filter(|text| read(text).is_ok_and(|json| json == whole))
    };
    edited().unwrap_or_else(|| format!("{whole:#}\n"))
}

fn update(object: &CstObject, wanted: &Map<String, Json>) {
    for property in object.properties() {
        let name = property.name().and_then(|name| name.decoded_value().ok());
        if !name.is_some_and(|name| wanted.contains_key(&name)) {
            property.remove();
        }
    }
    for (name, value) in wanted {
        match (object.get(name), object.object_value(name).zip(value.as_object())) {
            (_, Some((inner, wanted))) => update(&inner, wanted),
            (Some(property), _) if property.to_serde_value().as_ref() == Some(value) => {}
            (Some(property), _) => property.set_value(input(value)),
            (None, _) => _ = object.append(name, input(value)),
        }
    }
}

fn input(json: &Json) -> CstInputValue {
    match json {
        Json::Null => CstInputValue::Null,
        Json::Bool(flag) => CstInputValue::Bool(*flag),
        Json::Number(number) => CstInputValue::Number(number.to_string()),
        Json::String(text) => CstInputValue::String(text.clone()),
        Json::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Json::Object(map) => CstInputValue::Object(map.iter().map(|(key, it)| (key.clone(), input(it))).collect()),
    }
}
