//! The bytes of the tables. No file stays open, and a probe makes no call to the system.

use memmap2::Mmap;
use shakmaty_syzygy::filesystem::{Filesystem, OsFilesystem, RandomAccessFile, ReadHint};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Tables up to this size are read whole when they are first needed. Larger ones are mapped.
const LARGEST_READ: u64 = 4 << 20;

#[derive(Default)]
pub(super) struct Storage {
    opened: Mutex<HashSet<PathBuf>>,
}

impl Filesystem for Storage {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        OsFilesystem::new().regular_file_size(path)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        OsFilesystem::new().read_dir(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        let opened = || self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        // A table is asked for again only if its header was bad, and that would happen at every probe.
        if opened().contains(path) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let table: Box<dyn RandomAccessFile> = if self.regular_file_size(path)? <= LARGEST_READ {
            Box::new(InMemory(fs::read(path)?))
        } else {
            // SAFETY: the map is only copied from, and the copies are checked, so any contents will do. As with every
            // map, the file must not be cut short while it is in use, which the manual says.
            let map = unsafe { Mmap::map(&File::open(path)?)? };
            #[cfg(unix)]
            map.advise(memmap2::Advice::Random).ok();
            Box::new(InMemory(map))
        };
        opened().insert(path.into());
        Ok(table)
    }
}

struct InMemory<B>(B);

impl<B: AsRef<[u8]> + Send + Sync> RandomAccessFile for InMemory<B> {
    fn read_at(&self, buffer: &mut [u8], offset: u64, _: ReadHint) -> io::Result<usize> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.0.as_ref().get(offset..));
        io::Read::read(&mut rest.unwrap_or_default(), buffer)
    }
}
