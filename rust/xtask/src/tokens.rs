//! Splits Rust source into as many kinds of token as the import check needs.

/// Words, `::` and single marks. Comments, strings and character literals are left out.
pub fn tokenize(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = skipped(text).unwrap_or_else(|| {
            let word = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len());
            let length = if text.starts_with("::") { 2 } else { word.max(first.len_utf8()) };
            tokens.extend((!first.is_whitespace()).then(|| &text[..length]));
            length
        });
        text = &text[length..];
    }
    tokens
}

/// The length of the comment or literal that `text` starts with.
fn skipped(text: &str) -> Option<usize> {
    let through = |start: usize, end: &str| text[start..].find(end).map_or(text.len(), |at| start + at + end.len());
    let hashes = text.strip_prefix('r').map(|rest| &rest[..rest.len() - rest.trim_start_matches('#').len()]);
    if let Some(hashes) = hashes.filter(|hashes| text[1 + hashes.len()..].starts_with('"')) {
        return Some(through(hashes.len() + 2, &format!("\"{hashes}")));
    }
    let mut letters = text.chars();
    match [letters.next()?, letters.next()?] {
        ['/', '/'] => Some(through(2, "\n")),
        ['/', '*'] => Some(through(2, "*/")),
        ['\'', '\\'] => Some(through(3, "'")),
        ['\'', letter] if letters.next() == Some('\'') => Some(2 + letter.len_utf8()),
        ['"', _] => {
            let mut is_escaped = false;
            let end = text[1..].find(|letter| {
                let ends = letter == '"' && !is_escaped;
                is_escaped = letter == '\\' && !is_escaped;
                ends
            });
            Some(end.map_or(text.len(), |at| at + 2))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_literals_hide_what_they_hold() {
        let text = r##"a::b // c "
            /* d */ "e \" f \\" '"' '\'' r#"g " h"# &'i é"##;
        assert_eq!(tokenize(text), ["a", "::", "b", "&", "'", "i", "é"]);
    }
}
