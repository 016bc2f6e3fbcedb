//! Lines of EPD files, read as leniently as the published suites need.

/// Where a second record begins, as one does after files are joined and the first lacks its last line break.
fn second_board(line: &str) -> Option<usize> {
    let mut start = 0;
    let mut is_quoted = false;
    let mut is_operand = false;
    for part in line.split_inclusive([' ', '\t', ';', '"', '\u{FEFF}']) {
        let is_board = part.matches('/').count() >= 7 && line[start + part.len()..].starts_with(['w', 'b', 'r']);
        if start > 0 && is_board && !is_quoted && !is_operand {
            return Some(start);
        }
        // A comment may hold a FEN, and lack its quotes.
        is_operand = matches!(part.as_bytes(), [b'c', b'0'..=b'9', _]) || (is_operand && !part.ends_with(';'));
        is_quoted ^= part.ends_with('"');
        start += part.len();
    }
    None
}

/// A position and its operations.
///
/// ```
/// let epd = scacchia::Epd::parse("6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id \"back rank\";");
/// let position: scacchia::Position = epd.fen.parse()?;
/// assert!(position.parse_move(epd.operand("bm").unwrap()).is_ok());
/// # Ok::<(), scacchia::FenError>(())
/// ```
#[derive(Debug, PartialEq, Eq)]
pub struct Epd {
    /// The position, which has not been checked.
    pub fen: String,
    /// Each opcode in lower case, and its operands without their quotes.
    pub operations: Vec<(String, String)>,
}

impl Epd {
    /// The records of a file that are neither blank nor comments, with the numbers of their lines.
    pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
        (1..)
            .zip(text.lines().flat_map(|line| line.split('\r')).map(crate::text::trim))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '%']) && !line.starts_with("//"))
            .flat_map(|(number, mut rest)| {
                std::iter::from_fn(move || {
                    let record;
                    (record, rest) = rest.split_at(second_board(rest).unwrap_or(rest.len()));
                    (!record.is_empty()).then_some((number, crate::text::trim(record)))
                })
            })
    }

    /// The FEN has four fields, and its counters if they follow or `hmvc` and `fmvn` give them.
    /// Nothing about it is checked here.
    pub fn parse(line: &str) -> Self {
        let mut is_quoted = false;
        let mut parts = line.split(|letter| {
            is_quoted ^= letter == '"';
            letter == ';' && !is_quoted
        });
        let mut words: Vec<&str> = parts.next().unwrap_or_default().split_whitespace().collect();
        // One published suite runs an empty en passant field into the clock, as in `w - -1 12`.
        if let Some(clock) =
            words.get(3).and_then(|&word| word.strip_prefix('-')).filter(|clock| clock.parse::<u16>().is_ok())
        {
            words.splice(3..4, ["-", clock]);
        }
        let counters =
            words.iter().skip(4).take(2).take_while(|word| word.bytes().all(|byte| byte.is_ascii_digit())).count();
        let (fen, first) = words.split_at(words.len().min(4 + counters));
        let first = first.join(" ");
        let operation = |part: &str| {
            let (opcode, operands) = part.trim().split_once(char::is_whitespace).unwrap_or((part.trim(), ""));
            (!opcode.is_empty()).then(|| (opcode.to_ascii_lowercase(), operands.replace('"', "").trim().to_string()))
        };
        let operations = operation(&first).into_iter().chain(parts.filter_map(operation)).collect();
        let mut record = Self { fen: fen.join(" "), operations };
        if fen.len() >= 4 && (record.operand("hmvc").is_some() || record.operand("fmvn").is_some()) {
            let counter =
                |opcode, field: usize, usual| record.operand(opcode).or(fen.get(field).copied()).unwrap_or(usual);
            record.fen = format!("{} {} {}", fen[..4].join(" "), counter("hmvc", 4, "0"), counter("fmvn", 5, "1"));
        }
        record
    }

    /// The operands of the first operation with this opcode, which must be in lower case.
    pub fn operand(&self, opcode: &str) -> Option<&str> {
        self.operations.iter().find(|operation| operation.0 == opcode).map(|operation| operation.1.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operations_give_the_counters() {
        let fens =
            ["hmvc 42; fmvn 60;", "fmvn 7;", "3 9 hmvc 5"].map(|rest| Epd::parse(&format!("8/8 w - - {rest}")).fen);
        assert_eq!(fens, ["8/8 w - - 42 60", "8/8 w - - 0 7", "8/8 w - - 5 9"]);
    }

    #[test]
    fn records_that_share_a_line_are_parted() {
        let record = "k7/8/8/8/8/8/8/K7 w - - id \"a\";";
        let joined = format!("{record}{record}\u{FEFF}{record} {record}");
        assert_eq!(Epd::lines(&joined).collect::<Vec<_>>(), [(1, record); 4]);
        for comment in ["c0 \"k7/8/8/8/8/8/8/K7 w - -\";", "c1 from k7/8/8/8/8/8/8/K7 w - -;"] {
            assert_eq!(Epd::lines(&format!("{record} {comment}")).count(), 1);
        }
    }

    #[test]
    fn strict_and_untidy_lines_read_alike() {
        for line in [r#"8/8 w - - 0 1 bm Qd1 +; id "a;b";"#, "8/8\tw - -0 1 ; BM\tQd1 + ; id \"a;b\" "] {
            let record = Epd::parse(line);
            assert_eq!(
                (record.fen.as_str(), record.operand("bm"), record.operand("id")),
                ("8/8 w - - 0 1", Some("Qd1 +"), Some("a;b"))
            );
        }
    }
}
