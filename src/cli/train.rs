//! `scacchia train`.

use crate::terminal::say;
use scacchia::learning::TrainingJob;
use std::error::Error;
use std::path::PathBuf;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Features {
    None,
    Sides,
    Tactics,
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The new network
    #[arg(long, value_name = "NET")]
    out: PathBuf,
    /// Games files, or folders of them
    #[arg(long, value_name = "PATH", num_args = 1.., required = true)]
    games: Vec<PathBuf>,
    /// Measure the loss on these, and leave them out of --games
    #[arg(long, value_name = "PATH", num_args = 1..)]
    held_out: Vec<PathBuf>,
    /// Start from this network [default: from nothing]
    #[arg(long, value_name = "NET")]
    from: Option<PathBuf>,
    /// Learn the mean of these networks' evaluations, in place of the games' scores
    #[arg(long, value_name = "NET", num_args = 1..)]
    teacher: Vec<PathBuf>,
    /// Syzygy tables, which give the games' endings their true results
    #[arg(long, value_name = "FOLDERS", conflicts_with = "teacher")]
    syzygy: Option<String>,
    /// The neurons of each side's accumulator
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Pairwise products and two hidden layers, of 16 or 32 neurons each
    #[arg(long, value_name = "N,N", value_parser = layers)]
    layers: Option<[usize; 2]>,
    /// The hand-made features that it sees
    #[arg(long, value_name = "SET")]
    features: Option<Features>,
    /// 1 or 4
    #[arg(long, value_name = "N")]
    king_buckets: Option<usize>,
    /// How many samples to train on [default: each once]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    samples: Option<u64>,
    /// How many positions of a game stay together in a batch [default: 1]
    #[arg(long, value_name = "N")]
    run_length: Option<usize>,
    /// How much of a target comes from later positions, from 0 to 1
    #[arg(long, value_name = "X")]
    look_ahead: Option<f32>,
    /// The learning rate at the start
    #[arg(long, value_name = "X")]
    rate: Option<f32>,
    /// The learning rate at the end
    #[arg(long, value_name = "X", default_value_t = 0.0)]
    final_rate: f32,
    /// Decides the first weights and the order of the samples
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many threads to use
    #[arg(long, value_name = "N", default_value_t = super::all_threads(), value_parser = super::thread_count())]
    threads: u16,
}

fn layers(text: &str) -> Result<[usize; 2], &'static str> {
    let sizes = text.split_once(',').and_then(|(first, second)| Some([first.parse().ok()?, second.parse().ok()?]));
    sizes.ok_or("not two numbers, such as 16,32")
}

pub(super) fn run(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    let job = TrainingJob {
        games: arguments.games,
        held_out: arguments.held_out,
        first_network: arguments.from,
        teachers: arguments.teacher,
        tablebases: arguments.syzygy,
        width: arguments.width,
        layers: arguments.layers,
        feature_sets: arguments.features.map(|set| set as usize),
        king_buckets: arguments.king_buckets,
        samples: arguments.samples,
        run_length: arguments.run_length,
        look_ahead: arguments.look_ahead,
        rate: arguments.rate,
        final_rate: arguments.final_rate,
        seed: arguments.seed,
        threads: arguments.threads.into(),
    };
    job.run(&arguments.out, &|line| say(line))
}
