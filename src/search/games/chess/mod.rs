//! Chess under the search: legal moves, lazy accumulators, a policy, tablebases and the mate prover.

mod mate_prover;
mod position;
mod repetition;
mod scoring;

use super::SearchGame;
use crate::cpu::{Cpu, with_best_cpu};
use crate::eval::Uncertainty;
use crate::eval::nnue::{Evaluator, Network};
use crate::eval::score::{self, Bound, DRAW, Score};
use crate::memory::OutOfMemory;
use crate::oracle::{Prober, known_endings};
use crate::rules::chess::{Color, FIFTY_MOVES, Game, Move, Position};
use crate::search::iterative_deepening::IterativeDeepening;
use crate::search::ordering::{Histories, PriorMoves};
use crate::search::searcher::{Memory, Searcher};
use crate::search::task::{EvalNoise, Report, SearchMode};
use crate::search::threads::SearchThread;
use crate::search::tunables;
use mate_prover::MateProver;
use repetition::KeyHistory;
use scoring::ChessMoves;
use std::ops::ControlFlow;
use std::sync::Arc;

/// What all the threads of a search of chess are given.
pub(crate) struct Setup<'a> {
    pub(crate) game: &'a Game,
    pub(crate) network: &'a Arc<Network>,
    /// The tables to probe inside the search.
    pub(crate) tablebases: Option<Prober<'a>>,
    /// The length of mate for the prover to look for.
    pub(crate) mate: Option<u32>,
    pub(crate) mode: SearchMode,
}

/// What a thread keeps from one search to the next.
pub(crate) struct ThreadData {
    memory: Memory<Position>,
    evaluator: Evaluator,
}

impl ThreadData {
    pub(crate) fn new(network: Arc<Network>) -> Result<Self, OutOfMemory> {
        Ok(Self { memory: Memory::new()?, evaluator: Evaluator::new(network) })
    }

    pub(crate) fn clear(&mut self) {
        self.memory.clear();
    }

    /// One thread's whole search.
    pub(crate) fn search(&mut self, setup: &Setup, thread: SearchThread<Move>) -> Report<Move> {
        with_best_cpu!(|cpu| self.searcher(cpu, setup, thread).iterative_deepening())
    }

    pub(in crate::search) fn searcher<'a, C: Cpu>(
        &'a mut self,
        cpu: C,
        setup: &'a Setup,
        thread: SearchThread<'a, Move>,
    ) -> Searcher<'a, Chess<'a, C>> {
        if !Arc::ptr_eq(self.evaluator.network(), setup.network) {
            self.evaluator = Evaluator::new(setup.network.clone());
        }
        self.evaluator.start(cpu, setup.game.position());
        let game = Chess {
            cpu,
            setup,
            evaluator: &mut self.evaluator,
            past: KeyHistory::of(setup.game),
            prover: setup.mate.filter(|_| thread.is_main()).map(|moves| MateProver::new(setup.game, moves)),
        };
        Searcher::new(game, setup.game.position(), setup.mode, &mut self.memory, thread)
    }
}

pub(in crate::search) struct Chess<'a, C> {
    cpu: C,
    setup: &'a Setup<'a>,
    evaluator: &'a mut Evaluator,
    past: KeyHistory,
    /// Only the main thread has one, and only when asked for a mate.
    prover: Option<MateProver>,
}

