//! The alpha-beta search of any game.

use super::ordering::{self, History, PieceTo, TtMove};
use super::placement::Placement;
use crate::chess::Ending;
use crate::family::{Board, Game, Move, Turn, Variant};
use crate::nnue::{FamilyEvaluator, Network};
use crate::runtime::score::{self, Bound, DRAW, INFINITY, MAX_PLY, Score};
use crate::runtime::{
    Entry, IterativeDeepening, Manner, PLY, PvTable, Report, SearchThread, Stopped, clock_key, times_logarithms,
};
use std::sync::Arc;

type Searched = Result<Score, Stopped>;

/// A win by the opponent's perpetual. It depends on the path, so it must not pass for a proved mate.
const FORFEIT: Score = 25_000;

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
struct Frame {
    eval: Option<Score>,
    piece_to: PieceTo,
    /// Kept for their memory.
    moves: Vec<Move>,
    ranked: Vec<(i32, Move)>,
}

#[derive(Clone, Copy)]
struct Node<'b> {
    board: &'b Board,
    alpha: Score,
    beta: Score,
    /// Zero in quiescence.
    depth: i32,
    ply: usize,
    /// None in check.
    eval: Option<Score>,
    is_improving: bool,
    tt_move: Option<TtMove>,
}

impl Node<'_> {
    fn is_pv(&self) -> bool {
        self.beta - self.alpha > 1
    }
}

struct Searcher<'a> {
    game: &'a Game,
    manner: Manner,
    salt: u64,
    thread: SearchThread<'a, Move>,
    placement: &'a Placement,
    evaluator: &'a mut Option<FamilyEvaluator>,
    history: &'a mut History,
    stack: &'a mut [Frame],
    pv: &'a mut PvTable<Move>,
    /// The game and the current line.
    turns: Vec<Turn>,
    first_repeatable: usize,
}

impl<'a> IterativeDeepening<'a> for Searcher<'a> {
    type Move = Move;

    fn thread(&mut self) -> &mut SearchThread<'a, Move> {
        &mut self.thread
    }

    fn search_root(&mut self, alpha: Score, beta: Score, depth: i32) -> Searched {
        self.search(&self.game.board, alpha, beta, depth, 0)
    }
}

