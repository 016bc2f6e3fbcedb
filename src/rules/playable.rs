//! One face for chess and its relatives, so that the protocol and the commands are written once.

use super::chess::{self, Color, Ending, MoveError};
use super::variants::Game;
use super::variants::Move;
use super::variants::Script;
use super::variants::{Layout, Shape};

/// The deepest perft that is attempted. It bounds the stack where every move is forced.
pub(crate) const DEEPEST_PERFT: u32 = 64;

/// How a client writes moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling {
    /// Whether castling is always king-takes-rook.
    pub(crate) chess960: bool,
    /// The number of the first rank, on boards that have ten.
    pub(crate) rank_base: u8,
}

impl Spelling {
    pub(crate) const USUAL: Self = Self { chess960: false, rank_base: 1 };

    pub(crate) fn first_rank(self, shape: Shape) -> u8 {
        if shape.ranks == 10 { self.rank_base } else { 1 }
    }
}

/// A game in progress.
pub(crate) trait Playable: Clone {
    type Move: Copy + PartialEq;

    fn shape(&self) -> Shape;
    fn side(&self) -> Color;
    fn is_check(&self) -> bool;
    fn fen(&self) -> String;
    fn move_number(&self) -> u32;
    /// The plies since the last capture or pawn move.
    fn idle_plies(&self) -> u16;
    /// Whether a move takes the piece that has just made a capture.
    fn is_recapture(&self, mv: Self::Move) -> bool;
    fn ending(&self) -> Option<Ending>;
    fn legal_moves(&self) -> Vec<Self::Move>;
    fn push(&mut self, mv: Self::Move);
    fn pass(&mut self) -> Result<(), MoveError>;
    fn perft(&self, depth: u32, is_stopped: &dyn Fn() -> bool) -> Option<u64>;
    fn coordinates(&self, mv: Self::Move, spelling: Spelling) -> String;
    fn find_move(&self, coordinates: &str, spelling: Spelling) -> Option<Self::Move>;

    /// The position as one of chess, where SAN and descriptive notation can name this game's moves.
    fn as_chess(&self) -> Option<chess::Position>;

    /// The same move in [`Self::as_chess`], if chess has it.
    fn as_chess_move(&self, mv: Self::Move) -> Option<chess::Move> {
        self.as_chess()?.find_coordinates(&self.coordinates(mv, Spelling { chess960: true, ..Spelling::USUAL }))
    }

    /// None in any other game.
    fn xiangqi_notation(&self, _: Self::Move, _: Script) -> Option<String> {
        None
    }

    /// None in any other game, and for a text in any other notation.
    fn parse_xiangqi_notation(&self, _: &str) -> Option<Result<Self::Move, MoveError>> {
        None
    }

    /// Reads a legal move, in coordinates or in the game's own notation if it has one.
    fn parse_move(&self, text: &str) -> Result<Self::Move, MoveError> {
        if let Some(mv) = self.find_move(text, Spelling::USUAL) {
            return Ok(mv);
        }
        if let Some(read) = self.parse_xiangqi_notation(text) {
            return read;
        }
        let in_chess = self.as_chess().ok_or_else(|| MoveError::fits_none(text))?.parse_move(text)?;
        let found = self.legal_moves().into_iter().find(|&mv| self.as_chess_move(mv) == Some(in_chess));
        found.ok_or_else(|| MoveError::fits_none(text))
    }

    /// The legal moves that a text fits: at least one.
    fn fitting_moves(&self, text: &str) -> Result<Vec<Self::Move>, MoveError> {
        self.parse_move(text).map(|mv| vec![mv])
    }

    /// Adds to an error in reading `text` why the rules forbid that move, where they can say.
    fn explain(&self, _text: &str, error: MoveError) -> MoveError {
        error
    }

    /// The move in SAN if there is such a thing, or else in coordinates.
    fn san(&self, mv: Self::Move) -> String {
        let in_chess = self.as_chess().zip(self.as_chess_move(mv));
        in_chess.map_or_else(|| self.coordinates(mv, Spelling::USUAL), |(position, mv)| position.san(mv))
    }

    /// A game that begins at the current position.
    fn without_past(&self) -> Self;

    /// A copy for trying moves, which may forget what the rules do not need.
    fn branch(&self) -> Self {
        self.clone()
    }
}

