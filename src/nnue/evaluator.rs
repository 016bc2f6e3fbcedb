//! Evaluation along a line of play. Moves are only noted, and their sums worked out when a position is evaluated.

use super::features::{self, View};
use super::judgement::Judgement;
use super::{Board, Look, Network, Sharpness, Traits};
use crate::chess::{Bitboard, Color, Move, Piece, Position, Role, Square};
use crate::cpu::{Block, Cpu, Portable, featured};
use bytemuck::Zeroable;
use std::sync::Arc;

/// One more than the longest line.
const LEVELS: usize = 256;

/// What one move changed.
#[derive(Clone, Copy, Default)]
struct Level {
    added: u16,
    removed: u16,
    /// A victim, or a castling rook.
    also_removed: Option<u16>,
    /// A castling rook.
    also_added: Option<u16>,
    views: [View; 2],
    is_summed: [bool; 2],
}

/// The board that a view last saw. After a king's move it is cheaper to correct that one's sums than to start anew.
#[derive(Clone, Copy, Default)]
struct Snapshot([Bitboard; 12]);

pub(crate) struct Evaluator {
    network: Arc<Network>,
    top: u8,
    levels: Box<[Level; LEVELS]>,
    /// The first layer's sums, by level, side and block.
    sums: Vec<Block>,
    snapshots: Vec<Snapshot>,
    snapshot_sums: Vec<Block>,
}

impl Evaluator {
    pub(crate) fn new(network: Arc<Network>) -> Self {
        // Packing takes a millisecond, which the first search should not have to spend.
        network.packed_traits();
        let views = network.king_buckets.count() * View::PER_BUCKET;
        Self {
            top: 0,
            levels: Box::new([Level::default(); LEVELS]),
            sums: vec![Block::zeroed(); LEVELS * 2 * network.blocks],
            snapshots: vec![Snapshot::default(); views],
            snapshot_sums: network.input_biases.repeat(views),
            network,
        }
    }

    pub(crate) fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// Begins a line at `position`.
    pub(crate) fn start(&mut self, cpu: impl Cpu, position: &Position) {
        self.top = 0;
        for side in Color::BOTH {
            self.levels[0].views[side] = self.network.king_buckets.view(side, position.king(side));
            self.refresh(cpu, position, side);
        }
    }

    /// The mover's score, outside any search.
    pub(crate) fn evaluate_afresh(&mut self, position: &Position) -> i32 {
        self.start(Portable, position);
        self.evaluate(Portable, position, |_, _| true).0
    }

    /// Notes a move that is about to be played in `position`.
    #[inline(always)]
    pub(crate) fn push(&mut self, position: &Position, mv: Move) {
        let (us, piece) = (position.side(), position.mover(mv));
        let mut views = self.levels[usize::from(self.top)].views;
        let mut target = mv.to();
        let mut also_removed = position.victim(mv).map(|role| feature(Piece::new(!us, role), mv.victim_square()));
        let mut also_added = None;
        if piece.role() == Role::King {
            if mv.is_castle() {
                let (rook, (king_target, rook_target)) = (Piece::new(us, Role::Rook), mv.castling_targets());
                (also_removed, also_added) = (Some(feature(rook, mv.to())), Some(feature(rook, rook_target)));
                target = king_target;
            }
            views[us] = self.network.king_buckets.view(us, target);
        }
        let added = feature(mv.promotion().map_or(piece, |role| Piece::new(us, role)), target);
        self.top += 1;
        self.levels[usize::from(self.top)] =
            Level { added, removed: feature(piece, mv.from()), also_removed, also_added, views, is_summed: [false; 2] };
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        self.top -= 1;
    }

