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
//!
//! [`Game`] and [`Position`] hold the rules. [`Engine::search`] takes [`Limits`]; [`Engine::analyse`] takes a
//! [`Search`], which adds MultiPV and a [`Control`] to stop it, and reports its [`Progress`]. [`PgnReader`] and
//! [`Record`] read and write PGN.
//!
//! The default feature `cli` builds the `scacchia` program. A library does not need it.

// Without the program, nothing reaches the parts of the lower layers that only it uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, unused_macros))]

mod chess;
#[cfg(feature = "cli")]
mod cli;
mod cpu;
mod engine;
mod family;
mod files;
#[doc(hidden)]
pub mod internals;
mod memory;
mod nnue;
mod oracle;
mod pgn;
mod random;
#[cfg(feature = "cli")]
mod review;
mod runtime;
mod search;
#[cfg(feature = "cli")]
mod terminal;
mod text;
#[cfg(feature = "cli")]
mod training;
mod tunable;
#[cfg(feature = "cli")]
mod uci;
mod variants;

pub use chess::{Color, Ending, FenError, Game, Move, MoveError, Position, Role, Square};
pub use engine::{Analysis, Engine, EngineError, Evaluation, Line, Progress, TablebaseSummary};
pub use pgn::{PgnError, PgnReader, Record};
pub use runtime::{Clock, Control, Limits, Search, Statistics};
