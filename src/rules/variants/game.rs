//! A position of any game with its past, and the ways in which a game ends.

use super::board::{Board, Move, Special, Turn};
use super::geometry::{Cell, Piece, Variant};
use super::rules::Stalemate;
use super::xiangqi::perpetual;
use crate::rules::Ending;
use crate::rules::Termination;
use crate::rules::chess::{Color, FenError, MoveError};

/// A game other than chess.
#[derive(Clone)]
pub struct Game {
    pub(crate) board: Board,
    /// Back to the last move that cannot be undone.
    pub(crate) turns: Vec<Turn>,
    /// Where the last move took a piece.
    pub(crate) last_capture: Option<Cell>,
}

impl Game {
    /// A game from a FEN, with notes on the rights that had to be dropped.
    pub(crate) fn from_fen(
        variant: &'static Variant,
        fen: &str,
        first_rank: u8,
    ) -> Result<(Self, Vec<String>), FenError> {
        Board::from_fen(variant, fen, first_rank)
            .map(|(board, notes)| (Self { board, turns: Vec::new(), last_capture: None }, notes))
    }

    pub(crate) fn variant(&self) -> &'static Variant {
        self.board.variant
    }

    pub(crate) fn side(&self) -> Color {
        self.board.side
    }

    pub(crate) fn is_check(&self) -> bool {
        self.board.is_check()
    }

    pub(crate) fn fen(&self) -> String {
        self.board.to_string()
    }

    pub(crate) fn legal_moves(&self) -> Vec<Move> {
        self.board.legal_moves()
    }

    pub(crate) fn perft(&self, depth: u32, is_stopped: &dyn Fn() -> bool) -> Option<u64> {
        self.board.perft(depth, is_stopped)
    }

    pub(crate) fn coordinates(&self, mv: Move, first_rank: u8) -> String {
        let variant = self.board.variant;
        let mut text = variant.cell_name(mv.from, first_rank) + &variant.cell_name(mv.to, first_rank);
        if let Special::Promotion(kind) = mv.special
            && usize::from(kind) < variant.rules.piece_types.len()
        {
            text.push(variant.letter(Piece::new(Color::Black, kind)));
        }
        text
    }

    /// The legal move with these coordinates, in any letter case. Castling may be written as king-takes-rook.
    pub(crate) fn find_move(&self, coordinates: &str, first_rank: u8) -> Option<Move> {
        let mut moves = self.board.candidates().into_iter();
        let is_named = |mv: Move| self.coordinates(mv, first_rank).eq_ignore_ascii_case(coordinates);
        let as_king_takes_rook = |mv: Move| match mv.special {
            Special::Castle(wing) => is_named(Move { to: self.board.corner(self.side(), wing), ..mv }),
            _ => false,
        };
        let mv = moves.find(|&mv| is_named(mv) || as_king_takes_rook(mv))?;
        self.board.after_if_legal(mv).map(|_| mv)
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn push(&mut self, mv: Move) {
        let next = self.board.after(mv);
        self.last_capture = self.board.victim(mv).map(|_| mv.to);
        self.turns.push(Turn { key: self.board.key(), mv });
        self.board = next;
        if self.board.idle_plies == 0 {
            self.turns.clear();
        }
    }

    /// Passes the turn, as analysis tools do. Nothing repeats across a pass.
    pub(crate) fn pass(&mut self) -> Result<(), MoveError> {
        if self.board.is_check() {
            return Err(MoveError::passes_in_check());
        }
        self.board.turn_over();
        self.turns.clear();
        Ok(())
    }

    pub(crate) fn ending(&self) -> Option<Ending> {
        if !self.board.has_moves() {
            return Some(self.board.ending_without_moves());
        }
        let key = self.board.key();
        let second_last = self.turns.iter().enumerate().rev().filter(|(_, turn)| turn.key == key).nth(1);
        self.board
            .draw_by_rule()
            .or(second_last.map(|(first, _)| self.board.ending_by_repetition(&self.turns[first..])))
    }
}

impl Board {
    pub(crate) fn ending_without_moves(&self) -> Ending {
        match self.variant.rules.stalemate {
            _ if self.is_check() => Ending::win(!self.side, Termination::Checkmate),
            Stalemate::Draws => Ending::draw(Termination::Stalemate),
            Stalemate::Wins => Ending::win(self.side, Termination::Stalemate).worded("being stalemated"),
            Stalemate::Loses => Ending::win(!self.side, Termination::Stalemate),
        }
    }

    pub(crate) fn plies_to_draw(&self) -> i32 {
        i32::from(self.variant.rules.idle_plies) - i32::from(self.idle_plies)
    }

    /// A draw that holds if the mover has a move.
    pub(crate) fn draw_by_rule(&self) -> Option<Ending> {
        if self.idle_plies >= self.variant.rules.idle_plies {
            return Some(Ending::draw(Termination::MoveLimit).worded("too many moves without progress"));
        }
        let are_kings_bare =
            self.variant.rules.bare_kings_draw && Color::BOTH.into_iter().all(|side| self.has_bare_king(side));
        are_kings_bare.then_some(Ending::draw(Termination::InsufficientMaterial).worded("bare kings"))
    }

    /// The result when `cycle` has led from this position back to it.
    pub(crate) fn ending_by_repetition(&self, cycle: &[Turn]) -> Ending {
        let offence = if self.variant.rules.bans_perpetuals { perpetual::offence(self, cycle) } else { None };
        offence.map_or(Ending::draw(Termination::Repetition), |(offender, cause)| Ending::win(!offender, cause))
    }
}
