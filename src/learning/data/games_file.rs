//! Files of games. Games are only ever appended, each with its own checksum, so damage costs only those that it hits.

use super::played_game::PlayedGame;
use crate::files::{self, FileError, Format, InFile};
use crate::rules::Kind;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

pub(super) const FORMAT: Format = Format { name: "games file", magic: *b"SCACGAME", version: 2 };
/// The length and the checksum before each game.
const FRAME_BYTES: usize = 6;
const LONGEST_FRAME: usize = FRAME_BYTES + u16::MAX as usize;

pub(crate) fn header(kind: Kind) -> Vec<u8> {
    [FORMAT.header(), kind.tag().into()].concat()
}

pub(crate) fn frame(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u16).to_le_bytes()[..], &crc32fast::hash(body).to_le_bytes(), body].concat()
}

/// Reads the games of a stream, in bounded memory and past any damage.
pub(crate) struct Scanner<R> {
    source: R,
    buffer: Vec<u8>,
    /// Of the next frame, in the buffer and in the stream.
    index: usize,
    pub(super) offset: u64,
    /// Where the last good game ended.
    pub(super) end_of_games: u64,
    /// How many stretches could not be read, not counting one at the end.
    pub(super) gaps: u64,
    /// Whether what follows the last good game is no more than a write that was cut short.
    pub(super) has_torn_tail: bool,
}

impl Scanner<BufReader<File>> {
    pub(crate) fn open(path: &Path) -> Result<(Kind, Self), FileError> {
        Self::after_header(BufReader::new(files::open(path)?)).in_file(path)
    }
}

impl<R: Read> Scanner<R> {
    pub(crate) fn after_header(mut source: R) -> Result<(Kind, Self), String> {
        let mut read = |count: usize| {
            let mut bytes = Vec::new();
            (&mut source)
                .take(count as u64)
                .read_to_end(&mut bytes)
                .map(|_| bytes)
                .map_err(|error| files::cause_of(&error))
        };
        let (kind, tag_bytes) = match FORMAT.after_header(&read(Format::HEADER_BYTES)?)?.0 {
            1 => (Kind::Chess, 0),
            _ => (Kind::from_tag(files::Reader(&read(Kind::TAG_BYTES)?).array()?)?, Kind::TAG_BYTES),
        };
        Ok((kind, Self::at(source, (Format::HEADER_BYTES + tag_bytes) as u64)))
    }

    pub(super) fn at(source: R, offset: u64) -> Self {
        Self { source, buffer: Vec::new(), index: 0, offset, end_of_games: offset, gaps: 0, has_torn_tail: false }
    }

    /// The next encoded game.
    pub(crate) fn next(&mut self) -> io::Result<Option<&[u8]>> {
        loop {
            if self.buffer.len() - self.index < LONGEST_FRAME {
                self.buffer.drain(..std::mem::take(&mut self.index));
                (&mut self.source).take(4 * LONGEST_FRAME as u64).read_to_end(&mut self.buffer)?;
            }
            let rest = &self.buffer[self.index..];
            let is_in_step = self.offset == self.end_of_games;
            if rest.is_empty() {
                return Ok(None);
            }
            if let Some(length) = stated_length(rest).or_else(|| is_in_step.then(|| length_by_checksum(rest)).flatten())
            {
                self.gaps += u64::from(!is_in_step);
                self.index += FRAME_BYTES + length;
                self.offset += (FRAME_BYTES + length) as u64;
                self.end_of_games = self.offset;
                self.has_torn_tail = false;
                return Ok(Some(&self.buffer[self.index - length..self.index]));
            }
            self.has_torn_tail |= is_in_step && rest.len() < LONGEST_FRAME && is_torn(rest);
            self.index += 1;
            self.offset += 1;
        }
    }

    /// To be asked at the end.
    pub(super) fn damage(&self) -> Option<String> {
        let places = self.gaps + u64::from(self.offset != self.end_of_games && !self.has_torn_tail);
        (places > 0).then(|| format!("it is damaged in {places} place{}", if places == 1 { "" } else { "s" }))
    }
}

/// The length of a sound game at the start of `bytes`.
fn stated_length(bytes: &[u8]) -> Option<usize> {
    let (&[low, high, ref checksum @ ..], rest) = bytes.split_first_chunk::<FRAME_BYTES>()?;
    let body = rest.get(..u16::from_le_bytes([low, high]).into())?;
    PlayedGame::positions_in(body)?;
    // A fuzzer cannot guess checksums.
    (cfg!(fuzzing) || crc32fast::hash(body).to_le_bytes() == *checksum).then_some(body.len())
}

