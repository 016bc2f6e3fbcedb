//! What all our binary formats share.

use super::{FileError, InFile, open};
use std::io::Read;
use std::path::Path;

/// A binary format: a magic, a version, the body, and a checksum of it all.
pub(crate) struct Format {
    pub(crate) name: &'static str,
    pub(crate) magic: [u8; 8],
    /// The version that is written. All earlier ones are read too.
    pub(crate) version: u32,
}

impl Format {
    pub(crate) const HEADER_BYTES: usize = 12;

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