    /// The mover's score in `position`, which must be the end of the line, and how far to trust it. The motifs take
    /// long to find, so they are left out unless the verdict without them `matters`.
    #[inline(always)]
    pub(crate) fn evaluate(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        matters: impl FnOnce(i32, Sharpness) -> bool,
    ) -> (i32, Sharpness) {
        featured!(cpu, {
            self.catch_up(cpu, position, Color::White);
            self.catch_up(cpu, position, Color::Black);
            let (network, us) = (&*self.network, position.side());
            let ours = &self.sums[self.offset(self.top, us)..][..network.blocks];
            let theirs = &self.sums[self.offset(self.top, !us)..][..network.blocks];
            let mut judgement = Judgement::new(cpu, network, position, [ours, theirs]);
            if network.look == Look::Men {
                return judgement.verdict(cpu);
            }
            let (roles, colors) = position.bitboards();
            let (board, mut traits) = (Board::survey(roles, colors, position.castling_rooks()), Traits::new());
            board.list_sides(&mut traits);
            judgement.consider(&traits);
            let (score, sharpness) = judgement.verdict(cpu);
            if network.look == Look::Sides || !matters(score, sharpness) {
                return (score, sharpness);
            }
            traits.clear();
            board.list_motifs(&mut traits);
            judgement.consider(&traits);
            judgement.verdict(cpu)
        })
    }

    #[inline(always)]
    fn offset(&self, level: u8, side: Color) -> usize {
        (usize::from(level) * 2 + side.index()) * self.network.blocks
    }

    #[inline(always)]
    fn catch_up(&mut self, cpu: impl Cpu, position: &Position, side: Color) {
        let view = self.levels[usize::from(self.top)].views[side];
        let mut known = self.top;
        while !self.levels[usize::from(known)].is_summed[side] {
            known -= 1;
            if self.levels[usize::from(known)].views[side] != view {
                return self.refresh(cpu, position, side);
            }
        }
        for parent in known..self.top {
            self.advance(parent, side, view);
        }
    }

    /// Works out the sums one move after `parent`, in a single pass.
    #[inline(always)]
    fn advance(&mut self, parent: u8, side: Color, view: View) {
        let (network, start) = (&*self.network, self.offset(parent, side));
        let (before, after) = self.sums[start..].split_at_mut(2 * network.blocks);
        let after = &mut after[..network.blocks];
        let level = &mut self.levels[usize::from(parent + 1)];
        level.is_summed[side] = true;
        let (added, removed) = (network.row(view.row(level.added)), network.row(view.row(level.removed)));
        let moved = after.iter_mut().zip(&*before).zip(added.iter().zip(removed));
        if let Some(victim) = level.also_removed {
            for (((after, before), (added, removed)), victim) in moved.zip(network.row(view.row(victim))) {
                *after = before.plus(added).minus(removed).minus(victim);
            }
            if let Some(rook) = level.also_added {
                combine(after, network.row(view.row(rook)), Block::plus);
            }
        } else {
            for ((after, before), (added, removed)) in moved {
                *after = before.plus(added).minus(removed);
            }
        }
    }

    /// Works out the sums at the end of the line from the snapshot of its view.
    #[inline(always)]
    fn refresh(&mut self, cpu: impl Cpu, position: &Position, side: Color) {
        featured!(cpu, {
            let (network, start) = (&*self.network, self.offset(self.top, side));
            let level = &mut self.levels[usize::from(self.top)];
            let view = level.views[side];
            let sums = &mut self.snapshot_sums[view.index() * network.blocks..][..network.blocks];
            let snapshot = &mut self.snapshots[view.index()].0;
            for role in Role::ALL {
                for color in Color::BOTH {
                    let (piece, now) = (Piece::new(color, role), position.pieces(color, role));
                    let then = std::mem::replace(&mut snapshot[piece], now);
                    for square in now & !then {
                        combine(sums, network.row(view.row(feature(piece, square))), Block::plus);
                    }
                    for square in then & !now {
                        combine(sums, network.row(view.row(feature(piece, square))), Block::minus);
                    }
                }
            }
            self.sums[start..][..network.blocks].copy_from_slice(sums);
            level.is_summed[side] = true;
        });
    }
}

#[inline(always)]
fn feature(piece: Piece, square: Square) -> u16 {
    features::feature(piece.index(), square)
}

#[inline(always)]
fn combine(sums: &mut [Block], row: &[Block], operation: impl Fn(Block, &Block) -> Block) {
    for (sum, weights) in sums.iter_mut().zip(row) {
        *sum = operation(*sum, weights);
    }
}
