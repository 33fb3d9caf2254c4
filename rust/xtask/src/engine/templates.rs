//! Godot's release export templates.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Engine, official};
use crate::workspace;

pub const LINUX: &str = "linux_release.x86_64";
pub const WINDOWS: &str = "windows_release_x86_64.exe";
const EDITORS_WAY: &str = "Editor > Manage Export Templates";

/// The template `name` for `engine`: Debian's, the editor's own, or the one in the cache.
pub fn find(engine: &Engine, name: &str) -> Result<PathBuf> {
    find_in(&workspace::cache()?, dirs::data_dir().as_deref(), engine, name)
}

pub(super) fn find_in(cache: &Path, user_data: Option<&Path>, engine: &Engine, name: &str) -> Result<PathBuf> {
    let debian = (name == LINUX).then(|| engine.program.with_file_name("godot-template-release"));
    let editors = user_data.map(|data| data.join("godot/export_templates").join(release(engine)).join(name));
    let mut places = debian.into_iter().chain(editors).chain([folder(cache, engine).join(name)]);
    places.find(|template| template.is_file()).with_context(|| {
        format!("there is no export template {name}. Run `cargo xtask godot --templates`, or use {EDITORS_WAY}")
    })
}

/// Puts the official templates for Linux and Windows in `cache`, unless both can be found already.
pub fn obtain(cache: &Path, engine: &Engine) -> Result<()> {
    let _lock = workspace::lock(cache)?;
    if [LINUX, WINDOWS].iter().all(|name| find(engine, name).is_ok()) {
        return Ok(());
    }
    install(cache, official::RELEASES, engine).with_context(|| format!("install the templates with {EDITORS_WAY}"))
}

pub(super) fn install(cache: &Path, releases: &str, engine: &Engine) -> Result<()> {
    let tag = official::TAG;
    ensure!(release(engine) == tag.replace('-', "."), "this Godot is {}, not {tag}", engine.version);
    let archive = official::download(releases, &format!("Godot_v{tag}_export_templates.tpz"))?;
    let mut archive = zip::ZipArchive::new(archive).context("can't unpack the download")?;
    let folder = folder(cache, engine);
    fs::create_dir_all(&folder)?;
    for name in [LINUX, WINDOWS] {
        let mut template =
            archive.by_name(&format!("templates/{name}")).with_context(|| format!("the download holds no {name}"))?;
        let staged = folder.join("part");
        io::copy(&mut template, &mut File::create(&staged)?)?;
        fs::rename(staged, folder.join(name))?;
    }
    Ok(())
}

fn folder(cache: &Path, engine: &Engine) -> PathBuf {
    cache.join(format!("templates-{}", release(engine)))
}

/// Such as `4.6.3.stable`. A template suits only its own release.
fn release(engine: &Engine) -> &str {
    engine.version.split_inclusive("stable").next().unwrap_or("")
}
