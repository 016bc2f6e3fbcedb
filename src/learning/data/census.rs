//! Counting what games files hold.

use super::outside;
use super::played_game::fingerprint;
use super::scored_pgn::PgnTerms;
use crate::eval::nnue::Network;
use crate::files::FileError;
use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::path::Path;

/// What some games add up to. It displays in one line.
#[derive(Default)]
pub struct Tally {
    kinds: BTreeSet<&'static str>,
    positions: u64,
    /// By the number of the outcome.
    games: [u64; 4],
    repeats: u64,
}

/// A count of the games in files, each only once.
pub struct Census {
    terms: PgnTerms,
    seen: HashSet<u64>,
    /// Of all the files so far.
    pub total: Tally,
}

impl Census {
    /// Unless it `trusts_any_player`, PGN counts only if both players are called Scacchia.
    pub fn new(trusts_any_player: bool) -> Self {
        let terms = PgnTerms { model: Network::embedded().wdl, trusts_any_player };
        Self { terms, seen: HashSet::new(), total: Tally::default() }
    }

    /// What a file adds, unless it has no game, and what was wrong with it.
    pub fn count(&mut self, path: &Path) -> (Option<Tally>, Option<FileError>) {
        let mut own = Tally::default();
        let problem = outside::read(path, self.terms, &mut |kind, game| {
            let is_new = self.seen.insert(fingerprint(&game.encode()));
            for tally in [&mut own, &mut self.total] {
                tally.kinds.insert(kind.name());
                *if is_new { &mut tally.games[game.outcome.number()] } else { &mut tally.repeats } += 1;
                tally.positions += if is_new { game.moves.len() as u64 } else { 0 };
            }
            Ok(())
        });
        (Some(own).filter(|own| !own.kinds.is_empty()), problem.err())
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { positions, games: games @ [black, drawn, white, unfinished], repeats, kinds } = self;
        let kinds =
            if kinds.is_empty() { "any kind".into() } else { Vec::from_iter(kinds.iter().copied()).join(" and ") };
        write!(f, "{} games of {kinds}, {positions} positions; ", games.iter().sum::<u64>())?;
        write!(f, "White won {white}, drew {drawn}, lost {black}; {unfinished} broken off")?;
        if *repeats > 0 { write!(f, "; {repeats} more seen before") } else { Ok(()) }
    }
}
