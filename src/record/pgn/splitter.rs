//! Cuts a stream into passages of whole games, so that memory stays bounded and each has its own encoding.

use crate::text::{LONGEST_LINE, Lines};
use std::io::{self, Read};

pub(super) const LONGEST_GAME: usize = LONGEST_LINE;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

pub(crate) struct Passage {
    pub(super) first_line: u64,
    /// None if it was too long.
    pub(super) bytes: Option<Vec<u8>>,
}

pub(crate) struct Splitter<R> {
    /// Its current line belongs to no passage yet.
    lines: Lines<R>,
    least_length: usize,
    pub(super) bytes_read: u64,
}

/// What a passage has shown so far.
#[derive(Default)]
struct Scan {
    has_moves: bool,
    is_in_comment: bool,
    open_variations: usize,
    ends_with_result: bool,
}

impl Scan {
    fn note(&mut self, line: &[u8]) {
        if line.is_empty() || (!self.is_in_comment && matches!(line[0], b'[' | b'%')) {
            return;
        }
        for byte in line {
            match (self.is_in_comment, byte) {
                (_, b'{' | b'}') => self.is_in_comment = *byte == b'{',
                (false, b';') => break,
                (false, b'(') => self.open_variations += 1,
                (false, b')') => self.open_variations = self.open_variations.saturating_sub(1),
                _ => {}
            }
        }
        self.has_moves = true;
        self.ends_with_result = ["1-0", "0-1", "1/2", "*"].iter().any(|result| line.ends_with(result.as_bytes()));
    }

    fn ends_before(&self, line: &[u8], is_long_enough: bool) -> bool {
        let is_first_move = line.starts_with(b"1.") && !line[2..].trim_ascii().starts_with(b".");
        let is_new_game = line.starts_with(b"[Event ") || (self.has_moves && (self.ends_with_result || is_first_move));
        let is_outside = !self.is_in_comment && self.open_variations == 0;
        // A comment may quote a tag, but one that is never closed must not swallow the games that follow.
        let is_new_section = is_tag(line) && (!self.is_in_comment || line.starts_with(b"[Event "));
        (self.has_moves && is_new_section) || (is_long_enough && is_outside && is_new_game)
    }
}

fn is_tag(line: &[u8]) -> bool {
    line.strip_prefix(b"[").is_some_and(|rest| rest.trim_ascii().first().is_some_and(u8::is_ascii_alphabetic))
        && line.ends_with(b"]")
}

impl<R: Read> Splitter<R> {
    /// Games that no tags set apart stay together up to `least_length` bytes, which helps to tell their encoding.
    pub(crate) fn new(source: R, least_length: usize) -> Self {
        Self { lines: Lines::new(source), least_length, bytes_read: 0 }
    }

    pub(crate) fn next(&mut self) -> io::Result<Option<Passage>> {
        if self.lines.number() == 0 {
            self.lines.advance()?;
        }
        let first_line = self.lines.number();
        let mut bytes = Vec::new();
        let mut scan = Scan::default();
        while !self.lines.line().is_empty() {
            let line = self.lines.line().strip_prefix(BYTE_ORDER_MARK).unwrap_or(self.lines.line());
            if scan.ends_before(line.trim_ascii(), bytes.len() > self.least_length) {
                break;
            }
            if line.contains(&0) && !is_padding(line) {
                return Err(io::Error::other("it is not text: unpack it first if it is compressed"));
            }
            scan.note(line.trim_ascii());
            bytes.extend(&line[..line.len().min(LONGEST_GAME + 1 - bytes.len())]);
            self.bytes_read += line.len() as u64;
            self.lines.advance()?;
        }
        Ok((!bytes.is_empty())
            .then(|| Passage { first_line, bytes: Some(bytes).filter(|bytes| bytes.len() <= LONGEST_GAME) }))
    }
}

/// Whether a line's only NULs are those with which some tools fill the end of a file.
fn is_padding(line: &[u8]) -> bool {
    line.len() <= LONGEST_GAME && line.iter().skip_while(|&&byte| byte != 0).all(|&byte| byte == 0 || byte == b'\n')
}