impl<C: Cpu> SearchGame for Chess<'_, C> {
    type Move = Move;
    type Position = Position;
    type Moves = ChessMoves;
    type Cpu = C;

    #[inline(always)]
    fn cpu(&self) -> C {
        self.cpu
    }

    #[inline(always)]
    fn list_noisy(&self, position: &Position, histories: &Histories<Position>, moves: &mut ChessMoves) {
        moves.list_noisy(self.cpu, position, histories);
    }

    #[inline(always)]
    fn list_quiets(
        &mut self,
        position: &Position,
        histories: &Histories<Position>,
        prior: PriorMoves,
        is_quiescence: bool,
        moves: &mut ChessMoves,
    ) -> Option<i32> {
        let policy = if is_quiescence { None } else { Some(&mut self.evaluator.policy) };
        Some(moves.list_quiets(self.cpu, position, histories, policy, prior))
    }

    #[inline(always)]
    fn likely_key_after(position: &Position, mv: Option<Move>) -> Option<u64> {
        Some(match mv {
            Some(mv) => position.likely_key_after(mv),
            None => position.likely_key_after_null_move(),
        })
    }

    #[inline(always)]
    fn make_move(&mut self, position: &Position, mv: Move, child: &mut Position) -> bool {
        self.evaluator.push(position, mv);
        self.past.keys.push(position.key());
        child.apply(mv);
        true
    }

    #[inline(always)]
    fn unmake_move(&mut self) {
        self.evaluator.pop();
        self.past.keys.pop();
    }

    #[inline(always)]
    fn make_null_move(&mut self, position: &Position) -> (Position, usize) {
        self.past.keys.push(position.key());
        (position.after_null_move(), std::mem::replace(&mut self.past.first_repeatable, self.past.keys.len()))
    }

    #[inline(always)]
    fn unmake_null_move(&mut self, first_repeatable: usize) {
        self.past.first_repeatable = first_repeatable;
        self.past.keys.pop();
    }

    #[inline(always)]
    fn draw_score(&self, position: &Position) -> Score {
        self.setup.mode.draw_score * position.side().pick(1, -1)
    }

    #[inline(always)]
    fn score_by_rule(&self, position: &Position, ply: usize) -> Option<Score> {
        if position.halfmove_clock() >= FIFTY_MOVES {
            return Some(self.score_if_mated(position, ply).unwrap_or(self.draw_score(position)));
        }
        (position.is_insufficient_material() || self.past.is_repetition(position, ply))
            .then(|| self.draw_score(position))
    }

    #[inline(always)]
    fn score_without_moves(&self, position: &Position, ply: usize) -> Score {
        if position.is_check() { score::mated_in(ply) } else { self.draw_score(position) }
    }

    #[inline(always)]
    fn score_if_mated(&self, position: &Position, ply: usize) -> Option<Score> {
        position.is_checkmate().then_some(score::mated_in(ply))
    }

    #[inline(always)]
    fn can_repeat(&self, position: &Position, ply: usize) -> bool {
        self.past.can_repeat(position, ply)
    }

    /// Tables know nothing of the half-move clock, so they are asked only when it has just been reset.
    #[inline(always)]
    fn probe_tablebases(&self, position: &Position, ply: usize) -> Option<(Score, Bound)> {
        let tablebases = self.setup.tablebases?;
        if position.halfmove_clock() != 0 || !tablebases.covers(position) {
            return None;
        }
        let result = tablebases.result_after_zeroing(position)?;
        let score =
            if result == 0 { self.draw_score(position) } else { result * (score::TABLEBASE_WIN - ply as Score) };
        Some((score, Bound::of(result, -1, 1)))
    }

    #[inline(always)]
    fn raw_eval(
        &mut self,
        position: &Position,
        matters: impl FnOnce(Score, Uncertainty) -> bool,
    ) -> (Score, Uncertainty) {
        if let Some(eval) = known_endings::evaluate(position) {
            return (if eval == DRAW { self.draw_score(position) } else { eval }, Uncertainty::USUAL);
        }
        let (eval, uncertainty) = self.evaluator.evaluate(self.cpu, position, matters);
        (eval + self.setup.mode.noise.map_or(0, |noise| misjudgement(noise, position)), uncertainty)
    }

    /// Scores become the next network's targets, so a factor here that the network can foresee would compound.
    #[inline(always)]
    fn faded(position: &Position, raw_eval: Score) -> Score {
        let fading = Score::from(position.halfmove_clock().min(FIFTY_MOVES)) * tunables::fading_per_ply() / 4;
        raw_eval * (1024 - fading) / 1024 + tunables::tempo()
    }

    #[inline(always)]
    fn is_known_ending(position: &Position) -> bool {
        known_endings::evaluate(position).is_some()
    }

    fn after_iteration(&mut self, thread: &mut SearchThread<Move>, report: &mut Report<Move>) -> ControlFlow<()> {
        match &mut self.prover {
            Some(prover) => prover.take_turn(self.setup.game.position(), thread, report),
            None => ControlFlow::Continue(()),
        }
    }
}

fn misjudgement(noise: EvalNoise, position: &Position) -> Score {
    let parts = [position.pawn_key(), position.piece_key(Color::White), position.piece_key(Color::Black)];
    noise.error(parts) * position.side().pick(1, -1)
}
