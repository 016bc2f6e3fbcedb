//! Lists the moves of one kind with a score for each, and gives them back from the highest down.

use super::history::{Histories, PriorMoves, QuietHistories};
use crate::chess::movegen::{NOISY, QUIET, Sink};
use crate::chess::{Bitboard, MAX_MOVES, Move, MoveKind, Piece, Position, Role, Square, attacks};
use crate::cpu::{Cpu, featured};
use crate::search::tunables;
use arrayvec::ArrayVec;

/// How many entries are compared at a time.
const STRIDE: usize = 8;
/// Scores are divided by this, to fit sixteen bits.
const COARSENESS: i32 = 4;

pub(super) struct ScoredMoves {
    /// Each score above its move, so that they compare as plain numbers. Padded to a whole number of strides.
    entries: ArrayVec<i32, { MAX_MOVES + STRIDE }>,
    last_given: i32,
    remaining: usize,
}

impl ScoredMoves {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { entries: ArrayVec::new(), last_given: 0, remaining: 0 }
    }

    #[inline(always)]
    pub(super) fn list_noisy(&mut self, cpu: impl Cpu, position: &Position, histories: &Histories) {
        featured!(cpu, self.list::<NOISY>(position, NoisyScorer { position, histories }));
    }

    #[inline(always)]
    pub(super) fn list_quiets(&mut self, cpu: impl Cpu, position: &Position, histories: &Histories, prior: PriorMoves) {
        featured!(cpu, {
            let (checks, dangers) = (checking_squares(position), dangerous_squares(position));
            let histories = histories.quiet_histories(position, prior);
            self.list::<QUIET>(
                position,
                QuietScorer { histories, checks, dangers, offence: offensive_squares(position) },
            );
        });
    }

    #[inline(always)]
    fn list<const WANTED: u8>(&mut self, position: &Position, scorer: impl Scorer) {
        self.entries.clear();
        position.generate::<WANTED>(&mut Lister { position, scorer, entries: &mut self.entries });
        (self.remaining, self.last_given) = (self.entries.len(), i32::MAX);
        self.entries.try_extend_from_slice(&[i32::MIN; STRIDE - 1]).ok();
    }

    /// The next move other than `skipped`, and its score.
    #[inline(always)]
    pub(super) fn take_best(&mut self, skipped: Option<Move>) -> Option<(Move, i32)> {
        loop {
            self.remaining = self.remaining.checked_sub(1)?;
            // The entry nearest below the last one given has the largest wrapped difference from it.
            let mut gaps = [0; STRIDE];
            for entries in self.entries.as_chunks::<STRIDE>().0 {
                for (gap, entry) in gaps.iter_mut().zip(entries) {
                    *gap = (entry.wrapping_sub(self.last_given) as u32).max(*gap);
                }
            }
            self.last_given = self.last_given.wrapping_add(gaps.into_iter().fold(0, u32::max) as i32);
            let mv = Move::from_bits(self.last_given as u16);
            if mv != skipped {
                return Some((mv?, (self.last_given >> 16) * COARSENESS));
            }
        }
    }
}

trait Scorer {
    fn score(&self, piece: Piece, mv: Move) -> i32;
}

/// Most valuable victim first (MVV), and then capture history.
struct NoisyScorer<'a> {
    position: &'a Position,
    histories: &'a Histories,
}

impl Scorer for NoisyScorer<'_> {
    #[inline(always)]
    fn score(&self, _: Piece, mv: Move) -> i32 {
        let promotion = mv.promotion().map_or(0, |role| if role == Role::Queen { 800 } else { -2000 });
        let gain = self.position.victim(mv).map_or(0, Role::value) + promotion;
        gain * tunables::gain_priority() + self.histories.noisy(self.position, mv) / 2
    }
}

struct QuietScorer<'a> {
    histories: QuietHistories<'a>,
    checks: [Bitboard; 6],
    dangers: [Bitboard; 6],
    offence: [Bitboard; 6],
}

