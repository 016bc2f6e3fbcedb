//! Copying outside games into a run, each only once.
//!
//! A file is known by its first game. Its games go to `NNNN-<that game's fingerprint>-<part>.games`, but for those
//! that an earlier part holds. So a file counts once under any name, and one that has grown adds only what is new.

use super::folder::Run;
use crate::files::{self, FileError, InFile};
use crate::learning::data::games_file::{self, Scanner};
use crate::learning::data::outside;
use crate::learning::data::played_game::{PlayedGame, fingerprint};
use crate::learning::data::scored_pgn::PgnTerms;
use crate::rules::Kind;
use atomic_write_file::AtomicWriteFile;
use std::collections::{HashMap, HashSet};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

pub(super) struct Importer<'a> {
    run: &'a Run,
    kind: Kind,
    /// The run's files, by the fingerprint of the game with which their source began.
    parts: HashMap<u64, Vec<PathBuf>>,
    pub(super) new_games: u64,
    pub(super) known_games: u64,
}

/// The part that is being written.
struct Part {
    source: u64,
    path: PathBuf,
    draft: BufWriter<AtomicWriteFile>,
    seen: HashSet<u64>,
    new_games: u64,
}

impl<'a> Importer<'a> {
    pub(super) fn new(run: &'a Run, kind: Kind) -> Result<Self, FileError> {
        let mut parts = HashMap::<_, Vec<_>>::new();
        for (_, path) in run.games_files()? {
            let named =
                path.file_stem().and_then(|stem| u64::from_str_radix(stem.to_str()?.split('-').nth(1)?, 16).ok());
            let first = Scanner::open(&path).ok().and_then(|(_, mut scanner)| scanner.next().ok()?.map(fingerprint));
            for source in HashSet::<u64>::from_iter(named.into_iter().chain(first)) {
                parts.entry(source).or_default().push(path.clone());
            }
        }
        Ok(Self { run, kind, parts, new_games: 0, known_games: 0 })
    }

    /// Returns what was wrong with the file. An error is one in writing the run.
    pub(super) fn import(&mut self, path: &Path, terms: PgnTerms) -> Result<Option<FileError>, FileError> {
        let mut part = None;
        let mut failure = None;
        let problem = outside::read(path, terms, &mut |kind, game| {
            if kind != self.kind {
                return Err(outside::wrong_game(kind, self.kind));
            }
            self.add(&mut part, game).map_err(|error| failure.insert(error).to_string())
        });
        failure.map_or(Ok(()), Err)?;
        if let Some(Part { source, path, draft, new_games: new_games @ 1.., .. }) = part {
            draft.into_inner().map_err(|error| error.into_error()).and_then(AtomicWriteFile::commit).in_file(&path)?;
            self.parts.entry(source).or_default().push(path);
            self.new_games += new_games;
        }
        Ok(problem.err())
    }

    fn add(&mut self, part: &mut Option<Part>, game: &PlayedGame) -> Result<(), FileError> {
        let body = game.encode();
        let part = match part {
            Some(part) => part,
            None => part.insert(self.begin(fingerprint(&body))?),
        };
        if !part.seen.insert(fingerprint(&body)) {
            self.known_games += 1;
            return Ok(());
        }
        part.new_games += 1;
        part.draft.write_all(&games_file::frame(&body)).in_file(&part.path)
    }

    fn begin(&self, source: u64) -> Result<Part, FileError> {
        let mut seen = HashSet::new();
        for path in self.parts.get(&source).into_iter().flatten() {
            let Ok((_, mut scanner)) = Scanner::open(path) else { continue };
            while let Some(body) = scanner.next().in_file(path)? {
                seen.insert(fingerprint(body));
            }
        }
        let name =
            |part: u32| self.run.folder().join(format!("{:04}-{source:016x}-{part}.games", self.run.generation()));
        let path = (1..).map(name).find(|path| !path.exists()).unwrap_or_default();
        let mut draft = BufWriter::new(files::draft(&path)?);
        draft.write_all(&games_file::header(self.kind)).in_file(&path)?;
        Ok(Part { source, path, draft, seen, new_games: 0 })
    }
}
