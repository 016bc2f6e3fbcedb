//! Samples, unpacked into the rows of weights that they use.
//!
//! Positions that follow each other in a game differ by two or three inputs. So where a batch has runs of them, each
//! side's views of a run form a chain, in which a view lists only what has changed since the one before.

use super::sample::{Sample, Unpacked};
use crate::cpu::{Cpu, featured, with_best_cpu};
use crate::eval::features::Features;
use crate::eval::nnue::Shape;
use crate::rules::chess::Color;
use rayon::prelude::*;
use std::ops::Range;

/// About how many samples one thread unpacks at a time.
const PART: usize = 512;

/// One side's view of a sample.
#[derive(Clone, Copy)]
pub(crate) struct Perspective {
    /// The sample's place in its batch.
    pub(crate) sample: u32,
    /// Where its rows begin: those that it adds, and then those that it removes.
    start: u32,
    added: u8,
    removed: u8,
    /// Twice the output bucket, and one more for the side that is not to move.
    pub(crate) output_row: u8,
    /// Whether it begins a chain, and so adds all its rows to the bias.
    pub(crate) is_fresh: bool,
}

pub(crate) struct Batch {
    pub(crate) perspectives: Vec<Perspective>,
    rows: Vec<u16>,
    /// By sample, as its mover sees them.
    pub(crate) features: Vec<Features>,
}

impl Batch {
    /// Each `run_length` samples are likely to follow each other in a game.
    pub(crate) fn new<S: Sample>(samples: &[S], shape: &Shape, run_length: usize) -> Self {
        let size = PART.next_multiple_of(run_length);
        let unpack = |(part, samples): (usize, &[S])| {
            with_best_cpu!(|cpu| featured!(cpu, Self::part(cpu, samples, part * size, shape, run_length)))
        };
        let parts: Vec<Self> = samples.par_chunks(size).enumerate().map(unpack).collect();
        // Chains of one king bucket use the same weights, and those of one size take the same turns.
        let mut chains: Vec<(u16, &Self, &[Perspective])> = Vec::new();
        let input_count = shape.input_count();
        for part in &parts {
            for chain in part.perspectives.chunk_by(|_, next| !next.is_fresh) {
                let bucket = usize::from(part.rows[chain[0].start as usize]) / input_count;
                chains.push((bucket as u16 * 256 + u16::from(chain[0].added), part, chain));
            }
        }
        chains.sort_by_key(|chain| chain.0);
        let mut batch = Self::with_room(samples.len(), parts.iter().map(|part| part.rows.len()).sum());
        for (_, part, chain) in chains {
            let rows = chain[0].range().start..chain[chain.len() - 1].range().end;
            let shift = (batch.rows.len() as u32).wrapping_sub(chain[0].start);
            batch
                .perspectives
                .extend(chain.iter().map(|&view| Perspective { start: view.start.wrapping_add(shift), ..view }));
            batch.rows.extend(&part.rows[rows]);
        }
        parts.into_iter().for_each(|part| batch.features.extend(part.features));
        batch
    }

    fn with_room(samples: usize, rows: usize) -> Self {
        Self {
            perspectives: Vec::with_capacity(2 * samples),
            rows: Vec::with_capacity(rows),
            features: Vec::with_capacity(samples),
        }
    }

    #[inline(always)]
    fn part<S: Sample>(cpu: impl Cpu, samples: &[S], first: usize, shape: &Shape, run_length: usize) -> Self {
        let mut part = Self::with_room(samples.len(), 64 * samples.len());
        let mut run: Vec<Unpacked<S::Rows>> = Vec::new();
        // By row, the number of the last view that had it. Views count from 2, so that 0 is none before.
        let mut last_seen = vec![0u16; shape.input_count() * shape.king_buckets.count()];
        for (first, samples) in (first..).step_by(run_length).zip(samples.chunks(run_length)) {
            for (place, sample) in (first..).zip(samples) {
                run.push(sample.unpack(cpu, place, first / run_length, shape));
            }
            for side in Color::BOTH {
                let mut before: &[u16] = &[];
                for (place, sample) in (first..).zip(&run) {
                    let output_row = 2 * sample.output_bucket + u8::from(side != sample.mover);
                    part.push(place, output_row, before, sample.rows(side), &mut last_seen);
                    before = sample.rows(side);
                }
            }
            part.features.extend(run.drain(..).map(|sample| sample.features));
        }
        part
    }

    #[inline(always)]
    fn push(&mut self, place: usize, output_row: u8, before: &[u16], rows: &[u16], last_seen: &mut [u16]) {
        let number = self.perspectives.len() as u16 + 2;
        let start = self.rows.len();
        for &row in rows {
            if std::mem::replace(&mut last_seen[usize::from(row)], number) != number - 1 || before.is_empty() {
                self.rows.push(row);
            }
        }
        let mut added = self.rows.len() - start;
        self.rows.extend(before.iter().filter(|&&row| last_seen[usize::from(row)] != number));
        // A new game, or a king that has changed its bucket.
        let is_fresh = self.rows.len() - start >= rows.len();
        if is_fresh && !before.is_empty() {
            self.rows.truncate(start);
            self.rows.extend(rows);
            added = rows.len();
        }
        let removed = (self.rows.len() - start - added) as u8;
        self.perspectives.push(Perspective {
            sample: place as u32,
            start: start as u32,
            added: added as u8,
            removed,
            output_row,
            is_fresh,
        });
    }

    /// The rows of input weights that a view adds, and those that it removes.
    #[inline(always)]
    pub(crate) fn changes(&self, perspective: &Perspective) -> (&[u16], &[u16]) {
        self.rows[perspective.range()].split_at(perspective.added.into())
    }

    /// The active rows of feature weights.
    #[inline(always)]
    pub(crate) fn feature_rows(&self, perspective: &Perspective) -> impl Iterator<Item = u16> {
        let flip = u16::from(perspective.output_row % 2);
        self.features[perspective.sample as usize].iter().map(move |row| row ^ flip)
    }
}

impl Perspective {
    #[inline(always)]
    fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.added) + usize::from(self.removed)
    }
}
