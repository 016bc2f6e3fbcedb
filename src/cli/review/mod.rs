//! `scacchia review`.

mod batch;
mod inputs;

use super::Outcome;
use crate::terminal::{end_by, warn};
use batch::Batch;
use scacchia::files::FileError;
use scacchia::progress::percent_bar;
use scacchia::review::{Output, Outputs, Reviewer, Subject};
use scacchia::text::{Encoding, quote};
use scacchia::{Engine, Limits, PgnReader};
use std::error::Error;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files of games (also .gz, .zst and .zip), folders of them, or `-` for standard input [default: your last game from `play`]
    #[arg(value_name = "GAMES.pgn")]
    games: Vec<PathBuf>,
    /// Write the games with marks, scores and better lines (`-` is standard output)
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Write every figure as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write one page to step through the games and retry the mistakes
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the mistakes that had one clearly best move, as puzzles for a Lichess study
    #[arg(long, value_name = "FILE")]
    puzzles: Option<PathBuf>,
    /// Let an output replace a file that holds something else
    #[arg(long)]
    force: bool,
    /// The encoding of the games, such as utf-8 or windows-1250 [default: guessed for each file]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Nodes for the first look at each move [default: 50000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Milliseconds for the first look at each move
    #[arg(long, value_name = "MS", conflicts_with = "nodes", value_parser = clap::value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// How many threads to use
    #[arg(long, value_name = "N", default_value_t = super::all_threads(), value_parser = super::thread_count())]
    threads: u16,
    /// Review only this player's games, and sum up what keeps going wrong
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    player: Option<String>,
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long, value_name = "FOLDERS")]
    syzygy: Option<String>,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let wanted = [
        (Output::Pgn, &arguments.pgn),
        (Output::Json, &arguments.json),
        (Output::Html, &arguments.html),
        (Output::Puzzles, &arguments.puzzles),
    ];
    let wanted: Vec<_> = wanted.into_iter().filter_map(|(output, path)| Some((output, path.as_deref()?))).collect();
    let last_game = arguments.games.is_empty().then(super::play::autosave::newest_game).transpose()?;
    let paths = inputs::list(last_game.as_ref().map_or(&arguments.games, std::slice::from_ref), &wanted)?;
    let bar = percent_bar("reviewing", inputs::length(&paths));
    let mut batch = Batch::new(
        reviewer(arguments)?,
        Outputs::new(&wanted, arguments.force)?,
        &wanted,
        bar,
        arguments.threads.into(),
    );
    let mut reading = Reading { arguments, wanted: &wanted, games: 0, bytes: 0 };
    for path in &paths {
        let problem = inputs::open(path, &mut |name, stream| reading.read(name, stream, &mut batch))?;
        problem.inspect(|problem| batch.add_bad_game(problem));
    }
    let (outputs, unsaid) = batch.finish(arguments.player.is_some())?;
    let (games, bad_games) = outputs.counts();
    outputs.finish()?;
    unsaid.inspect(|error| end_by(error));
    match (games, bad_games, &arguments.player) {
        (0, _, Some(name)) if reading.games > bad_games => {
            warn(FileError::new(&paths[0], format!("no player is called {}", quote(name))))
        }
        (0, 0, _) => warn(FileError::new(&paths[0], "there are no games")),
        _ => {}
    }
    Ok(ExitCode::from(u8::from(games == 0 || bad_games > 0)))
}

fn reviewer(arguments: &Arguments) -> Result<Reviewer, Box<dyn Error>> {
    let mut engine = Engine::new();
    if let Some(folders) = &arguments.syzygy
        && let Some(problem) = engine.load_tablebases(folders).problems.into_iter().next()
    {
        return Err(problem.into());
    }
    let effort = match arguments.movetime {
        Some(milliseconds) => Limits::default().move_time(Duration::from_millis(milliseconds.into())),
        None => Limits::default().nodes(arguments.nodes.unwrap_or(Reviewer::DEFAULT_NODES)),
    };
    let mut reviewer = Reviewer::new(engine, effort, arguments.threads.into())?;
    reviewer.offers_retries = arguments.html.is_some();
    reviewer.finds_puzzles = arguments.puzzles.is_some();
    Ok(reviewer)
}

/// Picks the games that are wanted out of one stream after another.
struct Reading<'a> {
    arguments: &'a Arguments,
    wanted: &'a [(Output, &'a Path)],
    /// Those of the streams before.
    games: u64,
    bytes: u64,
}

impl Reading<'_> {
    fn read(&mut self, name: &Path, stream: &mut dyn Read, batch: &mut Batch) -> Result<(), FileError> {
        let mut reader = PgnReader::with_encoding(stream, self.arguments.encoding);
        let mut has_told_encoding = false;
        // Of an evening with `play`, only the last game is wanted.
        let mut last = None;
        while let Some(record) = reader.next() {
            let guess = reader.legacy_encoding().filter(|_| !has_told_encoding);
            batch.bar().suspend(|| super::tell_encoding(name, guess, "give --encoding"));
            has_told_encoding |= guess.is_some();
            let subject =
                record.and_then(|record| self.subject(reader.number(), record).map_err(|cause| reader.error(cause)));
            match subject {
                Ok(Some(subject)) if self.arguments.games.is_empty() => last = Some(subject),
                Ok(Some(subject)) => batch.add(subject, name, self.bytes + reader.bytes_read())?,
                Ok(None) => {}
                Err(error) => batch.add_bad_game(&FileError::new(name, error)),
            }
        }
        self.games += reader.number();
        self.bytes += reader.bytes_read();
        last.map_or(Ok(()), |last| batch.add(last, name, self.bytes))
    }

    /// None for another player's game.
    fn subject(&self, number: u64, record: scacchia::Record) -> Result<Option<Subject>, String> {
        let mut subject = Subject::new(self.games + number, record)?;
        if let Some(name) = &self.arguments.player {
            subject.players = subject.sides_of(name);
            if subject.players.is_empty() {
                return Ok(None);
            }
        }
        self.wanted.iter().find_map(|(output, _)| output.refusal(subject.record())).map_or(Ok(Some(subject)), Err)
    }
}
