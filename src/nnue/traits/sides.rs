//! The traits that describe one side as a whole.

use super::army::{Army, Board};
use super::digits::Trait;
use super::{Traits, after, note};
use crate::chess::Role::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Role, Square, attacks};

/// How many values they have together.
pub(super) const END: usize = 3150;

#[inline(always)]
pub(super) fn list(board: &Board, rows: &mut Traits) {
    let [white, black] = &board.armies;
    list_side(white, black, rows);
    list_side(black, white, rows);
}

#[inline(always)]
fn list_side(us: &Army, them: &Army, rows: &mut Traits) {
    let passers = us.men[Pawn] & !them.men[Pawn].ahead(them.color) & !them.men[Pawn].beside().ahead(them.color);
    let mut first = 0;
    for each in [
        dangers(us, them),
        checks(us, them),
        siege(us, them),
        prospects(us, them),
        minor_freedom(us, them),
        major_freedom(us, them),
        race(us, them, passers),
        escort(us, them, passers),
        pawn_play(us, them, passers),
        material(us, them),
        burdens(us, them),
    ] {
        note(rows, after(first, each.values), us.color, each);
        first += each.values;
    }
    debug_assert_eq!(first, END);
}

/// Our men that could be taken at a profit, and those that shield our king.
#[inline(always)]
fn dangers(us: &Army, them: &Army) -> Trait {
    let outnumbered = them.once & !us.once | them.twice & !us.twice & !us.reach[Pawn];
    let (for_minors, for_rooks) = (outnumbered | them.harries[Knight], outnumbered | them.harries[Rook]);
    let (diagonal, orthogonal) = (them.men[Bishop] | them.men[Queen], them.men[Rook] | them.men[Queen]);
    let (_, shields) = attacks::checkers_and_shields(us.king, diagonal, orthogonal, us.all | them.all);
    let pinned = shields & us.non_pawn_pieces();
    Trait::BLANK
        .any(us.men[Queen] & (outnumbered | them.harries[Queen]))
        .count(us.men[Rook] & for_rooks, 2)
        .count(us.minors() & for_minors, 2)
        .count(us.men[Pawn] & outnumbered, 2)
        .level(usize::from((shields & us.all).any()) + usize::from(pinned.any()) + (pinned & for_rooks).count(), 3)
        .any(shields & them.non_pawn_pieces())
}

/// The safe checks that they have, and our king's ways out.
#[inline(always)]
fn checks(us: &Army, them: &Army) -> Trait {
    let safe = !them.all & (!us.once | them.twice & !us.twice & (us.reach[King] | us.reach[Queen]));
    let by_queen = (us.king_diagonals | us.king_orthogonals) & them.reach[Queen] & safe;
    let queen_menace = usize::from(them.men[Queen].any()) + by_queen.count().min(2);
    Trait::BLANK
        .any(attacks::knight(us.king) & them.reach[Knight] & safe)
        .any(us.king_diagonals & them.reach[Bishop] & safe)
        .any(us.king_orthogonals & them.reach[Rook] & safe)
        .level(queen_menace, 3)
        .any(by_queen & us.reach[King])
        .count(us.reach[King] & !us.all & !them.once, 3)
}

/// The attack on the nine squares round our king.
#[inline(always)]
fn siege(us: &Army, them: &Army) -> Trait {
    let centre = Square::at(us.king.file().clamp(1, 6), us.king.rank().clamp(1, 6));
    let zone = attacks::king(centre) | centre.bit();
    Trait::BLANK
        .any(zone & them.reach[Knight])
        .any(zone & them.reach[Bishop])
        .any(zone & them.reach[Rook])
        .level(usize::from(them.men[Queen].any()) + usize::from((zone & them.reach[Queen]).any()), 2)
        .count(zone & them.once & !us.twice, 4)
        .count(zone & them.twice, 2)
}

/// The threats that we could make with one safe move.
#[inline(always)]
fn prospects(us: &Army, them: &Army) -> Trait {
    let (occupied, forward, safe) = (us.all | them.all, us.color.forward(), !us.all & us.holds(them));
    let steps = us.men[Pawn].shifted(forward) & !occupied;
    let pushes = (steps | (steps & Bitboard::rank(us.color, 2)).shifted(forward) & !occupied) & !Bitboard::END_RANKS;
    let safe_pushes = pushes & !them.reach[Pawn] & (us.once | !them.once);

    let loose = them.non_pawn_pieces() & !them.once;
    let leaps = us.reach[Knight] & safe;
    let (at_king, at_queen) = (leaps & attacks::knight(them.king), leaps & attacks::knights(them.men[Queen]));
    let at_others = leaps & attacks::knights((them.men[Rook] | loose) & !them.men[Queen]);

    let mut forked = Bitboard::EMPTY;
    for check in us.reach[Queen] & (them.king_diagonals | them.king_orthogonals) & safe {
        forked |= attacks::of(Queen, us.color, check, occupied);
    }
    Trait::BLANK
        .count(attacks::pawns(us.color, safe_pushes) & (them.all ^ them.men[Pawn]), 2)
        .any(at_queen)
        .any(at_others)
        .any(at_king & (at_queen | at_others) | at_queen & at_others)
        .any(forked & loose)
        .any(forked & them.men[Pawn] & !them.once)
}

