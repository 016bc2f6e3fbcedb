//! What all the threads of a chess search are given, beside the job.

use crate::chess::{Color, Game, Position};
use crate::nnue::Network;
use crate::oracle::Tablebases;
use crate::random::scramble;
use crate::runtime::score::{MAX_PLY, Score};
use std::sync::Arc;

pub(crate) struct Setup<'a> {
    pub(crate) game: &'a Game,
    pub(crate) network: &'a Arc<Network>,
    /// The tables to probe inside the search, and the most men to probe with.
    pub(crate) tablebases: Option<(&'a Tablebases, usize)>,
    /// The length of mate for the prover to look for.
    pub(crate) mate: Option<u32>,
    /// The ply at which every line ends.
    pub(crate) max_ply: usize,
    pub(crate) noise: Option<EvalNoise>,
}

impl<'a> Setup<'a> {
    /// At full strength, with nothing to look up.
    pub(crate) fn new(game: &'a Game, network: &'a Arc<Network>) -> Self {
        Self { game, network, tablebases: None, mate: None, max_ply: MAX_PLY, noise: None }
    }
}

/// Errors of evaluation that stay the same throughout a game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EvalNoise {
    pub(crate) size: Score,
    pub(crate) seed: u64,
}

impl EvalNoise {
    /// An error in the mover's score. It is a sum of opinions on the pawns and on each side's pieces, so that similar
    /// positions are misjudged alike.
    pub(super) fn error(self, position: &Position) -> Score {
        let keys = [position.pawn_key(), position.piece_key(Color::White), position.piece_key(Color::Black)];
        let opinions: Score = keys.into_iter().map(|key| Score::from(scramble(key ^ self.seed) as i8)).sum();
        opinions * self.size / 128 * position.side().pick(1, -1)
    }
}
