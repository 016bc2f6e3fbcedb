//! Scores, from the mover's side. Beyond the evaluations lie tablebase wins, and beyond those the mates.

pub(crate) type Score = i32;

/// The longest line that a search follows.
pub(crate) const MAX_PLY: usize = 240;

pub(crate) const DRAW: Score = 0;
pub(crate) const MATE: Score = 32_000;
pub(crate) const INFINITY: Score = MATE + 1;
const SLOWEST_MATE: Score = MATE - 1000;
pub(crate) const TABLEBASE_WIN: Score = SLOWEST_MATE - 1;
const SLOWEST_WIN: Score = TABLEBASE_WIN - 1000;

#[inline(always)]
pub(crate) fn mate_in(ply: usize) -> Score {
    MATE - ply as Score
}

#[inline(always)]
pub(crate) fn mated_in(ply: usize) -> Score {
    -mate_in(ply)
}

#[inline(always)]
pub(crate) fn is_win(score: Score) -> bool {
    score >= SLOWEST_WIN
}

#[inline(always)]
pub(crate) fn is_loss(score: Score) -> bool {
    score <= -SLOWEST_WIN
}

/// Whether the score is proved, and so must not be blended with others or given a margin.
#[inline(always)]
pub(crate) fn is_decisive(score: Score) -> bool {
    score.abs() >= SLOWEST_WIN
}

/// The moves to mate, negative when the mover is mated. Zero says that the mover has lost, so one who has won already,
/// by being stalemated, gets 1.
pub(crate) fn moves_to_mate(score: Score) -> Option<i32> {
    (score.abs() >= SLOWEST_MATE).then(|| score.signum() * ((MATE - score.abs() + 1) / 2).max(score.signum()))
}

/// Makes a proved score count its plies from the node at `ply`, as a hash table needs.
#[inline(always)]
pub(crate) fn seen_from_node(score: Score, ply: usize) -> Score {
    if is_decisive(score) { score + score.signum() * ply as Score } else { score }
}

/// The inverse of [`seen_from_node`].
#[inline(always)]
pub(crate) fn seen_from_root(score: Score, ply: usize) -> Score {
    if is_decisive(score) { score - score.signum() * ply as Score } else { score }
}

/// A score of whose lead over `beta` only `trust` 64ths are believed, since a shallow cutoff overstates it.
#[inline(always)]
pub(crate) fn tempered(score: Score, beta: Score, trust: i32) -> Score {
    if score <= beta || is_decisive(score) || is_decisive(beta) { score } else { beta + (score - beta) * trust / 64 }
}

/// What a score says of the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Unknown,
    Lower,
    Upper,
    Exact,
}

impl Bound {
    /// The bound that a search with this window has given.
    #[inline(always)]
    pub(crate) fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match (score >= beta, score <= alpha) {
            (true, _) => Self::Lower,
            (_, true) => Self::Upper,
            _ => Self::Exact,
        }
    }

    #[inline(always)]
    pub(crate) fn from_bits(bits: u8) -> Self {
        match bits & 3 {
            0 => Self::Unknown,
            1 => Self::Lower,
            2 => Self::Upper,
            _ => Self::Exact,
        }
    }

    #[inline(always)]
    pub(crate) fn is_at_least(self) -> bool {
        self as u8 & Self::Lower as u8 != 0
    }

    /// Whether `score` tells on which side of `threshold` the true value lies.
    #[inline(always)]
    pub(crate) fn settles(self, score: Score, threshold: Score) -> bool {
        self as u8 & (if score >= threshold { Self::Lower } else { Self::Upper }) as u8 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_count_in_moves() {
        let scores = [mate_in(0), mate_in(1), mate_in(3), mated_in(0), mated_in(2), TABLEBASE_WIN, 50];
        assert_eq!(scores.map(moves_to_mate), [Some(1), Some(1), Some(2), Some(0), Some(-1), None, None]);
    }

    #[test]
    fn a_stored_mate_keeps_its_distance_from_the_node() {
        assert_eq!(seen_from_root(seen_from_node(mate_in(9), 4), 6), mate_in(11));
        assert_eq!(seen_from_root(seen_from_node(mated_in(8), 4), 2), mated_in(6));
        assert_eq!(seen_from_root(seen_from_node(123, 4), 2), 123);
    }
}
