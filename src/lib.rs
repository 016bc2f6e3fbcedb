//! Scacchia is a chess engine. As a library it offers all that the program does.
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
//! | For | See |
//! |---|---|
//! | The rules | [`Position`], [`Game`] and its [`Ending`], [`Epd`] |
//! | Searching | [`Engine::search`] with [`Limits`]; [`Engine::analyse`] with a [`Search`], a [`Control`] and [`Progress`] |
//! | Games with their comments, clocks and variations | [`Record`], [`Variation`], [`PgnReader`] |
//! | Openings | [`Book`], [`opening_name`] |
//! | Xiangqi and the other games | [`Kind`], [`AnyGame`], [`Engine::analyse_any`], [`Scoresheet`] |
//! | Finding the mistakes in a game | [`review`] |
//! | Teaching a network | `learning`, with the feature of that name |
//!
//! The default feature `cli` builds the `scacchia` program, which uses nothing but what is public here. A library does
//! not need it.

// Parts of the lower layers serve only learning.
#![cfg_attr(any(not(feature = "learning"), target_family = "wasm"), allow(dead_code, unused_imports))]

mod cpu;
mod engine;
mod eval;
pub mod files;
pub mod host;
#[cfg(any(feature = "benchmarks", fuzzing))]
#[doc(hidden)]
pub mod internals;
#[cfg(all(feature = "learning", not(target_family = "wasm")))]
pub mod learning;
mod memory;
mod oracle;
#[cfg(all(feature = "learning", not(target_family = "wasm")))]
pub mod progress;
mod random;
mod record;
pub mod review;
mod rules;
mod search;
pub mod text;
mod tunable;

pub use engine::{Analysis, Engine, EngineError, Evaluation, Line, Progress, TablebaseSummary};
pub use oracle::{Book, opening_name};
pub use record::{PgnError, PgnReader, Ply, Record, Variation};
pub use rules::chess::{Bitboard, CastlingRights, Color, Epd, FenError, Game, Move, MoveError, Position, Role, Square};
pub use rules::variants::{Layout, Shape};
pub use rules::{AnyGame, AnyMove, Ending, Kind, Notation, Scoresheet, Spelling, Termination};
pub use search::{Clock, Control, Limits, Search, Statistics};
#[cfg(feature = "tune")]
pub use {search::tunables::TUNABLES, tunable::Tunable};