/// The length of a game of which only one byte of the length field is damaged.
fn length_by_checksum(bytes: &[u8]) -> Option<usize> {
    let (&[low, high, ref checksum @ ..], rest) = bytes.split_first_chunk::<FRAME_BYTES>()?;
    let lengths = (0..=u8::MAX).flat_map(|other| [[low, other], [other, high]]).map(u16::from_le_bytes);
    let mut bodies = lengths.filter_map(|length| rest.get(..length.into()));
    bodies
        .find(|body| PlayedGame::positions_in(body).is_some() && crc32fast::hash(body).to_le_bytes() == *checksum)
        .map(<[u8]>::len)
}

/// Whether the last bytes of a file are less than a frame. After a power cut, zeros can follow.
fn is_torn(tail: &[u8]) -> bool {
    let written = tail.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    written < FRAME_BYTES || written < FRAME_BYTES + usize::from(u16::from_le_bytes([tail[0], tail[1]]))
}

/// A games file, open for appending.
pub(crate) struct GamesFile {
    path: PathBuf,
    file: File,
    pub(crate) games: u64,
    /// How many searched positions it holds.
    pub(crate) positions: u64,
    /// The last game that it held when it was opened, and any damage.
    pub(crate) last_game: Vec<u8>,
    pub(crate) damage: Option<String>,
    /// Where to cut off the remains of a crash, before the next game is written.
    torn_at: Option<u64>,
}

impl GamesFile {
    /// Makes the file if there is none. No other writer may have it.
    pub(crate) fn open(path: &Path, kind: Kind) -> Result<Self, FileError> {
        files::check_writable(path)?;
        let mut file =
            files::open_alone(path)?.ok_or_else(|| FileError::new(path, "another job is writing this file"))?;
        if file.metadata().in_file(path)?.len() == 0 {
            file.write_all(&header(kind)).and_then(|()| file.rewind()).in_file(path)?;
        }
        let (found, mut scanner) = Scanner::after_header(&file).in_file(path)?;
        if found != kind {
            return Err(FileError::new(path, format!("it holds games of {}, not {}", found.name(), kind.name())));
        }
        let mut games = 0;
        let mut positions = 0;
        let mut last_game = Vec::new();
        while let Some(body) = scanner.next().in_file(path)? {
            games += 1;
            positions += PlayedGame::positions_in(body).unwrap_or(0);
            body.clone_into(&mut last_game);
        }
        let damage = scanner.damage();
        let torn_at = scanner.has_torn_tail.then_some(scanner.end_of_games);
        Ok(Self { path: path.into(), file, games, positions, last_game, damage, torn_at })
    }

    /// Hands the game to the system at once, so that killing the process cannot lose it.
    pub(crate) fn append(&mut self, game: &PlayedGame) -> Result<(), FileError> {
        if let Some(end) = self.torn_at.take() {
            self.file.set_len(end).and_then(|()| self.file.seek(SeekFrom::Start(end))).in_file(&self.path)?;
        }
        self.file.write_all(&frame(&game.encode())).in_file(&self.path)?;
        self.games += 1;
        self.positions += game.moves.len() as u64;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learning::data::played_game::tests::mate_in_one;

    /// The games and damage found in these bytes, and the file after one more game.
    fn append_to(bytes: &[u8]) -> (u64, bool, Vec<u8>) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        std::fs::write(&path, bytes).unwrap();
        let mut file = GamesFile::open(&path, Kind::Chess).unwrap();
        let (games, is_damaged) = (file.games, file.damage.is_some());
        file.append(&mate_in_one()).unwrap();
        (games, is_damaged, std::fs::read(&path).unwrap())
    }

    #[test]
    fn a_file_cut_anywhere_keeps_its_whole_games_and_takes_more() {
        let game = frame(&mate_in_one().encode());
        let whole = [header(Kind::Chess), game.repeat(2)].concat();
        for (cut, zeros) in (1..=game.len()).flat_map(|cut| [(cut, 0), (cut, 5000)]) {
            assert_eq!(append_to(&[&whole[..whole.len() - cut], &vec![0; zeros]].concat()), (1, false, whole.clone()));
        }
    }

    #[test]
    fn a_flipped_bit_costs_at_most_its_game_and_nothing_is_cut_off() {
        let game = frame(&mate_in_one().encode());
        for bit in 0..game.len() * 3 * 8 {
            let mut bytes = [header(Kind::Chess), game.repeat(3)].concat();
            bytes[header(Kind::Chess).len() + bit / 8] ^= 1 << (bit % 8);
            let is_in_length = bit / 8 % game.len() < 2;
            assert_eq!(
                append_to(&bytes),
                (2 + u64::from(is_in_length), !is_in_length, [bytes, game.clone()].concat()),
                "{bit}"
            );
        }
    }
}
