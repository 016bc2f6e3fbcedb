//! One thread's state during a search, and the small steps that every kind of node takes.

use super::history::{Butterfly, History, PieceTo};
use super::move_picker::{MovePicker, TtMove};
use super::placement::Placement;
use crate::chess::Ending;
use crate::family::{Board, Game, Move, Turn, Variant};
use crate::nnue::{FamilyEvaluator, Network, Sharpness};
use crate::runtime::score::{self, DRAW, MAX_PLY, Score};
use crate::runtime::{Entry, IterativeDeepening, Manner, PvTable, Report, SearchThread, clock_key};
use crate::search::{Request, Searched, Verdict};
use std::sync::Arc;

pub(super) type Node<'b> = crate::search::Node<'b, Board>;
pub(super) type TtEntry = Entry<TtMove, Sharpness>;

/// A win by the opponent's perpetual. It depends on the path, so it must not pass for a proved mate, nor be stored.
pub(super) const FORFEIT: Score = 25_000;
/// The plies before the root wrap round to frames that stay blank.
const FRAMES: usize = 256;

/// What a thread keeps from one search of a game to the next.
pub(crate) struct ThreadData {
    variant: &'static Variant,
    placement: Placement,
    evaluator: Option<FamilyEvaluator>,
    history: History,
    stack: Box<[Frame; FRAMES]>,
    pickers: Vec<MovePicker>,
    pv: PvTable<Move>,
}

impl ThreadData {
    fn new(variant: &'static Variant) -> Self {
        Self {
            variant,
            placement: Placement::new(variant),
            evaluator: None,
            history: History::new(),
            stack: Box::new([Frame::default(); FRAMES]),
            pickers: vec![MovePicker::default(); MAX_PLY + 1],
            pv: PvTable::new(),
        }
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
    let ThreadData { placement, evaluator, history, stack, pickers, pv, .. } =
        data.get_or_insert_with(|| ThreadData::new(game.variant()));
    if evaluator.as_ref().map(|evaluator| Arc::as_ptr(&evaluator.network)) != network.map(Arc::as_ptr) {
        *evaluator = network.cloned().map(FamilyEvaluator::new);
    }
    stack[1].cutoffs = 0;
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
        pickers,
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

/// As [`score::tempered`], but a forfeit stays whole.
pub(super) fn tempered(score: Score, beta: Score, trust: i32) -> Score {
    if score.abs().max(beta.abs()) >= FORFEIT { score } else { score::tempered(score, beta, trust) }
}

/// What the search remembers about one ply of the current line.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    /// None in check.
    pub(super) eval: Option<Score>,
    /// The move being searched, and its place in butterfly history if it is quiet.
    pub(super) piece_to: PieceTo,
    pub(super) butterfly: Option<Butterfly>,
    pub(super) moves_tried: i32,
    pub(super) reduction: i32,
    /// How many nodes at this ply have failed high since their grandparent was opened.
    pub(super) cutoffs: i32,
}

pub(super) struct Searcher<'a> {
    game: &'a Game,
    manner: Manner,
    salt: u64,
    pub(super) thread: SearchThread<'a, Move>,
    placement: &'a Placement,
    evaluator: &'a mut Option<FamilyEvaluator>,
    pub(super) history: &'a mut History,
    stack: &'a mut [Frame; FRAMES],
    /// By ply.
    pub(super) pickers: &'a mut [MovePicker],
    pub(super) pv: &'a mut PvTable<Move>,
    /// The game and the current line.
    pub(super) turns: Vec<Turn>,
    pub(super) first_repeatable: usize,
}

impl<'a> IterativeDeepening<'a> for Searcher<'a> {
    type Move = Move;

    fn thread(&mut self) -> &mut SearchThread<'a, Move> {
        &mut self.thread
    }

    fn search_root(&mut self, alpha: Score, beta: Score, depth: i32) -> Searched {
        let board = &self.game.board;
        self.search(board, board.is_check(), Request { alpha, beta, depth, ply: 0, is_cut_node: false })
    }
}

