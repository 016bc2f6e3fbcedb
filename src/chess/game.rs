//! A position with its past, which the repetition rule needs.

use super::{Color, Move, MoveError, Position};
use std::fmt;

/// The half-move clock at which a game is drawn, unless that move gave mate.
pub(crate) const FIFTY_MOVES: u16 = 100;

/// How a game ended. It serves every game of the family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ending {
    pub(crate) winner: Option<Color>,
    pub(crate) cause: &'static str,
}

impl Ending {
    pub(crate) const fn draw(cause: &'static str) -> Self {
        Self { winner: None, cause }
    }

    pub(crate) const fn win(winner: Color, cause: &'static str) -> Self {
        Self { winner: Some(winner), cause }
    }
}

impl fmt::Display for Ending {
    /// The result as PGN writes it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.winner.map_or("1/2-1/2", |winner| winner.pick("1-0", "0-1")))
    }
}

/// A position and the earlier ones that it could repeat.
///
/// ```
/// use scacchia::Game;
///
/// let mut game = Game::default();
/// for text in ["f2f3", "e5", "g4", "Qh4#"] {
///     game.play(game.position().parse_move(text)?)?;
/// }
/// assert!(game.is_over());
/// # Ok::<(), scacchia::MoveError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Game {
    position: Position,
    /// The keys of earlier positions, back to the last move that cannot be undone.
    earlier: Vec<u64>,
}

impl Game {
    /// A game that begins at `position`.
    pub fn new(position: Position) -> Self {
        Self { position, earlier: Vec::new() }
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Plays a move.
    ///
    /// # Errors
    /// If the move is not legal here. The game is then unchanged.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        if !self.position.is_legal(mv) {
            return Err(MoveError(format!("{mv} is not legal here")));
        }
        self.push(mv);
        Ok(())
    }

    /// Whether mate, stalemate, a third repetition, the fifty-move rule or lack of material has ended the game.
    pub fn is_over(&self) -> bool {
        self.ending().is_some()
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn push(&mut self, mv: Move) {
        self.earlier.push(self.position.key());
        self.position.apply(mv);
        if self.position.halfmove_clock() == 0 {
            self.earlier.clear();
        }
    }

    /// Passes the turn, as analysis tools do. Nothing repeats across a pass.
    pub(crate) fn pass(&mut self) -> Result<(), MoveError> {
        if self.position.is_check() {
            return Err(MoveError("a side in check cannot pass".into()));
        }
        *self = Self::new(self.position.after_pass());
        Ok(())
    }

    pub(crate) fn earlier_keys(&self) -> &[u64] {
        &self.earlier
    }

    /// How often the current position has stood before.
    pub(crate) fn repetitions(&self) -> usize {
        self.earlier.iter().filter(|&&key| key == self.position.key()).count()
    }

    /// Whether any position has stood twice since the last capture or pawn move.
    pub(crate) fn has_repeated(&self) -> bool {
        self.repetitions() > 0 || (1..self.earlier.len()).any(|end| self.earlier[..end].contains(&self.earlier[end]))
    }

    pub(crate) fn ending(&self) -> Option<Ending> {
        let position = &self.position;
        if !position.has_moves() {
            Some(if position.is_check() {
                Ending::win(!position.side(), "checkmate")
            } else {
                Ending::draw("stalemate")
            })
        } else if position.is_dead() {
            Some(Ending::draw("insufficient material"))
        } else if position.halfmove_clock() >= FIFTY_MOVES {
            Some(Ending::draw("the fifty-move rule"))
        } else {
            (self.repetitions() >= 2).then_some(Ending::draw("repetition"))
        }
    }
}
