//! The settings file: versioned JSON, replaced whole, and never written over unless it was read.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json};

use super::jsonc;
use crate::text::decode;

const VERSION: u64 = 1;
/// A thousand times the size of a real file.
const LARGEST: u64 = 1 << 20;

/// Why the settings could not be loaded or saved.
#[derive(Debug, thiserror::Error)]
pub enum FileProblem {
    /// The file was damaged, and has been renamed.
    #[error("{path} is damaged: {cause}. It was moved to {aside}, and the default settings are in use")]
    SetAside {
        /// Where it was.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
        /// Where it is now.
        aside: PathBuf,
    },
    /// The file could not be read, so it will not be written either.
    #[error("can't read {path}: {cause}. It is left as it is, and changes to the settings won't be saved")]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// Why it could not be read.
        cause: String,
    },
    /// Saving failed, and the old file is intact.
    #[error("can't save the settings to {path}: {cause}")]
    Unwritable {
        /// The file.
        path: PathBuf,
        /// The system's error.
        cause: io::Error,
    },
}

/// The file that holds a player's choices.
#[derive(Clone, Debug, PartialEq)]
pub struct SettingsFile {
    path: PathBuf,
    /// The file may hold choices that were not read, which saving would lose.
    unread: bool,
}

impl SettingsFile {
    /// Touches nothing on disk yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), unread: false }
    }

    /// A file that isn't there is empty. One from a later version is read for the keys that this one knows.
    /// Drafts left by a save that was killed are removed.
    pub fn read(&mut self) -> Result<Map<String, Json>, FileProblem> {
        self.unread = false;
        self.remove_abandoned_drafts();
        let parsed = match fs::metadata(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Map::new()),
            Ok(about) if about.len() > LARGEST => Err(format!("it is {} bytes long", about.len())),
            _ => parse(&fs::read(&self.path).map_err(|error| self.give_up(error.to_string()))?),
        };
        parsed.map_err(|cause| {
            let aside = (1..).map(|n| beside(&self.path, &format!("damaged-{n}"))).find(|path| !path.exists());
            let aside = aside.unwrap_or_default();
            match fs::rename(&self.path, &aside) {
                Ok(()) => FileProblem::SetAside { path: self.path.clone(), cause, aside },
                Err(error) => self.give_up(format!("{cause}, and moving it aside failed: {error}")),
            }
        })
    }

    fn remove_abandoned_drafts(&self) {
        // A bare file name has an empty parent.
        let Ok(folder) = fs::read_dir(self.path.with_file_name(".")) else { return };
        for path in folder.flatten().map(|entry| entry.path()).filter(|path| self.is_draft(path)) {
            let lock = fs::File::open(&path).map(|file| file.try_lock());
            if !matches!(lock, Ok(Err(fs::TryLockError::WouldBlock))) {
                fs::remove_file(path).ok();
            }
        }
    }

    fn draft(&self, process: u32) -> PathBuf {
        beside(&self.path, &format!("{process}.tmp"))
    }

    fn is_draft(&self, path: &Path) -> bool {
        let process = path.with_extension("").extension().and_then(|number| number.to_str()?.parse().ok());
        process.is_some_and(|process| self.draft(process).file_name() == path.file_name())
    }

    fn give_up(&mut self, cause: String) -> FileProblem {
        self.unread = true;
        FileProblem::Unreadable { path: self.path.clone(), cause }
    }

    /// Replaces the file, keeping its comments. A crash at any point leaves the old file or the new one, whole.
    pub fn write(&self, saved: &Map<String, Json>) -> Result<(), FileProblem> {
        if self.unread {
            return Ok(());
        }
        let mut saved = saved.clone();
        saved.entry("version").or_insert(VERSION.into());
        let text = jsonc::write(&saved, &decode(&fs::read(&self.path).unwrap_or_default()));
        let draft = self.draft(std::process::id());
        let replace = || {
            if let Some(folder) = self.path.parent() {
                fs::create_dir_all(folder)?;
            }
            let mut file = fs::File::create(&draft)?;
            // Tells a second copy of the game that this draft is in use. Not every file system has locks.
            file.try_lock().ok();
            file.write_all(text.as_bytes())?;
            file.sync_all()?;
            drop(file);
            fs::rename(&draft, &self.path)
        };
        replace().map_err(|cause| {
            fs::remove_file(&draft).ok();
            FileProblem::Unwritable { path: self.path.clone(), cause }
        })
    }
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    path.with_added_extension(suffix)
}

fn parse(bytes: &[u8]) -> Result<Map<String, Json>, String> {
    let text = decode(bytes);
    if text.trim().is_empty() {
        return Err("it is empty".into());
    }
    // Only the strict parser can tell a file that was cut short from one with a typing mistake.
    let cut_short = || serde_json::from_str::<Json>(&text).err().filter(serde_json::Error::is_eof);
    let json = jsonc::read(&text).map_err(|error| cut_short().map_or(error.to_string(), |end| end.to_string()))?;
    let Json::Object(saved) = json else {
        return Err("it is not a JSON object".into());
    };
    match saved.get("version") {
        Some(version) if !number_in(version).is_some_and(|number| number >= 1.0) => {
            Err(format!("its version is {version}, not a number from 1 up"))
        }
        _ => Ok(saved),
    }
}

/// A number, also if someone editing the file has put it in quotes.
pub(super) fn number_in(json: &Json) -> Option<f64> {
    json.as_f64().or_else(|| json.as_str()?.trim().parse().ok())
}
