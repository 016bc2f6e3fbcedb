//! Games from outside a run: games files, and PGN with scores as fastchess writes it and OpenBench returns it.

use super::games_file::{FORMAT, Scanner};
use super::played_game::PlayedGame;
use super::scored_pgn::{self, PgnTerms};
use crate::files::{self, FileError, InFile};
use crate::record::PgnReader;
use crate::rules::Kind;
use bzip2::read::MultiBzDecoder;
use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 4] = ["games", "pgn", "bz2", "tar"];

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(OsStr::new(extension)))
}

/// The files that these paths name. A folder stands for the games in it, at any depth.
pub fn files_in(paths: &[PathBuf]) -> Vec<Result<PathBuf, FileError>> {
    let expand = |path: &PathBuf| {
        let found = if path.is_dir() { files::files_in(path, &EXTENSIONS) } else { vec![Ok(path.clone())] };
        if found.is_empty() { vec![Err(FileError::new(path, "the folder has no games files or PGN"))] } else { found }
    };
    paths.iter().flat_map(expand).collect()
}

/// Takes a sound game, or stops the reading with a cause.
pub(super) type Visitor<'a> = &'a mut dyn FnMut(Kind, &PlayedGame) -> Result<(), String>;

/// Shows `visit` every sound game of a file. The error says what was left out.
pub(crate) fn read(path: &Path, terms: PgnTerms, visit: Visitor) -> Result<(), FileError> {
    let mut reading = Reading { terms, visit, good: 0, bad: 0, first_fault: None };
    let file = BufReader::new(files::open_stream(path)?);
    if has_extension(path, "tar") { reading.archive(file) } else { reading.member(path, file) }.in_file(path)?;
    match (reading.good, reading.bad, reading.first_fault) {
        (0, _, None) => Err(FileError::new(path, "there are no games")),
        (_, _, None) => Ok(()),
        (0, _, Some(fault)) => Err(FileError::new(path, format!("it has no usable game: {fault}"))),
        (good, 0, Some(fault)) => Err(FileError::new(path, format!("{fault}; its {good} whole games are used"))),
        (good, bad, Some(fault)) => {
            Err(FileError::new(path, format!("{fault}; {good} games are used, and {bad} left out")))
        }
    }
}

struct Reading<'a> {
    terms: PgnTerms,
    visit: Visitor<'a>,
    good: u64,
    bad: u64,
    first_fault: Option<String>,
}

impl Reading<'_> {
    fn archive(&mut self, source: impl Read) -> Result<(), String> {
        let unreadable = |_| "it is truncated, or not a tar archive".to_string();
        for entry in tar::Archive::new(source).entries().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            if entry.header().entry_type().is_file() {
                let name = entry.path().map_err(unreadable)?.into_owned();
                self.member(&name, BufReader::new(entry))?;
            }
        }
        Ok(())
    }

    fn member(&mut self, name: &Path, mut source: impl BufRead) -> Result<(), String> {
        if has_extension(name, "bz2") {
            self.pgn(&mut MultiBzDecoder::new(source))
        } else if has_extension(name, "games") || source.fill_buf().is_ok_and(|start| start.starts_with(&FORMAT.magic))
        {
            self.games_file(&mut source)
        } else {
            self.pgn(&mut source)
        }
    }

    fn games_file(&mut self, source: &mut dyn Read) -> Result<(), String> {
        let (kind, mut scanner) = Scanner::after_header(source)?;
        while let Some(body) = scanner.next().map_err(|error| files::cause_of(&error))? {
            self.take(kind, PlayedGame::decode(body).and_then(|game| game.check(kind).map(|()| game)))?;
        }
        self.first_fault = self.first_fault.take().or(scanner.damage());
        Ok(())
    }

    fn pgn(&mut self, source: &mut dyn Read) -> Result<(), String> {
        let mut reader = PgnReader::new(source);
        while let Some(record) = reader.next() {
            let game =
                record.and_then(|record| scored_pgn::game_of(&record, self.terms).map_err(|cause| reader.error(cause)));
            // A game can be over before its first search.
            if !game.as_ref().is_ok_and(|game| game.moves.is_empty()) {
                self.take(Kind::Chess, game.map_err(|error| error.to_string()))?;
            }
        }
        Ok(())
    }

    fn take(&mut self, kind: Kind, game: Result<PlayedGame, String>) -> Result<(), String> {
        match game {
            Ok(game) => (self.visit)(kind, &game).map(|()| self.good += 1),
            Err(fault) => {
                self.bad += 1;
                self.first_fault.get_or_insert(fault);
                Ok(())
            }
        }
    }
}

pub(crate) fn wrong_game(found: Kind, wanted: Kind) -> String {
    format!("it holds games of {}, not {}", found.name(), wanted.name())
}
