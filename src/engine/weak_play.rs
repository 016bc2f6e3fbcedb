//! Weaker play. A weak Scacchia looks less far ahead and misjudges positions, but always plays the best move it sees.

use crate::runtime::score::Score;
use crate::search::EvalNoise;
use std::ops::RangeInclusive;

pub(crate) const ELO_RANGE: RangeInclusive<i32> = 600..=2800;

/// An Elo rating, with the nodes, the plies of sight and the size of misjudgement that play at it.
const LADDER: [(i32, f64, f64, f64); 6] = [
    (600, 20.0, 1.0, 500.0),
    (1000, 70.0, 2.0, 360.0),
    (1500, 160.0, 4.0, 280.0),
    (2000, 1_700.0, 12.0, 81.0),
    (2500, 26_000.0, 46.0, 9.0),
    (2800, 100_000.0, 120.0, 2.0),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Handicap {
    pub(super) nodes: u64,
    /// No line is followed past this ply, not even in an exchange.
    pub(super) max_ply: usize,
    pub(super) noise: EvalNoise,
}

impl Handicap {
    pub(super) fn new(elo: i32, seed: u64) -> Self {
        let elo = elo.clamp(*ELO_RANGE.start(), *ELO_RANGE.end());
        let rung = LADDER.iter().rposition(|rung| rung.0 < elo).unwrap_or(0);
        let (below, above) = (LADDER[rung], LADDER[rung + 1]);
        let height = f64::from(elo - below.0) / f64::from(above.0 - below.0);
        let between = |low: f64, high: f64| (low * (high / low).powf(height)).round();
        Self {
            nodes: between(below.1, above.1) as u64,
            max_ply: between(below.2, above.2) as usize,
            noise: EvalNoise { size: between(below.3, above.3) as Score, seed },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_higher_rating_never_sees_less() {
        let handicaps: Vec<Handicap> = ELO_RANGE.step_by(50).map(|elo| Handicap::new(elo, 0)).collect();
        for pair in handicaps.windows(2) {
            assert!(pair[0].nodes < pair[1].nodes && pair[0].max_ply <= pair[1].max_ply);
            assert!(pair[0].noise.size >= pair[1].noise.size);
        }
    }
}
