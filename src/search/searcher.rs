//! One thread's state during a search, and the small steps that every kind of node takes.

use super::games::{SearchGame, SearchPosition};
use super::iterative_deepening::IterativeDeepening;
use super::node::{NodeArgs, RootNode, Searched};
use super::ordering::{Histories, PieceTo};
use super::stack::{Played, Stack};
use super::table::{Entry, PvTable, TranspositionTable, clock_key};
use super::task::{Haste, Report, SearchMode};
use super::threads::SearchThread;
use crate::eval::score::Score;
use crate::memory::{LargeSlice, OutOfMemory};
use std::ops::ControlFlow;

/// What a thread keeps from one search of a game to the next.
pub(super) struct Memory<P: SearchPosition> {
    pub(super) histories: LargeSlice<Histories<P>>,
    stack: Box<Stack<P::Move>>,
    pv: PvTable<P::Move>,
}

impl<P: SearchPosition> Memory<P> {
    pub(super) fn new() -> Result<Self, OutOfMemory> {
        Ok(Self { histories: LargeSlice::zeroed(1)?, stack: Box::new(Stack::new()), pv: PvTable::new() })
    }

    pub(super) fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.histories);
    }
}

pub(super) struct Searcher<'a, G: SearchGame> {
    pub(super) game: G,
    root: &'a G::Position,
    pub(super) mode: SearchMode,
    pub(super) thread: SearchThread<'a, G::Move>,
    table: &'a TranspositionTable,
    salt: u64,
    pub(super) histories: &'a mut Histories<G::Position>,
    pub(super) stack: &'a mut Stack<G::Move>,
    pub(super) pv: &'a mut PvTable<G::Move>,
    /// No null move is tried before this ply, while the result of one is being verified.
    pub(super) first_null_move_ply: usize,
}

impl<'a, G: SearchGame> IterativeDeepening<'a> for Searcher<'a, G> {
    type Move = G::Move;

    fn thread(&mut self) -> &mut SearchThread<'a, G::Move> {
        &mut self.thread
    }

    fn search_root(&mut self, alpha: Score, beta: Score, depth: i32) -> Searched {
        self.search::<RootNode>(self.root, NodeArgs { alpha, beta, depth, ply: 0, is_cut_node: false })
    }

    fn first_depth(&self) -> i32 {
        self.mode.haste.first_depth()
    }

    fn after_iteration(&mut self, report: &mut Report<G::Move>) -> ControlFlow<()> {
        self.game.after_iteration(&mut self.thread, report)
    }
}

impl<'a, G: SearchGame> Searcher<'a, G> {
    pub(super) fn new(
        game: G,
        root: &'a G::Position,
        mode: SearchMode,
        memory: &'a mut Memory<G::Position>,
        thread: SearchThread<'a, G::Move>,
    ) -> Self {
        let Memory { histories, stack, pv } = memory;
        stack.at(1).cutoffs = 0;
        // A hasty search is too short to pay for this.
        if mode.haste == Haste::None {
            histories[0].age();
        }
        Self {
            game,
            root,
            mode,
            table: thread.shared.table,
            thread,
            salt: mode.salt(),
            histories: &mut histories[0],
            stack,
            pv,
            first_null_move_ply: 0,
        }
    }

    #[inline(always)]
    fn tt_key(&self, position: &G::Position, ply: usize) -> u64 {
        position.key() ^ self.salt ^ clock_key(position.plies_to_draw(), position.idle_plies().min(ply))
    }

    #[inline(always)]
    pub(super) fn probe(&self, position: &G::Position, ply: usize) -> Entry {
        self.table.probe(self.tt_key(position, ply), ply)
    }

    /// An entry without a move leaves the table's.
    #[inline(always)]
    pub(super) fn store(&self, position: &G::Position, ply: usize, entry: Entry<G::Move>) {
        if !G::depends_on_path(entry.score) {
            self.table.store(self.tt_key(position, ply), ply, entry.with_move(entry.mv.and_then(G::Position::pack)));
        }
    }

    /// Asks for the TT entry after a move, or after a null move, while that is still being judged.
    #[inline(always)]
    pub(super) fn prefetch_child(&self, position: &G::Position, mv: Option<G::Move>) {
        if let Some(key) = G::likely_key_after(position, mv) {
            self.table.prefetch(key ^ self.salt);
        }
    }

    /// Plays a move in a copy of the node's position, if it is legal. Then [`Self::unmake_move`] must follow, unless
    /// the search stops.
    ///
    /// The caller makes the copy, since a position that is returned would be copied twice.
    #[inline(always)]
    pub(super) fn make_move(
        &mut self,
        position: &G::Position,
        mv: G::Move,
        ply: usize,
        child: &mut G::Position,
    ) -> bool {
        let frame = self.stack.at(ply);
        frame.piece_to = position.piece_to(mv);
        frame.played = match position.is_quiet(mv) {
            true => Played::Quiet(position.butterfly(mv)),
            false => Played::Noisy { capture_kind: position.capture_kind(mv) as u8 },
        };
        frame.history = 0;
        frame.reduction = 0;
        if !self.game.make_move(position, mv, child) {
            return false;
        }
        self.thread.nodes += 1;
        if G::likely_key_after(position, Some(mv)).is_none() {
            self.table.prefetch(self.tt_key(child, ply + 1));
        }
        self.histories.prefetch_correction(child, self.stack.prior(ply + 1));
        true
    }

    #[inline(always)]
    pub(super) fn unmake_move(&mut self) {
        self.game.unmake_move();
    }

    /// Runs `search` on the position after a null move.
    #[inline(always)]
    pub(super) fn with_null_move(
        &mut self,
        position: &G::Position,
        ply: usize,
        search: impl FnOnce(&mut Self, &G::Position) -> Searched,
    ) -> Searched {
        let frame = self.stack.at(ply);
        frame.piece_to = PieceTo::NONE;
        frame.played = Played::Null;
        frame.reduction = 0;
        self.thread.nodes += 1;
        let (passed, undo) = self.game.make_null_move(position);
        let score = search(self, &passed);
        self.game.unmake_null_move(undo);
        score
    }

    /// The score of a node that needs no search: the game has ended by rule, or the line is as long as it may be.
    #[inline(always)]
    pub(super) fn score_by_rule(&mut self, position: &G::Position, ply: usize) -> Option<Score> {
        if let Some(score) = self.game.score_by_rule(position, ply) {
            return Some(score);
        }
        if ply < self.mode.max_ply {
            return None;
        }
        Some(self.game.score_if_mated(position, ply).unwrap_or_else(|| self.game.raw_eval(position, |_, _| true).0))
    }
}
