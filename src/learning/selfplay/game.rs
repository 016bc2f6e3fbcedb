//! Games of the engine against itself.

use super::openings::{Learnable, Opening};
use super::player::{self, Effort};
use crate::engine::Engine;
use crate::eval::score::Score;
use crate::learning::data::played_game::{Outcome, PlayedGame};
use crate::learning::recipe::Recipe;
use crate::random::Random;
use crate::rules::chess::Color;
use crate::rules::{AnyGame, with_game};

const WON_SCORE: Score = 1500;
const WON_PLIES: usize = 3;
const LEVEL_SCORE: Score = 10;
const LEVEL_PLIES: usize = 12;
const FIRST_DRAWN_PLY: usize = 80;
/// One finished game in this many is played to its end, so that the network learns to convert.
const PLAYED_OUT_ODDS: usize = 10;
/// A game that is to be broken off ends early once a side is this far ahead.
const LOPSIDED_SCORE: Score = 700;

/// How far a game is played.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    /// After this many plies, or once it is lopsided or level.
    BrokenOff(usize),
    Adjudicated,
    /// The same, but with no first ply for a draw.
    Ending,
    Whole,
}

impl Extent {
    pub(super) fn random(recipe: &Recipe, random: &mut Random) -> Self {
        if random.chance(recipe.broken_off_share) {
            let fewest = recipe.broken_off_plies * 2 / 3;
            Self::BrokenOff(fewest + random.below(fewest))
        } else if random.below(PLAYED_OUT_ODDS) == 0 {
            Self::Whole
        } else {
            Self::Adjudicated
        }
    }

    /// The outcome of a game that need go no further than `moves`.
    fn adjudicate(self, moves: &[(u16, i16)]) -> Option<Outcome> {
        let all_last = |plies: usize, holds: &dyn Fn(Score) -> bool| {
            moves.len() >= plies && moves[moves.len() - plies..].iter().all(|&(_, score)| holds(score.into()))
        };
        let leader = |lead: Score| {
            Color::BOTH.into_iter().find(|side| all_last(WON_PLIES, &|score| score * side.pick(1, -1) > lead))
        };
        let may_draw = moves.len() >= FIRST_DRAWN_PLY || matches!(self, Self::Ending);
        let is_level = may_draw && all_last(LEVEL_PLIES, &|score| score.abs() <= LEVEL_SCORE);
        match self {
            Self::BrokenOff(plies) => {
                (moves.len() >= plies || is_level || leader(LOPSIDED_SCORE).is_some()).then_some(Outcome::Unfinished)
            }
            _ if is_level || moves.len() >= PlayedGame::LONGEST => Some(Outcome::Drawn),
            Self::Adjudicated | Self::Ending => leader(WON_SCORE).map(Outcome::Won),
            Self::Whole => None,
        }
    }
}

/// A game to learn from, which follows from the network, the recipe and the seed alone.
pub(crate) fn training_game(engine: &mut Engine, recipe: &Recipe, seed: u64) -> PlayedGame {
    fn play_as<G: Learnable>(start: &G, engine: &mut Engine, recipe: &Recipe, mut random: Random) -> PlayedGame {
        engine.new_game();
        if random.chance(recipe.ending_share) {
            let ending = Opening::<G>::at(recipe.shape.game, Some(start.random_ending(&mut random)));
            let probed = ending.game.probed_game(engine);
            let engines = std::slice::from_mut(engine);
            return probed.unwrap_or_else(|| play(engines, ending, Extent::Ending, Effort::Nodes(recipe.nodes)));
        }
        let opening = Opening::<G>::by_recipe(recipe, engine, &mut random);
        let extent = Extent::random(recipe, &mut random);
        let effort = match extent {
            Extent::BrokenOff(_) if recipe.glances => Effort::Glance,
            _ => Effort::Nodes(recipe.nodes),
        };
        play(std::slice::from_mut(engine), opening, extent, effort)
    }
    with_game!(&AnyGame::new(recipe.shape.game), |start| play_as(start, engine, recipe, Random::new(seed)))
}

/// Two games from one opening. The first engine has White in the first.
pub(crate) fn pair(engines: &mut [Engine; 2], recipe: &Recipe, nodes: u64, random: &mut Random) -> [PlayedGame; 2] {
    fn play_as<G: Learnable>(
        _: &G,
        engines: &mut [Engine; 2],
        recipe: &Recipe,
        nodes: u64,
        random: &mut Random,
    ) -> [PlayedGame; 2] {
        let opening = Opening::<G>::by_recipe(recipe, &mut engines[1], random);
        [(); 2].map(|()| {
            engines.iter_mut().for_each(Engine::new_game);
            let game = play(engines, opening.clone(), Extent::Adjudicated, Effort::Nodes(nodes));
            engines.swap(0, 1);
            game
        })
    }
    with_game!(&AnyGame::new(recipe.shape.game), |start| play_as(start, engines, recipe, nodes, random))
}

/// Plays a game. One engine plays both sides, or the first of two is White.
pub(super) fn play<G: Learnable>(
    engines: &mut [Engine],
    opening: Opening<G>,
    extent: Extent,
    effort: Effort,
) -> PlayedGame {
    let Opening { start, moves: opening, mut game } = opening;
    let mut moves = Vec::new();
    let outcome = loop {
        let known = game.ending().map(Outcome::of).or_else(|| game.probed_outcome(&engines[0]));
        if let Some(outcome) = known.or_else(|| extent.adjudicate(&moves)) {
            break outcome;
        }
        let (mv, score) = player::choose(&mut engines[game.side().index() % engines.len()], &game, effort, None);
        moves.push((game.pack(mv), score));
        game.push(mv);
    };
    PlayedGame { start, opening, moves, outcome }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_extent_ends_where_it_should() {
        let outcomes = |score: i16, plies: usize| {
            let moves = vec![(1, score); plies];
            [Extent::BrokenOff(40), Extent::Adjudicated, Extent::Whole].map(|extent| extent.adjudicate(&moves))
        };
        let (unfinished, drawn) = (Some(Outcome::Unfinished), Some(Outcome::Drawn));
        assert_eq!(outcomes(50, 39), [None; 3]);
        assert_eq!(outcomes(50, 40), [unfinished, None, None]);
        assert_eq!(outcomes(800, 3), [unfinished, None, None]);
        assert_eq!(outcomes(-1600, 3), [unfinished, Some(Outcome::Won(Color::Black)), None]);
        assert_eq!(outcomes(0, 80), [unfinished, drawn, drawn]);
        assert_eq!([0, 50].map(|score| Extent::BrokenOff(120).adjudicate(&[(1, score); 80])), [unfinished, None]);
        assert_eq!([11, 12].map(|plies| Extent::Ending.adjudicate(&vec![(1, 0); plies])), [None, drawn]);
    }
}
