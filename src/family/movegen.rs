//! Attacks, moves and their legality, for any game.

use super::board::{Board, Move, Special};
use super::geometry::{Approach, Ray};
use super::piece::{Cell, MOST_CELLS, PAWN, Piece};
use super::rules::{Castling, Layout, Mode};
use crate::chess::Color;

impl Board {
    /// The man of `side` that attacks along an approach, and its cell.
    #[inline]
    fn attacker_along(&self, approach: &Approach, side: Color) -> Option<(Cell, Piece)> {
        let mut men = approach.posts.iter().filter_map(|post| Some((post, self.at(post.cell)?)));
        let is_among = |piece: Piece, kinds: u8| piece.color() == side && kinds >> piece.kind() & 1 != 0;
        let (post, piece) = men.next()?;
        if is_among(piece, post.direct) {
            return approach.gate.is_none_or(|gate| self.at(gate).is_none()).then_some((post.cell, piece));
        }
        let (post, piece) = if approach.has_cannons { men.next()? } else { return None };
        is_among(piece, post.over_one).then_some((post.cell, piece))
    }

    /// The men of `side` that attack a cell. Of two on one line, only the nearer.
    #[inline]
    pub(crate) fn attackers(&self, cell: Cell, side: Color) -> impl Iterator<Item = (Cell, Piece)> {
        self.variant.approaches(side, cell).iter().filter_map(move |approach| self.attacker_along(approach, side))
    }

    /// Whether the king of `side` would be in check on a cell.
    #[inline]
    fn is_unsafe(&self, cell: Cell, side: Color) -> bool {
        self.attackers(cell, !side).next().is_some()
            || (self.variant.rules.white_moves_twice && side == Color::Black && self.is_two_steps_from_white(cell))
    }

    #[cold]
    fn is_two_steps_from_white(&self, cell: Cell) -> bool {
        let mut board = self.clone();
        if let Some(king) = board.lift(self.kings[Color::Black]) {
            board.put(king, cell);
        }
        board.side = Color::White;
        board.candidates().into_iter().any(|mv| board.after(mv).attackers(cell, Color::White).next().is_some())
    }

    #[inline]
    pub(crate) fn is_in_check(&self, side: Color) -> bool {
        self.is_unsafe(self.kings[side], side)
    }

    #[inline]
    pub(crate) fn is_check(&self) -> bool {
        self.is_in_check(self.side)
    }

    /// The position after a candidate move, if the move is legal.
    #[inline]
    pub(crate) fn after_if_legal(&self, mv: Move) -> Option<Self> {
        let next = self.after(mv);
        let is_legal = if next.is_second_move { next.has_moves() } else { !next.is_in_check(self.side) };
        is_legal.then_some(next)
    }

    pub(crate) fn legal_moves(&self) -> Vec<Move> {
        self.candidates().into_iter().filter(|&mv| self.after_if_legal(mv).is_some()).collect()
    }

    pub(crate) fn has_moves(&self) -> bool {
        self.candidates().into_iter().any(|mv| self.after_if_legal(mv).is_some())
    }

    pub(crate) fn candidates(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(64);
        self.generate::<true, true>(&mut moves);
        moves
    }

    /// Adds the noisy moves (captures and promotions), the quiet ones, or both. Some may leave the king in check.
    pub(crate) fn generate<const NOISY: bool, const QUIET: bool>(&self, moves: &mut Vec<Move>) {
        for (from, piece) in self.men(self.side) {
            self.generate_for::<NOISY, QUIET>(from, piece, moves);
        }
        self.generate_special::<NOISY, QUIET>(moves);
    }

    /// The first candidate between two cells. `scratch` is only lent for its memory.
    pub(crate) fn candidate_between(&self, from: Cell, to: Cell, scratch: &mut Vec<Move>) -> Option<Move> {
        let piece = (usize::from(from) < MOST_CELLS)
            .then(|| self.at(from))
            .flatten()
            .filter(|piece| piece.color() == self.side)?;
        scratch.clear();
        self.generate_for::<true, true>(from, piece, scratch);
        self.generate_special::<true, true>(scratch);
        scratch.iter().copied().find(|mv| (mv.from, mv.to) == (from, to))
    }

