//! The command line.

mod learn;
mod manuals;
mod perft;
mod play;
mod review;
mod selfplay;
mod solve;
mod target;
mod train;

use crate::uci;
use crate::uci::command::Command;
use clap::{CommandFactory, Parser, Subcommand};
use scacchia::Engine;
use scacchia::files::FileError;
use scacchia::text::Encoding;
use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

type Outcome = Result<ExitCode, Box<dyn Error>>;

const AFTER_HELP: &str = "\
With no arguments Scacchia speaks UCI on standard input and output; type `help` there.
Arguments that are UCI commands are run in order: scacchia \"position startpos\" \"go depth 12\"";

/// A UCI chess engine that teaches itself, and plays the wider chess family.
#[derive(Parser)]
#[command(name = "scacchia", version = crate::VERSION, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    task: Option<Task>,
}

#[derive(Subcommand)]
enum Task {
    /// Play against the engine in the terminal
    Play(play::Arguments),
    /// Find the mistakes in games, and say why
    Review(review::Arguments),
    /// Run a suite of test positions
    Solve(solve::Arguments),
    /// Check the move generator against a suite of counts
    Perft(perft::Arguments),
    /// Search fixed positions, and print the node count and the speed
    Bench {
        /// The depth of each search
        #[arg(default_value_t = Engine::BENCH_DEPTH)]
        depth: u32,
    },
    /// Teach a network by self-play
    Learn(learn::Arguments),
    /// Write a file of self-play games, for `learn --games`
    Selfplay(selfplay::Arguments),
    /// Train a network of a chosen shape on stored games
    Train(train::Arguments),
    /// Show what files of games hold
    Games(selfplay::CensusArguments),
    /// Fit a network's win, draw and loss model to its own games
    FitWdl(learn::FitArguments),
    /// Print the script that completes commands in a shell
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

pub(crate) fn main() -> ExitCode {
    // So that no search has to make a stack of its own.
    const STACK_BYTES: usize = 16 << 20;
    let run = || {
        dispatch().unwrap_or_else(|error| match error.downcast_ref::<FileError>() {
            Some(error) if error.is_closed_pipe() => ExitCode::SUCCESS,
            _ => complain(&error),
        })
    };
    match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run) {
        Ok(thread) => thread.join().unwrap_or(ExitCode::FAILURE),
        Err(error) => complain(&error),
    }
}

fn complain(error: &dyn std::fmt::Display) -> ExitCode {
    crate::terminal::warn(error);
    ExitCode::FAILURE
}

fn dispatch() -> Outcome {
    let words: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    if is_script(&words) {
        // An unquoted `scacchia go depth 5` is one command.
        let is_one = words.iter().any(|word| Command::parse(word).is_none());
        return Ok(uci::run_script(&if is_one { vec![words.join(" ")] } else { words }));
    }
    let arguments = Arguments::try_parse().unwrap_or_else(|message| {
        // `clap` would exit as if its help had been written.
        message
            .print()
            .and_then(|()| std::io::stdout().flush())
            .unwrap_or_else(|error| crate::terminal::end_by(&error));
        std::process::exit(message.exit_code())
    });
    match arguments.task {
        None => return Ok(uci::serve()?),
        Some(Task::Bench { depth }) => uci::jobs::bench(&Engine::new(), depth),
        Some(Task::Play(arguments)) => play::run(&arguments)?,
        Some(Task::Review(arguments)) => return review::run(&arguments),
        Some(Task::Solve(arguments)) => return solve::run(&arguments),
        Some(Task::Perft(arguments)) => return perft::run(&arguments),
        Some(Task::Learn(arguments)) => learn::run(arguments)?,
        Some(Task::Selfplay(arguments)) => selfplay::run(&arguments)?,
        Some(Task::Train(arguments)) => train::run(arguments)?,
        Some(Task::Games(arguments)) => return selfplay::count(&arguments),
        Some(Task::Completions { shell }) => manuals::completions(Arguments::command(), shell),
        Some(Task::Man) => manuals::man_page(Arguments::command())?,
        Some(Task::FitWdl(arguments)) => learn::fit(&arguments)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Whether the arguments are UCI commands. `bench` is both, and is a command if others follow it.
fn is_script(words: &[String]) -> bool {
    let is_command = |word: &String| !word.starts_with('-') && Command::parse(word).is_some();
    let Some(first) = words.first().filter(|first| is_command(first)) else { return false };
    let is_task = first == "help" || Arguments::command().find_subcommand(first).is_some();
    !is_task || (first == "bench" && words[1..].iter().any(is_command))
}

/// A guess can be wrong, so the user is told of it.
fn tell_encoding(path: &Path, guess: Option<Encoding>, remedy: &str) {
    if let Some(encoding) = guess {
        let note =
            FileError::new(path, format!("it is not Unicode, and was read as {encoding}. If that is wrong, {remedy}"));
        writeln!(std::io::stderr(), "note: {note}").ok();
    }
}

/// The number of threads that the machine runs at once.
fn all_threads() -> u16 {
    std::thread::available_parallelism().map_or(1, |count| count.get().min(1024) as u16)
}

fn thread_count() -> clap::builder::RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(1..=1024)
}
