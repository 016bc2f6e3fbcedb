//! The evaluation of any game: material, placement, mobility, pawns and the safety of the kings.

mod book_draws;
mod placement;

use super::Uncertainty;
use super::nnue::VariantEvaluator;
use super::score::Score;
use crate::cpu::{featured, with_best_cpu};
use crate::rules::chess::Color;
use crate::rules::variants::{Army, Board, Cell, KING, Layout, Mode, PAWN, Piece, PieceType};
pub(crate) use placement::Placement;
use placement::Worth;

const TEMPO: Score = 12;
const LARGEST_EVAL: Score = 20_000;
/// A book draw keeps a little of its score, so that the leader still presses a defender who is badly placed.
const DRAWN_DIVISOR: Score = 16;
/// No piece that is worth less can mate, or attack a king in earnest.
const LEAST_ATTACKER: i32 = 230;

impl Board {
    /// The mover's score, and how far to trust it.
    pub(crate) fn evaluate(
        &self,
        placement: &Placement,
        network: Option<&mut VariantEvaluator>,
    ) -> (Score, Uncertainty) {
        with_best_cpu!(|cpu| featured!(cpu, {
            let mut armies = Default::default();
            self.survey(&mut armies);
            let (correction, uncertainty) = match network {
                Some(network) => network.correction(cpu, self, &armies),
                None => (0, Uncertainty::USUAL),
            };
            let score = (self.hand_made_score(&armies, placement) + correction).clamp(-LARGEST_EVAL, LARGEST_EVAL);
            let is_drawn = self.is_held_to_a_draw(if score > 0 { self.side } else { !self.side });
            (if is_drawn { score / DRAWN_DIVISOR } else { score }, uncertainty)
        }))
    }

    /// Every stored network of these games is a correction to this very score, so it must not change.
    #[inline(always)]
    fn hand_made_score(&self, armies: &[Army; 2], placement: &Placement) -> Score {
        let (us, them) = (self.side, !self.side);
        let Worth(early, late) = self.assess(us, armies, placement) - self.assess(them, armies, placement);
        let full = self.variant.full_force;
        let force = (self.forces[0] + self.forces[1]).min(self.variant.full_force);
        let score = (early * force + late * (full - force)) / full + self.hunt(us) - self.hunt(them);
        let can_win = self.can_win(if score > 0 { us } else { them });
        if can_win { score + TEMPO } else { score / 8 }
    }

    #[inline(always)]
    fn assess(&self, side: Color, armies: &[Army; 2], placement: &Placement) -> Worth {
        let variant = self.variant;
        let enemy = &armies[!side];
        let mut worth = placement.worth(Piece::new(side, KING), self.kings[side]);
        worth += self.pawn_structure(side, &armies[side], placement);
        for cell in self.passers(side, enemy) {
            worth += self.passed_pawn(cell, side);
        }
        let open = !self.army(side) & !enemy.pawn_attacks();
        let zone = variant.vicinity(!side, self.kings[!side]).king_zone;
        let mut pressure = 0;
        let mut attackers = 0;
        for non_pawn in &armies[side].non_pawns {
            worth += placement.worth(non_pawn.piece, non_pawn.cell);
            let piece_type = &variant.rules.piece_types[usize::from(non_pawn.piece.kind())];
            if piece_type.value >= LEAST_ATTACKER {
                let hits = (non_pawn.range & non_pawn.attacks & zone).len() as i32;
                let harm = enemy.pawn_attacks().has(non_pawn.cell);
                worth += mobility(piece_type, (non_pawn.range & open).len() as i32);
                worth += Worth(-30 * i32::from(harm), -30 * i32::from(harm));
                pressure += hits.min(4) * (2 + piece_type.value / 450);
                attackers += i32::from(hits > 0);
            }
        }
        let exposure = match variant.rules.shape.layout {
            Layout::Xiangqi => self.palace_exposure(!side, enemy),
            _ => self.shelter_gaps(!side, enemy),
        };
        let danger = (pressure * (attackers + 1) * (6 + exposure) / 8).min(700);
        worth += Worth(danger + 12 * exposure, danger / 4);
        worth
    }

