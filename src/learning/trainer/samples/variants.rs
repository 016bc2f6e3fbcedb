//! Samples of the other games.

use super::sample::{Label, Labelling, Sample, Targets, Unpacked};
use crate::cpu::Cpu;
use crate::eval::features::{FeatureSet, Features, variant_features};
use crate::eval::hand_made::Placement;
use crate::eval::nnue::{EVAL_SCALE, Shape, VariantEvaluator, VariantInputs};
use crate::learning::data::played_game::PlayedGame;
use crate::rules::Kind;
use crate::rules::chess::Color;
use crate::rules::variants::{Board, Cells, Game, Piece};

const MOST_PIECES: usize = 64;

/// A position and its target, packed into 64 bytes.
#[derive(Clone, Copy)]
pub(crate) struct VariantSample {
    occupied: Cells,
    /// Four bits for each occupied cell.
    pieces: [u8; MOST_PIECES / 2],
    side: Color,
    output_bucket: u8,
    /// The mover's hand-made score.
    base: i16,
    targets: Targets,
}

impl VariantSample {
    pub(crate) fn new(board: &Board, placement: &Placement, for_white: impl Into<Targets>) -> Self {
        let occupied = board.occupied();
        let mut pieces = [0; MOST_PIECES / 2];
        for (index, piece) in occupied.filter_map(|cell| board.at(cell)).enumerate() {
            pieces[index / 2] |= (piece.index() as u8) << (index % 2 * 4);
        }
        Self {
            occupied,
            pieces,
            side: board.side,
            output_bucket: VariantInputs(board.variant).output_bucket(occupied.len()) as u8,
            base: board.evaluate(placement, None).0 as i16,
            targets: for_white.into().of(board.side),
        }
    }
}

impl Sample for VariantSample {
    type Rows = [u16; MOST_PIECES];

    fn of_games(games: &[PlayedGame], kind: Kind, labelling: &Labelling) -> Result<Vec<Self>, String> {
        let Kind::Variant(variant) = kind else { return Err("chess has samples of its own".into()) };
        let placement = Placement::new(variant);
        let mut samples = Vec::new();
        let mut teachers: Vec<_> = labelling.teachers().map(VariantEvaluator::new).collect();
        for game in games {
            let targets = labelling.targets(game);
            game.replay(kind, |Game { board, .. }: &Game, mv, index| {
                if board.is_quiet(mv) && !board.is_check() {
                    let opinions = teachers
                        .iter_mut()
                        .map(|teacher| board.evaluate(&placement, Some(teacher)).0 * board.side.pick(1, -1));
                    let played = || targets[index].with_result(game, board.occupied().len());
                    samples.push(Self::new(board, &placement, Targets::taught(opinions).unwrap_or_else(played)));
                }
            })?;
        }
        Ok(samples)
    }

    /// Every other run is mirrored, since the two wings obey the same rules but for castling.
    #[inline(always)]
    fn unpack(&self, _: impl Cpu, _: usize, run: usize, shape: &Shape) -> Unpacked<Self::Rows> {
        let Kind::Variant(variant) = shape.game else { unreachable!("only another game has these samples") };
        let mut rows = [[0; MOST_PIECES]; 2];
        let mut board = Board::empty(variant);
        for (index, cell) in self.occupied.enumerate() {
            let (file, rank) = variant.place(cell, Color::White);
            let file = if run.is_multiple_of(2) { file } else { variant.rules.shape.files - 1 - file };
            let cell = variant.cell((file, rank), Color::White);
            let code = self.pieces[index / 2] >> (index % 2 * 4);
            let piece = Piece::new(Color::BOTH[usize::from(code >> 3 & 1)], code & 7);
            board.put(piece, cell);
            for side in Color::BOTH {
                rows[side][index] = VariantInputs(variant).row(side, piece.index(), cell) as u16;
            }
        }
        let mut features = Features::new();
        if shape.feature_set > FeatureSet::None {
            let mut armies = Default::default();
            board.survey(&mut armies);
            features = variant_features(&board, &armies);
            features.iter_mut().for_each(|row| *row ^= self.side as u16);
        }
        Unpacked {
            rows,
            piece_count: self.occupied.len() as u8,
            mover: self.side,
            output_bucket: self.output_bucket,
            features,
        }
    }

    fn label(&self) -> Label {
        let base = f32::from(self.base) / EVAL_SCALE as f32;
        let [target, near_target] = self.targets.points();
        Label { target, near_target, importance: 1.0, output_bucket: self.output_bucket.into(), base }
    }
}
