//! The zip that a user unpacks into a project.

mod demo;
mod inspect;
mod notices;
mod platform;
pub mod tools;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use freerun_harness::project::{self, ADDON};
use zip::write::SimpleFileOptions;

pub use self::demo::Demo;
pub use self::platform::{MINGW_TARGET, Platform};
use crate::extension::{self, Profile};
use crate::workspace::Workspace;

pub const FILE_NAME: &str = concat!("freerun-", env!("CARGO_PKG_VERSION"), ".zip");
const NOTICES: &str = "THIRD_PARTY_NOTICES.txt";

/// Library files, by their path within the addon.
type Libraries = BTreeMap<String, PathBuf>;

#[derive(clap::Args)]
pub struct Options {
    /// Pack the libraries in this folder, laid out like addons/freerun/bin, instead of building this machine's
    #[arg(long, value_name = "FOLDER")]
    libraries: Option<PathBuf>,
    /// Build for every platform whose tools are here, and say how to get the others
    #[arg(long, conflicts_with = "libraries")]
    all: bool,
    /// Also export the demo for this platform, into a zip of its own. May be repeated
    #[arg(long, value_name = "PLATFORM")]
    demo: Vec<Demo>,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let libraries = match &options.libraries {
        Some(folder) => prebuilt(&workspace.root, folder)?,
        None if options.all => build_all(workspace)?,
        None => build(workspace, Profile { release: true })?,
    };
    let dist = dist(workspace)?;
    let package = dist.join(FILE_NAME);
    write(workspace, &libraries, &package)?;
    eprintln!("Packed with {}", libraries.into_keys().collect::<Vec<_>>().join(", "));
    println!("{}", package.display());
    for demo in &options.demo {
        let zip = dist.join(demo.file_name());
        demo.write(workspace, &package, &zip)?;
        println!("{}", zip.display());
    }
    Ok(())
}

/// Builds the library of `platform` into `dist/libraries`, and prints its path.
pub fn library(workspace: &Workspace, platform: Platform) -> Result<()> {
    let built = platform.builder().with_context(|| format!("can't build for {platform}"))?.build(workspace)?;
    let folder = dist(workspace)?.join("libraries").join(platform.to_string());
    fs::create_dir_all(&folder)?;
    fs::copy(built, folder.join(platform.file_name()))?;
    println!("{}", folder.join(platform.file_name()).display());
    Ok(())
}

fn dist(workspace: &Workspace) -> Result<PathBuf> {
    let dist = workspace.root.join("dist");
    fs::create_dir_all(&dist)?;
    fs::write(dist.join(".gdignore"), "")?;
    Ok(dist)
}

/// Missing tools skip a platform. A build that fails is an error.
fn build_all(workspace: &Workspace) -> Result<Libraries> {
    let (mut libraries, mut notes) = (Libraries::new(), Vec::new());
    for platform in Platform::value_variants() {
        match platform.builder() {
            Ok(builder) => drop(libraries.insert(platform.library_in_addon(), builder.build(workspace)?)),
            Err(reason) => notes.push(format!("Skipped {platform}: {reason:#}.")),
        }
    }
    let own = extension::library_in_addon();
    if !libraries.contains_key(&own) {
        libraries.extend(build(workspace, Profile { release: true })?);
        notes.push(format!("warning: {own} is a plain build for this machine. It may not load on others."));
    }
    // Last, where the compiler's output can't bury them.
    notes.iter().for_each(|note| eprintln!("{note}"));
    Ok(libraries)
}

pub fn build(workspace: &Workspace, profile: Profile) -> Result<Libraries> {
    Ok([(extension::library_in_addon(), extension::compile(workspace, profile)?)].into())
}

/// Every library that `freerun.gdextension` names, from `folder`.
fn prebuilt(root: &Path, folder: &Path) -> Result<Libraries> {
    let manifest = fs::read_to_string(root.join(ADDON).join("freerun.gdextension"))?;
    let mut libraries = Libraries::new();
    for name in manifest.split('"').filter_map(|value| value.strip_prefix("bin/")) {
        let file = folder.join(name);
        ensure!(file.is_file(), "{} is missing, and freerun.gdextension names it", file.display());
        libraries.insert(format!("bin/{name}"), file);
    }
    Ok(libraries)
}

pub fn write(workspace: &Workspace, libraries: &Libraries, destination: &Path) -> Result<()> {
    let addon = workspace.root.join(ADDON);
    let mut files = libraries.clone();
    files.insert("LICENSE".to_owned(), workspace.root.join("LICENSE"));
    for file in project::files_where(&addon, &|path| *path != addon.join("bin"))? {
        files.insert(file.to_string_lossy().replace('\\', "/"), addon.join(file));
    }

    let staged = destination.with_extension("part");
    let mut zip = zip::ZipWriter::new(fs::File::create(&staged)?);
    let mut add = |name: &str, bytes: &[u8]| -> Result<()> {
        zip.start_file(format!("{ADDON}/{name}"), SimpleFileOptions::default())?;
        Ok(zip.write_all(bytes)?)
    };
    for (name, file) in &files {
        add(name, &fs::read(file).with_context(|| format!("can't read {}", file.display()))?)?;
    }
    add(NOTICES, notices::text(workspace)?.as_bytes())?;
    zip.finish()?;
    Ok(fs::rename(staged, destination)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_platforms_are_those_of_the_gdextension() {
        let manifest = fs::read_to_string(project::checkout().join(ADDON).join("freerun.gdextension")).unwrap();
        let named: Vec<_> = manifest.split('"').filter(|value| value.starts_with("bin/")).collect();
        let built: Vec<_> = Platform::value_variants().iter().map(|platform| platform.library_in_addon()).collect();
        assert_eq!(built, named);
    }

    #[test]
    fn a_package_of_prebuilt_libraries_needs_every_platform_that_the_workflow_builds() {
        let root = project::checkout();
        let folder = tempfile::tempdir().unwrap();
        let workflow = fs::read_to_string(root.join(".github/workflows/build.yml")).unwrap();
        for row in workflow.lines().filter(|line| line.contains("{ platform: ")) {
            assert!(prebuilt(&root, folder.path()).unwrap_err().to_string().contains("is missing"));
            let value = |key| row.split_once(key).unwrap().1.split(',').next().unwrap();
            let known = Platform::from_str(value("platform: "), false).unwrap();
            // The workflow builds for Windows on Windows.
            let targets = known.targets().join(",").replace(MINGW_TARGET, "x86_64-pc-windows-msvc");
            assert!(row.contains(&targets), "{row} does not install {targets}");
            let platform = folder.path().join(value("platform: "));
            fs::create_dir(&platform).unwrap();
            fs::write(platform.join(value("file: ")), "").unwrap();
        }
        assert!(prebuilt(&root, folder.path()).unwrap().contains_key(&extension::library_in_addon()));
    }
}
