//! Turning games into positions with targets.

use super::archive::{self, PlayedGame};
use crate::chess::{Bitboard, Color, Position, Square};
use crate::files::{FileError, InFile};
use crate::nnue::{self, EVAL_SCALE, FEATURES, KingBuckets};
use rayon::prelude::*;
use std::path::Path;

/// How much of a position's target comes from later positions, rather than from its own score.
const LOOK_AHEAD: f32 = 0.7;
const RESULT_WEIGHT: f32 = 0.1;

#[inline(always)]
pub(super) fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

/// A position and its target, packed into 32 bytes.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    occupied: Bitboard,
    /// Four bits for each occupied square.
    pieces: [u8; 16],
    kings: [Square; 2],
    side: Color,
    /// The mover's expected points.
    target: f32,
}

/// A sample unpacked for the trainer.
#[derive(Clone, Copy, Default)]
pub(super) struct Input {
    rows: [[u16; 32]; 2],
    men: u8,
    pub(super) target: f32,
}

/// One side's view of an input.
#[derive(Clone, Copy)]
pub(super) struct Half<'a> {
    /// The active rows of input weights.
    pub(super) rows: &'a [u16],
    pub(super) output_row: usize,
    /// The input's place in its batch.
    pub(super) input: usize,
}

/// The halves of a batch, grouped by king bucket, because the weights of just one bucket fit the cache.
pub(super) fn halves(batch: &[Input]) -> Vec<Half<'_>> {
    let mut groups = vec![Vec::new(); KingBuckets::MOST];
    for (index, input) in batch.iter().enumerate() {
        for (side, rows) in input.rows.iter().enumerate() {
            let half =
                Half { rows: &rows[..input.men.into()], output_row: input.output_bucket() * 2 + side, input: index };
            groups[usize::from(rows[0]) / FEATURES].push(half);
        }
    }
    groups.concat()
}

impl Input {
    #[inline(always)]
    pub(super) fn output_bucket(&self) -> usize {
        nnue::output_bucket(self.men.into())
    }
}

impl Sample {
    pub(super) fn new(position: &Position, white_points: f32) -> Self {
        let (occupied, side, mut pieces) = (position.occupied(), position.side(), [0; 16]);
        for (index, piece) in occupied.into_iter().filter_map(|square| position.piece_on(square)).enumerate() {
            pieces[index / 2] |= (piece.index() as u8) << (index % 2 * 4);
        }
        let kings = Color::BOTH.map(|color| position.king(color));
        Self { occupied, pieces, kings, side, target: side.pick(white_points, 1.0 - white_points) }
    }

    pub(super) fn unpack(&self, king_buckets: &KingBuckets) -> Input {
        let views = [self.side, !self.side].map(|side| king_buckets.view(side, self.kings[side]));
        let mut input = Input { target: self.target, ..Input::default() };
        let mut pieces = u128::from_le_bytes(self.pieces);
        for square in self.occupied {
            let (feature, index) = (nnue::feature(pieces as usize & 15, square), usize::from(input.men) % 32);
            input.rows[0][index] = views[0].row(feature) as u16;
            input.rows[1][index] = views[1].row(feature) as u16;
            input.men += 1;
            pieces >>= 4;
        }
        input
    }
}

/// White's expected points at each searched position. Later searches thus deepen a shallow score for free.
fn targets(game: &PlayedGame) -> Vec<f32> {
    let (mut targets, mut outlook) = (vec![0.0; game.moves.len()], game.result());
    for (target, &(_, score)) in targets.iter_mut().zip(&game.moves).rev() {
        outlook = (1.0 - LOOK_AHEAD) * sigmoid(f32::from(score) / EVAL_SCALE as f32) + LOOK_AHEAD * outlook;
        *target = (1.0 - RESULT_WEIGHT) * outlook + RESULT_WEIGHT * game.result();
    }
    targets
}

/// The calm positions of a game: the search, not the network, deals with checks and captures.
fn samples_of(game: &PlayedGame) -> Result<Vec<Sample>, String> {
    let (targets, mut samples) = (targets(game), Vec::with_capacity(game.moves.len()));
    game.replay(|position, index| {
        if !position.is_check() && game.moves[index].0.is_quiet() {
            samples.push(Sample::new(position, targets[index]));
        }
    })?;
    Ok(samples)
}

/// Adds the samples of a games file, newest first, until there are `most`.
pub(super) fn load(path: &Path, samples: &mut Vec<Sample>, most: usize) -> Result<(), FileError> {
    let bytes = archive::read(path)?;
    for bodies in archive::split(&bytes).in_file(path)?.rchunks(1024) {
        if samples.len() >= most {
            break;
        }
        let games: Result<Vec<_>, _> = bodies.par_iter().map(|body| samples_of(&PlayedGame::decode(body)?)).collect();
        games.in_file(path)?.iter().for_each(|game| samples.extend_from_slice(game));
    }
    samples.truncate(most);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_look_ahead_and_belong_to_the_mover() {
        let start = Position::default();
        let first = start.parse_move("f3").unwrap();
        let moves = vec![(first, 0), (start.after(first).parse_move("e5").unwrap(), -30_000)];
        let game = PlayedGame { start: None, opening: Vec::new(), moves, winner: Some(Color::Black) };
        let samples = samples_of(&game).unwrap();
        assert!((samples[0].target - 0.9 * 0.3 * 0.5).abs() < 1e-6);
        assert!((samples[1].target - 1.0).abs() < 1e-6);
    }
}
