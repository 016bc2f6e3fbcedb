//! Move ordering and exchange evaluation, for any game.

use super::board::{Board, KINDS, KING, Move, Piece, Special};
use crate::search::Packable;

const HISTORY_LIMIT: i32 = 8192;
const STEPS: usize = 2 * KINDS * 256;
/// Steps are hashed into this many rows of replies.
const REPLY_ROWS: usize = 509;

/// A move's two cells, which is all that the table has room for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Hint(u16);

impl Hint {
    pub(super) fn of(mv: Move) -> Self {
        Self(u16::from_le_bytes([mv.from, mv.to]))
    }
}

impl Packable for Hint {
    fn pack(self) -> u16 {
        self.0
    }

    fn unpack(bits: u16) -> Option<Self> {
        (bits != 0).then_some(Self(bits))
    }
}

/// A man and where it went. Zero is no move.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Step(usize);

impl Step {
    pub(super) fn of(board: &Board, mv: Move) -> Self {
        Self(board.mover(mv).index() * 256 + usize::from(mv.to) + 1)
    }
}

/// How quiet moves have done: alone, and as replies to the last two moves.
pub(super) struct History {
    routes: Vec<i16>,
    replies: Vec<i16>,
}

impl History {
    pub(super) fn new() -> Self {
        Self { routes: vec![0; 2 << 16], replies: vec![0; REPLY_ROWS * STEPS] }
    }

    fn slots(board: &Board, recent: [Step; 2], mv: Move) -> (usize, [usize; 2]) {
        let step = Step::of(board, mv).0;
        (
            board.side.index() << 16 | usize::from(Hint::of(mv).0),
            recent.map(|earlier| earlier.0 % REPLY_ROWS * STEPS + step),
        )
    }

    pub(super) fn get(&self, board: &Board, recent: [Step; 2], mv: Move) -> i32 {
        let (route, replies) = Self::slots(board, recent, mv);
        i32::from(self.routes[route]) + i32::from(self.replies[replies[0]]) + i32::from(self.replies[replies[1]])
    }

    pub(super) fn reward(&mut self, board: &Board, recent: [Step; 2], mv: Move, amount: i32) {
        let add = |counter: &mut i16| *counter += (amount - i32::from(*counter) * amount.abs() / HISTORY_LIMIT) as i16;
        let (route, replies) = Self::slots(board, recent, mv);
        add(&mut self.routes[route]);
        replies.into_iter().for_each(|slot| add(&mut self.replies[slot]));
    }

    /// The higher, the sooner to try a move: the hint, winning captures, quiet moves, then losing captures.
    pub(super) fn rank(&self, board: &Board, recent: [Step; 2], hint: Option<Hint>, mv: Move) -> i32 {
        let noise = 16 * board.gain(mv) - board.variant.value(board.mover(mv));
        if hint == Some(Hint::of(mv)) {
            2_000_000 + noise
        } else if board.is_quiet(mv) {
            self.get(board, recent, mv)
        } else {
            noise + if board.exchange_yields(mv, -40) { 1_000_000 } else { LOSING_CAPTURE }
        }
    }
}

const LOSING_CAPTURE: i32 = -1_000_000;

pub(super) fn is_losing_capture(rank: i32) -> bool {
    rank < LOSING_CAPTURE / 2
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
    pub(super) fn exchange_yields(&self, mv: Move, threshold: i32) -> bool {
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
