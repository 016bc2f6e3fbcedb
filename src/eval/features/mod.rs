//! What a player sees at a glance and a shallow network is slow to learn: threats, pins, king safety, passed pawns.
//!
//! A feature is a handful of small counts, which together choose one row of weights. Those of the [`sides`] are always
//! there, and the [`tactics`] come and go with the pieces and lines that are in play. No feature has a value of its own: the
//! network learns them all. Stored networks depend on every detail, so a new feature takes new rows at the end.
//! The features of [`moves`] serve the policy.

mod army;
mod digits;
mod lines;
mod moves;
mod pairs;
mod pieces;
mod sides;
mod tactics;
#[cfg(test)]
mod tests;
mod variants;

pub(crate) use army::Board;
pub(crate) use moves::{MOVE_FEATURES, Mover, Outlook};
pub(crate) use variants::variant_features;

use crate::cpu::{Cpu, Vector};
use crate::rules::chess::Color;
use arrayvec::ArrayVec;
use digits::Feature;
use std::ops::Range;

pub(crate) const FEATURE_ROWS: usize = FeatureSet::Tactics.rows();

/// The rows that a position chooses, as White sees it. Black sees the other row of each pair.
pub(crate) type Features = ArrayVec<u16, 94>;

/// Receives such rows, as they are found.
pub(crate) trait Rows {
    /// Only the first `count` have a meaning. It is quicker to copy the rest too.
    fn note(&mut self, rows: &[u16], count: usize);
}

impl Rows for Features {
    #[inline(always)]
    fn note(&mut self, rows: &[u16], count: usize) {
        let len = self.len() + count;
        if self.try_extend_from_slice(rows).is_err() {
            // Only a composed position could fill the list, and it then loses its last tactical features.
            std::hint::cold_path();
            self.extend(rows.iter().copied().take(self.remaining_capacity()));
        }
        self.truncate(len);
    }
}

/// How closely a network looks at a position. Each look adds to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FeatureSet {
    None,
    /// In the other games, all of their own features.
    Sides,
    Tactics,
}

impl FeatureSet {
    pub(crate) const ALL: [Self; 3] = [Self::None, Self::Sides, Self::Tactics];

    /// How many rows of weights it needs. Each value of each feature has one for the viewer's side, and then one for the
    /// other.
    pub(crate) const fn rows(self) -> usize {
        2 * match self {
            Self::None => 0,
            Self::Sides => sides::END,
            Self::Tactics => tactics::END,
        }
    }
}

impl Board<'_> {
    #[inline(always)]
    pub(crate) fn list_sides(&self, rows: &mut Features) {
        sides::list(self, rows);
    }

    #[inline(always)]
    pub(crate) fn list_tactics(&self, cpu: impl Cpu, rows: &mut impl Rows) {
        tactics::list(cpu, self, rows);
    }
}

const fn after(first: usize, values: usize) -> Range<usize> {
    first..first + values
}

/// Notes a feature of `side` whose values have these `numbers`.
#[inline(always)]
fn note(rows: &mut impl Rows, numbers: Range<usize>, side: Color, each: Feature) {
    debug_assert_eq!(numbers.len(), each.values);
    rows.note(&[((numbers.start + each.value) * 2 + side.index()) as u16], 1);
}

/// Notes features of several `kinds` for a batch of `len` squares, whose `sides` are the indices of colours.
#[inline(always)]
fn note_batch<V: Vector, const N: usize>(
    rows: &mut impl Rows,
    len: usize,
    sides: V,
    kinds: [(Range<usize>, Feature<V>); N],
) {
    let mut by_square = [[0; N]; 8];
    for (kind, (numbers, each)) in kinds.iter().enumerate() {
        debug_assert_eq!(numbers.len(), each.values);
        let found = sides.splat(2 * numbers.start as u64) + sides + each.value + each.value;
        for (lane, rows) in by_square[..V::LANES].iter_mut().enumerate() {
            rows[kind] = found.lane(lane) as u16;
        }
    }
    rows.note(by_square[..V::LANES].as_flattened(), N * len);
}
