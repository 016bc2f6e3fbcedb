//! Quiescence search: the captures and check evasions that end every line, so that only calm positions are judged.

use super::node::{Focus, NodeKind, Searched, TtEntry};
use super::ordering::MovePicker;
use super::pruning::is_promising;
use super::searcher::Searcher;
use super::tunables;
use crate::chess::{Move, Position};
use crate::cpu::{Cpu, featured};
use crate::runtime::Stopped;
use crate::runtime::score::{self, Bound, Score};

impl<C: Cpu> Searcher<'_, C> {
    pub(super) fn quiescence<N: NodeKind>(
        &mut self,
        position: &Position,
        alpha: Score,
        beta: Score,
        ply: usize,
    ) -> Searched {
        featured!(self.cpu.narrowed(), {
            self.thread.check_limits()?;
            if N::IS_PV {
                self.pv.clear(ply);
                self.thread.root.reach(ply);
            }
            if let Some(score) = self.score_by_rule(position, ply) {
                return Ok(score);
            }
            if !N::IS_PV && beta <= self.draw_score(position) && self.can_repeat(position, ply) {
                return Ok(self.draw_score(position));
            }
            let mut entry: TtEntry = self.table.probe(self.tt_key(position), ply);
            if !N::IS_PV
                && entry.bound.settles(entry.score, beta)
                && !entry.may_miss_the_clock(position.plies_to_draw(), ply)
            {
                return Ok(entry.score);
            }
            let standing = self.stand_pat(position, ply, &mut entry, Focus { alpha, beta, depth: 0 });
            if standing >= beta && !position.is_check() {
                if entry.depth < 0 {
                    self.table.store(self.tt_key(position), ply, entry);
                }
                return Ok(score::tempered(standing, beta, tunables::quiescence_trust()));
            }
            let (score, mv) = self.search_captures::<N>(position, &entry, standing, (alpha, beta), ply)?;
            let bound = if score >= beta { Bound::Lower } else { Bound::Upper };
            self.table.store(self.tt_key(position), ply, TtEntry { mv, score, depth: 0, bound, ..entry });
            Ok(score)
        })
    }

    /// The score for making no capture. In check that is no option, and the score is that of being mated.
    #[inline(always)]
    fn stand_pat(&mut self, position: &Position, ply: usize, entry: &mut TtEntry, focus: Focus) -> Score {
        if position.is_check() {
            return score::mated_in(ply);
        }
        let (eval, _) = self.evaluate(position, ply, entry, focus);
        entry.refine(eval)
    }

    #[inline(always)]
    fn search_captures<N: NodeKind>(
        &mut self,
        position: &Position,
        entry: &TtEntry,
        standing: Score,
        (alpha, beta): (Score, Score),
        ply: usize,
    ) -> Result<(Score, Option<Move>), Stopped> {
        let (mut alpha, mut best, mut best_move) = (alpha.max(standing), standing, None);
        let mut picker = MovePicker::forcing(position, entry.mv.filter(|&mv| position.is_legal(mv)));
        let hope = standing + entry.extra.scale(tunables::quiescence_futility(), tunables::quiescence_sharpness());
        let (prior, mut tried) = (self.stack.prior(ply), 0);
        let may_prune = !(N::IS_PV && position.is_check());
        while let Some(mv) = picker.next(self.cpu, position, self.histories, None, prior) {
            self.prefetch_child(position, mv);
            if may_prune
                && !score::is_loss(best)
                && !is_promising(position, position.is_check(), mv, alpha - hope, tried)
            {
                continue;
            }
            tried += 1;
            let mut child = position.clone();
            self.make_move(position, mv, ply, &mut child);
            let score = -self.quiescence::<N>(&child, -beta, -alpha, ply + 1)?;
            self.unmake_move();
            best = best.max(score);
            if score > alpha {
                (alpha, best_move) = (score, Some(mv));
                if N::IS_PV {
                    self.pv.extend(ply, mv);
                }
                if score >= beta {
                    return Ok((score::tempered(score, beta, tunables::quiescence_trust()), best_move));
                }
            }
            if may_prune && !score::is_loss(best) {
                picker.skip_quiets();
            }
        }
        Ok((best, best_move))
    }
}
