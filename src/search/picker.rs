//! Hands out the legal moves best first, and generates each kind only when it is needed.

use super::history::{Histories, Recent};
use super::ranking::Ranking;
use super::tunables;
use crate::chess::{Move, MoveList, Position};
use crate::cpu::Cpu;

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
    ranking: Ranking,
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
            ranking: Ranking::new(),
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
    pub(super) fn next(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        histories: &Histories,
        recent: Recent,
    ) -> Option<Move> {
        if self.stage == Stage::Hint {
            self.stage = Stage::ListNoisy;
            if self.hint.is_some() {
                return self.hint;
            }
        }
        if self.stage == Stage::ListNoisy {
            self.stage = Stage::GoodNoisy;
            self.ranking.list_noisy(cpu, position, histories);
        }
        if self.stage == Stage::GoodNoisy {
            while let Some((mv, rank)) = self.ranking.take_best(self.hint) {
                let needed_gain = tunables::good_capture_base() - rank * tunables::good_capture_slack() / 1024;
                if !self.defers_losses || position.exchange_yields(mv, needed_gain) {
                    return Some(mv);
                }
                self.deferred.push(mv);
            }
            self.stage = Stage::Quiet;
            if self.wants_quiets {
                self.ranking.list_quiets(cpu, position, histories, recent);
            }
        }
        if self.stage == Stage::Quiet {
            if self.wants_quiets
                && let Some((mv, _)) = self.ranking.take_best(self.hint)
            {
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
    fn every_move_comes_once_and_the_hint_first() {
        let histories = &crate::memory::LargeSlice::<Histories>::zeroed(1).unwrap()[0];
        for position in sample_positions() {
            let mut legal = position.legal_moves();
            let mut picker = Picker::new(legal.last().copied());
            let mut given: Vec<Move> =
                std::iter::from_fn(|| picker.next(crate::cpu::Portable, &position, histories, Recent::default()))
                    .collect();
            assert_eq!(given.first(), legal.last());
            given.sort_by_key(|mv| mv.bits());
            legal.sort_by_key(|mv| mv.bits());
            assert_eq!(given, legal, "{position}");
        }
    }
}
