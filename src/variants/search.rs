//! The search of any game. Limits, deepening, the table and reports are those of chess.

use super::board::{Board, Move};
use super::game::{Game, Turn};
use super::ordering::{self, Hint, History, Step};
use crate::chess::Ending;
use crate::search::score::{self, Bound, DRAW, INFINITY, MAX_PLY, Score};
use crate::search::{
    Budget, Deepening, Entry, Lines, Observer, PLY, Report, Root, Signals, Stopped, Table, Task, times_logarithms,
};

type Searched = Result<Score, Stopped>;

/// A win by the opponent's perpetual. It depends on the path, so it must not pass for a proved mate.
const FORFEIT: Score = 25_000;

/// Searches on the calling thread, which needs the stack of a [`search_thread`](crate::search::search_thread).
pub(crate) fn search(game: &Game, table: &Table, task: Task<Move>, mut observer: Observer<Move>) -> Report<Move> {
    let moves = task.choose_from(game.legal_moves());
    let report = if moves.is_empty() {
        Report::immediate(final_score(&game.board, game.board.ending_without_moves(), score::mate_in(0)), moves)
    } else {
        table.grow_older();
        let mut searcher = Searcher {
            game,
            table,
            signals: &task.signals,
            budget: Budget::new(task.limits, &task.signals),
            root: Root::new(&moves, task.line_count),
            lines: Lines::new(),
            history: History::new(),
            frames: vec![Frame::default(); MAX_PLY + 3],
            turns: game.turns.clone(),
            first_repeatable: 0,
            nodes: 0,
            next_check: 0,
        };
        let report = searcher.deepen(&mut observer);
        searcher.present(report)
    };
    if let Some(observer) = observer {
        observer(&report);
    }
    report
}

/// The mover's score in an ended game.
fn final_score(board: &Board, ending: Ending, win: Score) -> Score {
    ending.winner.map_or(DRAW, |winner| if winner == board.side { win } else { -win })
}

#[derive(Clone, Default)]
struct Frame {
    eval: Option<Score>,
    step: Step,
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
    hint: Option<Hint>,
}

impl Node<'_> {
    fn is_pv(&self) -> bool {
        self.beta - self.alpha > 1
    }
}

struct Searcher<'a> {
    game: &'a Game,
    table: &'a Table,
    signals: &'a Signals,
    budget: Budget<'a>,
    root: Root<Move>,
    lines: Lines<Move>,
    history: History,
    /// By ply, after two blanks.
    frames: Vec<Frame>,
    /// The game and the current line.
    turns: Vec<Turn>,
    first_repeatable: usize,
    nodes: u64,
    next_check: u64,
}

impl Deepening for Searcher<'_> {
    type Move = Move;

    fn root(&mut self) -> &mut Root<Move> {
        &mut self.root
    }

    fn search_root(&mut self, alpha: Score, beta: Score, depth: i32) -> Searched {
        self.search(&self.game.board, alpha, beta, depth, 0)
    }

    fn budget(&self) -> Option<&Budget<'_>> {
        Some(&self.budget)
    }

    fn total_nodes(&mut self) -> u64 {
        self.nodes
    }

    fn present(&self, mut report: Report<Move>) -> Report<Move> {
        for line in &mut report.lines {
            let mut game = self.game.clone();
            line.end_where(|mv| {
                game.push(mv);
                game.ending().is_some()
            });
        }
        Report { nodes: self.nodes, time: self.signals.elapsed(), hashfull: self.table.fullness(), ..report }
    }
}

