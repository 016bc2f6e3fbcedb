//! What pruning asks of a position. The pure functions of the search serve every game through this.

use super::ordering::PriorMoves;
use crate::chess::{Move, Position, Role};

pub(crate) trait Tactics {
    type Move: Copy;
    /// The last moves, as the game's histories know them.
    type Prior: Copy;

    fn is_quiet(&self, mv: Self::Move) -> bool;
    /// Whether a noisy move may be worth far more than its victim.
    fn is_momentous(&self, mv: Self::Move) -> bool;
    /// In centipawns.
    fn victim_value(&self, mv: Self::Move) -> i32;
    fn gives_direct_check(&self, mv: Self::Move) -> bool;
    fn see_at_least(&self, mv: Self::Move, threshold: i32) -> bool;
}

impl Tactics for Position {
    type Move = Move;
    type Prior = PriorMoves;

    #[inline(always)]
    fn is_quiet(&self, mv: Move) -> bool {
        mv.is_quiet()
    }

    /// A bare king's capture can turn a sure loss into a draw.
    #[inline(always)]
    fn is_momentous(&self, mv: Move) -> bool {
        mv.promotion() == Some(Role::Queen) || !self.men(self.side()).has_several()
    }

    #[inline(always)]
    fn victim_value(&self, mv: Move) -> i32 {
        self.victim(mv).map_or(0, Role::value)
    }

    #[inline(always)]
    fn gives_direct_check(&self, mv: Move) -> bool {
        Position::gives_direct_check(self, mv)
    }

    #[inline(always)]
    fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        Position::see_at_least(self, mv, threshold)
    }
}
