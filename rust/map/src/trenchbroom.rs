//! TrenchBroom's game configuration and FGD, made from the definitions that the importer uses.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::json;

use crate::classes::{self, Class, Key, Shape, Value};
use crate::{Options, Texture, Tool};

const CONFIG_FILE: &str = "GameConfig.cfg";
const FGD_FILE: &str = "Freerun.fgd";
/// The only version of the configuration that TrenchBroom loads.
const CONFIG_VERSION: u32 = 9;
/// TrenchBroom has a bit for each tag, and 64 of them.
const MAX_FACE_TAGS: usize = 48;

pub struct Game {
    pub name: String,
    /// The texture folder, relative to the game path that is set in TrenchBroom.
    pub textures: String,
    /// Whether that folder holds WADs.
    pub has_wads: bool,
    /// Quake's `palette.lmp`, relative to the game path. It must exist, or TrenchBroom loads no texture at all.
    pub palette: Option<String>,
    pub options: Options,
    /// The user's own classes. One with a built-in class's name replaces it.
    pub classes: Vec<Class>,
}

impl Default for Game {
    fn default() -> Self {
        Self {
            name: "Freerun".into(),
            textures: "textures".into(),
            has_wads: false,
            palette: None,
            options: Options::default(),
            classes: Vec::new(),
        }
    }
}

impl Game {
    /// Writes both files, and returns their paths. A different file of the same name is kept as `.bak`.
    pub fn write(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        fs::create_dir_all(folder)?;
        let write = |(name, text): (&str, String)| {
            let path = folder.join(name);
            if fs::read(&path).is_ok_and(|old| old != text.as_bytes()) {
                fs::copy(&path, folder.join(format!("{name}.bak")))?;
            }
            fs::write(&path, text).map(|()| path)
        };
        [(CONFIG_FILE, self.config()), (FGD_FILE, self.fgd())].into_iter().map(write).collect()
    }

    pub fn config(&self) -> String {
        let see_through = |name: &str, by: &str, pattern: &str| json!({ "name": name, "attribs": ["transparent"], "match": by, "pattern": pattern });
        let tags = self.unseen_textures().into_iter();
        let tools: Vec<_> = tags.map(|(tag, pattern)| see_through(&tag, "material", pattern)).collect();
        let formats = ["Valve", "Standard", "Quake2", "Quake2 (Valve)", "Quake3 (Valve)", "Quake3 (legacy)"];
        let mut config = json!({
            "version": CONFIG_VERSION,
            "name": self.name,
            "fileformats": formats.map(|format| json!({ "format": format })),
            "filesystem": { "searchpath": ".", "packageformat": { "extension": ".zip", "format": "zip" } },
            "materials": {
                "root": self.textures,
                "extensions": Texture::IMAGE_EXTENSIONS.map(|extension| format!(".{extension}")),
            },
            "entities": {
                "definitions": [FGD_FILE],
                "defaultcolor": "0.6 0.6 0.6 1.0",
                "scale": self.options.space.units_per_metre,
                // The rotate tool turns a light only if it already has an `angles` key.
                "setDefaultProperties": true,
            },
            "tags": { "brush": [see_through("Trigger", "classname", "trigger*")], "brushface": tools },
        });
        if self.has_wads {
            let materials = &mut config["materials"];
            materials["attribute"] = json!("wad");
            // TrenchBroom lists a WAD's texture as a file, whose extension is its type there.
            materials["extensions"].as_array_mut().into_iter().for_each(|list| list.extend([json!(".D"), json!(".C")]));
            if let Some(palette) = &self.palette {
                materials["palette"] = json!(palette);
            }
        }
        format!("{config:#}\n")
    }

