//! Static exchange evaluation (SEE), for any game.

use crate::family::{Board, KING, Move, Piece, Special};

impl Board {
    /// The material that a move wins at once.
    pub(super) fn gain(&self, mv: Move) -> i32 {
        let value = |piece| self.variant.value(piece);
        let promotion = if let Special::Promotion(kind) = mv.special {
            value(Piece::new(self.side, kind)) - value(self.mover(mv))
        } else {
            0
        };
        self.victim(mv).map_or(0, value) + promotion
    }

    /// Whether a move nets at least `threshold` once both sides have recaptured as far as pays.
    pub(super) fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        let price = |piece: Piece| if piece.kind() == KING { 10_000 } else { self.variant.value(piece) };
        let surplus = self.gain(mv) - threshold;
        // From here on, `balance` is the surplus of whoever moved last, should that man be taken.
        let mut balance = surplus - self.variant.value(self.mover(mv));
        if surplus < 0 || balance >= 0 {
            return surplus >= 0;
        }
        let (mut board, mut side) = (self.clone(), !self.side);
        board.lift(mv.from);
        loop {
            let Some((from, piece)) = board
                .attackers(mv.to, side)
                .filter(|&(from, piece)| piece.kind() != KING || self.is_beside(from, mv.to))
                .min_by_key(|&(_, piece)| price(piece))
            else {
                return side != self.side;
            };
            balance = -balance - 1 - price(piece);
            if balance >= 0 {
                return side == self.side;
            }
            board.lift(from);
            side = !side;
        }
    }

    /// Tells a king's capture from its glare down a file.
    fn is_beside(&self, king: u8, cell: u8) -> bool {
        !self.variant.promotions.is_empty() || king.abs_diff(cell) <= self.variant.rules.shape.files
    }
}
