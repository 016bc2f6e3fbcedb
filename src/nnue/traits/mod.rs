//! What a player sees at a glance and a shallow network is slow to learn: threats, pins, king safety, passed pawns.
//!
//! A trait is a handful of small counts, which together choose one row of weights. Those of the [`sides`] are always
//! there, and the [`motifs`] come and go with the men and lines that are in play. No trait has a value of its own: the
//! network learns them all. Stored networks depend on every detail, so a new trait takes new rows at the end.
//! The traits of [`moves`] serve the policy.

mod army;
mod digits;
mod family;
mod motifs;
mod moves;
mod pairs;
mod sides;
#[cfg(test)]
mod tests;

pub(crate) use army::Board;
pub(crate) use family::family_traits;
pub(crate) use moves::{MOVE_TRAITS, Mover, Outlook};

use crate::chess::Color;
use arrayvec::ArrayVec;
use digits::Trait;
use std::ops::Range;

pub(crate) const TRAIT_ROWS: usize = TraitSet::Motifs.rows();

/// The rows that a position chooses, as White sees it. Black sees the other row of each pair.
pub(crate) type Traits = ArrayVec<u16, 94>;

/// How closely a network looks at a position. Each look adds to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TraitSet {
    Men,
    /// In the other games, all of their own traits.
    Sides,
    Motifs,
}

impl TraitSet {
    pub(crate) const ALL: [Self; 3] = [Self::Men, Self::Sides, Self::Motifs];

    /// How many rows of weights it needs. Each value of each trait has one for the viewer's side, and then one for the
    /// other.
    pub(crate) const fn rows(self) -> usize {
        2 * match self {
            Self::Men => 0,
            Self::Sides => sides::END,
            Self::Motifs => motifs::END,
        }
    }
}

impl Board<'_> {
    #[inline(always)]
    pub(crate) fn list_sides(&self, rows: &mut Traits) {
        sides::list(self, rows);
    }

    #[inline(always)]
    pub(crate) fn list_motifs(&self, rows: &mut Traits) {
        motifs::list(self, rows);
    }
}

const fn after(first: usize, values: usize) -> Range<usize> {
    first..first + values
}

/// Notes a trait of `side` whose values have these `numbers`.
#[inline(always)]
fn note(rows: &mut Traits, numbers: Range<usize>, side: Color, each: Trait) {
    debug_assert_eq!(numbers.len(), each.values);
    // Only a composed position could fill the list, and it then loses its last motifs.
    rows.try_push(((numbers.start + each.value) * 2 + side.index()) as u16).ok();
}
