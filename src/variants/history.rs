//! What the search learns of moves and evaluations as it goes.

use crate::family::{Board, KINDS, Move};
use crate::runtime::score::Score;

const HISTORY_LIMIT: i32 = 8192;
const PIECE_TOS: usize = 2 * KINDS * 256;
/// Earlier moves are hashed into this many rows of continuation history.
const CONTINUATION_ROWS: usize = 509;
const CORRECTION_SLOTS: usize = 1 << 14;

/// A man and where it went. Zero is no move.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PieceTo(usize);

impl PieceTo {
    pub(super) fn of(board: &Board, mv: Move) -> Self {
        Self(board.mover(mv).index() * 256 + usize::from(mv.to) + 1)
    }
}

pub(super) struct History {
    /// How quiet moves have done: alone, and as replies to the last two moves.
    butterfly: Vec<i16>,
    continuation: Vec<i16>,
    /// By the man, where it went, and the kind that it took.
    capture: Vec<i16>,
    /// How the search has differed from the evaluation: by White's men, by Black's, and by the last two moves.
    correction: Vec<i16>,
}

/// Moves a counter by `amount`, and the less the nearer it is to its limit.
fn add(counter: &mut i16, amount: i32) {
    *counter += (amount - i32::from(*counter) * amount.abs() / HISTORY_LIMIT) as i16;
}

impl History {
    pub(super) fn new() -> Self {
        Self {
            butterfly: vec![0; 2 << 16],
            continuation: vec![0; CONTINUATION_ROWS * PIECE_TOS],
            capture: vec![0; PIECE_TOS * KINDS],
            correction: vec![0; 3 * 2 * CORRECTION_SLOTS],
        }
    }

    pub(super) fn clear(&mut self) {
        [&mut self.butterfly, &mut self.continuation, &mut self.capture, &mut self.correction]
            .into_iter()
            .for_each(|table| table.fill(0));
    }

    fn quiet_slots(board: &Board, prior: [PieceTo; 2], mv: Move) -> (usize, [usize; 2]) {
        let piece_to = PieceTo::of(board, mv).0;
        (
            board.side.index() << 16 | usize::from(mv.from) << 8 | usize::from(mv.to),
            prior.map(|earlier| earlier.0 % CONTINUATION_ROWS * PIECE_TOS + piece_to),
        )
    }

    fn capture_slot(board: &Board, mv: Move) -> usize {
        PieceTo::of(board, mv).0 * KINDS + board.victim(mv).map_or(0, |victim| victim.kind().into())
    }

    pub(super) fn quiet(&self, board: &Board, prior: [PieceTo; 2], mv: Move) -> i32 {
        let (butterfly, [last, earlier]) = Self::quiet_slots(board, prior, mv);
        i32::from(self.butterfly[butterfly])
            + i32::from(self.continuation[last])
            + i32::from(self.continuation[earlier])
    }

    pub(super) fn noisy(&self, board: &Board, mv: Move) -> i32 {
        self.capture[Self::capture_slot(board, mv)].into()
    }

    pub(super) fn update(&mut self, board: &Board, prior: [PieceTo; 2], mv: Move, amount: i32) {
        if !board.is_quiet(mv) {
            return add(&mut self.capture[Self::capture_slot(board, mv)], amount);
        }
        let (butterfly, continuation) = Self::quiet_slots(board, prior, mv);
        add(&mut self.butterfly[butterfly], amount);
        continuation.into_iter().for_each(|slot| add(&mut self.continuation[slot], amount));
    }

    fn correction_slots(board: &Board, prior: [PieceTo; 2]) -> [usize; 3] {
        let keys = [board.army_keys[0] as usize, board.army_keys[1] as usize, prior[0].0 * 4099 + prior[1].0];
        std::array::from_fn(|table| {
            (table * 2 + board.side.index()) * CORRECTION_SLOTS + keys[table] % CORRECTION_SLOTS
        })
    }

    pub(super) fn correction(&self, board: &Board, prior: [PieceTo; 2]) -> Score {
        Self::correction_slots(board, prior).map(|slot| i32::from(self.correction[slot])).iter().sum::<i32>() / 112
    }

    pub(super) fn correct(&mut self, board: &Board, prior: [PieceTo; 2], error: Score, depth: i32) {
        let amount = (error * depth).clamp(-HISTORY_LIMIT / 4, HISTORY_LIMIT / 4);
        Self::correction_slots(board, prior).into_iter().for_each(|slot| add(&mut self.correction[slot], amount));
    }
}
