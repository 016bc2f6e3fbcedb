//! Moves as a person at the terminal writes and reads them.

use crate::chess::MoveError;
use crate::chess::descriptive::{Scribe, Style};
use crate::family::{Playable, Spelling};
use crate::text::quote;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Notation {
    /// Nf3
    San,
    /// g1f3
    Coordinates,
    /// N-KB3
    Descriptive,
    /// King's knight to king's bishop 3
    Prose,
    /// K.Kn. to K.B. 3
    #[value(name = "1597")]
    Elizabethan,
}

impl Notation {
    fn style(self) -> Option<Style> {
        match self {
            Self::San | Self::Coordinates => None,
            Self::Descriptive => Some(Style::Modern),
            Self::Prose => Some(Style::Prose),
            Self::Elizabethan => Some(Style::Elizabethan),
        }
    }
}

/// A game, and what descriptive notation must remember of its past.
#[derive(Clone)]
pub(super) struct Scoresheet<G> {
    pub(super) game: G,
    scribe: Option<Scribe>,
}

impl<G: Playable> Scoresheet<G> {
    pub(super) fn new(game: G) -> Self {
        Self { scribe: game.as_chess().map(Scribe::new), game }
    }

    pub(super) fn after(&self, mv: G::Move) -> Self {
        let mut game = self.game.clone();
        game.push(mv);
        let mut next = Self::new(game);
        if let (Some(mut scribe), Some(position)) = (self.scribe.clone(), next.game.as_chess()) {
            scribe.follow(position);
            next.scribe = Some(scribe);
        }
        next
    }

    /// A move that chess does not have is written in coordinates, whatever the notation.
    pub(super) fn write(&self, mv: G::Move, notation: Notation) -> String {
        match (notation.style(), &self.scribe, self.game.as_chess_move(mv)) {
            (Some(style), Some(scribe), Some(mv)) => scribe.write(mv, style),
            _ if notation == Notation::San => self.game.san(mv),
            _ => self.game.coordinates(mv, Spelling::USUAL),
        }
    }

    /// Reads any notation. Where a text could be either, `preferred` decides between SAN and descriptive.
    pub(super) fn read(&self, text: &str, preferred: Notation) -> Result<G::Move, MoveError> {
        let coordinates = text.replace(['-', 'x', '=', ' '], "");
        if let Some(mv) = self.game.find_move(&coordinates, Spelling::USUAL) {
            return Ok(mv);
        }
        let illegal = || MoveError::fits_none(text);
        let (Some(position), Some(scribe)) = (self.game.as_chess(), &self.scribe) else {
            let example = self
                .game
                .legal_moves()
                .first()
                .map(|&mv| format!(": write both squares, as in {}", self.game.coordinates(mv, Spelling::USUAL)));
            let has_squares =
                coordinates.split(|letter: char| letter.is_ascii_digit()).filter(|file| file.len() == 1).count() >= 2;
            return Err(if has_squares {
                illegal()
            } else {
                MoveError(format!("{} is not a move{}", quote(text), example.unwrap_or_default()))
            });
        };
        let mv = match (position.parse_move(text), scribe.read(text)) {
            (Ok(mv), Some(Ok(_))) if preferred.style().is_none() => mv,
            (Ok(mv), Some(Err(_))) => mv,
            (algebraic, descriptive) => descriptive.unwrap_or(algebraic)?,
        };
        self.game
            .legal_moves()
            .into_iter()
            .find(|&legal| self.game.as_chess_move(legal) == Some(mv))
            .ok_or_else(illegal)
    }
}
