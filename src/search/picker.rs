//! Hands out the legal moves best first, and generates each kind only when it is needed.

use super::history::{Histories, Recent};
use super::tunables;
use crate::chess::movegen::{NOISY, QUIET};
use crate::chess::{Bitboard, MAX_MOVES, Move, MoveList, Position, Role, attacks};
use arrayvec::ArrayVec;

const INDEX_BITS: u32 = 9;
const INDEX_MASK: i32 = (1 << INDEX_BITS) - 1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Hint,
    ListNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

pub(super) struct Picker {
    stage: Stage,
    hint: Option<Move>,
    wants_quiets: bool,
    /// Whether noisy moves that lose material wait until after the quiet ones.
    defers_losses: bool,
    deferred_given: usize,
    moves: MoveList,
    /// The rank of each move not yet given, above its index in `moves`. Plain numbers compare without branches.
    ranks: ArrayVec<i32, MAX_MOVES>,
    deferred: MoveList,
}

impl Picker {
    /// All moves. The hint, which must be legal, comes first.
    #[inline(always)]
    pub(super) fn new(hint: Option<Move>) -> Self {
        Self::with(hint, true)
    }

    /// Only captures and promotions, unless the mover is in check.
    #[inline(always)]
    pub(super) fn forcing(position: &Position, hint: Option<Move>) -> Self {
        Self::with(hint.filter(|mv| position.is_check() || !mv.is_quiet()), position.is_check())
    }

    #[inline(always)]
    fn with(hint: Option<Move>, wants_quiets: bool) -> Self {
        Self {
            stage: Stage::Hint,
            hint,
            wants_quiets,
            defers_losses: wants_quiets,
            deferred_given: 0,
            moves: MoveList::new(),
            ranks: ArrayVec::new(),
            deferred: MoveList::new(),
        }
    }

    #[inline(always)]
    pub(super) fn stage(&self) -> Stage {
        self.stage
    }

    #[inline(always)]
    pub(super) fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    #[inline(always)]
    pub(super) fn next(&mut self, position: &Position, histories: &Histories, recent: Recent) -> Option<Move> {
        if self.stage == Stage::Hint {
            self.stage = Stage::ListNoisy;
            if self.hint.is_some() {
                return self.hint;
            }
        }
        if self.stage == Stage::ListNoisy {
            self.stage = Stage::GoodNoisy;
            self.list_noisy(position, histories);
        }
        if self.stage == Stage::GoodNoisy {
            while let Some((mv, rank)) = self.take_best() {
                if !self.defers_losses || position.exchange_yields(mv, -rank / 48) {
                    return Some(mv);
                }
                self.deferred.push(mv);
            }
            self.stage = Stage::Quiet;
            if self.wants_quiets {
                self.list_quiets(position, histories, recent);
            }
        }
        if self.stage == Stage::Quiet {
            if self.wants_quiets
                && let Some((mv, _)) = self.take_best()
            {
                return Some(mv);
            }
            self.stage = Stage::BadNoisy;
        }
        self.deferred_given += 1;
        self.deferred.get(self.deferred_given - 1).copied()
    }

    #[inline(always)]
    fn list_noisy(&mut self, position: &Position, histories: &Histories) {
        position.generate::<NOISY>(&mut self.moves);
        for (index, &mv) in self.moves.iter().enumerate() {
            let promotion = mv.promotion().map_or(0, |role| if role == Role::Queen { 800 } else { -2000 });
            let gain = position.victim(mv).map_or(0, Role::value) + promotion;
            self.ranks.push((gain * 12 + histories.noisy(position, mv) / 2) << INDEX_BITS | index as i32);
        }
    }

    #[inline(always)]
    fn list_quiets(&mut self, position: &Position, histories: &Histories, recent: Recent) {
        self.moves.clear();
        position.generate::<QUIET>(&mut self.moves);
        let (checks, dangers) = (checking_squares(position), dangerous_squares(position));
        for (index, &mv) in self.moves.iter().enumerate() {
            let role = position.mover(mv).role();
            let escape = i32::from(dangers[role].has(mv.from())) - i32::from(dangers[role].has(mv.to()));
            let rank = histories.quiet_rank(position, recent, mv)
                + i32::from(checks[role].has(mv.to())) * tunables::check_priority()
                + escape * (3 + role.index() as i32) * tunables::escape_priority() / 4;
            self.ranks.push(rank << INDEX_BITS | index as i32);
        }
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<(Move, i32)> {
        loop {
            // One sweep carries the best rank out and leaves the others behind.
            let mut best = self.ranks.pop()?;
            for rank in &mut self.ranks {
                (best, *rank) = (best.max(*rank), best.min(*rank));
            }
            let mv = self.moves[(best & INDEX_MASK) as usize];
            if Some(mv) != self.hint {
                return Some((mv, best >> INDEX_BITS));
            }
        }
    }
}

/// For each role, the squares from which it would give check and not be taken at once.
#[inline(always)]
fn checking_squares(position: &Position) -> [Bitboard; 6] {
    let (them, occupied, safe) = (!position.side(), position.occupied(), !position.threats());
    let king = position.king(them);
    let (diagonal, orthogonal) = (attacks::bishop(king, occupied) & safe, attacks::rook(king, occupied) & safe);
    let pawn = attacks::pawn(them, king);
    [pawn, attacks::knight(king) & safe, diagonal, orthogonal, diagonal | orthogonal, Bitboard::EMPTY]
}

/// For each role, the squares that a cheaper man attacks. For a queen any attacker counts.
#[inline(always)]
fn dangerous_squares(position: &Position) -> [Bitboard; 6] {
    let them = !position.side();
    let by_pawns = attacks::pawns(them, position.pieces(them, Role::Pawn));
    let mut by_minors = by_pawns;
    for knight in position.pieces(them, Role::Knight) {
        by_minors |= attacks::knight(knight);
    }
    for bishop in position.pieces(them, Role::Bishop) {
        by_minors |= attacks::bishop(bishop, position.occupied());
    }
    [Bitboard::EMPTY, by_pawns, by_pawns, by_minors, position.threats(), Bitboard::EMPTY]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::tests::sample_positions;

    #[test]
    fn every_move_comes_once_and_the_hint_first() {
        let histories = &crate::memory::LargeSlice::<Histories>::zeroed(1).unwrap()[0];
        for position in sample_positions() {
            let mut legal = position.legal_moves();
            let mut picker = Picker::new(legal.last().copied());
            let mut given: Vec<Move> =
                std::iter::from_fn(|| picker.next(&position, histories, Recent::default())).collect();
            assert_eq!(given.first(), legal.last());
            given.sort_by_key(|mv| mv.bits());
            legal.sort_by_key(|mv| mv.bits());
            assert_eq!(given, legal, "{position}");
        }
    }
}
