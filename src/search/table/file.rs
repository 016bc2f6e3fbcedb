//! A transposition table in a file. Tables can fill the memory, so they are streamed.

use super::transposition::{AGES, CLUSTER_BYTES, Cluster, TranspositionTable};
use crate::files::{self, FileError, Format, InFile};
use crate::rules::Kind;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

/// After the header: the networks' checksum (4 bytes), the age (4), from version 2 the game's name, the clusters, and a
/// CRC-32 of all before.
const FORMAT: Format = Format { name: "hash file", magic: *b"SCACHASH", version: 2 };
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

/// What a file says before its clusters.
struct Preamble {
    network_checksum: u32,
    age: u8,
    /// None in the first version, and for a table that was never searched with.
    game: Option<Kind>,
    bytes: usize,
}

impl Preamble {
    fn read(file: &mut impl Read) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let longest = Format::HEADER_BYTES + 8 + Kind::TAG_BYTES;
        file.take(longest as u64).read_to_end(&mut bytes).map_err(|error| files::cause_of(&error))?;
        let (version, mut fields) = FORMAT.after_header(&bytes)?;
        let network_checksum = u32::from_le_bytes(fields.array()?);
        let age = u32::from_le_bytes(fields.array()?) as u8 % AGES;
        let tag = if version > 1 { fields.array()? } else { [0; Kind::TAG_BYTES] };
        let game = (tag != [0; Kind::TAG_BYTES]).then(|| Kind::from_tag(tag)).transpose()?;
        Ok(Self { network_checksum, age, game, bytes: bytes.len() - fields.0.len() })
    }
}

impl TranspositionTable {
    /// Replaces an earlier hash file of the same game, but no other file.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn save(&self, path: &Path, network_checksum: u32, game: Option<Kind>) -> Result<(), FileError> {
        if path.exists() && files::open(path)?.metadata().in_file(path)?.len() > 0 {
            let refusal = match Preamble::read(&mut files::open(path)?) {
                Ok(old) => {
                    old.game.filter(|&old| Some(old) != game).map(|old| format!("holds a table of {}", old.name()))
                }
                Err(_) => Some("is no hash file that this Scacchia can read".into()),
            };
            if let Some(refusal) = refusal {
                return Err(FileError::new(path, format!("it exists and {refusal}, so choose another name")));
            }
        }
        let mut file = BufWriter::with_capacity(BUFFER_BYTES, Summed(files::draft(path)?, crc32fast::Hasher::new()));
        let write = || {
            file.write_all(&FORMAT.header())?;
            file.write_all([network_checksum, self.age.load(Relaxed).into()].map(u32::to_le_bytes).as_flattened())?;
            file.write_all(&game.map(Kind::tag).unwrap_or_default())?;
            let mut words = self.clusters.iter().flat_map(Cluster::words);
            words.try_for_each(|word| file.write_all(&word.to_le_bytes()))?;
            let Summed(mut draft, sum) = file.into_inner()?;
            draft.write_all(&sum.finalize().to_le_bytes())?;
            draft.commit()
        };
        write().in_file(path)
    }

    #[cfg(target_family = "wasm")]
    pub(crate) fn save(&self, path: &Path, _: u32, _: Option<Kind>) -> Result<(), FileError> {
        Err(FileError::new(path, "WebAssembly has no files"))
    }

    /// Takes the file's size and contents, and returns its game. The whole file is checked before the table is touched.
    pub(crate) fn load(
        &mut self,
        path: &Path,
        network_checksum: u32,
        wanted: Option<Kind>,
    ) -> Result<Option<Kind>, FileError> {
        let mut file = BufReader::with_capacity(BUFFER_BYTES, files::open(path)?);
        let preamble = Preamble::read(&mut file).in_file(path)?;
        let clusters = verified_clusters(&mut file, preamble.bytes).map_err(|_| FileError::new(path, DAMAGED))?;
        if let Some((found, wanted)) = preamble.game.zip(wanted).filter(|(found, wanted)| found != wanted) {
            return Err(FileError::new(path, format!("the hash file is of {}, not {}", found.name(), wanted.name())));
        }
        if clusters != self.clusters.len() {
            *self = Self::with_clusters(clusters).in_file(path)?;
        }
        self.age.store(preamble.age, Relaxed);
        file.seek(io::SeekFrom::Start(preamble.bytes as u64)).in_file(path)?;
        let mut bytes = [[0; 8]; _];
        let filled = self.clusters.iter().try_for_each(|cluster| {
            file.read_exact(bytes.as_flattened_mut()).map(|()| cluster.set_words(bytes.map(u64::from_le_bytes)))
        });
        if preamble.network_checksum != network_checksum {
            self.clusters.iter().for_each(Cluster::forget_evaluations);
        }
        filled.inspect_err(|_| self.clear_part(0, 1)).map(|()| preamble.game).in_file(path)
    }
}

/// How many clusters a sound file holds.
fn verified_clusters(file: &mut BufReader<std::fs::File>, preamble_bytes: usize) -> io::Result<usize> {
    let sealed_bytes = file.get_ref().metadata()?.len().saturating_sub(4);
    let mut summed = Summed(io::sink(), crc32fast::Hasher::new());
    let mut stored_sum = [0; 4];
    file.rewind()?;
    io::copy(&mut file.take(sealed_bytes), &mut summed)?;
    file.read_exact(&mut stored_sum)?;
    let table_bytes = usize::try_from(sealed_bytes).unwrap_or(0).saturating_sub(preamble_bytes);
    let is_sound = summed.1.finalize().to_le_bytes() == stored_sum && table_bytes.is_multiple_of(CLUSTER_BYTES);
    (is_sound && table_bytes > 0).then_some(table_bytes / CLUSTER_BYTES).ok_or(io::ErrorKind::InvalidData.into())
}
