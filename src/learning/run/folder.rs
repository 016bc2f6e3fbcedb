//! A run folder: the games and network of each generation, and the record of them all.

use super::generation::Generation;
use crate::eval::nnue::Network;
use crate::files::{self, FileError, InFile};
use crate::learning::data::inventory::Inventory;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const MAGIC: &str = "scacchia-run";
const VERSION: u32 = 1;
const MANIFEST: &str = "record.json";
const LOCK: &str = "lock";

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    magic: String,
    version: u32,
    pub(super) core_hours: f64,
    pub(super) generations: Vec<Generation>,
}

pub(super) struct Run {
    folder: PathBuf,
    pub(super) manifest: Manifest,
    /// Held so that two learners cannot share the folder. The system releases it however the process ends.
    _lock: File,
}

impl Run {
    pub(super) fn exists(folder: &Path) -> bool {
        folder.join(MANIFEST).exists()
    }

    /// Starts a run from `first`, in a folder that holds nothing else.
    pub(super) fn create(folder: &Path, first: &Network) -> Result<Self, FileError> {
        fs::create_dir_all(folder).in_file(folder)?;
        // A start that was cut short leaves no more than the lock, and a first network that is this one or untrained.
        let is_worthless = |entry: fs::DirEntry| match entry.file_name().to_str() {
            Some(LOCK) => true,
            Some("0000.nnue") => {
                Network::load(&entry.path()).is_ok_and(|old| old.experience == 0 || old.to_bytes() == first.to_bytes())
            }
            name => name.is_some_and(|name| name.starts_with(".0000.nnue.") || name.starts_with(".record.json.")),
        };
        if !folder.read_dir().in_file(folder)?.all(|entry| entry.is_ok_and(is_worthless)) {
            let cause = format!(
                "the folder is not empty, and holds no run: it has no {MANIFEST}. To go on from a network in it, give that as --from with a new --dir"
            );
            return Err(FileError::new(folder, cause));
        }
        let manifest = Manifest { magic: MAGIC.into(), version: VERSION, core_hours: 0.0, generations: Vec::new() };
        let run = Self { folder: folder.into(), manifest, _lock: lock(folder)? };
        first.save(&run.network_path(0))?;
        run.save()?;
        Ok(run)
    }

    pub(super) fn open(folder: &Path) -> Result<Self, FileError> {
        let lock = lock(folder)?;
        let path = folder.join(MANIFEST);
        let json: serde_json::Value = serde_json::from_str(&files::read_text(&path)?).in_file(&path)?;
        if json["magic"] != MAGIC {
            return Err(FileError::new(&path, "not the record of a Scacchia run"));
        }
        if json["version"] != VERSION {
            return Err(FileError::new(&path, format!("format version {} needs a newer Scacchia", json["version"])));
        }
        Ok(Self { folder: folder.into(), manifest: serde_json::from_value(json).in_file(&path)?, _lock: lock })
    }

    /// The number of the generation that is being played, from 1.
    pub(super) fn generation(&self) -> usize {
        self.manifest.generations.len() + 1
    }

    pub(super) fn games_path(&self, generation: usize) -> PathBuf {
        self.folder.join(format!("{generation:04}.games"))
    }

    /// Every games file with its generation, oldest first. Outside games lie in files named `NNNN-....games`.
    pub(super) fn games_files(&self) -> Result<Vec<(usize, PathBuf)>, FileError> {
        let mut found = Vec::new();
        for entry in self.folder.read_dir().in_file(&self.folder)? {
            let path = entry.in_file(&self.folder)?.path();
            let stem = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".games"));
            found.extend(
                stem.and_then(|stem| stem.split('-').next()?.parse().ok()).map(|generation| (generation, path.clone())),
            );
        }
        found.retain(|&(generation, _)| (1..=self.generation()).contains(&generation));
        found.sort();
        Ok(found)
    }

    /// Reads every games file, and returns what is wrong with any. Old ones may have been deleted to save space.
    pub(super) fn audit(&self) -> Result<Vec<FileError>, FileError> {
        let mut problems = Vec::new();
        let mut experience = Network::load(&self.network_path(0)).ok().map(|first| first.experience);
        let files = self.games_files()?;
        for generation in 1..=self.generation() {
            let known_problems = problems.len();
            let mut found = None;
            for (_, path) in files.iter().filter(|file| file.0 == generation) {
                match Inventory::of(path) {
                    Ok(inventory) => {
                        found = Some((path, found.map_or(0, |(_, positions)| positions) + inventory.positions()));
                        problems.extend(inventory.damage.map(|damage| FileError::new(path, damage)));
                    }
                    Err(problem) => problems.push(problem),
                }
            }
            let Some(finished) = self.manifest.generations.get(generation - 1) else { break };
            let played =
                experience.replace(finished.experience).map_or(0, |before| finished.experience.saturating_sub(before));
            if let Some((path, left)) = found.filter(|&(_, left)| left < played && problems.len() == known_problems) {
                problems.push(FileError::new(
                    path,
                    format!("it was cut short: {left} of the generation's {played} positions are left"),
                ));
            }
        }
        Ok(problems)
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn network_path(&self, generation: usize) -> PathBuf {
        self.folder.join(format!("{generation:04}.nnue"))
    }

    pub(super) fn best_copy_path(&self) -> PathBuf {
        self.folder.join("best.nnue")
    }

    pub(super) fn best_network(&self) -> Result<Network, FileError> {
        let best = self.manifest.generations.iter().rposition(|generation| generation.promoted);
        Network::load(&self.network_path(best.map_or(0, |index| index + 1)))
    }

    /// Moves `best.nnue` aside if it is none of the run's networks, as after `fit-wdl`, and returns where to.
    pub(super) fn spare_foreign_best(&self) -> Result<Option<PathBuf>, FileError> {
        let path = self.best_copy_path();
        let Ok(best) = Network::load(&path).map(|network| network.to_bytes()) else { return Ok(None) };
        let is_copy_of =
            |generation| Network::load(&self.network_path(generation)).is_ok_and(|own| own.to_bytes() == best);
        if (0..self.generation()).rev().any(is_copy_of) {
            return Ok(None);
        }
        let aside = self.folder.join(format!("kept-{:08x}.nnue", crc32fast::hash(&best[..best.len() - 4])));
        fs::rename(&path, &aside).in_file(&path).map(|()| Some(aside))
    }

    /// Writes the record, which is what makes a generation count, and then what follows from it.
    pub(super) fn save(&self) -> Result<(), FileError> {
        let path = self.folder.join(MANIFEST);
        files::replace(&path, &serde_json::to_vec_pretty(&self.manifest).in_file(&path)?)?;
        self.best_network()?.save(&self.best_copy_path())
    }
}

fn lock(folder: &Path) -> Result<File, FileError> {
    files::open_alone(&folder.join(LOCK))?.ok_or_else(|| FileError::new(folder, "another `learn` is using this folder"))
}
