//! Squares side by side in a vector, and what pieces on them attack. A table would be slow to ask for each lane, so the
//! attacks of more than one are worked out.

use super::{Bitboard, Color, Role, Square, attacks};
use crate::cpu::{Cpu, Vector, VectorOf};

/// By file: the squares east of it, west of it, and within a leap of it.
static EAST: [u64; 8] = files(1, 7);
static WEST: [u64; 8] = files(-7, -1);
static NEAR: [u64; 8] = files(-2, 2);

const fn files(least: i32, most: i32) -> [u64; 8] {
    let mut table = [0; 8];
    let mut pair = 0;
    while pair < 64 {
        let distance = pair % 8 - pair / 8;
        if least <= distance && distance <= most {
            table[pair as usize / 8] |= Bitboard::file(pair as u8 % 8).0;
        }
        pair += 1;
    }
    table
}

/// A bit at each of the first seven multiples of `step`.
#[inline(always)]
const fn steps(step: u32) -> u64 {
    (((1 << (7 * step)) - 1) / ((1 << step) - 1)) << step
}

/// The lanes beyond its length hold squares of no meaning.
#[derive(Clone, Copy)]
pub(crate) struct Batch<V> {
    pub(crate) squares: V,
    pub(crate) len: usize,
}

/// A set of squares in batches, from the lowest up.
pub(crate) struct Batches<C>(pub(crate) C, pub(crate) Bitboard);

impl<C: Cpu> Iterator for Batches<C> {
    type Item = Batch<C::Vector>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let Self(cpu, left) = *self;
        if left.is_empty() {
            return None;
        }
        let (squares, rest) = C::Vector::lowest_bits(cpu, left.0);
        self.1 = Bitboard(rest);
        Some(Batch { squares, len: if C::Vector::LANES == 1 { 1 } else { left.count().min(C::Vector::LANES) } })
    }
}

impl<V: Vector> Batch<V> {
    #[inline(always)]
    fn square(self, lane: usize) -> Square {
        Square::new(self.squares.lane(lane) as u8)
    }

    /// The same set in every lane.
    #[inline(always)]
    pub(crate) fn splat(self, set: Bitboard) -> V {
        self.squares.splat(set.0)
    }

    /// Each square as a set.
    #[inline(always)]
    pub(crate) fn bits(self) -> V {
        self.squares.splat(1).shift_left(self.squares)
    }

    /// The squares strictly between each and its partner in `others`, with which it must share a line.
    #[inline(always)]
    pub(crate) fn between(self, others: Self) -> V {
        if V::LANES == 1 {
            return self.splat(attacks::between(self.square(0), others.square(0)));
        }
        let (squares, apart) = (self.squares, self.squares ^ others.squares);
        let low = Self { squares: squares.min(others.squares), ..self };
        let high = squares.splat(1).shift_left(low.squares ^ apart);
        let diagonal = (high & low.squares.lookup(&EAST)).select(low.above(steps(9)), low.above(steps(7)));
        let across_files = (apart & squares.splat(56)).select(diagonal, low.above(steps(1)));
        (apart & squares.splat(7)).select(across_files, low.above(steps(8))) & (high - squares.splat(1))
    }

    #[inline(always)]
    pub(crate) fn attacks(self, role: Role, side: Color, occupied: V) -> V {
        if V::LANES == 1 {
            self.splat(attacks::of(role, side, self.square(0), Bitboard(occupied.lane(0))))
        } else {
            self.computed_attacks(role, side, occupied)
        }
    }

    #[inline(always)]
    pub(crate) fn pawn(self, side: Color) -> V {
        self.attacks(Role::Pawn, side, self.squares)
    }

    #[inline(always)]
    pub(crate) fn knight(self) -> V {
        self.attacks(Role::Knight, Color::White, self.squares)
    }

    #[inline(always)]
    pub(crate) fn bishop(self, occupied: V) -> V {
        self.attacks(Role::Bishop, Color::White, occupied)
    }

