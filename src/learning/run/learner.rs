//! The learning loop: play, train, check by play, promote.

use super::folder::Run;
use super::gate;
use super::generation::{self, Generation};
use super::plan::Plan;
use crate::eval::nnue::Network;
use crate::eval::policy::Policy;
use crate::files::FileError;
use crate::learning::data::games_file::GamesFile;
use crate::learning::data::inventory::{Inventory, Span};
use crate::learning::recipe::Recipe;
use crate::learning::selfplay::{game, player};
use crate::learning::trainer::feed::{self, Feed};
use crate::learning::trainer::first_network::first_network;
use crate::learning::trainer::model::Model;
use crate::learning::trainer::samples::chess::ChessSample;
use crate::learning::trainer::samples::sample::{Labelling, Sample};
use crate::learning::trainer::samples::variants::VariantSample;
use crate::learning::trainer::{descent, policy_model};
use crate::memory;
use crate::progress::progress_bar;
use crate::random::Random;
use crate::rules::Kind;
use std::error::Error;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// One pair of checking games is played for this many positions of self-play.
const POSITIONS_PER_CHECK_PAIR: u64 = 25_000;
const CHECK_PAIRS: (u64, u64) = (24, 480);
/// Training and checking take about this long for each second of self-play.
const TRAINING_SHARE: f64 = 0.5;
/// About this many positions give four samples.
const POSITIONS_PER_FOUR_SAMPLES: u64 = 5;
const PAIRS_AGAINST_HAND_MADE: u32 = 100;

struct Learner<'a> {
    plan: &'a Plan,
    interrupted: &'a AtomicBool,
    run: Run,
    best: Arc<Network>,
    started: Instant,
    earlier_core_hours: f64,
}

/// Learns until the time is up or `interrupted` is set, and tells `say` of each generation.
///
/// # Errors
/// If the run cannot be opened or written, or the outside games are of no use.
pub fn learn(plan: &Plan, interrupted: &AtomicBool, say: &(dyn Fn(&str) + Sync)) -> Result<(), Box<dyn Error>> {
    let pool = crate::search::search_threads(plan.threads)?;
    let (run, best) = plan.open_run(say)?;
    let best = Arc::new(best);
    let earlier_core_hours = run.manifest.core_hours;
    let mut learner = Learner { plan, interrupted, run, best, started: Instant::now(), earlier_core_hours };
    let memory =
        memory::available_bytes().map_or("an unknown amount of".into(), |bytes| format!("{} MB of", bytes >> 20));
    say(&format!(
        "{} generation {} of {} on {} thread{}, with {memory} memory free, of which samples take up to {} MB. \
         Ctrl-C stops, and the same command resumes.",
        if plan.only_trains { "Training" } else { "Playing" },
        learner.run.generation(),
        learner.best.game.name(),
        pool.current_num_threads(),
        if pool.current_num_threads() == 1 { "" } else { "s" },
        feed::room() >> 20,
    ));
    Ok(pool.install(|| learner.learn(say))?)
}

