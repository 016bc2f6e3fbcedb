//! What the search asks of a game, and the answers of chess and of the other games.

pub(crate) mod chess;
mod interface;
pub(crate) mod variants;

pub(super) use interface::{ScoredMoves, SearchGame, SearchPosition};
