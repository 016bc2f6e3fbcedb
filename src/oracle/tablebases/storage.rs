//! The bytes of the tables. Nothing is mapped, since a mapped file that is copied over kills the process. No file stays
//! open either, since a set can have more than a process may.

use crate::random::scramble;
use shakmaty_syzygy::filesystem::{Filesystem, RandomAccessFile, ReadHint};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// Tables up to this size are read whole when they are first needed, and larger ones by the page.
const LARGEST_WHOLE: u64 = 4 << 20;
const PAGE_BYTES: u64 = 8 << 10;
/// They take 128 MB once all are in use.
const CACHED_PAGES: usize = 1 << 14;

#[derive(Default)]
struct Page {
    /// The number of its table, from 1, and its own.
    key: (u64, u64),
    bytes: Vec<u8>,
}

pub(super) struct Storage {
    opened: Mutex<HashSet<PathBuf>>,
    cache: Arc<[Mutex<Page>]>,
}

impl Default for Storage {
    fn default() -> Self {
        Self { opened: Mutex::default(), cache: (0..CACHED_PAGES).map(|_| Mutex::default()).collect() }
    }
}

impl Filesystem for Storage {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        let file = fs::metadata(path)?;
        if file.is_file() { Ok(file.len()) } else { Err(io::Error::other("not a file")) }
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        // A table is asked for again only if its header was bad, and that would happen at every probe.
        if opened.contains(path) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let length = self.regular_file_size(path)?;
        let table: Box<dyn RandomAccessFile> = if length <= LARGEST_WHOLE {
            Box::new(Whole(fs::read(path)?))
        } else {
            Box::new(Paged { path: path.into(), number: 1 + opened.len() as u64, length, cache: self.cache.clone() })
        };
        opened.insert(path.into());
        Ok(table)
    }
}

fn copy_from(bytes: &[u8], offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
    usize::try_from(offset).ok().and_then(|offset| bytes.get(offset..)).unwrap_or_default().read(buffer)
}

struct Whole(Vec<u8>);

impl RandomAccessFile for Whole {
    fn read_at(&self, buffer: &mut [u8], offset: u64, _: ReadHint) -> io::Result<usize> {
        copy_from(&self.0, offset, buffer)
    }
}

struct Paged {
    path: PathBuf,
    number: u64,
    length: u64,
    cache: Arc<[Mutex<Page>]>,
}

impl Paged {
    #[cold]
    fn fetch(&self, page: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
        let mut file = File::open(&self.path)?;
        if file.metadata()?.len() != self.length {
            return Err(io::Error::other("its length has changed"));
        }
        bytes.resize(self.length.saturating_sub(page * PAGE_BYTES).min(PAGE_BYTES) as usize, 0);
        file.seek(SeekFrom::Start(page * PAGE_BYTES))?;
        file.read_exact(bytes)
    }
}

impl RandomAccessFile for Paged {
    fn read_at(&self, buffer: &mut [u8], offset: u64, _: ReadHint) -> io::Result<usize> {
        let key = (self.number, offset / PAGE_BYTES);
        // The pages of one table follow each other, so that one which fits the cache never drives out its own.
        let slot = scramble(key.0).wrapping_add(key.1) as usize % CACHED_PAGES;
        let mut page = self.cache[slot].lock().unwrap_or_else(PoisonError::into_inner);
        if page.key != key {
            page.key = (0, 0);
            self.fetch(key.1, &mut page.bytes)?;
            page.key = key;
        }
        copy_from(&page.bytes, offset % PAGE_BYTES, buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_table_that_is_copied_over_fails_only_for_the_while() {
        let folder = tempfile::tempdir().unwrap();
        let (path, whole) =
            (folder.path().join("table"), Vec::from_iter((0..5 << 20).map(|index| (index % 251) as u8)));
        fs::write(&path, &whole).unwrap();
        let table = Storage::default().open(&path).unwrap();
        let reads_rightly = |offset: usize| {
            let mut bytes = [0; 100];
            table
                .read_exact_at(&mut bytes, offset as u64, ReadHint::Data)
                .map(|()| bytes == whole[offset..][..100])
                .ok()
        };
        assert_eq!(reads_rightly(PAGE_BYTES as usize - 50), Some(true));
        fs::write(&path, &whole[..1000]).unwrap();
        assert_eq!([reads_rightly(2000), reads_rightly(3 << 20)], [Some(true), None]);
        fs::write(&path, &whole).unwrap();
        assert_eq!([reads_rightly(3 << 20), reads_rightly(whole.len() - 100)], [Some(true); 2]);
    }
}
