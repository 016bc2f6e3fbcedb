//! Scacchia is a chess engine. As a library it offers the rules of chess and Chess960, perft, and the search.
//!
//! ```
//! use scacchia::{Engine, Game, Limits};
//!
//! let (mut game, mut engine) = (Game::default(), Engine::new());
//! game.play(game.position().parse_move("e4")?)?;
//! let reply = engine.search(&game, Limits::default().depth(8)).best_move().unwrap();
//! assert!(game.position().legal_moves().contains(&reply));
//! # Ok::<(), scacchia::MoveError>(())
//! ```

mod chess;
mod cli;
mod cpu;
mod family;
mod files;
#[doc(hidden)]
pub mod internals;
mod memory;
mod nnue;
mod random;
mod search;
mod text;
mod training;
mod uci;
mod variants;

pub use chess::{FenError, Game, Move, MoveError, Position};
pub use search::{Analysis, Engine, Limits};
