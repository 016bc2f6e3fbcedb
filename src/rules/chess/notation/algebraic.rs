//! Moves as text: UCI coordinates and standard algebraic notation (SAN).

use crate::rules::chess::{Move, Position, Role, Square};
use crate::text::{is_invisible, quote};

/// Why a move cannot be read or played. It displays the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MoveError(pub(crate) String);

impl MoveError {
    pub(crate) fn fits_none(text: &str) -> Self {
        Self(format!("{} fits no legal move", quote(text)))
    }

    pub(crate) fn passes_in_check() -> Self {
        Self("a side in check cannot pass".into())
    }
}

/// What a SAN text says about its move.
pub(super) struct Description {
    pub(super) role: Role,
    pub(super) file: Option<char>,
    pub(super) rank: Option<u8>,
    pub(super) to: Square,
    promotion: Option<Role>,
}

impl Description {
    /// What a text can mean, likeliest first. `bc4` may be a pawn's move or a bishop's, and so may `BXC4`.
    pub(super) fn readings(text: &str) -> Vec<Self> {
        let lower = text.to_lowercase();
        let mut letters = lower.chars();
        let capitalised: String =
            letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect();
        let as_lower = Some(lower.as_str()).filter(|_| !text.starts_with('B') || !text.contains(char::is_lowercase));
        [Some(text), Some(&capitalised), as_lower].into_iter().flatten().filter_map(Self::parse).collect()
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let is_kept = |letter: &char| !"x×-:=()/".contains(*letter);
        let plain = |letter| {
            "♙♘♗♖♕♔♟♞♝♜♛♚"
                .chars()
                .position(|figurine| figurine == letter)
                .map_or(letter, |index| Role::ALL[index % 6].letter())
        };
        let mut letters: Vec<char> = text.chars().filter(is_kept).map(plain).collect();
        let promotion = match letters.pop_if(|letter| letter.is_alphabetic()) {
            Some(letter) => Some(Role::from_letter(letter)?),
            None => None,
        };
        let to = Square::parse(&String::from_iter(letters.split_off(letters.len().checked_sub(2)?)))?;
        let rank = letters.pop_if(|letter| ('1'..='8').contains(letter)).map(|digit| digit as u8 - b'1');
        let file = letters.pop_if(|letter| ('a'..='h').contains(letter));
        let role = match letters[..] {
            [] => Role::Pawn,
            [letter] => Role::from_letter(letter)?,
            _ => return None,
        };
        // No one writes a pawn's step as `cc3`, so its first letter means something else.
        (role != Role::Pawn || rank.is_some() || file != Some(to.file_letter())).then_some(Self {
            role,
            file,
            rank,
            to,
            promotion,
        })
    }

    /// A promotion that names no piece fits all four, and so is reported as ambiguous.
    pub(super) fn fits(&self, position: &Position, mv: Move) -> bool {
        let implied_file = (self.role == Role::Pawn).then(|| self.to.file_letter());
        !mv.is_castle()
            && (position.mover(mv).role(), mv.to()) == (self.role, self.to)
            && self.promotion.is_none_or(|role| mv.promotion() == Some(role))
            && self.file.or(implied_file).is_none_or(|file| file == mv.from().file_letter())
            && self.rank.is_none_or(|rank| rank == mv.from().rank())
    }
}

