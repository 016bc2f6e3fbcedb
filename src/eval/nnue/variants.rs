//! Networks for the other games. Their inputs follow from a game's board and pieces, and their output is added to the
//! hand-made evaluation, so that a network of zeros plays as that does and has only its errors to learn.

use super::head::{Head, Products, Readout, Squares};
use super::inputs::OUTPUT_BUCKETS;
use super::network::Network;
use crate::cpu::{Block, Cpu, featured};
use crate::eval::Uncertainty;
use crate::eval::features::{FeatureSet, variant_features};
use crate::rules::chess::Color;
use crate::rules::variants::{Army, Board, Cell, MOST_CELLS, Variant};
use std::sync::Arc;

/// How a game's positions become rows of input weights.
#[derive(Clone, Copy)]
pub(crate) struct VariantInputs(pub(crate) &'static Variant);

impl VariantInputs {
    fn cells(self) -> usize {
        usize::from(self.0.rules.shape.files * self.0.rules.shape.ranks)
    }

    /// Where the sides play by different rules, each orientation has rows of its own.
    pub(crate) fn count(self) -> usize {
        (1 + usize::from(self.0.rules.white_moves_twice)) * 2 * self.0.rules.piece_types.len() * self.cells()
    }

    /// The row for a piece, given by [`Piece::index`](crate::rules::variants::Piece::index), as `side` sees it.
    #[inline(always)]
    pub(crate) fn row(self, side: Color, piece_index: usize, cell: Cell) -> usize {
        let variant = self.0;
        let is_enemy = piece_index / 8 != side.index();
        let army = usize::from(is_enemy) + 2 * usize::from(variant.rules.white_moves_twice && side == Color::Black);
        let seen = variant.cell(variant.place(cell, side), Color::White);
        (army * variant.rules.piece_types.len() + piece_index % 8) * self.cells() + usize::from(seen)
    }

    /// The output weights to use with this many pieces on the board.
    #[inline(always)]
    pub(crate) fn output_bucket(self, pieces: usize) -> usize {
        (pieces.saturating_sub(1) * OUTPUT_BUCKETS / self.0.pieces_at_start).min(OUTPUT_BUCKETS - 1)
    }
}

/// Keeps the accumulators of the last position that it saw. The next one of a search differs by only a few pieces.
pub(crate) struct VariantEvaluator {
    pub(crate) network: Arc<Network>,
    codes: [u8; MOST_CELLS],
    /// By side and block.
    accumulators: [Vec<Block>; 2],
}

impl VariantEvaluator {
    pub(crate) fn new(network: Arc<Network>) -> Self {
        network.packed_features();
        Self { accumulators: [(); 2].map(|()| network.input_biases.clone()), codes: [0; MOST_CELLS], network }
    }

    /// What to add to the mover's hand-made score, and how far to trust the sum.
    #[inline(always)]
    pub(crate) fn correction(&mut self, cpu: impl Cpu, board: &Board, armies: &[Army; 2]) -> (i32, Uncertainty) {
        self.update(board);
        match self.network.layers {
            None => self.judge::<Squares>(cpu, board, armies),
            Some(_) => featured!(cpu, self.judge::<Products>(cpu, board, armies)),
        }
    }

    #[inline(always)]
    fn judge<'a, R: Readout<'a>>(&'a self, cpu: impl Cpu, board: &Board, armies: &[Army; 2]) -> (i32, Uncertainty) {
        let us = board.side;
        let bucket = VariantInputs(board.variant).output_bucket(board.occupied().len());
        let mut head =
            Head::<R>::new(cpu, &self.network, us, bucket, [&self.accumulators[us], &self.accumulators[!us]]);
        if self.network.feature_set != FeatureSet::None {
            head.add_features(cpu, &variant_features(board, armies));
        }
        head.output(cpu)
    }

    #[inline(always)]
    fn update(&mut self, board: &Board) {
        let codes = board.codes();
        let old_codes = std::mem::replace(&mut self.codes, codes);
        for (word, (old, new)) in old_codes.as_chunks::<8>().0.iter().zip(codes.as_chunks::<8>().0).enumerate() {
            let mut changes = u64::from_le_bytes(*old) ^ u64::from_le_bytes(*new);
            while changes != 0 {
                let byte = changes.trailing_zeros() as usize / 8;
                changes &= !(0xFF << (8 * byte));
                self.apply(board, old[byte], word * 8 + byte, Block::minus);
                self.apply(board, new[byte], word * 8 + byte, Block::plus);
            }
        }
    }

    #[inline(always)]
    fn apply(&mut self, board: &Board, code: u8, cell: usize, operation: impl Fn(Block, &Block) -> Block) {
        for side in Color::BOTH.into_iter().filter(|_| code != 0) {
            let row = self.network.row(VariantInputs(board.variant).row(side, usize::from(code % 16), cell as Cell));
            for (sum, weights) in self.accumulators[side].iter_mut().zip(row) {
                *sum = operation(*sum, weights);
            }
        }
    }
}
