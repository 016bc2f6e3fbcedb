//! Progress bars for long jobs.

use indicatif::{ProgressBar, ProgressStyle};

/// A bar on standard error, which shows only on a terminal.
pub fn progress_bar(label: impl Into<String>, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {human_pos}/{human_len} {eta:>4}");
    ProgressBar::new(length)
        .with_prefix(label.into())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// A bar for work that is counted in no unit that people know. Without a length it only shows life.
pub fn percent_bar(label: &'static str, length: Option<u64>) -> ProgressBar {
    let template =
        if length.is_some() { "{prefix} {wide_bar} {percent}% {eta:>4}" } else { "{prefix} {spinner} {elapsed}" };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    progress_bar(label, length.unwrap_or(u64::MAX)).with_style(style)
}
