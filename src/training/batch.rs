//! Samples, unpacked into the rows of weights that they use.

use super::model::Shape;
use super::samples::Sample;
use crate::cpu::{featured, with_best_cpu};
use crate::nnue::{FEATURES, Traits};
use rayon::prelude::*;

/// One side's view of a sample.
#[derive(Clone, Copy)]
pub(super) struct Half<R> {
    /// The sample's place in its batch.
    pub(super) sample: u32,
    pub(super) men: u8,
    pub(super) output_bucket: u8,
    pub(super) is_waiting: bool,
    pub(super) rows: R,
}

impl<R: AsRef<[u16]>> Half<R> {
    /// The active rows of input weights.
    #[inline(always)]
    pub(super) fn rows(&self) -> &[u16] {
        &self.rows.as_ref()[..self.men.into()]
    }

    #[inline(always)]
    pub(super) fn output_row(&self) -> usize {
        usize::from(self.output_bucket) * 2 + usize::from(self.is_waiting)
    }
}

pub(super) struct Batch<S: Sample> {
    /// Those with the same king bucket and number of men lie together, since they use the same weights.
    pub(super) halves: Vec<Half<S::Rows>>,
    /// By sample, as its mover sees them.
    pub(super) traits: Vec<Traits>,
}

impl<S: Sample> Batch<S> {
    pub(super) fn new(samples: &[S], shape: &Shape) -> Self {
        let unpack =
            |(place, sample): (usize, &S)| with_best_cpu!(|cpu| featured!(cpu, sample.unpack(place as u32, shape)));
        let (mut pairs, mut traits) = (Vec::new(), Vec::new());
        samples.par_iter().enumerate().with_min_len(512).map(unpack).unzip_into_vecs(&mut pairs, &mut traits);
        let halves = pairs.as_flattened();
        let group = |half: &Half<S::Rows>| usize::from(half.rows()[0]) / FEATURES * 64 + usize::from(half.men);
        let mut order: Vec<(u16, u32)> =
            halves.iter().zip(0..).map(|(half, index)| (group(half) as u16, index)).collect();
        order.par_sort_unstable_by_key(|&(group, _)| group);
        Self { halves: order.par_iter().with_min_len(1024).map(|&(_, index)| halves[index as usize]).collect(), traits }
    }

    /// The active rows of trait weights.
    #[inline(always)]
    pub(super) fn trait_rows(&self, half: &Half<S::Rows>) -> impl Iterator<Item = u16> {
        let flip = u16::from(half.is_waiting);
        self.traits[half.sample as usize].iter().map(move |row| row ^ flip)
    }
}