impl Playable for chess::Game {
    type Move = chess::Move;

    fn shape(&self) -> Shape {
        Shape::CHESS
    }

    fn side(&self) -> Color {
        self.position().side()
    }

    fn is_check(&self) -> bool {
        self.position().is_check()
    }

    fn fen(&self) -> String {
        self.position().to_string()
    }

    fn ending(&self) -> Option<Ending> {
        self.ending()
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

    fn parse_move(&self, text: &str) -> Result<chess::Move, MoveError> {
        self.position().parse_move(text)
    }

    fn san(&self, mv: chess::Move) -> String {
        self.position().san(mv)
    }

    fn legal_moves(&self) -> Vec<chess::Move> {
        self.position().legal_moves()
    }

    fn push(&mut self, mv: chess::Move) {
        self.push(mv);
    }

    fn pass(&mut self) -> Result<(), MoveError> {
        self.pass()
    }

    fn perft(&self, depth: u32, is_stopped: &dyn Fn() -> bool) -> Option<u64> {
        self.position().perft_until(depth, is_stopped)
    }

    fn coordinates(&self, mv: chess::Move, spelling: Spelling) -> String {
        mv.coordinates(spelling.chess960)
    }

    fn find_move(&self, coordinates: &str, _: Spelling) -> Option<chess::Move> {
        self.position().find_coordinates(coordinates)
    }

    fn as_chess(&self) -> Option<chess::Position> {
        Some(self.position().clone())
    }

    fn fitting_moves(&self, text: &str) -> Result<Vec<chess::Move>, MoveError> {
        self.position().fitting_moves(text)
    }

    fn explain(&self, text: &str, error: MoveError) -> MoveError {
        let reason = self.position().why_illegal(text).filter(|_| error == MoveError::fits_none(text));
        reason.map_or(error.clone(), |reason| MoveError(format!("{error}: {reason}")))
    }

    fn without_past(&self) -> Self {
        Self::new(self.position().clone())
    }

    fn branch(&self) -> Self {
        self.branch()
    }
}

impl Playable for Game {
    type Move = Move;

    fn shape(&self) -> Shape {
        self.variant().rules.shape
    }

    fn side(&self) -> Color {
        self.side()
    }

    fn is_check(&self) -> bool {
        self.is_check()
    }

    fn fen(&self) -> String {
        self.fen()
    }

    fn ending(&self) -> Option<Ending> {
        self.ending()
    }

    fn move_number(&self) -> u32 {
        self.board.move_number
    }

    fn idle_plies(&self) -> u16 {
        self.board.idle_plies
    }

    fn is_recapture(&self, mv: Move) -> bool {
        self.last_capture == Some(mv.to)
    }

    fn legal_moves(&self) -> Vec<Move> {
        self.legal_moves()
    }

    fn push(&mut self, mv: Move) {
        self.push(mv);
    }

    fn pass(&mut self) -> Result<(), MoveError> {
        self.pass()
    }

    fn perft(&self, depth: u32, is_stopped: &dyn Fn() -> bool) -> Option<u64> {
        self.perft(depth, is_stopped)
    }

    fn coordinates(&self, mv: Move, spelling: Spelling) -> String {
        self.coordinates(mv, spelling.first_rank(self.shape()))
    }

    fn find_move(&self, coordinates: &str, spelling: Spelling) -> Option<Move> {
        self.find_move(coordinates, spelling.first_rank(self.shape()))
    }

    fn xiangqi_notation(&self, mv: Move, script: Script) -> Option<String> {
        (self.shape().layout == Layout::Xiangqi).then(|| self.board.write_xiangqi(mv, script))
    }

    fn parse_xiangqi_notation(&self, text: &str) -> Option<Result<Move, MoveError>> {
        (self.shape().layout == Layout::Xiangqi).then(|| self.board.read_xiangqi(text)).flatten()
    }

    fn without_past(&self) -> Self {
        Self { board: self.board.clone(), turns: Vec::new(), last_capture: None }
    }

    fn as_chess(&self) -> Option<chess::Position> {
        // The leap's right is no castling right, and the monster's second move is still White's.
        let fen = self.fen().replace(" w2 ", " w ");
        (self.shape() == Shape::CHESS).then(|| fen.parse().ok()).flatten()
    }
}
