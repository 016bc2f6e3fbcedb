//! A transposition table in a file. Tables can fill the memory, so they are streamed.

use super::transposition::{AGES, CLUSTER_BYTES, Cluster, TranspositionTable};
use crate::files::{self, FileError, Format, InFile};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

/// After the header: the network's checksum (4 bytes), the age (4), the clusters, and a CRC-32 of all before.
const FORMAT: Format = Format { name: "hash file", magic: *b"SCACHASH", version: 1 };
const PREAMBLE_BYTES: usize = Format::HEADER_BYTES + 8;
const BUFFER_BYTES: usize = 1 << 20;
const DAMAGED: &str = "the hash file is truncated or damaged";

/// A stream that sums what passes through it.
struct Summed<S>(S, crc32fast::Hasher);

impl<S: Write> Write for Summed<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&written| self.1.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl TranspositionTable {
    /// Replaces an earlier hash file, but no other.
    pub(crate) fn save(&self, path: &Path, network_checksum: u32) -> Result<(), FileError> {
        let mut magic = Vec::new();
        if path.exists()
            && files::open(path)?.take(8).read_to_end(&mut magic).in_file(path)? > 0
            && magic != FORMAT.magic
        {
            return Err(FileError::new(path, "it exists and is no hash file, so choose another name"));
        }
        let mut file = BufWriter::with_capacity(BUFFER_BYTES, Summed(files::draft(path)?, crc32fast::Hasher::new()));
        let write = || {
            file.write_all(&FORMAT.header())?;
            file.write_all([network_checksum, self.age.load(Relaxed).into()].map(u32::to_le_bytes).as_flattened())?;
            let mut words = self.clusters.iter().flat_map(Cluster::words);
            words.try_for_each(|word| file.write_all(&word.to_le_bytes()))?;
            let Summed(mut draft, sum) = file.into_inner()?;
            draft.write_all(&sum.finalize().to_le_bytes())?;
            draft.commit()
        };
        write().in_file(path)
    }

    /// Takes the file's size and contents. The whole file is checked before the table is touched.
    pub(crate) fn load(&mut self, path: &Path, network_checksum: u32) -> Result<(), FileError> {
        let mut file = BufReader::with_capacity(BUFFER_BYTES, files::open(path)?);
        let mut preamble = Vec::new();
        (&mut file).take(PREAMBLE_BYTES as u64).read_to_end(&mut preamble).in_file(path)?;
        let (_, mut fields) = FORMAT.after_header(&preamble).in_file(path)?;
        let [network, age] = [(); 2].map(|()| fields.array().map(u32::from_le_bytes));
        let clusters = verified_clusters(&mut file).map_err(|_| FileError::new(path, DAMAGED))?;
        if network != Ok(network_checksum) {
            return Err(FileError::new(path, "the hash file belongs to another network"));
        }
        if clusters != self.clusters.len() {
            *self = Self::with_clusters(clusters).in_file(path)?;
        }
        self.age.store(age.unwrap_or(0) as u8 % AGES, Relaxed);
        file.seek(io::SeekFrom::Start(PREAMBLE_BYTES as u64)).in_file(path)?;
        let mut bytes = [[0; 8]; _];
        let filled = self.clusters.iter().try_for_each(|cluster| {
            file.read_exact(bytes.as_flattened_mut()).map(|()| cluster.set_words(bytes.map(u64::from_le_bytes)))
        });
        filled.inspect_err(|_| self.clear_part(0, 1)).in_file(path)
    }
}

/// How many clusters a sound file holds.
fn verified_clusters(file: &mut BufReader<std::fs::File>) -> io::Result<usize> {
    let sealed_bytes = file.get_ref().metadata()?.len().saturating_sub(4);
    let mut summed = Summed(io::sink(), crc32fast::Hasher::new());
    let mut stored_sum = [0; 4];
    file.rewind()?;
    io::copy(&mut file.take(sealed_bytes), &mut summed)?;
    file.read_exact(&mut stored_sum)?;
    let table_bytes = usize::try_from(sealed_bytes).unwrap_or(0).saturating_sub(PREAMBLE_BYTES);
    let is_sound = summed.1.finalize().to_le_bytes() == stored_sum && table_bytes.is_multiple_of(CLUSTER_BYTES);
    (is_sound && table_bytes > 0).then_some(table_bytes / CLUSTER_BYTES).ok_or(io::ErrorKind::InvalidData.into())
}
