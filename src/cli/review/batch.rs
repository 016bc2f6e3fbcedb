//! Games wait here until there are enough to keep all threads busy.

use crate::terminal::{end_by, try_to_say, warn};
use indicatif::ProgressBar;
use scacchia::files::FileError;
use scacchia::review::{Output, Outputs, Reviewer, Subject};
use scacchia::{Color, PgnReader};
use std::fmt::Display;
use std::io;
use std::path::Path;

/// A batch has this many stretches of moves for each thread, so that few threads wait at its end.
const STRETCHES_A_THREAD: usize = 24;
/// It also ends after this much PGN, since a game's tree can take fifty times its text.
const BATCH_BYTES: u64 = 1 << 20;
/// A browser holds the whole page in memory.
const MOST_GAMES_A_PAGE: usize = 1000;
const MOST_BYTES_A_PAGE: usize = 32 << 20;

/// A game for a page, as PGN. All are read before any work, so that too many are refused at once.
struct Held {
    number: u64,
    players: Vec<Color>,
    pgn: String,
    bytes_read: u64,
}

pub(super) struct Batch {
    reviewer: Reviewer,
    outputs: Outputs,
    bar: ProgressBar,
    threads: usize,
    subjects: Vec<Subject>,
    /// How far the input had been read when they began, and with the last of them.
    bytes: (u64, u64),
    held: Option<Vec<Held>>,
    has_files: bool,
    /// Whether standard output is free for summaries.
    may_speak: bool,
    /// Why it could not take them. The files are finished all the same.
    unsaid: Option<io::Error>,
}

impl Batch {
    pub(super) fn new(
        reviewer: Reviewer,
        outputs: Outputs,
        wanted: &[(Output, &Path)],
        bar: ProgressBar,
        threads: usize,
    ) -> Self {
        Self {
            reviewer,
            outputs,
            bar,
            threads,
            subjects: Vec::new(),
            bytes: (0, 0),
            held: wanted.iter().any(|&(output, _)| output == Output::Html).then(Vec::new),
            has_files: !wanted.is_empty(),
            may_speak: wanted.iter().all(|&(_, path)| path != "-"),
            unsaid: None,
        }
    }

    pub(super) fn bar(&self) -> &ProgressBar {
        &self.bar
    }

    pub(super) fn add(&mut self, subject: Subject, file: &Path, bytes_read: u64) -> Result<(), FileError> {
        if let Some(held) = &mut self.held {
            held.push(Held {
                pgn: subject.record().to_string(),
                number: subject.number,
                players: subject.players,
                bytes_read,
            });
            if held.len() <= MOST_GAMES_A_PAGE
                && held.iter().map(|game| game.pgn.len()).sum::<usize>() <= MOST_BYTES_A_PAGE
            {
                return Ok(());
            }
            let limit = format!("{MOST_GAMES_A_PAGE} games and {} MiB of PGN", MOST_BYTES_A_PAGE >> 20);
            return Err(FileError::new(
                file,
                format!("a page holds at most {limit}: split the file, or choose some by --player"),
            ));
        }
        self.subjects.push(subject);
        self.bytes.1 = bytes_read;
        let is_full = self.stretches() >= STRETCHES_A_THREAD * self.threads || bytes_read - self.bytes.0 > BATCH_BYTES;
        if is_full { self.review() } else { Ok(()) }
    }

    pub(super) fn add_bad_game(&mut self, error: &FileError) {
        self.bar.suspend(|| warn(error));
        self.outputs.add_bad_game(error);
    }

    /// Returns the outputs, and why standard output failed if it did.
    pub(super) fn finish(mut self, has_totals: bool) -> Result<(Outputs, Option<io::Error>), FileError> {
        for Held { number, players, pgn, bytes_read } in self.held.take().unwrap_or_default() {
            let record = PgnReader::new(pgn.as_bytes()).next().and_then(Result::ok);
            match record.and_then(|record| Subject::new(number, record).ok()) {
                Some(mut subject) => {
                    subject.players = players;
                    self.add(subject, Path::new(""), bytes_read)?;
                }
                None => self
                    .add_bad_game(&FileError::new(Path::new("the page"), format!("game {number} is too long for it"))),
            }
        }
        self.review()?;
        self.bar.finish_and_clear();
        if has_totals && self.outputs.counts().0 > 0 {
            self.tell(self.outputs.totals().to_string());
        }
        Ok((self.outputs, self.unsaid.filter(|error| error.kind() != io::ErrorKind::BrokenPipe)))
    }

    fn stretches(&self) -> usize {
        self.subjects.iter().map(|subject| subject.stretches().len().max(1)).sum()
    }

    fn review(&mut self) -> Result<(), FileError> {
        let step = (self.bytes.1 - self.bytes.0) / self.stretches().max(1) as u64;
        self.bytes.0 = self.bytes.1;
        for report in self.reviewer.review(std::mem::take(&mut self.subjects), || self.bar.inc(step)) {
            self.tell(&report);
            self.outputs.add(report)?;
        }
        self.reviewer.tablebase_failures().iter().for_each(|failure| self.bar.suspend(|| warn(failure)));
        Ok(())
    }

    fn tell(&mut self, text: impl Display) {
        if self.may_speak
            && let Err(error) = self.bar.suspend(|| try_to_say(text))
        {
            if !self.has_files {
                end_by(&error);
            }
            self.unsaid = Some(error);
        }
    }
}
