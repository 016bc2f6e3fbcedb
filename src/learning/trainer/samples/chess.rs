//! Samples of chess.

use super::sample::{Label, Labelling, Sample, Targets, Unpacked};
use crate::cpu::Cpu;
use crate::eval::features::{Board, FeatureSet, Features};
use crate::eval::nnue::{self, Evaluator, Shape};
use crate::learning::data::played_game::PlayedGame;
use crate::rules::Kind;
use crate::rules::chess::{Bitboard, Color, Game, Position, Role, Square};

/// One sample in this many is shown without its tactical features, since the search often judges so.
const ROUGH_ODDS: usize = 6;

/// A position and its target, packed into 32 bytes.
#[derive(Clone, Copy)]
pub(crate) struct ChessSample {
    occupied: Bitboard,
    /// Four bits for each occupied square.
    pieces: [u8; 16],
    side: Color,
    /// The first and the last rank of the rooks that may castle.
    castling: [u8; 2],
    targets: Targets,
}

impl ChessSample {
    pub(crate) fn new(position: &Position, for_white: impl Into<Targets>) -> Self {
        let occupied = position.occupied();
        let side = position.side();
        let mut pieces = [0; 16];
        for (index, piece) in occupied.into_iter().filter_map(|square| position.piece_on(square)).enumerate() {
            pieces[index / 2] |= (piece.index() as u8) << (index % 2 * 4);
        }
        let [first_rank, .., last_rank] = position.castling_rooks().0.to_le_bytes();
        Self { occupied, pieces, side, castling: [first_rank, last_rank], targets: for_white.into().of(side) }
    }

