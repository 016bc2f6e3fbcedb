//! The learning loop: play, train, check by play, promote.

use super::games_file::GamesFile;
use super::generation::Generation;
use super::model::{Model, material_network};
use super::recipe::Recipe;
use super::run::Run;
use super::samples::{self, Sample};
use super::selfplay::{self, Extent};
use super::{player, trainer};
use crate::chess::Color;
use crate::files::FileError;
use crate::memory;
use crate::nnue::Network;
use crate::random::Random;
use crate::terminal::progress_bar;
use std::error::Error;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The checking games search this many times the nodes of self-play.
const CHECK_EFFORT: u64 = 5;
/// One pair of checking games is played for this many positions of self-play.
const POSITIONS_PER_CHECK_PAIR: u64 = 25_000;
/// Training and checking take about this long for each second of self-play.
const TRAINING_SHARE: f64 = 0.5;

pub(crate) struct Plan {
    pub(crate) folder: PathBuf,
    pub(crate) first_network: Option<PathBuf>,
    pub(crate) time: Option<Duration>,
    pub(crate) threads: usize,
    /// Overrides of the recipe.
    pub(crate) nodes: Option<u64>,
    pub(crate) width: Option<usize>,
}

struct Learner<'a> {
    plan: &'a Plan,
    interrupted: &'a AtomicBool,
    run: Run,
    best: Arc<Network>,
    started: Instant,
    earlier_core_hours: f64,
}

/// Learns until the time is up or `interrupted` is set, and tells `say` of each generation.
pub(crate) fn learn(plan: &Plan, interrupted: &AtomicBool, say: impl Fn(&str) + Sync) -> Result<(), Box<dyn Error>> {
    let pool = crate::runtime::search_threads(plan.threads)?;
    let run = open_run(plan)?;
    let (best, earlier_core_hours) = (Arc::new(run.best_network()?), run.record.core_hours);
    let mut learner = Learner { plan, interrupted, run, best, started: Instant::now(), earlier_core_hours };
    say(&format!(
        "Playing generation {} on {} thread{}. Ctrl-C stops, and the same command resumes.",
        learner.run.generation(),
        plan.threads,
        if plan.threads == 1 { "" } else { "s" }
    ));
    pool.install(|| {
        while let Some(generation) = learner.next_generation()? {
            say(&describe(learner.run.generation(), &generation));
            learner.run.record.generations.push(generation);
            learner.save()?;
        }
        learner.save()
    })?;
    say(&format!("The best network is {}", learner.run.best_copy_path().display()));
    Ok(())
}

fn open_run(plan: &Plan) -> Result<Run, FileError> {
    let first = plan.first_network.as_deref().map(Network::load).transpose()?;
    if !Run::exists(&plan.folder) {
        return Run::create(&plan.folder, &first.unwrap_or_else(|| material_network(&mut Random::unpredictable())));
    }
    let run = Run::open(&plan.folder)?;
    match first {
        Some(first) if first.to_bytes() != Network::load(&run.network_path(0))?.to_bytes() => {
            Err(FileError::new(&plan.folder, "this run began from another network: leave out --from to resume it"))
        }
        _ => Ok(run),
    }
}

fn describe(number: usize, generation: &Generation) -> String {
    let Generation { experience, nodes, width, loss, games: [wins, draws, losses], promoted, core_hours } = *generation;
    let ((gain, error), output) = (generation.gain(), if promoted { "promoted" } else { "rejected" });
    format!(
        "Generation {number}: {:.1} M positions, {core_hours:.2} core-hours, {nodes} nodes, width {width}, loss {loss:.5}, \
         +{wins} ={draws} -{losses}, Elo {gain:+.0} ±{:.0}, {output}",
        experience as f64 / 1e6,
        2.0 * error
    )
}

