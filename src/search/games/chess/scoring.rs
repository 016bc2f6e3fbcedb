//! The order of the moves of chess. They are scored as they are generated.

use super::position::{butterfly, piece_to};
use crate::cpu::{Cpu, featured};
use crate::eval::policy::{Departure, PolicyEvaluator, Ratings};
use crate::rules::chess::movegen::{NOISY, QUIET, Sink};
use crate::rules::chess::{Bitboard, Color, MAX_MOVES, Move, MoveKind, Piece, Position, Role, Square};
use crate::search::games::ScoredMoves;
use crate::search::ordering::{Histories, PriorMoves, QuietHistories, STRIDE, ScoreQueue};
use crate::search::tunables;
use crate::tunable::when;

type Queue = ScoreQueue<{ MAX_MOVES + STRIDE }>;

/// Each move is its own tag in the queue.
pub(in crate::search) struct ChessMoves(Queue);

impl ScoredMoves<Position> for ChessMoves {
    #[inline(always)]
    fn new() -> Self {
        Self(Queue::new())
    }

    #[inline(always)]
    fn pop(&mut self, _: &Position) -> Option<(Move, i32)> {
        let (bits, score) = self.0.pop()?;
        Some((Move::from_bits(bits)?, score))
    }

    #[inline(always)]
    fn keep_checks(&mut self, position: &Position) {
        self.0.retain(|bits| Move::from_bits(bits).is_some_and(|mv| position.gives_direct_check(mv)));
    }
}

impl ChessMoves {
    #[inline(always)]
    pub(super) fn list_noisy(&mut self, cpu: impl Cpu, position: &Position, histories: &Histories<Position>) {
        featured!(cpu, _ = self.list::<NOISY>(position, NoisyScorer { position, histories }));
    }

    /// Returns the par: a score halfway between the mean and the best.
    #[inline(always)]
    pub(super) fn list_quiets(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        histories: &Histories<Position>,
        policy: Option<&mut PolicyEvaluator>,
        prior: PriorMoves,
    ) -> i32 {
        featured!(cpu, {
            let histories = HistoryScorer::new(position, histories, prior);
            let (total, best) = match policy {
                Some(policy) => {
                    let ratings = &policy.rate(position);
                    self.list::<QUIET>(position, QuietScorer { cpu, position, histories, ratings })
                }
                None => self.list::<QUIET>(position, EvasionScorer(histories)),
            };
            (total / self.0.len().max(1) as i32).midpoint(best)
        })
    }

    /// Returns the sum of the scores, and the best.
    #[inline(always)]
    fn list<const WANTED: u8>(&mut self, position: &Position, scorer: impl Scorer) -> (i32, i32) {
        self.0.clear();
        let mut lister = Lister { scorer, queue: &mut self.0, total: 0, best: i32::MIN };
        position.generate::<WANTED>(&mut lister);
        let Lister { total, best, .. } = lister;
        self.0.seal();
        (total, best)
    }
}

struct HistoryScorer<'a> {
    histories: QuietHistories<'a, Position>,
    side: Color,
    threats: Bitboard,
}

impl<'a> HistoryScorer<'a> {
    #[inline(always)]
    fn new(position: &Position, histories: &'a Histories<Position>, prior: PriorMoves) -> Self {
        let histories = histories.quiet_histories(position, prior);
        for role in Role::ALL {
            for square in [0, 32] {
                histories.prefetch(piece_to(Piece::new(position.side(), role), Square::new(square)));
            }
        }
        Self { histories, side: position.side(), threats: position.threats() }
    }

    #[inline(always)]
    fn score(&self, role: Role, mv: Move) -> i32 {
        self.histories.score(butterfly(self.side, self.threats, mv), piece_to(Piece::new(self.side, role), mv.to()))
    }
}

trait Scorer {
    /// What all the moves of one piece share.
    type Origin;

    fn origin(&self, role: Role, from: Square) -> Self::Origin;
    fn score(&self, origin: &Self::Origin, mv: Move) -> i32;
}

/// Most valuable victim first (MVV), and then capture history.
struct NoisyScorer<'a> {
    position: &'a Position,
    histories: &'a Histories<Position>,
}

impl Scorer for NoisyScorer<'_> {
    type Origin = ();

    #[inline(always)]
    fn origin(&self, _: Role, _: Square) {}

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
    position: &'a Position,
    histories: HistoryScorer<'a>,
    ratings: &'a Ratings<'a>,
}

impl<C: Cpu> Scorer for QuietScorer<'_, C> {
    /// With the squares from which the piece would give check.
    type Origin = (Role, Departure, Bitboard);

    #[inline(always)]
    fn origin(&self, role: Role, from: Square) -> Self::Origin {
        (role, self.ratings.departure(self.cpu, role, from), self.position.checking_squares(role))
    }

    #[inline(always)]
    fn score(&self, (role, departure, checks): &Self::Origin, mv: Move) -> i32 {
        self.histories.score(*role, mv)
            + when(checks.has(mv.to()), tunables::check_priority())
            + self.ratings.rating(self.cpu, departure, mv.to()) * tunables::policy_priority()
    }
}

/// Quiescence tries few quiet answers to a check, too few to pay for the policy.
struct EvasionScorer<'a>(HistoryScorer<'a>);

impl Scorer for EvasionScorer<'_> {
    type Origin = Role;

    #[inline(always)]
    fn origin(&self, role: Role, _: Square) -> Role {
        role
    }

    #[inline(always)]
    fn score(&self, &role: &Role, mv: Move) -> i32 {
        let at_stake = when(self.0.threats.has(mv.to()), role.index() as i32);
        self.0.score(role, mv) - at_stake * tunables::escape_priority() / 2
    }
}

/// Scores moves as they are generated, so that what depends on the piece alone is worked out once.
struct Lister<'a, J> {
    scorer: J,
    queue: &'a mut Queue,
    total: i32,
    best: i32,
}

impl<J: Scorer> Lister<'_, J> {
    #[inline(always)]
    fn add(&mut self, origin: &J::Origin, mv: Move) {
        let score = self.scorer.score(origin, mv);
        self.total += score;
        self.best = self.best.max(score);
        self.queue.push(mv.bits(), score);
    }
}

impl<J: Scorer> Sink for Lister<'_, J> {
    #[inline(always)]
    fn take(&mut self, role: Role, from: Square, targets: Bitboard, kind: MoveKind) {
        if targets.is_empty() {
            return;
        }
        let origin = self.scorer.origin(role, from);
        for to in targets {
            self.add(&origin, Move::new(from, to, kind));
        }
    }

    #[inline(always)]
    fn take_pawns(&mut self, step: i8, targets: Bitboard, kind: MoveKind) {
        for to in targets {
            let from = to.offset(-step);
            self.add(&self.scorer.origin(Role::Pawn, from), Move::new(from, to, kind));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Best;

    #[test]
    fn the_biggest_gain_comes_first() {
        let histories = &crate::memory::LargeSlice::<Histories<Position>>::zeroed(1).unwrap()[0];
        let (position, mut scored) = ("7k/1P6/2q1r3/1p3n2/3N4/8/8/K7 w - -".parse().unwrap(), ChessMoves::new());
        scored.list_noisy(Best::detect(), &position, histories);
        let order: Vec<String> = std::iter::from_fn(|| scored.pop(&position)).map(|(mv, _)| mv.to_string()).collect();
        assert_eq!(order[..5], ["d4c6", "b7b8q", "d4e6", "d4f5", "d4b5"]);
        assert_eq!(order.len(), 8);
    }
}
