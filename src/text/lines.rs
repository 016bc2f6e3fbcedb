//! The lines of a stream of any size.

use super::{Decoder, Encoding};
use std::io::{self, BufRead, BufReader, Read};

const LONGEST_LINE: usize = 8 << 20;
/// Text may have a stray control character or two, but not this many runs of them near its start.
const MOST_CONTROL_RUNS: usize = 3;
const NOT_TEXT: &str = "it is not text";

/// Lines may end in LF, CRLF or CR.
pub(crate) struct Lines<R> {
    source: BufReader<Decoder<R>>,
    line: String,
    number: u64,
    bytes_read: u64,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(source: R, encoding: Option<Encoding>) -> Self {
        let source = BufReader::with_capacity(64 << 10, Decoder::new(source, encoding));
        Self { source, line: String::new(), number: 0, bytes_read: 0 }
    }

    /// The current line, without its end.
    pub(crate) fn line(&self) -> &str {
        &self.line
    }

    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// In UTF-8.
    pub(crate) fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    pub(crate) fn legacy_encoding(&self) -> Option<Encoding> {
        self.source.get_ref().legacy
    }

    /// Whether there was another line.
    pub(crate) fn advance(&mut self) -> io::Result<bool> {
        let mut bytes = std::mem::take(&mut self.line).into_bytes();
        bytes.clear();
        if self.number == 0 && is_binary(self.source.fill_buf()?) {
            return Err(io::Error::other(NOT_TEXT));
        }
        self.number += 1;
        let has_end = loop {
            let buffer = self.source.fill_buf()?;
            let end = memchr::memchr2(b'\r', b'\n', buffer);
            let is_cr = end.is_some_and(|end| buffer[end] == b'\r');
            let length = end.map_or(buffer.len(), |end| end + 1);
            bytes.extend(&buffer[..end.unwrap_or(length)]);
            self.source.consume(length);
            self.bytes_read += length as u64;
            if is_cr && self.source.fill_buf()?.starts_with(b"\n") {
                self.source.consume(1);
            }
            if bytes.len() > LONGEST_LINE {
                let too_long = format!("line {} is longer than {} MiB", self.number, LONGEST_LINE >> 20);
                return Err(io::Error::other(if bytes.contains(&0) { NOT_TEXT.into() } else { too_long }));
            }
            if end.is_some() || length == 0 {
                break end.is_some();
            }
        };
        self.line = String::from_utf8(bytes).map_err(io::Error::other)?;
        Ok(has_end || !self.line.is_empty())
    }
}

fn is_binary(start: &[u8]) -> bool {
    let is_control = |byte: &u8| *byte < b' ' && !b"\t\n\x0B\x0C\r\x1A".contains(byte);
    // Some published suites end each line with a NUL.
    let lines = start[..start.len().min(1024)].split(|byte| b"\r\n".contains(byte));
    let lines = lines.map(|line| line.strip_suffix(b"\0").unwrap_or(line));
    let runs = lines.flat_map(|line| line.chunk_by(|one, other| is_control(one) == is_control(other)));
    runs.filter(|run| is_control(&run[0])).count() > MOST_CONTROL_RUNS
}
