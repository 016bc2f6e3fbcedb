//! The staged move picker. It hands out the legal moves best first, and generates each kind only when it is needed.

use super::history::{Histories, PriorMoves};
use super::move_scoring::ScoredMoves;
use crate::chess::{Move, MoveList, Position};
use crate::cpu::Cpu;
use crate::nnue::policy::Adviser;
use crate::search::tunables;
use crate::tunable::when;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    #[default]
    TtMove,
    ListNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

pub(crate) struct MovePicker {
    stage: Stage,
    tt_move: Option<Move>,
    wants_quiets: bool,
    /// Whether noisy moves that lose material wait until after the quiet ones.
    defers_losses: bool,
    deferred_given: usize,
    /// The score of a fair quiet move, from which merit is measured.
    par: i32,
    merit: i32,
    scored: ScoredMoves,
    deferred: MoveList,
}

impl MovePicker {
    /// All moves. The TT move, which must be legal, comes first.
    #[inline(always)]
    pub(crate) fn new(tt_move: Option<Move>) -> Self {
        Self::with(tt_move, true)
    }

    /// Only captures and promotions, unless the mover is in check.
    #[inline(always)]
    pub(crate) fn forcing(position: &Position, tt_move: Option<Move>) -> Self {
        Self::with(tt_move.filter(|mv| position.is_check() || !mv.is_quiet()), position.is_check())
    }

    #[inline(always)]
    fn with(tt_move: Option<Move>, wants_quiets: bool) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            wants_quiets,
            defers_losses: wants_quiets,
            deferred_given: 0,
            par: 0,
            merit: 0,
            scored: ScoredMoves::new(),
            deferred: MoveList::new(),
        }
    }

    #[inline(always)]
    pub(crate) fn stage(&self) -> Stage {
        self.stage
    }

    /// That of the last move given.
    #[inline(always)]
    pub(crate) fn merit(&self) -> i32 {
        when(self.stage == Stage::Quiet, self.merit)
    }

    #[inline(always)]
    pub(crate) fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    #[inline(always)]
    pub(crate) fn next(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        histories: &Histories,
        adviser: Option<&mut Adviser>,
        prior: PriorMoves,
    ) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::ListNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::ListNoisy {
            self.stage = Stage::GoodNoisy;
            self.scored.list_noisy(cpu, position, histories);
        }
        if self.stage == Stage::GoodNoisy {
            while let Some((mv, score)) = self.scored.take_best(self.tt_move) {
                let needed_gain = tunables::good_capture_base() - score * tunables::good_capture_slack() / 1024;
                if !self.defers_losses || position.see_at_least(mv, needed_gain) {
                    return Some(mv);
                }
                self.deferred.push(mv);
            }
            self.stage = Stage::Quiet;
            if self.wants_quiets {
                self.par = self.scored.list_quiets(cpu, position, histories, adviser, prior);
            }
        }
        if self.stage == Stage::Quiet {
            if self.wants_quiets
                && let Some((mv, score)) = self.scored.take_best(self.tt_move)
            {
                self.merit = score - self.par + tunables::merit_base();
                return Some(mv);
            }
            self.stage = Stage::BadNoisy;
        }
        self.deferred_given += 1;
        self.deferred.get(self.deferred_given - 1).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::tests::sample_positions;

    #[test]
    fn every_move_comes_once_and_the_tt_move_first() {
        let histories = &crate::memory::LargeSlice::<Histories>::zeroed(1).unwrap()[0];
        let mut evaluator = crate::nnue::Evaluator::new(crate::nnue::Network::embedded());
        for position in sample_positions() {
            let mut legal = position.legal_moves();
            let mut picker = MovePicker::new(legal.last().copied());
            let mut given: Vec<Move> = std::iter::from_fn(|| {
                picker.next(
                    crate::cpu::Best::detect(),
                    &position,
                    histories,
                    Some(&mut evaluator.adviser),
                    PriorMoves::default(),
                )
            })
            .collect();
            assert_eq!(given.first(), legal.last());
            given.sort_by_key(|mv| mv.bits());
            legal.sort_by_key(|mv| mv.bits());
            assert_eq!(given, legal, "{position}");
        }
    }
}
