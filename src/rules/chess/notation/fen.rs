//! Reading and writing FEN, X-FEN and Shredder-FEN.

use crate::rules::chess::{Bitboard, Color, Piece, Position, Role, Square};
use crate::text::{is_blank, quote};
use std::fmt;
use std::str::FromStr;

pub(crate) const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const MOST_PIECES_A_SIDE: usize = 16;

/// Why a text is not the FEN of a playable position. It displays the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad FEN: {0}")]
pub struct FenError(pub(crate) String);

impl Position {
    /// Reads a FEN. Rights that the board contradicts are dropped, and a note on each comes back.
    pub(crate) fn from_fen(fen: &str) -> Result<(Self, Vec<String>), FenError> {
        let fields = fields(fen);
        let (&[board, side, castling, en_passant], counters @ ([] | [_] | [_, _])) =
            fields.split_first_chunk().unwrap_or((&[""; 4], &[""; 3]))
        else {
            return Err(FenError(format!("it needs four to six fields, not {}", fields.len())));
        };
        let mut position = Self::EMPTY;
        let mut notes = Vec::new();
        position.read_board(board)?;
        match side {
            "w" | "W" => {}
            "b" | "B" => position.turn_over(),
            _ => return Err(FenError(format!("the side to move is {}, not w or b", quote(side)))),
        }
        position.check_playable()?;
        position.read_castling(castling, &mut notes)?;
        position.read_en_passant(en_passant, &mut notes)?;
        (position.halfmove_clock, position.move_number) = read_counters(counters)?;
        position.find_checks_and_threats();
        Ok((position, notes))
    }

    /// A start position of double Chess960, from each side's back rank in upper case.
    pub(crate) fn from_back_ranks(white: &str, black: &str) -> Result<Self, FenError> {
        format!("{}/pppppppp/8/8/8/8/PPPPPPPP/{white} w KQkq -", black.to_ascii_lowercase()).parse()
    }

    fn read_board(&mut self, board: &str) -> Result<(), FenError> {
        for (file, rank, letter) in read_placement(board, 8, 8)? {
            let piece = Piece::from_letter(letter).ok_or_else(|| FenError(format!("{letter:?} is not a piece")))?;
            self.put(piece, Square::at(file, rank));
        }
        Ok(())
    }

    fn check_playable(&self) -> Result<(), FenError> {
        for color in Color::BOTH {
            let kings = self.pieces(color, Role::King).count();
            let pieces = self.by_color(color).count();
            if kings != 1 {
                return Err(FenError(format!("{color} has {kings} kings")));
            }
            if pieces > MOST_PIECES_A_SIDE {
                return Err(FenError(format!("{color} has {pieces} pieces, more than {MOST_PIECES_A_SIDE}")));
            }
        }
        if let Some(square) = (self.role(Role::Pawn) & Bitboard::END_RANKS).into_iter().next() {
            return Err(FenError(format!("a pawn stands on {square}")));
        }
        if (self.attackers(self.king(!self.side), self.occupied()) & self.by_color(self.side)).any() {
            return Err(FenError(format!("{} is in check but not to move", !self.side)));
        }
        Ok(())
    }

    /// The rooks on one side of a king that stands on its back rank, outermost first.
    fn wing_rooks(&self, color: Color, kingside: bool) -> Vec<Square> {
        let king = self.king(color);
        let home = Bitboard::rank(color, 0);
        let rooks = (self.pieces(color, Role::Rook) & home).into_iter();
        let mut wing: Vec<Square> = rooks.filter(|&rook| home.has(king) && (rook > king) == kingside).collect();
        wing.sort_by_key(|rook| std::cmp::Reverse(rook.distance(king)));
        wing
    }

    fn read_castling(&mut self, field: &str, notes: &mut Vec<String>) -> Result<(), FenError> {
        let mut dropped = String::new();
        for letter in field.chars().filter(|&letter| letter != '-') {
            let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
            let (kingside, file) = match letter.to_ascii_lowercase() {
                'k' => (true, None),
                'q' => (false, None),
                file @ 'a'..='h' => (file > self.king(color).file_letter(), Some(file)),
                _ => return Err(FenError(format!("{letter:?} is not a castling right"))),
            };
            let wing = self.wing_rooks(color, kingside);
            let granted = wing.iter().find(|&&rook| self.castling.has(rook));
            match wing.iter().find(|rook| file.is_none_or(|file| rook.file_letter() == file)) {
                Some(rook) if granted.is_none() => self.toggle_castling(rook.bit()),
                Some(rook) if granted == Some(rook) => {}
                _ => dropped.push(letter),
            }
        }
        if !dropped.is_empty() {
            notes.push(format!("castling rights {} dropped: king or rook is not in place", quote(&dropped)));
        }
        Ok(())
    }

