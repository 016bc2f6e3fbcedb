//! Fixed-node matches between two networks.

use crate::eval::nnue::Network;
use crate::files::FileError;
use crate::learning::data::played_game::PlayedGame;
use crate::learning::recipe::Recipe;
use crate::learning::selfplay::{game, player};
use crate::progress::progress_bar;
use crate::random::Random;
use crate::rules::chess::Color;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The games search this many times the nodes of self-play.
const EFFORT: u64 = 5;

/// The first network's wins, draws and losses in so many pairs of games, each of which `keep` is shown.
pub(super) fn play_match(
    networks: [&Arc<Network>; 2],
    recipe: &Recipe,
    pairs: u32,
    is_interrupted: &(dyn Fn() -> bool + Sync),
    keep: &(dyn Fn(&PlayedGame) -> Result<(), FileError> + Sync),
) -> Result<[u32; 3], FileError> {
    let bar = progress_bar("checking", u64::from(pairs) * 2);
    let begun = AtomicU32::new(0);
    let tally = [0; 3].map(AtomicU32::new);
    let outcomes = rayon::broadcast(|_| {
        let mut engines = networks.map(player::engine);
        let mut random = Random::unpredictable();
        while begun.fetch_add(1, Relaxed) < pairs && !is_interrupted() {
            for (game, side) in
                game::pair(&mut engines, recipe, recipe.nodes * EFFORT, &mut random).iter().zip(Color::BOTH)
            {
                let half_points_lost = game.outcome.points(!side).map_or(1, |points| (2.0 * points) as usize);
                tally[half_points_lost].fetch_add(1, Relaxed);
                keep(game)?;
                bar.inc(1);
            }
        }
        Ok(())
    });
    bar.finish_and_clear();
    outcomes.into_iter().collect::<Result<(), _>>().map(|()| tally.map(AtomicU32::into_inner))
}

/// A few hundred games cannot show a small gain, so a network passes unless it is clearly worse.
pub(super) fn passes(games: [u32; 3]) -> bool {
    let (gain, error) = super::generation::gain(games);
    gain + 1.5 * error >= 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learning::trainer::first_network::first_network;
    use crate::rules::Kind;

    #[test]
    fn a_worse_network_is_rejected_and_a_better_one_passes() {
        let (weak, strong) = (Arc::new(first_network(Kind::Chess, &mut Random::new(1))), Network::embedded());
        let verdict =
            |networks| passes(play_match(networks, &Recipe::at(Kind::Chess, 0), 12, &|| false, &|_| Ok(())).unwrap());
        assert_eq!([verdict([&weak, &strong]), verdict([&strong, &weak])], [false, true]);
        assert!(passes([48, 100, 52]) && !passes([35, 100, 65]));
    }
}
