//! The values of the options.

use scacchia::{Book, Spelling};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

pub(super) const MOVE_OVERHEAD_MS: i32 = 10;
pub(super) const BOOK_DEPTH: i32 = 20;
pub(super) const ELO: i32 = 1500;

/// The options that the engine itself does not hold.
pub(super) struct Settings {
    pub(super) move_overhead: Duration,
    pub(super) hash_file: Option<PathBuf>,
    pub(super) eval_file: Option<PathBuf>,
    pub(super) ponders: bool,
    pub(super) multi_pv: usize,
    pub(super) spelling: Spelling,
    pub(super) chosen_rank_base: Option<u8>,
    pub(super) shows_wdl: bool,
    pub(super) is_analysing: bool,
    pub(super) uses_book: bool,
    pub(super) book: Option<Book>,
    /// The last move number at which the book is used.
    pub(super) book_depth: u32,
    pub(super) plays_best_book_move: bool,
    pub(super) limits_strength: bool,
    pub(super) elo: i32,
    /// The options that are not at their defaults, by their place in the list of options.
    pub(super) changed: BTreeSet<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            move_overhead: Duration::from_millis(MOVE_OVERHEAD_MS as u64),
            hash_file: None,
            eval_file: None,
            ponders: false,
            multi_pv: 1,
            spelling: Spelling::USUAL,
            chosen_rank_base: None,
            shows_wdl: false,
            is_analysing: false,
            uses_book: false,
            book: None,
            book_depth: BOOK_DEPTH as u32,
            plays_best_book_move: false,
            limits_strength: false,
            elo: ELO,
            changed: BTreeSet::new(),
        }
    }
}
