//! Moves as a person at the terminal writes and reads them.

use crate::rules::chess::MoveError;
use crate::rules::chess::descriptive::{Scribe, Style};
use crate::rules::variants::{Layout, Script, Shape};
use crate::rules::{Kind, Playable, Spelling};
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
    /// C2=5, in xiangqi
    Wxf,
    /// 炮二平五, in xiangqi
    Chinese,
}

impl Notation {
    /// The one that is asked for, if the game can be written in it, or else the usual one.
    pub(super) fn choose(wanted: Option<Self>, kind: Kind, shape: Shape) -> Result<Self, String> {
        let is_chessboard = shape == Shape::CHESS;
        let is_xiangqi = shape.layout == Layout::Xiangqi;
        match wanted.unwrap_or(if is_chessboard { Self::San } else { Self::Coordinates }) {
            Self::Coordinates => Ok(Self::Coordinates),
            notation if notation.script().map_or(is_chessboard, |_| is_xiangqi) => Ok(notation),
            _ if is_chessboard => Err("that notation is for xiangqi".into()),
            _ if is_xiangqi => Err("xiangqi is written only in coordinates, wxf or chinese".into()),
            _ => Err(format!("{} is written only in coordinates", kind.name())),
        }
    }

    fn script(self) -> Option<Script> {
        match self {
            Self::Wxf => Some(Script::Wxf),
            Self::Chinese => Some(Script::Chinese),
            _ => None,
        }
    }

    fn style(self) -> Option<Style> {
        match self {
            Self::San | Self::Coordinates | Self::Wxf | Self::Chinese => None,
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
        let mut game = self.game.branch();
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
            _ => notation
                .script()
                .and_then(|script| self.game.xiangqi_notation(mv, script))
                .unwrap_or_else(|| self.game.coordinates(mv, Spelling::USUAL)),
        }
    }

    /// Reads any notation. Where a text could be either, `preferred` decides between SAN and descriptive.
    pub(super) fn read(&self, text: &str, preferred: Notation) -> Result<G::Move, MoveError> {
        let coordinates = text.replace(['-', 'x', '=', ' '], "");
        if let Some(mv) = self.game.find_move(&coordinates, Spelling::USUAL) {
            return Ok(mv);
        }
        if let Some(read) = self.game.parse_xiangqi_notation(text) {
            return read;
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
            (Err(_), Some(Err(error))) if preferred.style().is_some() => return Err(error),
            (algebraic, descriptive) => {
                descriptive.unwrap_or(algebraic).map_err(|error| self.game.explain(text, error))?
            }
        };
        self.game
            .legal_moves()
            .into_iter()
            .find(|&legal| self.game.as_chess_move(legal) == Some(mv))
            .ok_or_else(illegal)
    }
}
