//! The features of lines: a slider, an enemy target, and one piece that shields the second from the first.

use super::army::{Army, Board};
use super::digits::Feature;
use super::pieces::Pieces;
use super::tactics::LINES;
use super::{Features, Rows, note_batch};
use crate::cpu::{Cpu, Vector, VectorOf};
use crate::rules::chess::Role::{self, Bishop, Pawn, Queen, Rook};
use crate::rules::chess::{Batch, Batches, Bitboard, Color, attacks};

/// A line is kept in a word: the target's square, above that the slider's, and this if it moves like a rook.
const ORTHOGONAL: u64 = 1 << 12;

pub(super) struct Lines(Features);

impl Lines {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self(Features::new())
    }

    /// Finds those that end on one of the `targets`.
    #[inline(always)]
    pub(super) fn find(&mut self, cpu: impl Cpu, board: &Board, targets: Bitboard) {
        self.find_kind(cpu, board, Bishop, targets);
        self.find_kind(cpu, board, Rook, targets);
    }

    #[inline(always)]
    fn find_kind(&mut self, cpu: impl Cpu, board: &Board, kind: Role, targets: Bitboard) {
        for sliders in Batches(cpu, board.roles[kind] | board.roles[Queen]) {
            let occupied = sliders.splat(board.occupied);
            let near = sliders.attacks(kind, Color::White, occupied);
            let far = sliders.attacks(kind, Color::White, occupied & !near) & !near;
            let found = far & Pieces::new(board, sliders).set(|_, them| targets & them.all);
            let tags = sliders.squares.shift_left(found.splat(6)) + found.splat(ORTHOGONAL * u64::from(kind == Rook));
            found.list_bits(sliders.len, tags, |lines, count| self.0.note(lines, count));
        }
    }

    #[inline(always)]
    pub(super) fn list<C: Cpu>(&self, cpu: C, board: &Board, rows: &mut impl Rows) {
        for lines in self.0.chunks(C::Vector::LANES) {
            let (len, lines) = (lines.len(), C::Vector::widened(cpu, lines));
            let sliders =
                Pieces::new(board, Batch { squares: lines.shift_right(lines.splat(6)) & lines.splat(63), len });
            let targets = Pieces::new(board, Batch { squares: lines & lines.splat(63), len });
            let feature = line(sliders, targets).any(lines & lines.splat(ORTHOGONAL));
            note_batch(rows, len, sliders.owners, [(LINES, feature)]);
        }
    }
}

/// A pin or a skewer if the piece between is theirs, and a discovered attack if it is ours.
#[inline(always)]
fn line<V: Vector>(sliders: Pieces<V>, targets: Pieces<V>) -> Feature<V> {
    let Pieces { board, batch, .. } = sliders;
    let (slider, one) = (batch.bits(), batch.squares.splat(1));
    let shield = batch.between(targets.batch) & batch.splat(board.occupied);
    let shields = Pieces::new(board, Batch { squares: (shield - one).count_ones(), ..batch });
    let is_ours = shield & sliders.set(|us, _| us.all);
    let pushes = |us: &Army| us.pieces[Pawn].shifted(us.color.forward()) & !board.occupied;
    let can_step_off = (shield & sliders.set(|us, _| pushes(us).shifted(-us.color.forward())))
        .only_if((batch.squares ^ targets.batch.squares) & one.splat(7));
    let can_strike = shields.sights() & sliders.set(|us, them| them.all | us.checks_on(them) & !us.all);
    let can_be_hit = shield & sliders.set(|us, _| us.reach[Pawn] | attacks::pawns(us.color, pushes(us)));
    // A pawn counts only without a guard, and a king's guards make no difference.
    let prize = targets.roles() + targets.roles() + (targets.batch.bits() & sliders.set(|_, them| them.once)).any();
    Feature::new(sliders.among(board.roles[Queen]).any(), 1)
        .level(shields.roles(), 5)
        .any(is_ours)
        .level(prize.less_one(), 9)
        .any(slider & sliders.set(|us, them| them.once & !us.once))
        .any(shield & sliders.set(|us, them| us.all & them.once | them.all & us.twice))
        .any(is_ours.select(can_strike | can_step_off, can_be_hit))
}
