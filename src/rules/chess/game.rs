//! A game: its positions and moves, and how it ends.

use super::{Color, FIFTY_MOVES, Move, MoveError, Position};
use std::fmt;

/// How a game ended. It displays as PGN writes the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// None in a draw.
    pub winner: Option<Color>,
    /// In words that follow "by", such as `checkmate`.
    pub cause: &'static str,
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
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.winner.map_or("1/2-1/2", |winner| winner.pick("1-0", "0-1")))
    }
}

/// A start position and the moves from it.
///
/// ```
/// use scacchia::{Color, Game};
///
/// let mut game = Game::default();
/// for text in ["f2f3", "e5", "g4", "Qh4#"] {
///     game.play(game.position().parse_move(text)?)?;
/// }
/// assert_eq!(game.ending().unwrap().winner, Some(Color::Black));
/// let mate = game.undo().unwrap();
/// assert_eq!((game.position().san(mate).as_str(), game.moves().len()), ("Qh4#", 3));
/// # Ok::<(), scacchia::MoveError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Game {
    position: Position,
    /// Each earlier position, and the move that left it.
    past: Vec<(Position, Move)>,
}

impl Game {
    /// A game that begins at `position`.
    pub fn new(position: Position) -> Self {
        Self { position, past: Vec::new() }
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The position at which the game began.
    pub fn start(&self) -> &Position {
        self.past.first().map_or(&self.position, |(start, _)| start)
    }

    /// The moves so far.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> + ExactSizeIterator {
        self.past.iter().map(|&(_, mv)| mv)
    }

    /// Takes back the last move, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let mv;
        (self.position, mv) = self.past.pop()?;
        Some(mv)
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
        self.past.push((self.position.clone(), mv));
        self.position.apply(mv);
    }

    /// Passes the turn, as analysis tools do. The game begins anew, since nothing repeats across a null move.
    pub(crate) fn pass(&mut self) -> Result<(), MoveError> {
        if self.position.is_check() {
            return Err(MoveError("a side in check cannot pass".into()));
        }
        *self = Self::new(self.position.after_null_move());
        Ok(())
    }

    /// The past back to the last capture or pawn move, which is all that can be repeated.
    fn repeatable(&self) -> &[(Position, Move)] {
        &self.past[self.past.len().saturating_sub(self.position.halfmove_clock().into())..]
    }

    /// A copy with no more of the past than the rules need, for trying moves.
    pub(crate) fn branch(&self) -> Self {
        Self { position: self.position.clone(), past: self.repeatable().to_vec() }
    }

    pub(crate) fn earlier_keys(&self) -> impl Iterator<Item = u64> {
        self.repeatable().iter().map(|(position, _)| position.key())
    }

    /// How often the current position has stood before.
    pub(crate) fn repetitions(&self) -> usize {
        self.earlier_keys().filter(|&key| key == self.position.key()).count()
    }

    /// Whether any position has stood twice since the last capture or pawn move.
    pub(crate) fn has_repeated(&self) -> bool {
        let mut seen = std::collections::HashSet::from([self.position.key()]);
        !self.earlier_keys().all(|key| seen.insert(key))
    }

    /// The result, if the rules have ended the game.
    pub fn ending(&self) -> Option<Ending> {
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
