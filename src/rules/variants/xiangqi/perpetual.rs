//! Xiangqi's rules against perpetual check and perpetual chase.

use crate::rules::Termination;
use crate::rules::chess::Color;
use crate::rules::variants::board::{Board, Move, Special, Turn};
use crate::rules::variants::geometry::{Cell, KING, PAWN, Piece};
use crate::rules::variants::rules::Zone;

/// The side that loses by the moves of `cycle` from `start`, and why.
pub(crate) fn offence(start: &Board, cycle: &[Turn]) -> Option<(Color, Termination)> {
    let replay = |board: &mut Board, turn: &Turn| Some((std::mem::replace(board, board.after(turn.mv)), turn.mv));
    let cycle: Vec<(Board, Move)> = cycle.iter().scan(start.clone(), replay).collect();
    let sole_offender =
        |offends: [bool; 2]| (offends[0] != offends[1]).then(|| if offends[0] { Color::White } else { Color::Black });
    let checks = Color::BOTH.map(|side| cycle.iter().all(|(board, _)| board.side == side || board.is_check()));
    if checks.contains(&true) {
        return sole_offender(checks).map(|side| (side, Termination::PerpetualCheck));
    }
    sole_offender(Color::BOTH.map(|side| chases_throughout(&cycle, side)))
        .map(|side| (side, Termination::PerpetualChase))
}

/// Whether every move of `side` chases one and the same piece.
fn chases_throughout(cycle: &[(Board, Move)], side: Color) -> bool {
    let mut quarry: Vec<Cell> = cycle[0].0.army(!side).collect();
    for (board, mv) in cycle {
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

/// Whether `mv` lets an attacker win the piece on `cell` that could not before: by a new attack, or by the loss of the
/// piece's protection. In `after`, the same side is to move again.
fn is_chased(before: &Board, mv: Move, after: &Board, cell: Cell) -> bool {
    let variant = before.variant;
    let side = before.side;
    let Some(victim) = after.at(cell) else { return false };
    if victim.kind() == KING
        || (victim.kind() == PAWN && Zone::OwnHalf.holds(variant.rules.shape, variant.place(cell, !side)))
    {
        return false;
    }
    let mut attackers = after.attackers(cell, side).filter(|(_, attacker)| ![KING, PAWN].contains(&attacker.kind()));
    attackers
        .any(|(from, _)| wins(after, from, cell) && !wins(before, if from == mv.to { mv.from } else { from }, cell))
}

/// Whether the mover's piece on `from` can take the piece on `cell` with profit, and is not merely offering an exchange.
fn wins(board: &Board, from: Cell, cell: Cell) -> bool {
    let (Some(attacker), Some(victim), Some(taken)) =
        (board.at(from), board.at(cell), after_capture(board, from, cell))
    else {
        return false;
    };
    let mut reply = board.clone();
    reply.side = !board.side;
    let is_exchange_offer = attacker.kind() == victim.kind() && after_capture(&reply, cell, from).is_some();
    let is_protected =
        taken.attackers(cell, !board.side).any(|(guard, _)| after_capture(&taken, guard, cell).is_some());
    !is_exchange_offer && (!is_protected || rank(board, victim) > rank(board, attacker))
}

/// The position after a capture, if it is legal.
fn after_capture(board: &Board, from: Cell, to: Cell) -> Option<Board> {
    board.hits(from, to, board.occupied()).then(|| board.after_if_legal(Move { from, to, special: Special::None }))?
}

fn rank(board: &Board, piece: Piece) -> u8 {
    match board.variant.letter(piece).to_ascii_uppercase() {
        'R' => 2,
        'N' | 'C' => 1,
        _ => 0,
    }
}