#[inline(always)]
fn minor_freedom(us: &Army, them: &Army) -> Trait {
    let open = !us.all & us.holds(them);
    let freedom = |role: Role| (us.reach[role] & open).count().div_ceil(2);
    Trait::BLANK.count(us.men[Knight], 2).level(freedom(Knight), 4).count(us.men[Bishop], 2).level(freedom(Bishop), 6)
}

#[inline(always)]
fn major_freedom(us: &Army, them: &Army) -> Trait {
    let open = !us.all & us.holds(them) & !them.reach[Knight] & !them.reach[Bishop];
    let queen_freedom =
        usize::from(us.men[Queen].any()) + (us.reach[Queen] & open & !them.reach[Rook]).count().div_ceil(2);
    Trait::BLANK.count(us.men[Rook], 2).level((us.reach[Rook] & open).count().div_ceil(2), 8).level(queen_freedom, 8)
}

/// The square in front of our foremost passed pawn, and how far that has come.
#[inline(always)]
fn next_stop(us: &Army, passers: Bitboard) -> (Square, Trait) {
    let seen = passers.seen_by(us.color).last();
    (seen.offset(8).seen_by(us.color), Trait::BLANK.level(usize::from(seen.rank().wrapping_sub(1)), 5))
}

/// How near the kings are to our foremost passed pawn.
#[inline(always)]
fn race(us: &Army, them: &Army, passers: Bitboard) -> Trait {
    let (stop, progress) = next_stop(us, passers);
    progress.level(us.king.distance(stop).into(), 4).level(them.king.distance(stop).into(), 6).of(passers)
}

/// Who controls the path of that pawn.
#[inline(always)]
fn escort(us: &Army, them: &Army, passers: Bitboard) -> Trait {
    let (stop, progress) = next_stop(us, passers);
    let (stop, path) = (stop.bit(), stop.bit() | stop.bit().ahead(us.color));
    progress
        .level((stop & (us.all | them.all)).count() + (stop & them.all).count(), 2)
        .any(stop & us.once)
        .level((stop & them.once).count() + usize::from((path & (them.once | them.all)).any()), 2)
        .any(stop.shifted(-us.color.forward()) & (us.reach[Pawn] | us.men[Pawn].beside()))
        .of(passers)
}

/// What decides endings: our king's way to their weak pawns, and what our own pawns can still do.
#[inline(always)]
fn pawn_play(us: &Army, them: &Army, passers: Bitboard) -> Trait {
    let (prey, mut within_reach, mut steps) = (them.men[Pawn] & !them.reach[Pawn], us.reach[King], 0);
    for _ in 0..4 {
        steps += usize::from((within_reach & prey).is_empty());
        within_reach = within_reach.grown();
    }
    let pushes = us.men[Pawn].shifted(us.color.forward()) & !(us.all | them.all) & (!them.once | us.reach[Pawn]);
    Trait::BLANK.level(steps, 4).count(pushes, 4).count(them.non_pawn_pieces(), 3).count(passers, 2)
}

#[inline(always)]
fn material(us: &Army, them: &Army) -> Trait {
    let bishops = us.men[Bishop] | them.men[Bishop];
    let has_both_colours = (bishops & Bitboard::DARK).any() & (bishops & !Bitboard::DARK).any();
    let are_opposite = has_both_colours & (us.men[Bishop].count() == 1) & (them.men[Bishop].count() == 1);
    Trait::BLANK
        .any(us.men[Queen])
        .count(us.men[Rook], 2)
        .level(if are_opposite { 3 } else { us.men[Bishop].count().min(2) }, 3)
        .count(us.men[Knight], 2)
        .count(us.men[Pawn], 6)
}

/// Our men that are unguarded, or that depend on a single guard.
#[inline(always)]
fn burdens(us: &Army, them: &Army) -> Trait {
    let dependent = (us.all ^ us.men[King]) & them.once & !us.twice;
    Trait::BLANK
        .count(us.non_pawn_pieces() & !us.once, 2)
        .count(dependent & us.reach[Queen], 2)
        .any(dependent & us.reach[King])
        .any(dependent & us.reach[Rook])
        .any(dependent & (us.reach[Knight] | us.reach[Bishop]))
        .count(us.non_pawn_pieces() & them.once, 2)
}