    /// Each square with the index of its piece.
    #[inline(always)]
    fn placement(&self) -> impl Iterator<Item = (Square, usize)> {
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
    fn of_games(games: &[PlayedGame], kind: Kind, labelling: &Labelling) -> Result<Vec<Self>, String> {
        let mut samples = Vec::new();
        let mut teachers: Vec<_> = labelling.teachers().map(Evaluator::new).collect();
        for game in games {
            let targets = labelling.targets(game);
            game.replay(kind, |so_far: &Game, mv, index| {
                let position = so_far.position();
                if !position.is_check() && (mv.is_quiet() || !position.see_at_least(mv, -Role::Pawn.value() / 2)) {
                    let sign = position.side().pick(1, -1);
                    let opinions = teachers.iter_mut().map(|teacher| teacher.evaluate_afresh(position) * sign);
                    let played = || targets[index].with_result(game, position.occupied().count());
                    samples.push(Self::new(position, Targets::taught(opinions).unwrap_or_else(played)));
                }
            })?;
        }
        Ok(samples)
    }

    #[inline(always)]
    fn unpack(&self, cpu: impl Cpu, place: usize, _: usize, shape: &Shape) -> Unpacked<Self::Rows> {
        let mut inputs = [0; 32];
        let mut roles = [Bitboard::EMPTY; 6];
        let mut colors = [Bitboard::EMPTY; 2];
        for (index, (square, piece)) in self.placement().enumerate() {
            inputs[index] = nnue::input(piece, square);
            roles[piece / 2] |= square.bit();
            colors[piece % 2] |= square.bit();
        }
        let mut features = Features::new();
        if shape.feature_set > FeatureSet::None {
            let board = Board::survey(&roles, &colors, self.castling_rooks());
            board.list_sides(&mut features);
            if shape.feature_set == FeatureSet::Tactics && place % ROUGH_ODDS != ROUGH_ODDS - 1 {
                board.list_tactics(cpu, &mut features);
            }
            features.iter_mut().for_each(|row| *row ^= self.side.index() as u16);
        }
        let mut rows = [inputs; 2];
        for side in Color::BOTH {
            let orientation = shape.king_buckets.orientation(side, (roles[Role::King] & colors[side]).first());
            rows[side].iter_mut().for_each(|row| *row = orientation.row(*row) as u16);
        }
        let piece_count = self.occupied.count();
        let output_bucket = nnue::output_bucket(piece_count) as u8;
        Unpacked { rows, piece_count: piece_count as u8, mover: self.side, output_bucket, features }
    }

    fn label(&self) -> Label {
        // The fuller the board, the more of the game a misjudgement spoils.
        let piece_count = self.occupied.count();
        let [target, near_target] = self.targets.points();
        Label {
            target,
            near_target,
            importance: (16 + piece_count) as f32 / 36.0,
            output_bucket: nnue::output_bucket(piece_count),
            base: 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::nnue::Network;
    use crate::learning::data::played_game::Outcome;
    use crate::learning::recipe::Blend;
    use crate::learning::trainer::samples::sample::{points, sigmoid};
    use std::sync::Arc;

    fn samples_of(game: &PlayedGame, result_weight: f32) -> Result<Vec<ChessSample>, String> {
        ChessSample::of_games(
            std::slice::from_ref(game),
            Kind::Chess,
            &Labelling::Games(Blend { result_weight, ..Blend::YOUNG }),
        )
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
    fn several_teachers_give_the_mean_of_their_scores() {
        let start: Position = "4k3/8/8/8/8/8/PP6/1N2K3 b - -".parse().unwrap();
        let moves = vec![(start.parse_move("Kd7").unwrap().bits(), 0)];
        let game = PlayedGame { start: Some(start.to_string()), opening: Vec::new(), moves, outcome: Outcome::Drawn };
        let (expert, blank) = (Network::embedded(), Arc::new(Network::zeroed(Shape::least(Kind::Chess))));
        let score = Evaluator::new(expert.clone()).evaluate_afresh(&start);
        let samples = ChessSample::of_games(&[game], Kind::Chess, &Labelling::Teachers(vec![expert, blank])).unwrap();
        assert!(score < -300 && (samples[0].label().target - points(score / 2)).abs() < 1e-3);
    }

    #[test]
    fn the_result_counts_in_an_ending_but_not_for_the_error_model() {
        let start: Position = "R7/6k1/P4r2/8/8/8/8/6K1 w - -".parse().unwrap();
        let mut game = Game::new(start.clone());
        let mut play = |text| {
            let mv = game.position().parse_move(text).unwrap();
            game.push(mv);
            (mv.bits(), 400)
        };
        let moves = ["Kg2", "Rb6", "Kg3", "Rc6", "Kg2", "Rf6", "Kg3", "Rb6"].map(&mut play).to_vec();
        let game = PlayedGame { start: Some(start.to_string()), opening: Vec::new(), moves, outcome: Outcome::Drawn };
        let label = samples_of(&game, 0.0).unwrap()[0].label();
        assert!(label.target < 0.6 && label.near_target > 0.72, "{} {}", label.target, label.near_target);
    }

    #[test]
    fn targets_look_ahead_and_belong_to_the_mover() {
        let start = Position::default();
        let first = start.parse_move("f3").unwrap();
        let moves = vec![(first.bits(), 0), (start.after(first).parse_move("e5").unwrap().bits(), -30_000)];
        let game = PlayedGame { start: None, opening: Vec::new(), moves, outcome: Outcome::Won(Color::Black) };
        let samples = samples_of(&game, 0.1).unwrap();
        assert!((samples[0].label().target - 0.9 * 0.25 * 0.5).abs() < 1e-4);
        assert!((samples[1].label().target - 1.0).abs() < 1e-4);

        let near = Blend { look_ahead: 0.3, result_weight: 0.0 };
        let samples = ChessSample::of_games(std::slice::from_ref(&game), Kind::Chess, &Labelling::Games(near)).unwrap();
        assert!((samples[0].label().target - 0.7 * 0.5).abs() < 1e-4);

        let unfinished = PlayedGame { moves: vec![(first.bits(), 400)], outcome: Outcome::Unfinished, ..game };
        assert!((samples_of(&unfinished, 0.1).unwrap()[0].label().target - sigmoid(1.0)).abs() < 1e-4);
    }
}
