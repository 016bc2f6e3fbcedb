//! The history tables: butterfly, pawn, continuation and capture history for moves, and correction history for the
//! errors of the evaluation.

use crate::cpu::prefetch;
use crate::eval::score::Score;
use crate::search::games::SearchPosition;
use crate::search::tunables;
use bytemuck::Zeroable;

const LIMIT: i32 = Counter::LIMIT;
/// Few enough that all the histories fit one huge page.
const PAWN_SLOTS: usize = 128;
/// As many as chess has pieces and targets. The moves of a larger game share them.
const CONTINUATION_ROWS: usize = 13 * 64;
const BUTTERFLIES: usize = 1 << 15;
const CAPTURE_KINDS: usize = 12;
const CORRECTION_SLOTS: usize = 16_384;
const CORRECTION_KINDS: usize = 6;

/// A running score that saturates at ±[`Self::LIMIT`] (history gravity).
#[derive(Clone, Copy, Default, Zeroable)]
pub(crate) struct Counter(i16);

impl Counter {
    pub(crate) const LIMIT: i32 = 16_384;

    #[inline(always)]
    pub(crate) fn get(self) -> i32 {
        i32::from(self.0)
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, amount: i32) {
        self.0 = (self.get() + amount - self.get() * amount.abs() / LIMIT) as i16;
    }
}

/// What correction history gains when a search of `depth` beats the evaluation by `error`.
#[inline(always)]
fn correction_bonus(error: Score, depth: i32) -> i32 {
    let damping = tunables::correction_damping();
    let error = error * damping * 3 / 2 / (error.abs() + damping);
    (error * depth * tunables::correction_rate() / 16).clamp(-LIMIT / 4, LIMIT / 4)
}

/// A piece and where it went, or none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct PieceTo(pub(crate) u16);

impl PieceTo {
    pub(crate) const NONE: Self = Self(0);

    #[inline(always)]
    fn column<P: SearchPosition>(self) -> usize {
        usize::from(self.0).min(P::PIECE_TOS - 1)
    }

    #[inline(always)]
    fn row<P: SearchPosition>(self) -> usize {
        if P::PIECE_TOS <= CONTINUATION_ROWS {
            self.column::<P>()
        } else {
            usize::from(self.0) % (CONTINUATION_ROWS - 3)
        }
    }
}

/// The moves one, two and four plies before a node.
pub(crate) type PriorMoves = [PieceTo; 3];

/// The index of butterfly history: a quiet move by its origin and target.
#[derive(Clone, Copy, Default)]
pub(crate) struct Butterfly(pub(crate) u16);

impl Butterfly {
    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % BUTTERFLIES
    }
}

#[derive(Zeroable)]
#[zeroable(bound = "")]
pub(crate) struct Histories<P: SearchPosition> {
    butterfly: [Counter; BUTTERFLIES],
    pawn_history: [P::HistoryRow; PAWN_SLOTS],
    continuation: [P::HistoryRow; CONTINUATION_ROWS],
    captures: [P::HistoryRow; CAPTURE_KINDS],
    /// By kind of key, slot and side to move.
    corrections: [[[Counter; 2]; CORRECTION_SLOTS]; CORRECTION_KINDS],
}

impl<P: SearchPosition> Histories<P> {
    /// How well a quiet move has done, here and after the last two moves.
    #[inline(always)]
    pub(crate) fn quiet(&self, position: &P, prior: PriorMoves, mv: P::Move) -> i32 {
        let column = position.piece_to(mv).column::<P>();
        self.butterfly[position.butterfly(mv).index()].get()
            + self.continuation[prior[0].row::<P>()][column].get()
            + self.continuation[prior[1].row::<P>()][column].get()
    }

