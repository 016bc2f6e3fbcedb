//! Standard input and output, for every front end.

pub(crate) mod analysis_table;
pub(crate) mod diagram;
pub(crate) mod input;
pub(crate) mod log;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

/// Writes a line to standard output, or ends the process: quietly if no one is reading any more, and else as a failure.
pub(crate) fn say(line: impl Display) {
    try_to_say(line).unwrap_or_else(|error| end_by(&error));
}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn try_to_say(line: impl Display) -> io::Result<()> {
    let text = format!("{line}\n");
    let mut stdout = io::stdout().lock();
    log::note("<<", &text);
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())
}

#[cfg(target_family = "wasm")]
pub(crate) fn try_to_say(line: impl Display) -> io::Result<()> {
    // SAFETY: the host only reads the text, during the call.
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn say(start: *const u8, length: usize);
    }
    let text = line.to_string();
    say(text.as_ptr(), text.len());
    Ok(())
}

/// Ends the process after an error in writing standard output.
pub(crate) fn end_by(error: &io::Error) -> ! {
    let is_failure = error.kind() != ErrorKind::BrokenPipe;
    if is_failure {
        warn(format!("standard output: {error}"));
    }
    std::process::exit(is_failure.into())
}

/// Writes an error to standard error.
pub(crate) fn warn(error: impl Display) {
    writeln!(std::io::stderr(), "error: {error}").ok();
}
