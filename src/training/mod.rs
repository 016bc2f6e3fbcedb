//! Learning: self-play, training and the loop that joins them.

pub(crate) mod archive;
mod batch;
mod doubt;
mod learner;
mod model;
pub(crate) mod openings;
mod optimiser;
mod player;
mod plot;
mod recipe;
mod run;
mod samples;
mod selfplay;
mod slab;
mod trainer;
mod wdl_fit;

pub(crate) use learner::{Plan, learn};
pub(crate) use wdl_fit::fit_wdl;

use indicatif::{ProgressBar, ProgressStyle};

/// Threads that can search as well as train.
pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(crate::search::STACK_BYTES).build()
}

/// A bar on standard error, which shows only on a terminal.
pub(crate) fn progress_bar(label: impl Into<String>, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {human_pos}/{human_len} {eta:>4}");
    ProgressBar::new(length)
        .with_prefix(label.into())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
