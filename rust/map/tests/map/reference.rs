//! Maps that others made, against answers from an independent half-space intersection.
//! They are not part of the project: `FREERUN_REFERENCE_MAPS` names their folder.

use std::path::PathBuf;

use freerun_map::{Level, Options, Severity, read_file};
use glam::DVec3;
use serde_json::Value;

fn folder(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("FREERUN_REFERENCE_MAPS").expect("FREERUN_REFERENCE_MAPS is not set")).join(name)
}

fn read(path: PathBuf) -> Level {
    let level = read_file(&path).and_then(|bytes| Level::read(&bytes, &Options::default()));
    level.unwrap_or_else(|problem| panic!("{}: {problem}", path.display()))
}

#[test]
#[ignore = "needs FREERUN_REFERENCE_MAPS"]
fn every_map_gives_its_answer() {
    for folder in ["real", "variants"].map(folder) {
        let answers: Value = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
        let answers = answers.as_object().unwrap();
        assert!(!answers.is_empty());
        for (name, answer) in answers {
            let level = read(folder.join(name));
            let stats = level.stats;
            assert_eq!(answer["entities"], stats.entities, "{name}");
            assert_eq!(answer["brushes"], stats.brushes, "{name}");
            assert_eq!(answer["patches"], stats.patches, "{name}");
            let bounds = stats.bounds.unwrap();
            for (end, found) in [("min", bounds.min), ("max", bounds.max)] {
                let wanted: DVec3 = serde_json::from_value(answer["bounds"][end].clone()).unwrap();
                assert!(found.abs_diff_eq(wanted, 0.01), "{name}: {found} is not {wanted}");
            }
            let ratio = stats.volume / answer["volume"].as_f64().unwrap();
            assert!((ratio - 1.0).abs() < 1e-4, "{name}: volume is off by a factor of {ratio}");
            let skipped = level.problems.iter().filter(|problem| problem.message.contains("degenerate brush"));
            assert_eq!(answer["degenerate_brushes"], skipped.count(), "{name}");
        }
    }
}

#[test]
#[ignore = "needs FREERUN_REFERENCE_MAPS"]
fn an_omitted_layer_is_not_built() {
    let folder = folder("variants");
    assert_eq!(read(folder.join("omitted_layer.map")).entities[0].brushes.len(), 1);
}

#[test]
#[ignore = "needs FREERUN_REFERENCE_MAPS"]
fn faulty_brushes_give_a_warning_with_the_line() {
    let folder = folder("faulty");
    for (name, cause) in [("flat.map", "flat"), ("open.map", "open")] {
        let problems = read(folder.join(name)).problems;
        let [problem] = &problems[..] else { panic!("{name}: {problems:?}") };
        assert_eq!((problem.severity, problem.line), (Severity::Warning, 6));
        assert!(problem.message.contains(cause), "{problem}");
    }
}
