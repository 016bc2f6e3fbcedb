//! Turning games into positions with targets.

use super::games_file::{self, PlayedGame};
use crate::chess::{Bitboard, Color, Position, Role, Square};
use crate::files::{FileError, InFile};
use crate::nnue::{self, EVAL_SCALE};
use rayon::prelude::*;
use std::path::Path;

/// How much of a position's target comes from later positions, rather than from its own score.
const LOOK_AHEAD: f32 = 0.75;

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
    pub(super) side: Color,
    /// The first and the last rank of the rooks that may castle.
    castling: [u8; 2],
    /// The mover's expected points.
    pub(super) target: f32,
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

    /// Each square with the index of its piece.
    #[inline(always)]
    pub(super) fn men(&self) -> impl Iterator<Item = (Square, usize)> {
        let piece = |index: usize| usize::from(self.pieces[index / 2] >> (index % 2 * 4) & 15);
        self.occupied.into_iter().enumerate().map(move |(index, square)| (square, piece(index)))
    }

    #[inline(always)]
    pub(super) fn castling_rooks(&self) -> Bitboard {
        Bitboard(u64::from(self.castling[0]) | u64::from(self.castling[1]) << 56)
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
        if !position.is_check() && (mv.is_quiet() || !position.see_at_least(mv, -Role::Pawn.value() / 2)) {
            samples.push(Sample::new(position, targets[index]));
        }
    })?;
    Ok(samples)
}

/// Adds the samples of a games file, newest first, until there are `most`.
pub(super) fn load(path: &Path, samples: &mut Vec<Sample>, most: usize, result_weight: f32) -> Result<(), FileError> {
    let bytes = games_file::read(path)?;
    for bodies in games_file::split(&bytes).in_file(path)?.rchunks(1024) {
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
    use super::games_file::Outcome;
    use super::*;

    #[test]
    fn only_a_sacrifice_is_kept_among_captures() {
        let start: Position = "6k1/7p/8/1p6/8/3B4/8/6K1 w - -".parse().unwrap();
        let kept = |text: &str| {
            let moves = vec![(start.parse_move(text).unwrap(), 0)];
            let game = PlayedGame { start: Some(start.clone()), opening: Vec::new(), moves, outcome: Outcome::Drawn };
            samples_of(&game, 0.0).unwrap().len()
        };
        assert_eq!(["Be4", "Bxh7", "Bxb5"].map(kept), [1, 1, 0]);
    }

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
