//! What the search learns of moves and evaluations as it goes.

use crate::chess::Color;
use crate::family::{Board, KINDS, MOST_CELLS, Move, Piece};
use crate::runtime::score::Score;
use crate::search::Counter;

/// Earlier moves are hashed into this many rows of continuation history.
const CONTINUATION_ROWS: usize = 509;
const CORRECTION_SLOTS: usize = 1 << 14;
/// The sum of the corrections is divided by this.
const CORRECTION_DIVISOR: i32 = 160;

/// A man and where it went, or none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct PieceTo(usize);

impl PieceTo {
    const COUNT: usize = 2 * KINDS * MOST_CELLS + 1;
    pub(super) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn new(piece: Piece, mv: Move) -> Self {
        Self(piece.index() * MOST_CELLS + usize::from(mv.to) + 1)
    }
}

/// A quiet move by side, origin and target.
#[derive(Clone, Copy)]
pub(super) struct Butterfly(usize);

impl Butterfly {
    #[inline(always)]
    pub(super) fn new(side: Color, mv: Move) -> Self {
        Self((side.index() * MOST_CELLS + usize::from(mv.from)) * MOST_CELLS + usize::from(mv.to))
    }
}

pub(super) struct History {
    /// How quiet moves have done: alone, and as replies to the last two moves.
    butterfly: Vec<Counter>,
    continuation: Vec<Counter>,
    /// By the man, where it went, and the kind that it took.
    capture: Vec<Counter>,
    /// How the search has differed from the evaluation: by White's men, by Black's, and by the last two moves.
    correction: Vec<Counter>,
}

impl History {
    pub(super) fn new() -> Self {
        let table = |size| vec![Counter::default(); size];
        Self {
            butterfly: table(2 * MOST_CELLS * MOST_CELLS),
            continuation: table(CONTINUATION_ROWS * PieceTo::COUNT),
            capture: table(PieceTo::COUNT * KINDS),
            correction: table(3 * 2 * CORRECTION_SLOTS),
        }
    }

    pub(super) fn clear(&mut self) {
        for table in [&mut self.butterfly, &mut self.continuation, &mut self.capture, &mut self.correction] {
            bytemuck::fill_zeroes(table);
        }
    }

    #[inline(always)]
    fn continuation_slot(earlier: PieceTo, piece_to: PieceTo) -> usize {
        earlier.0 % CONTINUATION_ROWS * PieceTo::COUNT + piece_to.0
    }

    #[inline(always)]
    fn capture_slot(board: &Board, mv: Move) -> usize {
        PieceTo::new(board.mover(mv), mv).0 * KINDS + board.victim(mv).map_or(0, |victim| victim.kind().into())
    }

    #[inline(always)]
    pub(super) fn quiet(&self, prior: [PieceTo; 2], piece: Piece, mv: Move) -> i32 {
        let continuation = |earlier| self.continuation[Self::continuation_slot(earlier, PieceTo::new(piece, mv))].get();
        self.butterfly[Butterfly::new(piece.color(), mv).0].get() + continuation(prior[0]) + continuation(prior[1])
    }

    #[inline(always)]
    pub(super) fn noisy(&self, board: &Board, mv: Move) -> i32 {
        self.capture[Self::capture_slot(board, mv)].get()
    }

    pub(super) fn of(&self, board: &Board, prior: [PieceTo; 2], mv: Move) -> i32 {
        if board.is_quiet(mv) { self.quiet(prior, board.mover(mv), mv) } else { self.noisy(board, mv) }
    }

    pub(super) fn update(&mut self, board: &Board, prior: [PieceTo; 2], mv: Move, amount: i32) {
        if !board.is_quiet(mv) {
            return self.capture[Self::capture_slot(board, mv)].add(amount);
        }
        self.update_butterfly(Butterfly::new(board.side, mv), amount);
        self.update_continuation(prior, PieceTo::new(board.mover(mv), mv), amount);
    }

    pub(super) fn update_butterfly(&mut self, butterfly: Butterfly, amount: i32) {
        self.butterfly[butterfly.0].add(amount);
    }

    pub(super) fn update_continuation(&mut self, prior: [PieceTo; 2], piece_to: PieceTo, amount: i32) {
        for earlier in prior.into_iter().filter(|&earlier| earlier != PieceTo::NONE) {
            self.continuation[Self::continuation_slot(earlier, piece_to)].add(amount);
        }
    }

    fn correction_slots(board: &Board, prior: [PieceTo; 2]) -> [usize; 3] {
        let keys = [board.army_keys[0] as usize, board.army_keys[1] as usize, prior[0].0 * 4099 + prior[1].0];
        std::array::from_fn(|table| {
            (table * CORRECTION_SLOTS + keys[table] % CORRECTION_SLOTS) * 2 + board.side.index()
        })
    }

    pub(super) fn correction(&self, board: &Board, prior: [PieceTo; 2]) -> Score {
        let errors = Self::correction_slots(board, prior).map(|slot| self.correction[slot].get());
        errors.iter().sum::<i32>() / CORRECTION_DIVISOR
    }

    pub(super) fn correct(&mut self, board: &Board, prior: [PieceTo; 2], error: Score, depth: i32) {
        Self::correction_slots(board, prior).into_iter().for_each(|slot| self.correction[slot].correct(error, depth));
    }
}
