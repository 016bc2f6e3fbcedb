//! How a search departs from objective play at full strength.

use crate::eval::score::{MAX_PLY, Score};
use crate::random::scramble;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchMode {
    /// Whether helper threads, tablebases and the mate prover may be used.
    pub(crate) is_aided: bool,
    pub(crate) haste: Haste,
    /// The ply at which every line ends.
    pub(crate) max_ply: usize,
    pub(crate) noise: Option<EvalNoise>,
    /// What a draw is worth to White.
    pub(crate) draw_score: Score,
}

impl SearchMode {
    pub(crate) const OBJECTIVE: Self =
        Self { is_aided: true, haste: Haste::None, max_ply: MAX_PLY, noise: None, draw_score: 0 };
    pub(crate) const UNAIDED: Self = Self { is_aided: false, ..Self::OBJECTIVE };

    /// Mixed into the table's keys, so that no search takes a score from one of another mode. Zero if objective.
    pub(crate) fn salt(self) -> u64 {
        let noise = self.noise.map_or(0, |noise| scramble(noise.seed) ^ noise.size as u64);
        scramble(noise ^ ((MAX_PLY - self.max_ply) as u64) << 16 ^ (self.draw_score as u64) << 32)
    }
}

/// How many corners a search of chess cuts. Self-play gains more from many games than from careful ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Haste {
    None,
    /// It skips the first iterations, and the least likely quiet moves on its principal variation.
    Hasty,
    /// It skips those iterations too, and tries only the likely moves, even at the root.
    Glance,
}

/// Errors of evaluation that stay the same throughout a game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EvalNoise {
    pub(crate) size: Score,
    pub(crate) seed: u64,
}

impl EvalNoise {
    /// An error in White's score: a sum of opinions on parts of a position, so that similar ones are misjudged alike.
    pub(crate) fn error(self, keys_of_parts: [u64; 3]) -> Score {
        let opinions: Score = keys_of_parts.into_iter().map(|key| Score::from(scramble(key ^ self.seed) as i8)).sum();
        opinions * self.size / 128
    }
}
