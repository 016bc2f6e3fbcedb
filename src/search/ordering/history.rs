//! The history tables: butterfly, pawn, continuation and capture history for moves, and correction history for the
//! errors of the evaluation.

use crate::chess::{Bitboard, Color, Move, Piece, Position, Role, Square};
use crate::cpu::prefetch;
use crate::runtime::score::Score;
use crate::search::tunables;
use bytemuck::Zeroable;

const LIMIT: i32 = Counter::LIMIT;
/// Few enough that all the histories fit one huge page.
const PAWN_SLOTS: usize = 128;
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

    /// For correction history: notes that a search of `depth` beat the evaluation by `error`.
    #[inline(always)]
    pub(crate) fn correct(&mut self, error: Score, depth: i32) {
        self.add((error * depth * tunables::correction_rate() / 16).clamp(-LIMIT / 4, LIMIT / 4));
    }
}

/// A man and where it went, or none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct PieceTo(u16);

impl PieceTo {
    const COUNT: usize = 13 * 64;
    pub(crate) const NONE: Self = Self(0);

    #[inline(always)]
    pub(crate) fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.mover(mv), mv.to())
    }

    #[inline(always)]
    fn new(piece: Piece, target: Square) -> Self {
        Self(((piece.index() + 1) * 64 + target.index()) as u16)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0).min(Self::COUNT - 1)
    }
}

/// The moves one, two and four plies before a node.
pub(crate) type PriorMoves = [PieceTo; 3];

/// The index of butterfly history: a quiet move by side, origin, target, and whether its squares were under attack.
#[derive(Clone, Copy, Default)]
pub(crate) struct Butterfly(u16);

impl Butterfly {
    const COUNT: usize = 8 * 4096;

    #[inline(always)]
    pub(crate) fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.side(), position.threats(), mv)
    }

    /// The moves of one man lie together, in few cache lines.
    #[inline(always)]
    fn new(side: Color, threats: Bitboard, mv: Move) -> Self {
        let origin = (side.index() * 2 + usize::from(threats.has(mv.from()))) * 64 + mv.from().index();
        Self((origin * 128 + mv.to().index() * 2 + usize::from(threats.has(mv.to()))) as u16)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

type ByPieceTo = [Counter; PieceTo::COUNT];

#[derive(Zeroable)]
pub(crate) struct Histories {
    butterfly: [Counter; Butterfly::COUNT],
    pawn_history: [ByPieceTo; PAWN_SLOTS],
    continuation: [ByPieceTo; PieceTo::COUNT],
    /// By piece and target, victim, and whether the victim was defended.
    captures: [[[Counter; 2]; 6]; PieceTo::COUNT],
    /// By kind of key, slot and side to move.
    corrections: [[[Counter; 2]; CORRECTION_SLOTS]; CORRECTION_KINDS],
}

impl Histories {
    /// How well a quiet move has done, here and after the last two moves.
    #[inline(always)]
    pub(crate) fn quiet(&self, position: &Position, prior: PriorMoves, mv: Move) -> i32 {
        let piece_to = PieceTo::of(position, mv).index();
        self.butterfly[Butterfly::of(position, mv).index()].get()
            + self.continuation[prior[0].index()][piece_to].get()
            + self.continuation[prior[1].index()][piece_to].get()
    }

    #[inline(always)]
    pub(crate) fn quiet_histories(&self, position: &Position, prior: PriorMoves) -> QuietHistories<'_> {
        QuietHistories {
            butterfly: &self.butterfly,
            continuation: [0, 1, 2].map(|back| &self.continuation[prior[back].index()]),
            pawn_history: &self.pawn_history[position.pawn_key() as usize % PAWN_SLOTS],
            side: position.side(),
            threats: position.threats(),
        }
    }

    #[inline(always)]
    pub(crate) fn noisy(&self, position: &Position, mv: Move) -> i32 {
        let (piece_to, victim, defended) = capture_slot(position, mv);
        self.captures[piece_to][victim][defended].get()
    }

    #[inline(always)]
    pub(crate) fn update(&mut self, position: &Position, prior: PriorMoves, mv: Move, amount: i32) {
        if mv.is_quiet() {
            let piece_to = PieceTo::of(position, mv);
            self.update_butterfly(Butterfly::of(position, mv), amount);
            self.update_continuation(prior, piece_to, amount * tunables::continuation_rate() / 64);
            self.pawn_history[position.pawn_key() as usize % PAWN_SLOTS][piece_to.index()].add(amount);
        } else {
            let (piece_to, victim, defended) = capture_slot(position, mv);
            self.captures[piece_to][victim][defended].add(amount);
        }
    }

    #[inline(always)]
    pub(crate) fn update_butterfly(&mut self, butterfly: Butterfly, amount: i32) {
        self.butterfly[butterfly.index()].add(amount);
    }

    #[inline(always)]
    pub(crate) fn update_continuation(&mut self, prior: PriorMoves, piece_to: PieceTo, amount: i32) {
        for earlier in prior {
            if earlier != PieceTo::NONE {
                self.continuation[earlier.index()][piece_to.index()].add(amount);
            }
        }
    }

    /// How far searches have differed from the evaluation in positions like this one.
    #[inline(always)]
    pub(crate) fn correction(&self, position: &Position, prior: PriorMoves) -> Score {
        let errors = self.corrections.iter().zip(correction_keys(position, prior));
        errors.map(|(table, (slot, weight))| table[slot][position.side()].get() * weight).sum::<Score>() / LIMIT
    }

    #[inline(always)]
    pub(crate) fn prefetch_correction(&self, position: &Position, prior: PriorMoves) {
        for (table, (slot, _)) in self.corrections.iter().zip(correction_keys(position, prior)) {
            prefetch(&table[slot]);
        }
    }

    #[inline(always)]
    pub(crate) fn correct(&mut self, position: &Position, prior: PriorMoves, error: Score, depth: i32) {
        for (table, (slot, _)) in self.corrections.iter_mut().zip(correction_keys(position, prior)) {
            table[slot][position.side()].correct(error, depth);
        }
    }
}

