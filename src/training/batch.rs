//! Samples, unpacked into the rows of weights that they use.

use super::samples::Sample;
use crate::chess::{Bitboard, Role};
use crate::cpu::{featured, with_best_cpu};
use crate::nnue::{self, Board, FEATURES, KingBuckets, TraitSet, Traits};
use rayon::prelude::*;

/// One sample in this many is shown without its motifs, since the search often judges so.
const ROUGH_ODDS: u32 = 6;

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

pub(super) struct Batch {
    /// Those with the same king bucket and number of men lie together, since they use the same weights.
    pub(super) halves: Vec<Half>,
    /// By sample, as its mover sees them.
    pub(super) traits: Vec<Traits>,
}

impl Batch {
    pub(super) fn new(samples: &[Sample], king_buckets: &KingBuckets, trait_set: TraitSet) -> Self {
        let unpack = |(place, sample): (usize, &Sample)| {
            with_best_cpu!(|cpu| featured!(cpu, unpack(sample, place as u32, king_buckets, trait_set)))
        };
        let (mut pairs, mut traits) = (Vec::new(), Vec::new());
        samples.par_iter().enumerate().with_min_len(512).map(unpack).unzip_into_vecs(&mut pairs, &mut traits);
        let halves = pairs.as_flattened();
        let group = |half: &Half| usize::from(half.rows[0]) / FEATURES * 64 + usize::from(half.men);
        let mut order: Vec<(u16, u32)> =
            halves.iter().zip(0..).map(|(half, index)| (group(half) as u16, index)).collect();
        order.par_sort_unstable_by_key(|&(group, _)| group);
        Self { halves: order.par_iter().with_min_len(1024).map(|&(_, index)| halves[index as usize]).collect(), traits }
    }

    /// The active rows of trait weights.
    #[inline(always)]
    pub(super) fn trait_rows(&self, half: &Half) -> impl Iterator<Item = u16> {
        let flip = u16::from(half.is_waiting);
        self.traits[half.sample as usize].iter().map(move |row| row ^ flip)
    }
}

#[inline(always)]
fn unpack(sample: &Sample, place: u32, king_buckets: &KingBuckets, trait_set: TraitSet) -> ([Half; 2], Traits) {
    let (mut features, mut roles, mut colors) = ([0; 32], [Bitboard::EMPTY; 6], [Bitboard::EMPTY; 2]);
    for (index, (square, piece)) in sample.men().enumerate() {
        features[index] = nnue::feature(piece, square);
        roles[piece / 2] |= square.bit();
        colors[piece % 2] |= square.bit();
    }
    let (board, mut traits) = (Board::survey(&roles, &colors, sample.castling_rooks()), Traits::new());
    board.list_sides(&mut traits);
    if trait_set == TraitSet::Motifs && place % ROUGH_ODDS != ROUGH_ODDS - 1 {
        board.list_motifs(&mut traits);
    }
    traits.iter_mut().for_each(|row| *row ^= sample.side.index() as u16);

    let men = (colors[0] | colors[1]).count() as u8;
    let mut halves = [false, true].map(|is_waiting| Half { sample: place, men, is_waiting, rows: features });
    for (half, side) in halves.iter_mut().zip([sample.side, !sample.side]) {
        let perspective = king_buckets.perspective(side, (roles[Role::King] & colors[side]).first());
        half.rows.iter_mut().for_each(|row| *row = perspective.row(*row) as u16);
    }
    (halves, traits)
}
