//! Reading and writing users' files, with errors that name the file.

mod error;
mod format;
#[cfg(not(target_family = "wasm"))]
mod writing;

pub(crate) use error::cause_of;
pub use error::{FileError, InFile};
pub(crate) use format::{Format, Reader};
#[cfg(not(target_family = "wasm"))]
pub use writing::{check_writable, link_target, replace, replace_if_unchanged};
#[cfg(not(target_family = "wasm"))]
pub(crate) use writing::{draft, draft_over_read_only, open_alone};

use crate::text::Lines;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const LONGEST_TEXT: usize = 128 << 20;

/// Opens a regular file. A pipe or a device could block, or never end.
pub(crate) fn open(path: &Path) -> Result<File, FileError> {
    if !fs::metadata(path).in_file(path)?.is_file() {
        return Err(FileError::new(path, "not a file"));
    }
    File::open(path).in_file(path)
}

/// Opens a file or a pipe, to be read once through.
///
/// # Errors
/// If it is a folder, or cannot be opened.
pub fn open_stream(path: &Path) -> Result<File, FileError> {
    if path.is_dir() { Err(FileError::new(path, "not a file")) } else { File::open(path).in_file(path) }
}

/// Reads a file or a pipe in whichever encoding it has, and ends each line with LF.
///
/// # Errors
/// If it cannot be read, is not text, or is longer than 128 MiB.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let mut lines = Lines::new(open_stream(path)?, None);
    let mut text = String::new();
    while lines.advance().in_file(path)? {
        text.extend([lines.line(), "\n"]);
        if text.len() > LONGEST_TEXT {
            return Err(FileError::new(path, format!("it is longer than {} MiB", LONGEST_TEXT >> 20)));
        }
    }
    Ok(text)
}

/// The files with one of these extensions in a folder, at any depth and through links, in the order of their names.
pub fn files_in(folder: &Path, extensions: &[&str]) -> Vec<Result<PathBuf, FileError>> {
    let is_wanted = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        extensions.iter().any(|extension| name.ends_with(&format!(".{extension}")))
    };
    let entry = |entry: walkdir::Result<walkdir::DirEntry>| match entry {
        Ok(entry) => (entry.file_type().is_file() && is_wanted(entry.path())).then(|| Ok(entry.into_path())),
        // What a link back to a folder above holds has been found already.
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) => {
            let cause = error.io_error().map_or(error.to_string(), cause_of);
            Some(Err(FileError::new(error.path().unwrap_or(folder), cause)))
        }
    };
    walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_map(entry).collect()
}
