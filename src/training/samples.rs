//! Turning games into positions with targets.

use super::archive::{self, PlayedGame};
use crate::chess::{Bitboard, Color, Position, Role};
use crate::cpu::{featured, with_best_cpu};
use crate::files::{FileError, InFile};
use crate::nnue::{self, Board, EVAL_SCALE, FEATURES, KingBuckets, Traits};
use rayon::prelude::*;
use std::path::Path;

/// How much of a position's target comes from later positions, rather than from its own score.
const LOOK_AHEAD: f32 = 0.75;
/// One sample in this many is shown without its motifs, since the search often judges so.
const ROUGH_ODDS: u32 = 6;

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
    side: Color,
    /// The first and the last rank of the rooks that may castle.
    castling: [u8; 2],
    /// The mover's expected points.
    pub(super) target: f32,
}

/// One side's view of a sample.
#[derive(Clone, Copy)]
pub(super) struct Half {
    /// The sample's place in its batch.
    pub(super) sample: u32,
    men: u8,
    pub(super) is_waiting: bool,
    rows: [u16; 32],
}

impl Half {
    /// The active rows of input weights.
    #[inline(always)]
    pub(super) fn rows(&self) -> &[u16] {
        &self.rows[..self.men.into()]
    }

    #[inline(always)]
    pub(super) fn output_row(&self) -> usize {
        nnue::output_bucket(self.men.into()) * 2 + usize::from(self.is_waiting)
    }
}

/// Samples, unpacked for the network.
pub(super) struct Batch {
    pub(super) halves: Vec<Half>,
    /// By sample, as its mover sees them.
    pub(super) traits: Vec<Traits>,
}

impl Batch {
    /// The active rows of trait weights.
    #[inline(always)]
    pub(super) fn trait_rows(&self, half: &Half) -> impl Iterator<Item = u16> {
        let flip = u16::from(half.is_waiting);
        self.traits[half.sample as usize].iter().map(move |row| row ^ flip)
    }
}

/// Halves with the same king bucket and number of men go together, since they use the same weights.
pub(super) fn unpack(samples: &[Sample], king_buckets: &KingBuckets) -> Batch {
    let unpack = |(index, sample): (usize, &Sample)| {
        with_best_cpu!(|cpu| featured!(cpu, sample.unpack(index as u32, king_buckets)))
    };
    let (mut pairs, mut traits) = (Vec::new(), Vec::new());
    samples.par_iter().enumerate().with_min_len(512).map(unpack).unzip_into_vecs(&mut pairs, &mut traits);
    let halves = pairs.as_flattened();
    let group = |half: &Half| usize::from(half.rows[0]) / FEATURES * 64 + usize::from(half.men);
    let mut order: Vec<(u16, u32)> = halves.iter().zip(0..).map(|(half, index)| (group(half) as u16, index)).collect();
    order.par_sort_unstable_by_key(|&(group, _)| group);
    Batch { halves: order.par_iter().with_min_len(1024).map(|&(_, index)| halves[index as usize]).collect(), traits }
}

impl Sample {
    pub(super) fn new(position: &Position, white_points: f32) -> Self {
        let (occupied, side, mut pieces) = (position.occupied(), position.side(), [0; 16]);
        for (index, piece) in occupied.into_iter().filter_map(|square| position.piece_on(square)).enumerate() {
            pieces[index / 2] |= (piece.index() as u8) << (index % 2 * 4);
        }

        let [first_rank, .., last_rank] = position.castling_rooks().0.to_le_bytes();
        Self {
            occupied,
            pieces,
            side,
            castling: [first_rank, last_rank],
            target: side.pick(white_points, 1.0 - white_points),
        }
    }

    /// The fuller the board, the more of the game a misjudgement spoils.
    pub(super) fn importance(&self) -> f32 {
        (16 + self.occupied.count()) as f32 / 36.0
    }

    pub(super) fn output_bucket(&self) -> usize {
        nnue::output_bucket(self.occupied.count())
    }

