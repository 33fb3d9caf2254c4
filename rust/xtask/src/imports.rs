//! Finds import circles among a crate's files.
//!
//! A file imports another if it names an item that the other defines, in a `use` or in any other path. A re-export is
//! followed to the file that defines the name, and is not itself an import unless its own file uses the name.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use freerun_harness::project;

use crate::tokens::tokenize;

/// A module or an item, as the names that lead to it from the crate's root.
type ItemPath = Vec<String>;

/// Fails if any files in these `folders` of the `source` folder import each other, directly or round a loop.
pub fn check(source: &Path, folders: &[&str]) -> Result<()> {
    let mut files = BTreeMap::new();
    for file in project::files(source)?.iter().filter(|file| file.extension().is_some_and(|end| end == "rs")) {
        files.insert(file.to_string_lossy().replace('\\', "/"), fs::read_to_string(source.join(file))?);
    }
    let circles = circles(&files, folders);
    ensure!(circles.is_empty(), "import circles in {}:\n  {}", source.display(), circles.join("\n  "));
    Ok(())
}

/// The shortest circle through each file that is on one. `files` maps each file's name to its text.
fn circles(files: &BTreeMap<String, String>, folders: &[&str]) -> Vec<String> {
    let modules = Modules(files.iter().map(|(file, text)| (module_path(file), Module::read(file, text))).collect());
    let is_checked = |file: &str| file.split_once('/').is_some_and(|(folder, _)| folders.contains(&folder));
    let mut imports = BTreeMap::new();
    for (path, module) in modules.0.iter().filter(|(_, module)| is_checked(&module.file)) {
        let files = module.imports.iter().filter_map(|import| modules.resolve(path, import, 0));
        let files = files.map(|found| modules.0[&found].file.as_str()).filter(|&file| file != module.file);
        imports.insert(module.file.as_str(), files.collect::<BTreeSet<_>>());
    }
    let circles: BTreeSet<_> = imports.keys().filter_map(|file| shortest_circle(&imports, file)).collect();
    circles.iter().map(|circle| format!("{} -> {}", circle.join(" -> "), circle[0])).collect()
}

/// A breadth-first search from `start` back to it. The circle is given from its first file in name order.
fn shortest_circle<'a>(imports: &BTreeMap<&'a str, BTreeSet<&'a str>>, start: &'a str) -> Option<Vec<&'a str>> {
    let (mut paths, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(mut path) = paths.pop_front() {
        for &next in imports.get(path.last()?).into_iter().flatten() {
            if next == start {
                let first = (0..path.len()).min_by_key(|&index| path[index])?;
                path.rotate_left(first);
                return Some(path);
            }
            if seen.insert(next) {
                paths.push_back([&path[..], &[next]].concat());
            }
        }
    }
    None
}

fn module_path(file: &str) -> ItemPath {
    file.trim_end_matches(".rs").split('/').filter(|name| !["mod", "lib"].contains(name)).map(str::to_owned).collect()
}

#[derive(Default)]
struct Module {
    file: String,
    /// Each path as it is written.
    imports: Vec<ItemPath>,
    /// What each `use` brings into scope, by its name here.
    names: BTreeMap<String, ItemPath>,
    /// The modules of `use module::*`.
    globs: Vec<ItemPath>,
    /// The names that follow `struct`, `fn` and the like.
    defined: BTreeSet<String>,
}

impl Module {
    fn read(file: &str, text: &str) -> Self {
        const DEFINERS: [&str; 7] = ["struct", "enum", "trait", "type", "fn", "const", "static"];
        let mut module = Self { file: file.to_owned(), ..Self::default() };
        let tokens = tokenize(text);
        let (mut rest, mut previous) = (&tokens[..], "");
        while let [token, after @ ..] = rest {
            rest = after;
            if *token == "use" && rest.first() != Some(&"<") {
                module.read_use(&mut rest, Vec::new(), ["pub", ")"].contains(&previous));
            } else if DEFINERS.contains(&previous) {
                module.defined.insert((*token).to_owned());
            } else if !["mod", ".", "::"].contains(&previous) {
                let mut path = vec![(*token).to_owned()];
                while let ["::", name, after @ ..] = rest {
                    path.push((*name).to_owned());
                    rest = after;
                }
                // A lone word in lower case is a variable or a call, and only a call can name an item.
                if path.len() > 1 || token.starts_with(char::is_uppercase) || matches!(rest, ["(" | "!", ..]) {
                    module.imports.push(path);
                }
            }
            previous = token;
        }
        module
    }

