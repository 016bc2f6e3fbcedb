//! Errors that name their file.

use crate::text;
use std::any::Any;
use std::fmt::Display;
use std::io::ErrorKind;
use std::path::Path;

/// A problem with a file, and its cause.
#[derive(Debug, thiserror::Error)]
#[error("{path}: {cause}")]
pub struct FileError {
    path: String,
    cause: String,
    is_closed_pipe: bool,
}

impl FileError {
    /// An error in the file at `path`.
    pub fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: text::quote_end(&path.to_string_lossy()), cause: cause.to_string(), is_closed_pipe: false }
    }

    /// Whether it arose only because no one reads on.
    pub fn is_closed_pipe(&self) -> bool {
        self.is_closed_pipe
    }
}

/// For the results of work on a file.
pub trait InFile<T> {
    /// Names the file in which an error arose.
    fn in_file(self, path: &Path) -> Result<T, FileError>;
}

impl<T, E: Display + Any> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, FileError> {
        self.map_err(|cause| match (&cause as &dyn Any).downcast_ref::<std::io::Error>() {
            Some(error) => FileError {
                is_closed_pipe: error.kind() == ErrorKind::BrokenPipe,
                ..FileError::new(path, cause_of(error))
            },
            None => FileError::new(path, cause),
        })
    }
}

/// XBoard takes the system's own words for two errors as a sign that the engine has failed to start.
pub(crate) fn cause_of(error: &std::io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "the path does not exist".into(),
        ErrorKind::PermissionDenied => "access is not allowed".into(),
        _ => error.to_string(),
    }
}
