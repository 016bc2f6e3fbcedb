//! The engine's transposition table: its size, its game and its file.

use super::analysis::Line;
use super::searchable::Searchable;
use super::state::{Engine, EngineError};
use crate::eval::nnue::Network;
use crate::rules::{AnyGame, AnyMove, Kind, with_game};
use crate::search::{ScoredLine, TranspositionTable, games};
use std::path::Path;

impl Engine {
    /// Resizes the transposition table, and empties it.
    ///
    /// # Errors
    /// If the system refuses the memory.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), EngineError> {
        // The old table goes first, since there may not be room for both.
        let old_size = std::mem::replace(&mut self.table, TranspositionTable::new(0)?).megabytes();
        self.table_game = None;
        match TranspositionTable::new(megabytes) {
            Ok(table) => self.table = table,
            Err(refusal) => {
                self.table = TranspositionTable::new(old_size)?;
                return Err(refusal.into());
            }
        }
        Ok(())
    }

    /// Like [`Self::new_game`], but empties a table that has just been loaded too.
    pub fn clear_hash(&mut self) {
        self.holds_loaded_table = false;
        self.new_game();
    }

    /// Writes the transposition table to a file, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written, or exists and is no hash file of the same game.
    pub fn save_hash(&self, path: &Path) -> Result<(), EngineError> {
        Ok(self.table.save(path, self.checksum(), self.table_game)?)
    }

    /// Takes the transposition table from a file, and returns its size in megabytes. If another network wrote it, its
    /// moves, scores and depths are kept, and only its static evaluations dropped. A search of another game than
    /// [its own](Self::hash_game) empties it.
    ///
    /// # Errors
    /// If the file is damaged, or the system refuses the memory.
    pub fn load_hash(&mut self, path: &Path) -> Result<usize, EngineError> {
        self.load_hash_for(None, path)
    }

    /// The same, but for a file of one game only, if that is given.
    ///
    /// # Errors
    /// Also if the file is of another game.
    pub fn load_hash_for(&mut self, game: Option<Kind>, path: &Path) -> Result<usize, EngineError> {
        self.table_game = self.table.load(path, self.checksum(), game)?;
        self.holds_loaded_table = true;
        Ok(self.table.megabytes())
    }

    /// The game whose positions the table holds, if that is known.
    pub fn hash_game(&self) -> Option<Kind> {
        self.table_game
    }

    /// What the table knows of the game's current position without a search: a line of at most one move, and its depth.
    pub fn recall(&self, game: &AnyGame) -> Option<(Line<AnyMove>, u32)> {
        let entry = match game {
            _ if self.table_game.is_some_and(|own| own != game.kind()) => return None,
            AnyGame::Chess(game) => games::recall(&self.table, game.position()),
            AnyGame::Variant(game) => games::variants::recall(&self.table, game),
        };
        let (ScoredLine { score, bound, moves }, depth) = entry?;
        let line = with_game!(game, |game| game.scale(self).line(score, bound, moves));
        Some((line, depth))
    }

    /// To be called before each search.
    pub(super) fn claim_table(&mut self, game: Kind) {
        if self.table_game.is_some_and(|earlier| earlier != game) {
            self.clear_hash();
        }
        self.table_game = Some(game);
        self.holds_loaded_table = false;
    }

    /// Tells a hash file of these networks from one of others.
    fn checksum(&self) -> u32 {
        let variant = self.variant_network.as_ref().map_or(0, |network| network.checksum());
        self.network.checksum() ^ variant ^ Network::embedded_variants_checksum()
    }
}