    /// Reads one `use` tree, whose paths all begin with `path`.
    fn read_use(&mut self, rest: &mut &[&str], mut path: ItemPath, is_reexport: bool) {
        let mut alias = None;
        while let Some(&token) = rest.first().filter(|token| ![",", "}", ";"].contains(token)) {
            *rest = &rest[1..];
            match token {
                "{" => loop {
                    if rest.first() != Some(&"}") {
                        self.read_use(rest, path.clone(), is_reexport);
                    }
                    if rest.split_off_first() != Some(&",") {
                        return;
                    }
                },
                "as" => alias = rest.split_off_first().map(|name| (*name).to_owned()),
                "::" | "self" => {}
                name => path.push(name.to_owned()),
            }
        }
        if path.pop_if(|last| last == "*").is_some() {
            self.globs.push(path.clone());
        } else if let Some(name) = alias.or(path.last().cloned()) {
            self.names.insert(name, path.clone());
        }
        if !is_reexport {
            self.imports.push(path);
        }
    }
}

struct Modules(BTreeMap<ItemPath, Module>);

impl Modules {
    /// The module that defines what `path` names in the module `from`. `None` for another crate's items.
    fn resolve(&self, from: &[String], path: &[String], depth: usize) -> Option<ItemPath> {
        // Glob imports may lead round in a circle.
        const MAX_DEPTH: usize = 8;
        let mut at = from.to_vec();
        for (index, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                "self" => {}
                _ if self.0.contains_key(&[&at[..], std::slice::from_ref(name)].concat()) => at.push(name.clone()),
                _ => {
                    let module = self.0.get(&at).filter(|_| depth < MAX_DEPTH)?;
                    let through = |prefix: &[String], rest| self.resolve(&at, &[prefix, rest].concat(), depth + 1);
                    if let Some(target) = module.names.get(name).filter(|target| target.len() > 1) {
                        return through(target, &path[index + 1..]);
                    }
                    let defines = |found: &ItemPath| self.0[found].defined.contains(name);
                    let mut globbed = module.globs.iter().filter_map(|glob| through(glob, &path[index..]));
                    let globbed = globbed.find(defines).filter(|_| !module.defined.contains(name));
                    return globbed.or((index > 0).then(|| at.clone()));
                }
            }
        }
        self.0.contains_key(&at).then_some(at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn circles_in(files: &[(&str, &str)]) -> Vec<String> {
        let files = [("lib.rs", "")].iter().chain(files).map(|&(file, text)| (file.to_owned(), text.to_owned()));
        circles(&files.collect(), &["menu", "player"])
    }

    #[test]
    fn a_circle_fails_the_check_until_it_is_untied() {
        let source = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| fs::write(source.path().join("menu").join(file), text).unwrap();
        fs::create_dir(source.path().join("menu")).unwrap();
        write("a.rs", "use super::b::B; pub struct A;");
        write("b.rs", "use super::{a::{self, A as First}, };");
        let error = check(source.path(), &["menu"]).unwrap_err().to_string();
        assert!(error.contains("menu/a.rs -> menu/b.rs -> menu/a.rs"), "{error}");
        assert!(check(source.path(), &["player"]).is_ok());
        write("b.rs", "pub(super) struct B; // use super::a::A;");
        assert!(check(source.path(), &["menu"]).is_ok());
    }

    #[test]
    fn reexports_and_paths_in_code_lead_to_the_defining_file() {
        for reexport in ["pub use board::Board;", "pub(crate) use self::board::*;"] {
            let found = circles_in(&[
                ("menu/mod.rs", reexport),
                ("menu/board.rs", "pub struct Board; fn f() { crate::player::api::call() }"),
                ("player/api.rs", "use super::Player;"),
                ("player/mod.rs", "mod api; use crate::menu::Board; pub struct Player;"),
            ]);
            assert_eq!(found, ["menu/board.rs -> player/api.rs -> player/mod.rs -> menu/board.rs"]);
        }
    }

    #[test]
    fn a_reexport_is_an_import_only_where_its_file_uses_the_name() {
        let with = |text| circles_in(&[("menu/mod.rs", text), ("menu/row.rs", "use super::WIDTH; pub struct Row;")]);
        assert!(with("mod row; pub use row::Row; const WIDTH: u8 = 1; fn f(row: u8) {}").is_empty());
        assert_eq!(with("mod row; pub use row::Row; fn f(_: Row) {}"), ["menu/mod.rs -> menu/row.rs -> menu/mod.rs"]);
    }
}
