//! Training samples: positions with targets.

use super::batch::Half;
use super::model::Shape;
use super::played_game::PlayedGame;
use crate::chess::Color;
use crate::family::Kind;
use crate::nnue::{EVAL_SCALE, Traits};

/// How much of a position's target comes from later positions, rather than from its own score.
const LOOK_AHEAD: f32 = 0.75;

#[inline(always)]
pub(super) fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

/// A position and its target, packed.
pub(super) trait Sample: Copy + Send + Sync {
    /// Room for a row of input weights for each man.
    type Rows: Copy + Send + Sync + AsRef<[u16]>;

    /// The calm positions of some games.
    fn of_games(games: &[PlayedGame], kind: Kind, result_weight: f32) -> Result<Vec<Self>, String>;

    /// The mover's view and the other side's, for the sample at `place` in a batch.
    fn unpack(&self, place: u32, shape: &Shape) -> ([Half<Self::Rows>; 2], Traits);

    fn label(&self) -> Label;
}

pub(super) struct Label {
    /// The mover's expected points.
    pub(super) target: f32,
    pub(super) importance: f32,
    pub(super) output_bucket: usize,
    /// What the engine adds to the network's output.
    pub(super) base: f32,
}

/// White's expected points at each searched position. Later searches thus deepen a shallow score for free.
/// In an unfinished game the last score stands for the result.
pub(super) fn targets(game: &PlayedGame, result_weight: f32) -> Vec<f32> {
    let points = |score: i16| sigmoid(f32::from(score) / EVAL_SCALE as f32);
    let last_score = game.moves.last().map_or(0, |&(_, score)| score);
    let result = game.outcome.points(Color::White).unwrap_or(points(last_score));
    let (mut targets, mut outlook) = (vec![0.0; game.moves.len()], result);
    for (target, &(_, score)) in targets.iter_mut().zip(&game.moves).rev() {
        outlook = (1.0 - LOOK_AHEAD) * points(score) + LOOK_AHEAD * outlook;
        *target = (1.0 - result_weight) * outlook + result_weight * result;
    }
    targets
}
