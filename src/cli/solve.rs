//! `scacchia solve`.

use super::Outcome;
use super::target::Target;
use crate::terminal::say;
use scacchia::AnyGame;
use scacchia::files::{self, FileError};
use scacchia::progress::progress_bar;
use scacchia::{Engine, Epd, Kind, Limits, Search, Spelling};
use serde::Serialize;
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

const DEFAULT_NODES: u64 = 1_000_000;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Positions with `bm`, `am`, `bm #N`, `dm`, or the points of the Strategic Test Suite
    #[arg(value_name = "SUITE.epd")]
    suite: PathBuf,
    /// Nodes for each position [default: 1000000]
    #[arg(long, value_name = "N", group = "limit")]
    nodes: Option<u64>,
    /// Plies for each position
    #[arg(long, value_name = "D", group = "limit")]
    depth: Option<u32>,
    /// Milliseconds for each position
    #[arg(long, value_name = "MS", group = "limit")]
    movetime: Option<u64>,
    /// How many threads search each position
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = super::thread_count())]
    threads: u16,
    /// The game that the positions belong to
    #[arg(long, value_name = "GAME", default_value = "chess", value_parser = Kind::named)]
    variant: Kind,
    /// Evaluate with this network [default: the built-in one]
    #[arg(long, value_name = "NET")]
    net: Option<PathBuf>,
    /// Print one JSON object in place of text
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Attempt {
    line: usize,
    id: Option<String>,
    fen: String,
    solved: bool,
    wanted: String,
    /// In SAN, if the game has such a thing.
    played: Option<String>,
    score: String,
    mate: Option<i32>,
    points: Option<u32>,
    most_points: Option<u32>,
    depth: u32,
    nodes: u64,
}

#[derive(Serialize)]
struct BadLine {
    line: usize,
    cause: String,
}

#[derive(Default, Serialize)]
struct Summary {
    solved: usize,
    total: usize,
    points: u64,
    most_points: u64,
    positions: Vec<Attempt>,
    bad_lines: Vec<BadLine>,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let text = files::read_text(&arguments.suite)?;
    let lines: Vec<(usize, &str)> = Epd::lines(&text).collect();
    if lines.is_empty() {
        return Err(FileError::new(&arguments.suite, "the suite has no positions").into());
    }
    let Arguments { nodes, depth, movetime, .. } = *arguments;
    let nodes = nodes.or((depth.is_none() && movetime.is_none()).then_some(DEFAULT_NODES));
    let limits = nodes.into_iter().fold(Limits::default(), Limits::nodes);
    let limits = depth.into_iter().fold(limits, Limits::depth);
    let limits = movetime.map(Duration::from_millis).into_iter().fold(limits, Limits::move_time);
    let mut engine = Engine::new();
    let mut summary = Summary::default();
    let bar = progress_bar("solving", lines.len() as u64);
    engine.load_network_for(arguments.variant, arguments.net.as_deref())?;
    engine.set_threads(arguments.threads.into())?;
    for (number, line) in lines {
        let record = Epd::parse(line);
        let game = AnyGame::from_fen(arguments.variant, &record.fen, Spelling::USUAL).map_err(Into::into);
        let attempt = game.and_then(|(game, _)| attempt(&mut engine, &game, number, &record, limits));
        let remark = summary.add(number, attempt);
        remark.filter(|_| !arguments.json).inspect(|remark| bar.suspend(|| say(remark)));
        bar.inc(1);
    }
    bar.finish_and_clear();
    say(if arguments.json { serde_json::to_string_pretty(&summary)? } else { summary.last_line() });
    Ok(if summary.bad_lines.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn attempt(
    engine: &mut Engine,
    game: &AnyGame,
    line: usize,
    record: &Epd,
    limits: Limits,
) -> Result<Attempt, Box<dyn Error>> {
    let target = Target::of(record, game)?;
    engine.new_game();
    let limits = target.mate.and_then(|moves| moves.try_into().ok()).into_iter().fold(limits, Limits::mate);
    let analysis = engine.analyse_any(game, Search::new(limits), |_| {});
    let mv = analysis.best_move();
    let mate = analysis.mate();
    Ok(Attempt {
        line,
        id: record.operand("id").map(String::from),
        fen: game.fen(),
        solved: target.is_met_by(mv, mate),
        wanted: target.describe(game),
        played: mv.map(|mv| game.san(mv)),
        score: analysis.evaluation().to_string(),
        mate,
        points: target.points_for(mv),
        most_points: target.most_points(),
        depth: analysis.depth(),
        nodes: analysis.nodes(),
    })
}

impl Summary {
    /// Counts an attempt, and returns what there is to say about it.
    fn add(&mut self, line: usize, attempt: Result<Attempt, Box<dyn Error>>) -> Option<String> {
        let attempt = match attempt {
            Ok(attempt) => attempt,
            Err(cause) => {
                self.bad_lines.push(BadLine { line, cause: cause.to_string() });
                return Some(format!("line {line} skipped: {cause}"));
            }
        };
        let Attempt { id, played, score, wanted, .. } = &attempt;
        let name = id.as_ref().map_or(String::new(), |id| format!(" ({})", id.replace(char::is_control, " ")));
        let miss =
            format!("line {line}{name}: played {} ({score}), wanted {wanted}", played.as_deref().unwrap_or("nothing"));
        self.total += 1;
        self.solved += usize::from(attempt.solved);
        self.points += u64::from(attempt.points.unwrap_or(0));
        self.most_points += u64::from(attempt.most_points.unwrap_or(0));
        let remark = (!attempt.solved).then_some(miss);
        self.positions.push(attempt);
        remark
    }

    fn last_line(&self) -> String {
        let mut line = format!("Solved {} of {}", self.solved, self.total);
        if self.most_points > 0 {
            line += &format!(", with {} of {} points", self.points, self.most_points);
        }
        if !self.bad_lines.is_empty() {
            line += &format!("; bad lines skipped: {}", self.bad_lines.len());
        }
        line
    }
}
