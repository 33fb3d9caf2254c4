//! Puts GUT, the GDScript test framework, into the project. It is never committed.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use freerun_harness::project;

use crate::download;
use crate::engine::Engine;
use crate::workspace::{self, Workspace};

/// GUT 9.N is made for Godot 4.N. These are the first N that Freerun supports, and the last with a known release.
const MINORS: RangeInclusive<u32> = 6..=7;
const RELEASES: &str = "https://github.com/bitwes/Gut/archive/refs/tags";
pub const ADDON: &str = "addons/gut";

/// Copies GUT to `addons/gut` from `$GUT_DIR`, the cache or its upstream release, unless it is there already.
pub fn install(workspace: &Workspace, engine: &Engine) -> Result<()> {
    install_from(workspace, workspace::path_from_env("GUT_DIR").as_deref(), RELEASES, engine.minor())
}

fn install_from(workspace: &Workspace, named: Option<&Path>, releases: &str, godot_minor: u32) -> Result<()> {
    let destination = workspace.root.join(ADDON);
    let present = version(&destination, godot_minor).ok();
    let source = match named {
        Some(folder) if folder.join(ADDON).is_dir() => folder.join(ADDON),
        Some(folder) => folder.to_owned(),
        None if present.is_some() => return Ok(()),
        None => cached(&workspace.cache, releases, godot_minor)?,
    };
    let wanted = version(&source, godot_minor)
        .with_context(|| format!("Set GUT_DIR to the addons/gut folder of GUT {}", release_for(godot_minor)))?;
    if present != Some(wanted) {
        let staging = tempfile::Builder::new().tempdir_in(&workspace.root)?;
        project::copy_folder(&source, &staging.path().join("gut"))?;
        if destination.exists() {
            fs::remove_dir_all(&destination)?;
        }
        fs::rename(staging.path().join("gut"), destination)?;
    }
    Ok(())
}

fn release_for(godot_minor: u32) -> String {
    format!("9.{}.0", godot_minor.clamp(*MINORS.start(), *MINORS.end()))
}

fn cached(cache: &Path, releases: &str, godot_minor: u32) -> Result<PathBuf> {
    let release = release_for(godot_minor);
    let folder = cache.join(format!("gut-{release}")).join(ADDON);
    if version(&folder, godot_minor).is_ok() {
        return Ok(folder);
    }
    let _lock = workspace::lock(cache)?;
    let url = format!("{releases}/v{release}.zip");
    let inner = format!("Gut-{release}/{ADDON}");
    match download::file(&url).and_then(|zip| download::unpack(zip, &inner, "gut_cmdln.gd", &folder)) {
        Ok(()) => Ok(folder),
        Err(error) => bail!("{error:#}. Get GUT {release} and set GUT_DIR to its addons/gut folder"),
    }
}

/// The version of the GUT in `folder`, if it is one that this Godot can run.
fn version(folder: &Path, godot_minor: u32) -> Result<String> {
    let config = fs::read_to_string(folder.join("plugin.cfg")).ok().filter(|_| folder.join("gut_cmdln.gd").is_file());
    let config = config.with_context(|| format!("{} does not hold GUT", folder.display()))?;
    let version = config.lines().find_map(|line| line.strip_prefix("version=")).unwrap_or("").trim_matches('"');
    let minor = version.strip_prefix("9.").and_then(|rest| rest.split('.').next()?.parse().ok());
    ensure!(
        minor.is_some_and(|minor| (*MINORS.start()..=godot_minor).contains(&minor)),
        "{} holds GUT {version}",
        folder.display()
    );
    Ok(version.to_owned())
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;
    use crate::loopback::{cut_short, serve, whole, zip};

    fn workspace(folder: &TempDir, name: &str) -> Workspace {
        let root = folder.path().join(name);
        fs::create_dir_all(root.join("addons")).unwrap();
        Workspace { target: root.join("target"), cache: folder.path().join("cache"), root }
    }

    /// Only the two files by which we recognise a release.
    fn release(respond: fn(&[u8]) -> Vec<u8>) -> String {
        let config = ("Gut-9.6.0/addons/gut/plugin.cfg", "version=\"9.6.0\"");
        serve(vec![("/v9.6.0.zip".to_owned(), respond(&zip(&[config, ("Gut-9.6.0/addons/gut/gut_cmdln.gd", "")])))])
    }

    fn installed(workspace: &Workspace) -> Option<String> {
        version(&workspace.root.join(ADDON), u32::MAX).ok()
    }

    #[test]
    fn a_download_serves_later_checkouts_from_the_cache() {
        let folder = tempfile::tempdir().unwrap();
        for (name, server) in [("first", release(whole)), ("second", serve(vec![]))] {
            let workspace = workspace(&folder, name);
            install_from(&workspace, None, &server, 6).unwrap();
            assert_eq!(installed(&workspace).as_deref(), Some("9.6.0"));
        }
    }

    #[test]
    fn a_failed_download_gives_the_remedy() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = workspace(&folder, "checkout");
        for (server, reason) in [(serve(vec![]), "404"), (release(cut_short), "broke off")] {
            let error = install_from(&workspace, None, &server, 6).unwrap_err().to_string();
            assert!(error.contains(reason) && error.contains("set GUT_DIR"), "{error}");
            assert_eq!(installed(&workspace), None);
        }
    }

    #[test]
    fn a_named_folder_wins_unless_it_is_the_wrong_version() {
        let folder = tempfile::tempdir().unwrap();
        let (workspace, named) = (workspace(&folder, "checkout"), folder.path().join("Gut"));
        let server = release(whole);
        install_from(&workspace, None, &server, 6).unwrap();
        project::copy_folder(&workspace.root.join(ADDON), &named.join(ADDON)).unwrap();

        fs::write(named.join(ADDON).join("plugin.cfg"), "version=\"9.3.0\"").unwrap();
        assert!(format!("{:#}", install_from(&workspace, Some(&named), &server, 6).unwrap_err()).contains("GUT 9.3.0"));
        assert_eq!(installed(&workspace).as_deref(), Some("9.6.0"));

        fs::write(named.join(ADDON).join("plugin.cfg"), "version=\"9.6.1\"").unwrap();
        install_from(&workspace, Some(&named), &server, 6).unwrap();
        assert_eq!(installed(&workspace).as_deref(), Some("9.6.1"));
    }

    #[test]
    fn a_later_gut_is_taken_only_with_its_godot() {
        let folder = tempfile::tempdir().unwrap();
        let config = ("Gut-9.7.0/addons/gut/plugin.cfg", "version=\"9.7.0\"");
        let release = whole(&zip(&[config, ("Gut-9.7.0/addons/gut/gut_cmdln.gd", "")]));
        let workspace = workspace(&folder, "checkout");
        install_from(&workspace, None, &serve(vec![("/v9.7.0.zip".to_owned(), release)]), 8).unwrap();
        assert_eq!(installed(&workspace).as_deref(), Some("9.7.0"));
        assert!(version(&workspace.root.join(ADDON), 6).is_err());
    }
}
