//! A game: its positions and moves, and how it ends.

use super::{FIFTY_MOVES, Move, MoveError, Position};
use crate::rules::{Ending, Termination};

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
        let before = self.position.clone();
        self.position.play(mv).map(|()| self.past.push((before, mv)))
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
    ///
    /// # Errors
    /// If the mover is in check.
    pub fn pass(&mut self) -> Result<(), MoveError> {
        self.position.pass()?;
        self.past.clear();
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
                Ending::win(!position.side(), Termination::Checkmate)
            } else {
                Ending::draw(Termination::Stalemate)
            })
        } else if position.is_insufficient_material() {
            Some(Ending::draw(Termination::InsufficientMaterial))
        } else if position.halfmove_clock() >= FIFTY_MOVES {
            Some(Ending::draw(Termination::MoveLimit))
        } else {
            (self.repetitions() >= 2).then_some(Ending::draw(Termination::Repetition))
        }
    }
}
