//! Finds a texture's files. A map's text is only ever compared with folder listings, and never
//! becomes part of a path, so it can't lead outside the texture folders.

use std::collections::{BTreeMap, HashMap};

use godot::classes::{DirAccess, ResourceLoader};
use godot::prelude::*;

/// A folder's entries, by their names in lower case. Folders' names end in `/`.
type Listing = BTreeMap<String, String>;

pub struct TextureFolders {
    roots: Vec<String>,
    listings: HashMap<String, Listing>,
}

impl TextureFolders {
    pub fn new(folders: &[GString], map: &GString) -> Self {
        let resolve = |folder: &GString| {
            let folder = if folder.is_relative_path() { map.get_base_dir().path_join(folder) } else { folder.clone() };
            let folder = folder.simplify_path().to_string();
            if folder.ends_with('/') { folder } else { folder + "/" }
        };
        let mut roots: Vec<_> = folders.iter().filter(|folder| !folder.is_empty()).map(resolve).collect();
        roots.dedup();
        Self { roots, listings: HashMap::new() }
    }

    pub fn add(&mut self, root: Option<String>) {
        self.roots.extend(root);
    }

    pub fn in_project(&self) -> Vec<String> {
        self.roots.iter().filter(|root| is_in_project(root)).cloned().collect()
    }

    pub fn searched(&self) -> String {
        if self.roots.is_empty() { "no folder".into() } else { self.roots.join(" or ") }
    }

    /// The first file of that name, in any letter case, with one of the extensions.
    pub fn find(&mut self, name: &str, extensions: &[&str]) -> Option<String> {
        let name = name.to_lowercase().replace('\\', "/");
        // Windows forbids the `*` of Quake's liquids in a file name, so tools drop it or write `#`.
        let spellings = [name.clone(), name.replace('*', ""), name.replace('*', "#")];
        for root in self.roots.clone() {
            for spelling in &spellings {
                for extension in extensions {
                    if let Some(path) = self.descend(&root, &format!("{spelling}.{extension}")) {
                        return Some(path);
                    }
                }
            }
        }
        None
    }

    /// The file of that name, in any letter case, that is least deep in the folders.
    pub fn find_file(&mut self, name: &str) -> Option<String> {
        let name = name.to_lowercase();
        self.search(|listing| listing.get(&name))
    }

    /// `test` is given names in lower case.
    pub fn has_file(&mut self, test: impl Fn(&str) -> bool) -> bool {
        self.search(|listing| listing.keys().find(|name| test(name))).is_some()
    }

    /// Breadth first, until `choose` takes one of a folder's entries.
    fn search(&mut self, choose: impl Fn(&Listing) -> Option<&String>) -> Option<String> {
        /// Links can make folders hold themselves.
        const MAX_FOLDERS: usize = 4096;
        let mut folders = self.roots.clone();
        for index in 0..MAX_FOLDERS {
            let folder = folders.get(index)?.clone();
            let listing = self.listings.entry(folder.clone()).or_insert_with(|| list(&folder));
            if let Some(name) = choose(listing) {
                return Some(folder + name);
            }
            folders.extend(listing.values().filter(|name| name.ends_with('/')).map(|name| folder.clone() + name));
        }
        None
    }

    fn descend(&mut self, root: &str, relative: &str) -> Option<String> {
        let mut path = root.to_owned();
        for part in relative.split_inclusive('/') {
            let listing = self.listings.entry(path.clone()).or_insert_with(|| list(&path));
            path += listing.get(part)?;
        }
        Some(path)
    }
}

pub fn is_in_project(path: &str) -> bool {
    path.starts_with("res://")
}

fn list(folder: &str) -> Listing {
    let mut entries = Vec::new();
    if let Some(directory) = DirAccess::open(folder) {
        if is_in_project(folder) {
            // An exported game holds its resources under other file names.
            entries
                .extend(ResourceLoader::singleton().list_directory(folder).as_slice().iter().map(GString::to_string));
        }
        entries.extend(directory.get_files().as_slice().iter().map(GString::to_string));
        entries.extend(directory.get_directories().as_slice().iter().map(|name| format!("{name}/")));
    }
    entries.into_iter().filter(|name| !name.starts_with('.')).map(|name| (name.to_lowercase(), name)).collect()
}