fn locked(games_file: &Mutex<GamesFile>) -> MutexGuard<'_, GamesFile> {
    games_file.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Learner<'_> {
    fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    fn core_hours(&self) -> f64 {
        self.earlier_core_hours + self.started.elapsed().as_secs_f64() / 3600.0 * self.plan.threads as f64
    }

    fn save(&mut self) -> Result<(), FileError> {
        self.run.record.core_hours = self.core_hours();
        self.run.save()
    }

    /// None when the run must stop. The games played until then wait for the next time.
    fn next_generation(&mut self) -> Result<Option<Generation>, FileError> {
        let experience = self.run.record.generations.last().map_or(self.best.experience, |last| last.experience);
        let mut recipe = Recipe::at(experience);
        recipe.nodes = self.plan.nodes.unwrap_or(recipe.nodes);
        recipe.shape.width = self.plan.width.unwrap_or(recipe.shape.width);
        let games_file = Mutex::new(GamesFile::open(&self.run.games_path(self.run.generation()))?);

        let positions_before = locked(&games_file).positions;
        self.play(&games_file, &recipe)?;
        let positions = locked(&games_file).positions;
        // Time may cut the last generation short. It is trained if it has enough that is new.
        if self.is_interrupted()
            || (positions < recipe.positions && positions - positions_before < recipe.positions / 3)
        {
            return Ok(None);
        }
        recipe.positions = recipe.positions.min(positions);

        let Some((mut network, loss)) = self.train(&recipe)? else { return Ok(None) };
        (network.experience, network.wdl) = (experience.saturating_add(positions), self.best.wdl);
        let network = Arc::new(network);
        let games = self.check(&network, &games_file, &recipe)?;
        if self.is_interrupted() {
            return Ok(None);
        }
        let (experience, nodes, width, core_hours) =
            (network.experience, recipe.nodes, network.width(), self.core_hours());
        let mut generation = Generation { experience, nodes, width, loss, games, promoted: false, core_hours };
        // A few hundred games cannot show a small gain, so a network is kept unless it is clearly worse.
        let (gain, error) = generation.gain();
        generation.promoted = gain + 1.5 * error >= 0.0;
        network.save(&self.run.network_path(self.run.generation()))?;
        if generation.promoted {
            self.best = network;
        }
        Ok(Some(generation))
    }

    fn play(&self, games_file: &Mutex<GamesFile>, recipe: &Recipe) -> Result<(), FileError> {
        let (bar, began) = (progress_bar("playing", recipe.positions), Instant::now());
        let has_time = || {
            self.plan.time.is_none_or(|time| self.started.elapsed() + began.elapsed().mul_f64(TRAINING_SHARE) < time)
        };
        let outcomes = rayon::broadcast(|_| {
            let (mut engine, mut random) = ([player::engine(&self.best)], Random::unpredictable());
            while locked(games_file).positions < recipe.positions && has_time() && !self.is_interrupted() {
                let opening = recipe.opening(&mut engine[0], &mut random);
                let extent = Extent::random(recipe.brief_share, &mut random);
                let game = selfplay::play(&mut engine, opening, extent, recipe.nodes);
                let mut games_file = locked(games_file);
                games_file.append(&game)?;
                bar.set_position(games_file.positions);
            }
            Ok(())
        });
        bar.finish_and_clear();
        outcomes.into_iter().collect()
    }

    fn train(&self, recipe: &Recipe) -> Result<Option<(Network, f32)>, FileError> {
        let room = memory::available_bytes().unwrap_or(4 << 28) / 2 / size_of::<Sample>();
        let (most, mut samples) = (recipe.window.min(room), Vec::new());
        for generation in (1..=self.run.generation()).rev() {
            // Old games may have been deleted to save space.
            let path = self.run.games_path(generation);
            if samples.len() < most && path.exists() && !self.is_interrupted() {
                samples::load(&path, &mut samples, most, recipe.result_weight)?;
            }
        }
        // A network knows more than a part-filled window can teach it again, so it is disturbed less.
        let fullness = samples.len() as f32 / recipe.window as f32;
        let recipe = Recipe { rate: recipe.rate * fullness, ..*recipe };
        let mut random = Random::unpredictable();
        let mut model = Model::new(&self.best, recipe.shape, &mut random);
        let loss = trainer::train(&mut model, &mut samples, &recipe, &mut random, &|| self.is_interrupted());
        Ok(loss.map(|loss| (model.to_network(), loss)))
    }

    /// The wins, draws and losses of `network` against the best so far. The games are kept, to be learned from too.
    fn check(
        &self,
        network: &Arc<Network>,
        games_file: &Mutex<GamesFile>,
        recipe: &Recipe,
    ) -> Result<[u32; 3], FileError> {
        let pairs = (recipe.positions / POSITIONS_PER_CHECK_PAIR).max(24) as u32;
        let (bar, begun, tally) =
            (progress_bar("checking", u64::from(pairs) * 2), AtomicU32::new(0), [0; 3].map(AtomicU32::new));
        let outcomes = rayon::broadcast(|_| {
            let (mut engines, mut random) = ([network, &self.best].map(player::engine), Random::unpredictable());
            while begun.fetch_add(1, Relaxed) < pairs && !self.is_interrupted() {
                let opening = recipe.opening(&mut engines[1], &mut random);
                for side in Color::BOTH {
                    let game =
                        selfplay::play(&mut engines, opening.clone(), Extent::Adjudicated, recipe.nodes * CHECK_EFFORT);
                    let half_points_lost = game.outcome.points(!side).map_or(1, |points| (2.0 * points) as usize);
                    tally[half_points_lost].fetch_add(1, Relaxed);
                    locked(games_file).append(&game)?;
                    engines.swap(0, 1);
                    bar.inc(1);
                }
            }
            Ok(())
        });
        bar.finish_and_clear();
        outcomes.into_iter().collect::<Result<(), _>>().map(|()| tally.map(AtomicU32::into_inner))
    }
}
