//! The files that a review writes. Each grows as a draft, game by game, and appears whole at the end.

use super::{Totals, page, puzzles};
use crate::files::{self, FileError, InFile};
use crate::record::{PgnReader, Record};
use crate::review::{Report, notes};
use atomic_write_file::AtomicWriteFile;
use serde_json::json;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

const JSON_HEAD: &str = "{\"format\":\"scacchia-review\",\"version\":1,\"games\":[\n";
/// The messages of more bad games than this are only counted.
const MOST_UNREAD: usize = 1000;
const PAGE_HEAD: &str = concat!(
    include_str!("../page/head.html"),
    "<style>\n",
    include_str!("../page/review.css"),
    "</style>\n<script type=\"application/json\" id=\"review\">\n",
);
const PAGE_TAIL: &str = concat!(
    "</script>\n<div id=\"page\"></div>\n<script>\n",
    include_str!("../page/review.js"),
    "</script>\n</html>\n"
);

/// A kind of file that a review can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The games with their marks, scores and better lines.
    Pgn,
    /// Every figure.
    Json,
    /// A page to step through games of chess, and retry the mistakes if the reviewer offers that.
    Html,
    /// The mistakes that the reviewer has picked as puzzles, in PGN.
    Puzzles,
}

impl Output {
    /// Why a game cannot go into this output, if it cannot.
    pub fn refusal(self, record: &Record) -> Option<String> {
        page::refusal(record).filter(|_| self == Self::Html)
    }

    /// Whether a file is empty, or holds nothing but what this kind of output wrote.
    fn may_replace(self, path: &Path) -> Result<bool, FileError> {
        let mut start = Vec::new();
        files::open(path)?.take(1 << 20).read_to_end(&mut start).in_file(path)?;
        let start = String::from_utf8_lossy(&start);
        let has_only = |is_ours: fn(&Record) -> bool| {
            let mut games = PgnReader::new(files::open(path)?).peekable();
            Ok(games.peek().is_some() && games.all(|game| game.is_ok_and(|game| is_ours(&game))))
        };
        match self {
            _ if start.is_empty() => Ok(true),
            Self::Pgn => has_only(notes::has_signature),
            Self::Puzzles => has_only(|game| game.tag(puzzles::TAG.0) == Some(puzzles::TAG.1)),
            Self::Json => Ok(start.starts_with(JSON_HEAD.trim_end())),
            Self::Html => Ok(start.contains(&format!("id=\"review\">\n{JSON_HEAD}"))),
        }
    }

    fn head(self) -> [&'static str; 2] {
        match self {
            Self::Pgn | Self::Puzzles => ["", ""],
            Self::Json => ["", JSON_HEAD],
            Self::Html => [PAGE_HEAD, JSON_HEAD],
        }
    }

    /// JSON that cannot end the element that holds it.
    fn inert(self, json: String) -> String {
        if self == Self::Html { json.replace('<', "\\u003c") } else { json }
    }
}

struct Sink {
    output: Output,
    path: PathBuf,
    /// Without one, it is standard output.
    draft: Option<BufWriter<AtomicWriteFile>>,
}

impl Sink {
    fn check(&self) -> Result<(), FileError> {
        if self.draft.is_none() || !self.path.exists() || self.output.may_replace(&self.path)? {
            return Ok(());
        }
        Err(FileError::new(
            &self.path,
            "it holds something other than this kind of review, so choose another name or give --force",
        ))
    }

    fn write(&mut self, text: impl std::fmt::Display) -> Result<(), FileError> {
        match &mut self.draft {
            Some(draft) => write!(draft, "{text}").in_file(&self.path),
            None => {
                let mut stdout = BufWriter::new(io::stdout().lock());
                write!(stdout, "{text}").and_then(|()| stdout.flush()).in_file(&self.path)
            }
        }
    }
}

/// The outputs of one review.
pub struct Outputs {
    sinks: Vec<Sink>,
    may_replace_anything: bool,
    games: u64,
    bad_games: u64,
    unread: Vec<String>,
    totals: Totals,
}

impl Outputs {
    /// Begins drafts of these files, where `-` is standard output.
    ///
    /// # Errors
    /// If one cannot be written, or holds something that its kind of output did not write and `force` is not given.
    pub fn new(wanted: &[(Output, &Path)], force: bool) -> Result<Self, FileError> {
        let open = |&(output, path): &(Output, &Path)| {
            let draft =
                (path != "-").then(|| if force { files::draft_over_read_only(path) } else { files::draft(path) });
            let sink = Sink { output, path: path.into(), draft: draft.transpose()?.map(BufWriter::new) };
            if force { Ok(sink) } else { sink.check().map(|()| sink) }
        };
        let sinks = wanted.iter().map(open).collect::<Result<_, _>>()?;
        Ok(Self {
            sinks,
            may_replace_anything: force,
            games: 0,
            bad_games: 0,
            unread: Vec::new(),
            totals: Totals::default(),
        })
    }

    /// Adds a game to each output.
    ///
    /// # Errors
    /// If one cannot be written.
    pub fn add(&mut self, report: Report) -> Result<(), FileError> {
        self.totals.add(&report);
        let separator = if self.games == 0 { "" } else { "," };
        for sink in &mut self.sinks {
            sink.output.head().into_iter().filter(|_| self.games == 0).try_for_each(|text| sink.write(text))?;
            match sink.output {
                Output::Json => sink.write(format_args!("{separator}{}\n", json!(report)))?,
                Output::Html => sink.write(Output::Html.inert(format!("{separator}{}\n", page::game(&report))))?,
                Output::Puzzles => {
                    puzzles::of(&report).try_for_each(|puzzle| sink.write(format_args!("{puzzle}\n")))?
                }
                Output::Pgn => {}
            }
        }
        self.games += 1;
        let pgn = self.sinks.iter_mut().find(|sink| sink.output == Output::Pgn);
        pgn.map_or(Ok(()), |sink| sink.write(format_args!("{}\n", report.annotated())))
    }

    /// Notes why a game could not be reviewed.
    pub fn add_bad_game(&mut self, cause: &dyn std::fmt::Display) {
        self.bad_games += 1;
        self.unread.extend((self.unread.len() < MOST_UNREAD).then(|| cause.to_string()));
    }

    /// How many games have been added, and how many bad ones.
    pub fn counts(&self) -> (u64, u64) {
        (self.games, self.bad_games)
    }

    /// The sums of the players who were asked for.
    pub fn totals(&self) -> &Totals {
        &self.totals
    }

    /// Puts the files in place. If no game was added, they are left as they were.
    ///
    /// # Errors
    /// If one cannot be written, or something else has taken its name meanwhile.
    pub fn finish(self) -> Result<(), FileError> {
        let players = self.totals.json();
        let sole_player = players.first().filter(|_| players.len() == 1);
        let tail =
            json!({ "player": sole_player, "players": players, "bad_games": self.bad_games, "unread": self.unread });
        let tail = format!("],{}\n", &tail.to_string()[1..]);
        for mut sink in self.sinks.into_iter().filter(|_| self.games > 0) {
            match sink.output {
                Output::Json => sink.write(&tail)?,
                Output::Html => sink.write(Output::Html.inert(tail.clone()) + PAGE_TAIL)?,
                Output::Pgn | Output::Puzzles => {}
            }
            if !self.may_replace_anything {
                sink.check()?;
            }
            let commit =
                |draft: BufWriter<AtomicWriteFile>| draft.into_inner().map_err(|error| error.into_error())?.commit();
            sink.draft.map_or(Ok(()), commit).in_file(&sink.path)?;
        }
        Ok(())
    }
}
