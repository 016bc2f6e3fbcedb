//! Text as people save it, and messages about it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

const LONGEST_QUOTE: usize = 100;

/// A piece of input made fit for a one-line message.
pub(crate) fn quote(input: &str) -> String {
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

/// Text from bytes, in whichever encoding people saved it. Where several fit, the Western one is taken.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    encoding_rs::Encoding::decode(detector.guess(Some(b"fr"), Utf8Detection::Allow), bytes).0.into()
}

/// A line without the blanks at its ends. Among those are the byte order mark of a file that was joined to another,
/// and the Ctrl-Z or NULs with which some tools end one.
pub(crate) fn trim(line: &str) -> &str {
    line.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control() || letter == '\u{FEFF}')
}

/// Joins words into lines of at most `width` bytes, where they fit.
pub(crate) fn wrap(words: &[String], separator: &str, width: usize) -> String {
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
    fn every_encoding_reads_alike() {
        let utf16: Vec<u8> = "\u{FEFF}René\nx".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["René\nx".as_bytes(), b"Ren\xE9\nx", b"\xEF\xBB\xBFRen\xC3\xA9\nx", &utf16] {
            assert_eq!(decode(bytes), "René\nx");
        }
    }

    #[test]
    fn a_name_in_latin_1_keeps_its_accents() {
        for name in ["Hübner", "Peña", "Ólafsson", "Lékó, Péter", "Ståhlberg", "Vachier è", "Sætre", "João", "Weiß"]
        {
            assert_eq!(decode(&name.chars().map(|letter| letter as u8).collect::<Vec<_>>()), name);
        }
    }

    #[test]
    fn quotes_are_short_and_printable() {
        assert_eq!(quote("a\x1b\nb"), "'a??b'");
        assert_eq!(quote(&"é".repeat(500)).chars().count(), 102);
        assert_eq!(quote_end(&format!("{}/book", "a".repeat(500))), format!("'...{}/book'", "a".repeat(92)));
    }
}
