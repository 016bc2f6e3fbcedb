//! One training of a chosen shape on chosen games, outside any run.

use super::descent;
use super::feed::{Feed, LARGEST_BUFFER_BYTES};
use super::first_network::random_network;
use super::model::Model;
use super::samples::chess::ChessSample;
use super::samples::sample::{Labelling, Sample};
use super::samples::variants::VariantSample;
use crate::eval::features::FeatureSet;
use crate::eval::nnue::{KingBuckets, Network, Shape};
use crate::files::{self, FileError, InFile};
use crate::learning::data::games_file::Scanner;
use crate::learning::data::inventory::{Inventory, Span};
use crate::learning::data::outside;
use crate::learning::recipe::{Blend, Recipe, Schedule};
use crate::oracle::Tablebases;
use crate::random::Random;
use crate::rules::Kind;
use std::collections::HashSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

/// The loss is measured on about this many of the held-out positions.
const MOST_HELD_OUT: u64 = 1_000_000;
const LONGEST_RUN: usize = 64;

/// A training that gives the same network whenever it is repeated, on any number of threads. What is left open follows
/// the first network, or else the recipe for one that has learned from so many positions.
#[derive(Default)]
pub struct TrainingJob {
    /// Games files, and folders of them.
    pub games: Vec<PathBuf>,
    /// The same, for measuring the loss. They are left out of `games`.
    pub held_out: Vec<PathBuf>,
    /// Where it starts. Without one it starts from nothing.
    pub first_network: Option<PathBuf>,
    /// Networks whose mean evaluations are the targets, in place of the games' scores.
    pub teachers: Vec<PathBuf>,
    /// Folders of Syzygy tables, separated as in `PATH`, which give the games' endings their true results.
    pub tablebases: Option<String>,
    /// The neurons of each side's accumulator.
    pub width: Option<usize>,
    /// The neurons of two hidden layers.
    pub layers: Option<[usize; 2]>,
    /// How many of the sets of hand-made features it sees: 1 for those of the sides, 2 for the tactical ones too.
    pub feature_sets: Option<usize>,
    /// 1 or 4.
    pub king_buckets: Option<usize>,
    /// How many samples to train on. Without a number, each once.
    pub samples: Option<u64>,
    /// How many positions of a game stay together in a batch. Longer runs are faster, and tell less.
    pub run_length: Option<usize>,
    /// How much of a target comes from later positions, from 0 to 1.
    pub look_ahead: Option<f32>,
    /// The learning rate at the start.
    pub rate: Option<f32>,
    /// The same at the end. A long training can go in parts, each from the last one's network and rate.
    pub final_rate: f32,
    /// It decides the first weights and the order of the samples.
    pub seed: u64,
    /// Zero means as many as the machine runs at once.
    pub threads: usize,
}

/// Some files of one game.
#[derive(Default)]
struct Games {
    kind: Option<Kind>,
    spans: Vec<Span>,
    paths: HashSet<PathBuf>,
}

impl Games {
    /// Leaves out the files of `others`.
    fn read(paths: &[PathBuf], others: &Self, say: &dyn Fn(&str)) -> Result<Self, FileError> {
        let mut games = Self { kind: others.kind, ..Self::default() };
        for path in outside::files_in(paths) {
            let path = path?;
            let full_name = path.canonicalize().in_file(&path)?;
            if others.paths.contains(&full_name) || !games.paths.insert(full_name) {
                continue;
            }
            let kind = Scanner::open(&path)?.0;
            if *games.kind.get_or_insert(kind) != kind {
                return Err(FileError::new(&path, outside::wrong_game(kind, games.kind.unwrap_or(kind))));
            }
            let Inventory { spans, damage } = Inventory::of(&path)?;
            damage.inspect(|damage| say(&format!("warning: {}", FileError::new(&path, damage))));
            games.spans.extend(spans);
        }
        Ok(games)
    }

    fn positions(&self) -> u64 {
        self.spans.iter().map(|span| span.positions).sum()
    }
}

impl TrainingJob {
    /// Writes the network to `path`, which must be new, and tells `say` of the losses and the speed.
    ///
    /// # Errors
    /// If a file cannot be read or written, or the engine could not run the shape.
    pub fn run(&self, path: &Path, say: &(dyn Fn(&str) + Sync)) -> Result<(), Box<dyn Error>> {
        self.check(path)?;
        let held_out = Games::read(&self.held_out, &Games::default(), say)?;
        let games = Games::read(&self.games, &held_out, say)?;
        let kind = games.kind.filter(|_| games.positions() > 0).ok_or("there are no games to train on")?;
        let load = |path: &PathBuf| Network::load_for(kind, path).map(Arc::new);
        let first = self.first_network.as_ref().map(load).transpose()?;
        let teachers: Vec<_> = self.teachers.iter().map(load).collect::<Result<_, _>>()?;
        let tables = self.tablebases.as_deref().map(|folders| Tablebases::open_for(kind, folders)).transpose()?;
        let experience =
            first.iter().chain(&teachers).map(|network| network.experience).fold(games.positions(), u64::max);
        let mut recipe = Recipe::at(kind, experience);
        // Only what the first network knows calls for short steps, however much its teachers or the games do.
        recipe.rate = Recipe::at(kind, first.as_ref().map_or(0, |network| network.experience)).rate;
        recipe.shape = self.shape(first.as_deref(), recipe.shape)?;
        recipe.blend.look_ahead = self.look_ahead.unwrap_or(recipe.blend.look_ahead);
        let labelling =
            if teachers.is_empty() { Labelling::Games(recipe.blend) } else { Labelling::Teachers(teachers.clone()) };
        let train = if kind == Kind::Chess { Self::train::<ChessSample> } else { Self::train::<VariantSample> };
        let pool = crate::search::search_threads(self.threads)?;
        let mut network =
            pool.install(|| train(self, first.as_deref(), &recipe, labelling, tables.clone(), [games, held_out], say))?;
        tables.iter().try_for_each(|tables| tables.check())?;
        network.experience = experience;
        if let Some(source) = first.into_iter().chain(teachers).next().or_else(|| Network::embedded_for(kind)) {
            (network.wdl, network.policy) = (source.wdl, source.policy.clone());
        }
        if files::replace_if_unchanged(path, b"", &network.to_bytes())? {
            return Ok(());
        }
        Err(FileError::new(path, "something else has written it meanwhile").into())
    }

