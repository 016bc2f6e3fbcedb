//! English descriptive notation: that of the twentieth century, prose, and the abbreviations of 1597.
//!
//! All three say the same things in different words. So a text is read into a [`Phrase`], and a phrase is written in
//! a [`Style`].

mod reading;
#[cfg(test)]
mod tests;
mod writing;

use super::algebraic::only_move;
use crate::rules::chess::{Color, Move, MoveError, MoveKind, Position, Role, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// `P-K4`
    Modern,
    /// `King's pawn to king's 4`
    Prose,
    /// `K.P. to K. 4`
    Elizabethan,
}

/// The piece that begins the game on each file, and so names it.
const FILE_ROLES: [Role; 8] =
    [Role::Rook, Role::Knight, Role::Bishop, Role::Queen, Role::King, Role::Bishop, Role::Knight, Role::Rook];

/// The king for the king's wing, and the queen for hers.
fn wing_of(file: u8) -> Role {
    if file < 4 { Role::Queen } else { Role::King }
}

/// A file, or without the wing a pair of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct File {
    wing: Option<Role>,
    role: Role,
}

impl File {
    fn fits(self, file: u8) -> bool {
        self.role == FILE_ROLES[usize::from(file)] && self.wing.is_none_or(|wing| wing == wing_of(file))
    }
}

/// A square, or several. Ranks count from 0 on the mover's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    file: Option<File>,
    rank: u8,
}

impl Place {
    fn fits(self, square: Square, mover: Color) -> bool {
        self.rank == square.seen_by(mover).rank() && self.file.is_none_or(|file| file.fits(square.file()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct PieceName {
    role: Role,
    /// Where a piece began the game.
    wing: Option<Role>,
    /// Where a pawn stands.
    file: Option<File>,
    place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Deed {
    Goes(PieceName, Place),
    Takes(PieceName, PieceName),
    Castles { wing: Option<Role> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Phrase {
    deed: Deed,
    promotion: Option<Role>,
    is_en_passant: bool,
    is_check: bool,
    is_mate: bool,
}

/// A position, and the wing on which each piece began where that is known.
#[derive(Clone)]
pub(crate) struct Scribe {
    position: Position,
    wings: [Option<Role>; 64],
}

impl Scribe {
    /// Wings are known only from the usual start.
    pub(crate) fn new(position: Position) -> Self {
        let is_start = position.move_number() == 1 && position.key() == Position::default().key();
        let has_wing = |square| is_start && position.piece_on(square).is_some_and(|piece| is_paired(piece.role()));
        let wings = std::array::from_fn(|index| has_wing(Square::new(index as u8)).then(|| wing_of(index as u8 % 8)));
        Self { position, wings }
    }

    /// Follows the game to its next position, by whatever rules it got there.
    pub(crate) fn follow(&mut self, next: Position) {
        let changed = || Square::all().filter(|&square| self.position.piece_on(square) != next.piece_on(square));
        let mut wings = self.wings;
        for to in changed() {
            let from = changed()
                .find(|&from| next.piece_on(to).is_some() && self.position.piece_on(from) == next.piece_on(to));
            wings[to] = from.and_then(|from| self.wings[from]);
        }
        *self = Self { position: next, wings };
    }

    /// Reads a move in any style. None if the text is not descriptive notation at all.
    pub(crate) fn read(&self, text: &str) -> Option<Result<Move, MoveError>> {
        let phrases = reading::phrases(text);
        let fitting = phrases.iter().map(|&phrase| self.fitting(phrase)).find(|moves| !moves.is_empty());
        let none = || Err(MoveError::fits_none(text));
        (!phrases.is_empty())
            .then(|| fitting.map_or_else(none, |moves| only_move(text, &moves, |mv| self.write(mv, Style::Modern))))
    }

    fn fitting(&self, phrase: Phrase) -> Vec<Move> {
        let fits = |&mv: &Move| {
            self.does(mv, phrase.deed)
                && phrase.promotion.is_none_or(|role| mv.promotion() == Some(role))
                && (!phrase.is_en_passant || mv.kind() == MoveKind::EN_PASSANT)
                && (!phrase.is_check || self.position.after(mv).is_check())
                && (!phrase.is_mate || self.position.after(mv).is_checkmate())
        };
        self.position.moves().into_iter().filter(fits).collect()
    }

    fn does(&self, mv: Move, deed: Deed) -> bool {
        match deed {
            Deed::Castles { wing } => mv.is_castle() && wing.is_none_or(|wing| wing == castling_wing(mv)),
            _ if mv.is_castle() => false,
            Deed::Goes(piece, place) => {
                !mv.is_capture() && self.is(piece, mv.from()) && place.fits(mv.to(), self.position.side())
            }
            Deed::Takes(piece, victim) => {
                mv.is_capture() && self.is(piece, mv.from()) && self.is(victim, mv.victim_square())
            }
        }
    }

    fn is(&self, piece: PieceName, square: Square) -> bool {
        self.position.piece_on(square).is_some_and(|found| found.role() == piece.role)
            && piece.wing.is_none_or(|wing| self.wings[square] == Some(wing))
            && piece.file.is_none_or(|file| file.fits(square.file()))
            && piece.place.is_none_or(|place| place.fits(square, self.position.side()))
    }
}

fn is_paired(role: Role) -> bool {
    matches!(role, Role::Knight | Role::Bishop | Role::Rook)
}

fn castling_wing(mv: Move) -> Role {
    wing_of(mv.castling_targets().0.file())
}
