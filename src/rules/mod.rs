//! The rules of chess and of the other games, and the one trait that both implement. Nothing here knows of the engine.

mod any_game;
pub(crate) mod chess;
mod ending;
mod kind;
mod playable;
mod scoresheet;
pub(crate) mod variants;

pub(crate) use any_game::with_game;
pub use any_game::{AnyGame, AnyMove, Spelling};
pub use ending::{Ending, Termination};
pub use kind::Kind;
pub(crate) use playable::Playable;
pub use scoresheet::{Notation, Scoresheet};
