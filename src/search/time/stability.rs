//! How much of the clock a position deserves, judged by how its iterations have gone.

use crate::eval::score::{self, Score};
use crate::search::tunables;

/// What an iteration has shown, beside its move and its score.
#[derive(Clone, Copy, Default)]
pub(crate) struct Signs {
    /// The part of all nodes that went into the best move.
    pub(crate) node_fraction: f64,
    /// How far the score lies below the mean of the earlier iterations.
    pub(crate) fall: Score,
    pub(crate) is_forced: bool,
}

pub(crate) struct Stability<M> {
    best_move: Option<M>,
    /// For how many iterations it has been the best.
    streak: u32,
}

impl<M> Default for Stability<M> {
    fn default() -> Self {
        Self { best_move: None, streak: 0 }
    }
}

impl<M: Copy + PartialEq> Stability<M> {
    /// A factor on the usual time for a move.
    pub(crate) fn time_factor(&mut self, best_move: M, score: Score, depth: i32, signs: Signs) -> f64 {
        self.streak = if self.best_move.replace(best_move) == Some(best_move) { self.streak + 1 } else { 0 };
        let is_mate_certain = score::moves_to_mate(score).is_some_and(|moves| depth > 4 * moves.abs() + 8);
        if signs.is_forced || is_mate_certain {
            return if depth < 4 { 0.1 } else { 0.0 };
        }
        if depth < 5 {
            return 1.0;
        }
        let hundredths = |value: i32| f64::from(value) / 100.0;
        let node_fraction = 1.0 + hundredths(tunables::time_for_node_fraction()) * (0.7 - signs.node_fraction.min(1.0));
        let instability =
            1.0 + hundredths(tunables::time_for_instability()) * (0.6 - f64::from(self.streak.min(8)) / 8.0);
        let fall = hundredths(tunables::time_for_falling_score()) * hundredths(signs.fall);
        node_fraction * instability * (1.0 + fall).clamp(0.8, 1.6)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubt_earns_time() {
        let calm = Signs { node_fraction: 0.9, ..Signs::default() };
        let after_calm = |mv, signs| {
            let mut stability = Stability::default();
            (1..10).for_each(|depth| _ = stability.time_factor('a', 20, depth, calm));
            stability.time_factor(mv, 20, 10, signs)
        };
        let least = after_calm('a', calm);
        assert!(least < 1.0 && after_calm('b', calm) > least);
        for doubt in [Signs { fall: 60, ..calm }, Signs { node_fraction: 0.4, ..calm }] {
            assert!(after_calm('a', doubt) > least);
        }
    }
}
