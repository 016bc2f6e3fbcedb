//! A game's rules worked out into tables: where each man goes from each cell, and from where each cell is attacked.

use super::catalogue::GAMES;
use super::piece::{Cell, KINDS, Piece};
use super::rules::{Gait, Layout, Mode, Rules, Step};
use crate::chess::Color;
use arrayvec::ArrayVec;
use once_cell::sync::OnceCell;

/// The cells along one direction, nearest first.
pub(crate) struct Ray {
    pub(crate) mode: Mode,
    /// A cell that must be empty.
    pub(crate) gate: Option<Cell>,
    pub(crate) cells: ArrayVec<Cell, 15>,
}

/// A cell from which some kinds attack, as a bit for each.
#[derive(Clone, Copy)]
pub(crate) struct Post {
    pub(crate) cell: Cell,
    pub(crate) direct: u8,
    pub(crate) over_one: u8,
}

/// Rays that end on one cell, walked backwards from it.
pub(crate) struct Approach {
    pub(crate) gate: Option<Cell>,
    pub(crate) posts: ArrayVec<Post, 15>,
    pub(crate) has_cannons: bool,
}

pub(crate) struct Variant {
    pub(crate) rules: Rules,
    /// By piece and cell.
    rays: Vec<Vec<Ray>>,
    /// By the attacker's colour, and cell.
    approaches: [Vec<Vec<Approach>>; 2],
    pub(crate) promotions: Vec<u8>,
    /// The worth of the men at the start, pawns aside.
    pub(crate) full_force: i32,
    pub(crate) men_at_start: usize,
}

impl Variant {
    /// The game of this name, in any letter case.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        static VARIANTS: [OnceCell<Variant>; GAMES.len()] = [const { OnceCell::new() }; GAMES.len()];
        let index = GAMES.iter().position(|rules| rules.name.eq_ignore_ascii_case(name))?;
        Some(VARIANTS[index].get_or_init(|| Self::new(GAMES[index])))
    }

    pub(crate) fn new(rules: Rules) -> Self {
        let (rays, promotions) = (Vec::new(), Vec::new());
        let mut variant =
            Self { rules, rays, approaches: [vec![], vec![]], promotions, full_force: 0, men_at_start: 0 };
        variant.rays.resize_with(2 * KINDS * 256, Vec::new);
        variant.approaches.iter_mut().for_each(|approaches| approaches.resize_with(256, Vec::new));
        variant.promotions =
            rules.promotions.chars().filter_map(|letter| variant.piece(letter)).map(Piece::kind).collect();
        let first_field = rules.start.chars().take_while(|&letter| letter != ' ');
        variant.men_at_start = first_field.clone().filter(char::is_ascii_alphabetic).count();
        variant.full_force =
            first_field.filter_map(|letter| variant.piece(letter)).map(|piece| variant.force(piece)).sum();
        for (color, kind) in
            Color::BOTH.into_iter().flat_map(|color| (0..rules.men.len() as u8).map(move |kind| (color, kind)))
        {
            for cell in 0..rules.shape.files * rules.shape.ranks {
                variant.lay_out(Piece::new(color, kind), cell);
            }
        }
        variant
    }

    fn lay_out(&mut self, piece: Piece, cell: Cell) {
        let place = self.place(cell, piece.color());
        let gaits = self.rules.men[usize::from(piece.kind())]
            .gaits
            .iter()
            .filter(|gait| gait.from.holds(self.rules.shape, place));
        let rays: Vec<Ray> = gaits
            .flat_map(|gait| gait.steps.iter().map(|&step| self.trace(piece, place, gait, step)))
            .filter(|ray| !ray.cells.is_empty())
            .collect();
        for ray in rays.iter().filter(|ray| !matches!(ray.mode, Mode::Move | Mode::KingsLeap)) {
            for (distance, &target) in ray.cells.iter().enumerate() {
                let path: Vec<Cell> = ray.cells[..distance].iter().rev().copied().chain([cell]).collect();
                self.note_attack(piece, ray, &path, target);
            }
        }
        self.rays[slot(piece, cell)] = rays;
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
        Ray { mode: gait.mode, gate: gate.map(cell), cells: places.map(cell).collect() }
    }

    /// Notes that `piece` attacks `target` from the end of `path`. Paths that begin alike share an approach.
    fn note_attack(&mut self, piece: Piece, ray: &Ray, path: &[Cell], target: Cell) {
        let approaches = &mut self.approaches[piece.color()][usize::from(target)];
        let fits = |approach: &Approach| {
            approach.gate == ray.gate && approach.posts.iter().zip(path).all(|(post, &cell)| post.cell == cell)
        };
        let index = approaches.iter().position(fits).unwrap_or_else(|| {
            approaches.push(Approach { gate: ray.gate, posts: ArrayVec::new(), has_cannons: false });
            approaches.len() - 1
        });
        let Approach { posts, has_cannons, .. } = &mut approaches[index];
        posts.extend(path.iter().skip(posts.len()).map(|&cell| Post { cell, direct: 0, over_one: 0 }));
        let post = &mut posts[path.len() - 1];
        *(if ray.mode == Mode::Cannon { &mut post.over_one } else { &mut post.direct }) |= 1 << piece.kind();
        *has_cannons |= ray.mode == Mode::Cannon;
    }

    #[inline]
    pub(crate) fn rays(&self, piece: Piece, cell: Cell) -> &[Ray] {
        &self.rays[slot(piece, cell)]
    }

    #[inline]
    pub(crate) fn approaches(&self, attacker: Color, cell: Cell) -> &[Approach] {
        &self.approaches[attacker][usize::from(cell)]
    }

    /// The file of a cell, and its rank counted from the back rank of `side`.
    #[inline]
    pub(crate) fn place(&self, cell: Cell, side: Color) -> (u8, u8) {
        let (file, rank) = (cell % self.rules.shape.files, cell / self.rules.shape.files);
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

    pub(crate) fn cell_name(&self, cell: Cell, first_rank: u8) -> String {
        let (file, rank) = self.place(cell, Color::White);
        format!("{}{}", char::from(b'a' + file), rank + first_rank)
    }

    #[inline]
    pub(crate) fn value(&self, piece: Piece) -> i32 {
        self.rules.men[usize::from(piece.kind())].value
    }

    /// The value of a man that is no pawn.
    #[inline]
    pub(crate) fn force(&self, piece: Piece) -> i32 {
        if piece.is_pawn() { 0 } else { self.value(piece) }
    }

    pub(crate) fn piece(&self, letter: char) -> Option<Piece> {
        let kind = self.rules.men.iter().position(|man| man.letters.contains(letter.to_ascii_uppercase()))?;
        Some(Piece::new(if letter.is_ascii_uppercase() { Color::White } else { Color::Black }, kind as u8))
    }

    pub(crate) fn letter(&self, piece: Piece) -> char {
        let letter = char::from(self.rules.men[usize::from(piece.kind())].letters.as_bytes()[0]);
        piece.color().pick(letter, letter.to_ascii_lowercase())
    }

    /// The letter and name of each kind of man.
    pub(crate) fn legend(&self) -> String {
        self.rules.men.iter().map(|man| format!("{} {}", &man.letters[..1], man.name)).collect::<Vec<_>>().join(", ")
    }
}

/// An index for a man on a cell, below 2 × [`KINDS`] × 256.
#[inline]
pub(crate) fn slot(piece: Piece, cell: Cell) -> usize {
    piece.index() * 256 + usize::from(cell)
}
