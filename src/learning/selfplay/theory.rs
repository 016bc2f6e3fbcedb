//! Opening theory, as starts for self-play. Left to itself, a network would seldom see the structures that people play.

use crate::random::Random;
use crate::rules::chess::{Move, Position};
use once_cell::sync::Lazy;

/// A game follows its line at least this far.
const FEWEST_PLIES: usize = 4;

static LINES: Lazy<Vec<Vec<Move>>> = Lazy::new(|| {
    let mut lines = Vec::new();
    let mut trunk = "";
    for text in include_str!("theory.txt").lines().filter(|text| !text.is_empty() && !text.starts_with('#')) {
        if text.starts_with(' ') {
            lines.push(parse(trunk.split_whitespace().chain(text.split_whitespace())));
        } else {
            trunk = text;
        }
    }
    lines
});

fn parse<'a>(words: impl Iterator<Item = &'a str>) -> Vec<Move> {
    let mut position = Position::default();
    let play = |word| {
        let mv = position.parse_move(word).expect("the theory is legal");
        position.apply(mv);
        mv
    };
    words.map(play).collect()
}

/// The first moves of a random line. Long beginnings are the likelier, since lines share their short ones.
pub(super) fn beginning(random: &mut Random) -> &'static [Move] {
    let line = &LINES[random.below(LINES.len())];
    let choices = line.len() + 1 - FEWEST_PLIES;
    &line[..FEWEST_PLIES + random.below(choices).max(random.below(choices))]
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn every_line_is_long_enough_and_ends_in_a_position_of_its_own() {
        let end = |line: &Vec<Move>| line.iter().fold(Position::default(), |position, &mv| position.after(mv)).key();
        assert!(LINES.len() > 600 && LINES.iter().all(|line| line.len() >= FEWEST_PLIES));
        assert_eq!(LINES.iter().map(end).collect::<HashSet<_>>().len(), LINES.len());
    }
}
