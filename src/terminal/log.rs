//! A copy of all that is read and written, with the time of each line.

use scacchia::files::{FileError, InFile};
use scacchia::host::Instant;
use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

const HEADING: &str = "Debug log of Scacchia";

static LOG: Mutex<Option<(File, Instant)>> = Mutex::new(None);

/// Adds to a log or begins one, since a GUI starts its engine again and again. Any other file is refused.
pub(crate) fn set(path: Option<&str>) -> Result<(), FileError> {
    let log = path.map(|path| open(Path::new(path))).transpose()?;
    *LOG.lock().unwrap_or_else(PoisonError::into_inner) = log.map(|file| (file, Instant::now()));
    Ok(())
}

fn open(path: &Path) -> Result<File, FileError> {
    if path.exists() && !path.is_file() {
        return Err(FileError::new(path, "not a file"));
    }
    let mut file = OpenOptions::new().read(true).append(true).create(true).open(path).in_file(path)?;
    let mut start = Vec::new();
    (&file).take(HEADING.len() as u64).read_to_end(&mut start).in_file(path)?;
    if !HEADING.as_bytes().starts_with(&start) {
        return Err(FileError::new(path, "it holds something other than a log"));
    }
    file.write_all(format!("{HEADING} {}\n", crate::VERSION).as_bytes()).in_file(path)?;
    Ok(file)
}

pub(crate) fn note(direction: &str, text: &str) {
    if let Some((file, opened)) = &mut *LOG.lock().unwrap_or_else(PoisonError::into_inner) {
        let seconds = opened.elapsed().as_secs_f64();
        let lines: String = text.lines().map(|line| format!("{seconds:.3} {direction} {line}\n")).collect();
        // A full disk must not cost a game.
        file.write_all(lines.as_bytes()).ok();
    }
}
