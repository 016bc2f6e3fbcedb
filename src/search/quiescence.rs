//! Quiescence search: the captures and check evasions that end every line, so that only calm positions are judged.

use super::games::{SearchGame, SearchPosition};
use super::node::{Focus, NodeKind, Searched};
use super::ordering::{Counter, MovePicker};
use super::pruning::is_promising;
use super::searcher::Searcher;
use super::table::Entry;
use super::threads::Stopped;
use super::tunables;
use crate::cpu::{Cpu, featured};
use crate::eval::score::{self, Bound, Score};
use crate::tunable::when;

/// Beyond this the game is decided, and small differences must be left to lead to the mate.
const LARGEST_DOUBTED_EVAL: Score = 800;

impl<G: SearchGame> Searcher<'_, G> {
    pub(super) fn quiescence<N: NodeKind>(
        &mut self,
        position: &G::Position,
        alpha: Score,
        beta: Score,
        ply: usize,
    ) -> Searched {
        featured!(self.game.cpu().narrowed(), {
            self.thread.check_limits()?;
            if N::IS_PV {
                self.pv.clear(ply);
                self.thread.root.reach(ply);
            }
            if let Some(score) = self.score_by_rule(position, ply) {
                return Ok(score);
            }
            if !N::IS_PV && beta <= self.game.draw_score(position) && self.game.can_repeat(position, ply) {
                return Ok(self.game.draw_score(position));
            }
            let mut entry = self.probe(position, ply);
            if !N::IS_PV
                && entry.bound.settles(entry.score, beta)
                && !entry.may_miss_the_clock(position.plies_to_draw(), ply)
            {
                return Ok(entry.score);
            }
            let stand_pat = self.stand_pat(position, ply, &mut entry, Focus { alpha, beta, depth: 0 });
            if stand_pat >= beta && !position.is_check() {
                if entry.depth < 0 {
                    self.store(position, ply, entry.with_move(None));
                }
                return Ok(score::tempered(stand_pat, beta, tunables::quiescence_trust()));
            }
            let (score, mv) = self.search_captures::<N>(position, &entry, stand_pat, (alpha, beta), ply)?;
            let bound = if score >= beta { Bound::Lower } else { Bound::Upper };
            self.store(position, ply, Entry { score, depth: 0, bound, ..entry.with_move(mv) });
            Ok(score)
        })
    }

    /// The score for making no capture. In check that is no option, and the score is that of being mated.
    #[inline(always)]
    fn stand_pat(&mut self, position: &G::Position, ply: usize, entry: &mut Entry, focus: Focus) -> Score {
        if position.is_check() {
            return score::mated_in(ply);
        }
        let (eval, _) = self.evaluate(position, ply, entry, focus);
        // A quiet move with a good record tends to be better than it looks.
        let last = self.stack.before(ply, 1);
        let is_telling = last.played.is_quiet()
            && eval.abs() < LARGEST_DOUBTED_EVAL
            && !position.is_second_move()
            && !G::is_known_ending(position);
        entry.refine(eval - when(is_telling, last.history * tunables::stand_pat_for_history() / Counter::LIMIT))
    }

    #[inline(always)]
    fn search_captures<N: NodeKind>(
        &mut self,
        position: &G::Position,
        entry: &Entry,
        stand_pat: Score,
        (alpha, beta): (Score, Score),
        ply: usize,
    ) -> Result<(Score, Option<G::Move>), Stopped> {
        let mut alpha = alpha.max(stand_pat);
        let mut best = stand_pat;
        let mut best_move = None;
        let tt_move = match entry.mv {
            Some(bits) => position.unpack(bits),
            None => None,
        };
        let mut picker = MovePicker::forcing(position, tt_move);
        let futility_base =
            stand_pat + entry.uncertainty.scale(tunables::quiescence_futility(), tunables::quiescence_uncertainty());
        let prior = self.stack.prior(ply);
        let mut tried = 0;
        let may_prune = !(N::IS_PV && position.is_check());
        while let Some(mv) = picker.next(&mut self.game, position, self.histories, prior) {
            self.prefetch_child(position, Some(mv));
            let deficit =
                alpha - futility_base - when(position.is_recapture(mv, prior[0]), tunables::quiescence_for_recapture());
            if may_prune && !score::is_loss(best) && !is_promising(position, mv, deficit, tried) {
                continue;
            }
            let mut child = position.clone();
            if !self.make_move(position, mv, ply, &mut child) {
                continue;
            }
            tried += 1;
            let score = if child.is_second_move() {
                self.quiescence::<N>(&child, alpha, beta, ply + 1)?
            } else {
                -self.quiescence::<N>(&child, -beta, -alpha, ply + 1)?
            };
            self.unmake_move();
            best = best.max(score);
            if score > alpha {
                alpha = score;
                best_move = Some(mv);
                if N::IS_PV {
                    self.pv.extend(ply, mv);
                }
                if score >= beta {
                    return Ok((score::tempered(score, beta, tunables::quiescence_trust()), best_move));
                }
            }
            if may_prune && !score::is_loss(best) {
                picker.skip_quiets(position);
            }
        }
        Ok((best, best_move))
    }
}
