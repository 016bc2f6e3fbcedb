//! Searching the other games.

use super::analysis::Scale;
use super::searchable::Searchable;
use super::state::Engine;
use crate::family::{Game, Move};
use crate::nnue::FamilyEvaluator;
use crate::runtime::score::Score;
use crate::runtime::{Job, Manner, Observer, Report, Search};
use crate::variants::{self, Placement};

/// A node of these games can take far longer than one of chess.
const CHECK_INTERVAL: u64 = 128;

impl Searchable for Game {
    fn run(&self, engine: &mut Engine, search: Search<Move>, manner: Manner, observer: Observer<Move>) -> Report<Move> {
        let legal = self.legal_moves();
        let (legal_count, root_moves) = (legal.len(), search.root_moves(legal));
        if root_moves.is_empty() {
            return Report::immediate(variants::score_without_moves(&self.board, 0), root_moves);
        }
        let mut job = Job::new(search, root_moves, &engine.table);
        (job.check_interval, job.omits_moves) = (CHECK_INTERVAL, job.root_moves.len() < legal_count);
        let network = engine.family_network(self.variant());
        engine.threads.search(&job, manner.is_aided, observer, |data, thread| {
            variants::search(self, network.as_ref(), manner, &mut data.variant, thread)
        })
    }

    fn static_eval(&self, engine: &Engine) -> Score {
        let mut network = engine.family_network(self.variant()).map(FamilyEvaluator::new);
        self.board.evaluate(&Placement::new(self.variant()), network.as_mut()).0
    }

    fn scale(&self, _: &Engine) -> Scale {
        Scale::new(None)
    }
}
