//! Cuts a stream into passages of whole games, so that memory stays bounded and each has its own encoding.

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use std::io::{self, BufRead, BufReader, Read};

pub(super) const LONGEST_GAME: usize = 4 << 20;
/// Games that no tags set apart are cut into passages of about this size.
const USUAL_PASSAGE: usize = 16 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

pub(super) struct Passage {
    pub(super) first_line: u64,
    /// None if it was too long.
    pub(super) text: Option<String>,
}

pub(super) struct Splitter<R> {
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// The line that has been read but belongs to no passage yet.
    line: Vec<u8>,
    line_number: u64,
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

    fn ends_before(&self, line: &[u8], length: usize) -> bool {
        let is_first_move = line.starts_with(b"1.") && !line[2..].trim_ascii().starts_with(b".");
        let is_new_game = line.starts_with(b"[Event ") || (self.has_moves && (self.ends_with_result || is_first_move));
        let is_outside = !self.is_in_comment && self.open_variations == 0;
        // A comment may quote a tag, but one that is never closed must not swallow the games that follow.
        let is_new_section = is_tag(line) && (!self.is_in_comment || line.starts_with(b"[Event "));
        (self.has_moves && is_new_section) || (length > USUAL_PASSAGE && is_outside && is_new_game)
    }
}

fn is_tag(line: &[u8]) -> bool {
    line.strip_prefix(b"[").is_some_and(|rest| rest.trim_ascii().first().is_some_and(u8::is_ascii_alphabetic))
        && line.ends_with(b"]")
}

impl<R: Read> Splitter<R> {
    pub(super) fn new(source: R) -> Self {
        let source = BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source));
        Self { source, line: Vec::new(), line_number: 0, bytes_read: 0 }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Passage>> {
        if self.line_number == 0 {
            self.read_line()?;
        }
        let (first_line, mut bytes, mut scan) = (self.line_number, Vec::new(), Scan::default());
        while !self.line.is_empty() {
            let line = self.line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.line);
            if scan.ends_before(line.trim_ascii(), bytes.len()) {
                break;
            }
            if line.len() > 8 && line.iter().filter(|&&byte| byte == 0).count() > 4 && !is_padding(line) {
                return Err(io::Error::other("it is not text: unpack it first if it is compressed"));
            }
            scan.note(line.trim_ascii());
            bytes.extend(&line[..line.len().min(LONGEST_GAME + 1 - bytes.len())]);
            self.read_line()?;
        }
        let text = (bytes.len() <= LONGEST_GAME).then(|| crate::text::decode(&bytes));
        Ok((!bytes.is_empty()).then_some(Passage { first_line, text }))
    }

    /// Takes LF, CRLF or CR as a line's end, and gives LF. The line is empty only at the end of the stream.
    fn read_line(&mut self) -> io::Result<()> {
        self.line.clear();
        self.line_number += 1;
        loop {
            let buffer = self.source.fill_buf()?;
            let end = buffer.iter().position(|byte| b"\r\n".contains(byte));
            let (length, is_cr) =
                (end.map_or(buffer.len(), |end| end + 1), end.is_some_and(|end| buffer[end] == b'\r'));
            self.line.extend(&buffer[..end.unwrap_or(length)]);
            self.source.consume(length);
            self.bytes_read += length as u64;
            if is_cr && self.source.fill_buf()?.starts_with(b"\n") {
                self.source.consume(1);
            }
            self.line.extend(end.map(|_| b'\n'));
            // What is left of an endless line comes as the next.
            if end.is_some() || length == 0 || self.line.len() > LONGEST_GAME {
                return Ok(());
            }
        }
    }
}

/// Whether a line's only NULs are those with which some tools fill the end of a file.
fn is_padding(line: &[u8]) -> bool {
    line.len() <= LONGEST_GAME && line.iter().skip_while(|&&byte| byte != 0).all(|&byte| byte == 0)
}
