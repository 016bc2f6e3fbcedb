//! The transposition table, which all threads share without locks.
//!
//! Racing writers can pair one position's key with another's entry. That is no worse than a collision of keys, and
//! the search checks every move that it takes from here.

use crate::cpu::prefetch;
use crate::eval::Uncertainty;
use crate::eval::score::{self, Bound, Score};
use crate::memory::{LargeSlice, OutOfMemory};
use crate::search::tunables;
use bytemuck::Zeroable;
use std::num::NonZeroU16;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64, Ordering::Relaxed};

const WAYS: usize = 3;
const UNCERTAINTY_BITS: usize = Uncertainty::BITS as usize;
/// In a file, each entry has a tag: its key, and above that its [`Uncertainty`].
const TAG_BITS: usize = 16 + UNCERTAINTY_BITS;
pub(super) const AGES: u8 = 32;
pub(super) const CLUSTER_BYTES: usize = size_of::<Cluster>();
const NO_EVAL: i16 = i16::MIN;
/// Added to a stored depth, so that only an empty slot has zero.
const DEPTH_OFFSET: i32 = 2;
/// So many plies without progress are common in any search.
const UNBANDED_PLIES: usize = 8;

/// A move as its game packs it. It may belong to another position.
pub(crate) type PackedMove = Option<NonZeroU16>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry<M = NonZeroU16> {
    pub(crate) mv: Option<M>,
    pub(crate) score: Score,
    /// The evaluation before any correction.
    pub(crate) raw_eval: Option<Score>,
    pub(crate) uncertainty: Uncertainty,
    pub(crate) depth: i32,
    pub(crate) bound: Bound,
    /// Whether the position has been on a principal variation.
    pub(crate) was_pv: bool,
}

impl<M> Entry<M> {
    /// What a probe gives for an unknown position.
    pub(crate) const NONE: Self = Self {
        mv: None,
        score: 0,
        raw_eval: None,
        uncertainty: Uncertainty::USUAL,
        depth: -1,
        bound: Bound::Unknown,
        was_pv: false,
    };

    /// The same entry with its move in another form.
    #[inline(always)]
    pub(crate) fn with_move<N>(self, mv: Option<N>) -> Entry<N> {
        let Self { score, raw_eval, uncertainty, depth, bound, was_pv, .. } = self;
        Entry { mv, score, raw_eval, uncertainty, depth, bound, was_pv }
    }

    /// The stored score where it is known to be nearer the truth than `eval`.
    #[inline(always)]
    pub(crate) fn refine(&self, eval: Score) -> Score {
        if self.bound.settles(self.score, eval) && !score::is_decisive(self.score) { self.score } else { eval }
    }

    /// Whether the score is a mate that a draw by the move limit would forestall.
    #[inline(always)]
    pub(crate) fn may_miss_the_clock(&self, plies_to_draw: i32, ply: usize) -> bool {
        score::moves_to_mate(self.score).is_some() && plies_to_draw < score::mate_in(ply) - self.score.abs()
    }
}

