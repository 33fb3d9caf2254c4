//! The licences of the crates compiled into the library.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::workspace::{self, Workspace};

const HEADING: &str = "\
The Freerun library contains the Rust standard library (MIT OR Apache-2.0, https://github.com/rust-lang/rust) and the
crates below, unmodified. Ship this file with any game that uses Freerun.

A Windows library that was built with MinGW also contains parts of the MinGW-w64 runtime, whose notices are in
COPYING.MinGW-w64-runtime.txt of its source (https://www.mingw-w64.org), and of libgcc, under the GCC Runtime Library Exception.
";
/// The MPL asks that recipients be told where the source and the licence are. gdext's crates hold no copy of it.
const MPL: &str = "MPL-2.0";
const MPL_NOTICE: &str = "\
These crates are covered by the Mozilla Public License 2.0, whose text is at https://mozilla.org/MPL/2.0/.
Their source code is available under that licence at the addresses listed above.
";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    repository: Option<String>,
    /// `None` for our own crates.
    source: Option<String>,
    manifest_path: PathBuf,
}

pub fn text(workspace: &Workspace) -> Result<String> {
    let mut tree = workspace.cargo();
    tree.args(["tree", "--package=freerun-godot", "--edges=normal,no-proc-macro", "--target=all", "--prefix=none"]);
    let linked = workspace::output(&mut tree)?;
    let metadata = workspace::output(workspace.cargo().args(["metadata", "--format-version=1"]))?;
    let mut packages = serde_json::from_str::<Metadata>(&metadata)?.packages;
    packages.retain(|package| {
        let id = [package.name.as_str(), &format!("v{}", package.version)];
        package.source.is_some() && linked.lines().any(|line| line.split(' ').take(2).eq(id))
    });

    let mut text = format!("{HEADING}\n");
    let mut users_by_licence = BTreeMap::<String, Vec<&str>>::new();
    for package @ Package { name, version, .. } in &packages {
        let licence = package.license.as_ref().with_context(|| format!("the crate {name} names no licence"))?;
        writeln!(text, "{name} {version}, {licence}, {}", package.repository.as_deref().unwrap_or("no repository"))?;
        for licence_text in package.licence_texts()? {
            users_by_licence.entry(licence_text).or_default().push(name);
        }
    }
    for (licence_text, mut users) in users_by_licence {
        users.dedup();
        write!(text, "\n{:-<80}\n{}\n\n{}\n", "", users.join(", "), licence_text.trim_end())?;
    }
    Ok(text)
}

impl Package {
    fn licence_texts(&self) -> Result<Vec<String>> {
        if self.license.as_deref() == Some(MPL) {
            return Ok(vec![MPL_NOTICE.to_owned()]);
        }
        let mut texts = Vec::new();
        for entry in fs::read_dir(self.manifest_path.with_file_name(""))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_uppercase();
            let stems = ["LICENSE", "LICENCE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE"];
            if entry.path().is_file() && stems.iter().any(|stem| name.starts_with(stem)) {
                texts.push(String::from_utf8_lossy(&fs::read(entry.path())?).replace('\r', ""));
            }
        }
        // A crate may leave its files out. The Apache licence names no holder, so its address is notice enough.
        if texts.is_empty() && self.license.as_deref().is_some_and(offers_apache) {
            texts.push("Used under the Apache License 2.0: https://www.apache.org/licenses/LICENSE-2.0".to_owned());
        }
        if texts.is_empty() {
            let source = fs::read_to_string(self.manifest_path.with_file_name("src/lib.rs")).unwrap_or_default();
            texts.extend(licence_header(&source));
        }
        ensure!(!texts.is_empty(), "the crate {} ships no licence text to put in the notices", self.name);
        Ok(texts)
    }
}

/// The comment at the top of a source file, if that is where a crate keeps its licence.
fn licence_header(source: &str) -> Option<String> {
    let (comment, _) = source.strip_prefix("/*")?.split_once("*/")?;
    let lines: Vec<_> = comment.lines().map(|line| line.trim_start_matches([' ', '*']).trim_end()).collect();
    Some(lines.join("\n").trim().to_owned()).filter(|text| text.contains("Copyright"))
}

fn offers_apache(expression: &str) -> bool {
    expression.split(" OR ").any(|choice| choice == "Apache-2.0")
}