impl Searcher<'_> {
    pub(super) fn frame(&mut self, ply: usize) -> &mut Frame {
        &mut self.stack[ply % FRAMES]
    }

    pub(super) fn before(&self, ply: usize, plies: usize) -> &Frame {
        &self.stack[ply.wrapping_sub(plies) % FRAMES]
    }

    /// The last move, and the one before.
    pub(super) fn prior(&self, ply: usize) -> [PieceTo; 2] {
        [1, 2].map(|plies| self.before(ply, plies).piece_to)
    }

    /// Opens a node, and gives its score if the rules do.
    pub(super) fn enter(&mut self, board: &Board, ply: usize) -> Verdict {
        self.thread.check_limits()?;
        self.pv.clear(ply);
        self.thread.root.reach(ply);
        Ok(if ply > 0 { self.score_by_rule(board, ply) } else { None })
    }

    fn tt_key(&self, board: &Board) -> u64 {
        board.key() ^ self.salt ^ clock_key(board.plies_to_draw())
    }

    pub(super) fn probe(&self, board: &Board, ply: usize) -> TtEntry {
        self.thread.job.table.probe(self.tt_key(board), ply)
    }

    pub(super) fn store(&self, board: &Board, ply: usize, entry: TtEntry) {
        if entry.score.abs() != FORFEIT {
            self.thread.job.table.store(self.tt_key(board), ply, entry);
        }
    }

    /// Notes the move that leads to `child`, if it is legal. Then [`Self::unmake_move`] must follow, unless the search stops.
    pub(super) fn make_move(&mut self, board: &Board, mv: Move, child: &Board, ply: usize) -> bool {
        self.thread.job.table.prefetch(self.tt_key(child));
        if !child.follows_legally(board) {
            return false;
        }
        let frame = self.frame(ply);
        (frame.piece_to, frame.reduction) = (PieceTo::new(board.mover(mv), mv), 0);
        frame.butterfly = board.is_quiet(mv).then(|| Butterfly::new(board.side, mv));
        self.turns.push(Turn { key: board.key(), mv });
        self.thread.nodes += 1;
        true
    }

    pub(super) fn unmake_move(&mut self) {
        self.turns.pop();
    }

    /// Searches a child, given with whether it is in check. The window and the score are those of its parent's mover.
    pub(super) fn search_child(
        &mut self,
        parent: &Board,
        (child, is_check): (&Board, bool),
        request: Request,
    ) -> Searched {
        if child.side == parent.side {
            return self.search(child, is_check, request);
        }
        Ok(-self.search(child, is_check, Request { alpha: -request.beta, beta: -request.alpha, ..request })?)
    }

    /// The evaluation, fading as a draw by the move limit nears, and the correction that is part of it. The entry's own is
    /// filled in if it has none.
    pub(super) fn evaluate<M>(&mut self, board: &Board, ply: usize, entry: &mut Entry<M, Sharpness>) -> (Score, Score) {
        let correction = self.history.correction(board, self.prior(ply));
        let (raw_eval, sharpness) = entry.raw_eval.map_or_else(|| self.raw_eval(board), |eval| (eval, entry.extra));
        (entry.raw_eval, entry.extra) = (Some(raw_eval), sharpness);
        (raw_eval * (400 - Score::from(board.idle_plies.min(200))) / 400 + correction, correction)
    }

    fn raw_eval(&mut self, board: &Board) -> (Score, Sharpness) {
        let (eval, sharpness) = board.evaluate(self.placement, self.evaluator.as_mut());
        (eval + self.manner.noise.map_or(0, |noise| noise.error([0, 1, 2].map(|part| board.key() ^ part))), sharpness)
    }

    fn score_by_rule(&mut self, board: &Board, ply: usize) -> Option<Score> {
        if board.draw_by_rule().is_some() || ply >= self.manner.max_ply {
            let score = if board.draw_by_rule().is_some() { DRAW } else { self.raw_eval(board).0 };
            return Some(if board.has_moves() { score } else { score_without_moves(board, ply) });
        }
        // A position from inside the search counts on its first return, and one from the game on its second.
        let (key, end) = (board.key(), self.turns.len());
        let reach = end.saturating_sub(board.idle_plies.into()).max(self.first_repeatable)..end;
        let mut earlier = reach.rev().filter(|&index| self.turns[index].key == key);
        let first = earlier.next().filter(|&last| end - last < ply).or_else(|| earlier.next())?;
        Some(final_score(board, board.ending_by_repetition(&self.turns[first..]), FORFEIT))
    }
}
