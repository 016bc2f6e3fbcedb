//! The features of single pieces and lines. They are the same anywhere on the board, so few games teach them.

use super::army::{Army, Board};
use super::digits::Feature;
use super::lines::Lines;
use super::pieces::{Pieces, first_class};
use super::{Rows, after, note, note_batch, sides};
use crate::cpu::{Cpu, Vector};
use crate::rules::chess::Role::{self, Bishop, King, Knight, Pawn, Queen, Rook};
use crate::rules::chess::attacks;
use crate::rules::chess::{Batch, Batches, Bitboard, Color};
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
pub(super) fn list(cpu: impl Cpu, board: &Board, rows: &mut impl Rows) {
    let [white, black] = &board.armies;
    // These two are always there, and so tell the network that it is shown the tactical features.
    note(rows, DEVELOPMENTS, Color::White, development(white, black, board.castling));
    note(rows, DEVELOPMENTS, Color::Black, development(black, white, board.castling));
    let attacked = white.all & black.once | black.all & white.once;
    let guarded = white.all & white.once | black.all & black.once;
    // These are found early, so that the processor has other work until they are known.
    let mut lines = Lines::new();
    lines.find(cpu, board, board.occupied & !(board.roles[Pawn] & guarded));
    for batch in Batches(cpu, attacked & !board.roles[King]) {
        let pieces = Pieces::new(board, batch);
        note_batch(rows, batch.len, pieces.owners, [(EXCHANGES, exchange(pieces)), (PLIGHTS, plight(pieces))]);
    }
    for batch in Batches(cpu, board.occupied & !(attacked | guarded | board.roles[King])) {
        let pieces = Pieces::new(board, batch);
        note_batch(rows, batch.len, pieces.owners, [(STRAYS, stray(pieces))]);
    }
    lines.list(cpu, board, rows);
    list_checks(cpu, white, black, rows);
    list_checks(cpu, black, white, rows);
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
fn exchange<V: Vector>(pieces: Pieces<V>) -> Feature<V> {
    let (direct, all) = (pieces.attackers(Bitboard::EMPTY), pieces.attackers(Bitboard::ALL));
    let (ours, theirs) = (pieces.set(|us, _| us.all), pieces.set(|_, them| them.all));
    Feature::new(pieces.roles(), 4)
        .level(first_class(pieces.board.roles, direct & theirs), 4)
        .level(first_class(pieces.board.roles, direct & ours), 5)
        .level((all & theirs).count_ones().less_one(), 2)
        .level((all & ours).count_ones().less_one(), 2)
}

/// What an attacked piece can do about it, and what would fall with it.
#[inline(always)]
fn plight<V: Vector>(pieces: Pieces<V>) -> Feature<V> {
    let (square, sight, harried) = (pieces.batch.bits(), pieces.sights(), pieces.harried_squares());
    let prey = sight & pieces.set(|_, them| them.non_pawn_pieces());
    let dependents = sight & pieces.set(|us, them| (us.all ^ us.pieces[King]) & them.once & !us.twice);
    Feature::new(pieces.roles(), 4)
        .any(square & (pieces.set(|us, them| them.holds(us)) | harried))
        .count(sight & pieces.set(|us, them| !us.all & us.holds(them)) & !harried, 2)
        .graded(prey, pieces.set(|_, them| !them.once | them.pieces[Rook] | them.pieces[Queen]))
        .any(square & pieces.set(|us, them| them.checks_on(us)))
        .graded(dependents, pieces.batch.splat(!pieces.board.roles[Pawn]))
        .level(pieces.half_ranks(), 3)
}

/// The safe moves that would attack a piece who has no guard.
#[inline(always)]
fn stray<V: Vector>(pieces: Pieces<V>) -> Feature<V> {
    let Pieces { board, batch, .. } = pieces;
    let (diagonal, orthogonal) = (batch.bishop(batch.splat(board.occupied)), batch.rook(batch.splat(board.occupied)));
    let safe_moves = |role: Role| move |us: &Army, them: &Army| them.reach[role] & !them.all & them.holds(us);
    Feature::new(pieces.roles(), 4)
        .level(pieces.half_ranks(), 3)
        .count((diagonal | orthogonal) & pieces.set(|us, them| them.reach[Queen] & !them.all & !us.once), 2)
        .any(orthogonal & pieces.set(safe_moves(Rook)))
        .any(diagonal & pieces.set(safe_moves(Bishop)))
        .any(batch.knight() & pieces.set(safe_moves(Knight)))
}

#[inline(always)]
fn list_checks(cpu: impl Cpu, us: &Army, them: &Army, rows: &mut impl Rows) {
    for batch in Batches(cpu, us.checks_on(them) & !us.all) {
        let side = batch.squares.splat(us.color.index() as u64);
        note_batch(rows, batch.len, side, [(CHECKS, check(us, them, batch))]);
    }
}

/// A square from which we could give check, safe or not.
#[inline(always)]
fn check<V: Vector>(us: &Army, them: &Army, batch: Batch<V>) -> Feature<V> {
    let by_knight = attacks::knight(them.king);
    let by_bishop = them.king_diagonals & us.reach[Bishop];
    let by_rook = them.king_orthogonals & us.reach[Rook];
    let by_queen = !(by_knight | by_bishop | by_rook);
    let (square, occupied) = (batch.bits(), batch.splat((us.all | them.all) ^ them.pieces[King]));
    let sight = batch.knight().only_if(square & batch.splat(by_knight))
        | batch.bishop(occupied).only_if(square & batch.splat(by_bishop | by_queen))
        | batch.rook(occupied).only_if(square & batch.splat(by_rook | by_queen));
    let checker = square.splat(2).only_if(square & batch.splat(them.king_diagonals))
        + square.splat(4).only_if(square & batch.splat(them.king_orthogonals))
        - (square & batch.splat(by_queen)).any();
    Feature::new(checker, 4)
        .level(first_class(&them.reach, square), 5)
        .any(square & batch.splat(them.twice))
        .any(square & batch.splat(us.twice))
        .any(square & batch.splat(them.all))
        .count(batch.splat(them.reach[King] & !them.all & !us.once) & !sight, 2)
        .any(sight & batch.splat(them.non_pawn_pieces() & (!them.once | them.pieces[Queen])))
}
