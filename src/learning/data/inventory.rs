//! What a games file holds, and where.

use super::games_file::Scanner;
use super::played_game::PlayedGame;
use crate::files::{self, FileError, InFile};
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

const SPAN_BYTES: u64 = 64 << 10;

/// A few hundred games that lie together in a file.
#[derive(Clone)]
pub(crate) struct Span {
    pub(crate) path: Arc<Path>,
    bytes: Range<u64>,
    pub(crate) positions: u64,
}

impl Span {
    pub(crate) fn games(&self) -> Result<Vec<PlayedGame>, FileError> {
        let mut file = files::open(&self.path)?;
        file.seek(SeekFrom::Start(self.bytes.start)).in_file(&self.path)?;
        let mut scanner = Scanner::at(file.take(self.bytes.end - self.bytes.start), 0);
        let mut games = Vec::new();
        while let Some(body) = scanner.next().in_file(&self.path)? {
            games.push(PlayedGame::decode(body).in_file(&self.path)?);
        }
        Ok(games)
    }
}

#[derive(Default)]
pub(crate) struct Inventory {
    pub(crate) spans: Vec<Span>,
    pub(crate) damage: Option<String>,
}

impl Inventory {
    pub(crate) fn of(path: &Path) -> Result<Self, FileError> {
        let (_, mut scanner) = Scanner::open(path)?;
        let mut spans = Vec::<Span>::new();
        let shared_path = Arc::<Path>::from(path);
        let mut start = scanner.offset;
        while let Some(positions) = scanner.next().in_file(path)?.and_then(PlayedGame::positions_in) {
            match spans.last_mut().filter(|last| start - last.bytes.start < SPAN_BYTES) {
                Some(last) => (last.bytes.end, last.positions) = (scanner.offset, last.positions + positions),
                None => spans.push(Span { path: shared_path.clone(), bytes: start..scanner.offset, positions }),
            }
            start = scanner.offset;
        }
        Ok(Self { spans, damage: scanner.damage() })
    }

    pub(crate) fn positions(&self) -> u64 {
        self.spans.iter().map(|span| span.positions).sum()
    }
}