    #[inline(always)]
    fn unpack(&self, sample: u32, king_buckets: &KingBuckets) -> ([Half; 2], Traits) {
        let (mut features, mut roles, mut colors) = ([0; 32], [Bitboard::EMPTY; 6], [Bitboard::EMPTY; 2]);
        for (index, square) in self.occupied.into_iter().enumerate() {
            let piece = usize::from(self.pieces[index / 2] >> (index % 2 * 4) & 15);
            features[index] = nnue::feature(piece, square);
            roles[piece / 2] |= square.bit();
            colors[piece % 2] |= square.bit();
        }
        let (men, mut traits) = (self.occupied.count() as u8, Traits::new());
        let castling = Bitboard(u64::from(self.castling[0]) | u64::from(self.castling[1]) << 56);
        let board = Board::survey(&roles, &colors, castling);
        board.list_sides(&mut traits);
        if sample % ROUGH_ODDS != ROUGH_ODDS - 1 {
            board.list_motifs(&mut traits);
        }
        traits.iter_mut().for_each(|row| *row ^= self.side.index() as u16);
        let mut halves = [false, true].map(|is_waiting| Half { sample, men, is_waiting, rows: features });
        for (half, side) in halves.iter_mut().zip([self.side, !self.side]) {
            let view = king_buckets.view(side, (roles[Role::King] & colors[side]).first());
            half.rows.iter_mut().for_each(|row| *row = view.row(*row) as u16);
        }
        (halves, traits)
    }
}

/// White's expected points at each searched position. Later searches thus deepen a shallow score for free.
/// In an unfinished game the last score stands for the result.
fn targets(game: &PlayedGame, result_weight: f32) -> Vec<f32> {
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

/// The calm positions of a game. Quiescence deals with checks and captures, but only the network can see a sacrifice.
fn samples_of(game: &PlayedGame, result_weight: f32) -> Result<Vec<Sample>, String> {
    let (targets, mut samples) = (targets(game, result_weight), Vec::with_capacity(game.moves.len()));
    game.replay(|position, index| {
        let mv = game.moves[index].0;
        if !position.is_check() && (mv.is_quiet() || !position.exchange_yields(mv, -Role::Pawn.value() / 2)) {
            samples.push(Sample::new(position, targets[index]));
        }
    })?;
    Ok(samples)
}

/// Adds the samples of a games file, newest first, until there are `most`.
pub(super) fn load(path: &Path, samples: &mut Vec<Sample>, most: usize, result_weight: f32) -> Result<(), FileError> {
    let bytes = archive::read(path)?;
    for bodies in archive::split(&bytes).in_file(path)?.rchunks(1024) {
        if samples.len() >= most {
            break;
        }
        let games: Result<Vec<_>, _> =
            bodies.par_iter().map(|body| samples_of(&PlayedGame::decode(body)?, result_weight)).collect();
        games.in_file(path)?.iter().for_each(|game| samples.extend_from_slice(game));
    }
    samples.truncate(most);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::archive::Outcome;
    use super::*;

    #[test]
    fn targets_look_ahead_and_belong_to_the_mover() {
        let start = Position::default();
        let first = start.parse_move("f3").unwrap();
        let moves = vec![(first, 0), (start.after(first).parse_move("e5").unwrap(), -30_000)];
        let game = PlayedGame { start: None, opening: Vec::new(), moves, outcome: Outcome::Won(Color::Black) };
        let samples = samples_of(&game, 0.1).unwrap();
        assert!((samples[0].target - 0.9 * 0.25 * 0.5).abs() < 1e-6);
        assert!((samples[1].target - 1.0).abs() < 1e-6);

        let unfinished = PlayedGame { moves: vec![(first, 400)], outcome: Outcome::Unfinished, ..game };
        assert!((samples_of(&unfinished, 0.1).unwrap()[0].target - sigmoid(1.0)).abs() < 1e-6);
    }
}
