//! Counting the leaves of the move tree, which checks the generator.

use super::movegen::ALL;
use super::{Color, MoveList, Position};
use crate::cpu::{Cpu, featured, with_best_cpu};

/// Subtrees of this depth take about a millisecond, and are counted without a look at the stop signal.
const UNINTERRUPTED_DEPTH: u32 = 4;

impl Position {
    /// The number of legal move sequences of `depth` plies. Draw rules play no part.
    pub fn perft(&self, depth: u32) -> u64 {
        with_best_cpu!(|cpu| match depth {
            0 => 1,
            1 => self.count_moves() as u64,
            _ => leaves(cpu.narrowed(), self, depth),
        })
    }

    /// Perft that gives up once `is_stopped` says so.
    pub(crate) fn perft_until(&self, depth: u32, is_stopped: &dyn Fn() -> bool) -> Option<u64> {
        if depth <= UNINTERRUPTED_DEPTH {
            return Some(self.perft(depth));
        }
        crate::host::yield_now();
        let below = |&mv| if is_stopped() { None } else { self.after(mv).perft_until(depth - 1, is_stopped) };
        self.moves().iter().map(below).sum()
    }
}

fn leaves<C: Cpu>(cpu: C, position: &Position, depth: u32) -> u64 {
    featured!(cpu, {
        let mut moves = MoveList::new();
        position.generate::<ALL>(&mut moves);
        match (depth, position.side) {
            (2, Color::White) => replies(position, Color::White, &moves),
            (2, Color::Black) => replies(position, Color::Black, &moves),
            _ => moves.iter().map(|&mv| leaves(cpu, &position.after(mv), depth - 1)).sum(),
        }
    })
}

/// The number of replies to all of `moves`. Naming the `mover` outright lets the compiler fold its shifts and ranks.
#[inline(always)]
fn replies(position: &Position, mover: Color, moves: &MoveList) -> u64 {
    let mut total = 0;
    for &mv in moves {
        let mut child = position.clone();
        child.side = mover;
        child.apply(mv);
        total += child.count_moves() as u64;
    }
    total
}
