//! Training samples: positions with targets.

use crate::eval::features::Features;
use crate::eval::nnue::EVAL_SCALE;
use crate::learning::data::played_game::PlayedGame;
use crate::learning::recipe::{Blend, Shape};
use crate::rules::Kind;
use crate::rules::chess::Color;

#[inline(always)]
pub(crate) fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

/// One side's view of a sample.
#[derive(Clone, Copy)]
pub(crate) struct Perspective<R> {
    /// The sample's place in its batch.
    pub(crate) sample: u32,
    pub(crate) piece_count: u8,
    pub(crate) output_bucket: u8,
    pub(crate) is_waiting: bool,
    pub(crate) rows: R,
}

impl<R: AsRef<[u16]>> Perspective<R> {
    /// The active rows of input weights.
    #[inline(always)]
    pub(crate) fn rows(&self) -> &[u16] {
        &self.rows.as_ref()[..self.piece_count.into()]
    }

    #[inline(always)]
    pub(crate) fn output_row(&self) -> usize {
        usize::from(self.output_bucket) * 2 + usize::from(self.is_waiting)
    }
}

/// A position and its target, packed.
pub(crate) trait Sample: Copy + Send + Sync {
    /// Room for a row of input weights for each piece.
    type Rows: Copy + Send + Sync + AsRef<[u16]>;

    /// The calm positions of some games.
    fn of_games(games: &[PlayedGame], kind: Kind, blend: Blend) -> Result<Vec<Self>, String>;

    /// The mover's view and the other side's, for the sample at `place` in a batch.
    fn unpack(&self, place: u32, shape: &Shape) -> ([Perspective<Self::Rows>; 2], Features);

    fn label(&self) -> Label;
}

pub(crate) struct Label {
    /// The mover's expected points.
    pub(crate) target: f32,
    pub(crate) importance: f32,
    pub(crate) output_bucket: usize,
    /// What the engine adds to the network's output.
    pub(crate) base: f32,
}

/// White's expected points at each searched position. Later searches thus deepen a shallow score for free.
/// In an unfinished game the last score stands for the result.
pub(crate) fn targets(game: &PlayedGame, Blend { look_ahead, result_weight }: Blend) -> Vec<f32> {
    let points = |score: i16| sigmoid(f32::from(score) / EVAL_SCALE as f32);
    let last_score = game.moves.last().map_or(0, |&(_, score)| score);
    let result = game.outcome.points(Color::White).unwrap_or(points(last_score));
    let mut targets = vec![0.0; game.moves.len()];
    let mut outlook = result;
    for (target, &(_, score)) in targets.iter_mut().zip(&game.moves).rev() {
        outlook = (1.0 - look_ahead) * points(score) + look_ahead * outlook;
        *target = (1.0 - result_weight) * outlook + result_weight * result;
    }
    targets
}
