//! Static exchange evaluation (SEE): what a move wins once both sides have recaptured as far as pays.

use super::attacks;
use super::{Move, Position, Role};

impl Position {
    /// Whether a legal move nets at least `threshold` centipawns on its target square.
    #[inline(always)]
    pub(crate) fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        if mv.is_castle() {
            return threshold <= 0;
        }
        let us = self.side;
        let square = mv.to();
        let promotion_gain = mv.promotion().map_or(0, |role| role.value() - Role::Pawn.value());
        let surplus = self.victim(mv).map_or(0, Role::value) + promotion_gain - threshold;
        if surplus < 0 {
            return false;
        }
        // From here on, `balance` is the surplus of whoever moved last, should that piece be taken.
        let mut balance = surplus - mv.promotion().unwrap_or(self.mover(mv).role()).value();
        if balance >= 0
            || !(self.threats().has(square) || self.threats().has(mv.from()) || mv.victim_square() != square)
        {
            return true;
        }

        let mut occupied = self.occupied() & !mv.from().bit() & !mv.victim_square().bit();
        let tied_down = self.pinned() & !attacks::ray_through(self.king(us), square);
        let mut attackers = self.attackers(square, occupied) & !tied_down;
        let mut side = !us;
        loop {
            attackers &= occupied;
            let ours = attackers & self.by_color(side);
            if ours.is_empty() {
                return side != us;
            }
            let cheapest = Role::ALL.into_iter().find(|&role| (ours & self.role(role)).any()).unwrap_or(Role::King);
            if cheapest == Role::King {
                return (attackers & self.by_color(!side)).is_empty() == (side == us);
            }
            balance = -balance - 1 - cheapest.value();
            if balance >= 0 {
                return side == us;
            }
            occupied ^= (ours & self.role(cheapest)).first().bit();
            let uncovered = attacks::bishop(square, occupied) & self.diagonal_sliders()
                | attacks::rook(square, occupied) & self.orthogonal_sliders();
            attackers |= uncovered & !tied_down;
            side = !side;
        }
    }
}
