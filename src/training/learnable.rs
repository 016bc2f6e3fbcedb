//! What self-play and its files need of a game.

use super::theory;
use crate::chess::{self, Position, chess960};
use crate::engine::Searchable;
use crate::family::{self, AnyGame, Kind, MOST_CELLS, Special, Spelling};
use crate::random::Random;

pub(super) trait Learnable: Searchable {
    /// Without a FEN, the usual start.
    fn set_up(kind: Kind, fen: Option<&str>) -> Result<Self, String>;

    /// A move in sixteen bits, as games files hold it.
    fn pack(&self, mv: Self::Move) -> u16;

    /// None unless the move is legal.
    fn unpack(&self, bits: u16) -> Option<Self::Move>;

    /// The FEN of a random array, if the game has such things.
    fn shuffled_start(_: &mut Random) -> Option<String> {
        None
    }

    /// The first moves of a well-known opening, if the game has a theory.
    fn theory(_: &mut Random) -> Option<Vec<Self::Move>> {
        None
    }
}

impl Learnable for chess::Game {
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

    fn shuffled_start(random: &mut Random) -> Option<String> {
        Some(chess960::shuffled_start(random).to_string())
    }

    fn theory(random: &mut Random) -> Option<Vec<chess::Move>> {
        Some(theory::beginning(random).to_vec())
    }
}

impl Learnable for family::Game {
    fn set_up(kind: Kind, fen: Option<&str>) -> Result<Self, String> {
        match kind.set_up(fen.unwrap_or(kind.start_fen()), Spelling::USUAL).map_err(|error| error.to_string())?.0 {
            AnyGame::Variant(game) => Ok(game),
            AnyGame::Chess(_) => Err("chess has a type of its own".into()),
        }
    }

    fn pack(&self, mv: family::Move) -> u16 {
        let (from, to) = (u16::from(mv.from), u16::from(mv.to));
        match mv.special {
            Special::Promotion(kind) => {
                let file = to % u16::from(self.variant().rules.shape.files);
                1 << 15 | u16::from(kind) << 12 | from << 4 | file
            }
            _ => from * MOST_CELLS as u16 + to,
        }
    }

    fn unpack(&self, bits: u16) -> Option<family::Move> {
        self.board.candidates().into_iter().find(|&mv| self.pack(mv) == bits && self.board.after_if_legal(mv).is_some())
    }
}
