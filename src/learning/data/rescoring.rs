//! Giving a game of chess the results of tablebases.

use super::played_game::{Outcome, PlayedGame};
use crate::eval::score::Score;
use crate::oracle::{Prober, Tablebases};
use crate::rules::Kind;
use crate::rules::chess::{Color, Game, Position};
use std::error::Error;
use std::sync::Arc;

/// The least score of a won ending. Above it the engine's own score stands, and shows it the way to convert.
pub(crate) const WON_ENDING: Score = 600;

impl Tablebases {
    /// A job does not go on without a table that it was given, as a search does.
    pub(crate) fn open_for(game: Kind, folders: &str) -> Result<Arc<Self>, Box<dyn Error>> {
        if game != Kind::Chess {
            return Err("only chess has tablebases".into());
        }
        let (tables, problems) = Self::open(folders);
        problems.into_iter().next().map_or(Ok(Arc::new(tables)), |problem| Err(problem.into()))
    }

    /// The first probe that failed, if any did.
    pub(crate) fn check(&self) -> Result<(), String> {
        self.take_failures().into_iter().next().map_or(Ok(()), Err)
    }
}

/// None if the tables do not have the position.
pub(crate) fn probe(tables: &Tablebases, position: &Position) -> Option<Outcome> {
    let prober = Some(Prober::of(tables)).filter(|prober| prober.covers(position))?;
    Some(match prober.result_after_zeroing(position)? {
        0 => Outcome::Drawn,
        1 => Outcome::Won(position.side()),
        _ => Outcome::Won(!position.side()),
    })
}

/// The game takes the outcome of its first position in the tables. It is cut after a mistake there, so that no target
/// looks ahead past one.
pub(crate) fn rescore(game: &mut PlayedGame, tables: &Tablebases) -> Result<(), String> {
    let mut outcomes = Vec::new();
    game.replay(Kind::Chess, |so_far: &Game, _, _| outcomes.push(probe(tables, so_far.position())))?;
    let Some((first, outcome)) = outcomes.iter().enumerate().find_map(|(index, &probed)| Some((index, probed?))) else {
        return Ok(());
    };
    game.outcome = outcome;
    game.moves.truncate(first + outcomes[first..].iter().take_while(|&&probed| probed == Some(outcome)).count());
    for (_, score) in &mut game.moves[first..] {
        *score = match outcome {
            Outcome::Won(Color::White) => (*score).max(WON_ENDING as i16),
            Outcome::Won(Color::Black) => (*score).min(-WON_ENDING as i16),
            _ => 0,
        };
    }
    Ok(())
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::rules::chess::tests::fixture;

    /// A game in which White hangs the last rook, and the tables for it.
    pub(in crate::learning) fn win_thrown_away() -> (PlayedGame, Arc<Tablebases>) {
        let start: Position = "8/8/8/4k3/8/n7/8/R6K w - -".parse().unwrap();
        let mut so_far = Game::new(start.clone());
        let moves = [("Rxa3", 50), ("Kd4", 900), ("Rc3", 100), ("Ke4", 0)].map(|(text, score)| {
            let mv = so_far.position().parse_move(text).unwrap();
            so_far.push(mv);
            (mv.bits(), score)
        });
        let start = Some(start.to_string());
        let tables = Tablebases::open_for(Kind::Chess, fixture("syzygy").to_str().unwrap()).unwrap();
        (PlayedGame { start, opening: Vec::new(), moves: moves.into(), outcome: Outcome::Drawn }, tables)
    }

    #[test]
    fn a_won_ending_that_was_thrown_away_counts_as_won_until_then() {
        let (mut game, tables) = win_thrown_away();
        rescore(&mut game, &tables).unwrap();
        assert_eq!(game.outcome, Outcome::Won(Color::White));
        assert_eq!(Vec::from_iter(game.moves.iter().map(|&(_, score)| score)), [50, 900, 600]);
    }
}
