//! Loading a set of tables, and probing it.

use super::layout;
use super::storage::Storage;
use crate::eval::score::Score;
use crate::files::{self, FileError, InFile};
use crate::rules::chess::Position;
use shakmaty::Chess;
use shakmaty_syzygy::{MaybeRounded, ProbeError, Syzygy, SyzygyError, Tablebase, Wdl};
use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

const TRUNCATED: &str = "the table is truncated";

pub(crate) struct Tablebases {
    tables: Tablebase<Chess>,
    pub(crate) file_count: usize,
    /// By table: why a probe failed, until that is reported.
    failures: Mutex<BTreeMap<String, Option<String>>>,
}

impl Tablebases {
    /// Loads every sound table in a list of folders, and names what it had to skip.
    pub(crate) fn open(folders: &str) -> (Self, Vec<FileError>) {
        let tables = Tablebase::with_filesystem(Arc::new(Storage::default()));
        let mut tablebases = Self { tables, file_count: 0, failures: Mutex::default() };
        let mut problems = Vec::new();
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            let files_before = tablebases.file_count;
            let problems_before = problems.len();
            match list(&folder) {
                Ok(paths) => problems.extend(paths.iter().filter_map(|path| tablebases.add(path).err())),
                Err(problem) => problems.push(problem),
            }
            if (tablebases.file_count, problems.len()) == (files_before, problems_before) {
                problems.push(FileError::new(&folder, "no Syzygy tables are in this folder"));
            }
        }
        (tablebases, problems)
    }

    fn add(&mut self, path: &Path) -> Result<(), FileError> {
        let is_its_kind =
            |kind: &shakmaty_syzygy::TableType| path.extension().is_some_and(|extension| extension == kind.ext);
        let Some(kind) = [Chess::TBW, Chess::TBZ].into_iter().find(is_its_kind) else { return Ok(()) };
        // A scratch set checks the name and the size, because a table cannot be taken out again.
        match Tablebase::<Chess>::with_filesystem(Arc::new(Storage::default())).add_file(path) {
            Err(error) if error.kind() == ErrorKind::InvalidInput => return Ok(()),
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                return Err(FileError::new(path, TRUNCATED));
            }
            other => other.in_file(path)?,
        }
        let mut file = files::open(path)?;
        let mut magic = [0; 4];
        file.read_exact(&mut magic).in_file(path)?;
        if magic != kind.magic {
            return Err(FileError::new(path, "not a Syzygy table"));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let length = file.metadata().in_file(path)?.len();
        if layout::full_length(file, &name, kind.ext == Chess::TBZ.ext).is_none_or(|full| length < full) {
            return Err(FileError::new(path, format!("{TRUNCATED} or damaged")));
        }
        self.tables.add_file(path).in_file(path)?;
        self.file_count += 1;
        Ok(())
    }

    pub(crate) fn most_pieces(&self) -> usize {
        self.tables.max_pieces()
    }

    /// Why probes have failed since the last call. No table is named twice.
    pub(crate) fn take_failures(&self) -> Vec<String> {
        self.failures.lock().unwrap_or_else(PoisonError::into_inner).values_mut().filter_map(Option::take).collect()
    }

    /// A table that is missing is no failure.
    fn note(&self, error: SyzygyError) {
        let SyzygyError::ProbeFailed { metric, material, error } = error else { return };
        let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
        failures.entry(format!("the {metric} table {material}")).or_insert_with_key(|table| match *error {
            ProbeError::Read { error } => Some(format!("{table} cannot be read: {}", files::cause_of(&error))),
            _ => Some(format!("{table} is damaged")),
        });
    }

    pub(super) fn wdl_after_zeroing(&self, position: &Position) -> Option<Wdl> {
        self.tables.probe_wdl_after_zeroing(&position.to_shakmaty()?).map_err(|error| self.note(error)).ok()
    }

    /// The plies to the next capture or pawn move under best play: negative if the mover loses, and 0 in a draw. Most
    /// tables count in whole moves, and then the truth may be one ply more.
    pub(super) fn distance_to_zeroing(&self, position: &Position) -> Option<MaybeRounded<i32>> {
        let distance = self.tables.probe_dtz(&position.to_shakmaty()?).map_err(|error| self.note(error)).ok()?;
        Some(distance.map(|distance| distance.0))
    }
}

