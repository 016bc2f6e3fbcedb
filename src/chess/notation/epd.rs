//! Lines of EPD files, read as leniently as the published suites need.

/// The lines that are neither blank nor comments, with their numbers.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().flat_map(|line| line.split('\r')).map(crate::text::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '%']) && !line.starts_with("//"))
}

/// A position and its operations.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) fen: String,
    /// Each opcode in lower case, and its operands without their quotes.
    pub(crate) operations: Vec<(String, String)>,
}

impl Record {
    /// The FEN has four fields, and its counters if they follow. Nothing about it is checked here.
    pub(crate) fn parse(line: &str) -> Self {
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
        Self {
            fen: fen.join(" "),
            operations: operation(&first).into_iter().chain(parts.filter_map(operation)).collect(),
        }
    }

    pub(crate) fn operand(&self, opcode: &str) -> Option<&str> {
        self.operations.iter().find(|operation| operation.0 == opcode).map(|operation| operation.1.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strict_and_untidy_lines_read_alike() {
        for line in [r#"8/8 w - - 0 1 bm Qd1 +; id "a;b";"#, "8/8\tw - -0 1 ; BM\tQd1 + ; id \"a;b\" "] {
            let record = Record::parse(line);
            assert_eq!(
                (record.fen.as_str(), record.operand("bm"), record.operand("id")),
                ("8/8 w - - 0 1", Some("Qd1 +"), Some("a;b"))
            );
        }
    }
}