/// Mixed into a key, this tells positions apart by their clock: exactly once a draw by the move limit is near, and
/// before that in bands, so that the score of a shuffle can fade. Only the `idle_plies` since the root count for those,
/// which keeps the first plies of a saved analysis valid at any clock.
#[inline(always)]
pub(crate) fn clock_key(plies_to_draw: i32, idle_plies: usize) -> u64 {
    let band = idle_plies.saturating_sub(UNBANDED_PLIES) as u64 * tunables::clock_bands() as u64 / 64;
    ((10 - plies_to_draw).max(0) as u64 + 16 * band).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// An entry in one word: move, score, evaluation, depth, then bound, PV flag and age.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    #[inline(always)]
    fn new(entry: Entry, ply: usize, age: u8) -> Self {
        let flags = entry.bound as u8 | u8::from(entry.was_pv) << 2 | age << 3;
        Self(
            u64::from(entry.mv.map_or(0, NonZeroU16::get))
                | u64::from(score::seen_from_node(entry.score, ply) as u16) << 16
                | u64::from(entry.raw_eval.map_or(NO_EVAL, |eval| eval as i16) as u16) << 32
                | u64::from((entry.depth + DEPTH_OFFSET) as u8) << 48
                | u64::from(flags) << 56,
        )
    }

    #[inline(always)]
    fn unpack(self, uncertainty: Uncertainty, ply: usize) -> Entry {
        let raw_eval = (self.0 >> 32) as i16;
        Entry {
            mv: self.mv(),
            score: score::seen_from_root(Score::from((self.0 >> 16) as i16), ply),
            raw_eval: (raw_eval != NO_EVAL).then_some(Score::from(raw_eval)),
            uncertainty,
            depth: self.depth(),
            bound: Bound::from_bits((self.0 >> 56) as u8),
            was_pv: self.0 >> 58 & 1 != 0,
        }
    }

    #[inline(always)]
    fn mv(self) -> Option<NonZeroU16> {
        NonZeroU16::new(self.0 as u16)
    }

    #[inline(always)]
    fn depth(self) -> i32 {
        i32::from((self.0 >> 48) as u8) - DEPTH_OFFSET
    }

    /// How many searches ago it was stored.
    #[inline(always)]
    fn staleness(self, age: u8) -> i32 {
        i32::from(age.wrapping_sub((self.0 >> 59) as u8) % AGES)
    }
}

#[derive(Zeroable)]
#[repr(C, align(32))]
pub(super) struct Cluster {
    entries: [AtomicU64; WAYS],
    /// Each in a word of its own, so that threads that write neighbouring entries cannot undo each other's.
    keys: [AtomicU16; WAYS],
    /// The [`Uncertainty`] of each entry. One that is lost to a race only changes a margin.
    uncertainties: AtomicU16,
}

impl Cluster {
    #[inline(always)]
    fn entry(&self, way: usize) -> Packed {
        Packed(self.entries[way].load(Relaxed))
    }

    #[inline(always)]
    fn find(&self, key: u64) -> Option<usize> {
        // Which way has the key cannot be foreseen, so no branch asks.
        let matches = |way: usize| u32::from(self.keys[way].load(Relaxed) == key as u16) << way;
        let ways = matches(0) | matches(1) | matches(2);
        (ways != 0).then_some((ways.trailing_zeros() as usize).min(WAYS - 1))
    }

    #[inline(always)]
    fn uncertainty(&self, way: usize) -> u8 {
        (self.uncertainties.load(Relaxed) >> (way * UNCERTAINTY_BITS)) as u8 % (1 << UNCERTAINTY_BITS)
    }

    #[inline(always)]
    fn tag(&self, way: usize, key: u64, uncertainty: u8) {
        self.keys[way].store(key as u16, Relaxed);
        let others = self.uncertainties.load(Relaxed) & !(((1 << UNCERTAINTY_BITS) - 1) << (way * UNCERTAINTY_BITS));
        self.uncertainties.store(others | u16::from(uncertainty) << (way * UNCERTAINTY_BITS), Relaxed);
    }

    /// Drops what a network has said, and keeps what searches have found.
    pub(super) fn forget_evaluations(&self) {
        for way in (0..WAYS).filter(|&way| self.entry(way).0 != 0) {
            self.entries[way].store(self.entry(way).0 & !(0xFFFF << 32) | u64::from(NO_EVAL as u16) << 32, Relaxed);
            self.tag(way, self.keys[way].load(Relaxed).into(), Uncertainty::USUAL.bits());
        }
    }

    /// As a file holds it: the entries, and then their tags.
    pub(super) fn words(&self) -> [u64; WAYS + 1] {
        let tag = |way: usize| u64::from(self.keys[way].load(Relaxed)) | u64::from(self.uncertainty(way)) << 16;
        let tags = (0..WAYS).map(|way| tag(way) << (way * TAG_BITS)).sum();
        [self.entry(0).0, self.entry(1).0, self.entry(2).0, tags]
    }

    pub(super) fn set_words(&self, words: [u64; WAYS + 1]) {
        for (way, entry) in self.entries.iter().enumerate() {
            let tag = words[WAYS] >> (way * TAG_BITS);
            entry.store(words[way], Relaxed);
            self.tag(way, tag, (tag >> 16) as u8 % (1 << UNCERTAINTY_BITS));
        }
    }
}

