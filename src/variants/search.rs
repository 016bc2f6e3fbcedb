//! The outline of the alpha-beta search of any game.

use super::history::{History, PieceTo};
use super::move_picker::{MovePicker, TtMove};
use super::node::{FORFEIT, Node, Request, Searched};
use super::placement::Placement;
use crate::chess::Ending;
use crate::family::{Board, Game, Move, Turn, Variant};
use crate::nnue::{FamilyEvaluator, Network};
use crate::runtime::score::{self, Bound, DRAW, MAX_PLY, Score};
use crate::runtime::{Entry, IterativeDeepening, Manner, PvTable, Report, SearchThread, Stopped, clock_key};
use std::sync::Arc;

/// What a thread keeps from one search of a game to the next.
pub(crate) struct ThreadData {
    variant: &'static Variant,
    placement: Placement,
    evaluator: Option<FamilyEvaluator>,
    history: History,
    /// By ply, after two blanks.
    stack: Vec<Frame>,
    pv: PvTable<Move>,
}

impl ThreadData {
    fn new(variant: &'static Variant) -> Self {
        let (placement, stack) = (Placement::new(variant), vec![Frame::default(); MAX_PLY + 3]);
        Self { variant, placement, evaluator: None, history: History::new(), stack, pv: PvTable::new() }
    }

    pub(crate) fn clear(&mut self) {
        self.history.clear();
    }
}

/// One thread's whole search. Its data is replaced if that is another game's.
pub(crate) fn search(
    game: &Game,
    network: Option<&Arc<Network>>,
    manner: Manner,
    data: &mut Option<ThreadData>,
    thread: SearchThread<Move>,
) -> Report<Move> {
    data.take_if(|data| !std::ptr::eq(data.variant, game.variant()));
    let ThreadData { placement, evaluator, history, stack, pv, .. } =
        data.get_or_insert_with(|| ThreadData::new(game.variant()));
    if evaluator.as_ref().map(|evaluator| Arc::as_ptr(&evaluator.network)) != network.map(Arc::as_ptr) {
        *evaluator = network.cloned().map(FamilyEvaluator::new);
    }
    let turns = game.turns.clone();
    Searcher {
        game,
        manner,
        salt: manner.salt(),
        thread,
        placement,
        evaluator,
        history,
        stack,
        pv,
        turns,
        first_repeatable: 0,
    }
    .iterative_deepening()
}

pub(crate) fn score_without_moves(board: &Board, ply: usize) -> Score {
    final_score(board, board.ending_without_moves(), score::mate_in(ply))
}

/// The mover's score in an ended game.
fn final_score(board: &Board, ending: Ending, win: Score) -> Score {
    ending.winner.map_or(DRAW, |winner| if winner == board.side { win } else { -win })
}

#[derive(Clone, Default)]
pub(super) struct Frame {
    eval: Option<Score>,
    pub(super) piece_to: PieceTo,
    pub(super) picker: MovePicker,
}

pub(super) struct Searcher<'a> {
    game: &'a Game,
    manner: Manner,
    salt: u64,
    pub(super) thread: SearchThread<'a, Move>,
    placement: &'a Placement,
    evaluator: &'a mut Option<FamilyEvaluator>,
    pub(super) history: &'a mut History,
    pub(super) stack: &'a mut [Frame],
    pub(super) pv: &'a mut PvTable<Move>,
    /// The game and the current line.
    pub(super) turns: Vec<Turn>,
    first_repeatable: usize,
}

impl<'a> IterativeDeepening<'a> for Searcher<'a> {
    type Move = Move;

    fn thread(&mut self) -> &mut SearchThread<'a, Move> {
        &mut self.thread
    }

    fn search_root(&mut self, alpha: Score, beta: Score, depth: i32) -> Searched {
        let board = &self.game.board;
        self.search(Request { board, is_check: board.is_check(), alpha, beta, depth, ply: 0, is_cut_node: false })
    }
}