    /// The pawns' places and, where they can promote, how many are isolated, doubled or guarded.
    #[inline(always)]
    fn pawn_structure(&self, side: Color, army: &Army, placement: &Placement) -> Worth {
        let pawns = self.pieces(side, PAWN);
        let mut worth = Worth::default();
        let mut faults = -((pawns & army.pawn_attacks()).len() as i32);
        for cell in pawns {
            let (file, rank) = self.variant.place(cell, side);
            let files = &army.hindmost[usize::from(file)..][..3];
            faults += i32::from(files[0] | files[2] == 0) + i32::from(files[1] != rank);
            worth += placement.worth(Piece::new(side, PAWN), cell);
        }
        if !self.variant.promotions.is_empty() {
            worth += Worth(-9 * faults, -13 * faults);
        }
        worth
    }

    fn passed_pawn(&self, cell: Cell, side: Color) -> Worth {
        let steps = self.variant.rules.shape.ranks - 1 - self.variant.place(cell, side).1;
        let stop = self.variant.ahead(cell, side);
        let urgency = (7 - i32::from(steps)).max(1);
        let distance = |side| i32::from(self.variant.distance(self.kings[side], stop).min(5));
        let bonus = urgency * urgency * if self.at(stop).is_none() { 4 } else { 2 };
        Worth(bonus / 2, bonus + (2 * distance(!side) - distance(side)) * (urgency - 1) * 3 / 2)
    }

    /// How badly the files round a king lack pawns.
    fn shelter_gaps(&self, side: Color, army: &Army) -> i32 {
        let (file, rank) = self.variant.place(self.kings[side], side);
        let file = file.clamp(1, self.variant.rules.shape.files - 2);
        let gap = |&pawn: &u8| if pawn <= rank { 3 } else { i32::from(pawn - rank - 1).min(2) };
        army.hindmost[usize::from(file)..][..3].iter().map(gap).sum()
    }

    /// How badly a palace lacks defenders, and how directly a cannon is trained on its king.
    fn palace_exposure(&self, side: Color, army: &Army) -> i32 {
        let defenders = army.non_pawns.iter().filter(|non_pawn| self.variant.value(non_pawn.piece) < LEAST_ATTACKER);
        let aim = |from: Cell| {
            let ray = self.ray_to(from, self.kings[side]).filter(|ray| ray.mode == Mode::Cannon)?;
            let screens = self.screens(ray, self.kings[side]);
            // With nothing between, no defender may step onto the line; with two, neither may leave it.
            let is_foremost = screens.clone().all(|screen| Some(screen) != self.at(from));
            [8, 0, 3].get(screens.count()).filter(|_| is_foremost)
        };
        2 * (4 - defenders.count().min(4) as i32) + self.aligned(self.kings[side], !side).filter_map(aim).sum::<i32>()
    }

    /// A reward for driving a king with no non-pawns to the edge, and for closing in on it.
    fn hunt(&self, side: Color) -> Score {
        let shape = self.variant.rules.shape;
        let prey = self.kings[!side];
        if self.forces[!side] > 0 || self.forces[side] == 0 || shape.layout == Layout::Xiangqi {
            return 0;
        }
        let (file, rank) = self.variant.place(prey, side);
        let off_centre = (2 * file + 1).abs_diff(shape.files) + (2 * rank + 1).abs_diff(shape.ranks);
        150 + 6 * i32::from(off_centre) - 12 * i32::from(self.variant.distance(self.kings[side], prey))
    }

    /// False if a side surely, or very likely, lacks the pieces to mate with.
    fn can_win(&self, side: Color) -> bool {
        let variant = self.variant;
        let has_pawns = !self.pieces(side, PAWN).is_empty();
        if has_pawns || variant.rules.white_moves_twice {
            true
        } else if variant.promotions.is_empty() {
            self.pieces_of(side).any(|(_, piece)| variant.value(piece) >= LEAST_ATTACKER)
        } else {
            self.forces[side] - self.forces[!side] > 400
        }
    }
}

/// The worth of having `freedom` moves. The first few count most, and most of all to a cheap piece.
#[inline(always)]
fn mobility(piece_type: &PieceType, freedom: i32) -> Worth {
    let weight = match piece_type.value {
        _ if piece_type.gaits[0].mode == Mode::Cannon => 1,
        _ if piece_type.gaits[0].is_lame => 8,
        ..450 => 5,
        450..800 => 3,
        _ => 2,
    };
    let room = freedom + freedom.min(3) - 8;
    Worth(weight * room, (weight + 1) * room)
}
