//! A game's rules worked out into tables: where each piece goes from each cell, and from where each cell is attacked.

use super::cells::Cells;
use super::piece::{Cell, KINDS, KING, PAWN, Piece};
use super::reach::{Ray, Reach};
use crate::rules::chess::Color;
use crate::rules::variants::catalogue::GAMES;
use crate::rules::variants::rules::{Gait, Layout, Mode, Rules, Step, Zone};
use once_cell::sync::OnceCell;

const SLOTS: usize = 2 * KINDS * 256;
/// A piece that is worth this much less than another gains by taking it, even if that is guarded.
const CLEAR_GAIN: i32 = 100;

/// What lies round a cell, for one side.
#[derive(Clone, Default)]
pub(crate) struct Vicinity {
    /// By kind: the cells from which this side's pieces could ever attack it.
    pub(crate) sources: [Cells; KINDS],
    /// The cells that matter to the safety of a king on it.
    pub(crate) king_zone: Cells,
    pub(crate) pawn_attacks: Cells,
    /// The cells ahead of it, on its own file and the two beside.
    pub(crate) pawn_shadow: Cells,
}

/// The rules of another game than chess.
pub struct Variant {
    pub(crate) rules: Rules,
    /// By piece and cell.
    rays: Vec<Vec<Ray>>,
    reaches: Vec<Reach>,
    /// By piece and cell: the rays that end there, walked backwards.
    approaches: Vec<Reach>,
    /// By side and cell.
    vicinities: Vec<Vicinity>,
    /// The file and rank of each cell.
    places: [(u8, u8); 256],
    dearest_lesser_kinds: [u8; KINDS],
    pub(crate) promotions: Vec<u8>,
    /// The worth of the pieces at the start, pawns aside.
    pub(crate) full_force: i32,
    pub(crate) pieces_at_start: usize,
    pub(crate) kings_glare: bool,
    pub(crate) confines_kings: bool,
}

