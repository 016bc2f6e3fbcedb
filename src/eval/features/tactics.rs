//! The features of single pieces and lines. They are the same anywhere on the board, so few games teach them.

use super::army::{Army, Board};
use super::digits::Feature;
use super::{Rows, after, note, sides};
use crate::rules::chess::Role::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::rules::chess::attacks;
use crate::rules::chess::{Bitboard, Color, Square};
use std::ops::Range;

pub(super) const DEVELOPMENTS: Range<usize> = after(sides::END, 128);
pub(super) const EXCHANGES: Range<usize> = after(DEVELOPMENTS.end, 1350);
pub(super) const PLIGHTS: Range<usize> = after(EXCHANGES.end, 2160);
pub(super) const STRAYS: Range<usize> = after(PLIGHTS.end, 480);
pub(super) const LINES: Range<usize> = after(STRAYS.end, 3840);
pub(super) const CHECKS: Range<usize> = after(LINES.end, 1440);
pub(super) const END: usize = CHECKS.end;

/// Where it can, one loop serves both sides, since the end of each costs a mispredicted branch.
#[inline(always)]
pub(super) fn list(board: &Board, rows: &mut impl Rows) {
    let [white, black] = &board.armies;
    // These two are always there, and so tell the network that it is shown the tactical features.
    note(rows, DEVELOPMENTS, Color::White, development(white, black, board.castling));
    note(rows, DEVELOPMENTS, Color::Black, development(black, white, board.castling));
    let attacked = white.all & black.once | black.all & white.once;
    let guarded = white.all & white.once | black.all & black.once;
    for square in attacked & !board.roles[King] {
        let (us, them) = board.sides_at(square);
        note(rows, EXCHANGES, us.color, exchange(board, us, them, square));
        note(rows, PLIGHTS, us.color, plight(board, us, them, square));
    }
    for square in board.occupied & !(attacked | guarded | board.roles[King]) {
        let (us, them) = board.sides_at(square);
        note(rows, STRAYS, us.color, stray(board, us, them, square));
    }
    let targets = board.occupied & !(board.roles[Pawn] & guarded);
    list_lines(board, Bishop, targets, rows);
    list_lines(board, Rook, targets, rows);
    list_checks(board, white, black, rows);
    list_checks(board, black, white, rows);
}

/// Where our king may still castle, and the moves that would gain time against our queen and rooks.
#[inline(always)]
fn development(us: &Army, them: &Army, castling: Bitboard) -> Feature {
    let occupied = us.all | them.all;
    let safe = !them.all & them.holds(us);
    let kings_wing = Bitboard(0x0F0F_0F0F_0F0F_0F0F << (us.king.file() & 4));
    let sight = |role: Role, pieces: Bitboard| {
        let mut squares = Bitboard::EMPTY;
        for square in pieces {
            squares |= attacks::of(role, us.color, square, occupied);
        }
        squares & them.reach[role] & safe
    };
    Feature::BLANK
        .any(castling & us.all & kings_wing)
        .any(castling & us.all & !kings_wing)
        .any(kings_wing & them.pieces[King])
        .any(them.pieces[Queen])
        .any(sight(Bishop, us.pieces[Queen]) & them.twice)
        .any(sight(Rook, us.pieces[Queen]) & them.twice)
        .any(sight(Bishop, us.pieces[Rook]))
}

/// Who would trade on the square of an attacked piece. A slider behind another counts too.
#[inline(always)]
fn exchange(board: &Board, us: &Army, them: &Army, square: Square) -> Feature {
    let direct = board.attackers(square, Bitboard::EMPTY);
    let all = board.attackers(square, Bitboard::ALL);
    Feature::BLANK
        .level(board.role_at(square), 4)
        .level(board.cheapest(direct & them.all), 4)
        .level(board.cheapest(direct & us.all), 5)
        .level((all & them.all).count().saturating_sub(1), 2)
        .level((all & us.all).count().saturating_sub(1), 2)
}

/// What an attacked piece can do about it, and what would fall with it.
#[inline(always)]
fn plight(board: &Board, us: &Army, them: &Army, square: Square) -> Feature {
    let role = board.role_at(square);
    let sight = board.sight(us.color, square);
    let dependents = sight & (us.all ^ us.pieces[King]) & them.once & !us.twice;
    Feature::BLANK
        .level(role, 4)
        .has(them.holds(us) | them.harries[role], square)
        .count(sight & !us.all & us.holds(them) & !them.harries[role], 2)
        .graded(sight & them.non_pawn_pieces(), !them.once | them.pieces[Rook] | them.pieces[Queen])
        .has(them.checks_on(us), square)
        .graded(dependents, !us.pieces[Pawn])
        .level(half_rank(us, square), 3)
}

