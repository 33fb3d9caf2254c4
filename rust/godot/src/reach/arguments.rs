//! Reads the open scene into the command's arguments.

use freerun_core::abilities::Abilities;
use freerun_core::tuning::Tuning;
use freerun_map::Space;
use godot::classes::{ConfigFile, EditorInterface, ProjectSettings, XrOrigin3D};
use godot::global::Error;
use godot::prelude::*;

use super::settings;
use crate::hands::FreerunGrapple;
use crate::player::{FreerunPlayer, FreerunTuning};
use crate::support::descendant;

const IMPORTER: &str = "freerun.map";
const DEFAULT_MAP_SETTINGS: &str = "freerun/map/default_settings";

/// Every node from `root` down, in the order of the tree.
fn nodes_below(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let below = root.find_children_ex("*").owned(false).done();
    [root.clone()].into_iter().chain(below.iter_shared()).collect()
}

fn selection() -> Vec<Gd<Node>> {
    let selection = EditorInterface::singleton().get_selection();
    selection.map(|selection| selection.get_selected_nodes().iter_shared().collect()).unwrap_or_default()
}

/// The map that is selected, or else the scene's first.
pub fn find_level(root: &Gd<Node>) -> Result<Gd<Node3D>, String> {
    let selected = selection().into_iter().flat_map(|node| std::iter::successors(Some(node), |node| node.get_parent()));
    let is_map = |node: &Gd<Node>| node.get_scene_file_path().get_extension().to_lower() == "map";
    let level = selected.chain(nodes_below(root)).filter(is_map).find_map(|node| node.try_cast().ok());
    level.ok_or_else(|| "this scene has no .map in it".into())
}

pub fn for_scene(root: &Gd<Node>, level: &Gd<Node3D>) -> Result<Vec<String>, String> {
    let (project, map) = (ProjectSettings::singleton(), level.get_scene_file_path());
    let mut arguments = vec!["reach".into(), "--json".into()];
    arguments.push(format!("--units-per-metre={}", units_per_metre(&map)? / f64::from(scale_of(level)?)));
    arguments.push(format!("--tick-rate={}", project.get_setting("physics/common/physics_ticks_per_second")));
    arguments.extend(settings::seconds().map(|seconds| format!("--time={seconds}")));
    arguments.extend(goals(level).into_iter().map(|name| format!("--goal={name}")));

    let player = descendant::<FreerunPlayer>(root);
    let gravity: f32 = project.get_setting("physics/3d/default_gravity").try_to_relaxed().unwrap_or(9.8);
    arguments.push(format!("--gravity={}", gravity * player.as_ref().map_or(1.0, |it| it.get_gravity_scale())));
    match player {
        Some(player) => arguments.extend(for_player(&player.upcast())),
        None => godot_print!("Reach: this scene has no FreerunPlayer, so the default one is used."),
    }
    arguments.extend(["--".into(), project.globalize_path(&map).to_string()]);
    Ok(arguments)
}

/// By the map's own settings, or else the project's.
fn units_per_metre(map: &GString) -> Result<f64, String> {
    let mut import = ConfigFile::new_gd();
    let is_loaded = import.load(&format!("{map}.import")) == Error::OK;
    let text = |section, key| import.get_value_ex(section, key).default(&"".to_variant()).done().to_string();
    if !is_loaded || text("remap", "importer") != IMPORTER {
        return Err(format!("{map} is not imported as a Freerun Level"));
    }
    let paths =
        [text("params", "settings"), ProjectSettings::singleton().get_setting(DEFAULT_MAP_SETTINGS).to_string()];
    let Some(path) = paths.iter().find(|path| !path.is_empty()) else { return Ok(Space::default().units_per_metre) };
    let units = try_load::<Resource>(path).ok().and_then(|settings| settings.get("units_per_metre").try_to().ok());
    units.ok_or_else(|| format!("{path} is not a FreerunMapSettings resource"))
}

/// A level may be moved, turned about the vertical and scaled evenly. None of that changes which way is down.
fn scale_of(level: &Gd<Node3D>) -> Result<f32, String> {
    let basis = level.get_global_basis();
    let (across, scale) = (basis.col_a(), basis.col_b().y);
    let wanted = Basis::from_axis_angle(Vector3::UP, (-across.z).atan2(across.x)) * scale;
    let is_even = basis.rows.iter().zip(wanted.rows).all(|(row, wanted)| row.distance_to(wanted) < 1e-3 * scale);
    is_even.then_some(scale).ok_or_else(|| format!("\"{}\" is tilted, mirrored or scaled unevenly", level.get_name()))
}

/// The project's goals that this level has, and whichever of its named entities are selected.
fn goals(level: &Gd<Node3D>) -> Vec<String> {
    let key = |node: &Gd<Node>, key: &str| node.has_meta(key).then(|| node.get_meta(key).to_string());
    let entities = nodes_below(&level.clone().upcast());
    let is_called =
        |node, name: &String| ["targetname", "classname"].iter().any(|it| key(node, it).as_ref() == Some(name));
    let mut goals = settings::goals();
    goals.retain(|name| entities.iter().any(|node| is_called(node, name)));
    goals.extend(selection().iter().filter(|node| entities.contains(node)).filter_map(|node| key(node, "targetname")));
    goals
}

fn for_player(player: &Gd<Node>) -> Vec<String> {
    let mut arguments = Vec::new();
    if let Ok(tuning) = player.get("tuning").try_to::<Gd<FreerunTuning>>() {
        // A value that is out of range is left at its default, as it is in play.
        let mut usable = Tuning::DEFAULT;
        usable.adopt(&tuning.bind().values(), |warning| godot_warn!("Reach: {warning}"));
        let changed = Tuning::FIELDS.iter().filter(|field| (field.get)(&usable) != (field.get)(&Tuning::DEFAULT));
        arguments.extend(changed.map(|field| format!("--set={}={}", field.name, (field.get)(&usable))));
    }
    arguments.extend(Abilities::NAMES.iter().map(|&name| format!("--set={name}={}", player.get(name))));
    let mut grapples = nodes_below(player).into_iter().filter_map(|node| node.try_cast::<FreerunGrapple>().ok());
    if !grapples.any(|grapple| grapple.bind().enabled) {
        arguments.push("--no-grapples".into());
    }
    arguments
        .extend(descendant::<XrOrigin3D>(player).map(|origin| format!("--world-scale={}", origin.get_world_scale())));
    arguments
}