impl Position {
    /// Reads a legal move, in coordinates (`g1f3`) or SAN (`Nf3`).
    ///
    /// # Errors
    /// If the text fits no legal move, or several.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        only_move(text, &self.fitting_moves(text)?, |mv| self.san(mv))
    }

    /// The legal move with these coordinates. Castling may be spelled either way.
    pub(crate) fn find_coordinates(&self, text: &str) -> Option<Move> {
        let text = text.to_ascii_lowercase();
        let (from, to) = (Square::parse(text.get(..2)?)?, Square::parse(text.get(2..4)?)?);
        let promotion = match text.as_bytes()[4..] {
            [] => None,
            [letter] => Some(Role::from_letter(char::from(letter))?),
            _ => return None,
        };
        let moves = self.moves();
        let candidates = || moves.iter().copied().filter(|mv| mv.from() == from && mv.promotion() == promotion);
        let as_kings_leap = |mv: &Move| mv.is_castle() && mv.castling_targets().0 == to && from.distance(to) > 1;
        candidates().find(|mv| mv.to() == to).or_else(|| candidates().find(as_kings_leap))
    }

    /// The legal moves that a text in coordinates or SAN fits: at least one.
    pub(crate) fn fitting_moves(&self, text: &str) -> Result<Vec<Move>, MoveError> {
        let text = &text.replace(is_invisible, "");
        if let Some(mv) = self.find_coordinates(text) {
            return Ok(vec![mv]);
        }
        if let Some(refusal) = self.refuse_other_language(text) {
            return Err(refusal);
        }
        let mut moves = self.moves().to_vec();
        if let Some(is_kingside) = castling_wing(bare(text)) {
            moves.retain(|mv| mv.is_castle() && (mv.to() > mv.from()) == is_kingside);
        } else {
            let mut readings = Description::readings(bare(text));
            if readings.is_empty() {
                return Err(MoveError(format!("{} is not a move", quote(text))));
            }
            // Where the letter case says something, the first reading that fits is meant.
            if let Some(first) = readings.iter().position(|reading| moves.iter().any(|&mv| reading.fits(self, mv)))
                && text.contains(char::is_lowercase)
            {
                readings.truncate(first + 1);
            }
            moves.retain(|&mv| readings.iter().any(|reading| reading.fits(self, mv)));
        }
        if moves.is_empty() { Err(MoveError::fits_none(text)) } else { Ok(moves) }
    }

    /// Writes a move in SAN. One that is not legal here comes back in coordinates.
    pub fn san(&self, mv: Move) -> String {
        if !self.is_legal(mv) {
            return mv.to_string();
        }
        let mut text = String::new();
        if mv.is_castle() {
            text += if mv.to() > mv.from() { "O-O" } else { "O-O-O" };
        } else {
            match self.mover(mv).role() {
                Role::Pawn => text.extend(mv.is_capture().then(|| mv.from().file_letter())),
                role => text = format!("{}{}", role.letter(), self.disambiguation(mv)),
            }
            text.extend(mv.is_capture().then_some('x'));
            text += &mv.to().to_string();
            text.extend(mv.promotion().into_iter().flat_map(|role| ['=', role.letter()]));
        }
        let next = self.after(mv);
        text.extend(next.is_check().then(|| if next.has_moves() { '+' } else { '#' }));
        text
    }

    fn disambiguation(&self, mv: Move) -> String {
        let is_rival = |other: &Move| other.to() == mv.to() && *other != mv && self.mover(*other) == self.mover(mv);
        let rivals: Vec<Square> = self.moves().into_iter().filter(is_rival).map(Move::from).collect();
        if rivals.is_empty() {
            String::new()
        } else if rivals.iter().all(|rival| rival.file() != mv.from().file()) {
            mv.from().file_letter().to_string()
        } else if rivals.iter().all(|rival| rival.rank() != mv.from().rank()) {
            (mv.from().rank() + 1).to_string()
        } else {
            mv.from().to_string()
        }
    }
}

/// A move's text without the marks that may follow it.
pub(super) fn bare(text: &str) -> &str {
    text.trim().trim_end_matches(['+', '#', '!', '?']).trim_end_matches("e.p.").trim_end_matches("ep").trim_end()
}

/// If the text is castling: whether on the king's side.
pub(super) fn castling_wing(text: &str) -> Option<bool> {
    let letters = text.to_ascii_uppercase().replace('0', "O").replace('-', "");
    ["OO", "OOO"].contains(&letters.as_str()).then_some(letters == "OO")
}

/// The one move that `text` fits, or an error that lists the candidates.
pub(super) fn only_move(text: &str, fitting: &[Move], name: impl Fn(Move) -> String) -> Result<Move, MoveError> {
    match *fitting {
        [mv] => Ok(mv),
        [] => Err(MoveError::fits_none(text)),
        _ => {
            let names: Vec<String> = fitting.iter().map(|&mv| name(mv)).collect();
            Err(MoveError(format!("{} is ambiguous: it could be {}", quote(text), names.join(" or "))))
        }
    }
}