impl Scorer for QuietScorer<'_> {
    #[inline(always)]
    fn score(&self, piece: Piece, mv: Move) -> i32 {
        let role = piece.role();
        let escape = i32::from(self.dangers[role].has(mv.from())) - i32::from(self.dangers[role].has(mv.to()));
        self.histories.score(piece, mv)
            + i32::from(self.checks[role].has(mv.to())) * tunables::check_priority()
            + i32::from(self.offence[role].has(mv.to())) * tunables::offence_priority()
            + escape * ((3 + role.index() as i32) * tunables::escape_priority() / 4)
    }
}

/// Scores moves as they are generated, so that what depends on the man alone is worked out once.
struct Lister<'a, J> {
    position: &'a Position,
    scorer: J,
    entries: &'a mut ArrayVec<i32, { MAX_MOVES + STRIDE }>,
}

impl<J: Scorer> Lister<'_, J> {
    #[inline(always)]
    fn add(&mut self, piece: Piece, mv: Move) {
        let score = self.scorer.score(piece, mv);
        self.entries.push((score >> COARSENESS.ilog2()) << 16 | i32::from(mv.bits()));
    }
}

impl<J: Scorer> Sink for Lister<'_, J> {
    #[inline(always)]
    fn take(&mut self, from: Square, targets: Bitboard, kind: MoveKind) {
        let piece = self.position.piece_on(from).unwrap_or(Piece::WhitePawn);
        for to in targets {
            self.add(piece, Move::new(from, to, kind));
        }
    }

    #[inline(always)]
    fn take_pawns(&mut self, piece_to: i8, targets: Bitboard, kind: MoveKind) {
        for to in targets {
            self.add(Piece::new(self.position.side(), Role::Pawn), Move::new(to.offset(-piece_to), to, kind));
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

/// For each role, the safe squares from which it would attack a dearer man.
#[inline(always)]
fn offensive_squares(position: &Position) -> [Bitboard; 6] {
    let (them, safe) = (!position.side(), !position.threats());
    let majors = position.orthogonal_sliders() & position.men(them);
    let (pawn, knight) = (attacks::pawns(them, position.non_pawn_pieces(them)), attacks::knights(majors));
    let (mut diagonal, mut orthogonal) = (Bitboard::EMPTY, Bitboard::EMPTY);
    if let Some(queen) = position.pieces(them, Role::Queen).into_iter().next() {
        (diagonal, orthogonal) =
            (attacks::bishop(queen, position.occupied()), attacks::rook(queen, position.occupied()));
    }
    [pawn & safe, knight & safe, diagonal & safe, orthogonal & safe, Bitboard::EMPTY, Bitboard::EMPTY]
}

/// For each role, the squares that a cheaper man attacks. For a queen any attacker counts.
#[inline(always)]
fn dangerous_squares(position: &Position) -> [Bitboard; 6] {
    let them = !position.side();
    let by_pawns = attacks::pawns(them, position.pieces(them, Role::Pawn));
    let mut by_minors = by_pawns | attacks::knights(position.pieces(them, Role::Knight));
    for bishop in position.pieces(them, Role::Bishop) {
        by_minors |= attacks::bishop(bishop, position.occupied());
    }
    [Bitboard::EMPTY, by_pawns, by_pawns, by_minors, position.threats(), Bitboard::EMPTY]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Best;

    #[test]
    fn the_biggest_gain_comes_first() {
        let histories = &crate::memory::LargeSlice::<Histories>::zeroed(1).unwrap()[0];
        let (position, mut scored) = ("7k/1P6/2q1r3/1p3n2/3N4/8/8/K7 w - -".parse().unwrap(), ScoredMoves::new());
        scored.list_noisy(Best::detect(), &position, histories);
        let order: Vec<String> = std::iter::from_fn(|| scored.take_best(None)).map(|(mv, _)| mv.to_string()).collect();
        assert_eq!(order[..5], ["d4c6", "b7b8q", "d4e6", "d4f5", "d4b5"]);
        assert_eq!(order.len(), 8);
    }
}
