//! Openings for others who play our games for us, as OpenBench does.

use super::openings::{self, Opening};
use super::player::{self, Effort};
use crate::engine::Engine;
use crate::files::{self, FileError, InFile};
use crate::learning::recipe::Recipe;
use crate::random::Random;
use crate::record::PgnReader;
use crate::rules::chess::{Epd, Game, Position};
use crate::text::Lines;
use std::path::Path;

/// A larger book is represented by this many of its entries, drawn at random.
const MOST_STARTS: usize = 4096;
/// Openings from a book that one side leads by more than this are passed over.
const LARGEST_LEAD: i16 = 400;
/// After this many, a book is taken to be lopsided on purpose.
const FUSSY_ATTEMPTS: usize = 50;
const MOST_ATTEMPTS: usize = 10_000;

/// Without a book, the openings of our own self-play. With one, its positions after a few random moves. They end only
/// if the book leads to no playable position.
///
/// # Errors
/// If the book cannot be read, or has no positions.
pub fn openings(
    engine: &Engine,
    seed: u64,
    book: Option<&Path>,
) -> Result<impl Iterator<Item = Position> + use<>, FileError> {
    let network = engine.network();
    let mut engine = player::engine(network);
    let mut random = Random::new(seed);
    let starts = book.map(|path| read_book(path, &mut random)).transpose()?;
    let recipe = Recipe::at(network.game, network.experience);
    let mut attempt = move |number: usize| {
        let Some(starts) = &starts else {
            // The match runner is not told to expect Chess960.
            let Opening { start, game, .. } = Opening::<Game>::by_recipe(&recipe, &mut engine, &mut random);
            return start.is_none().then_some(game);
        };
        let mut game = Game::new(starts[random.below(starts.len())].clone());
        openings::wander(&mut game, 2 + random.below(2), &mut random)?;
        (number >= FUSSY_ATTEMPTS
            || player::choose(&mut engine, &game, Effort::Nodes(500), None).1.abs() <= LARGEST_LEAD)
            .then_some(game)
    };
    Ok(std::iter::from_fn(move || (0..MOST_ATTEMPTS).find_map(&mut attempt).map(|game| game.position().clone())))
}

fn read_book(path: &Path, random: &mut Random) -> Result<Vec<Position>, FileError> {
    let is_pgn = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
    let mut starts = if is_pgn { Vec::new() } else { read_epd(path, random)? };
    if starts.is_empty() {
        starts = read_pgn(path, random)?;
    }
    if starts.is_empty() { Err(FileError::new(path, "the book has no positions")) } else { Ok(starts) }
}

/// A line that does not begin with a board is a title or a comment.
fn read_epd(path: &Path, random: &mut Random) -> Result<Vec<Position>, FileError> {
    let mut lines = Lines::new(files::open(path)?, None);
    let mut sample = Reservoir::new(random);
    let mut starts = Vec::new();
    while lines.advance().in_file(path)? {
        if lines.line().bytes().take_while(|&byte| byte != b'"').filter(|&byte| byte == b'/').nth(2).is_some() {
            sample.offer(|| (lines.number(), lines.line().to_string()));
        }
    }
    for (number, line) in sample.items {
        for (_, record) in Epd::lines(&line)
            .filter(|(_, record)| record.split(' ').next().is_some_and(|board| board.matches('/').count() > 2))
        {
            let position = Epd::parse(record).fen.parse();
            starts.push(position.map_err(|cause| FileError::new(path, format!("line {number}: {cause}")))?);
        }
    }
    Ok(starts)
}

/// The games are drawn in a first reading, so that only their moves need be checked.
fn read_pgn(path: &Path, random: &mut Random) -> Result<Vec<Position>, FileError> {
    let mut reader = PgnReader::new(files::open(path)?);
    let mut sample = Reservoir::new(random);
    while reader.skip_game().in_file(path)? {
        sample.offer(|| reader.number());
    }
    sample.items.sort_unstable();
    let mut reader = PgnReader::new(files::open(path)?);
    let mut starts = Vec::new();
    for number in sample.items {
        while reader.number() + 1 < number && reader.skip_game().in_file(path)? {}
        let Some(record) = reader.next() else { break };
        starts.push(record.in_file(path)?.game().in_file(path)?.position().clone());
    }
    Ok(starts)
}

/// A fair sample of a stream of any length.
struct Reservoir<'a, T> {
    items: Vec<T>,
    offered: usize,
    random: &'a mut Random,
}

impl<'a, T> Reservoir<'a, T> {
    fn new(random: &'a mut Random) -> Self {
        Self { items: Vec::new(), offered: 0, random }
    }

    fn offer(&mut self, item: impl FnOnce() -> T) {
        self.offered += 1;
        if self.items.len() < MOST_STARTS {
            self.items.push(item());
        } else if let Some(slot) = self.items.get_mut(self.random.below(self.offered)) {
            *slot = item();
        }
    }
}
