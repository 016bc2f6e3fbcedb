//! How a game ends.

use super::chess::Color;
use std::fmt;

/// The rule or the event that ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Termination {
    /// The mover is in check, and has no move.
    Checkmate,
    /// The mover has no move. That draws in chess, but not in every game.
    Stalemate,
    /// Neither side can mate.
    InsufficientMaterial,
    /// The fifty-move rule, or another game's like it.
    MoveLimit,
    /// A position has stood three times.
    Repetition,
    /// In xiangqi, the loser kept checking.
    PerpetualCheck,
    /// In xiangqi, the loser kept chasing one piece.
    PerpetualChase,
    /// The loser gave up.
    Resignation,
    /// The players agreed on a draw.
    Agreement,
    /// A flag fell.
    Time,
}

/// How a game ended. It displays as PGN writes the result.
///
/// ```
/// use scacchia::{Game, Termination};
///
/// let ending = Game::new("7k/5Q2/8/8/8/8/8/K7 b - -".parse()?).ending().unwrap();
/// assert!(matches!(ending.termination, Termination::Stalemate));
/// assert_eq!(format!("{ending} by {}", ending.cause), "1/2-1/2 by stalemate");
/// # Ok::<(), scacchia::FenError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// None in a draw.
    pub winner: Option<Color>,
    /// What ended it.
    pub termination: Termination,
    /// The same in words that follow "by", such as `checkmate`.
    pub cause: &'static str,
}

impl Ending {
    /// A draw.
    pub fn draw(termination: Termination) -> Self {
        let cause = match termination {
            Termination::Checkmate => "checkmate",
            Termination::Stalemate => "stalemate",
            Termination::InsufficientMaterial => "insufficient material",
            Termination::MoveLimit => "the fifty-move rule",
            Termination::Repetition => "repetition",
            Termination::PerpetualCheck => "the opponent's perpetual check",
            Termination::PerpetualChase => "the opponent's perpetual chase",
            Termination::Resignation => "resignation",
            Termination::Agreement => "agreement",
            Termination::Time => "time",
        };
        Self { winner: None, termination, cause }
    }

    /// A win.
    pub fn win(winner: Color, termination: Termination) -> Self {
        Self { winner: Some(winner), ..Self::draw(termination) }
    }

    /// The same ending in other words.
    #[must_use]
    pub fn worded(self, cause: &'static str) -> Self {
        Self { cause, ..self }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.winner.map_or("1/2-1/2", |winner| winner.pick("1-0", "0-1")))
    }
}
