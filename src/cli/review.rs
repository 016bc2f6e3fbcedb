//! `scacchia review`.

use super::Outcome;
use crate::engine::Engine;
use crate::files::{self, FileError, InFile};
use crate::record::PgnReader;
use crate::review::{DEFAULT_NODES, MOST_GAMES_A_PAGE, Output, Outputs, Reviewer, Subject, Totals, summarise};
use crate::search::Limits;
use crate::terminal::{percent_bar, say, warn};
use crate::text::quote;
use indicatif::ProgressBar;
use same_file::Handle;
use std::error::Error;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

/// A batch has this many stretches of moves for each thread, so that few threads wait at its end.
const STRETCHES_A_THREAD: usize = 24;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The games, or `-` for standard input
    #[arg(value_name = "GAMES.pgn")]
    games: PathBuf,
    /// Write the games with marks, scores and better lines (`-` is standard output)
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Write every figure as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write one page to step through the games and retry the mistakes
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Nodes for the first look at each move [default: 50000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Milliseconds for the first look at each move
    #[arg(long, value_name = "MS", conflicts_with = "nodes", value_parser = clap::value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// How many threads to use
    #[arg(long, value_name = "N", default_value_t = super::all_threads(), value_parser = super::thread_count())]
    threads: u16,
    /// Review only this player's games, and sum up their accuracy
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    player: Option<String>,
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long, value_name = "FOLDERS")]
    syzygy: Option<String>,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let wanted = [(Output::Pgn, &arguments.pgn), (Output::Json, &arguments.json), (Output::Html, &arguments.html)];
    let wanted: Vec<_> = wanted.into_iter().filter_map(|(output, path)| Some((output, path.as_deref()?))).collect();
    let mut source = Source::open(arguments)?;
    refuse_clashes(&arguments.games, &wanted)?;
    let reviewer = reviewer(arguments)?;
    let mut outputs = Outputs::new(&wanted)?;
    let mut totals = Totals::default();
    let tell = |text: String| match &wanted[..] {
        [] => say(text),
        _ if wanted.iter().any(|&(_, path)| path == "-") => {}
        // The files must be finished even if no one reads on.
        _ => drop(writeln!(std::io::stdout(), "{text}")),
    };
    let mut games = source.read_ahead(arguments.html.is_some())?.into_iter();
    let bar = source.bar.clone();
    loop {
        let mut batch = Vec::new();
        let mut stretches = 0;
        let mut end = 0;
        while stretches < STRETCHES_A_THREAD * usize::from(arguments.threads)
            && let Some((subject, bytes_read)) = games.next().or_else(|| source.next())
        {
            stretches += subject.stretches().count().max(1);
            end = bytes_read;
            batch.push(subject);
        }
        if batch.is_empty() {
            break;
        }
        let step = end.saturating_sub(bar.position()) / stretches as u64;
        for report in reviewer.review(batch, || bar.inc(step)) {
            bar.suspend(|| tell(summarise(&report)));
            totals.add(&report);
            outputs.add(&report)?;
        }
        reviewer.model.tablebase_failures().iter().for_each(|failure| bar.suspend(|| warn(failure)));
    }
    bar.finish_and_clear();
    match (outputs.games, &arguments.player) {
        (0, Some(name)) => {
            return Err(FileError::new(&arguments.games, format!("no player is called {}", quote(name))).into());
        }
        (0, None) if source.bad_games == 0 => return Err(FileError::new(&arguments.games, "there are no games").into()),
        (0, None) => return Ok(ExitCode::FAILURE),
        (_, Some(_)) => tell(totals.to_string()),
        (_, None) => {}
    }
    outputs.finish(&totals, source.bad_games)?;
    Ok(ExitCode::from(u8::from(source.bad_games > 0)))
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
        None => Limits::default().nodes(arguments.nodes.unwrap_or(DEFAULT_NODES)),
    };
    let mut reviewer = Reviewer::new(engine, effort, arguments.threads.into())?;
    reviewer.offers_retries = arguments.html.is_some();
    Ok(reviewer)
}

/// No output may be the input or another output, by any name.
fn refuse_clashes(input: &Path, outputs: &[(Output, &Path)]) -> Result<(), FileError> {
    let input = if input == "-" { Handle::stdin() } else { Handle::from_path(input) }.ok();
    let full_name = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    for (index, &(_, path)) in outputs.iter().enumerate() {
        if path.is_file() && input.is_some() && Handle::from_path(path).ok() == input {
            return Err(FileError::new(path, "it is the input, so choose another name"));
        }
        if full_name(path)
            .is_some_and(|name| outputs[..index].iter().any(|other| full_name(other.1).as_ref() == Some(&name)))
        {
            return Err(FileError::new(path, "two outputs have this name"));
        }
    }
    Ok(())
}

/// The games that are wanted, each with the bytes read up to its end. Bad ones are reported as they are met.
struct Source<'a> {
    arguments: &'a Arguments,
    reader: PgnReader<Box<dyn Read>>,
    bar: ProgressBar,
    bad_games: u64,
}

impl<'a> Source<'a> {
    fn open(arguments: &'a Arguments) -> Result<Self, FileError> {
        let (stream, length): (Box<dyn Read>, _) = match arguments.games.as_path() {
            path if path == "-" => (Box::new(std::io::stdin()), None),
            path => (Box::new(files::open(path)?), Some(path.metadata().in_file(path)?.len())),
        };
        Ok(Self { arguments, reader: PgnReader::new(stream), bar: percent_bar("reviewing", length), bad_games: 0 })
    }

    /// For a page, all games are read first, so that too many are refused before any work.
    fn read_ahead(&mut self, is_for_page: bool) -> Result<Vec<(Subject, u64)>, FileError> {
        let games: Vec<_> = self.take(if is_for_page { MOST_GAMES_A_PAGE + 1 } else { 0 }).collect();
        let cause =
            format!("a page holds at most {MOST_GAMES_A_PAGE} games: split the file, or choose some by --player");
        if games.len() > MOST_GAMES_A_PAGE { Err(FileError::new(&self.arguments.games, cause)) } else { Ok(games) }
    }
}

impl Iterator for Source<'_> {
    type Item = (Subject, u64);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let record = self.reader.next()?;
            match record
                .and_then(|record| Subject::new(self.reader.number(), record).map_err(|cause| self.reader.error(cause)))
            {
                Ok(mut subject) => {
                    subject.player = self.arguments.player.as_ref().and_then(|name| subject.side_of(name));
                    if subject.player.is_some() == self.arguments.player.is_some() {
                        return Some((subject, self.reader.bytes_read()));
                    }
                }
                Err(error) => {
                    self.bad_games += 1;
                    self.bar.suspend(|| warn(FileError::new(&self.arguments.games, error)));
                }
            }
        }
    }
}
