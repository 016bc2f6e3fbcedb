//! Lists the moves of one kind with a score for each, and gives them back from the highest down.

use super::history::{Histories, PriorMoves, QuietHistories};
use crate::chess::movegen::{NOISY, QUIET, Sink};
use crate::chess::{Bitboard, MAX_MOVES, Move, MoveKind, Piece, Position, Role, Square};
use crate::cpu::{Cpu, featured};
use crate::nnue::policy::{Advice, Adviser, Departure};
use crate::search::tunables;
use crate::tunable::when;
use arrayvec::ArrayVec;

/// How many entries are compared at a time.
const STRIDE: usize = 8;
/// Scores are divided by this, to fit sixteen bits.
const COARSENESS: i32 = 16;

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
        featured!(cpu, _ = self.list::<NOISY>(position, NoisyScorer { position, histories }));
    }

    /// Returns the par: a score halfway between the mean and the best.
    #[inline(always)]
    pub(super) fn list_quiets(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        histories: &Histories,
        adviser: Option<&mut Adviser>,
        prior: PriorMoves,
    ) -> i32 {
        featured!(cpu, {
            let histories = histories.quiet_histories(position, prior);
            histories.prefetch();
            let (total, best) = match adviser {
                Some(adviser) => {
                    let advice = &adviser.advise(position);
                    self.list::<QUIET>(position, QuietScorer { cpu, histories, advice })
                }
                None => self.list::<QUIET>(position, EvasionScorer { histories, threats: position.threats() }),
            };
            (total / self.remaining.max(1) as i32).midpoint(best)
        })
    }

    /// Returns the sum of the scores, and the best.
    #[inline(always)]
    fn list<const WANTED: u8>(&mut self, position: &Position, scorer: impl Scorer) -> (i32, i32) {
        self.entries.clear();
        let mut lister = Lister { position, scorer, entries: &mut self.entries, total: 0, best: i32::MIN };
        position.generate::<WANTED>(&mut lister);
        let Lister { total, best, .. } = lister;
        (self.remaining, self.last_given) = (self.entries.len(), i32::MAX);
        self.entries.try_extend_from_slice(&[i32::MIN; STRIDE - 1]).ok();
        (total, best)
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
    /// What all the moves of one man share.
    type Man;

    fn man(&self, piece: Piece, from: Square) -> Self::Man;
    fn score(&self, man: &Self::Man, mv: Move) -> i32;
}

/// Most valuable victim first (MVV), and then capture history.
struct NoisyScorer<'a> {
    position: &'a Position,
    histories: &'a Histories,
}

impl Scorer for NoisyScorer<'_> {
    type Man = ();

    #[inline(always)]
    fn man(&self, _: Piece, _: Square) {}

    #[inline(always)]
    fn score(&self, (): &(), mv: Move) -> i32 {
        let promotion = mv.promotion().map_or(0, |role| if role == Role::Queen { 800 } else { -2000 });
        let gain = self.position.victim(mv).map_or(0, Role::value) + promotion;
        gain * tunables::gain_priority()
            + self.histories.noisy(self.position, mv) * tunables::capture_history_priority() / 16
    }
}

/// What this search has learned, and what the policy knew before.
struct QuietScorer<'a, C> {
    cpu: C,
    histories: QuietHistories<'a>,
    advice: &'a Advice<'a>,
}

impl<C: Cpu> Scorer for QuietScorer<'_, C> {
    type Man = (Piece, Departure);

    #[inline(always)]
    fn man(&self, piece: Piece, from: Square) -> Self::Man {
        (piece, self.advice.departure(self.cpu, piece.role(), from))
    }

    #[inline(always)]
    fn score(&self, (piece, departure): &Self::Man, mv: Move) -> i32 {
        self.histories.score(*piece, mv)
            + self.advice.rating(self.cpu, departure, mv.to()) * tunables::policy_priority()
    }
}

/// Quiescence tries few quiet answers to a check, too few to pay for the policy.
struct EvasionScorer<'a> {
    histories: QuietHistories<'a>,
    threats: Bitboard,
}

impl Scorer for EvasionScorer<'_> {
    type Man = Piece;

    #[inline(always)]
    fn man(&self, piece: Piece, _: Square) -> Piece {
        piece
    }

    #[inline(always)]
    fn score(&self, &piece: &Piece, mv: Move) -> i32 {
        let at_stake = when(self.threats.has(mv.to()), piece.role().index() as i32);
        self.histories.score(piece, mv) - at_stake * tunables::escape_priority() / 2
    }
}

/// Scores moves as they are generated, so that what depends on the man alone is worked out once.
struct Lister<'a, J> {
    position: &'a Position,
    scorer: J,
    entries: &'a mut ArrayVec<i32, { MAX_MOVES + STRIDE }>,
    total: i32,
    best: i32,
}

impl<J: Scorer> Lister<'_, J> {
    #[inline(always)]
    fn add(&mut self, man: &J::Man, mv: Move) {
        let score = self.scorer.score(man, mv);
        (self.total, self.best) = (self.total + score, self.best.max(score));
        self.entries.push((score >> COARSENESS.ilog2()) << 16 | i32::from(mv.bits()));
    }
}

impl<J: Scorer> Sink for Lister<'_, J> {
    #[inline(always)]
    fn take(&mut self, from: Square, targets: Bitboard, kind: MoveKind) {
        let man = self.scorer.man(self.position.piece_on(from).unwrap_or(Piece::WhitePawn), from);
        for to in targets {
            self.add(&man, Move::new(from, to, kind));
        }
    }

    #[inline(always)]
    fn take_pawns(&mut self, step: i8, targets: Bitboard, kind: MoveKind) {
        for to in targets {
            let from = to.offset(-step);
            self.add(&self.scorer.man(Piece::new(self.position.side(), Role::Pawn), from), Move::new(from, to, kind));
        }
    }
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
