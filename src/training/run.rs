//! A run folder: the games and network of each generation, and the record of them all.

use super::generation::Generation;
use super::plot;
use crate::files::{self, FileError, InFile};
use crate::nnue::Network;
use serde::{Deserialize, Serialize};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

const MAGIC: &str = "scacchia-run";
const VERSION: u32 = 1;
const RECORD: &str = "record.json";
const LOCK: &str = "lock";

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    magic: String,
    version: u32,
    pub(super) core_hours: f64,
    pub(super) generations: Vec<Generation>,
}

pub(super) struct Run {
    folder: PathBuf,
    pub(super) record: Record,
    /// Held so that two learners cannot share the folder. The system releases it however the process ends.
    _lock: File,
}

impl Run {
    pub(super) fn exists(folder: &Path) -> bool {
        folder.join(RECORD).exists()
    }

    /// Starts a run from `first`, in a folder that holds nothing else.
    pub(super) fn create(folder: &Path, first: &Network) -> Result<Self, FileError> {
        fs::create_dir_all(folder).in_file(folder)?;
        let is_ours = |name: &str| {
            [LOCK, RECORD, "0000.nnue", "best.nnue", "progress.svg"].contains(&name.trim_end_matches(".part"))
        };
        let names: Vec<String> = folder
            .read_dir()
            .in_file(folder)?
            .flatten()
            .map(|entry| entry.file_name().to_string_lossy().into())
            .collect();
        // Our own names beside a lock are a start that was cut short.
        let is_false_start = names.iter().any(|name| name == LOCK) && names.iter().all(|name| is_ours(name));
        if !(names.is_empty() || is_false_start) {
            return Err(FileError::new(folder, "the folder is not empty, and holds no run"));
        }
        let record = Record { magic: MAGIC.into(), version: VERSION, core_hours: 0.0, generations: Vec::new() };
        let run = Self { folder: folder.into(), record, _lock: lock(folder)? };
        first.save(&run.network_path(0))?;
        run.save()?;
        Ok(run)
    }

    pub(super) fn open(folder: &Path) -> Result<Self, FileError> {
        let (lock, path) = (lock(folder)?, folder.join(RECORD));
        let json: serde_json::Value = serde_json::from_str(&files::read_text(&path)?).in_file(&path)?;
        if json["magic"] != MAGIC {
            return Err(FileError::new(&path, "not the record of a Scacchia run"));
        }
        if json["version"] != VERSION {
            return Err(FileError::new(&path, format!("format version {} needs a newer Scacchia", json["version"])));
        }
        Ok(Self { folder: folder.into(), record: serde_json::from_value(json).in_file(&path)?, _lock: lock })
    }

    /// The number of the generation that is being played, from 1.
    pub(super) fn generation(&self) -> usize {
        self.record.generations.len() + 1
    }

    pub(super) fn games_path(&self, generation: usize) -> PathBuf {
        self.folder.join(format!("{generation:04}.games"))
    }

    pub(super) fn network_path(&self, generation: usize) -> PathBuf {
        self.folder.join(format!("{generation:04}.nnue"))
    }

    pub(super) fn best_copy_path(&self) -> PathBuf {
        self.folder.join("best.nnue")
    }

    pub(super) fn best_network(&self) -> Result<Network, FileError> {
        let best = self.record.generations.iter().rposition(|generation| generation.promoted);
        Network::load(&self.network_path(best.map_or(0, |index| index + 1)))
    }

    /// Writes the record, which is what makes a generation count, and then what follows from it.
    pub(super) fn save(&self) -> Result<(), FileError> {
        let path = self.folder.join(RECORD);
        files::replace(&path, &serde_json::to_vec_pretty(&self.record).in_file(&path)?)?;
        self.best_network()?.save(&self.best_copy_path())?;
        files::replace(&self.folder.join("progress.svg"), plot::draw(&self.record.generations).as_bytes())
    }
}

fn lock(folder: &Path) -> Result<File, FileError> {
    let path = folder.join(LOCK);
    let file = File::create(&path).in_file(&path)?;
    // A learner that was just killed takes a moment to let go.
    for _ in 0..20 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(std::time::Duration::from_millis(100)),
            // A file system without locks is no reason not to learn.
            Ok(()) | Err(TryLockError::Error(_)) => return Ok(file),
        }
    }
    Err(FileError::new(folder, "another `learn` is using this folder"))
}
