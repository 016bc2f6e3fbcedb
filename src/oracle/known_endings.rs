//! Endings against a bare king, where rules do better than a network whose games stop once they are decided.

use crate::eval::score::{DRAW, Score};
use crate::rules::chess::{Bitboard, Color, Position, Role, Square};

const SURE_WIN: Score = 3_000;

/// The mover's score, if one side has only its king and the result is known.
#[inline(always)]
pub(crate) fn evaluate(position: &Position) -> Option<Score> {
    if position.by_color(Color::White).has_several() & position.by_color(Color::Black).has_several() {
        return None;
    }
    against_bare_king(position)
}

fn against_bare_king(position: &Position) -> Option<Score> {
    let strong = if position.by_color(Color::White).has_several() { Color::White } else { Color::Black };
    if position.side() != strong && position.king_steps().is_empty() && !position.is_check() {
        return Some(DRAW);
    }
    let (pawns, knights, bishops) =
        (position.role(Role::Pawn), position.role(Role::Knight), position.role(Role::Bishop));
    let has_bishop_pair = (bishops & Bitboard::DARK).any() && (bishops & !Bitboard::DARK).any();
    let cornering = if position.orthogonal_sliders().any() || has_bishop_pair || knights.count() > 2 {
        edge_pressure(position.king(!strong))
    } else if bishops.any() && knights.any() {
        let prey = position.king(!strong);
        corner_pressure(prey, bishops) + edge_pressure(prey) / 2 - 12 * Score::from(knights.first().distance(prey))
    } else {
        return (pawns.is_empty() || holds_the_corner(position, strong)).then_some(DRAW);
    };
    let material: Score = Role::ALL.into_iter().map(|role| role.value() * position.role(role).count() as Score).sum();
    let (hunter, prey) = (position.king(strong), position.king(!strong));
    let gap =
        Score::from(hunter.distance(prey) + hunter.file().abs_diff(prey.file()) + hunter.rank().abs_diff(prey.rank()));
    let score = SURE_WIN + material.min(4_000) + cornering - 12 * gap;
    Some(if position.side() == strong { score } else { -score })
}

fn edge_pressure(king: Square) -> Score {
    let off_centre = |line: u8| (2 * Score::from(line) - 7).pow(2);
    4 * (off_centre(king.file()) + off_centre(king.rank()))
}

/// Bishop and knight mate only in a corner of the bishop's colour.
fn corner_pressure(king: Square, bishops: Bitboard) -> Score {
    let file = if (bishops & Bitboard::DARK).any() { king.file() } else { 7 - king.file() };
    160 * Score::from((file + king.rank()).abs_diff(7))
}

/// Whether the king guards the queening square of rook pawns, and no bishop can drive it away.
fn holds_the_corner(position: &Position, strong: Color) -> bool {
    let is_held = |file: u8| {
        let corner = Square::at(file, 7).seen_by(strong);
        let its_colour = if Bitboard::DARK.has(corner) { Bitboard::DARK } else { !Bitboard::DARK };
        (position.role(Role::Pawn) & !Bitboard::file(file) | position.role(Role::Bishop) & its_colour).is_empty()
            && position.king(!strong).distance(corner) <= 1
    };
    position.role(Role::Knight).is_empty() && (is_held(0) || is_held(7))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_endings_get_their_result() {
        for (fen, sign) in [
            ("7k/8/8/8/8/8/8/KR6 b - -", Some(-1)),
            ("7k/8/8/8/8/8/8/KBN5 w - -", Some(1)),
            ("7k/8/8/8/8/8/8/KNN5 w - -", Some(0)),
            ("7k/5Q2/8/8/8/8/8/K7 b - -", Some(0)),
            ("7k/8/8/7P/8/8/8/KB6 w - -", Some(0)),
            ("7k/8/8/7P/8/8/8/K1B5 w - -", None),
            ("7k/7p/8/8/8/8/8/KR6 w - -", None),
        ] {
            assert_eq!(evaluate(&fen.parse().unwrap()).map(Score::signum), sign, "{fen}");
        }
    }
}
