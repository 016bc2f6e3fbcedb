//! Move ordering and static exchange evaluation (SEE), for any game.

use crate::family::{Board, KINDS, KING, Move, Piece, Special};
use crate::runtime::Packable;

const HISTORY_LIMIT: i32 = 8192;
const PIECE_TOS: usize = 2 * KINDS * 256;
/// Earlier moves are hashed into this many rows of continuation history.
const CONTINUATION_ROWS: usize = 509;

/// A move's two cells, which is all that the table has room for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct TtMove(u16);

impl TtMove {
    pub(super) fn of(mv: Move) -> Self {
        Self(u16::from_le_bytes([mv.from, mv.to]))
    }
}

impl Packable for TtMove {
    fn pack(self) -> u16 {
        self.0
    }

    fn unpack(bits: u16) -> Option<Self> {
        (bits != 0).then_some(Self(bits))
    }
}

/// A man and where it went. Zero is no move.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PieceTo(usize);

impl PieceTo {
    pub(super) fn of(board: &Board, mv: Move) -> Self {
        Self(board.mover(mv).index() * 256 + usize::from(mv.to) + 1)
    }
}

/// How quiet moves have done: alone, and as replies to the last two moves.
pub(super) struct History {
    butterfly: Vec<i16>,
    continuation: Vec<i16>,
}

impl History {
    pub(super) fn new() -> Self {
        Self { butterfly: vec![0; 2 << 16], continuation: vec![0; CONTINUATION_ROWS * PIECE_TOS] }
    }

    pub(super) fn clear(&mut self) {
        self.butterfly.fill(0);
        self.continuation.fill(0);
    }

    fn slots(board: &Board, prior: [PieceTo; 2], mv: Move) -> (usize, [usize; 2]) {
        let piece_to = PieceTo::of(board, mv).0;
        (
            board.side.index() << 16 | usize::from(TtMove::of(mv).0),
            prior.map(|earlier| earlier.0 % CONTINUATION_ROWS * PIECE_TOS + piece_to),
        )
    }

    pub(super) fn get(&self, board: &Board, prior: [PieceTo; 2], mv: Move) -> i32 {
        let (butterfly, continuation) = Self::slots(board, prior, mv);
        i32::from(self.butterfly[butterfly])
            + i32::from(self.continuation[continuation[0]])
            + i32::from(self.continuation[continuation[1]])
    }

    pub(super) fn update(&mut self, board: &Board, prior: [PieceTo; 2], mv: Move, amount: i32) {
        let add = |counter: &mut i16| *counter += (amount - i32::from(*counter) * amount.abs() / HISTORY_LIMIT) as i16;
        let (butterfly, continuation) = Self::slots(board, prior, mv);
        add(&mut self.butterfly[butterfly]);
        continuation.into_iter().for_each(|slot| add(&mut self.continuation[slot]));
    }

    /// The higher, the sooner to try a move: the TT move, winning captures, quiet moves, then losing captures.
    pub(super) fn score(&self, board: &Board, prior: [PieceTo; 2], tt_move: Option<TtMove>, mv: Move) -> i32 {
        let noise = 16 * board.gain(mv) - board.variant.value(board.mover(mv));
        if tt_move == Some(TtMove::of(mv)) {
            2_000_000 + noise
        } else if board.is_quiet(mv) {
            self.get(board, prior, mv)
        } else {
            noise + if board.see_at_least(mv, -40) { 1_000_000 } else { LOSING_CAPTURE }
        }
    }
}

const LOSING_CAPTURE: i32 = -1_000_000;

pub(super) fn is_losing_capture(score: i32) -> bool {
    score < LOSING_CAPTURE / 2
}

impl Board {
    /// The material that a move wins at once.
    pub(super) fn gain(&self, mv: Move) -> i32 {
        let value = |piece| self.variant.value(piece);
        let promotion = if let Special::Promotion(kind) = mv.special {
            value(Piece::new(self.side, kind)) - value(self.mover(mv))
        } else {
            0
        };
        self.victim(mv).map_or(0, value) + promotion
    }

    /// Whether a move nets at least `threshold` once both sides have recaptured as far as pays.
    pub(super) fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        let price = |piece: Piece| if piece.kind() == KING { 10_000 } else { self.variant.value(piece) };
        let surplus = self.gain(mv) - threshold;
        // From here on, `balance` is the surplus of whoever moved last, should that man be taken.
        let mut balance = surplus - self.variant.value(self.mover(mv));
        if surplus < 0 || balance >= 0 {
            return surplus >= 0;
        }
        let (mut board, mut side) = (self.clone(), !self.side);
        board.lift(mv.from);
        loop {
            let Some((from, piece)) = board
                .attackers(mv.to, side)
                .filter(|&(from, piece)| piece.kind() != KING || self.is_beside(from, mv.to))
                .min_by_key(|&(_, piece)| price(piece))
            else {
                return side != self.side;
            };
            balance = -balance - 1 - price(piece);
            if balance >= 0 {
                return side == self.side;
            }
            board.lift(from);
            side = !side;
        }
    }

    /// Tells a king's capture from its glare down a file.
    fn is_beside(&self, king: u8, cell: u8) -> bool {
        !self.variant.promotions.is_empty() || king.abs_diff(cell) <= self.variant.rules.shape.files
    }
}
