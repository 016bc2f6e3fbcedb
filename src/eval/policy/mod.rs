//! The policy: how likely each quiet move is to be the best, judged before any search.
//!
//! A move's rating is the logarithm of its odds, and a plain sum. Its [features](super::features::Outlook) give the tactical
//! part. The rest is the step that it takes on a map of where each role would like to stand, to which every piece on the
//! board adds a layer.

#[cfg(test)]
mod tests;

use super::features::{MOVE_FEATURES, Mover, Outlook};
use super::nnue::inputs::{INPUTS, KingBuckets, Orientation, input};
use crate::cpu::Cpu;
use crate::memory::LargeSlice;
use crate::rules::chess::{Position, Role, Square};
use bytemuck::{Pod, Zeroable};
use std::sync::Arc;

/// The rating of a move whose odds are e times another's.
pub(crate) const RATING_UNIT: i32 = 20;
/// One for each role on each square.
pub(crate) const PLACES: usize = 6 * 64;

/// A value for each [place]. Sums wrap round, which does no harm to the small differences between them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Map(pub(crate) [i8; PLACES]);

impl Map {
    #[inline(always)]
    fn exchange(&mut self, old: &Self, new: &Self) {
        for place in 0..PLACES {
            self.0[place] = self.0[place].wrapping_sub(old.0[place]).wrapping_add(new.0[place]);
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PolicyWeights {
    pub(crate) features: [i8; MOVE_FEATURES],
    /// By input.
    pub(crate) layers: [Map; INPUTS],
}

#[derive(Clone)]
pub(crate) struct Policy(Arc<LargeSlice<PolicyWeights>>);

impl Policy {
    /// `fill` is given weights that rate all moves alike.
    pub(crate) fn new(fill: impl FnOnce(&mut PolicyWeights)) -> Self {
        let mut weights = LargeSlice::essential(1);
        fill(&mut weights[0]);
        Self(Arc::new(weights))
    }

    pub(crate) fn blank() -> Self {
        Self::new(|_| {})
    }

    #[inline(always)]
    pub(crate) fn weights(&self) -> &PolicyWeights {
        &self.0[0]
    }
}

/// How the mover sees the board.
#[inline(always)]
pub(crate) fn orientation(position: &Position) -> Orientation {
    KingBuckets::ONE.orientation(position.side(), position.king(position.side()))
}

/// Where a piece is on a map.
#[inline(always)]
pub(crate) fn place(orientation: Orientation, role: Role, square: Square) -> usize {
    role.index() * 64 + orientation.row(square.index() as u16) % 64
}

/// The layer that the piece on `square` adds, if there is one.
#[inline(always)]
pub(crate) fn layer(orientation: Orientation, position: &Position, square: Square) -> Option<usize> {
    position.piece_on(square).map(|piece| orientation.row(input(piece.index(), square)))
}

/// Rates the moves of one position after another. It keeps the last map of each orientation, since few pieces will differ.
pub(crate) struct PolicyEvaluator {
    policy: Policy,
    maps: Box<[(Position, Map); Orientation::PER_BUCKET]>,
}

impl PolicyEvaluator {
    pub(super) fn new(policy: Policy) -> Self {
        Self { policy, maps: Box::new(std::array::from_fn(|_| (Position::EMPTY, Map::zeroed()))) }
    }

    #[inline(always)]
    pub(crate) fn rate(&mut self, position: &Position) -> Ratings<'_> {
        static BLANK: Map = Map([0; PLACES]);
        let weights = self.policy.weights();
        let orientation = orientation(position);
        let (seen, map) = &mut self.maps[orientation.index() % Orientation::PER_BUCKET];
        let changed = seen.differences(position);
        let (departures, arrivals) = (changed & seen.occupied(), changed & position.occupied());
        let (mut olds, mut news) = (departures.into_iter(), arrivals.into_iter());
        for _ in 0..departures.count().max(arrivals.count()) {
            let old = olds.next().and_then(|square| layer(orientation, seen, square));
            let new = news.next().and_then(|square| layer(orientation, position, square));
            map.exchange(
                old.map_or(&BLANK, |old| &weights.layers[old]),
                new.map_or(&BLANK, |new| &weights.layers[new]),
            );
        }
        seen.clone_from(position);
        Ratings { outlook: Outlook::of(position), features: &weights.features, map, orientation }
    }
}

/// The policy's view of one position.
pub(crate) struct Ratings<'a> {
    outlook: Outlook,
    features: &'a [i8; MOVE_FEATURES],
    map: &'a Map,
    orientation: Orientation,
}

/// What the ratings of one piece's moves have in common.
pub(crate) struct Departure {
    mover: Mover,
    rating: i32,
    place_value: i8,
}

impl Ratings<'_> {
    #[inline(always)]
    pub(crate) fn departure(&self, cpu: impl Cpu, role: Role, from: Square) -> Departure {
        let (mover, origin) = self.outlook.mover(cpu, role, from);
        Departure {
            mover,
            rating: self.features[origin].into(),
            place_value: self.map.0[place(self.orientation, role, from)],
        }
    }

    #[inline(always)]
    pub(crate) fn rating(&self, cpu: impl Cpu, departure: &Departure, to: Square) -> i32 {
        let step = self.map.0[place(self.orientation, departure.mover.role, to)].wrapping_sub(departure.place_value);
        let mut rating = departure.rating + i32::from(step);
        for each in self.outlook.features(cpu, &departure.mover, to) {
            rating += i32::from(self.features[each]);
        }
        rating
    }
}
