//! Moves by stages, so that a cutoff spares the later ones: the TT move, good captures, quiet moves, bad captures.

use super::history::{History, PieceTo};
use crate::cpu::{featured, with_best_cpu};
use crate::family::{Army, Board, Cells, KINDS, Move, Piece};
use crate::runtime::Packable;
use crate::search::{Stage, Tactics, tunables};

/// A move's two cells, which is all that the table has room for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct TtMove(u16);

impl TtMove {
    pub(super) fn of(mv: Move) -> Self {
        Self(u16::from_le_bytes([mv.from, mv.to]))
    }

    /// The candidate that it stands for, if there is one.
    pub(super) fn on(self, board: &Board) -> Option<Move> {
        let [from, to] = self.0.to_le_bytes();
        board.candidate_between(from, to)
    }
}

impl Packable for TtMove {
    fn pack(self) -> u16 {
        self.0
    }

    fn unpack(bits: u16) -> Option<Self> {
        (bits != 0).then_some(Self(bits))
    }
}

/// Which quiet moves are still wanted.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quiets {
    #[default]
    None,
    Checks,
    All,
}

/// It is kept from node to node for its memory.
#[derive(Clone, Default)]
pub(super) struct MovePicker {
    pub(super) stage: Stage,
    quiets: Quiets,
    /// Whether noisy moves that lose material wait until after the quiet ones.
    defers_losses: bool,
    tt_move: Option<Move>,
    listed: Vec<Move>,
    /// For each listed move its score above its index, or the least number once it has been given.
    ranks: Vec<i32>,
    deferred: Vec<Move>,
}

/// More than the moves of any position.
const INDICES: i32 = 1 << 12;

impl MovePicker {
    pub(super) fn begin(&mut self, board: &Board, tt_move: Option<Move>, wants_quiets: bool) {
        (self.stage, self.defers_losses) = (Stage::TtMove, wants_quiets);
        self.quiets = if wants_quiets { Quiets::All } else { Quiets::None };
        self.tt_move = tt_move.filter(|&mv| wants_quiets || !board.is_quiet(mv));
        self.deferred.clear();
    }

    /// Gives up the quiet moves that are still to come, except for the `kept` ones.
    pub(super) fn skip_quiets(&mut self, board: &Board, kept: Quiets) {
        if (self.stage, self.quiets, kept) == (Stage::Quiet, Quiets::All, Quiets::Checks) {
            self.keep_only_checks(board);
        }
        self.quiets = self.quiets.min(kept);
    }

    fn keep_only_checks(&mut self, board: &Board) {
        with_best_cpu!(|cpu| featured!(cpu, {
            let snipers = board.snipers();
            for (rank, &mv) in self.ranks.iter_mut().zip(&self.listed) {
                if !board.gives_check(mv, snipers) {
                    *rank = i32::MIN;
                }
            }
        }));
    }

    pub(super) fn next(&mut self, board: &Board, history: &History, prior: [PieceTo; 2]) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::ListNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::ListNoisy {
            self.stage = Stage::GoodNoisy;
            self.list_noisy(board, history);
        }
        if self.stage == Stage::GoodNoisy {
            while let Some((mv, score)) = self.take_best() {
                let needed_gain = tunables::good_capture_base() - score * tunables::good_capture_slack() / 1024;
                if !self.defers_losses || board.see_at_least(mv, needed_gain) {
                    return Some(mv);
                }
                self.deferred.push(mv);
            }
            self.stage = Stage::Quiet;
            self.deferred.reverse();
            if self.quiets != Quiets::None {
                self.list_quiets(board, history, prior);
            }
            if self.quiets == Quiets::Checks {
                self.keep_only_checks(board);
            }
        }
        if self.quiets != Quiets::None
            && let Some((mv, _)) = self.take_best()
        {
            return Some(mv);
        }
        self.stage = Stage::BadNoisy;
        self.deferred.pop()
    }

    fn list_noisy(&mut self, board: &Board, history: &History) {
        with_best_cpu!(|cpu| featured!(cpu, {
            self.list::<true, false>(board, |_, mv| {
                board.gain(mv) * tunables::gain_priority() + history.noisy(board, mv) / 2
            });
        }));
    }

    /// Beside their history, safe checks and escapes from a cheaper man come early.
    fn list_quiets(&mut self, board: &Board, history: &History, prior: [PieceTo; 2]) {
        with_best_cpu!(|cpu| featured!(cpu, {
            let (mut enemy, mut checks) = (Army::default(), [Cells::NONE; KINDS]);
            enemy.muster(board, !board.side);
            for kind in (0..KINDS as u8).filter(|&kind| !board.pieces(board.side, kind).is_empty()) {
                checks[usize::from(kind)] =
                    board.checking_cells(Piece::new(board.side, kind), board.occupied()) & !enemy.once;
            }
            self.list::<false, true>(board, |piece, mv| {
                let dangers = enemy.harries(board, piece);
                history.quiet(prior, piece, mv)
                    + i32::from(checks[usize::from(piece.kind())].has(mv.to)) * tunables::check_priority()
                    + (i32::from(dangers.has(mv.from)) - i32::from(dangers.has(mv.to)))
                        * 2
                        * tunables::escape_priority()
            });
        }));
    }

    #[inline(always)]
    fn list<const NOISY: bool, const QUIET: bool>(&mut self, board: &Board, score: impl Fn(Piece, Move) -> i32) {
        self.listed.clear();
        self.ranks.clear();
        board.generate::<NOISY, QUIET>(
            #[inline(always)]
            |piece, mv| {
                self.ranks.push(score(piece, mv) * INDICES + self.listed.len() as i32);
                self.listed.push(mv);
            },
        );
    }

    /// The best move that has not been given, and its score.
    fn take_best(&mut self) -> Option<(Move, i32)> {
        loop {
            let best = self.ranks.iter().copied().max().filter(|&best| best != i32::MIN)?;
            let index = best.rem_euclid(INDICES) as usize;
            self.ranks[index] = i32::MIN;
            if Some(self.listed[index]) != self.tt_move {
                return Some((self.listed[index], best.div_euclid(INDICES)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::family::{AnyGame, Kind};
    use crate::random::Random;

    #[test]
    fn every_candidate_comes_once_whatever_the_tt_move() {
        let (mut picker, history, mut random) = (MovePicker::default(), History::new(), Random::new(1));
        for kind in Kind::names().flat_map(Kind::named) {
            let AnyGame::Variant(mut game) = kind.start() else { continue };
            while let Some(mv) = random.pick(&game.legal_moves()).filter(|_| game.board.move_number < 150) {
                let tt_move = if random.chance(0.5) { TtMove::of(mv) } else { TtMove(random.next() as u16) };
                picker.begin(&game.board, tt_move.on(&game.board), true);
                let picked: Vec<Move> =
                    std::iter::from_fn(|| picker.next(&game.board, &history, Default::default())).collect();
                let candidates = game.board.candidates();
                assert!(
                    picked.len() == candidates.len() && candidates.iter().all(|mv| picked.contains(mv)),
                    "{}",
                    game.fen()
                );
                game.push(mv);
            }
        }
    }
}
