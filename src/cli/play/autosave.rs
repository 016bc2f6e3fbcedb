//! The file in which games are kept as they are played.

use super::game::ENGINE_NAME;
use crate::files::{self, FileError, InFile};
use crate::record::{PgnReader, Record};
use crate::rules::chess::Color;
use crate::terminal::say;
use std::error::Error;
use std::path::{Path, PathBuf};

const EXISTS: &str = "it exists already, so choose another name";
/// A longer file is no evening's games, and is not written to.
const MOST_EARLIER_BYTES: usize = 1 << 20;

pub(super) struct Autosave {
    /// Chosen when there is first something to keep.
    path: Option<PathBuf>,
    /// The games before the current one.
    earlier: String,
    /// The files that may be saved over.
    own_files: Vec<PathBuf>,
    /// Whether the last attempt to keep the game worked. A failure is told once.
    is_kept: Option<bool>,
}

impl Autosave {
    /// Returns the game to carry on with too, if one is asked for.
    pub(super) fn open(
        save: Option<&Path>,
        resume: Option<Option<&Path>>,
    ) -> Result<(Self, Option<Record>), Box<dyn Error>> {
        let mut autosave = Self { path: None, earlier: String::new(), own_files: Vec::new(), is_kept: None };
        let resumed = resume.map(|path| path.map_or_else(newest_game, |path| Ok(path.into()))).transpose()?;
        let record = resumed.map(|path| autosave.resume(&path)).transpose()?;
        if let Some(path) = save.filter(|&path| autosave.path.as_deref() != Some(path)) {
            if path.exists() {
                return Err(FileError::new(path, EXISTS).into());
            }
            files::draft(path)?;
            autosave.path = Some(path.into());
            autosave.earlier = String::new();
        }
        Ok((autosave, record))
    }

    /// Only an unfinished game against the engine goes on in its own file.
    fn resume(&mut self, path: &Path) -> Result<Record, FileError> {
        let mut last = None;
        let mut is_ours = true;
        for record in PgnReader::new(files::open(path)?) {
            is_ours &= self.earlier.len() < MOST_EARLIER_BYTES
                && record
                    .as_ref()
                    .is_ok_and(|record| Color::BOTH.map(|side| record.player(side)).contains(&ENGINE_NAME));
            if let Some(Ok(earlier)) = last.replace(record).filter(|_| is_ours) {
                self.turn_page(&earlier);
            }
        }
        let record = last.ok_or_else(|| FileError::new(path, "there are no games"))?.in_file(path)?;
        if is_ours && record.result() == "*" {
            self.path = Some(path.into());
        } else {
            self.earlier.clear();
        }
        Ok(record)
    }

    pub(super) fn turn_page(&mut self, finished: &Record) {
        self.earlier += &format!("{finished}\n");
    }

    pub(super) fn keep(&mut self, record: &Record) {
        let mut write = || -> Result<(), Box<dyn Error>> {
            let path = self.path.take().map_or_else(new_path, Ok)?;
            Ok(files::replace(self.path.insert(path), format!("{}{record}", self.earlier).as_bytes())?)
        };
        let outcome = write();
        match (self.is_kept.replace(outcome.is_ok()), outcome, &self.path) {
            (None, Ok(()), Some(path)) => say(format!("The game is kept in {}", path.display())),
            (None | Some(true), Err(cause), _) => say(format!("The game is not being kept, so use save FILE: {cause}")),
            _ => {}
        }
    }

    /// The file that holds the game.
    pub(super) fn path(&self) -> Option<&Path> {
        self.path.as_deref().filter(|_| self.is_kept == Some(true))
    }

    pub(super) fn save_as(&mut self, path: &Path, record: &Record) -> Result<(), FileError> {
        if self.path.as_deref() == Some(path) {
            return files::replace(path, format!("{}{record}", self.earlier).as_bytes());
        }
        if path.exists() && !self.own_files.iter().any(|own| own == path) {
            return Err(FileError::new(path, EXISTS));
        }
        files::replace(path, record.to_string().as_bytes()).inspect(|()| self.own_files.push(path.into()))
    }

    /// Lets the next game have files of its own.
    pub(super) fn forget_copies(&mut self) {
        self.own_files.clear();
    }
}

fn folder() -> Result<PathBuf, &'static str> {
    let chosen = std::env::var_os("SCACCHIA_GAMES").map(PathBuf::from);
    chosen
        .or_else(|| Some(dirs::data_dir()?.join("scacchia")))
        .ok_or("there is no folder for user data: set SCACCHIA_GAMES")
}

fn new_path() -> Result<PathBuf, Box<dyn Error>> {
    let folder = folder()?;
    std::fs::create_dir_all(&folder).in_file(&folder)?;
    Ok(folder.join(format!("{}-{}.pgn", chrono::Local::now().format("%Y-%m-%d-%H%M%S"), std::process::id())))
}

fn newest_game() -> Result<PathBuf, Box<dyn Error>> {
    let folder = folder()?;
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let games = paths.filter(|path| path.extension().is_some_and(|extension| extension == "pgn"));
    let newest = games.max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok());
    Ok(newest.ok_or_else(|| FileError::new(&folder, "no game has been kept here yet"))?)
}
