//! Training samples: positions with targets.

use crate::cpu::Cpu;
use crate::eval::features::Features;
use crate::eval::nnue::{EVAL_SCALE, Network, Shape};
use crate::learning::data::played_game::PlayedGame;
use crate::learning::data::rescoring::WON_ENDING;
use crate::learning::recipe::Blend;
use crate::rules::Kind;
use crate::rules::chess::Color;
use std::ops::Range;
use std::sync::Arc;

/// The result of a game gets this share of a target with few pieces, and less as their number rises through the range.
const ENDING_RESULT_WEIGHT: f32 = 0.6;
const ENDING_PIECES: Range<usize> = 6..14;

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
    /// The mean of some networks' evaluations, which are free and do not scatter.
    Teachers(Vec<Arc<Network>>),
}

/// A position and its target, packed.
pub(crate) trait Sample: Copy + Send + Sync {
    /// Room for a row of input weights for each piece.
    type Rows: Copy + Send + Sync + AsRef<[u16]>;

    /// The calm positions of some games.
    fn of_games(games: &[PlayedGame], kind: Kind, labelling: &Labelling) -> Result<Vec<Self>, String>;

    /// The numbers of the sample and of its run, in their batch, vary how it is shown.
    fn unpack(&self, cpu: impl Cpu, place: usize, run: usize, shape: &Shape) -> Unpacked<Self::Rows>;

    fn label(&self) -> Label;
}

pub(crate) struct Label {
    /// The mover's expected points.
    pub(crate) target: f32,
    /// The same by [`Blend::NEAR`], from which the error model learns.
    pub(crate) near_target: f32,
    pub(crate) importance: f32,
    pub(crate) output_bucket: usize,
    /// What the engine adds to the network's output.
    pub(crate) base: f32,
}

/// One side's expected points, in 65535ths: a [`Label`]'s target, and its near one.
#[derive(Clone, Copy)]
pub(crate) struct Targets([u16; 2]);

impl Targets {
    fn new(points: [f32; 2]) -> Self {
        Self(points.map(|points| (points * f32::from(u16::MAX)).round() as u16))
    }

    /// For the mean of the teachers' scores, if there are any.
    pub(super) fn taught(scores: impl ExactSizeIterator<Item = i32>) -> Option<Self> {
        let count = scores.len() as i32;
        (count > 0).then(|| points(scores.sum::<i32>() / count).into())
    }

    pub(super) fn points(self) -> [f32; 2] {
        self.0.map(|points| f32::from(points) / f32::from(u16::MAX))
    }

    /// From White's.
    pub(super) fn of(self, side: Color) -> Self {
        side.pick(self, Self(self.0.map(|points| !points)))
    }

    /// White's, with more of the result where there are few `pieces`. A shallow search cannot tell a fortress from a
    /// slow win, and so its scores would bear each other out.
    pub(super) fn with_result(self, game: &PlayedGame, pieces: usize) -> Self {
        let Some(result) = game.outcome.points(Color::White) else { return self };
        let simplicity = ENDING_PIECES.end.saturating_sub(pieces) as f32 / ENDING_PIECES.len() as f32;
        let weight = ENDING_RESULT_WEIGHT * simplicity.min(1.0);
        let [target, near_target] = self.points();
        // A win that counted in full would lift all won endings to where no progress shows.
        let won = points(WON_ENDING);
        let result = result.clamp(target.min(1.0 - won), target.max(won));
        Self::new([target + weight * (result - target), near_target])
    }
}

impl From<f32> for Targets {
    fn from(points: f32) -> Self {
        Self::new([points; 2])
    }
}

/// White's expected points at each searched position. Later searches thus deepen a shallow score for free.
/// In an unfinished game the last score stands for the result.
fn targets(game: &PlayedGame, blend: Blend) -> Vec<Targets> {
    let mut scores = game.moves.iter().rev().map(|&(_, score)| points(score.into())).peekable();
    let result = game.outcome.points(Color::White).or(scores.peek().copied()).unwrap_or_default();
    let mut blends = [(blend, result), (Blend::NEAR, result)];
    let step_back = |score: f32| {
        Targets::new(blends.each_mut().map(|(Blend { look_ahead, result_weight, .. }, outlook)| {
            *outlook = score + *look_ahead * (*outlook - score);
            *outlook + *result_weight * (result - *outlook)
        }))
    };
    let mut targets: Vec<Targets> = scores.map(step_back).collect();
    targets.reverse();
    targets
}

impl Labelling {
    pub(crate) fn teachers(&self) -> impl Iterator<Item = Arc<Network>> {
        if let Self::Teachers(networks) = self { networks.as_slice() } else { &[] }.iter().cloned()
    }

    /// There are none under teachers.
    pub(crate) fn targets(&self, game: &PlayedGame) -> Vec<Targets> {
        if let Self::Games(blend) = self { targets(game, *blend) } else { Vec::new() }
    }
}
