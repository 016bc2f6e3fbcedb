//! Positions in the terms of `shakmaty`, on which tablebases and book keys rest.

use super::{Color, Position, Role};
use shakmaty::zobrist::Zobrist64;
use shakmaty::{ByColor, ByRole, CastlingMode, Chess, EnPassantMode, FromSetup, PositionError, Setup};

impl Position {
    pub(crate) fn to_shakmaty(&self) -> Option<Chess> {
        let roles = ByRole::new_with(|role| shakmaty::Bitboard(self.role(Role::ALL[role as usize - 1]).0));
        let colors =
            ByColor::new_with(|color| shakmaty::Bitboard(self.by_color(color.fold_wb(Color::White, Color::Black)).0));
        let setup = Setup {
            board: shakmaty::Board::try_from_bitboards(roles, colors).ok()?,
            turn: shakmaty::Color::from_white(self.side == Color::White),
            castling_rights: shakmaty::Bitboard(self.castling.0),
            ep_square: self.crossed.0.map(|square| shakmaty::Square::new(square.index() as u32)),
            ..Setup::empty()
        };
        Chess::from_setup(setup, CastlingMode::Chess960)
            .or_else(PositionError::ignore_impossible_check)
            .or_else(PositionError::ignore_too_much_material)
            .or_else(PositionError::ignore_invalid_ep_square)
            .ok()
    }

    /// The key of Polyglot books. It counts an en passant square if a pawn stands ready, even a pinned one.
    pub fn polyglot_key(&self) -> Option<u64> {
        Some(shakmaty::Position::zobrist_hash::<Zobrist64>(&self.to_shakmaty()?, EnPassantMode::PseudoLegal).0)
    }
}
