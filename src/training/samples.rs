//! Training samples: positions with targets.

use super::batch::Half;
use super::model::Shape;
use super::played_game::PlayedGame;
use crate::chess::Color;
use crate::family::Kind;
use crate::nnue::{EVAL_SCALE, Traits};

/// What the targets are made of.
#[derive(Clone, Copy)]
pub(super) struct Blend {
    /// How much comes from later positions, rather than from a position's own score.
    pub(super) look_ahead: f32,
    /// How much is the game's result, which guides a weak network but is mostly noise to a strong one.
    pub(super) result_weight: f32,
}

impl Blend {
    /// For a network with much to learn.
    pub(super) const FAR: Self = Self { look_ahead: 0.75, result_weight: 0.1 };

    /// How widely the targets scatter, where those of [`Self::FAR`] have 1.
    pub(super) fn noise(self) -> f32 {
        // A straight line through what was measured at a look-ahead of 0.3 and of 0.75.
        1.0 + 0.4 * (self.look_ahead - Self::FAR.look_ahead)
    }
}

#[inline(always)]
pub(super) fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

/// A position and its target, packed.
pub(super) trait Sample: Copy + Send + Sync {
    /// Room for a row of input weights for each man.
    type Rows: Copy + Send + Sync + AsRef<[u16]>;

    /// The calm positions of some games.
    fn of_games(games: &[PlayedGame], kind: Kind, blend: Blend) -> Result<Vec<Self>, String>;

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
pub(super) fn targets(game: &PlayedGame, Blend { look_ahead, result_weight }: Blend) -> Vec<f32> {
    let points = |score: i16| sigmoid(f32::from(score) / EVAL_SCALE as f32);
    let last_score = game.moves.last().map_or(0, |&(_, score)| score);
    let result = game.outcome.points(Color::White).unwrap_or(points(last_score));
    let (mut targets, mut outlook) = (vec![0.0; game.moves.len()], result);
    for (target, &(_, score)) in targets.iter_mut().zip(&game.moves).rev() {
        outlook = (1.0 - look_ahead) * points(score) + look_ahead * outlook;
        *target = (1.0 - result_weight) * outlook + result_weight * result;
    }
    targets
}
