//! The features that describe one side as a whole. They are worked out for both sides at once.

use super::Features;
use super::army::{Army, Board};
use super::digits::{Feature, Level};
use super::pairs::{Levels, Sets, for_each_side};
use crate::rules::chess::Role::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::rules::chess::attacks;
use crate::rules::chess::{Bitboard, Color, Square};

/// How many values they have together.
pub(super) const END: usize = 3150;
const KINDS: usize = 11;

/// One feature of White and the same of Black.
type FeaturePair = Feature<Levels>;

impl FeaturePair {
    #[inline(always)]
    fn blank() -> Self {
        Self { value: Levels::both(0), values: 1 }
    }
}

/// The sets of an [`Army`], for each side's own or for each side's enemy.
struct Armies {
    all: Sets,
    pieces: [Sets; 6],
    reach: [Sets; 6],
    once: Sets,
    twice: Sets,
    king_diagonals: Sets,
    king_orthogonals: Sets,
}

impl Armies {
    #[inline(always)]
    fn new(white: &Army, black: &Army) -> Self {
        let mut pieces = [Sets::both(Bitboard::EMPTY); 6];
        let mut reach = [Sets::both(Bitboard::EMPTY); 6];
        for role in 0..6 {
            pieces[role] = Sets::new([white.pieces[role], black.pieces[role]]);
            reach[role] = Sets::new([white.reach[role], black.reach[role]]);
        }
        Self {
            all: Sets::new([white.all, black.all]),
            pieces,
            reach,
            once: Sets::new([white.once, black.once]),
            twice: Sets::new([white.twice, black.twice]),
            king_diagonals: Sets::new([white.king_diagonals, black.king_diagonals]),
            king_orthogonals: Sets::new([white.king_orthogonals, black.king_orthogonals]),
        }
    }

    #[inline(always)]
    fn non_pawn_pieces(&self) -> Sets {
        self.all ^ self.pieces[Pawn] ^ self.pieces[King]
    }

    /// The empty or hostile squares that [`Army::holds`] gives.
    #[inline(always)]
    fn safe_targets(&self, other: &Self) -> Sets {
        !self.all & (!other.once | self.twice & !other.twice & !other.reach[Pawn])
    }
}

#[inline(always)]
pub(super) fn list(board: &Board, rows: &mut Features) {
    let [white, black] = &board.armies;
    let (us, them) = (&Armies::new(white, black), &Armies::new(black, white));
    let passers = us.pieces[Pawn]
        & !Sets::new(for_each_side!(|color| {
            let pawns = board.armies[!color].pieces[Pawn];
            (pawns | pawns.beside()).ahead(!color)
        }));
    let features: [FeaturePair; KINDS] = [
        dangers(board, us, them),
        checks(us, them),
        siege(board, us, them),
        prospects(board, us, them),
        minor_freedom(us, them),
        major_freedom(us, them),
        race(board, passers),
        escort(us, them, passers),
        pawn_play(us, them, passers),
        material(board, us),
        burdens(us, them),
    ];
    let mut by_side = [[0; KINDS]; 2];
    let mut first = 0;
    for (kind, each) in features.iter().enumerate() {
        let pair = (Levels::both(first) + each.value) * Levels::both(2) + Levels::new([0, 1]);
        (by_side[0][kind], by_side[1][kind]) = (pair.of(Color::White), pair.of(Color::Black));
        first += each.values;
    }
    debug_assert_eq!(first, END);
    rows.try_extend_from_slice(by_side.as_flattened()).ok();
}

/// Our pieces that could be taken at a profit, and those that shield our king.
#[inline(always)]
fn dangers(board: &Board, us: &Armies, them: &Armies) -> FeaturePair {
    let outnumbered = them.once & !us.once | them.twice & !us.twice & !us.reach[Pawn];
    let for_minors = outnumbered | them.reach[Pawn];
    let for_rooks = for_minors | them.reach[Knight] | them.reach[Bishop];
    let shields = Sets::new(for_each_side!(|color| {
        let king = board.armies[color].king;
        let pieces = &board.armies[!color].pieces;
        attacks::checkers_and_shields(
            king,
            pieces[Bishop] | pieces[Queen],
            pieces[Rook] | pieces[Queen],
            board.occupied,
        )
        .1
    }));
    let pinned = shields & us.non_pawn_pieces();
    FeaturePair::blank()
        .any(us.pieces[Queen] & (for_rooks | them.reach[Rook]))
        .count(us.pieces[Rook] & for_rooks, 2)
        .count((us.pieces[Knight] | us.pieces[Bishop]) & for_minors, 2)
        .count(us.pieces[Pawn] & outnumbered, 2)
        .level((shields & us.all).any() + pinned.any() + (pinned & for_rooks).count(), 3)
        .any(shields & them.non_pawn_pieces())
}

