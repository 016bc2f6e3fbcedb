//! Piece-square tables: what a piece is worth on each cell, wherever the others stand.

use crate::rules::chess::Color;
use crate::rules::variants::{Cell, KINDS, KING, Layout, PAWN, Piece, Rules, Shape, Variant, slot};
use std::ops::{AddAssign, Sub};

/// A score for a full board and one for an empty one.
#[derive(Clone, Copy, Default)]
pub(super) struct Worth(pub(super) i32, pub(super) i32);

impl AddAssign for Worth {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = Self(self.0 + other.0, self.1 + other.1);
    }
}

impl Sub for Worth {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

/// The worths of one game, by piece and cell.
pub(crate) struct Placement(Vec<Worth>);

impl Placement {
    pub(crate) fn new(variant: &Variant) -> Self {
        let rules = &variant.rules;
        let mut worths = vec![Worth::default(); 2 * KINDS * 256];
        for (color, kind) in (0..rules.piece_types.len() as u8).flat_map(|kind| Color::BOTH.map(|color| (color, kind)))
        {
            for cell in 0..rules.shape.files * rules.shape.ranks {
                worths[slot(Piece::new(color, kind), cell)] = worth(rules, kind, variant.place(cell, color));
            }
        }
        Self(worths)
    }

    #[inline]
    pub(super) fn worth(&self, piece: Piece, cell: Cell) -> Worth {
        self.0[slot(piece, cell)]
    }
}

/// The worth of one of White's pieces.
fn worth(rules: &Rules, kind: u8, place: (u8, u8)) -> Worth {
    let piece_type = rules.piece_types[usize::from(kind)];
    let mut worth = Worth(piece_type.value, piece_type.value);
    worth += match rules.shape.layout {
        Layout::Xiangqi => in_xiangqi(piece_type.letters.as_bytes()[0], place),
        _ if kind == KING && rules.white_moves_twice => Worth(0, 0),
        _ => in_chess(rules.shape, kind, piece_type.value, place),
    };
    worth
}

/// From 0 on the edge to 8 in the middle.
fn centrality(line: u8, lines: u8) -> i32 {
    16 * i32::from(line.min(lines - 1 - line)) / (i32::from(lines) - 2)
}

fn in_chess(shape: Shape, kind: u8, value: i32, (file, rank): (u8, u8)) -> Worth {
    let (across, along) = match shape.layout {
        Layout::Round => (centrality(file % 4, 4) / 2 + 2, centrality(rank, shape.ranks)),
        _ => (centrality(file, shape.files), centrality(rank, shape.ranks)),
    };
    let central = across + along - 8;
    let advance = 7 * i32::from(rank) / (i32::from(shape.ranks) - 1);
    match kind {
        KING => Worth(if across > 4 { -25 } else { 15 } - 30 * advance.min(3), 5 * central),
        PAWN => Worth(across * (advance - 1).clamp(0, 3) * 3 / 2 - 18, 10 + 3 * advance),
        _ if value < 450 => Worth(3 * central - 12 * i32::from(rank == 0), 2 * central),
        _ if value < 600 => Worth(across + 15 * i32::from(rank + 2 == shape.ranks), 50),
        _ => Worth(central, 70 + 3 * central),
    }
}

fn in_xiangqi(letter: u8, (file, rank): (u8, u8)) -> Worth {
    let off_centre = i32::from(file.abs_diff(4));
    let rank = usize::from(rank);
    let is_central = i32::from(off_centre == 0);
    match letter {
        b'K' => Worth(15 * is_central - 40 * rank as i32, 10 * is_central - 10 * rank as i32),
        b'P' => {
            let advance = [0, 0, 0, 0, 15, 55, 75, 85, 85, 10][rank];
            let siege = [0, 0, 0, 0, 0, 6, 12, 18, 22, 4][rank] * (4 - off_centre);
            Worth(advance + siege + 25 * is_central * i32::from(rank < 5), 45 + advance + siege)
        }
        b'A' => Worth(12 * is_central - 10 * i32::from(rank == 2), 0),
        b'B' => Worth(22 * is_central - 12 * i32::from(off_centre == 4 || rank == 4), 0),
        b'N' => {
            let post = [-25, -15, 5, 10, 22, 32, 42, 40, 35, 0][rank] + [8, 10, 12, 0, -22][off_centre as usize];
            Worth(post - 15 - 50 * is_central * i32::from(rank == 1), post + 25)
        }
        b'C' => Worth(
            20 + [24, 6, 4, 2, 0][off_centre as usize] * i32::from(rank < 7) + 4 * off_centre * i32::from(rank == 9),
            -20,
        ),
        _ => Worth([-12, 0, 0, 8, 20, 20, 24, 14, 18, 14][rank] + [8, 16, 4, 6, -10][off_centre as usize], 0),
    }
}
