//! Syzygy endgame tablebases.

use crate::chess::{FIFTY_MOVES, Game, Move, Position};
use crate::files::{self, FileError, InFile};
use crate::runtime::score::{DRAW, Score, TABLEBASE_WIN};
use shakmaty::Chess;
use shakmaty_syzygy::{Dtz, Syzygy, Tablebase, Wdl};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

/// While a win is this few plies from resetting the clock, counted from the last reset, the search may choose freely.
const UNHURRIED_PLIES: i32 = 40;

pub(crate) struct Tablebases {
    tables: Tablebase<Chess>,
    pub(crate) file_count: usize,
}

impl Tablebases {
    /// Loads every sound table in a list of folders, and names what it had to skip.
    pub(crate) fn open(folders: &str) -> (Self, Vec<FileError>) {
        let (mut tablebases, mut problems) = (Self { tables: Tablebase::new(), file_count: 0 }, Vec::new());
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            let (files_before, problems_before) = (tablebases.file_count, problems.len());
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
        match Tablebase::<Chess>::new().add_file(path) {
            Err(error) if error.kind() == ErrorKind::InvalidInput => return Ok(()),
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                return Err(FileError::new(path, "the table is truncated"));
            }
            other => other.in_file(path)?,
        }
        let mut magic = [0; 4];
        files::open(path)?.read_exact(&mut magic).in_file(path)?;
        if magic != kind.magic {
            return Err(FileError::new(path, "not a Syzygy table"));
        }
        self.tables.add_file(path).in_file(path)?;
        self.file_count += 1;
        Ok(())
    }

    pub(crate) fn most_men(&self) -> usize {
        self.tables.max_pieces()
    }

    fn wdl_after_zeroing(&self, position: &Position) -> Option<Wdl> {
        self.tables.probe_wdl_after_zeroing(&position.to_shakmaty()?).ok()
    }

    /// The plies to the next capture or pawn move under best play: negative if the mover loses, and 0 in a draw.
    fn distance_to_zeroing(&self, position: &Position) -> Option<i32> {
        Some(self.tables.probe_dtz(&position.to_shakmaty()?).ok()?.ignore_rounding().0)
    }

    /// 1, 0 or -1 for the mover, given a half-move clock of zero.
    pub(crate) fn result_after_zeroing(&self, position: &Position) -> Option<Score> {
        self.wdl_after_zeroing(position).map(|wdl| wdl as Score / 2)
    }

    /// Ranks moves by distance to zeroing, or by result alone where those tables are missing.
    pub(crate) fn rank(&self, game: &Game, moves: &[Move]) -> Option<Ranking> {
        let rank_all = |by_distance: bool| {
            let mut ranked: Vec<_> =
                moves.iter().map(|&mv| self.rank_move(game, mv, by_distance)).collect::<Option<_>>()?;
            ranked.sort_by_key(|ranked| -ranked.rank);
            Some(Ranking { ranked, ensures_progress: by_distance })
        };
        rank_all(true).or_else(|| rank_all(false))
    }

    fn rank_move(&self, game: &Game, mv: Move, by_distance: bool) -> Option<Ranked> {
        let mut after = game.branch();
        after.push(mv);
        let (distance, clock) = match after.ending() {
            Some(ending) => (i32::from(ending.winner.is_some()), 0),
            None if after.position().halfmove_clock() == 0 || !by_distance => {
                (Dtz::before_zeroing(-self.wdl_after_zeroing(after.position())?).0, 0)
            }
            None => {
                let distance = -self.distance_to_zeroing(after.position())?;
                (distance + distance.signum(), i32::from(game.position().halfmove_clock()))
            }
        };
        let plies = distance.abs() + clock;
        let is_in_time = plies <= i32::from(FIFTY_MOVES);
        // After a repetition the search has shown that it is lost for ideas, and only the fastest win will do.
        let is_unhurried = plies <= UNHURRIED_PLIES && !game.has_repeated();
        let urgency = if is_unhurried { 0 } else { plies };
        let rank = distance.signum() * if is_in_time { 2000 - urgency } else { 1000 - plies.min(999) };
        let score = if is_in_time { distance.signum() * (TABLEBASE_WIN - distance.abs()) } else { DRAW };
        Some(Ranked { mv, rank, score })
    }
}

struct Ranked {
    mv: Move,
    rank: i32,
    score: Score,
}

/// Root moves, best first.
pub(crate) struct Ranking {
    ranked: Vec<Ranked>,
    /// Whether playing any best move, time after time, must win a won ending.
    pub(crate) ensures_progress: bool,
}

impl Ranking {
    /// The best `count` moves, and all that are as good as the last of them.
    pub(crate) fn best_moves(&self, count: usize) -> Vec<Move> {
        let lowest = self.ranked[count - 1].rank;
        self.ranked.iter().take_while(|ranked| ranked.rank >= lowest).map(|ranked| ranked.mv).collect()
    }

    pub(crate) fn scores(&self) -> Vec<(Move, Score)> {
        self.ranked.iter().map(|ranked| (ranked.mv, ranked.score)).collect()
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
    use crate::chess::epd;
    use crate::chess::tests::shared;

    #[test]
    #[ignore = "needs ../shared"]
    fn the_reference_probes_agree() {
        let (tablebases, problems) = Tablebases::open(shared("data/syzygy").to_str().unwrap());
        assert!(problems.is_empty());
        let text = files::read_text(&shared("data/epd/syzygy-probes.epd")).unwrap();
        let records: Vec<_> = epd::lines(&text).map(|(_, line)| epd::Record::parse(line)).collect();
        assert_eq!(records.len(), 200);
        for record in records {
            let (position, expected) = (record.fen.parse().unwrap(), |name| record.operand(name).unwrap().parse().ok());
            assert_eq!(tablebases.wdl_after_zeroing(&position).map(|wdl| wdl as i32), expected("wdl"), "{position}");
            assert_eq!(tablebases.distance_to_zeroing(&position), expected("dtz"), "{position}");
        }
    }
}
