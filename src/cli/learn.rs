//! `scacchia learn` and `scacchia fit-wdl`.

use crate::terminal::say;
use scacchia::Kind;
use scacchia::learning::{self, Plan};
use std::error::Error;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The run's folder: made if it is new, resumed if not
    #[arg(long, value_name = "RUN")]
    dir: PathBuf,
    /// The game to learn [default: that of the run or of --from, or else chess]
    #[arg(long, value_name = "GAME", value_parser = Kind::named)]
    variant: Option<Kind>,
    /// Learn from these games too: games files, PGN with Scacchia's scores (also .bz2 and .tar), or folders of them
    #[arg(long, value_name = "PATH", num_args = 1..)]
    games: Vec<PathBuf>,
    /// Take every player in that PGN for Scacchia, whatever its name
    #[arg(long, requires = "games")]
    any_players: bool,
    /// Train and check one generation on the games that there are, without self-play
    #[arg(long, conflicts_with = "hours")]
    train_only: bool,
    /// Stop after about this long [default: at Ctrl-C]
    #[arg(long, value_name = "H", value_parser = hours)]
    hours: Option<Duration>,
    /// How many threads to use
    #[arg(long, value_name = "N", default_value_t = super::all_threads(), value_parser = super::thread_count())]
    threads: u16,
    /// Start from this network [default: from material in chess, or else from the hand-made evaluation]
    #[arg(long, value_name = "NET")]
    from: Option<PathBuf>,
    /// The soft node limit of a self-play move [default: rises with experience]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    nodes: Option<u64>,
    /// Grow the network to at least this many neurons [default: rises with experience]
    #[arg(long, value_name = "N", value_parser = width)]
    width: Option<usize>,
}

pub(super) fn hours(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|&hours| hours > 0.0).map(|hours| hours * 3600.0);
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("not a positive number of hours")
}

fn width(text: &str) -> Result<usize, String> {
    let widths: Vec<usize> = Plan::widths().collect();
    let refusal = format!("not a multiple of {} up to {}", widths[0], widths[widths.len() - 1]);
    text.parse().ok().filter(|width| widths.contains(width)).ok_or(refusal)
}

pub(super) fn run(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed))?;
    let plan = Plan {
        folder: arguments.dir,
        game: arguments.variant,
        first_network: arguments.from,
        outside_games: arguments.games,
        trusts_any_player: arguments.any_players,
        only_trains: arguments.train_only,
        time: arguments.hours,
        threads: arguments.threads.into(),
        nodes: arguments.nodes,
        width: arguments.width,
    };
    learning::learn(&plan, &INTERRUPTED, &|line| say(line))
}

#[derive(clap::Args)]
pub(super) struct FitArguments {
    /// The network, whose model is replaced
    network: PathBuf,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(10..=1_000_000))]
    games: u64,
    /// The soft node limit of a move
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    nodes: u64,
    /// How many threads to use
    #[arg(long, value_name = "N", default_value_t = super::all_threads(), value_parser = super::thread_count())]
    threads: u16,
}

pub(super) fn fit(arguments: &FitArguments) -> Result<(), Box<dyn Error>> {
    let FitArguments { ref network, games, nodes, threads } = *arguments;
    let [pivots, spreads] = learning::fit_wdl(network, games, nodes, threads.into())?;
    say(format!("With no, half and all material: pivots {pivots:?}, spreads {spreads:?}"));
    Ok(())
}
