//! Standard input and output, for every front end.

pub(crate) mod diagram;
pub(crate) mod input;

use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::Write;

/// Writes a line to standard output. If no one is reading any more, the process ends quietly.
pub(crate) fn say(line: impl Display) {
    let mut stdout = std::io::stdout().lock();
    if stdout.write_all(format!("{line}\n").as_bytes()).and_then(|()| stdout.flush()).is_err() {
        std::process::exit(0);
    }
}

/// A bar on standard error, which shows only on a terminal.
pub(crate) fn progress_bar(label: impl Into<String>, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {human_pos}/{human_len} {eta:>4}");
    ProgressBar::new(length)
        .with_prefix(label.into())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// A bar for work that is counted in no unit that people know. Without a length it only shows life.
pub(crate) fn percent_bar(label: &'static str, length: Option<u64>) -> ProgressBar {
    let template =
        if length.is_some() { "{prefix} {wide_bar} {percent}% {eta:>4}" } else { "{prefix} {spinner} {elapsed}" };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    progress_bar(label, length.unwrap_or(u64::MAX)).with_style(style)
}

/// Writes an error to standard error.
pub(crate) fn warn(error: impl Display) {
    writeln!(std::io::stderr(), "error: {error}").ok();
}
