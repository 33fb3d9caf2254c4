//! The game configuration and the FGD.

use std::collections::HashSet;

use freerun_map::classes::{self, Class, Key, Kind, Shape, Value};
use freerun_map::trenchbroom::Game;
use freerun_map::{Level, Tool};

use crate::text::*;

#[test]
fn the_configuration_has_what_trenchbroom_requires() {
    let game = Game { name: "A \"quoted\" \\ name".into(), ..Game::default() };
    let config: serde_json::Value = serde_json::from_str(&game.config()).unwrap();
    assert_eq!(config["version"], 9);
    assert_eq!(config["name"], game.name);
    for field in [
        "/fileformats/0/format",
        "/filesystem/searchpath",
        "/filesystem/packageformat/extension",
        "/filesystem/packageformat/format",
        "/materials/root",
        "/materials/extensions/0",
        "/entities/definitions/0",
        "/entities/defaultcolor",
    ] {
        assert!(config.pointer(field).is_some_and(serde_json::Value::is_string), "{field}");
    }
}

#[test]
fn every_class_is_in_the_fgd_and_reads_cleanly_with_its_defaults() {
    let fgd = Game::default().fgd();
    for class in classes::built_in() {
        let (_, definition) = fgd.split_once(&format!(" = {} : ", class.name)).unwrap();
        let definition = definition.split('@').next().unwrap();
        assert!(class.keys.iter().all(|key| definition.contains(&format!("\t{}(", key.name))));
        let keys: Vec<_> = class.keys.iter().map(|key| (key.name.as_str(), key.default.as_str())).collect();
        let brushes = if class.shape == Shape::Brushes { cube(PLAIN) } else { String::new() };
        let level = read(entity(&class.name, &keys, &brushes));
        assert_eq!((level.entities.last().unwrap().kind, level.problems), (class.kind, vec![]));
    }
}

#[test]
fn a_users_class_replaces_a_built_in_one_and_its_text_stays_text() {
    let keys = vec![Key::new("note", Value::Text, "a\"]\n@b\\", ""), Key::new("bad name", Value::Text, "", "")];
    let class = |name| Class::new(name, Kind::Unknown, Shape::Brushes, "mine", keys.clone());
    let fgd = Game { classes: vec![class("light"), class("x : y")], ..Game::default() }.fgd();
    assert_eq!(fgd.matches("= light :").count(), 1);
    assert!(
        fgd.ends_with("@SolidClass = light : \"mine\"\n[\n\tnote(string) : \"note\" : \"a'] @b/\" : \"\"\n]\n"),
        "{fgd}"
    );
}

#[test]
fn a_new_light_gets_the_key_that_the_rotate_tool_needs() {
    let game = Game::default();
    let config: serde_json::Value = serde_json::from_str(&game.config()).unwrap();
    assert_eq!(config["entities"]["setDefaultProperties"], true);
    for light in ["light_spot", "light_environment"] {
        let fgd = game.fgd();
        let definition = fgd.split_once(&format!(" = {light} : ")).unwrap().1.split('@').next().unwrap();
        assert!(definition.contains("angles(string) : \"angles\" : \"0 0 0\""), "{definition}");
    }
}

/// TrenchBroom writes every default into a new entity.
#[test]
fn written_defaults_change_nothing() {
    for class in classes::built_in() {
        let keys: Vec<_> = class.keys.iter().map(|key| (key.name.as_str(), key.default.as_str())).collect();
        let brushes = if class.shape == Shape::Brushes { cube(PLAIN) } else { String::new() };
        let [full, bare] = [&keys[..], &[]].map(|keys| read(entity(&class.name, keys, &brushes)));
        let place = |level: &Level| level.entities.last().map(|entity| (entity.position, entity.rotation));
        assert_eq!(place(&full), place(&bare), "{}", class.name);
    }
}

#[test]
fn numbers_beyond_32_bits_are_never_written_as_integers() {
    let keys = vec![
        Key::new("seed", Value::Integer, "2147483648", ""),
        Key::new("low", Value::Integer, "-2147483648", ""),
        Key::new("flags", Value::Bits(vec![(1, "A".into()), (2, "B".into()), (1 << 31, "C".into())]), "2", ""),
    ];
    let fgd = Game { classes: vec![Class::new("a", Kind::Unknown, Shape::Brushes, "", keys)], ..Game::default() }.fgd();
    assert!(fgd.contains("seed(string) : \"seed\" : \"2147483648\""), "{fgd}");
    assert!(fgd.contains("low(integer) : \"low\" : -2147483648"));
    assert!(fgd.contains("flags(flags) =\n\t[\n\t\t1 : \"A\" : 0\n\t\t2 : \"B\" : 1\n\t]"));
}

#[test]
fn no_two_tags_share_a_name_and_wads_are_offered_only_if_there_are_any() {
    let mut game = Game { has_wads: true, ..Game::default() };
    game.options.tools.extend(["clip", "clip", "trigger"].map(|name| (name.into(), Some(Tool::Clip))));
    let config: serde_json::Value = serde_json::from_str(&game.config()).unwrap();
    let tags = ["brush", "brushface"].iter().flat_map(|kind| config["tags"][kind].as_array().unwrap());
    let names: Vec<_> = tags.map(|tag| tag["name"].as_str().unwrap()).collect();
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len());
    assert!(names.contains(&"Clip (caulk)"));
    assert_eq!((config["materials"]["attribute"].as_str(), config["materials"].get("palette")), (Some("wad"), None));
    assert!(!Game::default().config().contains("wad"));
}
