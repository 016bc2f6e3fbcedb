//! The rules of chess and of the other games, and the one trait that both implement. Nothing here knows of the engine.

pub(crate) mod chess;
mod kind;
mod playable;
pub(crate) mod variants;

pub(crate) use kind::{AnyGame, Kind, with_game};
pub(crate) use playable::{DEEPEST_PERFT, Playable, Spelling};
