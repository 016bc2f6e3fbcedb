//! What a game provides to the search. A method with a body is one that some games do without.

use crate::cpu::Cpu;
use crate::eval::Uncertainty;
use crate::eval::score::{Bound, DRAW, Score};
use crate::rules::chess::Color;
use crate::search::ordering::{Butterfly, Counter, Histories, PieceTo, PriorMoves};
use crate::search::task::Report;
use crate::search::threads::SearchThread;
use bytemuck::Zeroable;
use std::num::NonZeroU16;
use std::ops::{ControlFlow, IndexMut};

/// The facts of one position.
pub(crate) trait SearchPosition: Clone {
    type Move: Copy + PartialEq;
    /// An array with a counter for each of [`Self::PIECE_TOS`].
    type HistoryRow: Zeroable + IndexMut<usize, Output = Counter>;
    /// How many values [`Self::piece_to`] has, with none among them.
    const PIECE_TOS: usize;

    fn side(&self) -> Color;
    fn key(&self) -> u64;
    fn is_check(&self) -> bool;
    /// How many plies without progress would draw.
    fn plies_to_draw(&self) -> i32;
    /// How many there have been.
    fn idle_plies(&self) -> usize;
    fn has_non_pawns(&self) -> bool;
    /// Whether the mover has pieces enough that zugzwang is unlikely.
    fn may_pass(&self) -> bool;

    /// How many of the mover's non-pawns are attacked, if that is known at no cost.
    fn attacked_non_pawns(&self) -> i32 {
        0
    }

    /// Whether a side moves twice in this game.
    fn has_double_moves(&self) -> bool {
        false
    }

    /// Whether the mover also made the last move.
    fn is_second_move(&self) -> bool {
        false
    }

    /// A move as the transposition table holds it.
    fn pack(mv: Self::Move) -> Option<NonZeroU16>;
    /// The move that any bits stand for, if it is one that this position would list.
    fn unpack(&self, bits: NonZeroU16) -> Option<Self::Move>;

    fn is_quiet(&self, mv: Self::Move) -> bool;
    /// Whether a noisy move may be worth far more than its victim.
    fn is_momentous(&self, mv: Self::Move) -> bool;
    /// Whether a noisy move takes the piece that made the `last` move.
    fn is_recapture(&self, mv: Self::Move, last: PieceTo) -> bool;
    /// In centipawns.
    fn victim_value(&self, mv: Self::Move) -> i32;
    fn gives_direct_check(&self, mv: Self::Move) -> bool;
    fn see_at_least(&self, mv: Self::Move, threshold: i32) -> bool;

    /// Whether kings are so easily mated that no check may be pruned, even one that seems to lose its piece.
    fn spares_checks(&self) -> bool {
        false
    }

    /// Whether a move is such a check.
    fn is_spared(&self, _: Self::Move) -> bool {
        false
    }

    /// Whether quiescence tries a capture however much it seems to lose.
    fn is_worth_a_sacrifice(&self, _: Self::Move) -> bool {
        false
    }

    fn piece_to(&self, mv: Self::Move) -> PieceTo;
    fn butterfly(&self, mv: Self::Move) -> Butterfly;
    /// What a noisy move takes, as a number below 12.
    fn capture_kind(&self, mv: Self::Move) -> usize;
    fn pawn_key(&self) -> u64;
    /// The ways in which positions can be alike, for correction history: a key for each, and its weight.
    fn correction_keys(&self, prior: PriorMoves) -> impl IntoIterator<Item = (u64, i32)>;
}

/// The moves of one kind at a node, with the game's opinion of each.
pub(crate) trait ScoredMoves<P: SearchPosition> {
    fn new() -> Self;
    /// The best move that has not been given, and its score.
    fn pop(&mut self, position: &P) -> Option<(P::Move, i32)>;

    fn keep_checks(&mut self, position: &P);
}

/// One thread's line of play: its moves, its evaluation, and what the rules say of it.
pub(crate) trait SearchGame: Sized {
    type Move: Copy + PartialEq;
    type Position: SearchPosition<Move = Self::Move>;
    type Moves: ScoredMoves<Self::Position>;
    type Cpu: Cpu;

    fn cpu(&self) -> Self::Cpu;

    fn list_noisy(&self, position: &Self::Position, histories: &Histories<Self::Position>, moves: &mut Self::Moves);
    /// Returns the score of a fair move, if a policy has rated them. A game that has one spares it for evasions in
    /// quiescence, which are too few to pay for it.
    fn list_quiets(
        &mut self,
        position: &Self::Position,
        histories: &Histories<Self::Position>,
        prior: PriorMoves,
        is_quiescence: bool,
        moves: &mut Self::Moves,
    ) -> Option<i32>;

    /// The key after a move, if it is cheap to guess. It serves only to prefetch.
    fn likely_key_after(_: &Self::Position, _: Option<Self::Move>) -> Option<u64> {
        None
    }

    /// Plays a listed move in `child`, which is a copy of `position`. Returns false, and notes nothing, if it is illegal.
    fn make_move(&mut self, position: &Self::Position, mv: Self::Move, child: &mut Self::Position) -> bool;
    fn unmake_move(&mut self);
    /// The position after a null move, and what [`Self::unmake_null_move`] needs.
    fn make_null_move(&mut self, position: &Self::Position) -> (Self::Position, usize);
    fn unmake_null_move(&mut self, undo: usize);

    /// What a draw is worth to the mover: nothing, unless there is contempt.
    fn draw_score(&self, _: &Self::Position) -> Score {
        DRAW
    }

    /// The score of a position that a rule other than the lack of moves has ended.
    fn score_by_rule(&self, position: &Self::Position, ply: usize) -> Option<Score>;
    fn score_without_moves(&self, position: &Self::Position, ply: usize) -> Score;
    /// The score where a line must end, if the game has ended there too.
    fn score_if_mated(&self, position: &Self::Position, ply: usize) -> Option<Score>;

    /// Whether a score holds only for the line that led to it, and so must not be stored.
    fn depends_on_path(_: Score) -> bool {
        false
    }

    /// Upcoming repetition: whether the mover could return to a position from inside the search, and so has a draw.
    fn can_repeat(&self, _: &Self::Position, _ply: usize) -> bool {
        false
    }

    fn probe_tablebases(&self, _: &Self::Position, _ply: usize) -> Option<(Score, Bound)> {
        None
    }

    /// The mover's score without regard to the line of play, so that the table can keep it. The costly part may be left
    /// out unless the verdict without it `matters`.
    fn raw_eval(
        &mut self,
        position: &Self::Position,
        matters: impl FnOnce(Score, Uncertainty) -> bool,
    ) -> (Score, Uncertainty);
    /// A raw evaluation as it fades towards a draw by the move limit.
    fn faded(position: &Self::Position, raw_eval: Score) -> Score;

    /// Whether the raw evaluation follows from a rule, whose small gradients would drown in a correction.
    fn is_known_ending(_: &Self::Position) -> bool {
        false
    }

    /// A chance to improve on an iteration's result, or to end the search.
    fn after_iteration(&mut self, _: &mut SearchThread<Self::Move>, _: &mut Report<Self::Move>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
