//! What OpenBench asks for beside games: `bench`, and `genfens N seed S book None|PATH` for random openings.

use crate::terminal::say;
use scacchia::Engine;
use scacchia::text::quote;
use std::path::PathBuf;

pub(super) fn bench_depth(arguments: &[String]) -> Result<u32, String> {
    let read = |word: &String| word.parse().map_err(|_| format!("bench: {} is not a depth", quote(word)));
    arguments.first().map_or(Ok(Engine::BENCH_DEPTH), read)
}

pub(crate) fn bench(engine: &Engine, depth: u32) {
    let work = engine.bench(depth);
    say(format!("CPU path: {}", Engine::cpu_path()));
    say(format!("{} nodes {} nps", work.nodes, work.nodes_per_second()));
}

#[cfg(not(target_family = "wasm"))]
pub(super) fn genfens(engine: &Engine, arguments: &[String]) -> Result<(), Box<dyn std::error::Error>> {
    let after = |keyword: &str| arguments.iter().position(|word| word == keyword).map(|index| &arguments[index + 1..]);
    let count_in = |words: &[String], name: &str| {
        let word = words.first().map_or("", String::as_str);
        word.parse::<u64>().map_err(|_| format!("genfens: the {name} {} is not a count", quote(word)))
    };
    let count = count_in(arguments, "number")?;
    let seed = after("seed").map_or(Ok(0), |words| count_in(words, "seed"))?;
    let book = after("book").and_then(book_path);
    let mut openings = scacchia::learning::openings(engine, seed, book.as_deref())?;
    for _ in 0..count {
        super::output::note(format!(
            "genfens {}",
            openings.next().ok_or("genfens: the book leads to no playable position")?
        ));
    }
    Ok(())
}

/// A path may have spaces and be followed by other words, so it is the most words that name a file.
fn book_path(words: &[String]) -> Option<PathBuf> {
    let first = words.first().filter(|word| !word.eq_ignore_ascii_case("none"))?;
    let mut paths = (1..=words.len().min(64)).rev().map(|count| PathBuf::from(words[..count].join(" ")));
    Some(paths.find(|path| path.is_file()).unwrap_or(first.into()))
}
