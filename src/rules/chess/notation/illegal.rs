//! Why a move that a person means is not legal.

use super::algebraic::{Description, bare, castling_wing};
use crate::rules::chess::attacks;
use crate::rules::chess::{Bitboard, Position, Role, Square};

impl Position {
    /// For a text that fits no legal move. None if it is no move at all.
    pub(crate) fn why_illegal(&self, text: &str) -> Option<String> {
        if let Some(is_kingside) = castling_wing(bare(text)) {
            return Some(self.why_no_castling(is_kingside).into());
        }
        let Description { mut role, file, rank, to, .. } = Description::readings(bare(text)).into_iter().next()?;
        let is_named = |from: &Square| {
            file.is_none_or(|file| file == from.file_letter()) && rank.is_none_or(|rank| rank == from.rank())
        };
        if file.is_some() && rank.is_some() {
            let from = Square::all().find(is_named)?;
            let Some((_, found)) = self.piece_at(from).filter(|&(side, _)| side == self.side()) else {
                return Some(format!("{} has no piece on {from}", self.side()));
            };
            role = found;
            if role == Role::King && from.rank() == to.rank() && from.distance(to) > 1 {
                return Some(self.why_no_castling(to > from).into());
            }
        }
        if let Some((_, own)) = self.piece_at(to).filter(|&(side, _)| side == self.side()) {
            return Some(format!("{}'s own {} stands on {to}", self.side(), own.name()));
        }
        let is_meant =
            |from: &Square| is_named(from) && (role != Role::Pawn || file.is_some() || from.file() == to.file());
        let reaching = |occupied| {
            self.pieces(self.side(), role)
                .into_iter()
                .filter(is_meant)
                .find(|&from| self.reaches(role, from, to, occupied))
        };
        Some(match (reaching(self.occupied()), reaching(Bitboard::EMPTY)) {
            (Some(from), _) if role == Role::Pawn && from.file() != to.file() && self.piece_at(to).is_none() => {
                format!("the pawn on {from} has nothing to take on {to}")
            }
            (Some(_), _) if role == Role::King => format!("the king would be in check on {to}"),
            (Some(_), _) if self.is_check() => "the king would still be in check".into(),
            (Some(from), _) if self.pinned().has(from) => {
                format!("the {} on {from} is pinned to its king", role.name())
            }
            (Some(_), _) => return None,
            (None, Some(from)) => format!("the {} on {from} is blocked", role.name()),
            (None, None) => format!("no {} can reach {to}", role.name()),
        })
    }

    fn reaches(&self, role: Role, from: Square, to: Square, occupied: Bitboard) -> bool {
        if role != Role::Pawn || from.file() != to.file() {
            return attacks::of(role, self.side(), from, occupied).has(to);
        }
        let steps = (to.rank() as i8 - from.rank() as i8) * self.side().pick(1, -1);
        let is_clear = (attacks::between(from, to) | to.bit()) & occupied == Bitboard::EMPTY;
        is_clear && (steps == 1 || (steps == 2 && from.rank() == self.side().pick(1, 6)))
    }

    fn why_no_castling(&self, is_kingside: bool) -> &'static str {
        let king = self.king(self.side());
        let mut rooks = (self.castling_rooks() & self.by_color(self.side())).into_iter();
        let Some(rook) = rooks.find(|&rook| (rook > king) == is_kingside) else {
            return "the king or that rook has moved";
        };
        let [king_target, rook_target] =
            if is_kingside { [6, 5] } else { [2, 3] }.map(|file| Square::at(file, king.rank()));
        let path = attacks::between(king, king_target);
        let room = path | attacks::between(rook, rook_target) | king_target.bit() | rook_target.bit();
        if room & self.occupied() & !(king.bit() | rook.bit()) != Bitboard::EMPTY {
            "a piece is in the way"
        } else if self.is_check() {
            "the king may not castle out of check"
        } else if path & self.threats() != Bitboard::EMPTY {
            "the king may not castle through check"
        } else {
            "the king may not castle into check"
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_illegal_move_has_its_reason() {
        let position: Position = "4kr2/8/8/8/1b6/p1N5/P7/RB2K2R w KQ -".parse().unwrap();
        for (text, reason) in [
            ("Nd5", "the knight on c3 is pinned to its king"),
            ("O-O", "the king may not castle through check"),
            ("e1c1", "a piece is in the way"),
            ("Kf2", "the king would be in check on f2"),
            ("Ba2", "White's own pawn stands on a2"),
            ("a4", "the pawn on a2 is blocked"),
            ("axb3", "the pawn on a2 has nothing to take on b3"),
            ("Qd4", "no queen can reach d4"),
            ("d2d4", "White has no piece on d2"),
        ] {
            assert!(position.parse_move(text).is_err());
            assert_eq!(position.why_illegal(text).as_deref(), Some(reason));
        }
    }

    #[test]
    fn a_small_b_is_a_bishop_only_where_no_pawn_fits() {
        let position: Position = "4k3/8/8/8/2p5/1P6/8/4KB2 w - -".parse().unwrap();
        let read = |text| position.parse_move(text).map(|mv| position.san(mv)).ok();
        assert_eq!(
            ["bxc4", "Bxc4", "bd3", "BXC4"].map(read),
            [Some("bxc4"), Some("Bxc4"), Some("Bd3"), None].map(|san| san.map(String::from))
        );
    }
}
