//! Accuracy and the phases of a game, as Lichess reckons them.

use crate::rules::chess::{Color, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Phase {
    Opening,
    Middlegame,
    Ending,
}

impl Phase {
    pub(super) const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Ending];

    /// The middlegame begins when pieces have been exchanged, or when one side's have left its back rank.
    pub(super) fn of(position: &Position) -> Self {
        let at_home =
            |side: Color| position.by_color(side).into_iter().filter(|square| square.rank() == side.pick(0, 7)).count();
        match Color::BOTH.map(|side| position.non_pawn_pieces(side).count()).iter().sum() {
            0..=6 => Self::Ending,
            7..=10 => Self::Middlegame,
            _ if Color::BOTH.into_iter().any(|side| at_home(side) < 4) => Self::Middlegame,
            _ => Self::Opening,
        }
    }
}

/// From the drop in the mover's winning chances.
pub(super) fn of_move(drop: f64) -> f64 {
    (103.1668 * (-0.043_544 * drop).exp() - 3.1669 + 1.0).clamp(0.0, 100.0)
}

/// How much each move counts: how widely the chances vary around it. `chances` begins before the first move.
pub(super) fn weights(chances: &[f64]) -> Vec<f64> {
    let moves = chances.len() - 1;
    let size = (moves / 10).clamp(2, 8).min(chances.len());
    let deviation = |index: usize| {
        let window = &chances[(index + 2).saturating_sub(size)..][..size];
        let mean = window.iter().sum::<f64>() / size as f64;
        (window.iter().map(|chance| (chance - mean).powi(2)).sum::<f64>() / size as f64).sqrt()
    };
    (0..moves).map(|index| deviation(index).clamp(0.5, 12.0)).collect()
}

/// From the accuracy and weight of each move: halfway between their weighted and their harmonic mean.
pub(super) fn of_moves(moves: &[(f64, f64)]) -> Option<f64> {
    let sum = |term: fn(&(f64, f64)) -> f64| moves.iter().map(term).sum::<f64>();
    let weighted = sum(|(accuracy, weight)| accuracy * weight) / sum(|&(_, weight)| weight);
    let harmonic = moves.len() as f64 / sum(|(accuracy, _)| 1.0 / accuracy.max(1.0));
    (!moves.is_empty()).then_some(weighted.midpoint(harmonic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_formulas_give_the_known_values() {
        assert_eq!([0.0, 10.0, 100.0].map(|drop| of_move(drop).round()), [100.0, 65.0, 0.0]);
        assert_eq!(weights(&[50.0, 50.0, 60.0, 0.0]), [0.5, 5.0, 12.0]);
        assert_eq!(of_moves(&[(100.0, 1.0), (25.0, 4.0)]), Some(40.0));
        assert_eq!(of_moves(&[]), None);
    }
}
