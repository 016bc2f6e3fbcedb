//! Files of self-play games, at four bytes a position. Games are only ever appended, each with its own checksum.

use crate::chess::{Color, Move, Position};
use crate::files::{self, FileError, Format, InFile, Reader};
use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

const FORMAT: Format = Format { name: "games file", magic: *b"SCACGAME", version: 1 };
/// The length and the checksum before each game.
const FRAME_BYTES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Won(Color),
    Drawn,
    Unfinished,
}

impl Outcome {
    /// In the order of their numbers in a file.
    const ALL: [Self; 4] = [Self::Won(Color::Black), Self::Drawn, Self::Won(Color::White), Self::Unfinished];

    pub(crate) fn points(self, side: Color) -> Option<f32> {
        match self {
            Self::Won(winner) => Some(f32::from(winner == side)),
            Self::Drawn => Some(0.5),
            Self::Unfinished => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PlayedGame {
    /// None for the usual start.
    pub(crate) start: Option<Position>,
    /// The first moves, which have no score.
    pub(crate) opening: Vec<Move>,
    /// Each searched move, with its score for White.
    pub(crate) moves: Vec<(Move, i16)>,
    pub(crate) outcome: Outcome,
}

impl PlayedGame {
    /// The most searched moves that the format's length field has room for.
    pub(crate) const LONGEST: usize = 16_000;

    /// Shows `visit` each searched position with its move's place in `moves`.
    pub(crate) fn replay(&self, mut visit: impl FnMut(&Position, usize)) -> Result<(), String> {
        let mut position = self.start.clone().unwrap_or_default();
        let searched = self.moves.iter().enumerate().map(|(index, &(mv, _))| (mv, Some(index)));
        for (mv, index) in self.opening.iter().map(|&mv| (mv, None)).chain(searched) {
            if !position.is_legal(mv) {
                return Err("a game has an illegal move".into());
            }
            index.inspect(|&index| visit(&position, index));
            position.apply(mv);
        }
        Ok(())
    }

    fn encode(&self) -> Vec<u8> {
        let fen = self.start.as_ref().map(Position::to_string).unwrap_or_default();
        let outcome = Outcome::ALL.iter().take_while(|&&outcome| outcome != self.outcome).count();
        let mut body = vec![outcome as u8, fen.len() as u8, self.opening.len() as u8];
        body.extend(fen.bytes());
        body.extend(self.opening.iter().flat_map(|mv| mv.bits().to_le_bytes()));
        body.extend(self.moves.iter().flat_map(|(mv, score)| [mv.bits().to_le_bytes(), score.to_le_bytes()]).flatten());
        [&(body.len() as u16).to_le_bytes()[..], &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    pub(crate) fn decode(body: &[u8]) -> Result<Self, String> {
        let mut reader = Reader(body);
        let [outcome, fen_length, opening_length] = reader.array()?;
        let outcome = *Outcome::ALL.get(usize::from(outcome)).ok_or("a game has no result")?;
        let fen = String::from_utf8_lossy(reader.bytes(fen_length.into())?);
        let start =
            (!fen.is_empty()).then(|| fen.parse::<Position>()).transpose().map_err(|error| error.to_string())?;
        let read_move = |reader: &mut Reader| -> Result<Move, String> {
            Ok(Move::from_bits(u16::from_le_bytes(reader.array()?)).ok_or("a game has an empty move")?)
        };
        let opening = (0..opening_length).map(|_| read_move(&mut reader)).collect::<Result<_, _>>()?;
        let mut moves = Vec::with_capacity(reader.0.len() / 4);
        while !reader.0.is_empty() {
            moves.push((read_move(&mut reader)?, i16::from_le_bytes(reader.array()?)));
        }
        Ok(Self { start, opening, moves, outcome })
    }
}

/// The encoded games in a file. A last game that a crash cut short is left out; any other damage is an error.
pub(crate) fn split(bytes: &[u8]) -> Result<Vec<&[u8]>, String> {
    let ((_, Reader(mut rest)), mut games) = (FORMAT.after_header(bytes)?, Vec::new());
    while let Some((&[low, high, ref checksum @ ..], after)) = rest.split_first_chunk::<FRAME_BYTES>() {
        let Some((body, after)) = after.split_at_checked(u16::from_le_bytes([low, high]).into()) else { break };
        if body.is_empty() || !(cfg!(fuzzing) || crc32fast::hash(body).to_le_bytes() == *checksum) {
            // After a power cut a file can end in zeros.
            if after.iter().all(|&byte| byte == 0) {
                break;
            }
            return Err(format!("game {} is damaged", games.len() + 1));
        }
        games.push(body);
        rest = after;
    }
    Ok(games)
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    FORMAT.read(path)
}

/// A games file, open for appending.
pub(super) struct GamesFile {
    path: PathBuf,
    file: File,
    /// How many searched positions it holds.
    pub(super) positions: u64,
}

impl GamesFile {
    pub(super) fn open(path: &Path) -> Result<Self, FileError> {
        if !path.exists() {
            files::replace(path, &FORMAT.header())?;
        }
        let (bytes, mut positions, mut length) = (read(path)?, 0, Format::HEADER_BYTES);
        for body in split(&bytes).in_file(path)? {
            positions += PlayedGame::decode(body).in_file(path)?.moves.len() as u64;
            length += FRAME_BYTES + body.len();
        }
        OpenOptions::new().write(true).open(path).and_then(|file| file.set_len(length as u64)).in_file(path)?;
        let file = OpenOptions::new().append(true).open(path).in_file(path)?;
        Ok(Self { path: path.into(), file, positions })
    }

    /// Hands the game to the system at once, so that killing the process cannot lose it.
    pub(super) fn append(&mut self, game: &PlayedGame) -> Result<(), FileError> {
        self.file.write_all(&game.encode()).in_file(&self.path)?;
        self.positions += game.moves.len() as u64;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game() -> PlayedGame {
        let start: Position = "7k/8/6K1/8/8/8/8/R7 b - - 0 1".parse().unwrap();
        let first = start.parse_move("Kg8").unwrap();
        let moves = vec![(start.after(first).parse_move("Ra8").unwrap(), 31_999)];
        PlayedGame { start: Some(start), opening: vec![first], moves, outcome: Outcome::Won(Color::White) }
    }

    #[test]
    fn a_file_cut_anywhere_keeps_its_whole_games_and_takes_more() {
        let folder = tempfile::tempdir().unwrap();
        let (path, whole) = (folder.path().join("games"), [FORMAT.header(), game().encode(), game().encode()].concat());
        for cut in 1..=game().encode().len() {
            std::fs::write(&path, &whole[..whole.len() - cut]).unwrap();
            let mut games_file = GamesFile::open(&path).unwrap();
            assert_eq!(games_file.positions, 1);
            games_file.append(&game()).unwrap();
            assert_eq!(read(&path).unwrap(), whole);
        }
        assert_eq!(PlayedGame::decode(split(&whole).unwrap()[1]), Ok(game()));
    }

    #[test]
    fn each_outcome_keeps_its_number() {
        let outcomes = [Outcome::Won(Color::Black), Outcome::Drawn, Outcome::Won(Color::White), Outcome::Unfinished];
        for (number, outcome) in (0..).zip(outcomes) {
            let body = PlayedGame { outcome, ..game() }.encode().split_off(FRAME_BYTES);
            assert_eq!((body[0], PlayedGame::decode(&body).unwrap().outcome), (number, outcome));
        }
    }

    #[test]
    fn damage_before_the_end_is_an_error() {
        let mut bytes = [FORMAT.header(), game().encode(), game().encode()].concat();
        bytes[30] ^= 1;
        assert_eq!(split(&bytes), Err("game 1 is damaged".into()));
    }
}
