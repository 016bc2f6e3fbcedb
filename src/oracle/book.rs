//! Opening books.

use super::repertoire;
use crate::files::{self, FileError, InFile};
use crate::random::Random;
use crate::rules::chess::{Game, Move, Position};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const ENTRY_BYTES: u64 = 16;
/// The format has no magic, so a book is known by its keys being in order at this many places.
const ORDER_SAMPLES: u64 = 256;
const MOST_ENTRIES_A_POSITION: u64 = 1024;

struct BookEntry {
    key: u64,
    mv: u16,
    weight: u16,
}

/// An opening book. It never chooses a move that draws the game, or that lets the reply draw it.
///
/// ```
/// use scacchia::{Book, Game};
///
/// let (book, game) = (Book::built_in(), Game::default());
/// assert_eq!(game.position().san(book.heaviest(&game).unwrap()), "e4");
/// let drawn = book.choose(&game).unwrap();
/// assert!(book.moves(game.position()).iter().any(|&(mv, weight)| mv == drawn && weight > 0));
/// assert!(Book::open("no/such/book.bin".as_ref()).is_err());
/// ```
pub struct Book(Option<Polyglot>);

impl Book {
    /// A small repertoire of main lines.
    pub fn built_in() -> Self {
        Self(None)
    }

    /// A Polyglot book.
    ///
    /// # Errors
    /// If the file cannot be read, or is no such book.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Polyglot::open(path).map(|book| Self(Some(book)))
    }

    /// Its legal moves in a position, with their weights.
    pub fn moves(&self, position: &Position) -> Vec<(Move, u16)> {
        self.0.as_ref().map_or_else(|| repertoire::moves(position), |book| book.moves(position).unwrap_or_default())
    }

    /// A move drawn by weight.
    pub fn choose(&self, game: &Game) -> Option<Move> {
        self.draw(game, &mut Random::unpredictable())
    }

    /// The move with the most weight.
    pub fn heaviest(&self, game: &Game) -> Option<Move> {
        self.choices(game).into_iter().rev().max_by_key(|entry| entry.1).map(|entry| entry.0)
    }

    fn choices(&self, game: &Game) -> Vec<(Move, u16)> {
        self.moves(game.position()).into_iter().filter(|&(mv, _)| !may_draw(game, mv, 1)).collect()
    }

    fn draw(&self, game: &Game, random: &mut Random) -> Option<Move> {
        let moves = self.choices(game);
        let mut roll = random.below(moves.iter().map(|entry| usize::from(entry.1)).sum());
        let is_drawn = |entry: &&(Move, u16)| roll.checked_sub(entry.1.into()).map(|rest| roll = rest).is_none();
        moves.iter().find(is_drawn).map(|entry| entry.0)
    }
}

/// Entries are read from the file as they are needed, since it can be huge.
struct Polyglot {
    file: File,
    entries: u64,
}

impl Polyglot {
    fn open(path: &Path) -> Result<Self, FileError> {
        let file = files::open(path)?;
        let bytes = file.metadata().in_file(path)?.len();
        let book = Self { file, entries: bytes / ENTRY_BYTES };
        let places = (0..book.entries).step_by(book.entries.div_ceil(ORDER_SAMPLES).max(1) as usize);
        let samples: Vec<BookEntry> = places.map(|index| book.entry(index)).collect::<Result<_, _>>().in_file(path)?;
        if samples.iter().all(|entry| entry.key == 0) || !samples.is_sorted_by_key(|entry| entry.key) {
            return Err(FileError::new(path, "not a Polyglot book"));
        }
        if bytes % ENTRY_BYTES != 0 {
            return Err(FileError::new(path, "truncated, or not a Polyglot book"));
        }
        Ok(book)
    }

    fn entry(&self, index: u64) -> io::Result<BookEntry> {
        let mut file = &self.file;
        let mut bytes = [0; ENTRY_BYTES as usize];
        file.seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        file.read_exact(&mut bytes)?;
        let entry = u128::from_be_bytes(bytes);
        Ok(BookEntry { key: (entry >> 64) as u64, mv: (entry >> 48) as u16, weight: (entry >> 32) as u16 })
    }

    /// The legal book moves that have any weight.
    fn moves(&self, position: &Position) -> Option<Vec<(Move, u16)>> {
        let key = position.polyglot_key()?;
        let mut low = 0;
        let mut high = self.entries;
        while low < high {
            let middle = low.midpoint(high);
            if self.entry(middle).ok()?.key < key { low = middle + 1 } else { high = middle }
        }
        let entries = (low..low + MOST_ENTRIES_A_POSITION)
            .map_while(|index| self.entry(index).ok().filter(|entry| entry.key == key));
        let legal = position.moves();
        let find = |entry: BookEntry| Some((*legal.iter().find(|&&mv| encode(mv) == entry.mv)?, entry.weight));
        Some(entries.filter(|entry| entry.weight > 0).filter_map(find).collect())
    }
}

/// Whether a move ends the game in a draw, or lets one of the next `replies` do so.
fn may_draw(game: &Game, mv: Move, replies: u32) -> bool {
    let mut game = game.branch();
    game.push(mv);
    match game.ending() {
        Some(ending) => ending.winner.is_none(),
        None => replies > 0 && game.position().moves().into_iter().any(|reply| may_draw(&game, reply, replies - 1)),
    }
}

/// Polyglot too writes castling as the king taking its rook.
fn encode(mv: Move) -> u16 {
    (mv.promotion().map_or(0, |role| role.index()) << 12 | mv.from().index() << 6 | mv.to().index()) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_that_draws_or_allows_a_draw_is_no_book_move() {
        let mut game = Game::default();
        let draws = ["Nf3", "Nf6", "Ng1", "Ng8", "Nf3", "Nf6", "Ng1", "Ng8"].map(|text| {
            let mv = game.position().parse_move(text).unwrap();
            let is_drawing = may_draw(&game, mv, 1);
            game.push(mv);
            is_drawing
        });
        assert_eq!(draws, [false, false, false, false, false, false, true, true]);
    }

    #[test]
    fn a_book_gives_only_legal_moves_by_weight() {
        let (folder, start) = (tempfile::tempdir().unwrap(), Position::default());
        // The key of the start position, from the format's description. Then e2e4, d2d4, the illegal e2e5, and g1f3.
        let entry = |(mv, weight): (u16, u16)| {
            [&0x463B_9618_1691_FC9C_u64.to_be_bytes()[..], &mv.to_be_bytes(), &weight.to_be_bytes(), &[0; 4]].concat()
        };
        let (path, bytes) =
            (folder.path().join("book"), [(0o1434, 3), (0o1333, 1), (0o1444, 99), (0o0625, 0)].map(entry).concat());
        std::fs::write(&path, &bytes).unwrap();
        let (book, mut random) = (Book::open(&path).unwrap(), Random::new(1));
        let mut game = Game::default();
        assert_eq!(book.heaviest(&game), start.parse_move("e4").ok());
        let choices: Vec<String> = (0..400).map(|_| start.san(book.draw(&game, &mut random).unwrap())).collect();
        let count = |san| choices.iter().filter(|choice| *choice == san).count();
        assert!(count("e4") + count("d4") == 400 && (70..130).contains(&count("d4")));
        game.push(start.parse_move("e4").unwrap());
        assert_eq!(book.draw(&game, &mut random), None);
        std::fs::write(&path, &bytes[..40]).unwrap();
        assert!(Book::open(&path).err().unwrap().to_string().ends_with("truncated, or not a Polyglot book"));
    }
}
