//! The features of the other games. They name pieces by their kind alone, so that they fit any rules.

use super::digits::Feature;
use super::{Features, after, note, sides};
use crate::rules::chess::Color;
use crate::rules::variants::{Army, Board, Cell, Cells, KINDS, KING, NonPawn, PAWN, Piece};
use std::ops::Range;

const SIEGES: Range<usize> = after(0, 480);
const ACTIVITIES: Range<usize> = after(SIEGES.end, 576);
const PLIGHTS: Range<usize> = after(ACTIVITIES.end, 672);
const CHECKS: Range<usize> = after(PLIGHTS.end, 216);
const LINES: Range<usize> = after(CHECKS.end, 576);
const PASSERS: Range<usize> = after(LINES.end, 600);
const _: () = assert!(PASSERS.end <= sides::END);

/// The rows that a position chooses, as White sees it.
#[inline(always)]
pub(crate) fn variant_features(board: &Board, armies: &[Army; 2]) -> Features {
    let mut rows = Features::new();
    for side in Color::BOTH {
        View::new(board, side, armies).list(&mut rows);
    }
    rows
}

/// A position as one side sees it.
#[derive(Clone, Copy)]
struct View<'a> {
    board: &'a Board,
    side: Color,
    us: &'a Army,
    them: &'a Army,
    /// Where our pieces can go and not be outnumbered.
    safe: Cells,
    their_king: Cell,
    their_zone: Cells,
    /// How many ways out their king has.
    flights: usize,
}

impl<'a> View<'a> {
    #[inline(always)]
    fn new(board: &'a Board, side: Color, armies: &'a [Army; 2]) -> Self {
        let us = &armies[side];
        let them = &armies[!side];
        let their_king = board.kings[!side];
        let steps = board.variant.reach(Piece::new(!side, KING), their_king).attacks(Cells::NONE);
        Self {
            board,
            side,
            us,
            them,
            safe: us.holds(them) & !board.army(side),
            their_king,
            their_zone: board.variant.vicinity(!side, their_king).king_zone,
            flights: (steps & !board.army(!side) & !us.once).len(),
        }
    }

    #[inline(always)]
    fn list(&self, rows: &mut Features) {
        let Self { board, side, them, .. } = *self;
        let mut besiegers = 0;
        for non_pawn in &self.us.non_pawns {
            note(rows, ACTIVITIES, side, self.activity(non_pawn));
            if let Some(check) = self.check(non_pawn) {
                note(rows, CHECKS, side, check);
            }
            besiegers += usize::from(non_pawn.attacks.meets(self.their_zone));
        }
        note(rows, SIEGES, side, self.siege(besiegers));
        for cell in (board.army(side) ^ board.pieces(side, KING)) & them.once {
            note(rows, PLIGHTS, side, self.plight(cell));
        }
        for cell in board.aligned(self.their_king, side) & !board.pieces(side, PAWN) {
            note(rows, LINES, side, self.line(cell));
        }
        for cell in board.passers(side, them) {
            note(rows, PASSERS, side, self.passer(cell));
        }
    }

    /// The attack on the cells round their king.
    #[inline(always)]
    fn siege(&self, besiegers: usize) -> Feature {
        Feature::BLANK
            .level((self.their_zone & self.us.once & !self.them.twice).len(), 5)
            .level((self.their_zone & self.us.twice).len(), 3)
            .level(self.flights, 3)
            .level(besiegers, 4)
    }

    /// A non-pawn's safe moves, its part in the siege, and whether it is guarded.
    #[inline(always)]
    fn activity(&self, non_pawn: &NonPawn) -> Feature {
        let freedom = (non_pawn.range & self.safe & !self.them.harries(self.board, non_pawn.piece)).len();
        non_pawn_kind(non_pawn.piece)
            .level(freedom.min(4 + freedom.saturating_sub(4) / 2), 11)
            .level((non_pawn.attacks & self.their_zone).len(), 3)
            .flag(self.us.once.has(non_pawn.cell))
    }

    /// The checks that a non-pawn could give.
    #[inline(always)]
    fn check(&self, non_pawn: &NonPawn) -> Option<Feature> {
        let Self { board, side, .. } = *self;
        let moves = non_pawn.range & !board.army(side);
        if !moves.meets(board.variant.sources(non_pawn.piece, self.their_king)) {
            return None;
        }
        let checks = moves & board.checking_cells(non_pawn.piece, board.occupied() ^ Cells::of(non_pawn.cell));
        let safe = checks & self.safe & !self.them.harries(board, non_pawn.piece);
        (!checks.is_empty()).then_some(
            non_pawn_kind(non_pawn.piece)
                .level(safe.len(), 2)
                .flag(checks.meets(board.army(!side)))
                .flag(checks.meets(self.us.twice & !self.them.twice))
                .level(self.flights, 2),
        )
    }

    /// Who would trade on the cell of an attacked piece.
    #[inline(always)]
    fn plight(&self, cell: Cell) -> Feature {
        let Self { us, them, .. } = *self;
        let kind = self.board.at(cell).map_or(PAWN, Piece::kind);
        let cheapest = them.up_to[1..].iter().filter(|attacks| !attacks.has(cell)).count();
        Feature::BLANK
            .level(usize::from(kind - PAWN), KINDS - 2)
            .level(cheapest, KINDS - 1)
            .level(usize::from(us.once.has(cell)) + usize::from(us.twice.has(cell)), 2)
            .flag(us.pawn_attacks().has(cell))
            .flag(them.twice.has(cell))
    }

    /// What stands between a non-pawn and their king: a pin, a discovered check, a cannon's screens.
    fn line(&self, cell: Cell) -> Feature {
        let Self { board, side, their_king, .. } = *self;
        let screens = board.ray_to(cell, their_king).into_iter().flat_map(|ray| board.screens(ray, their_king));
        let (count, last) = screens.fold((0, None), |(count, _), screen| (count + 1, Some(screen)));
        non_pawn_kind(board.at(cell).unwrap_or(Piece::new(side, KING)))
            .level(count.max(1) - 1, 2)
            .level(last.map_or(0, |screen| screen.kind().into()), KINDS - 1)
            .flag(last.is_some_and(|screen| screen.color() == side))
            .flag(self.them.once.has(cell))
    }

    /// How far a passed pawn has to go, and who controls the cell in front of it.
    #[inline(always)]
    fn passer(&self, cell: Cell) -> Feature {
        let Self { board, side, .. } = *self;
        let variant = self.board.variant;
        let stop = variant.ahead(cell, side);
        Feature::BLANK
            .level((variant.rules.shape.ranks - 1 - variant.place(stop, side).1).into(), 4)
            .level(usize::from(board.army(!side).has(stop)) * 2 + usize::from(self.them.once.has(stop)), 2)
            .flag(self.us.once.has(stop))
            .level(variant.distance(self.their_king, stop).saturating_sub(1).into(), 4)
            .level(variant.distance(board.kings[side], stop).saturating_sub(1).into(), 3)
    }
}

#[inline(always)]
fn non_pawn_kind(piece: Piece) -> Feature {
    Feature::BLANK.level(piece.kind().saturating_sub(PAWN + 1).into(), KINDS - 3)
}
