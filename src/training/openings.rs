//! Random starts for games.

use super::player;
use crate::chess::chess960::shuffled_start;
use crate::chess::{Game, Move, Position};
use crate::engine::Engine;
use crate::random::Random;
use crate::runtime::EvalNoise;

/// One game in this many starts from double Chess960.
const SHUFFLED_ODDS: usize = 8;
/// Enough to see that a man hangs.
const GUIDE_NODES: u64 = 30;

#[derive(Clone)]
pub(super) struct Opening {
    /// None for the usual start.
    pub(super) start: Option<Position>,
    pub(super) moves: Vec<Move>,
    pub(super) game: Game,
}

impl Opening {
    /// Random moves alone. They show the network much that it would never choose.
    pub(super) fn random(random: &mut Random) -> Self {
        Self::wandering(8 + random.below(2), random)
    }

    /// A few random moves, and then those of a player with random opinions. They lead to positions like those of real
    /// games, which random openings seldom do.
    pub(super) fn guided(engine: &mut Engine, random: &mut Random) -> Self {
        loop {
            let mut opening =
                if random.chance(0.5) { Self::central(random) } else { Self::wandering(random.below(3), random) };
            let plies = 8 + random.below(11);
            let noise = EvalNoise { size: 15 + random.below(35) as i32, seed: random.next() };
            while opening.moves.len() < plies && !opening.game.is_over() {
                opening.push(player::choose(engine, &opening.game, GUIDE_NODES, Some(noise)).0);
            }
            if !opening.game.is_over() {
                return opening;
            }
        }
    }

    /// A centre pawn for each side. A network has its favourites, and would seldom see what follows the others.
    fn central(random: &mut Random) -> Self {
        let mut opening = Self { start: None, moves: Vec::new(), game: Game::default() };
        for choices in [&["c4", "d4", "e4", "e4"][..], &["c5", "c6", "d5", "d6", "e5", "e6", "g6"]] {
            let choice = choices[random.below(choices.len())];
            opening.push(opening.game.position().parse_move(choice).expect("no first moves block each other"));
        }
        opening
    }

    fn push(&mut self, mv: Move) {
        self.moves.push(mv);
        self.game.push(mv);
    }

    fn wandering(plies: usize, random: &mut Random) -> Self {
        loop {
            let start = (random.below(SHUFFLED_ODDS) == 0).then(|| shuffled_start(random));
            if let Some((game, moves)) = wander(&start.clone().unwrap_or_default(), plies, random) {
                return Self { start, moves, game };
            }
        }
    }
}

/// Random moves from `start`, unless they happen to end the game.
pub(crate) fn wander(start: &Position, plies: usize, random: &mut Random) -> Option<(Game, Vec<Move>)> {
    let (mut game, mut moves) = (Game::new(start.clone()), Vec::new());
    for _ in 0..plies {
        let mv = random.pick(&game.position().moves())?;
        game.push(mv);
        moves.push(mv);
    }
    (!game.is_over()).then_some((game, moves))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nnue::Network;
    use std::collections::HashSet;

    #[test]
    fn guided_openings_are_varied_and_mostly_level() {
        let (mut engine, mut random) = (player::engine(&Network::embedded()), Random::new(1));
        let (mut keys, mut level) = (HashSet::new(), 0);
        for _ in 0..100 {
            let Opening { game, .. } = Opening::guided(&mut engine, &mut random);
            engine.new_game();
            level += i32::from(player::choose(&mut engine, &game, 300, None).1.abs() < 200);
            keys.insert(game.position().key());
        }
        assert!(keys.len() == 100 && level >= 85, "{} different, {level} level", keys.len());
    }
}
