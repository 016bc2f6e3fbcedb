//! Games of the engine against itself.

use super::archive::PlayedGame;
use super::openings;
use crate::chess::{Color, Game, Move, Position};
use crate::nnue::Network;
use crate::random::Random;
use crate::search::score::Score;
use crate::search::{Engine, Limits, Task};
use std::sync::Arc;

const WON_SCORE: Score = 1500;
const WON_PLIES: usize = 3;
const LEVEL_SCORE: Score = 10;
const LEVEL_PLIES: usize = 12;
const FIRST_DRAWN_PLY: usize = 80;
/// One game in this many starts from double Chess960.
const SHUFFLED_ODDS: usize = 8;
/// One game in this many is played to its end, so that the network learns to convert.
const PLAYED_OUT_ODDS: usize = 10;

/// A table that fits the processor's cache.
pub(super) fn player(network: &Arc<Network>) -> Engine {
    Engine::with(network.clone(), 1)
}

#[derive(Clone)]
pub(super) struct Opening {
    start: Option<Position>,
    moves: Vec<Move>,
    game: Game,
    is_played_out: bool,
}

impl Opening {
    pub(super) fn random(random: &mut Random) -> Self {
        loop {
            let start = (random.below(SHUFFLED_ODDS) == 0).then(|| openings::shuffled_start(random));
            let plies = 8 + random.below(2);
            if let Some((game, moves)) = openings::wander(&start.clone().unwrap_or_default(), plies, random) {
                return Self { start, moves, game, is_played_out: random.below(PLAYED_OUT_ODDS) == 0 };
            }
        }
    }
}

/// Plays a game in which no iteration starts past `nodes`. One engine plays both sides, or the first of two is White.
pub(super) fn play(engines: &mut [Engine], opening: Opening, nodes: u64) -> PlayedGame {
    let Opening { start, moves: opening, mut game, is_played_out } = opening;
    engines.iter_mut().for_each(Engine::new_game);
    let limits = Limits { soft_nodes: Some(nodes), nodes: Some(nodes.saturating_mul(100)), ..Limits::default() };
    let mut moves = Vec::new();
    let winner = loop {
        if let Some(ending) = game.ending() {
            break ending.winner;
        }
        let side = game.position().side();
        let report = engines[side.index() % engines.len()].run(&game, Task::new(limits), None);
        let mv = report.best_move().expect("the game is not over");
        moves.push((mv, (report.score() * side.pick(1, -1)) as i16));
        game.push(mv);
        match adjudicate(&moves) {
            Some(Some(_)) if is_played_out => {}
            Some(winner) => break winner,
            None => {}
        }
    };
    PlayedGame { start, opening, moves, winner }
}

/// The winner, or none for a draw, once the scores leave no doubt.
fn adjudicate(moves: &[(Move, i16)]) -> Option<Option<Color>> {
    let all_last = |plies: usize, holds: fn(Score) -> bool| {
        moves.len() >= plies && moves[moves.len() - plies..].iter().all(|&(_, score)| holds(score.into()))
    };
    let is_level = moves.len() >= FIRST_DRAWN_PLY && all_last(LEVEL_PLIES, |score| score.abs() <= LEVEL_SCORE);
    if is_level || moves.len() >= PlayedGame::LONGEST {
        Some(None)
    } else if all_last(WON_PLIES, |score| score > WON_SCORE) {
        Some(Some(Color::White))
    } else {
        all_last(WON_PLIES, |score| score < -WON_SCORE).then_some(Some(Color::Black))
    }
}
