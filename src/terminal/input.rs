//! Lines of input, in bounded memory and whatever their encoding.

use scacchia::text::Encoding;
use std::io::{BufRead, Read};
use std::sync::OnceLock;

const LONGEST_LINE: usize = 1 << 20;

const BEGINNING: usize = 256;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Line(String),
    /// With its beginning.
    TooLong(String),
    End,
}

pub(crate) fn next(source: &mut impl BufRead) -> Input {
    let mut bytes = Vec::new();
    // The line's end, CR and LF, does not count towards its length.
    if source.take(LONGEST_LINE as u64 + 2).read_until(b'\n', &mut bytes).unwrap_or(0) == 0 {
        return Input::End;
    }
    if bytes.trim_ascii_end().len() <= LONGEST_LINE && (bytes.len() < LONGEST_LINE + 2 || bytes.ends_with(b"\n")) {
        return Input::Line(decode(&bytes));
    }
    if !bytes.ends_with(b"\n") {
        source.skip_until(b'\n').ok();
    }
    Input::TooLong(decode(&bytes[..BEGINNING]))
}

/// GUIs on Windows send paths in the local code page. The first line that is not ASCII decides for all.
fn decode(line: &[u8]) -> String {
    static ENCODING: OnceLock<Encoding> = OnceLock::new();
    match line.is_ascii() {
        true => String::from_utf8_lossy(line).into(),
        false => ENCODING.get_or_init(|| Encoding::guess(line, false)).decode(line),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlong_line_is_dropped_alone() {
        let longest = "a".repeat(LONGEST_LINE);
        let text = format!("{longest}\r\n{longest}b\n{longest}{longest}\nuci");
        let mut source = text.as_bytes();
        let too_long = || Input::TooLong("a".repeat(BEGINNING));
        let expected = [Input::Line(longest + "\r\n"), too_long(), too_long(), Input::Line("uci".into()), Input::End];
        assert!([(); 5].map(|()| next(&mut source)) == expected);
    }
}
