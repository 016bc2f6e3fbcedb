//! What all the threads of a chess search are given, beside the job.

use crate::chess::Game;
use crate::nnue::Network;
use crate::oracle::Prober;
use crate::runtime::Manner;
use std::sync::Arc;

pub(crate) struct Setup<'a> {
    pub(crate) game: &'a Game,
    pub(crate) network: &'a Arc<Network>,
    /// The tables to probe inside the search.
    pub(crate) tablebases: Option<Prober<'a>>,
    /// The length of mate for the prover to look for.
    pub(crate) mate: Option<u32>,
    pub(crate) manner: Manner,
}
