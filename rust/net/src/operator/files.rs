//! The tunings and recordings that the game has saved, which a page may download.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FileKind {
    Tuning,
    Recording,
}

impl FileKind {
    /// `time` is like `2030-01-31T09:05:00`, and `number` tells apart the files of one second.
    pub fn file_name(self, time: &str, number: u32) -> String {
        let (start, end) = self.affixes();
        format!("{start}{}-{number}{end}", time.replace(':', "-"))
    }

    fn affixes(self) -> (&'static str, &'static str) {
        match self {
            Self::Tuning => ("tuning-", ".tres"),
            Self::Recording => ("input-", ".replay"),
        }
    }

    /// The time and number in a name that [`Self::file_name`] made.
    fn stamp_in(self, name: &str) -> Option<&str> {
        let (start, end) = self.affixes();
        let stamp = name.strip_prefix(start)?.strip_suffix(end)?;
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let parts = || stamp.split(['-', 'T']);
        (parts().count() == 7 && parts().all(is_number)).then_some(stamp)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct SavedFile {
    pub name: String,
    kind: FileKind,
    bytes: u64,
    #[serde(skip)]
    path: PathBuf,
}

impl SavedFile {
    pub fn open(&self) -> Option<File> {
        plain_file_size(&self.path).and_then(|_| File::open(&self.path).ok())
    }
}

/// Newest first. The folder may be shared with other files, so only the game's own names count.
pub(super) fn list(folder: &Path) -> Vec<SavedFile> {
    let describe = |entry: fs::DirEntry| {
        let (name, path) = (entry.file_name().into_string().ok()?, entry.path());
        let kind = [FileKind::Tuning, FileKind::Recording].into_iter().find(|kind| kind.stamp_in(&name).is_some())?;
        Some(SavedFile { name, kind, bytes: plain_file_size(&path)?, path })
    };
    let mut files: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
    files.sort_by(|a, b| b.kind.stamp_in(&b.name).cmp(&a.kind.stamp_in(&a.name)));
    files
}

/// `None` for a link, which could lead anywhere.
fn plain_file_size(path: &Path) -> Option<u64> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file).map(|file| file.len())
}
