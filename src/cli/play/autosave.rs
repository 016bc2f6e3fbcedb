//! The file in which games are kept as they are played. Only the current game's part of it is ever rewritten.

use super::game::ENGINE_NAME;
use crate::terminal::say;
use scacchia::files::{self, FileError, InFile};
use scacchia::{Color, PgnReader, Record};
use std::collections::HashMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

const EXISTS: &str = "it exists already, so choose another name";
/// A longer file is no evening's games, and is not written to.
const LONGEST_FILE: u64 = 1 << 20;

#[derive(Default)]
pub(super) struct Autosave {
    /// Chosen when there is first something to keep.
    path: Option<PathBuf>,
    /// What stands before the current game and after it: other games, and the user's notes.
    before: String,
    after: String,
    /// What the file held when it was last read or written. If it holds anything else, it is no longer ours.
    known: Vec<u8>,
    /// The same for the copies of this game.
    copies: HashMap<PathBuf, Vec<u8>>,
    /// Whether the last attempt to keep the game worked. A failure is told once.
    is_kept: Option<bool>,
}

impl Autosave {
    /// Returns the game to carry on with too, if one is asked for.
    pub(super) fn open(
        save: Option<&Path>,
        resume: Option<Option<&Path>>,
    ) -> Result<(Self, Option<Record>), Box<dyn Error>> {
        let resumed = resume.map(|path| path.map_or_else(newest_game, |path| Ok(path.into()))).transpose()?;
        let (autosave, record) = resumed.map(|path| Self::resume(&path)).transpose()?.unzip();
        let mut autosave: Self = autosave.unwrap_or_default();
        if let Some(path) = save.filter(|&path| autosave.path.as_deref() != Some(path)) {
            if path.exists() {
                return Err(FileError::new(path, EXISTS).into());
            }
            files::check_writable(path)?;
            autosave = Self { path: Some(path.into()), ..Self::default() };
        }
        Ok((autosave, record))
    }

    /// Only an unfinished game against the engine goes on in its own file, and only if that is UTF-8.
    fn resume(path: &Path) -> Result<(Self, Record), FileError> {
        let is_short = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LONGEST_FILE);
        let text = is_short.then(|| fs::read_to_string(path).ok()).flatten();
        let mut reader = PgnReader::new(files::open_stream(path)?);
        let mut last = None;
        let mut is_ours = true;
        while let Some(record) = reader.next() {
            let has_engine = |record: &Record| Color::BOTH.map(|side| record.player(side)).contains(&ENGINE_NAME);
            let has_own_lines = last.as_ref().is_none_or(|&(_, _, last_line)| last_line < *reader.lines().start());
            is_ours &= record.as_ref().is_ok_and(has_engine) && has_own_lines;
            last = Some((record, *reader.lines().start(), *reader.lines().end()));
        }
        crate::cli::tell_encoding(path, reader.legacy_encoding(), "save it as UTF-8");
        let (record, first_line, last_line) = last.ok_or_else(|| FileError::new(path, "there are no games"))?;
        let record = record.in_file(path)?;
        let Some(text) = text.filter(|_| is_ours && record.result() == "*" && files::check_writable(path).is_ok())
        else {
            return Ok((Self::default(), record));
        };
        let mut autosave = Self { path: Some(path.into()), ..Self::default() };
        for (number, line) in (1..).zip(text.replace("\r\n", "\n").split_inclusive(['\n', '\r'])) {
            if number < first_line || (number <= last_line && line.trim_start().starts_with('%')) {
                autosave.before += line;
            } else if number > last_line {
                autosave.after += line;
            }
        }
        autosave.known = text.into();
        Ok((autosave, record))
    }

    pub(super) fn turn_page(&mut self, finished: &Record) {
        self.before = format!("{}\n\n", self.contents(finished).trim_end());
        self.after.clear();
    }

    fn contents(&self, record: &Record) -> String {
        format!("{}{record}{}", self.before, self.after)
    }

    pub(super) fn keep(&mut self, record: &Record) {
        let outcome = self.write(record);
        match (self.is_kept.replace(outcome.is_ok()), outcome, &self.path) {
            (None, Ok(()), Some(path)) => say(format!("The game is kept in {}", path.display())),
            (None | Some(true), Err(cause), _) => say(format!("The game is not being kept, so use save FILE: {cause}")),
            _ => {}
        }
    }

    fn write(&mut self, record: &Record) -> Result<(), Box<dyn Error>> {
        loop {
            let contents = self.contents(record);
            let path = self.path.take().map_or_else(new_path, Ok)?;
            let path = self.path.insert(path);
            if files::replace_if_unchanged(path, &self.known, contents.as_bytes())? {
                self.known = contents.into();
                return Ok(());
            }
            say(format!("Something else has written to {}, so that is left as it is.", path.display()));
            *self = Self {
                before: std::mem::take(&mut self.before),
                copies: std::mem::take(&mut self.copies),
                ..Self::default()
            };
        }
    }

    /// The file that holds the game.
    pub(super) fn path(&self) -> Option<&Path> {
        self.path.as_deref().filter(|_| self.is_kept == Some(true))
    }

    pub(super) fn save_as(&mut self, path: &Path, record: &Record) -> Result<(), FileError> {
        let is_own = self.path.as_deref() == Some(path);
        let contents = if is_own { self.contents(record) } else { record.to_string() };
        let known = if is_own { &mut self.known } else { self.copies.entry(path.into()).or_default() };
        if !files::replace_if_unchanged(path, known, contents.as_bytes())? {
            return Err(FileError::new(path, EXISTS));
        }
        *known = contents.into();
        Ok(())
    }

    /// Lets the next game have files of its own.
    pub(super) fn forget_copies(&mut self) {
        self.copies.clear();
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
    let name = format!("{}-{}", chrono::Local::now().format("%Y-%m-%d-%H%M%S"), std::process::id());
    let path = |copy: usize| folder.join(format!("{name}{}.pgn", "+".repeat(copy)));
    Ok((0..).map(path).find(|path| !path.exists()).unwrap_or_default())
}

pub(in crate::cli) fn newest_game() -> Result<PathBuf, Box<dyn Error>> {
    let folder = folder()?;
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let games = paths.filter(|path| path.extension().is_some_and(|extension| extension == "pgn"));
    let newest = games.max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok());
    Ok(newest.ok_or_else(|| FileError::new(&folder, "no game has been kept here yet"))?)
}
