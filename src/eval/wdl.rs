//! The chances of a win, a draw and a loss, given a score and the material on the board.

use crate::rules::chess::{Position, Role};

/// The material on the board, from 0 for bare kings to 1 for the start position.
pub(crate) fn material(position: &Position) -> f32 {
    const POINTS: [usize; 6] = [1, 3, 3, 5, 9, 0];
    let points: usize = Role::ALL.into_iter().map(|role| POINTS[role] * position.role(role).count()).sum();
    (points as f32 / 78.0).min(1.0)
}

/// The chance of winning is `sigmoid((score - pivot) / spread)`. Both vary with material, and are given here for
/// none, half and all of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WdlModel {
    pub(crate) pivots: [f32; 3],
    pub(crate) spreads: [f32; 3],
}

impl WdlModel {
    pub(crate) const UNFITTED: Self = Self { pivots: [200.0; 3], spreads: [100.0; 3] };

    pub(crate) fn is_sane(&self) -> bool {
        self.pivots.iter().chain(&self.spreads).all(|value| (10.0..=2000.0).contains(value))
    }

    /// The score at which the chance of winning is even.
    fn pivot(&self, material: f32) -> f32 {
        interpolate(self.pivots, material)
    }

    pub(crate) fn win_chance(&self, score: i32, material: f32) -> f32 {
        1.0 / (1.0 + ((self.pivot(material) - score as f32) / interpolate(self.spreads, material)).exp())
    }

    /// The score on the scale where 100 is an even chance of winning.
    pub(crate) fn centipawns(&self, score: i32, material: f32) -> i32 {
        (100.0 * score as f32 / self.pivot(material)).round() as i32
    }

    /// The inverse of [`Self::centipawns`].
    pub(crate) fn score(&self, centipawns: i32, material: f32) -> i32 {
        (centipawns as f32 * self.pivot(material) / 100.0).round() as i32
    }

    /// Wins, draws and losses in a thousand games.
    pub(crate) fn per_mille(&self, score: i32, material: f32) -> [u16; 3] {
        let [wins, losses] = [score, -score].map(|score| (1000.0 * self.win_chance(score, material)).round() as u16);
        let losses = losses.min(1000 - wins);
        [wins, 1000 - wins - losses, losses]
    }
}

fn interpolate([none, half, all]: [f32; 3], material: f32) -> f32 {
    if material < 0.5 { none + (half - none) * 2.0 * material } else { half + (all - half) * (2.0 * material - 1.0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundred_centipawns_is_an_even_chance_of_winning() {
        let model = WdlModel { pivots: [150.0, 200.0, 300.0], spreads: [60.0, 90.0, 140.0] };
        for (material, pivot) in [(0.0, 150), (0.25, 175), (0.5, 200), (1.0, 300)] {
            assert_eq!(model.centipawns(pivot, material), 100);
            assert_eq!(model.per_mille(pivot, material)[0], 500);
            assert_eq!(model.per_mille(-pivot, material)[2], 500);
        }
        assert_eq!(model.per_mille(30_000, 0.5), [1000, 0, 0]);
    }
}
