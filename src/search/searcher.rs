//! One thread's state during a search, and the small steps that every kind of node takes.

use super::mate_prover::MateProver;
use super::node::Searched;
use super::ordering::{Butterfly, Histories, PieceTo};
use super::setup::Setup;
use super::stack::Stack;
use crate::chess::{FIFTY_MOVES, Move, Position, men_moved};
use crate::cpu::Cpu;
use crate::memory::{LargeSlice, OutOfMemory};
use crate::nnue::{Evaluator, Network};
use crate::runtime::score::{self, MAX_PLY, Score};
use crate::runtime::{PvTable, SearchThread, TranspositionTable, clock_key};
use std::sync::Arc;

/// What a thread keeps from one search to the next.
pub(crate) struct ThreadData {
    histories: LargeSlice<Histories>,
    evaluator: Evaluator,
    stack: Box<Stack>,
    pv: PvTable<Move>,
}

impl ThreadData {
    pub(crate) fn new(network: Arc<Network>) -> Result<Self, OutOfMemory> {
        Ok(Self {
            histories: LargeSlice::zeroed(1)?,
            evaluator: Evaluator::new(network),
            stack: Box::new(Stack::new()),
            pv: PvTable::new(),
        })
    }

    pub(crate) fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.histories);
    }
}

pub(super) struct Searcher<'a, C> {
    pub(super) cpu: C,
    pub(super) setup: &'a Setup<'a>,
    pub(super) thread: SearchThread<'a, Move>,
    pub(super) table: &'a TranspositionTable,
    salt: u64,
    pub(super) histories: &'a mut Histories,
    pub(super) stack: &'a mut Stack,
    pub(super) pv: &'a mut PvTable<Move>,
    pub(super) evaluator: &'a mut Evaluator,
    /// Only the main thread has one, and only when asked for a mate.
    pub(super) prover: Option<MateProver>,
    /// The keys of the game and of the current line, without the current position.
    keys: Vec<u64>,
    /// The first of `keys` that the current position could repeat.
    first_repeatable: usize,
    /// No null move is tried before this ply, while the result of one is being verified.
    pub(super) first_null_move_ply: usize,
}

impl<'a, C: Cpu> Searcher<'a, C> {
    pub(super) fn new(cpu: C, setup: &'a Setup, data: &'a mut ThreadData, thread: SearchThread<'a, Move>) -> Self {
        let ThreadData { histories, evaluator, stack, pv } = data;
        if !Arc::ptr_eq(evaluator.network(), setup.network) {
            *evaluator = Evaluator::new(setup.network.clone());
        }
        evaluator.start(cpu, setup.game.position());
        let mut keys = Vec::with_capacity(usize::from(FIFTY_MOVES) + MAX_PLY);
        keys.extend(setup.game.earlier_keys());
        stack.at(1).cutoffs = 0;
        Self {
            cpu,
            setup,
            table: thread.job.table,
            salt: setup.manner.salt(),
            histories: &mut histories[0],
            stack,
            pv,
            evaluator,
            prover: setup.mate.filter(|_| thread.is_main()).map(|moves| MateProver::new(setup.game, moves)),
            thread,
            keys,
            first_repeatable: 0,
            first_null_move_ply: 0,
        }
    }

    #[inline(always)]
    pub(super) fn tt_key(&self, position: &Position) -> u64 {
        position.key() ^ self.salt ^ clock_key(position.plies_to_draw())
    }

    /// What a draw is worth to the mover: nothing, unless there is contempt.
    #[inline(always)]
    pub(super) fn draw_score(&self, position: &Position) -> Score {
        self.setup.manner.draw_score * position.side().pick(1, -1)
    }

    /// Asks for the TT entry after a move, while the move is still being judged.
    #[inline(always)]
    pub(super) fn prefetch_child(&self, position: &Position, mv: Move) {
        self.table.prefetch(position.likely_key_after(mv) ^ self.salt);
    }

