//! How much of the clock a position deserves, judged by how its iterations have gone.

use crate::eval::score::{self, Score};
use crate::search::tunables;

pub(crate) struct Stability<M> {
    best_move: Option<M>,
    /// For how many iterations it has been the best.
    streak: u32,
    /// A running average of the scores.
    usual_score: Score,
}

impl<M> Default for Stability<M> {
    fn default() -> Self {
        Self { best_move: None, streak: 0, usual_score: 0 }
    }
}

impl<M: Copy + PartialEq> Stability<M> {
    /// A factor on the usual time for a move. `share` is the part of all nodes that went into the best move.
    pub(crate) fn time_factor(&mut self, best_move: M, score: Score, depth: i32, share: f64, is_forced: bool) -> f64 {
        self.streak = if self.best_move.replace(best_move) == Some(best_move) { self.streak + 1 } else { 0 };
        let drop = self.usual_score - score;
        self.usual_score = if depth == 1 { score } else { (self.usual_score + score) / 2 };
        let is_mate_certain = score::moves_to_mate(score).is_some_and(|moves| depth > 4 * moves.abs() + 8);
        if is_forced || is_mate_certain {
            return if depth < 4 { 0.1 } else { 0.0 };
        }
        if depth < 5 {
            return 1.0;
        }
        let hundredths = |value: i32| f64::from(value) / 100.0;
        let node_fraction = 1.0 + hundredths(tunables::time_for_node_fraction()) * (0.7 - share.min(1.0));
        let instability =
            1.0 + hundredths(tunables::time_for_instability()) * (0.6 - f64::from(self.streak.min(8)) / 8.0);
        let falling_score = (1.0 + hundredths(tunables::time_for_falling_score()) * hundredths(drop)).clamp(0.8, 1.6);
        node_fraction * instability * falling_score
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubt_earns_time() {
        let after_calm = |mv, score, share| {
            let mut pace = Stability::default();
            (1..10).for_each(|depth| _ = pace.time_factor('a', 20, depth, 0.9, false));
            pace.time_factor(mv, score, 10, share, false)
        };
        let calm = after_calm('a', 20, 0.9);
        assert!(calm < 1.0);
        assert!(after_calm('b', 20, 0.9) > calm && after_calm('a', -40, 0.9) > calm && after_calm('a', 20, 0.4) > calm);
    }
}
