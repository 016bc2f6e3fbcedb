//! Moves as people write and read them.

use super::chess::MoveError;
use super::chess::descriptive::{Scribe, Style};
use super::variants::{Layout, Script, Shape};
use super::{AnyGame, AnyMove, Kind, Spelling};
use crate::text::quote;

/// A way to write moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(all(feature = "cli", not(target_family = "wasm")), derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Notation {
    /// Nf3
    San,
    /// g1f3
    Coordinates,
    /// N-KB3
    Descriptive,
    /// King's knight to king's bishop 3
    Prose,
    /// K.Kn. to K.B. 3
    #[cfg_attr(all(feature = "cli", not(target_family = "wasm")), value(name = "1597"))]
    Elizabethan,
    /// C2=5, in xiangqi
    Wxf,
    /// 炮二平五, in xiangqi
    Chinese,
}

impl Notation {
    /// The one that is asked for, if the game can be written in it, or else the usual one.
    ///
    /// # Errors
    /// If the game cannot be written in it.
    pub fn choose(wanted: Option<Self>, kind: Kind) -> Result<Self, String> {
        let shape = kind.shape();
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
///
/// ```
/// use scacchia::{AnyGame, Kind, Notation, Scoresheet};
///
/// let sheet = Scoresheet::new(AnyGame::new(Kind::Chess));
/// assert_eq!(sheet.write(sheet.read("Nf3", Notation::San)?, Notation::Descriptive), "N-KB3");
/// # Ok::<(), scacchia::MoveError>(())
/// ```
#[derive(Clone)]
pub struct Scoresheet {
    game: AnyGame,
    scribe: Option<Scribe>,
}

impl Scoresheet {
    /// A sheet that begins at the game's current position.
    pub fn new(game: AnyGame) -> Self {
        Self { scribe: game.chess_position().map(Scribe::new), game }
    }

    /// The game so far.
    pub fn game(&self) -> &AnyGame {
        &self.game
    }

    /// Plays a move.
    ///
    /// # Errors
    /// If the move is not legal here.
    pub fn play(&mut self, mv: AnyMove) -> Result<(), MoveError> {
        self.game.play(mv)?;
        match (&mut self.scribe, self.game.chess_position()) {
            (Some(scribe), Some(position)) => scribe.follow(position),
            (_, position) => self.scribe = position.map(Scribe::new),
        }
        Ok(())
    }

    /// A move that the notation cannot name is written in coordinates.
    pub fn write(&self, mv: AnyMove, notation: Notation) -> String {
        let game = &self.game;
        let descriptive = || Some(self.scribe.as_ref()?.write(game.as_chess_move(mv)?, notation.style()?));
        let xiangqi = || Some(game.xiangqi_board()?.write_xiangqi(mv.variant()?, notation.script()?));
        let written = match notation {
            _ if !game.legal_moves().contains(&mv) => None,
            Notation::San => Some(game.san(mv)),
            _ => descriptive().or_else(xiangqi),
        };
        written.unwrap_or_else(|| game.coordinates(mv, Spelling::USUAL))
    }

    /// Reads any notation. Where a text could be either, `preferred` decides between SAN and descriptive. In xiangqi,
    /// coordinates that fit no move with ranks from 1 are taken with ranks from 0, as in ICCS.
    ///
    /// # Errors
    /// If the text fits no legal move, or several.
    pub fn read(&self, text: &str, preferred: Notation) -> Result<AnyMove, MoveError> {
        let game = &self.game;
        let coordinates = text.replace(['-', 'x', '=', ' '], "");
        let in_iccs = || game.xiangqi_board().and_then(|_| game.find_move(&coordinates, Spelling::ICCS));
        if let Some(mv) = game.find_move(&coordinates, Spelling::USUAL).or_else(in_iccs) {
            return Ok(mv);
        }
        if let Some(read) = game.parse_xiangqi(text) {
            return read;
        }
        let (Some(position), Some(scribe)) = (game.chess_position(), &self.scribe) else {
            return Err(self.refusal_of_coordinates(text, &coordinates));
        };
        let mv = match (position.parse_move(text), scribe.read(text)) {
            (Ok(mv), Some(Ok(_))) if preferred.style().is_none() => mv,
            (Ok(mv), Some(Err(_))) => mv,
            (Err(_), Some(Err(error))) if preferred.style().is_some() => return Err(error),
            (algebraic, descriptive) => descriptive.unwrap_or(algebraic).map_err(|error| game.explain(text, error))?,
        };
        game.own_move(mv).ok_or_else(|| MoveError::fits_none(text))
    }

    fn refusal_of_coordinates(&self, text: &str, coordinates: &str) -> MoveError {
        if coordinates.split(|letter: char| letter.is_ascii_digit()).filter(|file| file.len() == 1).count() >= 2 {
            return MoveError::fits_none(text);
        }
        let example = self.game.legal_moves().first().map(|&mv| self.game.coordinates(mv, Spelling::USUAL));
        let advice = example.map(|example| format!(": write both squares, as in {example}"));
        MoveError(format!("{} is not a move{}", quote(text), advice.unwrap_or_default()))
    }
}