    fn read_en_passant(&mut self, field: &str, notes: &mut Vec<String>) -> Result<(), FenError> {
        if field == "-" {
            return Ok(());
        }
        let target = Square::parse(&field.to_ascii_lowercase())
            .ok_or_else(|| FenError(format!("{} is not an en passant square", quote(field))))?;
        let has_pawn_behind = self.pieces(!self.side, Role::Pawn).has(target.offset(-self.side.forward()));
        if has_pawn_behind && (Bitboard::rank(self.side, 5) & !self.occupied()).has(target) {
            self.offer_en_passant(target);
        } else {
            notes.push(format!("en passant square {target} dropped: no pawn has just crossed it"));
        }
        Ok(())
    }

    /// X-FEN: `K` or `Q` for the outermost rook, and the file of any other.
    fn castling_field(&self) -> String {
        let mut field = String::new();
        for color in Color::BOTH {
            for (kingside, usual) in [(true, 'k'), (false, 'q')] {
                let wing = self.wing_rooks(color, kingside);
                if let Some(index) = wing.iter().position(|&rook| self.castling.has(rook)) {
                    let letter = if index == 0 { usual } else { wing[index].file_letter() };
                    field.push(color.pick(letter.to_ascii_uppercase(), letter));
                }
            }
        }
        if field.is_empty() { "-".into() } else { field }
    }
}

/// The file, rank and letter of each piece in the first field of a FEN, for a board of any size.
pub(crate) fn read_placement(board: &str, files: u8, ranks: u8) -> Result<Vec<(u8, u8, char)>, FenError> {
    let rows: Vec<&str> = board.split('/').collect();
    if rows.len() != usize::from(ranks) {
        return Err(FenError(format!("the board has {} ranks, not {ranks}", rows.len())));
    }
    let mut pieces = Vec::new();
    for (row, rank) in rows.into_iter().zip((0..ranks).rev()) {
        let mut file = 0u8;
        let mut gap = 0u8;
        for letter in row.chars() {
            if let Some(digit) = letter.to_digit(10) {
                // Only a wide board has gaps of two digits.
                gap = gap.saturating_mul(if files > 9 { 10 } else { 1 }).saturating_add(digit as u8);
            } else {
                file = file.saturating_add(std::mem::take(&mut gap));
                pieces.push((file, rank, letter));
                file = file.saturating_add(1);
            }
        }
        if file.saturating_add(gap) != files {
            return Err(FenError(format!("rank {} is {}, which is not {files} squares", rank + 1, quote(row))));
        }
    }
    Ok(pieces)
}

/// The first field of a FEN, for a board of any size.
pub(crate) fn write_placement(files: u8, ranks: u8, letter_at: impl Fn(u8, u8) -> Option<char>) -> String {
    let row = |rank| {
        let cells: Vec<Option<char>> = (0..files).map(|file| letter_at(file, rank)).collect();
        let runs = cells.chunk_by(|left, right| left.is_none() && right.is_none());
        runs.map(|run| run[0].map_or(run.len().to_string(), String::from)).collect::<String>()
    };
    (0..ranks).rev().map(row).collect::<Vec<_>>().join("/")
}

/// The fields of a FEN, with the dashes that some clients leave out before the counters.
pub(crate) fn fields(fen: &str) -> Vec<&str> {
    let mut fields: Vec<&str> = fen
        .trim_end_matches(|letter| is_blank(letter) || letter == ';')
        .split(is_blank)
        .filter(|field| !field.is_empty())
        .collect();
    let is_count = |field: &&str| field.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(first_counter @ (2 | 3)) =
        fields.len().checked_sub(2).filter(|&first| fields[first..].iter().all(is_count))
    {
        fields.splice(first_counter..first_counter, vec!["-"; 4 - first_counter]);
    }
    fields
}

/// The half-move clock and the move number, of which either may be missing.
pub(crate) fn read_counters(fields: &[&str]) -> Result<(u16, u32), FenError> {
    let read = |index: usize, name: &str| match fields.get(index) {
        None => Ok(0),
        Some(text) => text.parse::<u64>().map_err(|_| FenError(format!("the {name} {} is not a count", quote(text)))),
    };
    let clock = u16::try_from(read(0, "half-move clock")?).unwrap_or(u16::MAX);
    Ok((clock, u32::try_from(read(1, "move number")?.max(1)).unwrap_or(u32::MAX)))
}

impl FromStr for Position {
    type Err = FenError;

    /// Castling and en passant rights that the board contradicts are dropped.
    fn from_str(fen: &str) -> Result<Self, FenError> {
        Self::from_fen(fen).map(|(position, _)| position)
    }
}

impl Default for Position {
    /// The start position of standard chess.
    fn default() -> Self {
        START.parse().expect("the start position is valid")
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = write_placement(8, 8, |file, rank| self.piece_on(Square::at(file, rank)).map(Piece::letter));
        let en_passant = self.en_passant().map_or("-".into(), |square| square.to_string());
        let side = self.side.pick('w', 'b');
        let castling = self.castling_field();
        write!(f, "{board} {side} {castling} {en_passant} {} {}", self.halfmove_clock, self.move_number)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
