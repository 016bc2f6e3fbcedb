//! Quiescence search, for any game.

use super::move_picker::{Quiets, TtMove};
use super::searcher::{FORFEIT, Searcher, TtEntry, score_without_moves, tempered};
use crate::family::{Board, Move};
use crate::runtime::Stopped;
use crate::runtime::score::{Bound, Score};
use crate::search::pruning::is_promising;
use crate::search::{Request, Searched, tunables};

impl Searcher<'_> {
    pub(super) fn quiescence(&mut self, board: &Board, is_check: bool, request: Request) -> Searched {
        let Request { alpha, beta, ply, .. } = request;
        if let Some(score) = self.enter(board, ply)? {
            return Ok(score);
        }
        let mut entry = self.probe(board, ply);
        if beta - alpha == 1
            && entry.bound.settles(entry.score, beta)
            && !entry.may_miss_the_clock(board.plies_to_draw(), ply)
        {
            return Ok(entry.score);
        }
        let standing = if is_check {
            score_without_moves(board, ply)
        } else {
            let (eval, _) = self.evaluate(board, ply, &mut entry);
            entry.refine(eval)
        };
        if standing >= beta && !is_check {
            if entry.depth < 0 {
                self.store(board, ply, entry);
            }
            return Ok(tempered(standing, beta, tunables::quiescence_trust()));
        }
        let (score, mv) = self.search_captures(board, is_check, &entry, standing, request)?;
        let bound = if score >= beta { Bound::Lower } else { Bound::Upper };
        self.store(board, ply, TtEntry { mv: mv.map(TtMove::of), score, depth: 0, bound, ..entry });
        Ok(score)
    }

    fn search_captures(
        &mut self,
        board: &Board,
        is_check: bool,
        entry: &TtEntry,
        standing: Score,
        Request { alpha, beta, ply, .. }: Request,
    ) -> Result<(Score, Option<Move>), Stopped> {
        let (mut alpha, mut best, mut best_move) = (alpha.max(standing), standing, None);
        let hope = standing + entry.extra.scale(tunables::quiescence_futility(), tunables::quiescence_sharpness());
        let (prior, mut tried) = (self.prior(ply), 0);
        self.pickers[ply].begin(board, entry.mv.and_then(|mv| mv.on(board)), is_check);
        while let Some(mv) = self.pickers[ply].next(board, self.history, prior) {
            // Kings have less room in these games than in chess, so a sacrifice with check is worth a look.
            if best > -FORFEIT && !is_promising(board, is_check, mv, alpha - hope, tried) && !board.checks_directly(mv)
            {
                continue;
            }
            let request = Request { alpha, beta, depth: 0, ply: ply + 1, is_cut_node: false };
            let child = board.after(mv);
            if !self.make_move(board, mv, &child, ply) {
                continue;
            }
            let score = self.search_child(board, (&child, child.is_check()), request)?;
            self.unmake_move();
            (best, tried) = (best.max(score), tried + 1);
            if score > alpha {
                (alpha, best_move) = (score, Some(mv));
                self.pv.extend(ply, mv);
                if score >= beta {
                    return Ok((tempered(score, beta, tunables::quiescence_trust()), best_move));
                }
            }
            if best > -FORFEIT {
                self.pickers[ply].skip_quiets(board, Quiets::None);
            }
        }
        Ok((best, best_move))
    }
}
