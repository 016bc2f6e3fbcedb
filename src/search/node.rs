//! The types that the steps of the search share.

use super::games::SearchPosition;
use super::ordering::{PriorMoves, Stage};
use super::table::Entry;
use super::threads::Stopped;
use crate::eval::Uncertainty;
use crate::eval::score::Score;

/// `?` keeps the score of a stopped search out of every table.
pub(crate) type Searched = Result<Score, Stopped>;
/// Some score, if the node is settled.
pub(crate) type Verdict = Result<Option<Score>, Stopped>;

pub(super) trait NodeKind {
    const IS_ROOT: bool;
    /// Whether the window is open, so that the node may become part of the principal variation.
    const IS_PV: bool;
    /// Its kind in quiescence, which has no root.
    type Leaf: NodeKind;
    /// The kind of the zero-window searches that it asks for.
    type NonPv: NodeKind;
    /// See [`crate::host::yield_now`].
    const MAY_YIELD: bool = true;
}

pub(super) struct RootNode;
pub(super) struct PvNode;
pub(super) struct NonPvNode;

impl NodeKind for RootNode {
    const IS_ROOT: bool = true;
    const IS_PV: bool = true;
    type Leaf = PvNode;
    type NonPv = NonPvNode;
}

impl NodeKind for PvNode {
    const IS_ROOT: bool = false;
    const IS_PV: bool = true;
    type Leaf = PvNode;
    type NonPv = NonPvNode;
}

impl NodeKind for NonPvNode {
    const IS_ROOT: bool = false;
    const IS_PV: bool = false;
    type Leaf = Self;
    type NonPv = Self;
}

/// A non-PV node so near the leaves that it need not yield, and nor need any below it. Code that can is a third slower.
#[cfg(target_family = "wasm")]
pub(super) struct ShallowNode;

#[cfg(target_family = "wasm")]
impl NodeKind for ShallowNode {
    const IS_ROOT: bool = false;
    const IS_PV: bool = false;
    type Leaf = NonPvNode;
    type NonPv = Self;
    const MAY_YIELD: bool = false;
}

/// What a parent asks of a node.
#[derive(Clone, Copy)]
pub(crate) struct NodeArgs {
    pub(crate) alpha: Score,
    pub(crate) beta: Score,
    pub(crate) depth: i32,
    pub(crate) ply: usize,
    pub(crate) is_cut_node: bool,
}

impl NodeArgs {
    /// Asks only whether the score reaches `beta`.
    #[inline(always)]
    pub(crate) fn zero_window(beta: Score, depth: i32, ply: usize, is_cut_node: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, ply, is_cut_node }
    }

    /// The same window, as the opponent sees it.
    #[inline(always)]
    pub(crate) fn negated(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha, ..self }
    }
}

pub(crate) struct Node<'p, P: SearchPosition> {
    pub(crate) position: &'p P,
    pub(crate) is_check: bool,
    pub(crate) alpha: Score,
    pub(crate) beta: Score,
    pub(crate) depth: i32,
    pub(crate) ply: usize,
    pub(crate) is_cut_node: bool,
    pub(crate) prior: PriorMoves,
    pub(crate) excluded: Option<P::Move>,
    /// What the transposition table (TT) knows. Once the node is evaluated, its move is one of the position's, and its
    /// evaluation is filled in unless the mover is in check.
    pub(crate) tt: Entry<P::Move>,
    pub(crate) was_pv: bool,
    /// The corrected evaluation. It means nothing in check.
    pub(crate) eval: Score,
    pub(crate) correction: Score,
    /// Whether the evaluation is better than at the mover's last turn.
    pub(crate) is_improving: bool,
}

impl<P: SearchPosition> Node<'_, P> {
    #[inline(always)]
    pub(crate) fn uncertainty(&self) -> Uncertainty {
        self.tt.uncertainty
    }
}

/// The scores that matter at a node.
#[derive(Clone, Copy)]
pub(super) struct Focus {
    pub(super) alpha: Score,
    pub(super) beta: Score,
    pub(super) depth: i32,
}

/// What came of searching the moves of a node.
pub(super) enum Finding<M> {
    /// A score that is not to be stored.
    Settled(Score),
    /// There is a best move only if one raised alpha.
    Searched { score: Score, best_move: Option<M> },
}

/// A move that may be searched.
pub(crate) struct Candidate<M> {
    pub(crate) mv: M,
    /// Its place in the order of the node's moves, from 1.
    pub(crate) number: i32,
    pub(crate) history: i32,
    /// How far the policy and the histories put it above the node's other quiet moves. Nothing for any other move.
    pub(crate) merit: i32,
    pub(crate) stage: Stage,
}
