//! The files that a review writes. Each grows as a draft, game by game, and appears whole at the end.

use super::annotation::annotated;
use super::report::Report;
use super::summary::Totals;
use crate::files::{self, FileError, InFile};
use atomic_write_file::AtomicWriteFile;
use serde_json::json;
use std::io::Write;
use std::path::{Path, PathBuf};

/// A browser holds the whole page in memory, at about 30 KB a game.
pub(crate) const MOST_GAMES_A_PAGE: usize = 1000;

const PAGE_HEAD: &str = concat!(
    include_str!("page/head.html"),
    "<style>\n",
    include_str!("page/style.css"),
    "</style>\n",
    include_str!("page/body.html"),
    include_str!("page/pieces.svg"),
    "<script type=\"application/json\" id=\"review\">\n",
);
const PAGE_TAIL: &str = concat!(
    "</script>\n<script>\n\"use strict\";\n",
    include_str!("page/board.js"),
    include_str!("page/graph.js"),
    include_str!("page/game.js"),
    include_str!("page/list.js"),
    "</script>\n</html>\n",
);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Output {
    Pgn,
    Json,
    Html,
}

impl Output {
    fn head(self) -> String {
        let json = "{\"format\":\"scacchia-review\",\"version\":1,\"games\":[\n";
        match self {
            Self::Pgn => String::new(),
            Self::Json => json.into(),
            Self::Html => format!("{PAGE_HEAD}{json}"),
        }
    }

    fn game(self, report: &Report, is_first: bool) -> String {
        if self == Self::Pgn {
            return format!("{}\n", annotated(report));
        }
        let mut game = json!(report);
        for (index, verdict) in report.moves.iter().enumerate() {
            if self == Self::Html && !verdict.tries.is_empty() {
                game["moves"][index]["tries"] = json!(verdict.tries);
            }
        }
        self.inert(format!("{}{game}\n", if is_first { "" } else { "," }))
    }

    fn tail(self, totals: &Totals, bad_games: u64) -> String {
        let json = self.inert(format!("],\"player\":{},\"bad_games\":{bad_games}}}\n", json!(totals.json())));
        match self {
            Self::Pgn => String::new(),
            Self::Json => json,
            Self::Html => json + PAGE_TAIL,
        }
    }

    /// JSON that cannot end the element that holds it.
    fn inert(self, json: String) -> String {
        if self == Self::Html { json.replace('<', "\\u003c") } else { json }
    }
}

pub(crate) struct Outputs {
    /// Without a draft, it is standard output.
    sinks: Vec<(Output, PathBuf, Option<AtomicWriteFile>)>,
    pub(crate) games: u64,
}

impl Outputs {
    pub(crate) fn new(wanted: &[(Output, &Path)]) -> Result<Self, FileError> {
        let open = |&(output, path): &(Output, &Path)| {
            Ok((output, path.into(), (path != "-").then(|| files::draft(path)).transpose()?))
        };
        Ok(Self { sinks: wanted.iter().map(open).collect::<Result<_, _>>()?, games: 0 })
    }

    fn write(&mut self, text: impl Fn(Output) -> String) -> Result<(), FileError> {
        self.sinks.iter_mut().try_for_each(|(output, path, draft)| match draft {
            Some(draft) => draft.write_all(text(*output).as_bytes()).in_file(path),
            None => std::io::stdout().write_all(text(*output).as_bytes()).in_file(path),
        })
    }

    pub(crate) fn add(&mut self, report: &Report) -> Result<(), FileError> {
        let is_first = self.games == 0;
        self.games += 1;
        self.write(|output| if is_first { output.head() } else { String::new() } + &output.game(report, is_first))
    }

    /// There must have been a game.
    pub(crate) fn finish(mut self, totals: &Totals, bad_games: u64) -> Result<(), FileError> {
        self.write(|output| output.tail(totals, bad_games))?;
        self.sinks
            .into_iter()
            .try_for_each(|(_, path, draft)| draft.map_or(Ok(()), |draft| draft.commit().in_file(&path)))
    }
}