pub(crate) struct TranspositionTable {
    pub(super) clusters: LargeSlice<Cluster>,
    pub(super) age: AtomicU8,
}

impl TranspositionTable {
    pub(crate) fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        Self::with_clusters(megabytes.saturating_mul((1 << 20) / CLUSTER_BYTES))
    }

    pub(crate) fn with_clusters(count: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { clusters: LargeSlice::zeroed(count.max(1))?, age: AtomicU8::new(0) })
    }

    /// Empties one of so many equal parts, so that threads can share the work.
    pub(crate) fn clear_part(&self, part: usize, parts: usize) {
        for cluster in self.clusters.chunks(self.clusters.len().div_ceil(parts)).nth(part).unwrap_or_default() {
            cluster.entries.iter().for_each(|entry| entry.store(0, Relaxed));
            cluster.keys.iter().chain([&cluster.uncertainties]).for_each(|word| word.store(0, Relaxed));
        }
        self.age.store(0, Relaxed);
    }

    pub(crate) fn megabytes(&self) -> usize {
        size_of_val(&*self.clusters).div_ceil(1 << 20)
    }

    /// Marks all entries as belonging to earlier searches.
    pub(crate) fn new_search(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % AGES, Relaxed);
    }

    /// The thousandths of the table that this search has written, from a sample.
    pub(crate) fn hashfull(&self) -> u16 {
        let age = self.age.load(Relaxed);
        let entries = self.clusters.iter().flat_map(|cluster| (0..WAYS).map(|way| cluster.entry(way)));
        entries.take(1000).filter(|entry| entry.0 != 0 && entry.staleness(age) == 0).count() as u16
    }

    #[inline(always)]
    fn cluster(&self, key: u64) -> &Cluster {
        let count = self.clusters.len() as u64;
        // The same number, where a product of 128 bits would be a call.
        if usize::BITS == 32 {
            return &self.clusters[(((key >> 32) * count + ((u64::from(key as u32) * count) >> 32)) >> 32) as usize];
        }
        &self.clusters[((u128::from(key) * u128::from(count)) >> 64) as usize]
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        prefetch(self.cluster(key));
    }

    #[inline(always)]
    pub(crate) fn probe(&self, key: u64, ply: usize) -> Entry {
        let cluster = self.cluster(key);
        match cluster.find(key).map(|way| (cluster.entry(way), cluster.uncertainty(way))) {
            Some((packed, uncertainty)) if packed.0 != 0 => packed.unpack(Uncertainty::from_bits(uncertainty), ply),
            _ => Entry::NONE,
        }
    }

    #[inline(always)]
    pub(crate) fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let cluster = self.cluster(key);
        let age = self.age.load(Relaxed);
        let way = if let Some(way) = cluster.find(key) {
            let old = cluster.entry(way);
            entry.mv = entry.mv.or(old.mv());
            let is_outranked = entry.depth + 4 + 2 * i32::from(entry.was_pv) <= old.depth();
            if is_outranked && entry.bound != Bound::Exact && old.staleness(age) == 0 {
                let with_new_move = old.0 & !0xFFFF | u64::from(entry.mv.map_or(0, NonZeroU16::get));
                return cluster.entries[way].store(with_new_move, Relaxed);
            }
            way
        } else {
            let worth =
                |way: usize| (cluster.entry(way).depth() - 4 * cluster.entry(way).staleness(age)) << 2 | way as i32;
            (worth(0).min(worth(1)).min(worth(2)) & 3) as usize % WAYS
        };
        cluster.entries[way].store(Packed::new(entry, ply, age).0, Relaxed);
        cluster.tag(way, key, entry.uncertainty.bits());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Kind;

    const ENTRY: Entry =
        Entry { mv: None, score: -77, raw_eval: Some(-5), depth: 9, bound: Bound::Upper, was_pv: true, ..Entry::NONE };

    #[test]
    fn an_entry_comes_back_whole_and_keeps_its_move() {
        let (table, mv) = (TranspositionTable::new(1).unwrap(), NonZeroU16::new(0x1234));
        table.store(42, 3, Entry { mv, ..ENTRY });
        table.store(42, 3, Entry { score: 8, ..ENTRY });
        assert_eq!(table.probe(42, 3), Entry { mv, score: 8, ..ENTRY });
        assert_eq!(table.probe(43, 3), Entry::NONE);
        table.clear_part(0, 1);
        assert_eq!(table.probe(42, 3), Entry::NONE);
    }

    #[test]
    fn a_hash_file_of_each_format_loads_under_any_network_and_no_damaged_one_does() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut table) = (folder.path().join("hash"), TranspositionTable::new(1).unwrap());
        let stored = Entry { mv: NonZeroU16::new(0x1234), uncertainty: Uncertainty::from_bits(0), ..ENTRY };
        let fixtures: [(&[u8], _); 2] = [
            (include_bytes!("../../../tests/fixtures/hash-v1.hash"), None),
            (include_bytes!("../../../tests/fixtures/hash-v2.hash"), Some(Kind::Chess)),
        ];
        for (fixture, game) in fixtures {
            let mut load = |bytes: &[u8], network| {
                std::fs::write(&path, bytes).unwrap();
                table.load(&path, network, None).map(|game| (game, table.probe(42, 0))).ok()
            };
            for index in 0..fixture.len() {
                let mut flipped = fixture.to_vec();
                flipped[index] ^= 2;
                assert!(load(&flipped, 7).is_none() && load(&fixture[..index], 7).is_none());
            }
            assert_eq!(
                load(fixture, 8),
                Some((game, Entry { raw_eval: None, uncertainty: Uncertainty::USUAL, ..stored }))
            );
            assert_eq!(load(fixture, 7), Some((game, stored)));
            table.save(&path, 7, Some(Kind::Chess)).unwrap();
            assert_eq!(std::fs::read(&path).unwrap(), fixtures[1].0);
        }
    }

    #[test]
    fn neighbours_keep_their_own_uncertainty() {
        let (table, ways) = (TranspositionTable::new(0).unwrap(), [(0xFFFF, 31), (1, 0), (0x8000, 21)]);
        for (key, bits) in ways {
            table.store(key, 0, Entry { uncertainty: Uncertainty::from_bits(bits), ..ENTRY });
        }
        assert_eq!(ways.map(|(key, _)| (key, table.probe(key, 0).uncertainty.bits())), ways);
    }

    #[test]
    fn threads_that_write_neighbours_never_undo_each_other() {
        let table = TranspositionTable::new(0).unwrap();
        let rewrite = |way: usize| {
            for key in (way as u64..3_000_000).step_by(WAYS) {
                table.clusters[0].tag(way, key, 0);
                assert_eq!(table.clusters[0].words()[WAYS] >> (way * TAG_BITS) & 0xFFFF, key & 0xFFFF);
            }
        };
        std::thread::scope(|scope| (0..WAYS).for_each(|way| drop(scope.spawn(move || rewrite(way)))));
    }

    #[test]
    fn a_mate_is_trusted_only_if_it_comes_before_the_draw() {
        let mate = Entry { score: score::mate_in(3 + 25), ..ENTRY };
        assert!(mate.may_miss_the_clock(24, 3) && !mate.may_miss_the_clock(25, 3));
        assert!(!ENTRY.may_miss_the_clock(9, 3));
    }

    #[test]
    fn only_a_long_shuffle_or_a_near_draw_changes_a_key() {
        tunables::trial::clock_bands.set(8);
        assert_eq!([clock_key(100, 0), clock_key(10, 15)], [0, 0]);
        let keys = [clock_key(9, 0), clock_key(8, 0), clock_key(50, 16), clock_key(50, 24), clock_key(9, 16), 0];
        assert_eq!(std::collections::HashSet::from(keys).len(), keys.len());
    }

    #[test]
    fn the_shallowest_entry_gives_way() {
        let table = TranspositionTable::new(0).unwrap();
        for (key, depth) in [(1, 9), (2, 3), (3, 7), (4, 1)] {
            table.store(key, 0, Entry { depth, ..ENTRY });
        }
        assert_eq!([1, 2, 3, 4].map(|key| table.probe(key, 0).depth), [9, -1, 7, 1]);
    }
}
