//! Random starts for games.

use super::player::{self, Effort};
use super::{endings, theory};
use crate::engine::{Engine, Searchable};
use crate::learning::data::played_game::{Outcome, PlayedGame};
use crate::learning::data::rescoring;
use crate::learning::data::storable::Storable;
use crate::learning::recipe::Recipe;
use crate::random::Random;
use crate::rules::chess::{self, chess960};
use crate::rules::{Kind, Playable, variants};
use crate::search::EvalNoise;

/// One random opening in this many starts from a random array.
const SHUFFLED_ODDS: usize = 8;
/// The share of guided openings that begin with theory.
const THEORY_SHARE: f32 = 0.85;
const FEWEST_GUIDED_PLIES: usize = 4;
/// The share of guided openings that have a random move too. Without it one game in sixty of two million is a repeat.
const RANDOM_MOVE_SHARE: f32 = 0.7;
/// Enough to see that a piece hangs.
const GUIDE_EFFORT: Effort = Effort::Nodes(30);

/// What self-play needs of a game.
pub(crate) trait Learnable: Storable + Searchable {
    /// The FEN of a random ending of this game, which is at its start.
    fn random_ending(&self, random: &mut Random) -> String;

    /// That of the engine's tablebases, if they have the position.
    fn probed_outcome(&self, _: &Engine) -> Option<Outcome> {
        None
    }

    /// A game from here that those tables label.
    fn probed_game(&self, _: &mut Engine) -> Option<PlayedGame> {
        None
    }

    /// A random move that gives nothing away at once, if the game can tell.
    fn harmless_move(&self, _: &mut Random) -> Option<Self::Move> {
        None
    }

    /// The FEN of a random array, if the game has such things.
    fn shuffled_start(_: &mut Random) -> Option<String> {
        None
    }

    /// The first moves of a well-known opening, if the game has a theory.
    fn theory(_: &mut Random) -> Option<Vec<Self::Move>> {
        None
    }
}

impl Learnable for chess::Game {
    fn random_ending(&self, random: &mut Random) -> String {
        endings::random_ending(random).to_string()
    }

    fn probed_outcome(&self, engine: &Engine) -> Option<Outcome> {
        rescoring::probe(engine.tablebases()?, self.position())
    }

    fn probed_game(&self, engine: &mut Engine) -> Option<PlayedGame> {
        endings::probed_game(engine, self.position())
    }

    fn harmless_move(&self, random: &mut Random) -> Option<chess::Move> {
        let position = self.position();
        let mut moves = position.legal_moves();
        let leaves_no_capture = |position: &chess::Position| {
            !position.moves().iter().any(|&mv| !mv.is_quiet() && position.see_at_least(mv, 200))
        };
        if !leaves_no_capture(position) {
            return None;
        }
        random.shuffle(&mut moves);
        moves.into_iter().find(|&mv| leaves_no_capture(&position.after(mv)))
    }

    fn shuffled_start(random: &mut Random) -> Option<String> {
        Some(chess960::shuffled_start(random).to_string())
    }

    fn theory(random: &mut Random) -> Option<Vec<chess::Move>> {
        Some(theory::beginning(random).to_vec())
    }
}

impl Learnable for variants::Game {
    fn random_ending(&self, random: &mut Random) -> String {
        endings::thinned(&self.board, random)
    }
}

#[derive(Clone)]
pub(crate) struct Opening<G> {
    /// A FEN, or none for the usual start.
    pub(super) start: Option<String>,
    pub(super) moves: Vec<u16>,
    pub(super) game: G,
}

impl<G: Learnable> Opening<G> {
    pub(super) fn by_recipe(recipe: &Recipe, engine: &mut Engine, random: &mut Random) -> Self {
        let kind = recipe.shape.game;
        if random.chance(recipe.guided_share) { Self::guided(kind, engine, random) } else { Self::random(kind, random) }
    }

    /// Random moves alone. They show the network much that it would never choose.
    pub(crate) fn random(kind: Kind, random: &mut Random) -> Self {
        Self::wandering(kind, 8 + random.below(2), random)
    }

    /// Theory or a few random moves, and then the moves of a player with random opinions. They lead to positions like
    /// those of real games, which random openings seldom do.
    pub(crate) fn guided(kind: Kind, engine: &mut Engine, random: &mut Random) -> Self {
        loop {
            // Many games share each line of theory, and it takes strong opinions to part them.
            let (mut opening, opinions) = match G::theory(random).filter(|_| random.chance(THEORY_SHARE)) {
                Some(moves) => (Self::at(kind, None).after(moves), 60 + random.below(60)),
                None => (Self::wandering(kind, random.below(3), random), 15 + random.below(35)),
            };
            let plies = (8 + random.below(11)).max(opening.moves.len() + FEWEST_GUIDED_PLIES + random.below(2));
            let noise = EvalNoise { size: opinions as i32, seed: random.next() };
            let random_ply = random.chance(RANDOM_MOVE_SHARE).then(|| plies - 1 - random.below(FEWEST_GUIDED_PLIES));
            while opening.moves.len() < plies && opening.game.ending().is_none() {
                let harmless = random_ply
                    .filter(|&ply| ply == opening.moves.len())
                    .and_then(|_| opening.game.harmless_move(random));
                opening.push(
                    harmless.unwrap_or_else(|| player::choose(engine, &opening.game, GUIDE_EFFORT, Some(noise)).0),
                );
            }
            if opening.game.ending().is_none() {
                return opening;
            }
        }
    }

    pub(super) fn at(kind: Kind, start: Option<String>) -> Self {
        Self {
            game: G::set_up(kind, start.as_deref()).expect("every start position is valid"),
            start,
            moves: Vec::new(),
        }
    }

    fn after(mut self, moves: Vec<G::Move>) -> Self {
        moves.into_iter().for_each(|mv| self.push(mv));
        self
    }

    fn push(&mut self, mv: G::Move) {
        self.moves.push(self.game.pack(mv));
        self.game.push(mv);
    }

    fn wandering(kind: Kind, plies: usize, random: &mut Random) -> Self {
        loop {
            let start = (random.below(SHUFFLED_ODDS) == 0).then(|| G::shuffled_start(random)).flatten();
            let opening = Self::at(kind, start);
            if let Some(moves) = wander(&mut opening.game.clone(), plies, random) {
                return opening.after(moves);
            }
        }
    }
}

/// Plays random moves and returns them, unless they happen to end the game.
pub(super) fn wander<G: Playable>(game: &mut G, plies: usize, random: &mut Random) -> Option<Vec<G::Move>> {
    let moves =
        (0..plies).map(|_| random.pick(&game.legal_moves()).inspect(|&mv| game.push(mv))).collect::<Option<_>>();
    moves.filter(|_| game.ending().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::nnue::Network;
    use crate::rules::chess::Game;
    use std::collections::HashSet;

    #[test]
    fn guided_openings_are_varied_and_mostly_level() {
        let (mut engine, mut random) = (player::engine(&Network::embedded()), Random::new(1));
        let (mut keys, mut level) = (HashSet::new(), 0);
        for _ in 0..100 {
            let Opening { game, .. } = Opening::<Game>::guided(Kind::Chess, &mut engine, &mut random);
            engine.new_game();
            level += i32::from(player::choose(&mut engine, &game, Effort::Nodes(300), None).1.abs() < 200);
            keys.insert(game.position().key());
        }
        assert!(keys.len() == 100 && level >= 70, "{} different, {level} level", keys.len());
    }
}