    #[inline]
    fn generate_for<const NOISY: bool, const QUIET: bool>(&self, from: Cell, piece: Piece, moves: &mut Vec<Move>) {
        let (variant, us, first) = (self.variant, self.side, moves.len());
        let shape = variant.rules.shape;
        let promotes =
            piece.is_pawn() && !variant.promotions.is_empty() && variant.place(from, us).1 + 2 == shape.ranks;
        for ray in variant.rays(piece, from).iter().filter(|ray| ray.mode != Mode::KingsLeap || self.may_leap()) {
            self.walk(ray, |to, target| {
                let mv = Move { from, to, special: Special::None };
                let is_wanted = if target.is_some() || promotes { NOISY } else { QUIET };
                if !is_wanted || target.is_some_and(|target| target.color() == us) {
                    return;
                }
                if promotes {
                    moves.extend(
                        variant.promotions.iter().map(|&kind| Move { special: Special::Promotion(kind), ..mv }),
                    );
                } else if shape.layout != Layout::Round || !moves[first..].contains(&mv) {
                    moves.push(mv);
                }
            });
        }
    }

    fn generate_special<const NOISY: bool, const QUIET: bool>(&self, moves: &mut Vec<Move>) {
        if NOISY && self.en_passant_pawn.is_some() {
            moves.extend(self.en_passant_moves());
        }
        if QUIET && self.rights != 0 {
            moves.extend((0..2).filter_map(|wing| self.castle(wing)));
        }
    }

    /// Shows `visit` the empty cells that a ray can move to, and the man of either colour that it bears on.
    #[inline]
    pub(crate) fn walk(&self, ray: &Ray, mut visit: impl FnMut(Cell, Option<Piece>)) {
        if ray.mode == Mode::Glare || ray.gate.is_some_and(|gate| self.at(gate).is_some()) {
            return;
        }
        let mut cells = ray.cells.iter().map(|&cell| (cell, self.at(cell)));
        while let Some((cell, target)) = cells.next() {
            if target.is_none() {
                if ray.mode != Mode::Take {
                    visit(cell, None);
                }
                continue;
            }
            match ray.mode {
                Mode::MoveOrTake | Mode::Take => visit(cell, target),
                Mode::Cannon => cells
                    .find(|(_, beyond)| beyond.is_some())
                    .into_iter()
                    .for_each(|(cell, beyond)| visit(cell, beyond)),
                Mode::Move | Mode::Glare | Mode::KingsLeap => {}
            }
            return;
        }
    }

    fn may_leap(&self) -> bool {
        self.rights & Self::right(self.side, 0) != 0 && !self.is_check()
    }

    /// The captures of a pawn on any cell that it has just crossed.
    pub(crate) fn en_passant_moves(&self) -> impl Iterator<Item = Move> {
        let (variant, us) = (self.variant, self.side);
        self.en_passant_pawn.into_iter().flat_map(move |en_passant_pawn| {
            let (file, rank) = variant.place(en_passant_pawn, !us);
            (2..rank).map(move |crossed| variant.cell((file, crossed), !us)).flat_map(move |to| {
                let pawns = self.attackers(to, us).filter(|(_, piece)| piece.kind() == PAWN);
                pawns.map(move |(from, _)| Move { from, to, special: Special::EnPassant })
            })
        })
    }

    fn castle(&self, wing: u8) -> Option<Move> {
        let (us, from) = (self.side, self.kings[self.side]);
        let Castling::Rooks { targets, .. } = self.variant.rules.castling else { return None };
        let (rook, to) = (self.corner(us, wing), self.variant.cell((targets[usize::from(wing)].0, 0), us));
        let is_possible = self.rights & Self::right(us, wing) != 0
            && (from.min(rook) + 1..from.max(rook)).all(|cell| self.at(cell).is_none())
            && (from.min(to)..=from.max(to)).all(|cell| cell == to || !self.is_unsafe(cell, us));
        is_possible.then_some(Move { from, to, special: Special::Castle(wing) })
    }

    /// The number of legal move sequences of `depth` plies, unless `is_stopped` says to give up.
    pub(crate) fn perft(&self, depth: u32, is_stopped: &dyn Fn() -> bool) -> Option<u64> {
        if depth == 0 {
            return Some(1);
        }
        if is_stopped() {
            return None;
        }
        self.candidates()
            .into_iter()
            .filter_map(|mv| self.after_if_legal(mv))
            .map(|next| next.perft(depth - 1, is_stopped))
            .sum()
    }
}
