//! The project as TrenchBroom should see it.

use std::collections::HashMap;

use freerun_map::trenchbroom::Game;
use godot::classes::{DirAccess, EditorFileSystemDirectory, EditorInterface, ProjectSettings};
use godot::prelude::*;

use super::settings::FreerunMapSettings;
use super::texture_folders::TextureFolders;
use super::wads::PALETTE_FILE;

/// By the project's default map settings.
pub fn project_game() -> Result<Game, String> {
    let settings = FreerunMapSettings::project_default()?;
    let (options, folders) = (settings.bind().options()?, settings.bind().texture_folders.to_vec());
    let name = ProjectSettings::singleton().get_setting("application/config/name").to_string();
    let mut all_folders = TextureFolders::new(&folders, &"res://level.map".into());
    let root = texture_root(&folders).or_else(|| all_folders.in_project().last().cloned());
    let in_game = |path: String| Some(path.strip_prefix("res://")?.trim_end_matches('/').to_owned());
    let plain = Game::default();
    all_folders.add(root.clone());
    Ok(Game {
        name: if name.trim_matches(['.', ' ']).is_empty() { plain.name } else { name },
        textures: root.and_then(in_game).unwrap_or(plain.textures),
        has_wads: all_folders.has_file(|name| name.ends_with(".wad")),
        palette: all_folders.find_file(PALETTE_FILE).and_then(in_game),
        options,
        classes: FreerunMapSettings::describe_classes(&settings),
    })
}

/// TrenchBroom takes one folder. This is the one with images that serves the most maps, since some lie beside a map.
fn texture_root(folders: &[GString]) -> Option<String> {
    let mut maps = vec![GString::from("res://level.map")];
    let project = EditorInterface::singleton().get_resource_filesystem()?.get_filesystem()?;
    find_maps(&project, &mut maps);
    let mut votes = HashMap::<String, usize>::new();
    let mut has_images = HashMap::new();
    for map in maps {
        let roots = TextureFolders::new(folders, &map).in_project();
        let is_stocked = |root: &String| *has_images.entry(root.clone()).or_insert_with(|| holds_images(root));
        if let Some(root) = roots.into_iter().find(is_stocked) {
            *votes.entry(root).or_default() += 1;
        }
    }
    votes.into_iter().max_by_key(|(root, count)| (*count, std::cmp::Reverse(root.clone()))).map(|(root, _)| root)
}

fn holds_images(root: &str) -> bool {
    let is_image = |name: &str| {
        let extension = name.rsplit('.').next().unwrap_or_default();
        extension == "wad" || freerun_map::Texture::IMAGE_EXTENSIONS.contains(&extension)
    };
    DirAccess::dir_exists_absolute(root) && TextureFolders::new(&[root.into()], &GString::new()).has_file(is_image)
}

fn find_maps(folder: &Gd<EditorFileSystemDirectory>, maps: &mut Vec<GString>) {
    let files = (0..folder.get_file_count()).map(|index| folder.get_file_path(index));
    maps.extend(files.filter(|path| path.get_extension().to_lower() == "map"));
    for below in (0..folder.get_subdir_count()).filter_map(|index| folder.clone().get_subdir(index)) {
        find_maps(&below, maps);
    }
}
