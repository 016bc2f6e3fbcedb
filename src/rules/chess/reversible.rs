//! Finds the move of a piece from the change that it makes to a position's key.

use super::{Bitboard, Color, Piece, Position, Role, Square};
use super::{attacks, zobrist};
use once_cell::sync::Lazy;

/// Over four times the number of moves, so that most searches end at their first slot.
const SLOTS: usize = 1 << 14;

/// A piece and two squares, between which it could move either way.
#[derive(Clone, Copy)]
struct Shuttle(Piece, Square, Square);

impl Shuttle {
    #[inline(always)]
    fn change(self) -> u64 {
        zobrist::piece(self.0, self.1) ^ zobrist::piece(self.0, self.2) ^ zobrist::BLACK_TO_MOVE
    }
}

/// An open-addressed table by change of key.
static SHUTTLES: Lazy<Vec<Option<Shuttle>>> = Lazy::new(|| {
    let mut table = vec![None; SLOTS];
    for piece in Role::ALL[1..].iter().flat_map(|&role| Color::BOTH.map(|color| Piece::new(color, role))) {
        for from in Bitboard::ALL {
            for to in
                attacks::of(piece.role(), piece.color(), from, Bitboard::EMPTY).into_iter().filter(|&to| to > from)
            {
                let shuttle = Shuttle(piece, from, to);
                let mut slot = shuttle.change() as usize % SLOTS;
                while table[slot].is_some() {
                    slot = (slot + 1) % SLOTS;
                }
                table[slot] = Some(shuttle);
            }
        }
    }
    table
});

/// What a move has changed in a key, apart from whose turn it is.
#[inline(always)]
pub(crate) fn pieces_moved(before: u64, after: u64) -> u64 {
    before ^ after ^ zobrist::BLACK_TO_MOVE
}

impl Position {
    /// Whether one quiet move by the mover leads to the position with this key.
    #[inline(always)]
    pub(crate) fn is_one_move_from(&self, key: u64) -> bool {
        let change = self.key() ^ key;
        let table = &SHUTTLES[..SLOTS];
        let mut slot = change as usize % SLOTS;
        while let Some(shuttle @ Shuttle(piece, one, other)) = table[slot] {
            if shuttle.change() == change {
                return piece.color() == self.side() && (attacks::between(one, other) & self.occupied()).is_empty();
            }
            slot = (slot + 1) % SLOTS;
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_open_move_of_the_mover_counts() {
        let reaches = |from: &str, to: &str| {
            from.parse::<Position>().unwrap().is_one_move_from(to.parse::<Position>().unwrap().key())
        };
        assert!(reaches("7k/8/8/8/8/8/8/R3K3 w - -", "7k/8/8/R7/8/8/8/4K3 b - -"));
        assert!(reaches("7k/8/8/R7/8/8/8/4K3 w - -", "7k/8/8/8/8/8/8/R3K3 b - -"));
        assert!(!reaches("7k/8/8/8/8/P7/8/R3K3 w - -", "7k/8/8/R7/8/P7/8/4K3 b - -"));
        assert!(!reaches("7k/8/8/8/8/8/8/R3K3 b - -", "7k/8/8/R7/8/8/8/4K3 w - -"));
        assert!(!reaches("7k/8/8/8/8/8/8/R3K3 w - -", "7k/8/8/1R6/8/8/8/4K3 b - -"));
    }
}
