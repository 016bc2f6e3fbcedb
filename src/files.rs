//! Reading and writing whole files, with errors that name the file.

use crate::text;
use atomic_write_file::AtomicWriteFile;
use std::any::Any;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

/// A problem with a file, and its cause.
#[derive(Debug, thiserror::Error)]
#[error("{path}: {cause}")]
pub(crate) struct FileError {
    path: String,
    cause: String,
}

impl FileError {
    pub(crate) fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: text::quote_end(&path.to_string_lossy()), cause: cause.to_string() }
    }
}

pub(crate) trait InFile<T> {
    /// Names the file in which an error arose.
    fn in_file(self, path: &Path) -> Result<T, FileError>;
}

impl<T, E: Display + Any> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, FileError> {
        self.map_err(|cause| match (&cause as &dyn Any).downcast_ref() {
            Some(error) => FileError::new(path, cause_of(error)),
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

/// Opens a regular file. A pipe or a device could block, or never end.
pub(crate) fn open(path: &Path) -> Result<File, FileError> {
    if !fs::metadata(path).in_file(path)?.is_file() {
        return Err(FileError::new(path, "not a file"));
    }
    File::open(path).in_file(path)
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes).in_file(path)?;
    Ok(bytes)
}

pub(crate) fn read_text(path: &Path) -> Result<String, FileError> {
    read(path).map(|bytes| text::decode(&bytes))
}

/// Replaces a file in one step, so that a crash leaves the old contents or the new.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> Result<(), FileError> {
    let mut draft = draft(path)?;
    draft.write_all(contents).and_then(|()| draft.commit()).in_file(path)
}

/// A file that takes the place of `path` when it is committed, and vanishes if it is dropped first.
pub(crate) fn draft(path: &Path) -> Result<AtomicWriteFile, FileError> {
    if path.exists() && !path.is_file() {
        return Err(FileError::new(path, "not a file"));
    }
    AtomicWriteFile::open(path).in_file(path)
}

/// Whether this process now has the file to itself. The system releases it however the process ends.
pub(crate) fn lock(file: &File) -> bool {
    // A process that was just killed takes a moment to let go. A file system without locks is no reason to stop.
    (0..20).any(|_| {
        let is_held = matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        is_held.then(|| std::thread::sleep(std::time::Duration::from_millis(100))).is_none()
    })
}

/// A binary format: a magic, a version, the body, and a checksum of it all.
pub(crate) struct Format {
    pub(crate) name: &'static str,
    pub(crate) magic: [u8; 8],
    /// The newest version. All earlier ones are read too.
    pub(crate) version: u32,
}

impl Format {
    pub(crate) const HEADER_BYTES: usize = 12;

    /// The format as an earlier version had it.
    pub(crate) const fn as_of(&self, version: u32) -> Self {
        Self { version, ..*self }
    }

    pub(crate) fn header(&self) -> Vec<u8> {
        [&self.magic[..], &self.version.to_le_bytes()].concat()
    }

    /// Reads a file, but of one in another format only the header, however large it is.
    pub(crate) fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        let mut file = open(path)?;
        let mut bytes = Vec::new();
        (&mut file).take(Self::HEADER_BYTES as u64).read_to_end(&mut bytes).in_file(path)?;
        self.after_header(&bytes).in_file(path)?;
        file.read_to_end(&mut bytes).in_file(path)?;
        Ok(bytes)
    }

    /// The file's version, and what follows the header.
    pub(crate) fn after_header<'a>(&self, bytes: &'a [u8]) -> Result<(u32, Reader<'a>), String> {
        let mut reader =
            Reader(bytes.strip_prefix(&self.magic).ok_or_else(|| format!("not a Scacchia {}", self.name))?);
        match u32::from_le_bytes(reader.array()?) {
            version if (1..=self.version).contains(&version) => Ok((version, reader)),
            version => Err(format!("the {} has format version {version}, which needs a newer Scacchia", self.name)),
        }
    }

    pub(crate) fn seal(&self, body: &[u8]) -> Vec<u8> {
        let mut bytes = [&self.header(), body].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub(crate) fn unseal<'a>(&self, bytes: &'a [u8]) -> Result<(u32, Reader<'a>), String> {
        self.after_header(bytes)?;
        match bytes.split_last_chunk() {
            // A fuzzer cannot guess checksums, and would never get past this one.
            Some((sealed, &sum)) if cfg!(fuzzing) || crc32fast::hash(sealed) == u32::from_le_bytes(sum) => {
                self.after_header(sealed)
            }
            _ => Err(format!("the {} is truncated or damaged", self.name)),
        }
    }
}

/// The unread rest of a binary file.
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn bytes(&mut self, count: usize) -> Result<&'a [u8], String> {
        self.0.split_off(..count).ok_or_else(|| "the file is truncated".into())
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        self.bytes(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    /// Fills `values`, each from `N` bytes.
    pub(crate) fn fill<T, const N: usize>(
        &mut self,
        values: &mut [T],
        read: impl Fn([u8; N]) -> T,
    ) -> Result<(), String> {
        let (chunks, _) = self.bytes(values.len() * N)?.as_chunks();
        values.iter_mut().zip(chunks).for_each(|(value, &chunk)| *value = read(chunk));
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<(), String> {
        if self.0.is_empty() { Ok(()) } else { Err("the file is longer than its header says".into()) }
    }
}
