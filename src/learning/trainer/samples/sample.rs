//! Training samples: positions with targets.

use crate::eval::features::Features;
use crate::eval::nnue::{EVAL_SCALE, Network, Shape};
use crate::learning::data::played_game::PlayedGame;
use crate::learning::recipe::Blend;
use crate::rules::Kind;
use crate::rules::chess::Color;
use std::sync::Arc;

#[inline(always)]
pub(crate) fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

pub(crate) fn points(score: i32) -> f32 {
    sigmoid(score as f32 / EVAL_SCALE as f32)
}

/// What a network sees of a sample.
pub(crate) struct Unpacked<R> {
    /// A row of input weights for each piece, as White and as Black sees it.
    pub(crate) rows: [R; 2],
    pub(crate) piece_count: u8,
    pub(crate) mover: Color,
    pub(crate) output_bucket: u8,
    /// As the mover sees them.
    pub(crate) features: Features,
}

impl<R: AsRef<[u16]>> Unpacked<R> {
    #[inline(always)]
    pub(crate) fn rows(&self, side: Color) -> &[u16] {
        &self.rows[side].as_ref()[..self.piece_count.into()]
    }
}

/// Where the targets come from.
#[derive(Clone)]
pub(crate) enum Labelling {
    /// The games' scores and results.
    Games(Blend),
    /// A network's evaluations, which are free and do not scatter.
    Teacher(Arc<Network>),
}

/// A position and its target, packed.
pub(crate) trait Sample: Copy + Send + Sync {
    /// Room for a row of input weights for each piece.
    type Rows: Copy + Send + Sync + AsRef<[u16]>;

    /// The calm positions of some games.
    fn of_games(games: &[PlayedGame], kind: Kind, labelling: &Labelling) -> Result<Vec<Self>, String>;

    /// The numbers of the sample and of its run, in their batch, vary how it is shown.
    fn unpack(&self, place: usize, run: usize, shape: &Shape) -> Unpacked<Self::Rows>;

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
fn targets(game: &PlayedGame, Blend { look_ahead, result_weight }: Blend) -> Vec<f32> {
    let points = |score: i16| points(score.into());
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

impl Labelling {
    pub(crate) fn teacher(&self) -> Option<Arc<Network>> {
        if let Self::Teacher(network) = self { Some(network.clone()) } else { None }
    }

    /// There are none under a teacher.
    pub(crate) fn targets(&self, game: &PlayedGame) -> Vec<f32> {
        if let Self::Games(blend) = self { targets(game, *blend) } else { Vec::new() }
    }
}
