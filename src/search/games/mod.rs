//! What the search asks of a game, and the answers of chess and of the other games.

pub(crate) mod chess;
mod interface;
pub(crate) mod variants;

pub(super) use interface::{ScoredMoves, SearchGame, SearchPosition};

use super::table::{TranspositionTable, clock_key};
use super::task::ScoredLine;
use crate::eval::score::Bound;
use crate::rules::AnyMove;

/// What an objective search has stored about a position, and its depth.
pub(crate) fn recall<P>(table: &TranspositionTable, position: &P) -> Option<(ScoredLine<AnyMove>, u32)>
where
    P: SearchPosition<Move: Into<AnyMove>>,
{
    let entry = table.probe(position.key() ^ clock_key(position.plies_to_draw(), 0), 0);
    let moves = entry.mv.and_then(|bits| position.unpack(bits)).map(Into::into).into_iter().collect();
    let line = ScoredLine { score: entry.score, bound: entry.bound, moves };
    (entry.bound != Bound::Unknown).then_some((line, entry.depth.max(0) as u32))
}
