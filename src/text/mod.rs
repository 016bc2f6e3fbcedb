//! Text as people save it, and messages about it.

mod decoder;
mod lines;

pub(crate) use decoder::Decoder;
pub use decoder::Encoding;
pub(crate) use lines::Lines;

const LONGEST_QUOTE: usize = 100;

/// A piece of input made fit for a one-line message.
pub fn quote(input: &str) -> String {
    let printable =
        |letter: char| if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') { '?' } else { letter };
    if input.chars().nth(LONGEST_QUOTE).is_none() {
        return format!("'{}'", input.chars().map(printable).collect::<String>());
    }
    format!("'{}...'", input.chars().take(LONGEST_QUOTE - 3).map(printable).collect::<String>())
}

/// Like [`quote`], but keeps the end of a long text, which is what tells one path from another.
pub(crate) fn quote_end(input: &str) -> String {
    match input.chars().count().checked_sub(LONGEST_QUOTE + 1) {
        Some(excess) => quote(&format!("...{}", input.chars().skip(excess + 4).collect::<String>())),
        None => quote(input),
    }
}

/// Web pages and joined files leave these in text.
pub(crate) fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}')
}

pub(crate) fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || is_invisible(letter)
}

/// A line without what cannot be seen at its ends, such as the Ctrl-Z or NULs with which some tools end a file.
pub fn trim(line: &str) -> &str {
    line.trim_matches(|letter: char| is_blank(letter) || letter.is_control())
}

/// Joins words into lines of at most `width` bytes, where they fit.
pub fn wrap(words: &[String], separator: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + separator.len() + word.len() <= width => *line += &format!("{separator}{word}"),
            _ => lines.push(word.clone()),
        }
    }
    lines.join(&format!("{}\n", separator.trim_end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_are_short_and_printable() {
        assert_eq!(quote("a\x1b\nb"), "'a??b'");
        assert_eq!(quote(&"é".repeat(500)).chars().count(), 102);
        assert_eq!(quote_end(&format!("{}/book", "a".repeat(500))), format!("'...{}/book'", "a".repeat(92)));
    }
}
