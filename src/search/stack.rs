//! The search stack: what is known of each ply of the current line.

use super::ordering::{Butterfly, PieceTo, PriorMoves};
use crate::eval::score::Score;

/// The kind of a move, with its place in the history of that kind.
#[derive(Clone, Copy)]
pub(super) enum Played {
    Null,
    Quiet(Butterfly),
    Noisy { capture_kind: u8 },
}

impl Played {
    #[inline(always)]
    pub(super) fn is_quiet(self) -> bool {
        matches!(self, Self::Quiet(_))
    }
}

/// What the search remembers about one ply of the current line.
#[derive(Clone, Copy)]
pub(super) struct Frame<M> {
    /// None in check.
    pub(super) eval: Option<Score>,
    /// The move being searched: none for a null move.
    pub(super) piece_to: PieceTo,
    pub(super) played: Played,
    /// Its history, unless it is a move of quiescence.
    pub(super) history: i32,
    /// That of the position before it, likewise.
    pub(super) pawn_key: u64,
    pub(super) was_pv: bool,
    pub(super) moves_tried: i32,
    /// The plies taken off that move's search.
    pub(super) reduction: i32,
    /// The move that a singular extension's search leaves out.
    pub(super) excluded: Option<M>,
    /// Whether the node is being searched again, to verify a null move.
    pub(super) is_verifying: bool,
    /// How many nodes at this ply have failed high since their grandparent was opened.
    pub(super) cutoffs: i32,
}

/// Frames by ply. The plies before the root wrap round to frames that stay blank.
pub(super) struct Stack<M>([Frame<M>; 256]);

impl<M: Copy> Stack<M> {
    pub(super) fn new() -> Self {
        let blank = Frame {
            eval: None,
            piece_to: PieceTo::NONE,
            played: Played::Null,
            history: 0,
            pawn_key: 0,
            was_pv: false,
            moves_tried: 0,
            reduction: 0,
            excluded: None,
            is_verifying: false,
            cutoffs: 0,
        };
        Self([blank; 256])
    }

    #[inline(always)]
    pub(super) fn at(&mut self, ply: usize) -> &mut Frame<M> {
        &mut self.0[ply % 256]
    }

    #[inline(always)]
    pub(super) fn before(&self, ply: usize, plies: usize) -> &Frame<M> {
        &self.0[ply.wrapping_sub(plies) % 256]
    }

    #[inline(always)]
    pub(super) fn prior(&self, ply: usize) -> PriorMoves {
        [self.before(ply, 1).piece_to, self.before(ply, 2).piece_to, self.before(ply, 4).piece_to]
    }
}
