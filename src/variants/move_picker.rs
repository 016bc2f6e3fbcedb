//! Moves by stages, so that a cutoff spares the later ones: the TT move, good captures, quiet moves, bad captures.

use super::history::{History, PieceTo};
use crate::family::{Board, Move};
use crate::runtime::Packable;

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

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    #[default]
    Start,
    TtMove,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

/// It is kept from node to node for its memory.
#[derive(Clone, Default)]
pub(super) struct MovePicker {
    /// That of the last move given out.
    pub(super) stage: Stage,
    pub(super) skips_quiets: bool,
    tt_move: Option<Move>,
    generated: Vec<Move>,
    ranked: Vec<(i32, Move)>,
    bad_noisy: Vec<Move>,
}

impl MovePicker {
    pub(super) fn begin(&mut self, board: &Board, tt_move: Option<TtMove>, skips_quiets: bool) {
        let tt_move = tt_move
            .map(|mv| mv.0.to_le_bytes())
            .and_then(|[from, to]| board.candidate_between(from, to, &mut self.generated));
        (self.stage, self.skips_quiets) = (Stage::Start, skips_quiets);
        self.tt_move = tt_move.filter(|&mv| !skips_quiets || !board.is_quiet(mv));
        self.bad_noisy.clear();
    }

    pub(super) fn next(&mut self, board: &Board, history: &History, prior: [PieceTo; 2]) -> Option<Move> {
        if self.stage == Stage::Start {
            self.stage = Stage::TtMove;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::TtMove {
            self.stage = Stage::GoodNoisy;
            self.rank::<true, false>(board, |mv| {
                16 * board.gain(mv) - board.variant.value(board.mover(mv)) + history.noisy(board, mv) / 4
            });
        }
        while self.stage == Stage::GoodNoisy {
            match self.take_best() {
                Some(mv) if board.see_at_least(mv, -40) => return Some(mv),
                Some(mv) => self.bad_noisy.push(mv),
                None => {
                    self.stage = Stage::Quiet;
                    self.bad_noisy.reverse();
                    if !self.skips_quiets {
                        self.rank::<false, true>(board, |mv| history.quiet(board, prior, mv));
                    }
                }
            }
        }
        if !self.skips_quiets && !self.ranked.is_empty() {
            return self.take_best();
        }
        self.stage = Stage::BadNoisy;
        self.bad_noisy.pop()
    }

    fn rank<const NOISY: bool, const QUIET: bool>(&mut self, board: &Board, score: impl Fn(Move) -> i32) {
        self.generated.clear();
        board.generate::<NOISY, QUIET>(&mut self.generated);
        self.ranked.clear();
        self.ranked.extend(self.generated.iter().filter(|&&mv| Some(mv) != self.tt_move).map(|&mv| (score(mv), mv)));
    }

    fn take_best(&mut self) -> Option<Move> {
        let (index, _) = self.ranked.iter().enumerate().max_by_key(|(_, (score, _))| *score)?;
        Some(self.ranked.swap_remove(index).1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::family::{AnyGame, Kind};
    use crate::random::Random;

    #[test]
    fn every_candidate_comes_once_whatever_the_tt_move() {
        let (mut picker, history, mut random) = (MovePicker::default(), History::new(), Random::new(1));
        for kind in Kind::names().flat_map(Kind::named) {
            let AnyGame::Variant(mut game) = kind.start() else { continue };
            while let Some(mv) = random.pick(&game.legal_moves()).filter(|_| game.board.move_number < 150) {
                let tt_move = if random.chance(0.5) { TtMove::of(mv) } else { TtMove(random.next() as u16) };
                picker.begin(&game.board, Some(tt_move), false);
                let picked: Vec<Move> =
                    std::iter::from_fn(|| picker.next(&game.board, &history, Default::default())).collect();
                let candidates = game.board.candidates();
                assert!(
                    picked.len() == candidates.len() && candidates.iter().all(|mv| picked.contains(mv)),
                    "{}",
                    game.fen()
                );
                game.push(mv);
            }
        }
    }
}
