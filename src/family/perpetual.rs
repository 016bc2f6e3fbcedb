//! Xiangqi's rules against perpetual check and perpetual chase.

use super::board::{Board, Move, Special, Turn};
use super::piece::{Cell, KING, PAWN, Piece};
use super::rules::Zone;
use crate::chess::Color;

/// The side that loses by the moves of `cycle`, and why.
pub(crate) fn offence(cycle: &[Turn]) -> Option<(Color, &'static str)> {
    let sole_offender =
        |offends: [bool; 2]| (offends[0] != offends[1]).then(|| if offends[0] { Color::White } else { Color::Black });
    let checks = Color::BOTH.map(|side| cycle.iter().all(|turn| turn.board.side == side || turn.board.is_check()));
    if checks.contains(&true) {
        return sole_offender(checks).map(|side| (side, "the opponent's perpetual check"));
    }
    sole_offender(Color::BOTH.map(|side| chases_throughout(cycle, side)))
        .map(|side| (side, "the opponent's perpetual chase"))
}

/// Whether every move of `side` chases one and the same man.
fn chases_throughout(cycle: &[Turn], side: Color) -> bool {
    let mut quarry: Vec<Cell> = cycle[0].board.men(!side).map(|(cell, _)| cell).collect();
    for Turn { board, mv, .. } in cycle {
        if board.side == side {
            let mut after = board.after(*mv);
            after.side = side;
            quarry.retain(|&cell| is_chased(board, *mv, &after, cell));
        } else if let Some(cell) = quarry.iter_mut().find(|cell| **cell == mv.from) {
            *cell = mv.to;
        }
    }
    !quarry.is_empty()
}

/// Whether `mv` makes a new threat to the man on `cell`. In `after`, the same side is to move again.
fn is_chased(before: &Board, mv: Move, after: &Board, cell: Cell) -> bool {
    let (variant, side) = (before.variant, before.side);
    let Some(victim) = after.at(cell) else { return false };
    if victim.kind() == KING
        || (victim.kind() == PAWN && Zone::OwnHalf.holds(variant.rules.shape, variant.place(cell, !side)))
    {
        return false;
    }
    after.attackers(cell, side).filter(|(_, attacker)| ![KING, PAWN].contains(&attacker.kind())).any(
        |(from, attacker)| {
            let Some(taken) = after_capture(after, from, cell) else { return false };
            let is_new = after_capture(before, if from == mv.to { mv.from } else { from }, cell).is_none();
            let mut reply = after.clone();
            reply.side = !side;
            let is_exchange_offer = attacker.kind() == victim.kind() && after_capture(&reply, cell, from).is_some();
            let is_protected =
                taken.attackers(cell, !side).any(|(guard, _)| after_capture(&taken, guard, cell).is_some());
            is_new && !is_exchange_offer && (!is_protected || standing(before, victim) > standing(before, attacker))
        },
    )
}

/// The position after a capture, if it is legal.
fn after_capture(board: &Board, from: Cell, to: Cell) -> Option<Board> {
    // The king only glares down its file, and takes nothing there.
    let mut reaches = false;
    for ray in board.variant.rays(board.at(from)?, from) {
        board.walk(ray, |cell, _| reaches |= cell == to);
    }
    board.after_if_legal(Move { from, to, special: Special::None }).filter(|_| reaches)
}

fn standing(board: &Board, piece: Piece) -> u8 {
    match board.variant.letter(piece).to_ascii_uppercase() {
        'R' => 2,
        'N' | 'C' => 1,
        _ => 0,
    }
}
