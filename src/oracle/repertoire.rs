//! A small built-in repertoire of mainstream openings, for games against people.

use super::book::may_draw;
use crate::random::Random;
use crate::rules::chess::{Game, Move, Position};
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

pub(crate) fn choose(game: &Game, random: &mut Random) -> Option<Move> {
    let moves: Vec<Move> = MOVES.iter().filter(|entry| entry.0 == game.position().key()).map(|entry| entry.1).collect();
    random.pick(&moves).filter(|&mv| !may_draw(game, mv, 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn first_moves_are_mainstream_and_varied() {
        let (mut game, mut random) = (Game::default(), Random::new(1));
        let mut choices = |game: &Game| -> Vec<String> {
            let sans = (0..300).map(|_| game.position().san(choose(game, &mut random).unwrap()));
            sans.collect::<BTreeSet<_>>().into_iter().collect()
        };
        assert_eq!(choices(&game), ["Nf3", "c4", "d4", "e4"]);
        game.push(game.position().parse_move("e4").unwrap());
        assert_eq!(choices(&game), ["c5", "c6", "d5", "d6", "e5", "e6"]);
    }
}
