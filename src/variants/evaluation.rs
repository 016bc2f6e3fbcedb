//! The evaluation of any game: material, placement, mobility, pawns and the safety of the kings.

use super::placement::{Placement, Worth};
use crate::chess::Color;
use crate::family::{Approach, Board, Cell, KING, Layout, Mode, PAWN, Piece, Post};
use crate::nnue::FamilyEvaluator;
use crate::runtime::score::Score;

const TEMPO: Score = 12;
const LARGEST_EVAL: Score = 20_000;
/// No man that is worth less can mate, or attack a king in earnest.
const LEAST_ATTACKER: i32 = 230;

/// A set of cells.
#[derive(Clone, Copy, Default)]
struct Cells([u64; 4]);

impl Cells {
    #[inline]
    fn add(&mut self, cell: Cell) {
        self.0[usize::from(cell / 64)] |= 1 << (cell % 64);
    }

    #[inline]
    fn has(&self, cell: Cell) -> bool {
        self.0[usize::from(cell / 64)] >> (cell % 64) & 1 != 0
    }
}

/// What one side's pawns and king mean for the other men.
#[derive(Default)]
struct Camp {
    pawn_attacks: Cells,
    king_zone: Cells,
    /// By file, with a blank at each end: the rank of the hindmost pawn from this side's back rank, or 0.
    hindmost: [u8; 16],
}

impl Board {
    /// The mover's score.
    pub(crate) fn evaluate(&self, placement: &Placement, network: Option<&mut FamilyEvaluator>) -> Score {
        (self.hand_made_score(placement) + network.map_or(0, |network| network.correction(self)))
            .clamp(-LARGEST_EVAL, LARGEST_EVAL)
    }

    /// Every stored network of these games is a correction to this very score, so it must not change.
    fn hand_made_score(&self, placement: &Placement) -> Score {
        let (us, them) = (self.side, !self.side);
        let camps = Color::BOTH.map(|side| self.camp(side));
        let Worth(early, late) = self.assess(us, &camps, placement) - self.assess(them, &camps, placement);
        let (full, force) = (self.variant.full_force, (self.forces[0] + self.forces[1]).min(self.variant.full_force));
        let score = (early * force + late * (full - force)) / full + self.hunt(us) - self.hunt(them);
        let can_win = self.can_win(if score > 0 { us } else { them });
        if can_win { score + TEMPO } else { score / 8 }
    }

    fn camp(&self, side: Color) -> Camp {
        let (variant, king, mut camp) = (self.variant, self.kings[side], Camp::default());
        for (cell, pawn) in self.men(side).filter(|(_, piece)| piece.is_pawn()) {
            let (file, rank) = variant.place(cell, side);
            let hindmost = &mut camp.hindmost[usize::from(file) + 1];
            *hindmost = if *hindmost == 0 { rank } else { rank.min(*hindmost) };
            variant
                .rays(pawn, cell)
                .iter()
                .filter(|ray| ray.mode != Mode::Move)
                .for_each(|ray| camp.pawn_attacks.add(ray.cells[0]));
        }
        camp.king_zone.add(king);
        for ray in variant.rays(Piece::new(side, KING), king).iter().filter(|ray| ray.mode == Mode::MoveOrTake) {
            camp.king_zone.add(ray.cells[0]);
            camp.king_zone.add(variant.ahead(ray.cells[0], side));
        }
        camp
    }

    fn assess(&self, side: Color, camps: &[Camp; 2], placement: &Placement) -> Worth {
        let (variant, enemy) = (self.variant, &camps[!side]);
        let (mut worth, mut pressure, mut attackers) = (Worth::default(), 0, 0);
        for (cell, piece) in self.men(side) {
            worth += placement.worth(piece, cell);
            let value = variant.value(piece);
            if piece.is_pawn() && !variant.promotions.is_empty() {
                worth += self.pawn_structure(cell, side, camps);
            } else if value >= LEAST_ATTACKER {
                let (mut freedom, mut hits) = (0, 0);
                for ray in variant.rays(piece, cell) {
                    self.walk(ray, |to, target| {
                        freedom +=
                            i32::from(target.is_none_or(|man| man.color() != side) && !enemy.pawn_attacks.has(to));
                        hits += i32::from(enemy.king_zone.has(to) && (ray.mode != Mode::Cannon || target.is_some()));
                    });
                }
                worth += mobility(
                    variant.rays(piece, cell)[0].mode,
                    variant.rays(piece, cell)[0].gate.is_some(),
                    value,
                    freedom,
                );
                worth += if enemy.pawn_attacks.has(cell) { Worth(-30, -30) } else { Worth(0, 0) };
                pressure += hits.min(4) * (2 + value / 450);
                attackers += i32::from(hits > 0);
            }
        }
        let exposure = match variant.rules.shape.layout {
            Layout::Xiangqi => self.palace_exposure(!side),
            _ => self.shelter_gaps(!side, enemy),
        };
        let danger = (pressure * (attackers + 1) * (6 + exposure) / 8).min(700);
        worth += Worth(danger + 12 * exposure, danger / 4);
        worth
    }