/// The safe checks that they have, and our king's ways out.
#[inline(always)]
fn checks(us: &Armies, them: &Armies) -> FeaturePair {
    let safe = !them.all & (!us.once | them.twice & !us.twice & (us.reach[King] | us.reach[Queen]));
    let by_queen = (us.king_diagonals | us.king_orthogonals) & them.reach[Queen] & safe;
    FeaturePair::blank()
        .any(leaps(us.pieces[King]) & them.reach[Knight] & safe)
        .any(us.king_diagonals & them.reach[Bishop] & safe)
        .any(us.king_orthogonals & them.reach[Rook] & safe)
        .level(them.pieces[Queen].any() + by_queen.count(), 3)
        .any(by_queen & us.reach[King])
        .count(us.reach[King] & !us.all & !them.once, 3)
}

/// The attack on the nine squares round our king.
#[inline(always)]
fn siege(board: &Board, us: &Armies, them: &Armies) -> FeaturePair {
    static ZONES: [Bitboard; 64] = {
        let mut zones = [Bitboard::EMPTY; 64];
        let mut king = 0;
        while king < 64 {
            const CORNERS: [usize; 8] = [0, 0, 1, 2, 3, 4, 5, 5];
            zones[king] = Bitboard(0x07_0707 << (8 * CORNERS[king / 8] + CORNERS[king % 8]));
            king += 1;
        }
        zones
    };
    let zone = Sets::new(for_each_side!(|color| ZONES[board.armies[color].king]));
    FeaturePair::blank()
        .any(zone & them.reach[Knight])
        .any(zone & them.reach[Bishop])
        .any(zone & them.reach[Rook])
        .level(them.pieces[Queen].any() + (zone & them.reach[Queen]).any(), 2)
        .count(zone & them.once & !us.twice, 4)
        .count(zone & them.twice, 2)
}

/// The threats that we could make with one safe move.
#[inline(always)]
fn prospects(board: &Board, us: &Armies, them: &Armies) -> FeaturePair {
    let empty = !(us.all | them.all);
    let safe = us.safe_targets(them);
    let steps = us.pieces[Pawn].advanced() & empty;
    let third_rank = for_each_side!(|color| Bitboard::rank(color, 2));
    let pushes = (steps | (steps & Sets::new(third_rank)).advanced() & empty) & !Sets::both(Bitboard::END_RANKS);
    let safe_pushes = pushes & !them.reach[Pawn] & (us.once | !them.once);

    let loose = them.non_pawn_pieces() & !them.once;
    let safe_leaps = us.reach[Knight] & safe;
    let at_king = safe_leaps & leaps(them.pieces[King]);
    let at_queen = safe_leaps & leaps(them.pieces[Queen]);
    let at_others = safe_leaps & leaps((them.pieces[Rook] | loose) & !them.pieces[Queen]);

    let queen_checks = us.reach[Queen] & (them.king_diagonals | them.king_orthogonals) & safe;
    let forked = Sets::new(for_each_side!(|color| {
        let mut forked = Bitboard::EMPTY;
        for check in queen_checks.of(color) {
            forked |= attacks::of(Queen, color, check, board.occupied);
        }
        forked
    }));
    FeaturePair::blank()
        .count(safe_pushes.advanced().beside(1) & (them.all ^ them.pieces[Pawn]), 2)
        .any(at_queen)
        .any(at_others)
        .any(at_king & (at_queen | at_others) | at_queen & at_others)
        .any(forked & loose)
        .any(forked & them.pieces[Pawn] & !them.once)
}

/// Where knights on these squares could go.
#[inline(always)]
fn leaps(squares: Sets) -> Sets {
    squares.beside(1).above_and_below(2) | squares.beside(2).above_and_below(1)
}

#[inline(always)]
fn minor_freedom(us: &Armies, them: &Armies) -> FeaturePair {
    let open = us.safe_targets(them);
    FeaturePair::blank()
        .count(us.pieces[Knight], 2)
        .level((us.reach[Knight] & open).count().halved(), 4)
        .count(us.pieces[Bishop], 2)
        .level((us.reach[Bishop] & open).count().halved(), 6)
}

