//! Static exchange evaluation (SEE), for any game.

use super::board::{Board, Move, Special};
use super::geometry::{Cell, Cells, KING, Piece};
use crate::cpu::{featured, with_best_cpu};

impl Board {
    /// The material that a move wins at once.
    #[inline]
    pub(crate) fn gain(&self, mv: Move) -> i32 {
        let Special::Promotion(kind) = mv.special else { return self.victim_value(mv) };
        self.victim_value(mv) + self.variant.value(Piece::new(self.side, kind)) - self.variant.value(self.mover(mv))
    }

    /// Whether the mover of `mv` comes out ahead in the captures that follow. `balance` is the surplus of whoever moved
    /// last, should that piece be taken.
    #[inline(always)]
    fn wins_exchange(&self, mv: Move, mut balance: i32) -> bool {
        let mut occupied = self.occupied() ^ Cells::of(mv.from);
        let mut side = !self.side;
        loop {
            let mut cheapest = None;
            for from in self.aligned(mv.to, side) & occupied {
                let price = self
                    .at(from)
                    .filter(|piece| piece.kind() != KING)
                    .map_or(10_000, |piece| self.variant.value(piece));
                if cheapest.is_none_or(|(least, _)| price < least) && self.hits(from, mv.to, occupied) {
                    cheapest = Some((price, from));
                }
            }
            let may_take =
                |&(_, from): &(i32, Cell)| from != self.kings[side] || !self.is_glared_at(mv.to, !side, occupied);
            let Some((price, from)) = cheapest.filter(may_take) else { return side != self.side };
            balance = -balance - 1 - price;
            if balance >= 0 {
                return side == self.side;
            }
            occupied ^= Cells::of(from);
            side = !side;
        }
    }

    #[inline]
    pub(crate) fn victim_value(&self, mv: Move) -> i32 {
        self.victim(mv).map_or(0, |victim| self.variant.value(victim))
    }

    #[inline]
    pub(crate) fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        let surplus = self.gain(mv) - threshold;
        let balance = surplus - self.variant.value(self.mover(mv));
        surplus >= 0 && (balance >= 0 || with_best_cpu!(|cpu| featured!(cpu, self.wins_exchange(mv, balance))))
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::variants::{Game, Variant};

    #[test]
    fn an_exchange_follows_each_game_s_lines() {
        for (name, fen, text, net) in [
            // The king only glares down the file.
            ("xiangqi", "4k4/9/9/9/4p3R/9/9/9/9/3K5 w", "i6e6", 60),
            ("xiangqi", "4ck3/9/4b4/9/4p3R/9/9/9/9/3K5 w", "i6e6", -940),
            // But it keeps the other king from taking back.
            ("xiangqi", "4ka3/9/9/9/9/9/9/5R3/9/5K3 w", "f3f10", 170),
            // The chariot was the cannon's screen.
            ("xiangqi", "4ck3/9/4R4/9/4p4/9/9/9/9/3K5 w", "e8e6", 60),
            ("capablanca", "k8r/10/10/9p/10/10/9R/K8C w", "j2j5", 100),
            ("capablanca", "k9/8a1/10/9p/10/10/9R/K9 w", "j2j5", -420),
        ] {
            let game = Game::from_fen(Variant::named(name).unwrap(), fen, 1).unwrap().0;
            let mv = game.find_move(text, 1).unwrap();
            assert_eq!([net, net + 1].map(|least| game.board.see_at_least(mv, least)), [true, false], "{fen}");
        }
    }
}