impl Searcher<'_> {
    fn search(&mut self, board: &Board, alpha: Score, beta: Score, depth: i32, ply: usize) -> Searched {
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
        let (tt, depth) = (self.thread.job.table.probe::<TtMove, ()>(key, ply), depth.max(0));
        let tt_move = self.thread.root.pv_move.filter(|_| ply == 0).map(TtMove::of).or(tt.mv);
        let mut node = Node { board, alpha, beta, depth, ply, eval: None, is_improving: false, tt_move };
        let is_usable = tt.depth >= depth && !tt.may_miss_the_clock(plies_to_draw, ply);
        if ply > 0 && !node.is_pv() && is_usable && tt.bound.settles(tt.score, beta) {
            return Ok(tt.score);
        }
        let raw_eval = (!board.is_check()).then(|| tt.raw_eval.unwrap_or_else(|| self.evaluate(board)));
        node.eval = raw_eval.map(|eval| eval * (400 - Score::from(board.idle_plies.min(200))) / 400);
        node.is_improving = node.eval > self.stack[ply].eval;
        self.stack[ply + 2].eval = node.eval;
        if ply > 0
            && let Some(eval) = node.eval
            && let Some(score) = self.prune_node(&node, tt.refine(eval))?
        {
            return Ok(score);
        }
        node.depth -= i32::from(depth >= 4 && tt_move.is_none());
        let (score, best_move) = self.search_moves(&node)?;
        // A forfeit belongs to the path, and not to the position.
        if score.abs() != FORFEIT && (ply > 0 || !self.thread.is_root_restricted()) {
            let (mv, bound) = (best_move.map(TtMove::of), Bound::of(score, alpha, beta));
            let entry: Entry<TtMove> = Entry { mv, score, raw_eval, depth: node.depth, bound, ..Entry::NONE };
            self.thread.job.table.store(key, ply, entry);
        }
        Ok(score)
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
        if depth < 3 || estimate < beta || !is_null_move_sound || self.stack[ply + 1].piece_to == PieceTo::default() {
            return Ok(None);
        }
        let mut passed = board.clone();
        passed.turn_over();
        self.stack[ply + 2].piece_to = PieceTo::default();
        let outer = std::mem::replace(&mut self.first_repeatable, self.turns.len());
        let score = -self.search(
            &passed,
            -beta,
            1 - beta,
            depth - 4 - depth / 4 - ((estimate - beta) / 200).min(2),
            ply + 1,
        )?;
        self.first_repeatable = outer;
        Ok((score >= beta).then_some(if score >= FORFEIT { beta } else { score }))
    }

    fn search_moves(&mut self, node: &Node) -> Result<(Score, Option<Move>), Stopped> {
        let Node { board, mut alpha, ply, .. } = *node;
        let standing = node.eval.filter(|_| node.depth == 0);
        let (mut best, mut best_move, mut number, mut quiets) = (standing.unwrap_or(-INFINITY), None, 0, Vec::new());
        alpha = alpha.max(best);
        let prior = [self.stack[ply + 1].piece_to, self.stack[ply].piece_to];
        let mut ranked = self.rank_moves(node, prior, standing.is_none());
        while let Some(index) = (0..ranked.len()).max_by_key(|&index| ranked[index].0) {
            let (rank, mv) = ranked.swap_remove(index);
            let may_prune = ply > 0 && best > -FORFEIT;
            if may_prune && board.is_quiet(mv) && is_too_late(node, number) {
                ranked.retain(|&(_, mv)| !board.is_quiet(mv));
                continue;
            }
            let is_wanted =
                if ply == 0 { self.thread.root.allows(mv) } else { !(may_prune && is_hopeless(node, mv, rank, alpha)) };
            let Some(child) = is_wanted.then(|| board.after_if_legal(mv)).flatten() else { continue };
            number += 1;
            if ply == 0 {
                self.thread.announce_move(mv, number);
            }
            let gives_check = child.side != board.side && child.is_check();
            if may_prune && !gives_check && is_futile(node, mv, alpha) {
                continue;
            }
            let score = self.search_move(node, mv, &child, alpha, depth_for(node, mv, number, rank, gives_check))?;
            best = best.max(score);
            if score > alpha {
                (alpha, best_move) = (score, Some(mv));
                self.pv.extend(ply, mv);
                if ply == 0 {
                    self.thread.root.lead_with(self.pv.best(), score, node.beta);
                }
                if score >= node.beta {
                    self.update_histories(node, prior, mv, &quiets);
                    break;
                }
            }
            if node.depth > 0 && board.is_quiet(mv) {
                quiets.push(mv);
            }
        }
        self.stack[ply + 2].ranked = ranked;
        if best == -INFINITY {
            best = score_without_moves(board, ply);
        }
        Ok((best, best_move))
    }

    fn rank_moves(&mut self, node: &Node, prior: [PieceTo; 2], with_quiets: bool) -> Vec<(i32, Move)> {
        let frame = &mut self.stack[node.ply + 2];
        let mut ranked = std::mem::take(&mut frame.ranked);
        frame.moves.clear();
        node.board.generate(with_quiets, &mut frame.moves);
        ranked.clear();
        ranked.extend(frame.moves.iter().map(|&mv| (self.history.score(node.board, prior, node.tt_move, mv), mv)));
        ranked
    }

    /// Principal variation search: a zero-window search at reduced depth, then at full depth, then with an open window.
    fn search_move(
        &mut self,
        node: &Node,
        mv: Move,
        child: &Board,
        alpha: Score,
        (depth, scouted): (i32, Option<i32>),
    ) -> Searched {
        let (board, ply, nodes_before) = (node.board, node.ply, self.thread.nodes);
        self.thread.nodes += 1;
        self.stack[ply + 2].piece_to = PieceTo::of(board, mv);
        self.turns.push(Turn { key: board.key(), board: board.clone(), mv });
        let mut search_to = |beta: Score, depth: i32| match child.side == board.side {
            // White's second move follows at no cost in depth, or the search could end between the two.
            true => self.search(child, alpha, beta, depth.max(i32::from(node.depth > 0)), ply + 1),
            false => self.search(child, -beta, -alpha, depth, ply + 1).map(|score| -score),
        };
        let mut score = scouted.map_or(Ok(INFINITY), |reduced| search_to(alpha + 1, reduced))?;
        if score > alpha && scouted.is_some_and(|reduced| reduced < depth) {
            score = search_to(alpha + 1, depth)?;
        }
        if score > alpha && (scouted.is_none() || node.is_pv()) {
            score = search_to(node.beta, depth)?;
        }
        self.turns.pop();
        if ply == 0 {
            self.thread.root.charge(mv, self.thread.nodes - nodes_before);
        }
        Ok(score)
    }

    fn update_histories(&mut self, node: &Node, prior: [PieceTo; 2], best_move: Move, failures: &[Move]) {
        if node.depth > 0 && node.board.is_quiet(best_move) {
            let amount = (150 * node.depth).min(1500);
            self.history.update(node.board, prior, best_move, amount);
            failures.iter().for_each(|&mv| self.history.update(node.board, prior, mv, -amount));
        }
    }
}

