//! `scacchia selfplay` and `scacchia games`.

use super::Outcome;
use crate::terminal::{say, warn};
use scacchia::Kind;
use scacchia::learning::{self, Census, SelfPlayJob};
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("limit").required(true).multiple(true))]
pub(super) struct Arguments {
    /// The games file: made if it is new, finished if the same job began it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Decides every game. Give each job its own
    #[arg(long, value_name = "S")]
    seed: u64,
    /// Stop when the file has this many games
    #[arg(long, value_name = "N", group = "limit", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Stop when the file has this many positions
    #[arg(long, value_name = "N", group = "limit", value_parser = clap::value_parser!(u64).range(1..))]
    positions: Option<u64>,
    /// Stop after this long
    #[arg(long, value_name = "H", group = "limit", value_parser = super::learn::hours)]
    hours: Option<Duration>,
    /// Play with this network [default: the built-in one]
    #[arg(long, value_name = "NET")]
    net: Option<PathBuf>,
    /// The game to play [default: that of --net, or else chess]
    #[arg(long, value_name = "GAME", value_parser = Kind::named)]
    variant: Option<Kind>,
    /// The soft node limit of a move [default: as `learn` would choose for the network]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    nodes: Option<u64>,
    /// The share of games that begin in a random ending, from 0 to 1 [default: as `learn` would choose]
    #[arg(long, value_name = "X")]
    endings: Option<f32>,
    /// The share of the other games that are broken off, from 0 to 1 [default: as `learn` would choose]
    #[arg(long, value_name = "X")]
    broken_off: Option<f32>,
    /// Syzygy tables, which give the endings their true results
    #[arg(long, value_name = "FOLDERS")]
    syzygy: Option<String>,
    /// How many threads to use
    #[arg(long, value_name = "N", default_value_t = super::all_threads(), value_parser = super::thread_count())]
    threads: u16,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    let job = SelfPlayJob {
        network: arguments.net.clone(),
        game: arguments.variant,
        seed: arguments.seed,
        games: arguments.games,
        positions: arguments.positions,
        time: arguments.hours,
        nodes: arguments.nodes,
        endings: arguments.endings,
        broken_off: arguments.broken_off,
        tablebases: arguments.syzygy.clone(),
        threads: arguments.threads.into(),
    };
    let (games, positions) = job.run(&arguments.out)?;
    say(format!("{}: {games} games, {positions} positions", arguments.out.display()));
    Ok(())
}

#[derive(clap::Args)]
pub(super) struct CensusArguments {
    /// Games files, PGN with Scacchia's scores (also .bz2 and .tar), or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Take every player in that PGN for Scacchia, whatever its name
    #[arg(long)]
    any_players: bool,
}

pub(super) fn count(arguments: &CensusArguments) -> Outcome {
    let mut census = Census::new(arguments.any_players);
    let mut files = 0;
    let mut has_failed = false;
    for path in learning::files_in(&arguments.paths) {
        let problem = path.map_or_else(Some, |path| {
            let (tally, problem) = census.count(&path);
            if let Some(tally) = tally {
                say(format!("{}: {tally}", path.display()));
                files += 1;
            }
            problem
        });
        has_failed |= problem.inspect(|problem| warn(problem)).is_some();
    }
    if files > 1 {
        say(format!("In all: {}", census.total));
    }
    Ok(ExitCode::from(u8::from(has_failed)))
}
