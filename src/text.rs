//! Text as people save it, and messages about it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use std::io::{self, BufRead, BufReader, Read};

const LONGEST_QUOTE: usize = 100;
/// What is left of a longer line comes as the next.
pub(crate) const LONGEST_LINE: usize = 4 << 20;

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

/// The lines of a stream of any size, not yet [decoded](decode). They may end in LF, CRLF or CR.
pub(crate) struct Lines<R> {
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    line: Vec<u8>,
    number: u64,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(source: R) -> Self {
        let source = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source);
        Self { source: BufReader::with_capacity(64 << 10, source), line: Vec::new(), number: 0 }
    }

    /// The current line, with LF for its end. It is empty only before the first and after the last.
    pub(crate) fn line(&self) -> &[u8] {
        &self.line
    }

    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// Whether there was another line.
    pub(crate) fn advance(&mut self) -> io::Result<bool> {
        self.line.clear();
        self.number += 1;
        loop {
            let buffer = self.source.fill_buf()?;
            let end = memchr::memchr2(b'\r', b'\n', buffer);
            let (length, is_cr) = end.map_or((buffer.len(), false), |end| (end + 1, buffer[end] == b'\r'));
            self.line.extend(&buffer[..end.unwrap_or(length)]);
            self.line.extend(end.map(|_| b'\n'));
            self.source.consume(length);
            if is_cr && self.source.fill_buf()?.starts_with(b"\n") {
                self.source.consume(1);
            }
            if end.is_some() || length == 0 || self.line.len() > LONGEST_LINE {
                return Ok(!self.line.is_empty());
            }
        }
    }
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