    /// A null move is made too quickly to hide the wait for its TT entry, so that is asked for as the node opens.
    #[inline(always)]
    pub(super) fn prefetch_null_move(&self, position: &Position) {
        self.table.prefetch(position.likely_key_after_null_move() ^ self.salt);
    }

    /// Plays a move in a copy of the node's position. [`Self::unmake_move`] must follow, unless the search stops.
    ///
    /// The caller makes the copy, since a position that is returned would be copied twice.
    #[inline(always)]
    pub(super) fn make_move(&mut self, position: &Position, mv: Move, ply: usize, child: &mut Position) {
        let frame = self.stack.at(ply);
        frame.piece_to = PieceTo::of(position, mv);
        frame.butterfly = mv.is_quiet().then(|| Butterfly::of(position, mv));
        frame.reduction = 0;
        self.evaluator.push(position, mv);
        self.keys.push(position.key());
        self.thread.nodes += 1;
        child.apply(mv);
        self.histories.prefetch_correction(child, self.stack.prior(ply + 1));
    }

    #[inline(always)]
    pub(super) fn unmake_move(&mut self) {
        self.evaluator.pop();
        self.keys.pop();
    }

    /// Runs `search` on the position after a null move.
    #[inline(always)]
    pub(super) fn with_null_move(
        &mut self,
        position: &Position,
        ply: usize,
        search: impl FnOnce(&mut Self, &Position) -> Searched,
    ) -> Searched {
        let passed = position.after_null_move();
        let frame = self.stack.at(ply);
        (frame.piece_to, frame.butterfly, frame.reduction) = (PieceTo::NONE, None, 0);
        self.keys.push(position.key());
        self.thread.nodes += 1;
        let outer = std::mem::replace(&mut self.first_repeatable, self.keys.len());
        let score = search(self, &passed);
        self.first_repeatable = outer;
        self.keys.pop();
        score
    }

    /// The score of a node that needs no search: a draw by rule, or the end of the longest line.
    #[inline(always)]
    pub(super) fn score_by_rule(&mut self, position: &Position, ply: usize) -> Option<Score> {
        if position.halfmove_clock() >= FIFTY_MOVES {
            return Some(if position.is_checkmate() { score::mated_in(ply) } else { self.draw_score(position) });
        }
        if position.is_dead() || self.is_repetition(position, ply) {
            return Some(self.draw_score(position));
        }
        if ply >= self.setup.manner.max_ply {
            return Some(if position.is_checkmate() {
                score::mated_in(ply)
            } else {
                self.raw_eval(position, |_, _| true).0
            });
        }
        None
    }

    /// How far back a repetition can lie: not beyond a capture, a pawn's move or a null move.
    #[inline(always)]
    fn reversible_plies(&self, position: &Position) -> usize {
        usize::from(position.halfmove_clock()).min(self.keys.len() - self.first_repeatable)
    }

    /// A position from inside the search counts on its first return, since the same moves would bring it back again.
    #[inline(always)]
    fn is_repetition(&self, position: &Position, ply: usize) -> bool {
        let reach = self.reversible_plies(position);
        let (mut distance, mut seen) = (4, false);
        while distance <= reach {
            if self.keys[self.keys.len() - distance] == position.key() {
                if distance < ply || seen {
                    return true;
                }
                seen = true;
            }
            distance += 2;
        }
        false
    }

    /// Upcoming repetition: whether the mover could return to a position from inside the search, and so has at least a draw.
    #[inline(always)]
    pub(super) fn can_repeat(&self, position: &Position, ply: usize) -> bool {
        let reach = self.reversible_plies(position).min(ply.saturating_sub(1));
        let key = |plies_ago: usize| self.keys[self.keys.len() - plies_ago];
        if reach < 3 {
            return false;
        }
        let (mut distance, mut their_changes) = (3, men_moved(key(1), position.key()));
        while distance <= reach {
            their_changes ^= men_moved(key(distance), key(distance - 1));
            // Their men must all be back already, which is rare and far cheaper to ask.
            if their_changes == 0 && position.is_one_move_from(key(distance)) {
                return true;
            }
            distance += 2;
        }
        false
    }
}
