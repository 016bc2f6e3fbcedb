//! `scacchia perft`.

use super::Outcome;
use crate::terminal::say;
use scacchia::AnyGame;
use scacchia::files::{self, FileError};
use scacchia::progress::progress_bar;
use scacchia::text::quote;
use scacchia::{Epd, Kind, Spelling};
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Lines of `FEN ;D1 count ;D2 count ...`
    #[arg(value_name = "SUITE.epd")]
    suite: PathBuf,
    /// Leave out the counts that are deeper than this
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// The game that the positions belong to
    #[arg(long, value_name = "GAME", default_value = "chess", value_parser = Kind::named)]
    variant: Kind,
}

#[derive(Default)]
struct Tally {
    counts: u64,
    nodes: u64,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let text = files::read_text(&arguments.suite)?;
    let lines: Vec<(usize, &str)> = Epd::lines(&text).collect();
    let bar = progress_bar("perft", lines.len() as u64);
    let started = Instant::now();
    let mut tally = Tally::default();
    let mut failures = 0;
    for &(number, line) in &lines {
        if let Err(cause) = check(&Epd::parse(line), arguments, &mut tally) {
            bar.suspend(|| say(format!("line {number}: {cause}")));
            failures += 1;
        }
        bar.inc(1);
    }
    bar.finish_and_clear();
    if tally.counts + failures == 0 {
        let cause = if lines.is_empty() { "the suite has no positions" } else { "no count is that shallow" };
        return Err(FileError::new(&arguments.suite, cause).into());
    }
    let Tally { counts, nodes } = tally;
    let seconds = started.elapsed().as_secs_f64();
    say(format!(
        "{} positions, {failures} failed; {counts} counts matched, {nodes} nodes in {seconds:.2} s",
        lines.len()
    ));
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn check(record: &Epd, arguments: &Arguments, tally: &mut Tally) -> Result<(), Box<dyn Error>> {
    let (game, _) = AnyGame::from_fen(arguments.variant, &record.fen, Spelling::USUAL)?;
    let mut counts = Vec::new();
    for (opcode, operand) in &record.operations {
        if let Some(depth) = opcode.strip_prefix('d').and_then(|depth| depth.parse::<u32>().ok()) {
            let count: u64 =
                operand.parse().map_err(|_| format!("D{depth} is {}, which is not a count", quote(operand)))?;
            counts.push((depth, count));
        }
    }
    if counts.is_empty() {
        return Err("there is no count, such as ';D1 20'".into());
    }
    for (depth, expected) in counts.into_iter().filter(|&(depth, _)| arguments.depth.is_none_or(|most| depth <= most)) {
        let nodes =
            game.perft(depth, &|| false).ok_or(format!("perft goes no deeper than {}", AnyGame::DEEPEST_PERFT))?;
        if nodes != expected {
            return Err(format!("{}: depth {depth} has {nodes} nodes, not {expected}", record.fen).into());
        }
        tally.counts += 1;
        tally.nodes += nodes;
    }
    Ok(())
}
