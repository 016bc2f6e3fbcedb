//! The staged move picker. It hands out the moves best first, and lists each kind only when it is needed.

use super::history::{Histories, PriorMoves};
use crate::rules::chess::MAX_MOVES;
use crate::search::games::{ScoredMoves, SearchGame, SearchPosition};
use crate::search::tunables;
use crate::tunable::when;
use arrayvec::ArrayVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    TtMove,
    ListNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

pub(crate) struct MovePicker<G: SearchGame> {
    stage: Stage,
    tt_move: Option<G::Move>,
    is_quiescence: bool,
    wants_quiets: bool,
    /// Whether, of the quiet moves, only the checks are wanted.
    wants_only_checks: bool,
    /// Whether noisy moves that lose material wait until after the quiet ones.
    defers_losses: bool,
    deferred_given: usize,
    /// The score of a fair quiet move, from which merit is measured. Without a policy there is none.
    par: Option<i32>,
    merit: i32,
    scored: G::Moves,
    deferred: ArrayVec<G::Move, MAX_MOVES>,
}

impl<G: SearchGame> MovePicker<G> {
    /// All moves. The TT move, which must be one of them, comes first.
    #[inline(always)]
    pub(crate) fn new(tt_move: Option<G::Move>) -> Self {
        Self::with(tt_move, false, true)
    }

    /// Only captures and promotions, unless the mover is in check.
    #[inline(always)]
    pub(crate) fn forcing(position: &G::Position, tt_move: Option<G::Move>) -> Self {
        Self::with(tt_move.filter(|&mv| position.is_check() || !position.is_quiet(mv)), true, position.is_check())
    }

    #[inline(always)]
    fn with(tt_move: Option<G::Move>, is_quiescence: bool, wants_quiets: bool) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            is_quiescence,
            wants_quiets,
            wants_only_checks: false,
            defers_losses: wants_quiets,
            deferred_given: 0,
            par: None,
            merit: 0,
            scored: G::Moves::new(),
            deferred: ArrayVec::new(),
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

    /// Gives up the quiet moves that are still to come, but for the checks if the game spares them.
    #[inline(always)]
    pub(crate) fn skip_quiets(&mut self, position: &G::Position) {
        if self.is_quiescence || !position.spares_checks() {
            self.wants_quiets = false;
        } else if !std::mem::replace(&mut self.wants_only_checks, true) && self.stage == Stage::Quiet {
            self.scored.keep_checks(position);
        }
    }

    #[inline(always)]
    pub(crate) fn next(
        &mut self,
        game: &mut G,
        position: &G::Position,
        histories: &Histories<G::Position>,
        prior: PriorMoves,
    ) -> Option<G::Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::ListNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::ListNoisy {
            self.stage = Stage::GoodNoisy;
            game.list_noisy(position, histories, &mut self.scored);
        }
        if self.stage == Stage::GoodNoisy {
            while let Some((mv, score)) = self.take_best(position) {
                let needed_gain = tunables::good_capture_base() - score * tunables::good_capture_slack() / 1024;
                if !self.defers_losses || position.see_at_least(mv, needed_gain) || self.deferred.try_push(mv).is_err()
                {
                    return Some(mv);
                }
            }
            self.stage = Stage::Quiet;
            if self.wants_quiets {
                self.par = game.list_quiets(position, histories, prior, self.is_quiescence, &mut self.scored);
                if self.wants_only_checks {
                    self.scored.keep_checks(position);
                }
            }
        }
        if self.stage == Stage::Quiet {
            if self.wants_quiets
                && let Some((mv, score)) = self.take_best(position)
            {
                self.merit = self.par.map_or(0, |par| score - par + tunables::merit_base());
                return Some(mv);
            }
            self.stage = Stage::BadNoisy;
        }
        self.deferred_given += 1;
        self.deferred.get(self.deferred_given - 1).copied()
    }

    /// The best listed move other than the TT move, and its score.
    #[inline(always)]
    fn take_best(&mut self, position: &G::Position) -> Option<(G::Move, i32)> {
        loop {
            let (mv, score) = self.scored.pop(position)?;
            if Some(mv) != self.tt_move {
                return Some((mv, score));
            }
        }
    }
}
