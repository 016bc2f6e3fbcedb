//! The accumulators: the first layer's sums, for each side and each ply of a line. Updates are lazy: a move is only
//! noted, and applied when a position is evaluated.

use super::inputs::{self, Orientation};
use super::network::Network;
use crate::cpu::{Block, Cpu, featured};
use crate::rules::chess::{Color, Move, Piece, Position, Role, Square};
use bytemuck::Zeroable;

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
    orientations: [Orientation; 2],
    is_computed: [bool; 2],
}

pub(super) struct AccumulatorStack {
    top: u8,
    levels: Box<[Level; LEVELS]>,
    /// By level, side and block.
    accumulators: Vec<Block>,
    /// The refresh cache (Finny table) has the position that each orientation last saw. After a king's move it is
    /// cheaper to correct that one's accumulator than to start anew.
    cached_positions: Vec<Position>,
    cached_accumulators: Vec<Block>,
}

impl AccumulatorStack {
    pub(super) fn new(network: &Network) -> Self {
        let orientations = network.king_buckets.count() * Orientation::PER_BUCKET;
        Self {
            top: 0,
            levels: Box::new([Level::default(); LEVELS]),
            accumulators: vec![Block::zeroed(); LEVELS * 2 * network.blocks],
            cached_positions: vec![Position::EMPTY; orientations],
            cached_accumulators: network.input_biases.repeat(orientations),
        }
    }

    /// Begins a line at `position`.
    pub(super) fn start(&mut self, cpu: impl Cpu, network: &Network, position: &Position) {
        self.top = 0;
        for side in Color::BOTH {
            self.levels[0].orientations[side] = network.king_buckets.orientation(side, position.king(side));
            self.refresh(cpu, network, position, side);
        }
    }

    /// Notes a move that is about to be played in `position`.
    #[inline(always)]
    pub(super) fn push(&mut self, network: &Network, position: &Position, mv: Move) {
        let us = position.side();
        let piece = position.mover(mv);
        let mut orientations = self.levels[usize::from(self.top)].orientations;
        let mut target = mv.to();
        let mut also_removed = position.victim(mv).map(|role| input(Piece::new(!us, role), mv.victim_square()));
        let mut also_added = None;
        if piece.role() == Role::King {
            if mv.is_castle() {
                let rook = Piece::new(us, Role::Rook);
                let (king_target, rook_target) = mv.castling_targets();
                also_removed = Some(input(rook, mv.to()));
                also_added = Some(input(rook, rook_target));
                target = king_target;
            }
            orientations[us] = network.king_buckets.orientation(us, target);
        }
        let added = input(mv.promotion().map_or(piece, |role| Piece::new(us, role)), target);
        self.top += 1;
        self.levels[usize::from(self.top)] = Level {
            added,
            removed: input(piece, mv.from()),
            also_removed,
            also_added,
            orientations,
            is_computed: [false; 2],
        };
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        self.top -= 1;
    }

    /// The mover's accumulator and the other side's, in `position`, which must be the end of the line.
    #[inline(always)]
    pub(super) fn current(&mut self, cpu: impl Cpu, network: &Network, position: &Position) -> [&[Block]; 2] {
        self.update(cpu, network, position, Color::White);
        self.update(cpu, network, position, Color::Black);
        let us = position.side();
        let ours = &self.accumulators[offset(network, self.top, us)..][..network.blocks];
        [ours, &self.accumulators[offset(network, self.top, !us)..][..network.blocks]]
    }

    #[inline(always)]
    fn update(&mut self, cpu: impl Cpu, network: &Network, position: &Position, side: Color) {
        let orientation = self.levels[usize::from(self.top)].orientations[side];
        let mut known = self.top;
        while !self.levels[usize::from(known)].is_computed[side] {
            known -= 1;
            if self.levels[usize::from(known)].orientations[side] != orientation {
                return self.refresh(cpu, network, position, side);
            }
        }
        for parent in known..self.top {
            self.advance(network, parent, side, orientation);
        }
    }

    /// Works out the accumulator one move after `parent`, in a single pass.
    #[inline(always)]
    fn advance(&mut self, network: &Network, parent: u8, side: Color, orientation: Orientation) {
        let start = offset(network, parent, side);
        let (before, after) = self.accumulators[start..].split_at_mut(2 * network.blocks);
        let after = &mut after[..network.blocks];
        let level = &mut self.levels[usize::from(parent + 1)];
        level.is_computed[side] = true;
        let (added, removed) = (network.row(orientation.row(level.added)), network.row(orientation.row(level.removed)));
        let moved = after.iter_mut().zip(&*before).zip(added.iter().zip(removed));
        if let Some(victim) = level.also_removed {
            for (((after, before), (added, removed)), victim) in moved.zip(network.row(orientation.row(victim))) {
                *after = before.plus(added).minus(removed).minus(victim);
            }
            if let Some(rook) = level.also_added {
                combine(after, network.row(orientation.row(rook)), Block::plus);
            }
        } else {
            for ((after, before), (added, removed)) in moved {
                *after = before.plus(added).minus(removed);
            }
        }
    }

    /// Works out the accumulator at the end of the line from the refresh cache.
    #[inline(always)]
    fn refresh(&mut self, cpu: impl Cpu, network: &Network, position: &Position, side: Color) {
        featured!(cpu, {
            let start = offset(network, self.top, side);
            let level = &mut self.levels[usize::from(self.top)];
            let orientation = level.orientations[side];
            let seen = &mut self.cached_positions[orientation.index()];
            let accumulators = &mut self.cached_accumulators[orientation.index() * network.blocks..][..network.blocks];
            let row = |position: &Position, square| {
                network.row(orientation.row(input(position.piece_on(square).unwrap_or(Piece::WhitePawn), square)))
            };
            let changed = seen.differences(position);
            let (mut arrivals, mut departures) = (changed & position.occupied(), changed & seen.occupied());
            while arrivals.any() && departures.any() {
                let (added, removed) = (row(position, arrivals.first()), row(seen, departures.first()));
                for (sum, (added, removed)) in accumulators.iter_mut().zip(added.iter().zip(removed)) {
                    *sum = sum.plus(added).minus(removed);
                }
                (arrivals, departures) = (arrivals ^ arrivals.first().bit(), departures ^ departures.first().bit());
            }
            for square in arrivals {
                combine(accumulators, row(position, square), Block::plus);
            }
            for square in departures {
                combine(accumulators, row(seen, square), Block::minus);
            }
            seen.clone_from(position);
            self.accumulators[start..][..network.blocks].copy_from_slice(accumulators);
            level.is_computed[side] = true;
        });
    }
}

#[inline(always)]
fn offset(network: &Network, level: u8, side: Color) -> usize {
    (usize::from(level) * 2 + side.index()) * network.blocks
}

#[inline(always)]
fn input(piece: Piece, square: Square) -> u16 {
    inputs::input(piece.index(), square)
}

#[inline(always)]
fn combine(accumulators: &mut [Block], row: &[Block], operation: impl Fn(Block, &Block) -> Block) {
    for (sum, weights) in accumulators.iter_mut().zip(row) {
        *sum = operation(*sum, weights);
    }
}