/// The parts of the histories that bear on the quiet moves of one node.
pub(crate) struct QuietHistories<'a> {
    butterfly: &'a [Counter; Butterfly::COUNT],
    continuation: [&'a ByPieceTo; 3],
    pawn_history: &'a ByPieceTo,
    side: Color,
    threats: Bitboard,
}

impl QuietHistories<'_> {
    /// Asks for the parts that the node's siblings are least likely to have used.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        for role in Role::ALL {
            for square in [0, 32] {
                let piece_to = PieceTo::new(Piece::new(self.side, role), Square::new(square)).index();
                for table in [self.continuation[0], self.continuation[1], self.pawn_history] {
                    prefetch(&table[piece_to]);
                }
            }
        }
    }

    /// [`Histories::quiet`], with weaker evidence that is good enough for ordering.
    #[inline(always)]
    pub(crate) fn score(&self, piece: Piece, mv: Move) -> i32 {
        let piece_to = PieceTo::new(piece, mv.to()).index();
        self.butterfly[Butterfly::new(self.side, self.threats, mv).index()].get()
            + self.continuation[0][piece_to].get()
            + self.continuation[1][piece_to].get()
            + (self.continuation[2][piece_to].get() >> 1)
            + self.pawn_history[piece_to].get()
    }
}

#[inline(always)]
fn capture_slot(position: &Position, mv: Move) -> (usize, Role, usize) {
    // No move takes a king, so that slot serves the promotions that take nothing.
    let victim = position.victim(mv).unwrap_or(Role::King);
    (PieceTo::of(position, mv).index(), victim, usize::from(position.threats().has(mv.to())))
}

/// The ways in which positions can be alike: the slot of each, and its weight.
#[inline(always)]
fn correction_keys(position: &Position, prior: PriorMoves) -> [(usize, i32); CORRECTION_KINDS] {
    let hashed = |bits: u64| (bits.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CORRECTION_SLOTS.ilog2())) as usize;
    let minors = position.role(Role::Knight) | position.role(Role::Bishop) | position.role(Role::King);
    let threatened = position.threats() & position.men(position.side());
    [
        (position.pawn_key() as usize % CORRECTION_SLOTS, tunables::pawn_correction()),
        (position.piece_key(Color::White) as usize % CORRECTION_SLOTS, tunables::piece_correction()),
        (position.piece_key(Color::Black) as usize % CORRECTION_SLOTS, tunables::piece_correction()),
        (hashed(u64::from(prior[0].0) << 10 | u64::from(prior[1].0)), tunables::sequence_correction()),
        (hashed(minors.0), tunables::minor_correction()),
        (hashed(threatened.0), tunables::threat_correction()),
    ]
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
}
