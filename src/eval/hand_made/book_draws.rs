//! The endings of xiangqi in which a lone attacker cannot break a palace. A young network takes them for wins.

use crate::rules::chess::Color;
use crate::rules::variants::{Board, Layout, PAWN};

const GUARD: u8 = 2;
const ELEPHANT: u8 = 3;
const HORSE: u8 = 4;
const CANNON: u8 = 5;
const CHARIOT: u8 = 6;

impl Board {
    /// Whether `side` lacks the material to win against defenders that are well placed.
    #[inline(always)]
    pub(super) fn is_held_to_a_draw(&self, side: Color) -> bool {
        if self.variant.rules.shape.layout != Layout::Xiangqi || !self.pieces(side, PAWN).is_empty() {
            return false;
        }
        let count = |side, kind| self.pieces(side, kind).len();
        let (guards, elephants) = (count(!side, GUARD), count(!side, ELEPHANT));
        match (count(side, CHARIOT), count(side, HORSE), count(side, CANNON)) {
            (0, 0, 0) => true,
            (1, 0, 0) => guards + elephants == 4,
            (0, 1, 0) => elephants > 0 || guards == 2,
            // A cannon needs a guard of its own for a screen.
            (0, 0, 1) => count(side, GUARD) == 0 || elephants > 0 && guards + elephants > 1,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::eval::hand_made::Placement;
    use crate::eval::nnue::{Network, VariantEvaluator};
    use crate::rules::Kind;
    use crate::rules::chess::Color;
    use crate::rules::variants::{Board, Game, Variant};

    fn board(black: &str, red: &str) -> Board {
        let fen = format!("{black}/9/9/9/9/9/9/{red} w - - 0 1");
        Game::from_fen(Variant::named("xiangqi").unwrap(), &fen, 1).unwrap().0.board
    }

    #[test]
    fn one_defender_more_turns_a_win_into_a_draw() {
        for (red, lost, held) in [
            ("R2K5", "2b1ka3/9/4b4", "2b1ka3/4a4/4b4"),
            ("1N1K5", "4ka3/9/9", "4ka3/4a4/9"),
            ("1N1K5", "4k4/9/9", "4k4/9/4b4"),
            ("1CBK1A3", "4ka3/4a4/9", "4ka3/4a4/4b4"),
        ] {
            assert_eq!([lost, held].map(|black| board(black, red).is_held_to_a_draw(Color::White)), [false, true]);
        }
        assert!(board("4k4/9/9", "1CBK5").is_held_to_a_draw(Color::White));
        assert!(!board("2b1ka3/4a4/4b4", "RN1K5").is_held_to_a_draw(Color::White));
    }

    #[test]
    fn a_chariot_against_a_full_palace_is_worth_less_than_a_soldier() {
        let mut network = Network::embedded_for(Kind::named("xiangqi").unwrap()).map(VariantEvaluator::new);
        let [held, lost] = ["2b1ka3/4a4/4b4", "2b1ka3/9/4b4"].map(|black| {
            let board = board(black, "R2K5");
            board.evaluate(&Placement::new(board.variant), network.as_mut()).0
        });
        assert!((0..60).contains(&held) && lost > 300, "{held} {lost}");
    }
}
