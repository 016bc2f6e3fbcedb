//! What a games file needs of a game.

use crate::rules::chess::{self, Position};
use crate::rules::variants::{self, MOST_CELLS, Special};
use crate::rules::{AnyGame, Kind, Playable, Spelling};

pub(crate) trait Storable: Playable {
    /// Without a FEN, the usual start.
    fn set_up(kind: Kind, fen: Option<&str>) -> Result<Self, String>;

    /// A move in sixteen bits, as games files hold it.
    fn pack(&self, mv: Self::Move) -> u16;

    /// None unless the move is legal.
    fn unpack(&self, bits: u16) -> Option<Self::Move>;
}

impl Storable for chess::Game {
    fn set_up(_: Kind, fen: Option<&str>) -> Result<Self, String> {
        let start = fen.map(str::parse::<Position>).transpose().map_err(|error| error.to_string())?;
        Ok(Self::new(start.unwrap_or_default()))
    }

    fn pack(&self, mv: chess::Move) -> u16 {
        mv.bits()
    }

    fn unpack(&self, bits: u16) -> Option<chess::Move> {
        chess::Move::from_bits(bits).filter(|&mv| self.position().is_legal(mv))
    }
}

impl Storable for variants::Game {
    fn set_up(kind: Kind, fen: Option<&str>) -> Result<Self, String> {
        match AnyGame::from_fen(kind, fen.unwrap_or(kind.start_fen()), Spelling::USUAL)
            .map_err(|error| error.to_string())?
            .0
        {
            AnyGame::Variant(game) => Ok(game),
            AnyGame::Chess(_) => Err("chess has a type of its own".into()),
        }
    }

    fn pack(&self, mv: variants::Move) -> u16 {
        let (from, to) = (u16::from(mv.from), u16::from(mv.to));
        match mv.special {
            Special::Promotion(kind) => {
                let file = to % u16::from(self.variant().rules.shape.files);
                1 << 15 | u16::from(kind) << 12 | from << 4 | file
            }
            _ => from * MOST_CELLS as u16 + to,
        }
    }

    fn unpack(&self, bits: u16) -> Option<variants::Move> {
        self.board.candidates().into_iter().find(|&mv| self.pack(mv) == bits && self.board.after_if_legal(mv).is_some())
    }
}