impl Variant {
    /// The game of this name, in any letter case.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        static VARIANTS: [OnceCell<Variant>; GAMES.len()] = [const { OnceCell::new() }; GAMES.len()];
        let index = GAMES.iter().position(|rules| rules.name.eq_ignore_ascii_case(name))?;
        Some(VARIANTS[index].get_or_init(|| Self::new(GAMES[index])))
    }

    pub(crate) fn new(rules: Rules) -> Self {
        let files = rules.shape.files;
        let dearest_lesser_kind = |kind: usize| {
            let value = rules.piece_types.get(kind).map_or(0, |piece_type| piece_type.value);
            rules.piece_types[1..].iter().take_while(|piece_type| piece_type.value + CLEAR_GAIN <= value).count() as u8
        };
        let mut variant = Self {
            rules,
            rays: vec![Vec::new(); SLOTS],
            reaches: Vec::new(),
            approaches: Vec::new(),
            vicinities: vec![Vicinity::default(); 2 * 256],
            places: std::array::from_fn(|cell| (cell as Cell % files, cell as Cell / files)),
            dearest_lesser_kinds: std::array::from_fn(dearest_lesser_kind),
            promotions: Vec::new(),
            full_force: 0,
            pieces_at_start: 0,
            kings_glare: rules.piece_types[usize::from(KING)].gaits.iter().any(|gait| gait.mode == Mode::Glare),
            confines_kings: rules.piece_types[usize::from(KING)]
                .gaits
                .iter()
                .any(|gait| matches!(gait.to, Zone::Palace)),
        };
        variant.promotions =
            rules.promotions.chars().filter_map(|letter| variant.piece(letter)).map(Piece::kind).collect();
        let first_field = rules.start.chars().take_while(|&letter| letter != ' ');
        variant.pieces_at_start = first_field.clone().filter(char::is_ascii_alphabetic).count();
        variant.full_force =
            first_field.filter_map(|letter| variant.piece(letter)).map(|piece| variant.force(piece)).sum();
        variant.lay_out();
        variant
    }

    fn lay_out(&mut self) {
        let shape = self.rules.shape;
        let mut backward_rays = vec![Vec::new(); SLOTS];
        for (side, cell) in (0..shape.files * shape.ranks).flat_map(|cell| Color::BOTH.map(|side| (side, cell))) {
            for piece in (0..self.rules.piece_types.len() as u8).map(|kind| Piece::new(side, kind)) {
                let rays = self.trace_all(piece, cell);
                for ray in rays.iter().filter(|ray| matches!(ray.mode, Mode::MoveOrTake | Mode::Take | Mode::Cannon)) {
                    for (distance, &target) in ray.cells.iter().enumerate() {
                        let cells = ray.cells[..distance].iter().rev().copied().chain([cell]).collect();
                        keep_longest(&mut backward_rays[slot(piece, target)], Ray { cells, ..*ray });
                        self.vicinity_mut(side, target).sources[usize::from(piece.kind())] |= Cells::of(cell);
                    }
                }
                self.rays[slot(piece, cell)] = rays;
            }
            self.vicinity_mut(side, cell).king_zone = self.king_zone(side, cell);
            self.vicinity_mut(side, cell).pawn_attacks =
                Reach::new(cell, self.rays(Piece::new(side, PAWN), cell)).takes;
            self.vicinity_mut(side, cell).pawn_shadow = self.pawn_shadow(side, cell);
        }
        let reach = |(slot, rays): (usize, &Vec<Ray>)| Reach::new(slot as Cell, rays);
        self.reaches = self.rays.iter().enumerate().map(reach).collect();
        self.approaches = backward_rays.iter().enumerate().map(reach).collect();
    }

    fn vicinity_mut(&mut self, side: Color, cell: Cell) -> &mut Vicinity {
        &mut self.vicinities[side.index() * 256 + usize::from(cell)]
    }

    fn king_zone(&self, side: Color, king: Cell) -> Cells {
        let steps = self.rays(Piece::new(side, KING), king).iter().filter(|ray| ray.mode == Mode::MoveOrTake);
        let cells = steps.flat_map(|ray| [ray.cells[0], self.ahead(ray.cells[0], side)]).chain([king]);
        cells.filter(|&cell| cell < self.rules.shape.files * self.rules.shape.ranks).collect()
    }

    fn pawn_shadow(&self, side: Color, pawn: Cell) -> Cells {
        let (file, rank) = self.place(pawn, side);
        let is_ahead = |&cell: &Cell| self.place(cell, side).0.abs_diff(file) <= 1 && self.place(cell, side).1 > rank;
        (0..self.rules.shape.files * self.rules.shape.ranks).filter(is_ahead).collect()
    }

    fn trace_all(&self, piece: Piece, cell: Cell) -> Vec<Ray> {
        let place = self.place(cell, piece.color());
        let gaits = self.rules.piece_types[usize::from(piece.kind())].gaits;
        gaits
            .iter()
            .filter(|gait| gait.from.holds(self.rules.shape, place))
            .flat_map(|gait| gait.steps.iter().map(|&step| self.trace(piece, place, gait, step)))
            .filter(|ray| !ray.cells.is_empty())
            .collect()
    }

    fn trace(&self, piece: Piece, start: (u8, u8), gait: &Gait, mut step: Step) -> Ray {
        let shape = self.rules.shape;
        // Pawns on the two halves of the round board go round it in opposite directions.
        if shape.layout == Layout::Round && piece.is_pawn() && start.0 < 4 {
            step.1 = -step.1;
        }
        let places = std::iter::successors(shape.step(start, step), |&place| shape.step(place, step));
        let places = places.take(gait.reach.into()).take_while(|&place| place != start && gait.to.holds(shape, place));
        let gate = shape.step(start, (step.0 / 2, step.1 / 2)).filter(|_| gait.is_lame);
        let cell = |place| self.cell(place, piece.color());
        Ray { mode: gait.mode, is_leap: gait.reach == 1, gate: gate.map(cell), cells: places.map(cell).collect() }
    }

    #[inline]
    pub(crate) fn rays(&self, piece: Piece, cell: Cell) -> &[Ray] {
        &self.rays[slot(piece, cell)]
    }

    #[inline]
    pub(crate) fn reach(&self, piece: Piece, cell: Cell) -> &Reach {
        &self.reaches[slot(piece, cell)]
    }

    /// Its attacks are the cells from which `piece` would attack this one.
    #[inline]
    pub(crate) fn approach(&self, piece: Piece, cell: Cell) -> &Reach {
        &self.approaches[slot(piece, cell)]
    }

    /// The cells from which `piece` could ever attack this one.
    #[inline]
    pub(crate) fn sources(&self, piece: Piece, cell: Cell) -> Cells {
        self.vicinity(piece.color(), cell).sources[usize::from(piece.kind())]
    }

    #[inline]
    pub(crate) fn vicinity(&self, side: Color, cell: Cell) -> &Vicinity {
        &self.vicinities[side.index() * 256 + usize::from(cell)]
    }

    /// The last of the kinds that are clearly cheaper than a piece, or 0.
    #[inline]
    pub(crate) fn dearest_lesser_kind(&self, piece: Piece) -> usize {
        self.dearest_lesser_kinds[usize::from(piece.kind())].into()
    }

    /// The file of a cell, and its rank counted from the back rank of `side`.
    #[inline]
    pub(crate) fn place(&self, cell: Cell, side: Color) -> (u8, u8) {
        let (file, rank) = self.places[usize::from(cell)];
        (file, side.pick(rank, self.rules.shape.ranks - 1 - rank))
    }

    /// The inverse of [`Self::place`].
    #[inline]
    pub(crate) fn cell(&self, (file, rank): (u8, u8), side: Color) -> Cell {
        side.pick(rank, self.rules.shape.ranks - 1 - rank) * self.rules.shape.files + file
    }

    /// The cell straight ahead.
    #[inline]
    pub(crate) fn ahead(&self, cell: Cell, side: Color) -> Cell {
        side.pick(cell.wrapping_add(self.rules.shape.files), cell.wrapping_sub(self.rules.shape.files))
    }

    /// In a king's moves.
    #[inline]
    pub(crate) fn distance(&self, from: Cell, to: Cell) -> u8 {
        let (from, to) = (self.place(from, Color::White), self.place(to, Color::White));
        from.0.abs_diff(to.0).max(from.1.abs_diff(to.1))
    }

    pub(crate) fn cell_name(&self, cell: Cell, first_rank: u8) -> String {
        let (file, rank) = self.place(cell, Color::White);
        format!("{}{}", char::from(b'a' + file), rank + first_rank)
    }

    #[inline]
    pub(crate) fn value(&self, piece: Piece) -> i32 {
        self.rules.piece_types[usize::from(piece.kind())].value
    }

    /// The value of a piece that is no pawn.
    #[inline]
    pub(crate) fn force(&self, piece: Piece) -> i32 {
        if piece.is_pawn() { 0 } else { self.value(piece) }
    }

    pub(crate) fn piece(&self, letter: char) -> Option<Piece> {
        let kind = self
            .rules
            .piece_types
            .iter()
            .position(|piece_type| piece_type.letters.contains(letter.to_ascii_uppercase()))?;
        Some(Piece::new(if letter.is_ascii_uppercase() { Color::White } else { Color::Black }, kind as u8))
    }

    pub(crate) fn letter(&self, piece: Piece) -> char {
        let letter = self.rules.piece_types[usize::from(piece.kind())].letter();
        piece.color().pick(letter, letter.to_ascii_lowercase())
    }
}

/// Adds a ray, unless it is the beginning of one that is there. It replaces one that it prolongs.
fn keep_longest(rays: &mut Vec<Ray>, ray: Ray) {
    let begins_alike = |other: &&mut Ray| {
        (other.mode, other.is_leap, other.gate) == (ray.mode, ray.is_leap, ray.gate)
            && other.cells.iter().zip(&ray.cells).all(|(one, another)| one == another)
    };
    match rays.iter_mut().find(begins_alike) {
        Some(other) if other.cells.len() < ray.cells.len() => *other = ray,
        Some(_) => {}
        None => rays.push(ray),
    }
}

/// An index for a piece on a cell, below 2 × [`KINDS`] × 256.
#[inline]
pub(crate) fn slot(piece: Piece, cell: Cell) -> usize {
    piece.index() * 256 + usize::from(cell)
}
