//! Text as people save it, and messages about it.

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

/// Decodes UTF-8, UTF-16 with a byte order mark, or else Latin-1. Lines come back ending in LF.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => {
            str::from_utf8(rest).map_or_else(|_| rest.iter().map(|&byte| char::from(byte)).collect(), String::from)
        }
    };
    // Joined files carry marks in the middle, DOS editors end a file with Ctrl-Z, and careless tools leave NULs.
    text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{FEFF}', '\u{1A}', '\0'], "")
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
        let utf16: Vec<u8> = "\u{FEFF}René\r\nx".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["René\nx".as_bytes(), b"Ren\xE9\0\r\nx", b"\xEF\xBB\xBFRen\xC3\xA9\rx\x1A", &utf16] {
            assert_eq!(decode(bytes), "René\nx");
        }
    }

    #[test]
    fn quotes_are_short_and_printable() {
        assert_eq!(quote("a\x1b\nb"), "'a??b'");
        assert_eq!(quote(&"é".repeat(500)).chars().count(), 102);
        assert_eq!(quote_end(&format!("{}/book", "a".repeat(500))), format!("'...{}/book'", "a".repeat(92)));
    }
}
