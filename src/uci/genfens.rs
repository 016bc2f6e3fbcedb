//! `genfens N seed S book None|PATH`: random openings for OpenBench's data generation.

use super::output::note;
use crate::chess::{Position, epd};
use crate::engine::{Engine, Searchable};
use crate::files;
use crate::nnue::Network;
use crate::random::Random;
use crate::runtime::{Limits, Manner, Search};
use crate::text::quote;
use crate::training::openings;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Openings that one side leads by more than this are passed over.
const LARGEST_LEAD: i32 = 400;
/// After this many, a book is taken to be lopsided on purpose.
const FUSSY_ATTEMPTS: usize = 50;
const MOST_ATTEMPTS: usize = 10_000;

pub(super) fn run(network: &Arc<Network>, arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let after = |keyword: &str| arguments.iter().position(|word| word == keyword).map(|index| &arguments[index + 1..]);
    let count_in = |words: &[String], name: &str| {
        let word = words.first().map_or("", String::as_str);
        word.parse::<u64>().map_err(|_| format!("genfens: the {name} {} is not a count", quote(word)))
    };
    let count = count_in(arguments, "number")?;
    let mut random = Random::new(after("seed").map_or(Ok(0), |words| count_in(words, "seed"))?);
    let book = after("book").and_then(book_path);
    let (starts, plies) = match book {
        Some(path) => (read_book(&path)?, 2),
        None => (vec![Position::default()], 8),
    };
    let mut engine = Engine::with(network.clone(), 1);
    for _ in 0..count {
        let opening = (0..MOST_ATTEMPTS).find_map(|attempt| {
            let (start, plies) = (&starts[random.below(starts.len())], plies + random.below(2));
            let (game, _) = openings::wander(start, plies, &mut random)?;
            let lead =
                game.run(&mut engine, Search::new(Limits::default().nodes(2000)), Manner::UNAIDED, None).score().abs();
            (lead <= LARGEST_LEAD || attempt >= FUSSY_ATTEMPTS).then_some(game)
        });
        note(format!("genfens {}", opening.ok_or("genfens: the book leads to no playable position")?.position()));
    }
    Ok(())
}

/// A path may have spaces and be followed by other words, so it is the most words that name a file.
fn book_path(words: &[String]) -> Option<PathBuf> {
    let first = words.first().filter(|word| !word.eq_ignore_ascii_case("none"))?;
    let mut paths = (1..=words.len().min(64)).rev().map(|count| PathBuf::from(words[..count].join(" ")));
    Some(paths.find(|path| path.is_file()).unwrap_or(first.into()))
}

fn read_book(path: &Path) -> Result<Vec<Position>, files::FileError> {
    let text = files::read_text(path)?;
    let read = |(number, line)| {
        epd::Record::parse(line)
            .fen
            .parse()
            .map_err(|cause| files::FileError::new(path, format!("line {number}: {cause}")))
    };
    let starts: Vec<Position> = epd::lines(&text).map(read).collect::<Result<_, _>>()?;
    if starts.is_empty() { Err(files::FileError::new(path, "the book has no positions")) } else { Ok(starts) }
}
