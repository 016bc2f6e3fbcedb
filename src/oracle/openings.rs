//! The names of openings.

use crate::rules::chess::{Game, Position};
use once_cell::sync::Lazy;
use std::collections::HashMap;

/// By the key of the position, so that transpositions are known.
static NAMES: Lazy<HashMap<u64, &str>> = Lazy::new(|| {
    let entry = |line: &'static str| {
        let (name, moves) = line.split_once(" = ").expect("a line has a name and moves");
        let play = |position: Position, text| position.after(position.parse_move(text).expect("the lines are legal"));
        (moves.split(' ').fold(Position::default(), play).key(), name)
    };
    lines().map(entry).collect()
});

fn lines() -> impl Iterator<Item = &'static str> {
    include_str!("openings.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The name of the last well-known position that a game has passed through. A colon follows its family.
///
/// ```
/// let mut game = scacchia::Game::default();
/// for text in ["c4", "e6", "Nc3", "Nf6", "d4", "Bb4", "h3"] {
///     game.play(game.position().parse_move(text)?)?;
/// }
/// assert_eq!(scacchia::opening_name(&game), Some("Nimzo-Indian Defence"));
/// # Ok::<(), scacchia::MoveError>(())
/// ```
pub fn opening_name(game: &Game) -> Option<&'static str> {
    let mut position = game.start().clone();
    let mut name = NAMES.get(&position.key());
    for mv in game.moves() {
        position.apply(mv);
        name = NAMES.get(&position.key()).or(name);
    }
    name.copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_legal_and_reaches_a_position_of_its_own() {
        assert_eq!(NAMES.len(), lines().count());
    }
}
