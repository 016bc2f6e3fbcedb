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
    /// How often the best move changed within it.
    pub(crate) leader_changes: u32,
    pub(crate) is_forced: bool,
}

pub(crate) struct Stability<M> {
    best_move: Option<M>,
    /// For how many iterations it has been the best.
    streak: u32,
    /// Those of an earlier iteration count half as much as those of the next.
    leader_changes: f64,
}

impl<M> Default for Stability<M> {
    fn default() -> Self {
        Self { best_move: None, streak: 0, leader_changes: 0.0 }
    }
}

impl<M: Copy + PartialEq> Stability<M> {
    /// A factor on the usual time for a move.
    pub(crate) fn time_factor(&mut self, best_move: M, score: Score, depth: i32, signs: Signs) -> f64 {
        self.streak = if self.best_move.replace(best_move) == Some(best_move) { self.streak + 1 } else { 0 };
        self.leader_changes = self.leader_changes / 2.0 + f64::from(signs.leader_changes);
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
        let leader_changes =
            1.0 + hundredths(tunables::time_for_leader_change()) * (self.leader_changes.min(4.0) - 0.5);
        node_fraction * instability * (1.0 + fall).clamp(0.8, 1.6) * leader_changes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubt_earns_time() {
        tunables::trial::time_for_leader_change.set(30);
        let calm = Signs { node_fraction: 0.9, ..Signs::default() };
        let after_calm = |mv, signs| {
            let mut stability = Stability::default();
            (1..10).for_each(|depth| _ = stability.time_factor('a', 20, depth, calm));
            stability.time_factor(mv, 20, 10, signs)
        };
        let least = after_calm('a', calm);
        assert!(least < 1.0 && after_calm('b', calm) > least);
        for doubt in
            [Signs { fall: 60, ..calm }, Signs { leader_changes: 1, ..calm }, Signs { node_fraction: 0.4, ..calm }]
        {
            assert!(after_calm('a', doubt) > least);
        }
    }
}
