use std::path::{Path, PathBuf};

use godot::classes::file_dialog::{Access, FileMode};
use godot::classes::{
    EditorFileDialog, EditorImportPlugin, EditorInterface, EditorPlugin, GDScript, IEditorPlugin, ProjectSettings,
    Window,
};
use godot::prelude::*;
use godot::register::info::PropertyHint;

use super::exporter::FreerunMapExporter;
use super::game::project_game;
use super::importer;
use super::settings::DEFAULT_SETTINGS;

const MENU_ITEM: &str = "Freerun: Write TrenchBroom Game Configuration...";
const MOVE_IN_ITEM: &str = "Freerun: Move In from func_godot...";
const MOVE_IN_DIALOG: &str = "res://addons/freerun/editor/move_in/dialog.gd";

/// Godot starts an extension's editor plugins itself, so there is nothing to enable.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
pub struct FreerunMapPlugin {
    importer: Option<Gd<EditorImportPlugin>>,
    exporter: Option<Gd<FreerunMapExporter>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FreerunMapPlugin {
    fn enter_tree(&mut self) {
        declare_project_setting();
        let exporter = FreerunMapExporter::new_gd();
        let choose_folder = self.base().callable("_choose_folder");
        self.base_mut().add_export_plugin(&exporter);
        self.base_mut().add_tool_menu_item(MENU_ITEM, &choose_folder);
        let move_in = self.base().callable("_move_in");
        self.base_mut().add_tool_menu_item(MOVE_IN_ITEM, &move_in);
        self.exporter = Some(exporter);
        let importer = importer::add(&mut self.base_mut());
        self.importer = importer;
    }

    fn exit_tree(&mut self) {
        self.base_mut().remove_tool_menu_item(MENU_ITEM);
        self.base_mut().remove_tool_menu_item(MOVE_IN_ITEM);
        if let Some(importer) = self.importer.take() {
            self.base_mut().remove_import_plugin(&importer);
        }
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
    }
}

#[godot_api]
impl FreerunMapPlugin {
    #[func]
    fn _choose_folder(&mut self) {
        let mut dialog = EditorFileDialog::new_alloc();
        dialog.set_access(Access::FILESYSTEM);
        dialog.set_file_mode(FileMode::OPEN_DIR);
        dialog.set_title("Choose TrenchBroom's \"games\" Folder");
        if let Some(games) = usual_games_folder().filter(|games| games.is_dir()) {
            dialog.set_current_dir(&*games.to_string_lossy());
        }
        let discard = dialog.callable("queue_free");
        dialog.connect("dir_selected", &self.base().callable("_write_game"));
        dialog.connect("dir_selected", &discard.unbind(1));
        dialog.connect("canceled", &discard);
        self.base_mut().add_child(&dialog);
        dialog.popup_file_dialog();
    }

    #[func(gd_self)]
    fn _move_in(_this: Gd<Self>) {
        let script = try_load::<GDScript>(MOVE_IN_DIALOG).ok();
        let Some(dialog) = script.and_then(|mut script| script.instantiate(&[]).try_to::<Gd<Window>>().ok()) else {
            return godot_error!("{MOVE_IN_DIALOG} is missing. Copy the whole addon to that place.");
        };
        let mut editor = EditorInterface::singleton();
        let size = Vector2::new(760.0, 480.0) * editor.get_editor_scale();
        editor.popup_dialog_centered_ex(&dialog).minsize(size.to_vector2i()).done();
    }

    #[func]
    fn _write_game(&self, games: GString) {
        let written = project_game().and_then(|game| {
            let folder = Path::new(&games.to_string()).join(GString::from(&game.name).validate_filename().to_string());
            game.write(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
            Ok(folder)
        });
        match written {
            Ok(folder) => {
                let project = ProjectSettings::singleton().globalize_path("res://");
                let message = format!("Wrote {}. In TrenchBroom, set this game's path to {project}", folder.display());
                godot_print!("{message}");
                if let Some(mut toaster) = EditorInterface::singleton().get_editor_toaster() {
                    toaster.push_toast(&message);
                }
            }
            Err(cause) => godot_error!("Can't write the TrenchBroom game configuration: {cause}"),
        }
    }
}

fn declare_project_setting() {
    let mut project = ProjectSettings::singleton();
    if !project.has_setting(DEFAULT_SETTINGS) {
        project.set_setting(DEFAULT_SETTINGS, &"".to_variant());
    }
    project.set_initial_value(DEFAULT_SETTINGS, &"".to_variant());
    project.set_as_basic(DEFAULT_SETTINGS, true);
    let info = vdict! {
        "name" => DEFAULT_SETTINGS,
        "type" => VariantType::STRING.ord(),
        "hint" => PropertyHint::FILE.ord(),
        "hint_string" => "*.tres,*.res",
    };
    project.add_property_info(&info);
}

fn usual_games_folder() -> Option<PathBuf> {
    let (variable, below) = match std::env::consts::OS {
        "windows" => ("APPDATA", "TrenchBroom/games"),
        "macos" => ("HOME", "Library/Application Support/TrenchBroom/games"),
        _ => ("HOME", ".TrenchBroom/games"),
    };
    Some(PathBuf::from(std::env::var_os(variable)?).join(below))
}