impl Searcher<'_> {
    fn search(&mut self, board: &Board, alpha: Score, beta: Score, depth: i32, ply: usize) -> Searched {
        self.check_limits()?;
        self.lines.clear(ply);
        self.root.reach(ply);
        if ply > 0
            && let Some(score) = self.score_by_rule(board, ply)
        {
            return Ok(score);
        }
        let (stored, depth) = (self.table.probe::<Hint>(board.key(), ply), depth.max(0));
        let hint = self.root.hint.filter(|_| ply == 0).map(Hint::of).or(stored.mv);
        let mut node = Node { board, alpha, beta, depth, ply, eval: None, is_improving: false, hint };
        let plies_to_draw = i32::from(board.variant.rules.idle_plies) - i32::from(board.idle_plies);
        let is_usable = stored.depth >= depth && !stored.may_miss_the_clock(plies_to_draw, ply);
        if ply > 0 && !node.is_pv() && is_usable && stored.bound.settles(stored.score, beta) {
            return Ok(stored.score);
        }
        let raw_eval = (!board.is_check()).then(|| stored.raw_eval.unwrap_or_else(|| board.evaluate()));
        node.eval = raw_eval.map(|eval| eval * (400 - Score::from(board.idle_plies.min(200))) / 400);
        node.is_improving = node.eval > self.frames[ply].eval;
        self.frames[ply + 2].eval = node.eval;
        if ply > 0
            && let Some(eval) = node.eval
            && let Some(score) = self.prune_node(&node, stored.refine(eval))?
        {
            return Ok(score);
        }
        node.depth -= i32::from(depth >= 4 && hint.is_none());
        let (score, best_move) = self.search_moves(&node)?;
        // A forfeit belongs to the path, and not to the position.
        if score.abs() != FORFEIT && (ply > 0 || !self.root.is_restricted()) {
            let (mv, bound) = (best_move.map(Hint::of), Bound::of(score, alpha, beta));
            let entry = Entry { mv, score, raw_eval, depth: node.depth, bound, ..Entry::NONE };
            self.table.store(board.key(), ply, entry);
        }
        Ok(score)
    }

    fn check_limits(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.next_check {
            self.next_check = self.nodes + self.budget.nodes_to_next_check(self.nodes).min(128);
            if self.budget.is_spent(self.nodes) && self.root.may_stop(self.nodes) {
                return Err(Stopped);
            }
        }
        Ok(())
    }

    fn score_by_rule(&self, board: &Board, ply: usize) -> Option<Score> {
        if board.draw_by_rule().is_some() || ply >= MAX_PLY {
            return Some(if board.has_moves() {
                DRAW
            } else {
                final_score(board, board.ending_without_moves(), score::mate_in(ply))
            });
        }
        // A position from inside the search counts on its first return, and one from the game on its second.
        let (key, end) = (board.key(), self.turns.len());
        let reach = end.saturating_sub(board.idle_plies.into()).max(self.first_repeatable)..end;
        let mut earlier = reach.rev().filter(|&index| self.turns[index].key == key);
        let first = earlier.next().filter(|&last| end - last < ply).or_else(|| earlier.next())?;
        Some(final_score(board, board.ending_by_repetition(&self.turns[first..]), FORFEIT))
    }

    /// Standing pat, a static cutoff, or a cutoff by passing.
    fn prune_node(&mut self, node: &Node, estimate: Score) -> Result<Option<Score>, Stopped> {
        let Node { board, beta, depth, ply, .. } = *node;
        if depth == 0 || node.is_pv() || beta.abs() >= FORFEIT {
            return Ok((depth == 0 && estimate >= beta).then_some(estimate));
        }
        if depth <= 7 && estimate - 85 * (depth - i32::from(node.is_improving)) - 20 >= beta {
            return Ok(Some(estimate));
        }
        // Passing misleads where zugzwang is likely, and where the turns do not alternate.
        let is_pass_sound = board.forces[board.side] > 700 && !board.variant.rules.white_moves_twice;
        if depth < 3 || estimate < beta || !is_pass_sound || self.frames[ply + 1].step == Step::default() {
            return Ok(None);
        }
        let mut passed = board.clone();
        passed.turn_over();
        self.frames[ply + 2].step = Step::default();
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
        let recent = [self.frames[ply + 1].step, self.frames[ply].step];
        let mut ranked = self.rank_moves(node, recent, standing.is_none());
        while let Some(index) = (0..ranked.len()).max_by_key(|&index| ranked[index].0) {
            let (rank, mv) = ranked.swap_remove(index);
            let may_prune = ply > 0 && best > -FORFEIT;
            if may_prune && board.is_quiet(mv) && is_too_late(node, number) {
                ranked.retain(|&(_, mv)| !board.is_quiet(mv));
                continue;
            }
            let is_wanted =
                if ply == 0 { self.root.allows(mv) } else { !(may_prune && is_hopeless(node, mv, rank, alpha)) };
            let Some(child) = is_wanted.then(|| board.after_if_legal(mv)).flatten() else { continue };
            number += 1;
            let gives_check = child.side != board.side && child.is_check();
            if may_prune && !gives_check && is_futile(node, mv, alpha) {
                continue;
            }
            let score = self.search_move(node, mv, &child, alpha, depth_for(node, mv, number, rank, gives_check))?;
            best = best.max(score);
            if score > alpha {
                (alpha, best_move) = (score, Some(mv));
                self.lines.extend(ply, mv);
                if ply == 0 {
                    self.root.lead_with(self.lines.best(), score, node.beta);
                }
                if score >= node.beta {
                    self.learn_from(node, recent, mv, &quiets);
                    break;
                }
            }
            if node.depth > 0 && board.is_quiet(mv) {
                quiets.push(mv);
            }
        }
        self.frames[ply + 2].ranked = ranked;
        if best == -INFINITY {
            best = final_score(board, board.ending_without_moves(), score::mate_in(ply));
        }
        Ok((best, best_move))
    }

    fn rank_moves(&mut self, node: &Node, recent: [Step; 2], with_quiets: bool) -> Vec<(i32, Move)> {
        let frame = &mut self.frames[node.ply + 2];
        let mut ranked = std::mem::take(&mut frame.ranked);
        frame.moves.clear();
        node.board.generate(with_quiets, &mut frame.moves);
        ranked.clear();
        ranked.extend(frame.moves.iter().map(|&mv| (self.history.rank(node.board, recent, node.hint, mv), mv)));
        ranked
    }

    /// Principal variation search: a scout search at reduced depth, then at full depth, then with an open window.
    fn search_move(
        &mut self,
        node: &Node,
        mv: Move,
        child: &Board,
        alpha: Score,
        (depth, scouted): (i32, Option<i32>),
    ) -> Searched {
        let (board, ply, nodes_before) = (node.board, node.ply, self.nodes);
        self.nodes += 1;
        self.frames[ply + 2].step = Step::of(board, mv);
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
            self.root.charge(mv, self.nodes - nodes_before);
        }
        Ok(score)
    }

    fn learn_from(&mut self, node: &Node, recent: [Step; 2], best_move: Move, failures: &[Move]) {
        if node.depth > 0 && node.board.is_quiet(best_move) {
            let amount = (150 * node.depth).min(1500);
            self.history.reward(node.board, recent, best_move, amount);
            failures.iter().for_each(|&mv| self.history.reward(node.board, recent, mv, -amount));
        }
    }
}

