//! Stored games: their files, and games from outside a run.

pub(crate) mod census;
pub(crate) mod games_file;
pub(crate) mod inventory;
pub(crate) mod outside;
pub(crate) mod played_game;
pub(crate) mod rescoring;
pub(crate) mod scored_pgn;
pub(crate) mod storable;