/// Tablebases, and the terms on which one search uses them.
#[derive(Clone, Copy)]
pub(crate) struct Prober<'a> {
    pub(crate) tables: &'a Tablebases,
    pub(crate) most_pieces: usize,
    /// Whether a win that takes too long for the fifty-move rule is a draw.
    pub(crate) heeds_fifty_moves: bool,
}

impl<'a> Prober<'a> {
    /// With all the tables, under the fifty-move rule.
    pub(crate) fn of(tables: &'a Tablebases) -> Self {
        Self { tables, most_pieces: tables.most_pieces(), heeds_fifty_moves: true }
    }

    #[inline(always)]
    pub(crate) fn covers(self, position: &Position) -> bool {
        position.occupied().count() <= self.most_pieces
    }

    /// 1, 0 or -1 for the mover, given a half-move clock of zero.
    pub(crate) fn result_after_zeroing(self, position: &Position) -> Option<Score> {
        let wdl = self.tables.wdl_after_zeroing(position)? as Score;
        Some(if self.heeds_fifty_moves { wdl / 2 } else { wdl.signum() })
    }
}

fn list(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let mut paths: Vec<PathBuf> = folder.read_dir().in_file(folder)?.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::chess::Epd;
    use crate::rules::chess::tests::{fixture, shared};

    #[test]
    #[ignore = "needs ../shared"]
    fn the_reference_probes_agree() {
        let (tablebases, problems) = Tablebases::open(shared("data/syzygy").to_str().unwrap());
        assert!(problems.is_empty());
        let text = files::read_text(&shared("data/epd/syzygy-probes.epd")).unwrap();
        let records: Vec<_> = Epd::lines(&text).map(|(_, line)| Epd::parse(line)).collect();
        assert_eq!(records.len(), 200);
        for record in records {
            let (position, expected) = (record.fen.parse().unwrap(), |name| record.operand(name).unwrap().parse().ok());
            assert_eq!(tablebases.wdl_after_zeroing(&position).map(|wdl| wdl as i32), expected("wdl"), "{position}");
            assert_eq!(
                tablebases.distance_to_zeroing(&position).map(MaybeRounded::ignore_rounding),
                expected("dtz"),
                "{position}"
            );
        }
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn the_header_of_every_table_gives_its_length() {
        let paths = ["data/syzygy", "data/syzygy/5-man-wdl-only"].map(|folder| list(&shared(folder)).unwrap()).concat();
        for path in paths.iter().filter(|path| path.is_file()) {
            let (mut file, name) = (files::open(path).unwrap(), path.file_stem().unwrap().to_str().unwrap());
            file.read_exact(&mut [0; 4]).unwrap();
            let length = layout::full_length(file, name, path.extension().unwrap() == "rtbz");
            assert_eq!(length, Some(path.metadata().unwrap().len()), "{path:?}");
        }
    }

    #[test]
    fn damage_is_reported_once_and_never_crashes() {
        let (folder, whole) = (tempfile::tempdir().unwrap(), std::fs::read(fixture("syzygy/KRvK.rtbw")).unwrap());
        let (path, position) = (folder.path().join("KRvK.rtbw"), "8/8/8/3k4/8/8/8/KR6 b - -".parse().unwrap());
        let open = |bytes: &[u8]| {
            std::fs::write(&path, bytes).unwrap();
            Tablebases::open(folder.path().to_str().unwrap())
        };
        assert!(open(&whole[..whole.len() - 64]).1[0].to_string().contains("truncated"));
        for index in (4..whole.len()).step_by(3) {
            let mut bytes = whole.clone();
            bytes[index] ^= 0x55;
            open(&bytes).0.wdl_after_zeroing(&position);
        }
        let (tablebases, _) = open(&whole);
        std::fs::remove_file(&path).unwrap();
        let failures = [(); 2].map(|()| (tablebases.wdl_after_zeroing(&position), tablebases.take_failures()));
        let message = "the wdl table KRvK cannot be read: the path does not exist".to_string();
        assert_eq!(failures, [(None, vec![message]), (None, Vec::new())]);
    }
}