/// Late move pruning: whether so many moves have been tried that no quiet one is likely to do better.
fn is_too_late(node: &Node, tried: i32) -> bool {
    node.eval.is_some() && tried > (4 + node.depth * node.depth) * (2 + i32::from(node.is_improving)) / 2
}

/// SEE and delta pruning: whether a move loses too much material, or in quiescence cannot win enough.
fn is_hopeless(node: &Node, mv: Move, rank: i32, alpha: Score) -> bool {
    let (board, depth) = (node.board, node.depth);
    match node.eval {
        None => false,
        Some(eval) if depth == 0 => ordering::is_losing_capture(rank) || eval + board.gain(mv) + 200 <= alpha,
        Some(_) if board.is_quiet(mv) => depth <= 6 && !board.see_at_least(mv, -30 * depth * depth),
        Some(_) => depth <= 6 && ordering::is_losing_capture(rank) && !board.see_at_least(mv, -120 * depth),
    }
}

/// Whether a quiet move is too far below alpha to matter.
fn is_futile(node: &Node, mv: Move, alpha: Score) -> bool {
    (1..=6).contains(&node.depth)
        && node.board.is_quiet(mv)
        && node.eval.is_some_and(|eval| eval + 60 + 90 * node.depth <= alpha)
}

/// Check extension and LMR: the full depth for a move, and the depth of its zero-window search if it gets one.
fn depth_for(node: &Node, mv: Move, number: i32, rank: i32, gives_check: bool) -> (i32, Option<i32>) {
    let is_extended = gives_check && node.depth > 0 && node.ply < 40 && node.board.see_at_least(mv, 0);
    let depth = node.depth - 1 + i32::from(is_extended);
    if number == 1 || node.depth == 0 {
        return (depth, None);
    }
    let is_quiet = node.board.is_quiet(mv);
    if node.depth < 3 || !(is_quiet || ordering::is_losing_capture(rank)) {
        return (depth, Some(depth));
    }
    let favours =
        i32::from(node.is_pv()) + i32::from(gives_check) + i32::from(!is_quiet) - i32::from(!node.is_improving);
    let base_reduction = 900 + times_logarithms(420, node.depth, number);
    let reduction = (base_reduction - favours * PLY - if is_quiet { rank / 8 } else { 0 }) / PLY;
    (depth, Some((depth - reduction).clamp(1, depth)))
}
