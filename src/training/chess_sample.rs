//! Samples of chess.

use super::batch::Half;
use super::model::Shape;
use super::played_game::PlayedGame;
use super::samples::{Blend, Label, Sample, targets};
use crate::chess::{Bitboard, Color, Game, Position, Role, Square};
use crate::family::Kind;
use crate::nnue::{self, Board, TraitSet, Traits};

/// One sample in this many is shown without its motifs, since the search often judges so.
const ROUGH_ODDS: u32 = 6;

/// A position and its target, packed into 32 bytes.
#[derive(Clone, Copy)]
pub(super) struct ChessSample {
    occupied: Bitboard,
    /// Four bits for each occupied square.
    pieces: [u8; 16],
    side: Color,
    /// The first and the last rank of the rooks that may castle.
    castling: [u8; 2],
    /// The mover's expected points.
    target: f32,
}

impl ChessSample {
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

    /// Each square with the index of its piece.
    #[inline(always)]
    fn men(&self) -> impl Iterator<Item = (Square, usize)> {
        let piece = |index: usize| usize::from(self.pieces[index / 2] >> (index % 2 * 4) & 15);
        self.occupied.into_iter().enumerate().map(move |(index, square)| (square, piece(index)))
    }

    #[inline(always)]
    fn castling_rooks(&self) -> Bitboard {
        Bitboard(u64::from(self.castling[0]) | u64::from(self.castling[1]) << 56)
    }
}

impl Sample for ChessSample {
    type Rows = [u16; 32];

    /// Quiescence deals with checks and captures, but only the network can see a sacrifice.
    fn of_games(games: &[PlayedGame], kind: Kind, blend: Blend) -> Result<Vec<Self>, String> {
        let mut samples = Vec::new();
        for game in games {
            let targets = targets(game, blend);
            game.replay(kind, |so_far: &Game, mv, index| {
                let position = so_far.position();
                if !position.is_check() && (mv.is_quiet() || !position.see_at_least(mv, -Role::Pawn.value() / 2)) {
                    samples.push(Self::new(position, targets[index]));
                }
            })?;
        }
        Ok(samples)
    }

    #[inline(always)]
    fn unpack(&self, place: u32, shape: &Shape) -> ([Half<Self::Rows>; 2], Traits) {
        let (mut features, mut roles, mut colors) = ([0; 32], [Bitboard::EMPTY; 6], [Bitboard::EMPTY; 2]);
        for (index, (square, piece)) in self.men().enumerate() {
            features[index] = nnue::feature(piece, square);
            roles[piece / 2] |= square.bit();
            colors[piece % 2] |= square.bit();
        }
        let (board, mut traits) = (Board::survey(&roles, &colors, self.castling_rooks()), Traits::new());
        board.list_sides(&mut traits);
        if shape.trait_set == TraitSet::Motifs && place % ROUGH_ODDS != ROUGH_ODDS - 1 {
            board.list_motifs(&mut traits);
        }
        traits.iter_mut().for_each(|row| *row ^= self.side.index() as u16);

        let men = (colors[0] | colors[1]).count() as u8;
        let output_bucket = nnue::output_bucket(men.into()) as u8;
        let mut halves =
            [false, true].map(|is_waiting| Half { sample: place, men, output_bucket, is_waiting, rows: features });
        for (half, side) in halves.iter_mut().zip([self.side, !self.side]) {
            let perspective = shape.king_buckets.perspective(side, (roles[Role::King] & colors[side]).first());
            half.rows.iter_mut().for_each(|row| *row = perspective.row(*row) as u16);
        }
        (halves, traits)
    }

    fn label(&self) -> Label {
        // The fuller the board, the more of the game a misjudgement spoils.
        let (men, target) = (self.occupied.count(), self.target);
        Label { target, importance: (16 + men) as f32 / 36.0, output_bucket: nnue::output_bucket(men), base: 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::super::played_game::Outcome;
    use super::super::samples::sigmoid;
    use super::*;

    fn samples_of(game: &PlayedGame, result_weight: f32) -> Result<Vec<ChessSample>, String> {
        ChessSample::of_games(std::slice::from_ref(game), Kind::Chess, Blend { result_weight, ..Blend::FAR })
    }

    #[test]
    fn only_a_sacrifice_is_kept_among_captures() {
        let start: Position = "6k1/7p/8/1p6/8/3B4/8/6K1 w - -".parse().unwrap();
        let kept = |text: &str| {
            let moves = vec![(start.parse_move(text).unwrap().bits(), 0)];
            let game =
                PlayedGame { start: Some(start.to_string()), opening: Vec::new(), moves, outcome: Outcome::Drawn };
            samples_of(&game, 0.0).unwrap().len()
        };
        assert_eq!(["Be4", "Bxh7", "Bxb5"].map(kept), [1, 1, 0]);
    }

    #[test]
    fn targets_look_ahead_and_belong_to_the_mover() {
        let start = Position::default();
        let first = start.parse_move("f3").unwrap();
        let moves = vec![(first.bits(), 0), (start.after(first).parse_move("e5").unwrap().bits(), -30_000)];
        let game = PlayedGame { start: None, opening: Vec::new(), moves, outcome: Outcome::Won(Color::Black) };
        let samples = samples_of(&game, 0.1).unwrap();
        assert!((samples[0].target - 0.9 * 0.25 * 0.5).abs() < 1e-6);
        assert!((samples[1].target - 1.0).abs() < 1e-6);

        let near = Blend { look_ahead: 0.3, result_weight: 0.0 };
        let samples = ChessSample::of_games(std::slice::from_ref(&game), Kind::Chess, near).unwrap();
        assert!((samples[0].target - 0.7 * 0.5).abs() < 1e-6);

        let unfinished = PlayedGame { moves: vec![(first.bits(), 400)], outcome: Outcome::Unfinished, ..game };
        assert!((samples_of(&unfinished, 0.1).unwrap()[0].target - sigmoid(1.0)).abs() < 1e-6);
    }
}