impl Searcher<'_> {
    pub(super) fn search(&mut self, request: Request) -> Searched {
        let Request { board, is_check, alpha, beta, depth, ply, is_cut_node } = request;
        self.thread.check_limits()?;
        self.pv.clear(ply);
        self.thread.root.reach(ply);
        if ply > 0
            && let Some(score) = self.score_by_rule(board, ply)
        {
            return Ok(score);
        }
        let depth = self.thread.root.depth_against_mate(alpha, beta, ply).map_or(depth, |most| depth.min(most));
        let plies_to_draw = i32::from(board.variant.rules.idle_plies) - i32::from(board.idle_plies);
        let key = board.key() ^ self.salt ^ clock_key(plies_to_draw);
        let (mut tt, depth) = (self.thread.job.table.probe::<TtMove, ()>(key, ply), depth.max(0));
        tt.mv = self.thread.root.pv_move.filter(|_| ply == 0).map(TtMove::of).or(tt.mv);
        let prior = [self.stack[ply + 1].piece_to, self.stack[ply].piece_to];
        let mut node = Node {
            board,
            alpha,
            beta,
            depth,
            ply,
            is_cut_node,
            eval: None,
            is_improving: false,
            tt,
            prior,
            excluded: None,
        };
        let is_usable = tt.depth >= depth && !tt.may_miss_the_clock(plies_to_draw, ply);
        if ply > 0 && !node.is_pv() && is_usable && tt.bound.settles(tt.score, beta) {
            return Ok(tt.score);
        }
        node.tt.raw_eval = (!is_check).then(|| tt.raw_eval.unwrap_or_else(|| self.evaluate(board)));
        let corrected =
            |eval| eval * (400 - Score::from(board.idle_plies.min(200))) / 400 + self.history.correction(board, prior);
        node.eval = node.tt.raw_eval.map(corrected);
        node.is_improving = node.eval > self.stack[ply].eval;
        self.stack[ply + 2].eval = node.eval;
        if ply > 0
            && let Some(eval) = node.eval
            && let Some(score) = self.prune_node(&node, tt.refine(eval))?
        {
            if tt.raw_eval.is_none() {
                self.thread.job.table.store(key, ply, node.tt);
            }
            return Ok(score);
        }
        // Internal iterative reduction.
        node.depth -= i32::from(depth >= 4 && tt.mv.is_none());
        let (score, best_move) = self.search_moves(&node)?;
        self.record(&node, key, score, best_move);
        Ok(score)
    }

    /// Stores the result, and corrects the evaluation by it.
    fn record(&mut self, node: &Node, key: u64, score: Score, best_move: Option<Move>) {
        // A forfeit belongs to the path, and not to the position.
        if score.abs() == FORFEIT || (node.ply == 0 && self.thread.is_root_restricted()) {
            return;
        }
        let bound = Bound::of(score, node.alpha, node.beta);
        self.thread.job.table.store(
            key,
            node.ply,
            Entry { mv: best_move.map(TtMove::of), score, depth: node.depth, bound, ..node.tt },
        );
        let is_calm = node.depth > 0 && score.abs() < FORFEIT && best_move.is_none_or(|mv| node.board.is_quiet(mv));
        if let Some(eval) = node.eval.filter(|&eval| is_calm && bound.settles(score, eval)) {
            self.history.correct(node.board, node.prior, score - eval, node.depth);
        }
    }

    fn evaluate(&mut self, board: &Board) -> Score {
        let error = self.manner.noise.map_or(0, |noise| noise.error([0, 1, 2].map(|part| board.key() ^ part)));
        board.evaluate(self.placement, self.evaluator.as_mut()) + error
    }

    fn score_by_rule(&mut self, board: &Board, ply: usize) -> Option<Score> {
        if board.draw_by_rule().is_some() || ply >= self.manner.max_ply {
            let score = if board.draw_by_rule().is_some() { DRAW } else { self.evaluate(board) };
            return Some(if board.has_moves() { score } else { score_without_moves(board, ply) });
        }
        // A position from inside the search counts on its first return, and one from the game on its second.
        let (key, end) = (board.key(), self.turns.len());
        let reach = end.saturating_sub(board.idle_plies.into()).max(self.first_repeatable)..end;
        let mut earlier = reach.rev().filter(|&index| self.turns[index].key == key);
        let first = earlier.next().filter(|&last| end - last < ply).or_else(|| earlier.next())?;
        Some(final_score(board, board.ending_by_repetition(&self.turns[first..]), FORFEIT))
    }

    /// Standing pat, reverse futility pruning, or null move pruning.
    fn prune_node(&mut self, node: &Node, estimate: Score) -> Result<Option<Score>, Stopped> {
        let Node { board, beta, depth, ply, .. } = *node;
        if depth == 0 || node.is_pv() || beta.abs() >= FORFEIT {
            return Ok((depth == 0 && estimate >= beta).then_some(estimate));
        }
        if depth <= 7 && estimate - 85 * (depth - i32::from(node.is_improving)) - 20 >= beta {
            return Ok(Some(estimate));
        }
        // Passing misleads where zugzwang is likely, and where the turns do not alternate.
        let is_null_move_sound = board.forces[board.side] > 700 && !board.variant.rules.white_moves_twice;
        if depth < 3 || estimate < beta || !is_null_move_sound || node.prior[0] == PieceTo::default() {
            return Ok(None);
        }
        let mut passed = board.clone();
        passed.turn_over();
        self.stack[ply + 2].piece_to = PieceTo::default();
        let outer = std::mem::replace(&mut self.first_repeatable, self.turns.len());
        let depth = depth - 4 - depth / 4 - ((estimate - beta) / 200).min(2);
        let request = Request {
            board: &passed,
            is_check: false,
            alpha: -beta,
            beta: 1 - beta,
            depth,
            ply: ply + 1,
            is_cut_node: false,
        };
        let score = -self.search(request)?;
        self.first_repeatable = outer;
        Ok((score >= beta).then_some(if score >= FORFEIT { beta } else { score }))
    }
}