    #[inline(always)]
    pub(crate) fn quiet_histories(&self, position: &P, prior: PriorMoves) -> QuietHistories<'_, P> {
        QuietHistories {
            butterfly: &self.butterfly,
            continuation: [0, 1, 2].map(|back| &self.continuation[prior[back].row::<P>()]),
            pawn_history: &self.pawn_history[position.pawn_key() as usize % PAWN_SLOTS],
        }
    }

    #[inline(always)]
    pub(crate) fn noisy(&self, position: &P, mv: P::Move) -> i32 {
        self.captures[position.capture_kind(mv)][position.piece_to(mv).column::<P>()].get()
    }

    #[inline(always)]
    pub(crate) fn update(&mut self, position: &P, prior: PriorMoves, mv: P::Move, amount: i32) {
        let piece_to = position.piece_to(mv);
        if position.is_quiet(mv) {
            self.update_butterfly(position.butterfly(mv), amount);
            self.update_continuation(prior, piece_to, amount * tunables::continuation_rate() / 64);
            self.update_pawn_history(position.pawn_key(), piece_to, amount);
        } else {
            self.update_capture(position.capture_kind(mv), piece_to, amount * tunables::capture_rate() / 64);
        }
    }

    #[inline(always)]
    pub(crate) fn update_butterfly(&mut self, butterfly: Butterfly, amount: i32) {
        self.butterfly[butterfly.index()].add(amount);
    }

    #[inline(always)]
    pub(crate) fn update_pawn_history(&mut self, pawn_key: u64, piece_to: PieceTo, amount: i32) {
        self.pawn_history[pawn_key as usize % PAWN_SLOTS][piece_to.column::<P>()].add(amount);
    }

    #[inline(always)]
    pub(crate) fn update_continuation(&mut self, prior: PriorMoves, piece_to: PieceTo, amount: i32) {
        for earlier in prior {
            if earlier != PieceTo::NONE {
                self.continuation[earlier.row::<P>()][piece_to.column::<P>()].add(amount);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn update_capture(&mut self, kind: usize, piece_to: PieceTo, amount: i32) {
        self.captures[kind][piece_to.column::<P>()].add(amount);
    }

    /// What the last search learned holds less well in the next.
    pub(crate) fn age(&mut self) {
        let decay = tunables::butterfly_decay();
        self.butterfly.iter_mut().for_each(|counter| counter.0 -= (counter.get() * decay / 64) as i16);
    }

    /// How far searches have differed from the evaluation in positions like this one.
    #[inline(always)]
    pub(crate) fn correction(&self, position: &P, prior: PriorMoves) -> Score {
        let mut sum = 0;
        for (table, (key, weight)) in self.corrections.iter().zip(position.correction_keys(prior)) {
            sum += table[key as usize % CORRECTION_SLOTS][position.side()].get() * weight;
        }
        sum / LIMIT
    }

    #[inline(always)]
    pub(crate) fn prefetch_correction(&self, position: &P, prior: PriorMoves) {
        for (table, (key, _)) in self.corrections.iter().zip(position.correction_keys(prior)) {
            prefetch(&table[key as usize % CORRECTION_SLOTS]);
        }
    }

    #[inline(always)]
    pub(crate) fn correct(&mut self, position: &P, prior: PriorMoves, error: Score, depth: i32) {
        let bonus = correction_bonus(error, depth);
        for (table, (key, _)) in self.corrections.iter_mut().zip(position.correction_keys(prior)) {
            table[key as usize % CORRECTION_SLOTS][position.side()].add(bonus);
        }
    }
}

/// The parts of the histories that bear on the quiet moves of one node.
pub(crate) struct QuietHistories<'a, P: SearchPosition> {
    butterfly: &'a [Counter; BUTTERFLIES],
    continuation: [&'a P::HistoryRow; 3],
    pawn_history: &'a P::HistoryRow,
}

impl<P: SearchPosition> QuietHistories<'_, P> {
    /// Asks for the parts that the node's siblings are least likely to have used.
    #[inline(always)]
    pub(crate) fn prefetch(&self, piece_to: PieceTo) {
        for table in [self.continuation[0], self.continuation[1], self.pawn_history] {
            prefetch(&table[piece_to.column::<P>()]);
        }
    }

    /// [`Histories::quiet`], with weaker evidence that is good enough for ordering.
    #[inline(always)]
    pub(crate) fn score(&self, butterfly: Butterfly, piece_to: PieceTo) -> i32 {
        let column = piece_to.column::<P>();
        self.butterfly[butterfly.index()].get()
            + self.continuation[0][column].get()
            + self.continuation[1][column].get()
            + (self.continuation[2][column].get() >> 1)
            + self.pawn_history[column].get()
    }
}

/// A key for correction history, from bits that are not random.
#[inline(always)]
pub(crate) fn hashed(bits: u64) -> u64 {
    bits.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CORRECTION_SLOTS.ilog2())
}

/// Such a key for the last two moves.
#[inline(always)]
pub(crate) fn sequence_key<P: SearchPosition>(prior: PriorMoves) -> u64 {
    hashed(u64::from(prior[0].0) << (P::PIECE_TOS.ilog2() + 1) | u64::from(prior[1].0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_saturates_without_overflow() {
        let mut counter = Counter(0);
        for amount in [LIMIT / 4, -LIMIT / 4] {
            (0..200).for_each(|_| counter.add(amount));
            assert_eq!(counter.get(), amount * 4);
        }
    }

    #[test]
    fn a_mate_teaches_a_correction_little_more_than_a_lost_piece() {
        let taught = |error| correction_bonus(error, 1);
        assert!(0 < taught(600) && taught(600) < taught(30_000) && taught(30_000) < 2 * taught(600));
    }
}
