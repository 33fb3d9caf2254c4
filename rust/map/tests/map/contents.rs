//! Tool textures, sky and liquids.

use freerun_map::classes::Kind;
use freerun_map::{Level, Options, Tool};

use crate::text::*;

fn tool_of(name: &str, options: &Options) -> Option<Tool> {
    Level::read(world(&block([0; 3], [8; 3], name)).as_bytes(), options).unwrap().textures[0].tool
}

/// A cube with one face of `top`.
fn capped(top: &str, rest: &str) -> String {
    block([0; 3], [64; 3], rest).replacen(rest, top, 1)
}

fn kinds_and_brushes(level: &Level) -> Vec<(Kind, usize)> {
    level.entities.iter().map(|entity| (entity.kind, entity.brushes.len())).collect()
}

#[test]
fn names_are_known_in_any_folder_and_lookalikes_are_not() {
    let cases = [
        (Some(Tool::Clip), &["special/CLIP", "common/caulk", "a/b/nodraw", "playerclip", "tools\\clip"][..]),
        (Some(Tool::Skip), &["special/skip"]),
        (Some(Tool::Hint), &["hint", "common/hint", "common/donotenter"]),
        (Some(Tool::Trigger), &["special/trigger", "AAATRIGGER"]),
        (Some(Tool::Sky), &["sky", "sky4", "sky_star", "env/skybox_day", "skies/hell"]),
        (Some(Tool::Liquid), &["*water2", "!lava", "liquids/clear", "quake/*slime"]),
        (None, &["paperclip", "clip/board", "skylight", "skyscraper", "sky/tower", "water", "triggerfish"]),
    ];
    for (tool, names) in cases {
        names.iter().for_each(|name| assert_eq!(tool_of(name, &Options::default()), tool, "{name}"));
    }
}

#[test]
fn the_settings_names_come_first_and_a_folder_in_them_must_match() {
    let tools =
        vec![("mine/wall".into(), Some(Tool::Clip)), ("sky_*".into(), None), ("Lava*".into(), Some(Tool::Liquid))];
    let options = Options { tools, ..Options::default() };
    let tools = ["mine/wall", "other/wall", "sky_blue", "hot/lava2", "clip"].map(|name| tool_of(name, &options));
    assert_eq!(tools, [Some(Tool::Clip), None, None, Some(Tool::Liquid), None]);
}

#[test]
fn one_ordinary_face_keeps_a_brush_solid() {
    for name in ["hint", "trigger", "*water", "sky1"] {
        assert_eq!(kinds_and_brushes(&read(world(&capped("wall", name)))), [(Kind::World, 1)], "{name}");
    }
    for name in ["hint", "trigger"] {
        assert_eq!(kinds_and_brushes(&read(world(&capped(name, "skip")))), [(Kind::World, 0)], "{name}");
    }
}

#[test]
fn touching_liquid_brushes_are_one_pool() {
    let row: String = (0..3).map(|index| block([index * 64, 0, 0], [index * 64 + 64, 64, 64], "*water")).collect();
    let apart = block([0, 256, 0], [64, 320, 64], "*water");
    let detail = entity("func_detail", &[], &(capped("liquids/calm", "common/nodraw") + &cube(PLAIN)));
    let level = read(world(&(row + &apart)) + &detail);
    let expected = [(Kind::World, 0), (Kind::Solid, 1), (Kind::Water, 3), (Kind::Water, 1), (Kind::Water, 1)];
    assert_eq!(kinds_and_brushes(&level), expected);
    assert_eq!(level.entities[4].keys.get("texture"), Some("liquids/calm"));
    assert_eq!((level.solids().count(), level.problems), (1, vec![]));
}

#[test]
fn a_fixed_entity_becomes_what_all_its_brushes_are() {
    for (class, texture, kind) in [
        ("func_water", "*water", Kind::Water),
        ("func_detail", "!lava", Kind::Water),
        ("func_ladder", "trigger", Kind::UnknownTrigger),
        ("func_climbable", "trigger", Kind::Solid),
        ("func_platform", "*water", Kind::Platform),
        ("func_illusionary", "*water", Kind::Illusion),
        ("trigger_once", "*teleport", Kind::Trigger),
    ] {
        let level = read(entity(class, &[], &block([0; 3], [64; 3], texture)));
        assert_eq!(kinds_and_brushes(&level), [(Kind::World, 0), (kind, 1)], "{class}");
    }
}

#[test]
fn the_sky_is_solid_but_takes_no_hook_or_wall_run() {
    let level = read(world(&capped("skies/day", "common/caulk")));
    let sky: Vec<_> = level.solids().map(|sky| (sky.flag("hookable"), sky.flag("runnable"))).collect();
    assert_eq!(sky, [(Some(false), Some(false))]);
}