    fn check(&self, path: &Path) -> Result<(), Box<dyn Error>> {
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            return Err(FileError::new(path, "it exists already, so choose another name").into());
        }
        if ![self.look_ahead, self.rate, Some(self.final_rate)]
            .iter()
            .flatten()
            .all(|share| (0.0..=1.0).contains(share))
        {
            return Err("the look-ahead and the rates lie between 0 and 1".into());
        }
        if self.run_length.is_some_and(|length| !length.is_power_of_two() || length > LONGEST_RUN) {
            return Err(format!("the length of a run is a power of two up to {LONGEST_RUN}").into());
        }
        Ok(files::check_writable(path)?)
    }

    fn shape(&self, first: Option<&Network>, usual: Shape) -> Result<Shape, String> {
        let base = first.map_or(usual, Network::shape);
        let feature_set = self.feature_sets.map_or(Some(&base.feature_set), |count| FeatureSet::ALL.get(count));
        let shape = Shape {
            game: base.game,
            width: self.width.unwrap_or(base.width),
            king_buckets: match self.king_buckets {
                None => base.king_buckets,
                Some(1) => KingBuckets::ONE,
                Some(4) => KingBuckets::FOUR,
                Some(_) => return Err("there are 1 or 4 king buckets".into()),
            },
            feature_set: *feature_set.ok_or("there are two sets of features")?,
            hidden: self.layers.or(base.hidden),
        };
        let has_shrunk = shape.width < base.width
            || shape.feature_set < base.feature_set
            || shape.king_buckets.count() < base.king_buckets.count();
        if first.is_some() && (has_shrunk || shape.hidden != base.hidden) {
            return Err(
                "a network can only grow, and keeps its layers: to pass its knowledge on, make it the teacher".into()
            );
        }
        shape.check().map(|()| shape)
    }

    fn train<S: Sample>(
        &self,
        first: Option<&Network>,
        recipe: &Recipe,
        labelling: Labelling,
        tables: Option<Arc<Tablebases>>,
        [games, held_out]: [Games; 2],
        say: &(dyn Fn(&str) + Sync),
    ) -> Result<Network, FileError> {
        let mut random = Random::new(self.seed);
        let Recipe { shape, blend, batch_size, .. } = *recipe;
        let mut model = match first {
            Some(network) => Model::new(network, shape, blend, &mut random),
            None => Model::new(&random_network(shape, &mut random), shape, blend, &mut random),
        };
        let started = Instant::now();
        let run_length = self.run_length.unwrap_or(1);
        // A buffer that followed the free memory would change the order of the samples.
        let mut feed =
            Feed::<S>::new(shape.game, games.spans, labelling, tables, run_length, LARGEST_BUFFER_BYTES, &mut random)?;
        let samples = self.samples.filter(|_| feed.samples > 0).map_or(feed.samples, |samples| samples as usize);
        let schedule = Schedule {
            samples,
            rates: [self.rate.unwrap_or(recipe.rate), self.final_rate],
            ..recipe.schedule(samples)
        };
        let loss = descent::train(&mut model, &mut feed, schedule, &mut random, &|| false)?.unwrap_or_default();
        let speed = samples as f64 / started.elapsed().as_secs_f64();
        say(&format!("Trained on {samples} samples, {speed:.0} a second. Loss at the end: {loss:.6}"));
        if let Some(loss) = held_out_loss::<S>(&mut model, &held_out, blend, batch_size)? {
            say(&format!("Held-out loss: {loss:.6}"));
        }
        Ok(model.to_network())
    }
}

/// Against the games' own targets, under teachers too.
fn held_out_loss<S: Sample>(
    model: &mut Model,
    games: &Games,
    blend: Blend,
    batch_size: usize,
) -> Result<Option<f64>, FileError> {
    let (mut sum, mut count) = (0.0, 0.0);
    for span in games.spans.iter().step_by(games.positions().div_ceil(MOST_HELD_OUT).max(1) as usize) {
        let samples = S::of_games(&span.games()?, model.shape.game, &Labelling::Games(blend)).in_file(&span.path)?;
        for batch in samples.chunks(batch_size) {
            sum += f64::from(model.loss(batch, LONGEST_RUN)) * batch.len() as f64;
            count += batch.len() as f64;
        }
    }
    Ok((count > 0.0).then(|| sum / count))
}