    /// A tag's name and its pattern, for each tool that is never drawn. TrenchBroom refuses two tags of one name.
    fn unseen_textures(&self) -> Vec<(String, &str)> {
        let own = self.options.tools.iter().filter_map(|(name, tool)| Some((name.as_str(), (*tool)?)));
        let usual =
            Tool::USUAL_NAMES.into_iter().filter(|&(name, tool)| Tool::of(name, &self.options.tools) == Some(tool));
        let mut tags: Vec<(String, &str)> = Vec::new();
        for (pattern, tool) in own.chain(usual).filter(|(_, tool)| !matches!(tool, Tool::Sky | Tool::Liquid)) {
            let is_free = |name: &String| name != "Trigger" && tags.iter().all(|(taken, _)| taken != name);
            if let Some(name) = [format!("{tool:?}"), format!("{tool:?} ({pattern})")].into_iter().find(is_free) {
                tags.push((name, pattern));
            }
        }
        tags.truncate(MAX_FACE_TAGS);
        tags
    }

    pub fn fgd(&self) -> String {
        let replaced = |class: &Class| self.classes.iter().any(|own| own.name.eq_ignore_ascii_case(&class.name));
        let mut text = String::from("// Written by Freerun, and replaced when it is written again.\n");
        for class in classes::built_in().iter().filter(|class| !replaced(class)).chain(&self.classes) {
            if is_identifier(&class.name) {
                text += &class_text(class);
            }
        }
        text
    }
}

/// Whether an FGD can hold this as the name of a class or a key.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.".contains(letter))
}

fn class_text(class: &Class) -> String {
    let header = match class.shape {
        Shape::Brushes => "@SolidClass".into(),
        Shape::Point { half_width: half, bottom, top, color: [red, green, blue] } => {
            format!("@PointClass color({red} {green} {blue}) size(-{half} -{half} {bottom}, {half} {half} {top})")
        }
    };
    let keys: String = class.keys.iter().filter(|key| is_identifier(&key.name)).map(key_text).collect();
    format!("\n{header} = {} : {}\n[\n{keys}]\n", class.name, quoted(&class.help))
}

fn key_text(key: &Key) -> String {
    let (type_name, choices) = match &key.value {
        Value::Text | Value::Vector => ("string", Vec::new()),
        // TrenchBroom refuses the whole file for an integer's default that does not fit 32 bits.
        Value::Integer if !key.default.is_empty() && key.default.parse::<i32>().is_err() => ("string", Vec::new()),
        Value::Integer => ("integer", Vec::new()),
        Value::Bits(bits) => return bits_text(key, bits),
        Value::Number => ("float", Vec::new()),
        Value::Color => ("color255", Vec::new()),
        Value::Name => ("target_source", Vec::new()),
        Value::Target => ("target_destination", Vec::new()),
        Value::Flag => ("choices", vec![("0".into(), "No".into()), ("1".into(), "Yes".into())]),
        Value::Choice(choices) => ("choices", choices.clone()),
    };
    let whole_or_quoted = |text: &str| text.parse::<i32>().map_or_else(|_| quoted(text), |whole| whole.to_string());
    let default = match key.value {
        _ if key.default.is_empty() => String::new(),
        Value::Integer | Value::Flag | Value::Choice(_) => whole_or_quoted(&key.default),
        _ => quoted(&key.default),
    };
    let mut text = format!("\t{}({type_name}) : {} : {default} : {}", key.name, quoted(&key.name), quoted(&key.help));
    if !choices.is_empty() {
        text += " =\n\t[\n";
        for (value, label) in &choices {
            text += &format!("\t\t{} : {}\n", whole_or_quoted(value), quoted(label));
        }
        text += "\t]";
    }
    text + "\n"
}

fn bits_text(key: &Key, bits: &[(u32, String)]) -> String {
    let default: u32 = key.default.parse().unwrap_or_default();
    let line =
        |(bit, label): &(u32, String)| format!("\t\t{bit} : {} : {}\n", quoted(label), u8::from(default & bit != 0));
    let lines: String = bits.iter().filter(|(bit, _)| i32::try_from(*bit).is_ok()).map(line).collect();
    format!("\t{}(flags) =\n\t[\n{lines}\t]\n", key.name)
}

/// FGD strings have no dependable escapes.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "'").replace('\\', "/").replace(char::is_control, " "))
}
