//! A small built-in repertoire of mainstream openings, for games against people.

use crate::rules::chess::{Move, Position};
use once_cell::sync::Lazy;

/// A position's key and a move there, as often as its weight says.
static MOVES: Lazy<Vec<(u64, Move)>> = Lazy::new(|| {
    let mut moves = Vec::new();
    for line in include_str!("repertoire.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut position = Position::default();
        let mut words = line.split(' ');
        let weight = words.next().and_then(|weight| weight.parse().ok()).expect("a line begins with its weight");
        for text in words {
            let mv = position.parse_move(text).expect("the repertoire is legal");
            moves.extend(std::iter::repeat_n((position.key(), mv), if text.ends_with('?') { 0 } else { weight }));
            position.apply(mv);
        }
    }
    moves
});

pub(super) fn moves(position: &Position) -> Vec<(Move, u16)> {
    let weight = |mv| MOVES.iter().filter(|&&entry| entry == (position.key(), mv)).count() as u16;
    position.moves().into_iter().map(|mv| (mv, weight(mv))).filter(|&(_, weight)| weight > 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_moves_are_mainstream_and_varied() {
        let choices = |position: &Position| {
            let mut sans: Vec<String> = moves(position).into_iter().map(|(mv, _)| position.san(mv)).collect();
            sans.sort();
            sans
        };
        let start = Position::default();
        assert_eq!(choices(&start), ["Nf3", "c4", "d4", "e4"]);
        assert_eq!(choices(&start.after(start.parse_move("e4").unwrap())), ["c5", "c6", "d5", "d6", "e5", "e6"]);
    }
}