    fn pawn_structure(&self, cell: Cell, side: Color, camps: &[Camp; 2]) -> Worth {
        let (variant, ranks) = (self.variant, self.variant.rules.shape.ranks);
        let (file, rank) = variant.place(cell, side);
        let (ours, theirs) =
            (&camps[side].hindmost[usize::from(file)..][..3], &camps[!side].hindmost[usize::from(file)..][..3]);
        let faults = i32::from(ours[0] == 0 && ours[2] == 0) + i32::from(ours[1] != rank)
            - i32::from(camps[side].pawn_attacks.has(cell));
        let mut worth = Worth(-9 * faults, -13 * faults);
        if theirs.iter().all(|&hindmost| hindmost == 0 || ranks - 1 - hindmost <= rank) {
            let (stop, urgency) = (variant.ahead(cell, side), (7 - i32::from(ranks - 1 - rank)).max(1));
            let escort =
                self.distance(self.kings[!side], stop).min(5) * 2 - self.distance(self.kings[side], stop).min(5);
            let bonus = urgency * urgency * if self.at(stop).is_none() { 4 } else { 2 };
            worth += Worth(bonus / 2, bonus + escort * (urgency - 1) * 3 / 2);
        }
        worth
    }

    /// How badly the files round a king lack pawns.
    fn shelter_gaps(&self, side: Color, camp: &Camp) -> i32 {
        let (file, rank) = self.variant.place(self.kings[side], side);
        let file = file.clamp(1, self.variant.rules.shape.files - 2);
        let gap = |&pawn: &u8| if pawn <= rank { 3 } else { i32::from(pawn - rank - 1).min(2) };
        camp.hindmost[usize::from(file)..][..3].iter().map(gap).sum()
    }

    /// How badly a palace lacks defenders, and how directly a cannon is trained on its king.
    fn palace_exposure(&self, side: Color) -> i32 {
        let is_defender = |piece: Piece| piece.kind() > PAWN && self.variant.value(piece) < LEAST_ATTACKER;
        let missing = 4 - self.men(side).filter(|&(_, piece)| is_defender(piece)).count().min(4) as i32;
        let aim = |approach: &Approach| {
            let men = approach.posts.iter().filter_map(|post| Some((post, self.at(post.cell)?))).take(3);
            let is_cannon = |&(_, (post, piece)): &(usize, (&Post, Piece))| {
                piece.color() != side && post.over_one >> piece.kind() & 1 != 0
            };
            // With nothing between, no defender may step onto the line; with two, neither may leave it.
            men.enumerate().find(is_cannon).map_or(0, |(screens, _)| [8, 0, 3][screens])
        };
        let approaches =
            self.variant.approaches(!side, self.kings[side]).iter().filter(|approach| approach.has_cannons);
        2 * missing + approaches.map(aim).sum::<i32>()
    }

    /// A reward for driving a king with no officers to the edge, and for closing in on it.
    fn hunt(&self, side: Color) -> Score {
        let (shape, prey) = (self.variant.rules.shape, self.kings[!side]);
        if self.forces[!side] > 0 || self.forces[side] == 0 || shape.layout == Layout::Xiangqi {
            return 0;
        }
        let (file, rank) = self.variant.place(prey, side);
        let off_centre = (2 * file + 1).abs_diff(shape.files) + (2 * rank + 1).abs_diff(shape.ranks);
        150 + 6 * i32::from(off_centre) - 12 * self.distance(self.kings[side], prey)
    }

    /// False if a side surely, or very likely, lacks the men to mate with.
    fn can_win(&self, side: Color) -> bool {
        let is_enough = |piece: Piece| {
            piece.is_pawn() || (self.variant.promotions.is_empty() && self.variant.value(piece) >= LEAST_ATTACKER)
        };
        let has_margin = !self.variant.promotions.is_empty() && self.forces[side] - self.forces[!side] > 400;
        has_margin || self.variant.rules.white_moves_twice || self.men(side).any(|(_, piece)| is_enough(piece))
    }

    fn distance(&self, from: Cell, to: Cell) -> i32 {
        let (from, to) = (self.variant.place(from, Color::White), self.variant.place(to, Color::White));
        from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)).into()
    }
}

/// The worth of having `freedom` moves. The first few count most, and most of all to a cheap man.
fn mobility(mode: Mode, is_lame: bool, value: i32, freedom: i32) -> Worth {
    let weight = match value {
        _ if mode == Mode::Cannon => 1,
        _ if is_lame => 8,
        ..450 => 5,
        450..800 => 3,
        _ => 2,
    };
    let room = freedom + freedom.min(3) - 8;
    Worth(weight * room, (weight + 1) * room)
}
