//! Saves a search's replays, under names that are safe on every system.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Context;
use freerun_reach::report::Report;

/// In characters.
const LONGEST_NAME: usize = 48;

/// Notes each file's path in the report.
pub fn save(report: &mut Report, folder: &Path) -> anyhow::Result<()> {
    let mut taken = HashSet::new();
    for (name, run) in report.runs_mut() {
        let path = folder.join(file_name(&name, &mut taken));
        std::fs::write(&path, &run.recording).with_context(|| format!("can't write {}", path.display()))?;
        run.replay = Some(path.to_string_lossy().into());
    }
    Ok(())
}

/// `taken` holds the names so far in lower case, since some file systems ignore case.
fn file_name(name: &str, taken: &mut HashSet<String>) -> String {
    let plain = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    let mut stem: String = name.chars().take(LONGEST_NAME).map(plain).collect();
    let lower = stem.to_lowercase();
    let is_device = matches!(lower.trim_end_matches(char::is_numeric), "con" | "prn" | "aux" | "nul" | "com" | "lpt");
    // Windows keeps those names for devices, and a leading hyphen would look like an option.
    if is_device || stem.starts_with('-') {
        stem.insert(0, '_');
    }
    let (mut name, mut count) = (stem.clone(), 1);
    while !taken.insert(name.to_lowercase()) {
        count += 1;
        name = format!("{stem}-{count}");
    }
    name + ".replay"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_makes_a_plain_file_name_of_its_own() {
        let (mut taken, long) = (HashSet::new(), "é".repeat(300));
        let names = ["../../top", "NUL", "com1", "-rf", "a\\b:c\n", "Top", "top", "top-2", "tür"];
        let wanted = ["______top", "_NUL", "_com1", "_-rf", "a_b_c_", "Top", "top-2", "top-2-2", "tür"];
        assert_eq!(names.map(|name| file_name(name, &mut taken)), wanted.map(|stem| format!("{stem}.replay")));
        assert!(file_name(&long, &mut taken).len() < 255);
    }
}
