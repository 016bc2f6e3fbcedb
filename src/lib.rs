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

#[cfg(feature = "cli")]
mod cli;
mod cpu;
mod engine;
mod eval;
mod files;
#[doc(hidden)]
pub mod internals;
#[cfg(feature = "cli")]
mod learning;
mod memory;
mod oracle;
mod random;
mod record;
#[cfg(feature = "cli")]
mod review;
mod rules;
mod search;
#[cfg(feature = "cli")]
mod terminal;
mod text;
mod tunable;
#[cfg(feature = "cli")]
mod uci;

pub use engine::{Analysis, Engine, EngineError, Evaluation, Line, Progress, TablebaseSummary};
pub use record::{PgnError, PgnReader, Record};
pub use rules::chess::{Color, Ending, FenError, Game, Move, MoveError, Position, Role, Square};
pub use search::{Clock, Control, Limits, Search, Statistics};
