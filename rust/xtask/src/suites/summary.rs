//! What each suite came to, and the rule for skips.

use std::fmt;
use std::time::Duration;

/// The most failures or skips listed for one suite.
const LISTED: usize = 20;

#[derive(Default)]
pub struct Outcome {
    pub passed: usize,
    pub failures: Vec<String>,
    /// Each with its reason and, where there is one, its remedy.
    pub skips: Vec<String>,
}

impl Outcome {
    pub fn failed(reason: String) -> Self {
        Self { failures: vec![reason], ..Self::default() }
    }

    pub fn skipped(reason_and_remedy: String) -> Self {
        Self { skips: vec![reason_and_remedy], ..Self::default() }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.passed += other.passed;
        self.failures.extend(other.failures);
        self.skips.extend(other.skips);
        self
    }

    pub fn record(&mut self, test: &str, result: anyhow::Result<()>) {
        match result {
            Ok(()) => self.passed += 1,
            Err(error) => self.failures.push(format!("{test}: {error:#}")),
        }
    }
}

#[derive(Default)]
pub struct Summary(Vec<(&'static str, Outcome, Duration)>);

impl Summary {
    pub fn add(&mut self, suite: &'static str, mut outcome: Outcome, may_skip: bool, took: Duration) {
        if !may_skip {
            outcome.failures.extend(outcome.skips.drain(..).map(|skip| format!("skipped under --strict: {skip}")));
        }
        if outcome.passed + outcome.failures.len() + outcome.skips.len() == 0 {
            outcome.failures.push("no test ran".to_owned());
        }
        self.0.push((suite, outcome, took));
    }

    pub fn is_success(&self) -> bool {
        self.0.iter().all(|(_, outcome, _)| outcome.failures.is_empty())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mut all_passed, mut all_failed, mut all_skipped) = (0, 0, 0);
        for (suite, Outcome { passed, failures, skips }, took) in &self.0 {
            let verdict = match (failures.len(), passed) {
                (0, 0) => "SKIPPED",
                (0, _) => "ok",
                _ => "FAILED",
            };
            let total = passed + failures.len() + skips.len();
            writeln!(f, "{suite:<10} {verdict:<8} {passed} of {total} in {:.1} s", took.as_secs_f32())?;
            for (label, entries) in [("failed", failures), ("skipped", skips)] {
                for entry in entries.iter().take(LISTED) {
                    writeln!(f, "    {label}: {}", entry.replace('\n', "\n        "))?;
                }
                if entries.len() > LISTED {
                    writeln!(f, "    and {} more", entries.len() - LISTED)?;
                }
            }
            all_passed += passed;
            all_failed += failures.len();
            all_skipped += skips.len();
        }
        write!(f, "{all_passed} passed, {all_failed} failed, {all_skipped} skipped")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_a_passing_suite(outcome: Outcome, may_skip: bool) -> Summary {
        let mut summary = Summary::default();
        summary.add("cargo", Outcome { passed: 3, ..Outcome::default() }, may_skip, Duration::ZERO);
        summary.add("gut", outcome, may_skip, Duration::ZERO);
        summary
    }

    #[test]
    fn a_skip_is_named_with_its_reason_and_passes() {
        let summary = after_a_passing_suite(Outcome::skipped("no GUT. Set GUT_DIR".into()), true);
        assert!(summary.is_success());
        let expected =
            "gut        SKIPPED  0 of 1 in 0.0 s\n    skipped: no GUT. Set GUT_DIR\n3 passed, 0 failed, 1 skipped";
        assert!(summary.to_string().ends_with(expected), "{summary}");
    }

    #[test]
    fn a_skip_fails_when_strict() {
        let summary = after_a_passing_suite(Outcome::skipped("no GUT".into()), false);
        assert!(!summary.is_success());
        assert!(summary.to_string().ends_with("3 passed, 1 failed, 0 skipped"));
    }

    #[test]
    fn a_suite_that_ran_nothing_fails() {
        assert!(!after_a_passing_suite(Outcome::default(), true).is_success());
    }
}
