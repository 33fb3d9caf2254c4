//! The outcome of a check, for people and for programs.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use freerun_map::{Problem, Severity, Stats};
use serde_json::{Value, json};

/// Characters of a source line that are shown.
const LONGEST_LINE: usize = 130;

pub struct Report {
    /// `None` if the file could not be read.
    pub stats: Option<Stats>,
    pub problems: Vec<Problem>,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.problems.iter().filter(|problem| problem.severity == severity).count()
    }

    pub fn json(&self) -> Value {
        let stats = self.stats.unwrap_or_default();
        let problems = self.problems.iter().map(
            |problem| json!({ "severity": problem.severity.name(), "line": problem.line, "message": problem.message }),
        );
        json!({
            "entities": stats.entities,
            "brushes": stats.brushes,
            "patches": stats.patches,
            "bounds": stats.bounds.map(|bounds| json!({ "min": bounds.min, "max": bounds.max })),
            "volume": stats.volume,
            "problems": problems.collect::<Value>(),
        })
    }

    pub fn text(&self, path: &str, source: &str, colour: bool) -> String {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let last_line = self.problems.iter().map(|problem| problem.line as usize).max().unwrap_or(0);
        let lines: Vec<_> = source.lines().take(last_line).collect();
        let mut text = String::new();
        for problem in &self.problems {
            let line = lines.get(problem.line.saturating_sub(1) as usize);
            text += &render(&renderer, problem, path, line.copied());
            text += "\n\n";
        }
        let mut counts = Vec::new();
        if let Some(stats) = self.stats {
            counts.push(counted(stats.entities, "entity", "entities"));
            counts.push(counted(stats.brushes, "brush", "brushes"));
            counts.push(counted(stats.patches, "patch", "patches"));
        }
        counts.push(counted(self.count(Severity::Error), "error", "errors"));
        counts.push(counted(self.count(Severity::Warning), "warning", "warnings"));
        format!("{text}{path}: {}\n", counts.join(", "))
    }
}

fn render(renderer: &Renderer, problem: &Problem, path: &str, line: Option<&str>) -> String {
    let level = match problem.severity {
        Severity::Warning => Level::WARNING,
        Severity::Error => Level::ERROR,
    };
    let group = Group::with_title(level.primary_title(&problem.message));
    let Some(line) = line else {
        return renderer.render(&[group.element(Origin::path(path))]);
    };
    // A foreign file's bytes must not drive the terminal.
    let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
    let shown: String = line.trim().chars().take(LONGEST_LINE).map(printable).collect();
    let snippet = Snippet::source(&shown)
        .path(path)
        .line_start(problem.line as usize)
        .annotation(AnnotationKind::Primary.span(0..shown.len()));
    renderer.render(&[group.element(snippet)])
}

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
