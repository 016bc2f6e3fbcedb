//! `genfens N seed S book None|PATH`: random openings for OpenBench's data generation.

use super::output::note;
use crate::eval::nnue::Network;
use crate::learning::selfplay::datagen;
use crate::text::quote;
use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

pub(super) fn run(network: &Arc<Network>, arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let after = |keyword: &str| arguments.iter().position(|word| word == keyword).map(|index| &arguments[index + 1..]);
    let count_in = |words: &[String], name: &str| {
        let word = words.first().map_or("", String::as_str);
        word.parse::<u64>().map_err(|_| format!("genfens: the {name} {} is not a count", quote(word)))
    };
    let count = count_in(arguments, "number")?;
    let seed = after("seed").map_or(Ok(0), |words| count_in(words, "seed"))?;
    let book = after("book").and_then(book_path);
    let mut openings = datagen::openings(network, seed, book.as_deref())?;
    for _ in 0..count {
        note(format!("genfens {}", openings.next().ok_or("genfens: the book leads to no playable position")?));
    }
    Ok(())
}

/// A path may have spaces and be followed by other words, so it is the most words that name a file.
fn book_path(words: &[String]) -> Option<PathBuf> {
    let first = words.first().filter(|word| !word.eq_ignore_ascii_case("none"))?;
    let mut paths = (1..=words.len().min(64)).rev().map(|count| PathBuf::from(words[..count].join(" ")));
    Some(paths.find(|path| path.is_file()).unwrap_or(first.into()))
}
