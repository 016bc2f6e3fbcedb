//! Doors for this package's benchmarks and fuzzing. They are no part of the library's interface.

use crate::cpu::with_best_cpu;
use crate::eval::nnue::{Evaluator, Network};
use crate::rules::chess::Position;

/// A function that evaluates the position after each legal move, as the search would, and sums the scores.
pub fn evaluator_of_moves() -> impl FnMut(&Position) -> i32 {
    let mut evaluator = Evaluator::new(Network::embedded());
    move |position| {
        with_best_cpu!(|cpu| {
            evaluator.start(cpu, position);
            let evaluate = |mv| {
                evaluator.push(position, mv);
                let (score, _) = evaluator.evaluate(cpu, &position.after(mv), |_, _| true);
                evaluator.pop();
                score
            };
            position.moves().into_iter().map(evaluate).sum()
        })
    }
}

/// Gives the bytes to every reader of outside input, and uses whatever one of them accepts.
#[cfg(fuzzing)]
pub fn read_anything(bytes: &[u8]) {
    use crate::learning::data::{games_file::Scanner, played_game::PlayedGame};
    use crate::{AnyGame, Epd, Kind, Notation, Scoresheet, Spelling};

    let text = String::from_utf8_lossy(bytes);
    crate::PgnReader::new(bytes).flatten().for_each(|record| drop(record.to_string()));
    for kind in Kind::names().flat_map(Kind::named) {
        Scoresheet::new(AnyGame::new(kind)).read(&text, Notation::San).ok();
        if let Ok((game, _)) = AnyGame::from_fen(kind, &Epd::parse(&text).fen, Spelling::USUAL) {
            (game.perft(2, &|| false), game.fen(), game.ending());
        }
    }
    if let Some(network) = Network::from_bytes(bytes).ok().filter(|network| network.game == Kind::Chess) {
        Evaluator::new(network.into()).evaluate_afresh(&Position::default());
    }
    if let Ok((kind, mut scanner)) = Scanner::after_header(bytes) {
        while let Ok(Some(body)) = scanner.next() {
            PlayedGame::decode(body).and_then(|game| game.check(kind)).ok();
        }
    }
}
