//! Fitting a network's win, draw and loss model to its own games.

use super::game::{self, Extent};
use super::openings::Opening;
use super::player::{self, Effort};
use crate::engine::Engine;
use crate::eval::WdlModel;
use crate::eval::nnue::Network;
use crate::files;
use crate::learning::data::played_game::PlayedGame;
use crate::progress::progress_bar;
use crate::random::Random;
use crate::rules::Kind;
use crate::rules::chess::{Color, Game};
use crate::search::search_threads;
use rayon::prelude::*;
use std::error::Error;
use std::path::Path;
use std::sync::Arc;

/// Scores beyond this say nothing more about the shape of the curve.
const LARGEST_SCORE: i32 = 1200;

/// A position's score and material, and the points that White went on to make.
struct Observation {
    score: i32,
    material: f32,
    result: f32,
}

/// Lets the network in a file play `games` games at `nodes` a move, and replaces its win model by one that fits them.
/// Returns that model's pivots and spreads, each for no, half and all material.
///
/// # Errors
/// If the file is no network for chess, or cannot be written.
pub fn fit_wdl(path: &Path, games: u64, nodes: u64, threads: usize) -> Result<[[f32; 3]; 2], Box<dyn Error>> {
    let mut network = Network::load_for(Kind::Chess, path)?;
    files::check_writable(path)?;
    let player = Arc::new(Network::load(path)?);
    network.wdl = search_threads(threads)?.install(|| model_of(&player, games, nodes));
    network.save(path)?;
    Ok([network.wdl.pivots, network.wdl.spreads])
}

fn model_of(network: &Arc<Network>, games: u64, nodes: u64) -> WdlModel {
    let bar = progress_bar("playing", games);
    let play = |engine: &mut [_; 1], seed| {
        bar.inc(1);
        Engine::new_game(&mut engine[0]);
        let opening = Opening::<Game>::guided(Kind::Chess, &mut engine[0], &mut Random::new(seed));
        observe(&game::play(engine, opening, Extent::Adjudicated, Effort::Nodes(nodes)))
    };
    let observations: Vec<Observation> =
        (0..games).into_par_iter().map_init(|| [player::engine(network)], play).flatten().collect();
    bar.finish_and_clear();
    fit(&observations)
}

fn observe(game: &PlayedGame) -> Vec<Observation> {
    let mut observations = Vec::new();
    let replayed = game.replay(Kind::Chess, |so_far: &Game, _, index| {
        let score = game.moves[index].1.into();
        let material = crate::eval::material(so_far.position());
        observations.extend(game.outcome.points(Color::White).map(|result| Observation { score, material, result }));
    });
    observations.retain(|observation| replayed.is_ok() && observation.score.abs() <= LARGEST_SCORE);
    observations
}

/// The negative logarithm of the likelihood.
fn surprise(model: &WdlModel, observations: &[Observation]) -> f64 {
    let of_one = |&Observation { score, material, result }: &Observation| {
        let (win, loss) = (model.win_chance(score, material), model.win_chance(-score, material));
        let chance = [loss, 1.0 - win - loss, win][(result * 2.0) as usize];
        -f64::from(chance.max(1e-6).ln())
    };
    observations.par_iter().map(of_one).sum()
}

/// Coordinate descent, which is enough for six numbers.
fn fit(observations: &[Observation]) -> WdlModel {
    let mut model = WdlModel::UNFITTED;
    let mut least = surprise(&model, observations);
    let mut step = 64.0;
    while step >= 1.0 {
        let before = least;
        for (index, change) in (0..6).flat_map(|index| [(index, step), (index, -step)]) {
            let mut trial = model;
            (if index < 3 { &mut trial.pivots } else { &mut trial.spreads })[index % 3] += change;
            let trial_surprise = if trial.is_sane() { surprise(&trial, observations) } else { f64::INFINITY };
            if trial_surprise < least - 1e-6 {
                model = trial;
                least = trial_surprise;
            }
        }
        if least == before {
            step /= 2.0;
        }
    }
    model
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_the_model_behind_its_data() {
        let (truth, mut random) =
            (WdlModel { pivots: [320.0, 240.0, 150.0], spreads: [60.0, 100.0, 150.0] }, Random::new(5));
        let mut observe = |_| {
            let (score, material) = ((700.0 * random.signed_unit()) as i32, random.signed_unit().abs());
            let ([wins, draws, _], roll) = (truth.per_mille(score, material), random.below(1000) as u16);
            Observation { score, material, result: (f32::from(roll < wins) + f32::from(roll < wins + draws)) / 2.0 }
        };
        let model = fit(&(0..40_000).map(&mut observe).collect::<Vec<_>>());
        let pairs = model.pivots.iter().chain(&model.spreads).zip(truth.pivots.iter().chain(&truth.spreads));
        pairs.for_each(|(fitted, true_value)| assert!((fitted - true_value).abs() < 15.0, "{model:?}"));
    }
}