#[inline(always)]
fn major_freedom(us: &Armies, them: &Armies) -> FeaturePair {
    let open = us.safe_targets(them) & !them.reach[Knight] & !them.reach[Bishop];
    FeaturePair::blank()
        .count(us.pieces[Rook], 2)
        .level((us.reach[Rook] & open).count().halved(), 8)
        .level(us.pieces[Queen].any() + (us.reach[Queen] & open & !them.reach[Rook]).count().halved(), 8)
}

/// The square in front of our foremost passed pawn, and how far that has come.
#[inline(always)]
fn next_stop(passers: Sets) -> ([Square; 2], FeaturePair) {
    let seen = for_each_side!(|color| passers.of(color).seen_by(color).last());
    let progress = Levels::new(for_each_side!(|color| seen[color].rank().wrapping_sub(1).into()));
    (for_each_side!(|color| seen[color].offset(8).seen_by(color)), FeaturePair::blank().level(progress, 5))
}

/// How near the kings are to our foremost passed pawn.
#[inline(always)]
fn race(board: &Board, passers: Sets) -> FeaturePair {
    let (stops, progress) = next_stop(passers);
    let ours = Levels::new(for_each_side!(|color| board.armies[color].king.distance(stops[color]).into()));
    let theirs = Levels::new(for_each_side!(|color| board.armies[!color].king.distance(stops[color]).into()));
    progress.level(ours, 4).level(theirs, 6).of(passers)
}

/// Who controls the path of that pawn.
#[inline(always)]
fn escort(us: &Armies, them: &Armies, passers: Sets) -> FeaturePair {
    let (stops, progress) = next_stop(passers);
    let stop = Sets::new(for_each_side!(|color| stops[color].bit()));
    let path = stop | Sets::new(for_each_side!(|color| stops[color].bit().ahead(color)));
    progress
        .level((stop & (us.all | them.all)).any() + (stop & them.all).any(), 2)
        .any(stop & us.once)
        .level((stop & them.once).any() + (path & (them.once | them.all)).any(), 2)
        .any(stop & (us.reach[Pawn] | us.pieces[Pawn].beside(1)).advanced())
        .of(passers)
}

/// What decides endings: our king's way to their weak pawns, and what our own pawns can still do.
#[inline(always)]
fn pawn_play(us: &Armies, them: &Armies, passers: Sets) -> FeaturePair {
    let prey = them.pieces[Pawn] & !them.reach[Pawn];
    let mut within_reach = us.reach[King];
    let mut steps = Levels::both(0);
    for _ in 0..4 {
        steps = steps + (within_reach & prey).any().negated();
        let row = within_reach | within_reach.beside(1);
        within_reach = row | row.above_and_below(1);
    }
    let pushes = us.pieces[Pawn].advanced() & !(us.all | them.all) & (!them.once | us.reach[Pawn]);
    FeaturePair::blank().level(steps, 4).count(pushes, 4).count(them.non_pawn_pieces(), 3).count(passers, 2)
}

#[inline(always)]
fn material(board: &Board, us: &Armies) -> FeaturePair {
    let bishops = board.roles[Bishop];
    let [white, black] = &board.armies;
    let has_both_colours = (bishops & Bitboard::DARK).any() & (bishops & !Bitboard::DARK).any();
    let are_opposite = has_both_colours & (white.pieces[Bishop].count() == 1) & (black.pieces[Bishop].count() == 1);
    FeaturePair::blank()
        .any(us.pieces[Queen])
        .count(us.pieces[Rook], 2)
        .level(us.pieces[Bishop].count().capped(2) + Levels::both(2 * usize::from(are_opposite)), 3)
        .count(us.pieces[Knight], 2)
        .count(us.pieces[Pawn], 6)
}

/// Our pieces that are unguarded, or that depend on a single guard.
#[inline(always)]
fn burdens(us: &Armies, them: &Armies) -> FeaturePair {
    let dependent = (us.all ^ us.pieces[King]) & them.once & !us.twice;
    FeaturePair::blank()
        .count(us.non_pawn_pieces() & !us.once, 2)
        .count(dependent & us.reach[Queen], 2)
        .any(dependent & us.reach[King])
        .any(dependent & us.reach[Rook])
        .any(dependent & (us.reach[Knight] | us.reach[Bishop]))
        .count(us.non_pawn_pieces() & them.once, 2)
}
