use freerun_map::{Level, Problem, limits};
use godot::classes::file_access::ModeFlags;
use godot::classes::{Engine, FileAccess};
use godot::prelude::*;

use super::scene::SceneBuilder;
use super::settings::FreerunMapSettings;

/// Builds a TrenchBroom `.map` while the game runs, just as the editor imports one.
///
/// Call it on the main thread. To load in the background, import the map and use
/// [method ResourceLoader.load_threaded_request].
///
/// [codeblock]
/// var level := FreerunMapBuilder.new().build("user://levels/tower.map")
/// if level != null:
///     add_child(level)
/// [/codeblock]
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct FreerunMapBuilder {
    /// If empty, the resource that the project setting `freerun/map/default_settings` names is used.
    #[var]
    settings: Option<Gd<FreerunMapSettings>>,
    problems: Vec<Problem>,
}

#[godot_api]
impl FreerunMapBuilder {
    /// Returns the level, not yet in the tree, or `null` if the file can't be read. Either way,
    /// [method get_problems] says what was wrong.
    #[func(gd_self)]
    fn build(mut this: Gd<Self>, path: GString) -> Option<Gd<Node3D>> {
        // Users' scenes run their own code while they are made, so nothing stays borrowed.
        let settings = this.bind().settings.clone();
        let settings = settings.map_or_else(FreerunMapSettings::project_default, Ok);
        let (root, problems) = match build_file(&path, settings) {
            Ok((root, problems)) => (Some(root), problems),
            Err(problem) => (None, vec![problem]),
        };
        if root.is_some() || !Engine::singleton().is_editor_hint() {
            // In the editor, the importer reports a failure, as an error.
            log_as_warnings(&path, &problems);
        }
        this.bind_mut().problems = problems;
        root
    }

    /// The last build's problems, each with a `severity` (`"warning"` or `"error"`), a `line` and a
    /// `message`.
    #[func]
    fn get_problems(&self) -> Array<VarDictionary> {
        let entry = |problem: &Problem| {
            vdict! { "severity" => problem.severity.name(), "line" => problem.line, "message" => problem.message.as_str() }
        };
        self.problems.iter().map(entry).collect()
    }
}

fn build_file(
    path: &GString,
    settings: Result<Gd<FreerunMapSettings>, String>,
) -> Result<(Gd<Node3D>, Vec<Problem>), Problem> {
    let bad_settings = |cause| Problem::error(1, format!("bad map settings: {cause}"));
    let settings = settings.map_err(bad_settings)?;
    let options = settings.bind().options().map_err(bad_settings)?;
    let level = Level::read(read(path)?.as_slice(), &options)?;
    let builder = SceneBuilder::new(&level, path, &settings.bind());
    Ok(builder.build())
}

fn read(path: &GString) -> Result<PackedByteArray, Problem> {
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(|| {
        let cause = godot::global::error_string(FileAccess::get_open_error().ord().into());
        Problem::error(1, format!("can't read the file: {cause}"))
    })?;
    let length = file.get_length();
    limits::check_file_size(length)?;
    Ok(file.get_buffer(length as i64))
}

fn log_as_warnings(path: &GString, problems: &[Problem]) {
    const MAX_LOGGED: usize = 20;
    for problem in problems.iter().take(MAX_LOGGED) {
        godot_warn!("{path}:{}: {}", problem.line, problem.message);
    }
    if problems.len() > MAX_LOGGED {
        godot_warn!("{path}: and {} more problems", problems.len() - MAX_LOGGED);
    }
}
