//! The squares that each piece attacks, from tables built at compile time.

pub(crate) use super::magics::{bishop, rook};
use super::rays::{Step, ray};
use super::{Bitboard, Color, Role, Square};

const KING_STEPS: [Step; 8] = [(1, 0), (0, 1), (1, 1), (-1, 1), (-1, 0), (0, -1), (-1, -1), (1, -1)];
const KNIGHT_STEPS: [Step; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

static KING: [u64; 64] = leaps(&KING_STEPS);
static KNIGHT: [u64; 64] = leaps(&KNIGHT_STEPS);
static PAWN: [[u64; 64]; 2] = [leaps(&[(-1, 1), (1, 1)]), leaps(&[(-1, -1), (1, -1)])];
static DIAGONALS: [u64; 64] = rays(&[(1, 1), (-1, 1), (-1, -1), (1, -1)], 7);
static ORTHOGONALS: [u64; 64] = rays(&[(1, 0), (0, 1), (-1, 0), (0, -1)], 7);
static RAY_THROUGH: [[u64; 64]; 64] = aligned_pairs(false);
static BETWEEN: [[u64; 64]; 64] = aligned_pairs(true);

const fn rays(steps: &[Step], reach: u8) -> [u64; 64] {
    let mut table = [0; 64];
    let mut entry = 0;
    while entry < 64 * steps.len() {
        table[entry % 64] |= ray(entry % 64, steps[entry / 64], reach);
        entry += 1;
    }
    table
}

const fn leaps(steps: &[Step]) -> [u64; 64] {
    rays(steps, 1)
}

/// For two squares on a line: the ray from the first through the second, or just its part between them.
const fn aligned_pairs(only_between: bool) -> [[u64; 64]; 64] {
    let mut table = [[0; 64]; 64];
    let mut entry = 0;
    while entry < 64 * KING_STEPS.len() {
        let from = entry % 64;
        let step = KING_STEPS[entry / 64];
        let whole = ray(from, step, 7);
        let mut targets = whole;
        while targets != 0 {
            let to = targets.trailing_zeros() as usize;
            table[from][to] = if only_between { whole ^ ray(to, step, 7) ^ (1 << to) } else { whole };
            targets &= targets - 1;
        }
        entry += 1;
    }
    table
}

#[inline(always)]
pub(crate) fn king(square: Square) -> Bitboard {
    Bitboard(KING[square])
}

#[inline(always)]
pub(crate) fn knight(square: Square) -> Bitboard {
    Bitboard(KNIGHT[square])
}

#[inline(always)]
pub(crate) fn pawn(side: Color, square: Square) -> Bitboard {
    Bitboard(PAWN[side][square])
}

/// Everything that a set of pawns attacks.
#[inline(always)]
pub(crate) fn pawns(side: Color, pawns: Bitboard) -> Bitboard {
    (pawns & !Bitboard::file(0)).shifted(side.forward() - 1) | (pawns & !Bitboard::file(7)).shifted(side.forward() + 1)
}

/// Everything that a set of knights attacks.
#[inline(always)]
pub(crate) fn knights(knights: Bitboard) -> Bitboard {
    let near = knights.beside().0;
    let wide_edge = Bitboard::file(0) | Bitboard::file(1);
    let far = (knights & !wide_edge).0 >> 2 | (knights & !wide_edge.shifted(6)).0 << 2;
    Bitboard(near << 16 | near >> 16 | far << 8 | far >> 8)
}

#[inline(always)]
pub(crate) fn of(role: Role, side: Color, square: Square, occupied: Bitboard) -> Bitboard {
    match role {
        Role::Pawn => pawn(side, square),
        Role::Knight => knight(square),
        Role::Bishop => bishop(square, occupied),
        Role::Rook => rook(square, occupied),
        Role::Queen => bishop(square, occupied) | rook(square, occupied),
        Role::King => king(square),
    }
}

/// The sliders that attack `king`, and the pieces that stand alone between it and a slider.
#[inline(always)]
pub(crate) fn checkers_and_shields(
    king: Square,
    diagonal: Bitboard,
    orthogonal: Bitboard,
    occupied: Bitboard,
) -> (Bitboard, Bitboard) {
    let (mut checkers, mut shields) = (Bitboard::EMPTY, Bitboard::EMPTY);
    for slider in Bitboard(DIAGONALS[king]) & diagonal | Bitboard(ORTHOGONALS[king]) & orthogonal {
        let blockers = between(king, slider) & occupied;
        checkers |= if blockers.is_empty() { slider.bit() } else { Bitboard::EMPTY };
        shields |= if blockers.has_several() { Bitboard::EMPTY } else { blockers };
    }
    (checkers, shields)
}

/// The squares strictly between two squares on a line; otherwise none.
#[inline(always)]
pub(crate) fn between(from: Square, to: Square) -> Bitboard {
    Bitboard(BETWEEN[from][to])
}

/// The ray from `from` through `through` to the edge, if they share a line.
#[inline(always)]
pub(crate) fn ray_through(from: Square, through: Square) -> Bitboard {
    Bitboard(RAY_THROUGH[from][through])
}
