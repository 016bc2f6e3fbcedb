//! What code that plays games needs of their rules, so that it is written once.

use super::chess::{self, Color};
use super::{Ending, variants};

/// A game in progress.
pub(crate) trait Playable: Clone {
    type Move: Copy + PartialEq;

    fn side(&self) -> Color;
    fn move_number(&self) -> u32;
    /// The plies since the last capture or pawn move.
    fn idle_plies(&self) -> u16;
    /// Whether a move takes the piece that has just made a capture.
    fn is_recapture(&self, mv: Self::Move) -> bool;
    fn ending(&self) -> Option<Ending>;
    fn legal_moves(&self) -> Vec<Self::Move>;
    /// Plays a move that is known to be legal.
    fn push(&mut self, mv: Self::Move);
    /// A copy for trying moves, which may forget what the rules do not need.
    fn branch(&self) -> Self;
}

impl Playable for chess::Game {
    type Move = chess::Move;

    fn side(&self) -> Color {
        self.position().side()
    }

    fn move_number(&self) -> u32 {
        self.position().move_number()
    }

    fn idle_plies(&self) -> u16 {
        self.position().halfmove_clock()
    }

    fn is_recapture(&self, mv: chess::Move) -> bool {
        self.moves().next_back().is_some_and(|last| last.is_capture() && last.to() == mv.to())
    }

    fn ending(&self) -> Option<Ending> {
        self.ending()
    }

    fn legal_moves(&self) -> Vec<chess::Move> {
        self.position().legal_moves()
    }

    fn push(&mut self, mv: chess::Move) {
        self.push(mv);
    }

    fn branch(&self) -> Self {
        self.branch()
    }
}

impl Playable for variants::Game {
    type Move = variants::Move;

    fn side(&self) -> Color {
        self.board.side
    }

    fn move_number(&self) -> u32 {
        self.board.move_number
    }

    fn idle_plies(&self) -> u16 {
        self.board.idle_plies
    }

    fn is_recapture(&self, mv: variants::Move) -> bool {
        self.last_capture == Some(mv.to)
    }

    fn ending(&self) -> Option<Ending> {
        self.ending()
    }

    fn legal_moves(&self) -> Vec<variants::Move> {
        self.legal_moves()
    }

    fn push(&mut self, mv: variants::Move) {
        self.push(mv);
    }

    fn branch(&self) -> Self {
        self.clone()
    }
}
