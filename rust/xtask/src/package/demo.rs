//! The demo as a game that plays without Godot, exported with the package's own addon.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use freerun_harness::project::{self, ADDON};
use zip::write::SimpleFileOptions;

use super::Platform;
use crate::engine::{Engine, debian, templates};
use crate::extension;
use crate::workspace::Workspace;

/// The engine is in the build, and asks to be credited.
const GODOT_NOTICE: &str = "This game contains the Godot Engine. Its licences are at https://godotengine.org/license\n";

#[derive(clap::ValueEnum, Clone, Copy)]
pub enum Demo {
    #[value(name = "linux-x86_64")]
    Linux,
    #[value(name = "windows-x86_64")]
    Windows,
}

impl Demo {
    /// Its platform, its export preset, its template and its program.
    fn parts(self) -> (Platform, &'static str, &'static str, &'static str) {
        match self {
            Self::Linux => (Platform::Linux, "Linux", templates::LINUX, "freerun-demo.x86_64"),
            Self::Windows => (Platform::Windows, "Windows", templates::WINDOWS, "freerun-demo.exe"),
        }
    }

    pub fn program(self) -> &'static str {
        self.parts().3
    }

    pub fn file_name(self) -> String {
        format!("freerun-demo-{}-{}.zip", env!("CARGO_PKG_VERSION"), self.parts().0)
    }

    /// Exports it with the addon in `package`, and zips it as `destination`.
    pub fn write(self, workspace: &Workspace, package: &Path, destination: &Path) -> Result<()> {
        let (platform, preset, template, program) = self.parts();
        let engine = Engine::obtain(&workspace.cache)?;
        let template = templates::find(&engine, template)?;
        if debian::holds(&template) {
            eprintln!("warning: this demo has Debian's export template, so it runs only on this machine");
        }

        let scratch = workspace.scratch("demo")?;
        let (root, game) = (scratch.join("project"), scratch.join("game"));
        project::copy_folder(&workspace.root.join("godot-project"), &root.join("godot-project"))?;
        for file in ["project.godot", "export_presets.cfg"] {
            fs::copy(workspace.root.join(file), root.join(file))?;
        }
        zip::ZipArchive::new(File::open(package)?)?.extract(&root)?;
        // The editor needs this machine's library to import the levels.
        for library in [platform.library_in_addon(), extension::library_in_addon()] {
            ensure!(root.join(ADDON).join(&library).is_file(), "the demo needs {library}, which the package lacks");
        }
        project::import(&engine.program, &root).context("the demo's import failed")?;
        project::export(&engine.program, &root, preset, &template, &game.join(program))
            .with_context(|| format!("the demo's export for {platform} failed"))?;
        for text in ["LICENSE", super::NOTICES] {
            fs::copy(root.join(ADDON).join(text), game.join(text))?;
        }
        fs::write(game.join("GODOT_NOTICE.txt"), GODOT_NOTICE)?;

        let mut zip = zip::ZipWriter::new(File::create(destination)?);
        for file in project::files(&game)? {
            let mode = if file == Path::new(program) { 0o755 } else { 0o644 };
            zip.start_file_from_path(&file, SimpleFileOptions::default().unix_permissions(mode))?;
            zip.write_all(&fs::read(game.join(file))?)?;
        }
        Ok(zip.finish().map(drop)?)
    }
}
