//! Writing files so that a crash, a link or a second process loses nothing.

use super::{FileError, InFile};
use atomic_write_file::AtomicWriteFile;
use std::fs::{self, File, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// As Linux has it.
const MOST_LINKS: usize = 40;

/// Replaces a file in one step, so that a crash leaves the old contents or the new. A link is written through, and the
/// file keeps its mode.
///
/// # Errors
/// If it is no regular file, is read-only, or cannot be written.
pub fn replace(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    let mut draft = draft(path)?;
    draft.write_all(contents).and_then(|()| draft.commit()).in_file(path)
}

/// Like [`replace`], but only if the file holds what is `expected`. A missing file counts as an empty one. Returns
/// whether it was replaced.
///
/// # Errors
/// As for [`replace`].
pub fn replace_if_unchanged(path: &Path, expected: &[u8], contents: &[u8]) -> Result<bool, FileError> {
    let mut draft = draft(path)?;
    draft.write_all(contents).in_file(path)?;
    // Another process must not come between the comparison and the commit. Windows replaces no file that is locked.
    let guard = OpenOptions::new().append(true).create(true).open(path).in_file(path)?;
    let _guard = cfg!(unix).then_some(guard).inspect(|guard| _ = guard.lock());
    let found = fs::read(path).in_file(path)?;
    if found == expected || found.is_empty() { draft.commit().in_file(path).map(|()| true) } else { Ok(false) }
}

/// Tries whether [`replace`] could write a file, and leaves it as it is.
///
/// # Errors
/// As for [`replace`].
pub fn check_writable(path: &Path) -> Result<(), FileError> {
    draft(path).map(drop)
}

/// A file that takes the place of `path` when it is committed, and vanishes if it is dropped first.
pub(crate) fn draft(path: &Path) -> Result<AtomicWriteFile, FileError> {
    if fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().readonly()) {
        return Err(FileError::new(path, "it is read-only"));
    }
    draft_over_read_only(path)
}

pub(crate) fn draft_over_read_only(path: &Path) -> Result<AtomicWriteFile, FileError> {
    if path.exists() && !path.is_file() {
        return Err(FileError::new(path, "not a file"));
    }
    AtomicWriteFile::open(link_target(path)?).in_file(path)
}

/// The end of a chain of symbolic links, which need not exist yet.
///
/// # Errors
/// If the chain has no end.
pub fn link_target(path: &Path) -> Result<PathBuf, FileError> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let last = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last();
    last.filter(|last| !last.is_symlink()).ok_or_else(|| FileError::new(path, "its links go round in a circle"))
}

/// Opens or makes a file that others may then read, but not open in this way. None if another process has it. The system
/// releases it however the process ends.
pub(crate) fn open_alone(path: &Path) -> Result<Option<File>, FileError> {
    // A process that was just killed takes a moment to let go.
    for _ in 0..20 {
        match try_open_alone(path) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => std::thread::sleep(Duration::from_millis(100)),
            outcome => return outcome.map(Some).in_file(path),
        }
    }
    Ok(None)
}

#[cfg(not(windows))]
fn try_open_alone(path: &Path) -> std::io::Result<File> {
    let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
    // A file system without locks is no reason to stop.
    if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        Err(ErrorKind::WouldBlock.into())
    } else {
        Ok(file)
    }
}

/// A lock would keep out readers too.
#[cfg(windows)]
fn try_open_alone(path: &Path) -> std::io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let opened =
        OpenOptions::new().read(true).write(true).create(true).truncate(false).share_mode(FILE_SHARE_READ).open(path);
    opened.map_err(|error| {
        if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) { ErrorKind::WouldBlock.into() } else { error }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn a_link_is_written_through_and_the_mode_is_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [link, target, circle] = ["link", "target", "circle"].map(|name| folder.path().join(name));
        symlink("target", &link).and_then(|()| symlink("circle", &circle)).unwrap();
        replace(&link, b"first").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        replace(&link, b"second").unwrap();
        assert!(link.is_symlink() && fs::read(&target).unwrap() == b"second");
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        fs::set_permissions(&target, fs::Permissions::from_mode(0o440)).unwrap();
        assert!(replace(&link, b"third").unwrap_err().to_string().ends_with("read-only"));
        assert!(replace(&circle, b"").unwrap_err().to_string().ends_with("circle"));
    }

    #[test]
    fn of_writers_that_expect_the_same_only_one_succeeds() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("game");
        let rivals = if cfg!(unix) { 8 } else { 1 };
        let written = std::thread::scope(|scope| {
            let write = |name: u8| scope.spawn(move || replace_if_unchanged(path, b"", &[name]).unwrap());
            Vec::from_iter((0..rivals).map(write))
                .into_iter()
                .filter_map(|writer| writer.join().unwrap().then_some(()))
                .count()
        });
        assert_eq!((written, replace_if_unchanged(path, b"other", b"mine").unwrap()), (1, false));
    }
}
