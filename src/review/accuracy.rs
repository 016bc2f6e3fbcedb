//! Accuracy and the phases of a game, as Lichess reckons them.

use crate::rules::AnyGame;
use crate::rules::chess::{Bitboard, Color, Position, Square};

/// From this [`mixing`] the middlegame has begun.
const MIXED: usize = 32;

/// A stage of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Phase {
    Opening,
    Middlegame,
    Ending,
}

impl Phase {
    pub(super) const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Ending];

    pub(super) fn name(self) -> &'static str {
        ["opening", "middlegame", "ending"][self as usize]
    }

    /// The middlegame begins when pieces have been exchanged, or have left a back rank, or the armies have mixed.
    pub(super) fn of(game: &AnyGame) -> Self {
        let Some(position) = game.chess_position() else { return Self::on_another_board(game) };
        let at_home = |side: Color| (position.by_color(side) & Bitboard::rank(side, 0)).count();
        match Color::BOTH.map(|side| position.non_pawn_pieces(side).count()).iter().sum() {
            0..=6 => Self::Ending,
            7..=10 => Self::Middlegame,
            _ if Color::BOTH.into_iter().any(|side| at_home(side) < 4) || mixing(&position) >= MIXED => {
                Self::Middlegame
            }
            _ => Self::Opening,
        }
    }

    /// By the same shares of the pieces as in chess, or from the thirteenth move.
    fn on_another_board(game: &AnyGame) -> Self {
        // Xiangqi's guards and elephants stay at home, and mostly to the end.
        let passive = if game.kind().name() == "xiangqi" { "KPABkpab" } else { "KPkp" };
        let count = |game: &AnyGame| game.pieces().iter().filter(|piece| !passive.contains(piece.2)).count();
        match 14 * count(game) / count(&AnyGame::new(game.kind())).max(1) {
            0..=6 => Self::Ending,
            11.. if game.move_number() <= 12 => Self::Opening,
            _ => Self::Middlegame,
        }
    }
}

/// The ranks that pieces have come past their own second, and the blocks of four squares in which one stands alone on
/// its own side of the board.
fn mixing(position: &Position) -> usize {
    let of_side = |side: Color| {
        let own = position.by_color(side).seen_by(side);
        let advance: usize = own.into_iter().map(|square| usize::from(square.rank().saturating_sub(1))).sum();
        let corners = Square::all().filter(|corner| corner.file() < 7 && corner.rank() < 4);
        let blocks = corners.map(|corner| Bitboard(0x0303 << corner.index()) & position.occupied().seen_by(side));
        advance + blocks.filter(|&block| block.count() == 1 && (block & own).any()).count()
    };
    of_side(Color::White) + of_side(Color::Black)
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
    fn locked_armies_are_in_the_middlegame_with_every_piece_on_the_board() {
        let phase = |fen: &str| Phase::of(&crate::Game::new(fen.parse().unwrap()).into());
        assert_eq!(phase("r1bqkbnr/pppp1ppp/2n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R b KQkq -"), Phase::Opening);
        assert_eq!(phase("r1bqnrk1/pp2n1b1/3p3p/2pPp1p1/P1P1Pp2/2NN1P2/1P1BB1PP/R2Q1RK1 w - -"), Phase::Middlegame);
        assert_eq!(Phase::of(&AnyGame::new(crate::Kind::named("xiangqi").unwrap())), Phase::Opening);
    }

    #[test]
    fn the_formulas_give_the_known_values() {
        assert_eq!([0.0, 10.0, 100.0].map(|drop| of_move(drop).round()), [100.0, 65.0, 0.0]);
        assert_eq!(weights(&[50.0, 50.0, 60.0, 0.0]), [0.5, 5.0, 12.0]);
        assert_eq!(of_moves(&[(100.0, 1.0), (25.0, 4.0)]), Some(40.0));
        assert_eq!(of_moves(&[]), None);
    }
}
