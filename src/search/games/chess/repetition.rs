//! The keys of the game and of the current line, by which repetitions are found.

use crate::eval::score::MAX_PLY;
use crate::rules::chess::{FIFTY_MOVES, Game, Position, pieces_moved};

pub(super) struct KeyHistory {
    /// Without the current position's.
    pub(super) keys: Vec<u64>,
    /// The first of `keys` that the current position could repeat.
    pub(super) first_repeatable: usize,
}

impl KeyHistory {
    pub(super) fn of(game: &Game) -> Self {
        let mut keys = Vec::with_capacity(usize::from(FIFTY_MOVES) + MAX_PLY);
        keys.extend(game.earlier_keys());
        Self { keys, first_repeatable: 0 }
    }

    /// How far back a repetition can lie: not beyond a capture, a pawn's move or a null move.
    #[inline(always)]
    fn reversible_plies(&self, position: &Position) -> usize {
        usize::from(position.halfmove_clock()).min(self.keys.len() - self.first_repeatable)
    }

    /// A position from inside the search counts on its first return, since the same moves would bring it back again.
    #[inline(always)]
    pub(super) fn is_repetition(&self, position: &Position, ply: usize) -> bool {
        let reach = self.reversible_plies(position);
        let mut distance = 4;
        let mut seen = false;
        while distance <= reach {
            if self.keys[self.keys.len() - distance] == position.key() {
                if distance < ply || seen {
                    return true;
                }
                seen = true;
            }
            distance += 2;
        }
        false
    }

    /// Upcoming repetition: whether the mover could return to a position from inside the search, and so has at least a draw.
    #[inline(always)]
    pub(super) fn can_repeat(&self, position: &Position, ply: usize) -> bool {
        let reach = self.reversible_plies(position).min(ply.saturating_sub(1));
        let key = |plies_ago: usize| self.keys[self.keys.len() - plies_ago];
        if reach < 3 {
            return false;
        }
        let mut distance = 3;
        let mut their_changes = pieces_moved(key(1), position.key());
        while distance <= reach {
            their_changes ^= pieces_moved(key(distance), key(distance - 1));
            // Their pieces must all be back already, which is rare and far cheaper to ask.
            if their_changes == 0 && position.is_one_move_from(key(distance)) {
                return true;
            }
            distance += 2;
        }
        false
    }
}
