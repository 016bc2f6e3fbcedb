//! Batches of samples in random order, from more games than memory holds.

use super::samples::sample::{Labelling, Sample};
use crate::files::{FileError, InFile};
use crate::learning::data::inventory::Span;
use crate::learning::data::rescoring::rescore;
use crate::learning::recipe::Blend;
use crate::memory;
use crate::oracle::Tablebases;
use crate::random::Random;
use crate::rules::Kind;
use rayon::prelude::*;
use std::sync::Arc;

/// Enough that a batch seldom has two positions of one game, or of one hour's play.
pub(crate) const LARGEST_BUFFER_BYTES: usize = 512 << 20;
const SPANS_AT_ONCE: usize = 32;

/// The bytes that training may fill with samples.
pub(crate) fn room() -> usize {
    memory::available_bytes().map_or(LARGEST_BUFFER_BYTES, |available| (available / 2).min(LARGEST_BUFFER_BYTES))
}

/// Deals spans of games at random into a buffer, and shuffles that. A pass uses each span once.
pub(crate) struct Feed<S> {
    kind: Kind,
    labelling: Labelling,
    /// Those that rescore the games.
    tablebases: Option<Arc<Tablebases>>,
    /// So many samples stay together in the shuffle.
    pub(super) run_length: usize,
    spans: Vec<Span>,
    dealt_spans: usize,
    buffer: Vec<S>,
    used_samples: usize,
    capacity: usize,
    /// Whether the buffer holds every sample, and need only be shuffled again.
    is_whole: bool,
    /// How many samples there are in all: exact if they fit the buffer, and else in proportion to the first fill.
    pub(crate) samples: usize,
}

impl<S: Sample> Feed<S> {
    pub(crate) fn new(
        kind: Kind,
        spans: Vec<Span>,
        labelling: Labelling,
        tablebases: Option<Arc<Tablebases>>,
        run_length: usize,
        room: usize,
        random: &mut Random,
    ) -> Result<Self, FileError> {
        let capacity = (room / size_of::<S>()).max(1);
        let mut feed = Self { kind, labelling, tablebases, run_length, spans, capacity, ..Self::of(Vec::new()) };
        feed.fill(random)?;
        let positions = |spans: &[Span]| spans.iter().map(|span| span.positions).sum::<u64>().max(1) as f64;
        feed.samples =
            (feed.buffer.len() as f64 * (positions(&feed.spans) / positions(&feed.spans[..feed.dealt_spans]))) as usize;
        feed.is_whole = feed.dealt_spans == feed.spans.len();
        Ok(feed)
    }

    pub(super) fn of(buffer: Vec<S>) -> Self {
        let samples = buffer.len();
        let spans = Vec::new();
        Self {
            kind: Kind::Chess,
            labelling: Labelling::Games(Blend::YOUNG),
            tablebases: None,
            run_length: 1,
            spans,
            dealt_spans: 0,
            buffer,
            used_samples: samples,
            capacity: samples,
            is_whole: true,
            samples,
        }
    }

    /// There must be that many samples.
    pub(super) fn batch(&mut self, size: usize, random: &mut Random) -> Result<&[S], FileError> {
        while self.buffer.len() - self.used_samples < size {
            if self.is_whole {
                self.shuffle(random);
                self.used_samples = 0;
            } else {
                self.fill(random)?;
            }
        }
        self.used_samples += size;
        Ok(&self.buffer[self.used_samples - size..self.used_samples])
    }

    fn shuffle(&mut self, random: &mut Random) {
        let length = self.run_length;
        for last in (1..self.buffer.len() / length).rev() {
            let other = random.below(last + 1);
            (0..length).for_each(|offset| self.buffer.swap(last * length + offset, other * length + offset));
        }
    }

    fn samples_of(&self, span: &Span) -> Result<Vec<S>, FileError> {
        let mut games = span.games()?;
        if let Some(tables) = &self.tablebases {
            games.iter_mut().try_for_each(|game| rescore(game, tables)).in_file(&span.path)?;
        }
        S::of_games(&games, self.kind, &self.labelling).in_file(&span.path)
    }

    fn fill(&mut self, random: &mut Random) -> Result<(), FileError> {
        self.buffer.drain(..std::mem::take(&mut self.used_samples));
        if self.dealt_spans == self.spans.len() || self.dealt_spans == 0 {
            random.shuffle(&mut self.spans);
            self.dealt_spans = 0;
        }
        let undealt = &self.spans[self.dealt_spans..];
        let mut positions = 0;
        let fits = |span: &&Span| {
            positions += span.positions;
            positions <= self.capacity as u64
        };
        let dealt = &undealt[..undealt.iter().take_while(fits).count().max(1).min(undealt.len())];
        self.buffer.reserve_exact(dealt.iter().map(|span| span.positions as usize).sum());
        for spans in dealt.chunks(SPANS_AT_ONCE.max(rayon::current_num_threads())) {
            let parts: Vec<Vec<S>> = spans.par_iter().map(|span| self.samples_of(span)).collect::<Result<_, _>>()?;
            parts.iter().for_each(|samples| self.buffer.extend(samples));
        }
        self.dealt_spans += dealt.len();
        self.shuffle(random);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learning::data::games_file::GamesFile;
    use crate::learning::data::inventory::Inventory;
    use crate::learning::data::played_game::tests::mate_in_one;
    use crate::learning::data::rescoring::tests::win_thrown_away;
    use crate::learning::trainer::samples::chess::ChessSample;

    #[test]
    fn tablebases_rescore_the_games() {
        let (folder, (game, tables)) = (tempfile::tempdir().unwrap(), win_thrown_away());
        let path = folder.path().join("games");
        GamesFile::open(&path, Kind::Chess).unwrap().append(&game).unwrap();
        let samples = |tables| {
            let (spans, labelling) = (Inventory::of(&path).unwrap().spans, Labelling::Games(Blend::YOUNG));
            Feed::<ChessSample>::new(Kind::Chess, spans, labelling, tables, 1, 1000, &mut Random::new(1))
                .unwrap()
                .samples
        };
        assert_eq!([None, Some(tables)].map(samples), [3, 2]);
    }

    #[test]
    fn a_small_buffer_still_serves_every_sample_once_a_pass() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), Random::new(1));
        let path = folder.path().join("games");
        let (mut file, mut game) = (GamesFile::open(&path, Kind::Chess).unwrap(), mate_in_one());
        for number in 0..10_000 {
            game.moves[0].1 = number / 100;
            file.append(&game).unwrap();
        }
        let mut feed = Feed::<ChessSample>::new(
            Kind::Chess,
            Inventory::of(&path).unwrap().spans,
            Labelling::Games(Blend::YOUNG),
            None,
            1,
            100_000,
            &mut random,
        )
        .unwrap();
        assert!(!feed.is_whole && feed.samples.abs_diff(10_000) < 2);
        let mut counts = std::collections::HashMap::new();
        for _ in 0..10_000 {
            *counts.entry(feed.batch(1, &mut random).unwrap()[0].label().target.to_bits()).or_insert(0) += 1;
            assert!(feed.buffer.len() * size_of::<ChessSample>() <= 100_000);
        }
        assert_eq!(counts.into_values().collect::<Vec<_>>(), [100; 100]);
    }
}
