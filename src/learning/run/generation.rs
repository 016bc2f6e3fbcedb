//! The record of one generation.

use serde::{Deserialize, Serialize};

/// One finished generation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Generation {
    /// The new network's experience.
    pub(super) experience: u64,
    pub(super) nodes: u64,
    pub(super) width: usize,
    pub(super) loss: f32,
    /// The new network's wins, draws and losses against the best so far.
    pub(super) games: [u32; 3],
    pub(super) promoted: bool,
    /// The whole run's, up to here.
    pub(super) core_hours: f64,
}

impl Generation {
    pub(super) fn describe(&self, number: usize) -> String {
        let Self { experience, nodes, width, loss, games, promoted, core_hours } = *self;
        format!(
            "Generation {number}: {:.1} M positions, {core_hours:.2} core-hours, {nodes} nodes, width {width}, loss {loss:.5}, {}, {}",
            experience as f64 / 1e6,
            describe_match(games),
            if promoted { "promoted" } else { "rejected" }
        )
    }
}

pub(super) fn describe_match(games @ [wins, draws, losses]: [u32; 3]) -> String {
    let (gain, error) = gain(games);
    format!("+{wins} ={draws} -{losses}, Elo {gain:+.0} ±{:.0}", 2.0 * error)
}

/// The Elo that wins, draws and losses show, and its standard error.
pub(super) fn gain(games: [u32; 3]) -> (f64, f64) {
    // One imagined draw keeps a clean sweep finite.
    let [wins, draws, losses] = games.map(f64::from);
    let games = wins + draws + losses + 1.0;
    let points = (wins + (draws + 1.0) / 2.0) / games;
    let variance = (wins + (draws + 1.0) / 4.0) / games - points * points;
    let slope = 400.0 / std::f64::consts::LN_10 / (points * (1.0 - points));
    (400.0 * (points / (1.0 - points)).log10(), slope * (variance.max(0.0) / games).sqrt())
}