/// The safe moves that would attack a piece who has no guard.
#[inline(always)]
fn stray(board: &Board, us: &Army, them: &Army, square: Square) -> Feature {
    let (diagonal, orthogonal) = (attacks::bishop(square, board.occupied), attacks::rook(square, board.occupied));
    let safe = !them.all & them.holds(us);
    Feature::BLANK
        .level(board.role_at(square), 4)
        .level(half_rank(us, square), 3)
        .count((diagonal | orthogonal) & them.reach[Queen] & !them.all & !us.once, 2)
        .any(orthogonal & them.reach[Rook] & safe)
        .any(diagonal & them.reach[Bishop] & safe)
        .any(attacks::knight(square) & them.reach[Knight] & safe)
}

#[inline(always)]
fn half_rank(us: &Army, square: Square) -> usize {
    usize::from(square.seen_by(us.color).rank() / 2)
}

/// Finds the `targets` that one piece shields from a slider that moves like `kind`.
#[inline(always)]
fn list_lines(board: &Board, kind: Role, targets: Bitboard, rows: &mut impl Rows) {
    for slider in board.roles[kind] | board.roles[Queen] {
        let (us, them) = board.sides_at(slider);
        let near = attacks::of(kind, us.color, slider, board.occupied);
        for target in attacks::of(kind, us.color, slider, board.occupied & !near) & !near & targets & them.all {
            let feature = line(board, us, them, [slider, target]).level(usize::from(kind == Rook), 1);
            note(rows, LINES, us.color, feature);
        }
    }
}

/// A pin or a skewer if the piece between is theirs, and a discovered attack if it is ours.
#[inline(always)]
fn line(board: &Board, us: &Army, them: &Army, [slider, target]: [Square; 2]) -> Feature {
    let shield = (attacks::between(slider, target) & board.occupied).first();
    let pushes = us.pieces[Pawn].shifted(us.color.forward()) & !board.occupied;
    let (is_pressed, has_sting) = if us.all.has(shield) {
        let can_step_off = pushes.has(shield.offset(us.color.forward())) & (slider.file() != target.file());
        let can_strike = (board.sight(us.color, shield) & (them.all | us.checks_on(them) & !us.all)).any();
        (them.once.has(shield), can_strike | us.pieces[Pawn].has(shield) & can_step_off)
    } else {
        (us.twice.has(shield), (us.reach[Pawn] | attacks::pawns(us.color, pushes)).has(shield))
    };
    // A pawn counts only without a guard, and a king's guards make no difference.
    let prize = board.role_at(target) * 2 + usize::from(them.once.has(target));
    Feature::BLANK
        .has(us.pieces[Queen], slider)
        .level(board.role_at(shield), 5)
        .has(us.all, shield)
        .level(prize.saturating_sub(1), 9)
        .has(them.once & !us.once, slider)
        .level(is_pressed.into(), 1)
        .level(has_sting.into(), 1)
}

/// Each square from which we could give check, safe or not.
#[inline(always)]
fn list_checks(board: &Board, us: &Army, them: &Army, rows: &mut impl Rows) {
    let by_knight = attacks::knight(them.king);
    let by_bishop = them.king_diagonals & us.reach[Bishop];
    let by_rook = them.king_orthogonals & us.reach[Rook];
    for square in us.checks_on(them) & !us.all {
        let occupied = board.occupied ^ them.pieces[King];
        let by_queen = !(by_knight | by_bishop | by_rook);
        let sight = attacks::knight(square).only_if(by_knight.has(square))
            | attacks::bishop(square, occupied).only_if((by_bishop | by_queen).has(square))
            | attacks::rook(square, occupied).only_if((by_rook | by_queen).has(square));
        let checker = 2 * usize::from(them.king_diagonals.has(square))
            + 4 * usize::from(them.king_orthogonals.has(square))
            - usize::from(by_queen.has(square));
        let check = Feature::BLANK
            .level(checker, 4)
            .level(them.cheapest_at(square), 5)
            .has(them.twice, square)
            .has(us.twice, square)
            .has(them.all, square)
            .count(them.reach[King] & !them.all & !us.once & !sight, 2)
            .any(sight & them.non_pawn_pieces() & (!them.once | them.pieces[Queen]));
        note(rows, CHECKS, us.color, check);
    }
}
