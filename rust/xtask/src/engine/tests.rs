//! Finding and installing Godot, against a loopback server whose Godot is a script that prints a version.

use std::cell::Cell;
use std::fs;
use std::io::Cursor;
use std::os::unix::fs::PermissionsExt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use freerun_harness::project;
use tempfile::TempDir;

use super::official::{Build, TAG};
use super::*;
use crate::download::sha512;
use crate::loopback::{cut_short, head, serve, whole, zip};

const VERSION: &str = "4.6.3.stable.official.abc";
const NO_FALLBACK: Option<fn(&Path) -> Result<()>> = None;

/// Tests take turns: Linux won't run a script while a process forked by another thread still has it open for writing.
fn cache() -> (TempDir, MutexGuard<'static, ()>) {
    static TURN: Mutex<()> = Mutex::new(());
    (tempfile::tempdir().unwrap(), TURN.lock().unwrap_or_else(PoisonError::into_inner))
}

fn script(version: &str) -> String {
    format!("#!/bin/sh\necho {version}\n")
}

fn fake_godot(path: PathBuf, version: &str) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, script(version)).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

fn good_archive() -> Vec<u8> {
    zip(&[(&Build::for_this_machine().unwrap().program, &script(VERSION))])
}

fn sums_of(archive: &[u8]) -> Vec<u8> {
    let name = Build::for_this_machine().unwrap().archive;
    whole(format!("0123  {name}.other\n{}  {name}\n", sha512(Cursor::new(archive)).unwrap()).as_bytes())
}

/// As on GitHub, the archive is behind a redirect.
fn release(sums: Vec<u8>, archive: Vec<u8>) -> String {
    serve(vec![
        (format!("/{TAG}/SHA512-SUMS.txt"), sums),
        (format!("/{TAG}/{}", Build::for_this_machine().unwrap().archive), head("302 Found\r\nLocation: /asset", 0)),
        ("/asset".to_owned(), archive),
    ])
}

#[test]
fn the_official_release_is_installed_once() {
    let (cache, _turn) = cache();
    let server = release(sums_of(&good_archive()), whole(&good_archive()));
    let engine = Engine::install(cache.path(), &server, NO_FALLBACK).unwrap();
    assert_eq!(engine.version, VERSION);
    assert!(engine.program.starts_with(cache.path()));
    assert_eq!(Engine::install(cache.path(), &serve(vec![]), NO_FALLBACK).unwrap().program, engine.program);
}

#[test]
fn a_bad_download_is_named_and_installs_nothing() {
    let good = good_archive();
    let published = |archive: &[u8]| (sums_of(archive), whole(archive));
    let program = Build::for_this_machine().unwrap().program;
    for ((sums, archive), reason) in [
        ((sums_of(b"another file"), whole(&good)), "does not match its published checksum"),
        ((sums_of(&good), whole(b"")), "does not match its published checksum"),
        ((sums_of(&good), cut_short(&good)), "broke off"),
        ((cut_short(b"0123  file"), whole(&good)), "broke off"),
        ((whole(b"<html>Sign in to this network</html>"), whole(&good)), "do not list"),
        (published(b"not a zip"), "can't unpack"),
        (published(&zip(&[("README", "")])), "holds no Godot"),
        (published(&zip(&[(&program, &script(VERSION)), ("../../outside", "")])), "can't unpack"),
    ] {
        let (cache, _turn) = cache();
        let fallback = Some(|_: &Path| panic!("a bad download must not be papered over"));
        let error = Engine::install(cache.path(), &release(sums, archive), fallback).unwrap_err().to_string();
        assert!(error.contains(reason) && error.contains(REMEDY), "expected `{reason}` in: {error}");
        assert_eq!(project::files_where(cache.path(), &|_| true).unwrap(), [Path::new("install.lock")], "{reason}");
    }
}

#[test]
fn an_unreachable_release_falls_back_or_says_what_to_install() {
    let hangs_up = release(Vec::new(), Vec::new());
    let fails_halfway = release(sums_of(&good_archive()), head("503 Unavailable", 0));
    for server in [serve(vec![]), hangs_up, fails_halfway] {
        let (cache, _turn) = cache();
        let error = Engine::install(cache.path(), &server, NO_FALLBACK).unwrap_err().to_string();
        assert!(error.contains(&server) && error.contains(REMEDY), "{error}");

        let fell_back = Cell::new(false);
        let fallback = |_: &Path| {
            fell_back.set(true);
            bail!("no mirror")
        };
        let error = Engine::install(cache.path(), &server, Some(fallback)).unwrap_err().to_string();
        assert!(fell_back.get() && error.contains("no mirror") && error.contains(REMEDY), "{error}");
    }
}

#[test]
fn an_old_or_false_godot_is_passed_over() {
    let (folder, _turn) = cache();
    let versions = ["3.6.stable", "4.5.1.stable.official", "hello", "4.10.dev2", "5.0.stable"];
    let programs = versions.map(|version| fake_godot(folder.path().join(version), version));
    assert!(Engine::at(&programs[1]).unwrap_err().to_string().contains("needs 4.6 or later"));
    assert_eq!(Engine::at(&programs[4]).unwrap().version, "5.0.stable");
    assert_eq!(Engine::first_usable(programs.into_iter()).unwrap().version, "4.10.dev2");
}

#[test]
fn an_interrupted_debian_install_is_not_used() {
    let (cache, _turn) = cache();
    fake_godot(cache.path().join("debian-forky/usr/bin/godot"), VERSION);
    assert!(Engine::cached(cache.path()).is_none());
    fs::write(cache.path().join("debian-forky/complete"), "").unwrap();
    assert!(Engine::cached(cache.path()).is_some());
}

#[test]
fn export_templates_are_checked_and_serve_only_their_own_release() {
    let (cache, _turn) = cache();
    let engine = |version: &str| Engine { program: cache.path().join("godot"), version: version.to_owned() };
    let find = |version, name| templates::find_in(cache.path(), None, &engine(version), name);
    let name = format!("Godot_v{TAG}_export_templates.tpz");
    let archive = zip(&[("templates/linux_release.x86_64", "elf"), ("templates/windows_release_x86_64.exe", "exe")]);
    let install = |version, published: &[u8]| {
        let sums = whole(format!("{}  {name}\n", sha512(Cursor::new(published)).unwrap()).as_bytes());
        let server =
            serve(vec![(format!("/{TAG}/SHA512-SUMS.txt"), sums), (format!("/{TAG}/{name}"), whole(&archive))]);
        templates::install(cache.path(), &server, &engine(version))
    };

    assert!(install(VERSION, b"another file").unwrap_err().to_string().contains("published checksum"));
    assert!(install("4.7.stable.official", &archive).unwrap_err().to_string().contains("this Godot is 4.7"));
    assert!(find(VERSION, templates::LINUX).unwrap_err().to_string().contains("cargo xtask godot --templates"));

    install(VERSION, &archive).unwrap();
    for (name, text) in [(templates::LINUX, "elf"), (templates::WINDOWS, "exe")] {
        assert_eq!(fs::read_to_string(find(VERSION, name).unwrap()).unwrap(), text);
        assert!(find("4.7.stable.official", name).is_err());
    }
}