fn locked(games_file: &Mutex<GamesFile>) -> MutexGuard<'_, GamesFile> {
    games_file.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Learner<'_> {
    fn learn(&mut self, say: &dyn Fn(&str)) -> Result<(), FileError> {
        let first_generation = self.run.generation();
        while let Some(generation) = self.next_generation()? {
            let line = generation.describe(self.run.generation());
            self.run.manifest.generations.push(generation);
            self.save()?;
            say(&line);
            if self.plan.only_trains {
                break;
            }
        }
        self.save()?;
        if self.run.generation() == first_generation {
            let progress =
                if self.plan.only_trains { "no new games were trained on" } else { "the games played so far are kept" };
            say(&format!("Nothing was learned yet, since generation {first_generation} is not finished: {progress}."));
        } else if self.best.game != Kind::Chess && !self.plan.only_trains && !self.is_interrupted() {
            say(&format!(
                "Against the hand-made evaluation, at equal nodes: {}",
                generation::describe_match(self.against_hand_made()?)
            ));
        }
        say(&format!("The best network is {}", self.run.best_copy_path().display()));
        Ok(())
    }

    fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    fn core_hours(&self) -> f64 {
        self.earlier_core_hours + self.started.elapsed().as_secs_f64() / 3600.0 * rayon::current_num_threads() as f64
    }

    fn save(&mut self) -> Result<(), FileError> {
        self.run.manifest.core_hours = self.core_hours();
        self.run.save()
    }

    fn recipe(&self, experience: u64) -> Recipe {
        let mut recipe = Recipe::at(self.best.game, experience).with_nodes(self.plan.nodes);
        // Whoever trained hidden layers has chosen the rest of the shape too.
        if self.best.layers.is_some() {
            recipe.shape = self.best.shape();
        }
        recipe.shape.width = self.plan.width.unwrap_or(recipe.shape.width);
        recipe
    }

    /// None when the run must stop. The games played until then wait for the next time.
    fn next_generation(&mut self) -> Result<Option<Generation>, FileError> {
        let experience = self.run.manifest.generations.last().map_or(self.best.experience, |last| last.experience);
        let recipe = self.recipe(experience);
        let own_path = self.run.games_path(self.run.generation());
        let games_file = Mutex::new(GamesFile::open(&own_path, self.best.game)?);
        let outside =
            self.run.games_files()?.into_iter().filter(|file| file.0 == self.run.generation() && file.1 != own_path);
        let outside: u64 =
            outside.flat_map(|(_, path)| Inventory::of(&path)).map(|inventory| inventory.positions()).sum();

        let own_before = locked(&games_file).positions;
        if !self.plan.only_trains {
            self.play(&games_file, &recipe, recipe.positions.saturating_sub(outside))?;
        }
        let positions = locked(&games_file).positions + outside;
        // Time may cut the last generation short. It is trained if it has enough that is new.
        let is_enough = positions >= recipe.positions || positions - own_before >= recipe.positions / 3;
        if self.is_interrupted() || positions == 0 || !(is_enough || self.plan.only_trains) {
            return Ok(None);
        }

        // More games than the recipe asks for are trained as by a network that had already come so far.
        let ahead = self.recipe(experience.saturating_add(positions.saturating_sub(recipe.positions)));
        let recipe = Recipe { positions, nodes: recipe.nodes, ..ahead };
        let trained = if self.best.game == Kind::Chess {
            self.train::<ChessSample>(&recipe)
        } else {
            self.train::<VariantSample>(&recipe)
        };
        let Some((mut network, loss)) = trained? else { return Ok(None) };
        if network.game == Kind::Chess {
            let Some(policy) = self.train_policy(&recipe)? else { return Ok(None) };
            network.policy = Some(policy);
        }
        network.experience = experience.saturating_add(positions);
        network.wdl = self.best.wdl;
        self.check(Arc::new(network), loss, &games_file, &recipe)
    }

    fn play(&self, games_file: &Mutex<GamesFile>, recipe: &Recipe, positions: u64) -> Result<(), FileError> {
        let bar = progress_bar("playing", positions);
        let began = Instant::now();
        let has_time = || {
            self.plan.time.is_none_or(|time| self.started.elapsed() + began.elapsed().mul_f64(TRAINING_SHARE) < time)
        };
        let outcomes = rayon::broadcast(|_| {
            let mut engine = player::engine(&self.best);
            let mut random = Random::unpredictable();
            while locked(games_file).positions < positions && has_time() && !self.is_interrupted() {
                let game = game::training_game(&mut engine, recipe, random.next());
                let mut games_file = locked(games_file);
                games_file.append(&game)?;
                bar.set_position(games_file.positions);
            }
            Ok(())
        });
        bar.finish_and_clear();
        outcomes.into_iter().collect()
    }

    /// The newest games, with about so many positions.
    fn newest_games(&self, mut wanted: u64) -> Result<Vec<Span>, FileError> {
        // A file that cannot be read was named when the run was opened.
        let inventories = self.run.games_files()?.into_iter().rev().flat_map(|(_, path)| Inventory::of(&path));
        let is_wanted = |span: &Span| {
            let is_wanted = wanted > 0;
            wanted = wanted.saturating_sub(span.positions);
            is_wanted
        };
        Ok(inventories.flat_map(|inventory| inventory.spans.into_iter().rev()).take_while(is_wanted).collect())
    }

    fn train<S: Sample>(&self, recipe: &Recipe) -> Result<Option<(Network, f32)>, FileError> {
        let mut random = Random::unpredictable();
        let window =
            self.newest_games((recipe.window as u64 * POSITIONS_PER_FOUR_SAMPLES / 4).max(recipe.positions))?;
        let mut feed =
            Feed::<S>::new(self.best.game, window, Labelling::Games(recipe.blend), None, 1, feed::room(), &mut random)?;
        // A network knows more than a part-filled window can teach it again, so it is disturbed less.
        let fullness = (feed.samples as f32 / recipe.window as f32).min(1.0);
        let recipe = Recipe { rate: recipe.rate * fullness, ..*recipe };
        let mut model = Model::new(&self.best, recipe.shape, recipe.blend, &mut random);
        let schedule = recipe.schedule(feed.samples);
        let loss = descent::train(&mut model, &mut feed, schedule, &mut random, &|| self.is_interrupted())?;
        Ok(loss.map(|loss| (model.to_network(), loss)))
    }

    fn train_policy(&self, recipe: &Recipe) -> Result<Option<Policy>, FileError> {
        let policy = self.best.playing_policy();
        let games = self.newest_games(recipe.policy_window())?;
        policy_model::train(&policy, games, &mut Random::unpredictable(), &|| self.is_interrupted())
    }

    /// Plays a new network against the best so far. The games are kept, to be learned from too.
    fn check(
        &mut self,
        network: Arc<Network>,
        loss: f32,
        games_file: &Mutex<GamesFile>,
        recipe: &Recipe,
    ) -> Result<Option<Generation>, FileError> {
        let pairs = (recipe.positions / POSITIONS_PER_CHECK_PAIR).clamp(CHECK_PAIRS.0, CHECK_PAIRS.1) as u32;
        let games = gate::play_match([&network, &self.best], recipe, pairs, &|| self.is_interrupted(), &|game| {
            locked(games_file).append(game)
        })?;
        if self.is_interrupted() {
            return Ok(None);
        }
        let experience = network.experience;
        let width = network.shape().width;
        let promoted = gate::passes(games);
        network.save(&self.run.network_path(self.run.generation()))?;
        if promoted {
            self.best = network;
        }
        Ok(Some(Generation {
            experience,
            nodes: recipe.nodes,
            width,
            loss,
            games,
            promoted,
            core_hours: self.core_hours(),
        }))
    }

    fn against_hand_made(&self) -> Result<[u32; 3], FileError> {
        let hand_made = Arc::new(first_network(self.best.game, &mut Random::new(0)));
        let recipe = self.recipe(self.best.experience);
        gate::play_match([&self.best, &hand_made], &recipe, PAIRS_AGAINST_HAND_MADE, &|| self.is_interrupted(), &|_| {
            Ok(())
        })
    }
}
