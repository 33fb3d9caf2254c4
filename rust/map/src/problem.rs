//! What is wrong with a map, and where.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The level still builds and plays.
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Problem {
    pub severity: Severity,
    /// Counted from 1. A problem with the whole file is on line 1.
    pub line: u32,
    pub message: String,
}

impl Problem {
    pub fn warning(line: u32, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, line, message: message.into() }
    }

    pub fn error(line: u32, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, line, message: message.into() }
    }

    /// Text from a map, made fit for a message: quoted, short and free of control characters.
    pub fn quote(text: &str) -> String {
        const MAX_LENGTH: usize = 64;
        let printable = |c: char| {
            if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }
        };
        let shown: String = text.chars().take(MAX_LENGTH).map(printable).collect();
        let ellipsis = if text.chars().nth(MAX_LENGTH).is_some() { "…" } else { "" };
        format!("`{shown}{ellipsis}`")
    }
}