/// Whether so many moves have been tried that no quiet one is likely to do better.
fn is_too_late(node: &Node, tried: i32) -> bool {
    node.eval.is_some() && tried > (4 + node.depth * node.depth) * (2 + i32::from(node.is_improving)) / 2
}

/// Whether a move loses too much material, or in quiescence cannot win enough.
fn is_hopeless(node: &Node, mv: Move, rank: i32, alpha: Score) -> bool {
    let (board, depth) = (node.board, node.depth);
    match node.eval {
        None => false,
        Some(eval) if depth == 0 => ordering::is_losing_capture(rank) || eval + board.gain(mv) + 200 <= alpha,
        Some(_) if board.is_quiet(mv) => depth <= 6 && !board.exchange_yields(mv, -30 * depth * depth),
        Some(_) => depth <= 6 && ordering::is_losing_capture(rank) && !board.exchange_yields(mv, -120 * depth),
    }
}

/// Whether a quiet move is too far below alpha to matter.
fn is_futile(node: &Node, mv: Move, alpha: Score) -> bool {
    (1..=6).contains(&node.depth)
        && node.board.is_quiet(mv)
        && node.eval.is_some_and(|eval| eval + 60 + 90 * node.depth <= alpha)
}

/// The full depth for a move, and the depth of its scout search if it gets one.
fn depth_for(node: &Node, mv: Move, number: i32, rank: i32, gives_check: bool) -> (i32, Option<i32>) {
    let is_extended = gives_check && node.depth > 0 && node.ply < 40 && node.board.exchange_yields(mv, 0);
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
    let lateness = 900 + times_logarithms(420, node.depth, number);
    let reduction = (lateness - favours * PLY - if is_quiet { rank / 8 } else { 0 }) / PLY;
    (depth, Some((depth - reduction).clamp(1, depth)))
}