    #[inline(always)]
    pub(crate) fn rook(self, occupied: V) -> V {
        self.attacks(Role::Rook, Color::White, occupied)
    }

    #[inline(always)]
    pub(crate) fn king(self) -> V {
        self.attacks(Role::King, Color::White, self.squares)
    }

    #[inline(always)]
    fn computed_attacks(self, role: Role, side: Color, occupied: V) -> V {
        const PAWN: u64 = 1 << 7 | 1 << 9;
        const KNIGHT: u64 = 1 << 6 | 1 << 10 | 1 << 15 | 1 << 17;
        const KING: u64 = 1 << 1 | 1 << 7 | 1 << 8 | 1 << 9;
        let [east, west, near] = [self.squares.lookup(&EAST), self.squares.lookup(&WEST), self.squares.lookup(&NEAR)];
        let all = self.splat(Bitboard::ALL);
        let diagonal = self.line::<9>(east, west, occupied) | self.line::<7>(west, east, occupied);
        let orthogonal = self.line::<1>(east, west, occupied) | self.line::<8>(all, all, occupied);
        match role {
            Role::Pawn => side.pick(self.above(PAWN), self.below(PAWN)) & near,
            Role::Knight => (self.above(KNIGHT) | self.below(KNIGHT)) & near,
            Role::Bishop => diagonal,
            Role::Rook => orthogonal,
            Role::Queen => diagonal | orthogonal,
            Role::King => (self.above(KING) | self.below(KING)) & near,
        }
    }

    /// The two rays whose squares are `STEP` apart, each within its files and as far as its first blocker.
    #[inline(always)]
    fn line<const STEP: u32>(self, files_above: V, files_below: V, occupied: V) -> V {
        let (up, down) = (self.above(steps(STEP)) & files_above, self.below(steps(STEP)) & files_below);
        let blockers = up & occupied;
        up & (blockers ^ (blockers - self.squares.splat(1))) | down & (down & occupied).highest_bit_and_above()
    }

    /// The squares that are higher by each of the `distances`. Some may have wrapped round the board's side.
    #[inline(always)]
    fn above(self, distances: u64) -> V {
        self.squares.splat(distances).shift_left(self.squares)
    }

    #[inline(always)]
    fn below(self, distances: u64) -> V {
        self.squares.splat(distances.reverse_bits()).shift_right(self.squares ^ self.squares.splat(63))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::{Best, with_cpu};
    use crate::random::Random;

    #[test]
    fn batches_give_each_square_once_with_the_attacks_of_the_tables() {
        fn check(cpu: impl Cpu, set: Bitboard, occupied: Bitboard) {
            let mut squares = Vec::new();
            for (batch, lane) in Batches(cpu, set).flat_map(|batch| (0..batch.len).map(move |lane| (batch, lane))) {
                squares.push(batch.square(lane));
                for (role, side) in Role::ALL.into_iter().flat_map(|role| Color::BOTH.map(|side| (role, side))) {
                    let computed = batch.computed_attacks(role, side, batch.splat(occupied)).lane(lane);
                    assert_eq!(computed, attacks::of(role, side, batch.square(lane), occupied).0);
                }
                for other in attacks::of(Role::Queen, Color::White, batch.square(lane), Bitboard::EMPTY) {
                    let others = Batch { squares: batch.squares.splat(other.index() as u64), ..batch };
                    assert_eq!(batch.between(others).lane(lane), attacks::between(batch.square(lane), other).0);
                }
            }
            assert_eq!(squares, Vec::from_iter(set));
        }
        let mut random = Random::new(1);
        for path in Best::available() {
            with_cpu!(path, |cpu| check(cpu, Bitboard::ALL, Bitboard::EMPTY));
            for _ in 0..200 {
                with_cpu!(path, |cpu| check(cpu, Bitboard(random.next()), Bitboard(random.next() & random.next())));
            }
        }
    }
}
