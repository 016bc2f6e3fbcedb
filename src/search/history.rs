//! What earlier nodes taught about moves and about the errors of the evaluation.

use super::score::Score;
use super::tunables;
use crate::chess::{Bitboard, Color, Move, Piece, Position, Role, Square};
use bytemuck::Zeroable;

const LIMIT: i32 = 16_384;
/// Few enough that all the histories fit one huge page.
const PAWN_SLOTS: usize = 128;
const CORRECTION_SLOTS: usize = 16_384;
const CORRECTION_KINDS: usize = 6;

/// A running score that saturates at ±[`LIMIT`].
#[derive(Clone, Copy, Zeroable)]
struct Counter(i16);

impl Counter {
    #[inline(always)]
    fn get(self) -> i32 {
        i32::from(self.0)
    }

    #[inline(always)]
    fn add(&mut self, amount: i32) {
        self.0 = (self.get() + amount - self.get() * amount.abs() / LIMIT) as i16;
    }
}

/// A man and where it went, or none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Step(u16);

impl Step {
    const COUNT: usize = 13 * 64;
    pub(super) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn of(position: &Position, mv: Move) -> Self {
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

/// The steps one, two and four plies before a node.
pub(super) type Recent = [Step; 3];

/// A quiet move by side, route, and whether its squares were under attack.
#[derive(Clone, Copy, Default)]
pub(super) struct Route(u16);

impl Route {
    const COUNT: usize = 8 * 4096;

    #[inline(always)]
    pub(super) fn of(position: &Position, mv: Move) -> Self {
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

type BySteps = [Counter; Step::COUNT];

#[derive(Zeroable)]
pub(super) struct Histories {
    routes: [Counter; Route::COUNT],
    by_pawns: [BySteps; PAWN_SLOTS],
    replies: [BySteps; Step::COUNT],
    /// By step, victim, and whether the victim was defended.
    captures: [[[Counter; 2]; 6]; Step::COUNT],
    /// By kind of key, slot and side to move.
    corrections: [[[Counter; 2]; CORRECTION_SLOTS]; CORRECTION_KINDS],
}

impl Histories {
    /// How well a quiet move has done, here and after the last two moves.
    #[inline(always)]
    pub(super) fn quiet(&self, position: &Position, recent: Recent, mv: Move) -> i32 {
        let step = Step::of(position, mv).index();
        self.routes[Route::of(position, mv).index()].get()
            + self.replies[recent[0].index()][step].get()
            + self.replies[recent[1].index()][step].get()
    }

    #[inline(always)]
    pub(super) fn quiet_records(&self, position: &Position, recent: Recent) -> QuietRecords<'_> {
        QuietRecords {
            routes: &self.routes,
            replies: [0, 1, 2].map(|back| &self.replies[recent[back].index()]),
            by_pawns: &self.by_pawns[position.pawn_key() as usize % PAWN_SLOTS],
            side: position.side(),
            threats: position.threats(),
        }
    }

    #[inline(always)]
    pub(super) fn noisy(&self, position: &Position, mv: Move) -> i32 {
        let (step, victim, defended) = capture_slot(position, mv);
        self.captures[step][victim][defended].get()
    }

    #[inline(always)]
    pub(super) fn reward(&mut self, position: &Position, recent: Recent, mv: Move, amount: i32) {
        if mv.is_quiet() {
            let step = Step::of(position, mv);
            self.reward_route(Route::of(position, mv), amount);
            self.reward_reply(recent, step, amount * tunables::reply_rate() / 64);
            self.by_pawns[position.pawn_key() as usize % PAWN_SLOTS][step.index()].add(amount);
        } else {
            let (step, victim, defended) = capture_slot(position, mv);
            self.captures[step][victim][defended].add(amount);
        }
    }

    #[inline(always)]
    pub(super) fn reward_route(&mut self, route: Route, amount: i32) {
        self.routes[route.index()].add(amount);
    }

    #[inline(always)]
    pub(super) fn reward_reply(&mut self, recent: Recent, step: Step, amount: i32) {
        for earlier in recent {
            if earlier != Step::NONE {
                self.replies[earlier.index()][step.index()].add(amount);
            }
        }
    }

    /// How far searches have differed from the evaluation in positions like this one.
    #[inline(always)]
    pub(super) fn correction(&self, position: &Position, recent: Recent) -> Score {
        let errors = self.corrections.iter().zip(correction_keys(position, recent));
        errors.map(|(table, (slot, weight))| table[slot][position.side()].get() * weight).sum::<Score>() / LIMIT
    }

    #[inline(always)]
    pub(super) fn correct(&mut self, position: &Position, recent: Recent, error: Score, depth: i32) {
        let amount = (error * depth * tunables::correction_rate() / 16).clamp(-LIMIT / 4, LIMIT / 4);
        for (table, (slot, _)) in self.corrections.iter_mut().zip(correction_keys(position, recent)) {
            table[slot][position.side()].add(amount);
        }
    }
}

/// The parts of the histories that bear on the quiet moves of one node.
pub(super) struct QuietRecords<'a> {
    routes: &'a [Counter; Route::COUNT],
    replies: [&'a BySteps; 3],
    by_pawns: &'a BySteps,
    side: Color,
    threats: Bitboard,
}

impl QuietRecords<'_> {
    /// [`Histories::quiet`], with weaker evidence that is good enough for ordering.
    #[inline(always)]
    pub(super) fn rank(&self, piece: Piece, mv: Move) -> i32 {
        let step = Step::new(piece, mv.to()).index();
        self.routes[Route::new(self.side, self.threats, mv).index()].get()
            + self.replies[0][step].get()
            + self.replies[1][step].get()
            + (self.replies[2][step].get() >> 1)
            + self.by_pawns[step].get()
    }
}

#[inline(always)]
fn capture_slot(position: &Position, mv: Move) -> (usize, Role, usize) {
    // No move takes a king, so that slot serves the promotions that take nothing.
    let victim = position.victim(mv).unwrap_or(Role::King);
    (Step::of(position, mv).index(), victim, usize::from(position.threats().has(mv.to())))
}

/// The ways in which positions can be alike: the slot of each, and its weight.
#[inline(always)]
fn correction_keys(position: &Position, recent: Recent) -> [(usize, i32); CORRECTION_KINDS] {
    let hashed = |bits: u64| (bits.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CORRECTION_SLOTS.ilog2())) as usize;
    let minors = position.role(Role::Knight) | position.role(Role::Bishop) | position.role(Role::King);
    let threatened = position.threats() & position.men(position.side());
    [
        (position.pawn_key() as usize % CORRECTION_SLOTS, tunables::pawn_correction()),
        (position.piece_key(Color::White) as usize % CORRECTION_SLOTS, tunables::piece_correction()),
        (position.piece_key(Color::Black) as usize % CORRECTION_SLOTS, tunables::piece_correction()),
        (hashed(u64::from(recent[0].0) << 10 | u64::from(recent[1].0)), tunables::sequence_correction()),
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
