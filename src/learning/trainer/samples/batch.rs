//! Samples, unpacked into the rows of weights that they use.

use super::sample::{Perspective, Sample};
use crate::cpu::{featured, with_best_cpu};
use crate::eval::features::Features;
use crate::eval::nnue::INPUTS;
use crate::learning::recipe::Shape;
use rayon::prelude::*;

pub(crate) struct Batch<S: Sample> {
    /// Those with the same king bucket and number of pieces lie together, since they use the same weights.
    pub(crate) perspectives: Vec<Perspective<S::Rows>>,
    /// By sample, as its mover sees them.
    pub(crate) features: Vec<Features>,
}

impl<S: Sample> Batch<S> {
    pub(crate) fn new(samples: &[S], shape: &Shape) -> Self {
        let unpack =
            |(place, sample): (usize, &S)| with_best_cpu!(|cpu| featured!(cpu, sample.unpack(place as u32, shape)));
        let mut pairs = Vec::new();
        let mut features = Vec::new();
        samples.par_iter().enumerate().with_min_len(512).map(unpack).unzip_into_vecs(&mut pairs, &mut features);
        let perspectives = pairs.as_flattened();
        let group = |perspective: &Perspective<S::Rows>| {
            usize::from(perspective.rows()[0]) / INPUTS * 64 + usize::from(perspective.piece_count)
        };
        let mut order: Vec<(u16, u32)> =
            perspectives.iter().zip(0..).map(|(perspective, index)| (group(perspective) as u16, index)).collect();
        order.par_sort_unstable_by_key(|&(group, _)| group);
        Self {
            perspectives: order.par_iter().with_min_len(1024).map(|&(_, index)| perspectives[index as usize]).collect(),
            features,
        }
    }

    /// The active rows of feature weights.
    #[inline(always)]
    pub(crate) fn feature_rows(&self, perspective: &Perspective<S::Rows>) -> impl Iterator<Item = u16> {
        let flip = u16::from(perspective.is_waiting);
        self.features[perspective.sample as usize].iter().map(move |row| row ^ flip)
    }
}
