//! Reading games one at a time.

use super::parser::{self, Draft};
use super::splitter::{LONGEST_GAME, Passage, Splitter};
use crate::record::tree::Record;
use std::fmt::Display;
use std::io::Read;

const USUAL_PASSAGE: usize = 16 << 10;

/// Why a game cannot be read. It displays the game's number and line, and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PgnError(String);

/// The games of a PGN file, in memory that does not grow with their number. A bad game gives an error, and the next
/// one follows.
///
/// ```
/// let pgn = "[White \"Ann\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n1.e4 e5 2.Ke3";
/// let mut games = scacchia::PgnReader::new(pgn.as_bytes());
/// let first = games.next().unwrap()?;
/// assert!(first.tag("White") == Some("Ann") && first.game()?.is_over());
/// assert!(games.next().unwrap().unwrap_err().to_string().starts_with("game 2 (line 5): move 2. 'Ke3'"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PgnReader<R> {
    /// None after the source has failed.
    splitter: Option<Splitter<R>>,
    drafts: std::vec::IntoIter<Draft>,
    /// Those of the last game that was given out.
    number: u64,
    line: u64,
}

impl<R: Read> PgnReader<R> {
    /// Reads UTF-8, UTF-16 with a byte order mark, or an older encoding such as Latin-1.
    pub fn new(source: R) -> Self {
        Self {
            splitter: Some(Splitter::new(source, USUAL_PASSAGE)),
            drafts: Vec::new().into_iter(),
            number: 0,
            line: 0,
        }
    }

    /// The number of the last game, from 1.
    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    pub(crate) fn bytes_read(&self) -> u64 {
        self.splitter.as_ref().map_or(0, |splitter| splitter.bytes_read)
    }

    /// An error in the last game.
    pub(crate) fn error(&self, cause: impl Display) -> PgnError {
        PgnError(format!("game {} (line {}): {cause}", self.number, self.line))
    }

    /// The next game, whose moves cost nothing until it is finished.
    fn next_draft(&mut self) -> Option<Result<Draft, PgnError>> {
        loop {
            if let Some(draft) = self.drafts.next() {
                self.number += 1;
                self.line = draft.first_line;
                return Some(Ok(draft));
            }
            match self.splitter.as_mut()?.next().transpose()? {
                Ok(passage) => self.drafts = passage.drafts().into_iter(),
                Err(error) => {
                    self.splitter = None;
                    return Some(Err(PgnError(crate::files::cause_of(&error))));
                }
            }
        }
    }
}

impl<R: Read> Iterator for PgnReader<R> {
    type Item = Result<Record, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_draft()?.and_then(|draft| draft.finish().map_err(|cause| self.error(cause))))
    }
}

impl Passage {
    fn drafts(&self) -> Vec<Draft> {
        match &self.bytes {
            Some(bytes) => parser::drafts(&crate::text::decode(bytes), self.first_line),
            None => vec![Draft::faulty(self.first_line, format!("it is longer than {} MiB", LONGEST_GAME >> 20))],
        }
    }

    /// Its games, for a caller who reads only some passages and so cannot number them.
    pub(crate) fn records(&self) -> impl Iterator<Item = Result<Record, String>> + use<> {
        self.drafts().into_iter().map(|draft| {
            let line = draft.first_line;
            draft.finish().map_err(|cause| format!("line {line}: {cause}"))
        })
    }
}
