//! One thread's state during a search, and the small steps that every kind of node takes.

use super::history::{Histories, Recent, Route, Step};
use super::job::Job;
use super::limits::{Budget, Stopped};
use super::mate::Prover;
use super::root::{Lines, Root};
use super::score::{self, DRAW, MAX_PLY, Score};
use super::table::Table;
use crate::chess::{FIFTY_MOVES, Move, Position};
use crate::cpu::Cpu;
use crate::memory::LargeSlice;
use crate::nnue::{Evaluator, Network};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub(super) type Searched = Result<Score, Stopped>;

/// What the search remembers about one ply of the current line.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    /// None in check.
    pub(super) eval: Option<Score>,
    /// The move being searched: none for a pass.
    pub(super) step: Step,
    /// That move's route, if it is quiet.
    pub(super) route: Option<Route>,
    pub(super) moves_tried: i32,
    /// The plies taken off that move's search.
    pub(super) reduction: i32,
    /// The move that a singularity probe leaves out.
    pub(super) excluded: Option<Move>,
    /// How many nodes at this ply have failed high since their grandparent was opened.
    pub(super) cutoffs: i32,
}

/// Frames by ply. The plies before the root wrap round to frames that stay blank.
pub(super) struct Frames([Frame; 256]);

impl Frames {
    #[inline(always)]
    pub(super) fn at(&mut self, ply: usize) -> &mut Frame {
        &mut self.0[ply % 256]
    }

    #[inline(always)]
    pub(super) fn before(&self, ply: usize, plies: usize) -> &Frame {
        &self.0[ply.wrapping_sub(plies) % 256]
    }

    #[inline(always)]
    pub(super) fn recent(&self, ply: usize) -> Recent {
        [self.before(ply, 1).step, self.before(ply, 2).step, self.before(ply, 4).step]
    }
}

/// What a thread keeps from one search to the next.
pub(super) struct Workspace {
    histories: LargeSlice<Histories>,
    evaluator: Evaluator,
    frames: Box<Frames>,
    lines: Lines<Move>,
}

impl Workspace {
    pub(super) fn new(network: Arc<Network>) -> Result<Self, crate::memory::OutOfMemory> {
        Ok(Self {
            histories: LargeSlice::zeroed(1)?,
            evaluator: Evaluator::new(network),
            frames: Box::new(Frames([Frame::default(); 256])),
            lines: Lines::new(),
        })
    }

    pub(super) fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.histories);
    }
}

pub(super) struct Searcher<'a, C> {
    pub(super) cpu: C,
    pub(super) job: &'a Job,
    pub(super) table: &'a Table,
    pub(super) histories: &'a mut Histories,
    pub(super) frames: &'a mut Frames,
    pub(super) lines: &'a mut Lines<Move>,
    pub(super) evaluator: &'a mut Evaluator,
    /// None in a helper, which searches until the main thread is done.
    pub(super) budget: Option<Budget<'a>>,
    pub(super) root: Root<Move>,
    /// Only the main thread has one, and only when asked for a mate.
    pub(super) prover: Option<Prover>,
    /// The keys of the game and of the current line, without the current position.
    keys: Vec<u64>,
    /// The first of `keys` that the current position could repeat.
    first_repeatable: usize,
    /// No pass is tried before this ply, while the result of one is being verified.
    pub(super) first_pass_ply: usize,
    pub(super) nodes: u64,
    published_nodes: u64,
    next_check: u64,
}

impl<'a, C: Cpu> Searcher<'a, C> {
    pub(super) fn new(cpu: C, job: &'a Job, workspace: &'a mut Workspace, budget: Option<Budget<'a>>) -> Self {
        let Workspace { histories, evaluator, frames, lines } = workspace;
        if !Arc::ptr_eq(evaluator.network(), &job.network) {
            *evaluator = Evaluator::new(job.network.clone());
        }
        evaluator.start(cpu, job.game.position());
        let mut keys = Vec::with_capacity(job.game.earlier_keys().len() + MAX_PLY);
        keys.extend(job.game.earlier_keys());
        frames.at(1).cutoffs = 0;
        Self {
            cpu,
            job,
            table: &job.table,
            histories: &mut histories[0],
            frames,
            lines,
            evaluator,
            root: Root::new(&job.root_moves, job.line_count),
            prover: budget.as_ref().and(job.mate).map(|moves| Prover::new(&job.game, moves)),
            budget,
            keys,
            first_repeatable: 0,
            first_pass_ply: 0,
            nodes: 0,
            published_nodes: 0,
            next_check: 0,
        }
    }

    /// Adds this thread's nodes to the job's, and returns the total.
    pub(super) fn publish_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.published_nodes, self.nodes);
        self.job.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    #[inline(always)]
    pub(super) fn check_limits(&mut self) -> Result<(), Stopped> {
        if self.nodes < self.next_check { Ok(()) } else { self.consult_budget() }
    }

    #[cold]
    pub(super) fn consult_budget(&mut self) -> Result<(), Stopped> {
        let total = self.publish_nodes();
        self.next_check = self.nodes + self.budget.as_ref().map_or(512, |budget| budget.nodes_to_next_check(total));
        let must_stop = match &self.budget {
            Some(budget) => budget.is_spent(total) && self.root.may_stop(self.nodes),
            None => self.job.is_done.load(Relaxed),
        };
        if must_stop { Err(Stopped) } else { Ok(()) }
    }

    /// Notes a move, and returns the position after it. [`Self::take_back`] must follow, unless the search stops.
    #[inline(always)]
    pub(super) fn play(&mut self, position: &Position, mv: Move, ply: usize) -> Position {
        self.table.prefetch(position.likely_key_after(mv));
        let frame = self.frames.at(ply);
        frame.step = Step::of(position, mv);
        frame.route = mv.is_quiet().then(|| Route::of(position, mv));
        frame.reduction = 0;
        self.evaluator.push(position, mv);
        self.keys.push(position.key());
        self.nodes += 1;
        position.after(mv)
    }

    #[inline(always)]
    pub(super) fn take_back(&mut self) {
        self.evaluator.pop();
        self.keys.pop();
    }

    /// Runs `search` on the position after a pass.
    #[inline(always)]
    pub(super) fn with_pass(
        &mut self,
        position: &Position,
        ply: usize,
        search: impl FnOnce(&mut Self, &Position) -> Searched,
    ) -> Searched {
        let passed = position.after_pass();
        self.table.prefetch(passed.key());
        let frame = self.frames.at(ply);
        (frame.step, frame.route, frame.reduction) = (Step::NONE, None, 0);
        self.keys.push(position.key());
        self.nodes += 1;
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
            return Some(if position.is_checkmate() { score::mated_in(ply) } else { DRAW });
        }
        if position.is_dead() || self.is_repetition(position, ply) {
            return Some(DRAW);
        }
        if ply >= self.job.horizon {
            return Some(if position.is_checkmate() {
                score::mated_in(ply)
            } else {
                self.raw_eval(position, |_, _| true).0
            });
        }
        None
    }

    /// How far back a repetition can lie: not beyond a capture, a pawn's move or a pass.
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

    /// Whether the mover could return to a position from inside the search, and so has at least a draw.
    #[inline(always)]
    pub(super) fn can_repeat(&self, position: &Position, ply: usize) -> bool {
        let reach = self.reversible_plies(position).min(ply.saturating_sub(1));
        let mut distance = 3;
        while distance <= reach {
            if position.is_one_move_from(self.keys[self.keys.len() - distance]) {
                return true;
            }
            distance += 2;
        }
        false
    }
}
