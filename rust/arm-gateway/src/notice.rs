//! The controller's messages about programs and faults. Only its primary interface sends them.

use serde::Serialize;

const TEXT: u8 = 0;
const SAFETY_MODE: u8 = 5;
const ERROR_CODE: u8 = 6;
const KEY: u8 = 7;
const RUNTIME_EXCEPTION: u8 = 10;
/// The error code for a program that was sent on a read-only connection.
const READ_ONLY: i32 = 210;
const LONGEST_TEXT: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// The program of this name has begun.
    Started(String),
    /// A program was dropped, because the connection was opened in Local mode. Only a new connection mends that.
    ReadOnly(Remark),
    Other(Remark),
}

/// Something for people to read.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Remark {
    pub level: Level,
    /// As the pendant's log shows it, such as "C210A0".
    pub code: Option<String>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Info,
    Warning,
    Error,
}

impl Notice {
    /// `None` for a message that is unknown, cut short, or meant for the controller's own developers.
    pub fn parse(message: &[u8]) -> Option<Self> {
        // After a timestamp and the source.
        let (&kind, body) = message.get(9..)?.split_first()?;
        let number = |index: usize| Some(i32::from_be_bytes(*body.as_chunks().0.get(index)?));
        let code = || Some(format!("C{}A{}", number(0)?, number(1)?));
        let remark = match kind {
            TEXT => Remark { level: Level::Info, code: None, text: readable(body) },
            KEY => {
                let (&length, rest) = body.get(8..)?.split_first()?;
                let (title, name) = rest.split_at_checked(length.into())?;
                return (title == b"PROGRAM_XXX_STARTED").then(|| Self::Started(readable(name)));
            }
            ERROR_CODE => {
                let (code, text) = (code(), readable(body.get(20..).unwrap_or_default()));
                let level = match number(2)? {
                    _ if number(0)? == READ_ONLY => {
                        return Some(Self::ReadOnly(Remark { level: Level::Error, code, text }));
                    }
                    1 => Level::Info,
                    2 => Level::Warning,
                    3..=5 => Level::Error,
                    _ => return None,
                };
                Remark { level, code, text }
            }
            SAFETY_MODE => Remark { level: Level::Error, code: code(), text: safety_stop(*body.get(8)?)?.into() },
            RUNTIME_EXCEPTION => {
                let text = format!("line {}, column {}: {}", number(0)?, number(1)?, readable(body.get(8..)?));
                Remark { level: Level::Error, code: None, text }
            }
            _ => return None,
        };
        Some(Self::Other(remark))
    }
}

/// What a safety mode is called, unless it is one in which programs run.
pub fn safety_stop(mode: u8) -> Option<&'static str> {
    match mode {
        // Unset, normal, reduced, recovery and undefined.
        0..=2 | 4 | 11 => None,
        3 => Some("protective stop"),
        5 | 12 => Some("safeguard stop"),
        6 | 7 => Some("emergency stop"),
        8 => Some("safety violation"),
        9 => Some("safety fault"),
        _ => Some("safety stop"),
    }
}

/// One line, which a terminal can show.
fn readable(bytes: &[u8]) -> String {
    let text: String = String::from_utf8_lossy(bytes).chars().take(LONGEST_TEXT).collect();
    text.replace(char::is_control, " ").trim().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(kind: u8, numbers: &[i32], rest: &[u8]) -> Vec<u8> {
        let numbers: Vec<_> = numbers.iter().flat_map(|number| number.to_be_bytes()).collect();
        [&[0; 9][..], &[kind], &numbers, rest].concat()
    }

    #[test]
    fn each_kind_is_read_and_none_is_misread_when_cut_short() {
        let remark =
            |level, code: Option<&str>, text: &str| Remark { level, code: code.map(Into::into), text: text.into() };
        let other = |level, code, text| Some(Notice::Other(remark(level, code, text)));
        for (bytes, expected) in [
            (message(0, &[], b"two\nlines\0"), other(Level::Info, None, "two lines")),
            (message(5, &[153, 2], &[3]), other(Level::Error, Some("C153A2"), "protective stop")),
            (message(5, &[0, 0], &[1]), None),
            (message(6, &[204, 1, 2, 0, 0], b"path"), other(Level::Warning, Some("C204A1"), "path")),
            (message(6, &[204, 1, 130, 0, 0], b""), None),
            (message(6, &[210, 0, 0, 0, 0], b""), Some(Notice::ReadOnly(remark(Level::Error, Some("C210A0"), "")))),
            (message(7, &[0, 0], b"\x13PROGRAM_XXX_STARTEDjog"), Some(Notice::Started("jog".into()))),
            (message(7, &[0, 0], b"\x13PROGRAM_XXX_STOPPEDjog"), None),
            (message(10, &[2, 3], b"no_such"), other(Level::Error, None, "line 2, column 3: no_such")),
        ] {
            assert_eq!(Notice::parse(&bytes), expected);
            let kind = |notice: &Notice| std::mem::discriminant(notice);
            for cut in (0..bytes.len()).filter_map(|length| Notice::parse(&bytes[..length])) {
                assert_eq!(Some(kind(&cut)), expected.as_ref().map(kind));
            }
        }
    }
}
