//! One type for a game of any kind, so that records, reviews and front ends are written once.

use super::chess::{self, Color, FenError, MoveError, fen};
use super::variants::{self, Layout, Shape};
use super::{Ending, Kind, Playable, Termination};
use std::fmt;

/// How a client writes moves in coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    /// Whether castling is always king-takes-rook.
    pub chess960: bool,
    /// The number of the first rank, on boards that have ten: 0 or 1.
    pub rank_base: u8,
}

impl Spelling {
    /// `e1g1`, and ranks from 1.
    pub const USUAL: Self = Self { chess960: false, rank_base: 1 };
    /// Ranks from 0, as xiangqi programs have them.
    pub const ICCS: Self = Self { chess960: false, rank_base: 0 };

    /// The number of the first rank of a board.
    pub fn first_rank(self, shape: Shape) -> u8 {
        if shape.ranks == 10 { self.rank_base.min(1) } else { 1 }
    }
}

/// A move of an [`AnyGame`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnyMove {
    /// Of chess.
    Chess(chess::Move),
    /// Of another game.
    Variant(variants::Move),
}

impl AnyMove {
    pub(crate) fn chess(self) -> Option<chess::Move> {
        if let Self::Chess(mv) = self { Some(mv) } else { None }
    }

    pub(crate) fn variant(self) -> Option<variants::Move> {
        if let Self::Variant(mv) = self { Some(mv) } else { None }
    }
}

impl From<chess::Move> for AnyMove {
    fn from(mv: chess::Move) -> Self {
        Self::Chess(mv)
    }
}

impl From<variants::Move> for AnyMove {
    fn from(mv: variants::Move) -> Self {
        Self::Variant(mv)
    }
}

/// A game of any [`Kind`], with as much of its past as the rules need.
///
/// ```
/// use scacchia::{AnyGame, Engine, Kind, Limits, Search, Spelling};
///
/// let mut game = AnyGame::new(Kind::named("xiangqi")?);
/// game.play(game.parse_move("C2=5")?)?;
/// let analysis = Engine::new().analyse_any(&game, Search::new(Limits::default().depth(4)), |_| {});
/// let reply = game.coordinates(analysis.best_move().unwrap(), Spelling::ICCS);
/// assert!(game.find_move(&reply, Spelling::ICCS).is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "the two are of one order of size")]
pub enum AnyGame {
    /// Chess or Chess960.
    Chess(chess::Game),
    /// Another game.
    Variant(variants::Game),
}

/// Evaluates `$body` with `$game` bound to the [`Playable`] inside an [`AnyGame`].
macro_rules! with_game {
    ($any:expr, |$game:ident| $body:expr) => {
        match $any {
            $crate::rules::AnyGame::Chess($game) => $body,
            $crate::rules::AnyGame::Variant($game) => $body,
        }
    };
}
pub(crate) use with_game;

impl From<chess::Game> for AnyGame {
    fn from(game: chess::Game) -> Self {
        Self::Chess(game)
    }
}

impl fmt::Debug for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnyGame({:?}, {})", self.kind(), self.fen())
    }
}

impl AnyGame {
    /// The deepest perft that is attempted. It bounds the stack where every move is forced.
    pub const DEEPEST_PERFT: u32 = 64;

    /// A game at its usual start.
    pub fn new(kind: Kind) -> Self {
        Self::from_fen(kind, kind.start_fen(), Spelling::USUAL).expect("every start position is valid").0
    }

    /// A game from a FEN, with notes on the rights that the board contradicts, which are dropped.
    ///
    /// # Errors
    /// If the text is not the FEN of a playable position.
    pub fn from_fen(kind: Kind, fen: &str, spelling: Spelling) -> Result<(Self, Vec<String>), FenError> {
        match kind {
            Kind::Chess => chess::Position::from_fen(fen).map(|(start, notes)| (chess::Game::new(start).into(), notes)),
            Kind::Variant(variant) => variants::Game::from_fen(variant, fen, spelling.first_rank(kind.shape()))
                .map(|(game, notes)| (Self::Variant(game), notes)),
        }
    }

    /// Which game it is.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Chess(_) => Kind::Chess,
            Self::Variant(game) => Kind::Variant(game.variant()),
        }
    }

    /// The side to move.
    pub fn side(&self) -> Color {
        with_game!(self, |game| Playable::side(game))
    }

    /// The number of the move that is being played, from 1.
    pub fn move_number(&self) -> u32 {
        with_game!(self, |game| game.move_number())
    }

    /// The plies since the last capture or pawn move.
    pub fn halfmove_clock(&self) -> u16 {
        with_game!(self, |game| game.idle_plies())
    }

    /// The result, if the rules have ended the game.
    pub fn ending(&self) -> Option<Ending> {
        with_game!(self, |game| game.ending())
    }

    /// The result if the mover's time runs out.
    pub fn flag_fall(&self) -> Ending {
        let opponent = !self.side();
        match self.chess_position().is_some_and(|position| position.by_color(opponent).count() == 1) {
            true => Ending::draw(Termination::Time).worded("time, against a bare king"),
            false => Ending::win(opponent, Termination::Time),
        }
    }

    /// Whether the side to move is in check.
    pub fn is_check(&self) -> bool {
        match self {
            Self::Chess(game) => game.position().is_check(),
            Self::Variant(game) => game.is_check(),
        }
    }

    /// The current position.
    pub fn fen(&self) -> String {
        match self {
            Self::Chess(game) => game.position().to_string(),
            Self::Variant(game) => game.fen(),
        }
    }

    /// The file and the rank, from 0, and the FEN letter of each piece.
    pub fn pieces(&self) -> Vec<(u8, u8, char)> {
        let Shape { files, ranks, .. } = self.kind().shape();
        fen::read_placement(self.fen().split(' ').next().unwrap_or_default(), files, ranks).unwrap_or_default()
    }

    /// The position as one of chess, if the game is played with its board and pieces.
    pub fn chess_position(&self) -> Option<chess::Position> {
        match self {
            Self::Chess(game) => Some(game.position().clone()),
            // The monster's second move is still White's.
            _ if self.kind().shape() == Shape::CHESS => self.fen().replace(" w2 ", " w ").parse().ok(),
            _ => None,
        }
    }

    /// Every legal move, in no particular order.
    pub fn legal_moves(&self) -> Vec<AnyMove> {
        with_game!(self, |game| game.legal_moves().into_iter().map(AnyMove::from).collect())
    }

    /// Plays a move.
    ///
    /// # Errors
    /// If the move is not legal here. The game is then unchanged.
    pub fn play(&mut self, mv: AnyMove) -> Result<(), MoveError> {
        match (&mut *self, mv) {
            (Self::Chess(game), AnyMove::Chess(mv)) => return game.play(mv),
            (Self::Variant(game), AnyMove::Variant(mv)) if game.board.is_legal(mv) => game.push(mv),
            _ => return Err(MoveError(format!("{} is not legal here", self.coordinates(mv, Spelling::USUAL)))),
        }
        Ok(())
    }

    /// Passes the turn, as analysis tools do. Nothing repeats across a null move.
    ///
    /// # Errors
    /// If the mover is in check.
    pub fn pass(&mut self) -> Result<(), MoveError> {
        with_game!(self, |game| game.pass())
    }

    /// A copy with no more of the past than the rules need, for trying moves.
    #[must_use]
    pub fn branch(&self) -> Self {
        match self {
            Self::Chess(game) => Self::Chess(game.branch()),
            Self::Variant(_) => self.clone(),
        }
    }

    /// A game that begins at the current position.
    pub(crate) fn without_past(&self) -> Self {
        match self {
            Self::Chess(game) => chess::Game::new(game.position().clone()).into(),
            Self::Variant(game) => {
                Self::Variant(variants::Game { board: game.board.clone(), turns: Vec::new(), last_capture: None })
            }
        }
    }

    /// The number of legal move sequences of `depth` plies. None past [`Self::DEEPEST_PERFT`], or if `is_stopped` says
    /// to give up.
    pub fn perft(&self, depth: u32, is_stopped: &dyn Fn() -> bool) -> Option<u64> {
        match self {
            _ if depth > Self::DEEPEST_PERFT => None,
            Self::Chess(game) => game.position().perft_until(depth, is_stopped),
            Self::Variant(game) => game.perft(depth, is_stopped),
        }
    }

    /// A move as UCI writes it.
    pub fn coordinates(&self, mv: AnyMove, spelling: Spelling) -> String {
        match (self, mv) {
            (_, AnyMove::Chess(mv)) => mv.coordinates(spelling.chess960),
            (Self::Variant(game), AnyMove::Variant(mv)) => {
                game.coordinates(mv, spelling.first_rank(self.kind().shape()))
            }
            (Self::Chess(_), AnyMove::Variant(_)) => "a move of another game".into(),
        }
    }

    /// The legal move with these coordinates. Castling may be spelled either way.
    pub fn find_move(&self, coordinates: &str, spelling: Spelling) -> Option<AnyMove> {
        match self {
            Self::Chess(game) => game.position().find_coordinates(coordinates).map(AnyMove::from),
            Self::Variant(game) => {
                game.find_move(coordinates, spelling.first_rank(self.kind().shape())).map(AnyMove::from)
            }
        }
    }

    /// A move in SAN if the game has such a thing, or else in coordinates.
    pub fn san(&self, mv: AnyMove) -> String {
        let in_chess = self.chess_position().zip(self.as_chess_move(mv));
        in_chess.map_or_else(|| self.coordinates(mv, Spelling::USUAL), |(position, mv)| position.san(mv))
    }

    /// Reads a legal move, in coordinates or in the game's own notation.
    ///
    /// # Errors
    /// If the text fits no legal move, or several. In chess the message says why a move is illegal.
    pub fn parse_move(&self, text: &str) -> Result<AnyMove, MoveError> {
        if let Self::Chess(game) = self {
            return game.position().parse_move(text).map(AnyMove::from).map_err(|error| self.explain(text, error));
        }
        if let Some(mv) = self.find_move(&text.replace('-', ""), Spelling::USUAL) {
            return Ok(mv);
        }
        if let Some(read) = self.parse_xiangqi(text) {
            return read;
        }
        let in_chess = self.chess_position().ok_or_else(|| MoveError::fits_none(text))?.parse_move(text)?;
        self.own_move(in_chess).ok_or_else(|| MoveError::fits_none(text))
    }

    /// The legal moves that a text fits, as test suites mean an ambiguous one.
    ///
    /// # Errors
    /// If it fits none.
    pub fn fitting_moves(&self, text: &str) -> Result<Vec<AnyMove>, MoveError> {
        match self {
            Self::Chess(game) => Ok(game.position().fitting_moves(text)?.into_iter().map(AnyMove::from).collect()),
            Self::Variant(_) => self.parse_move(text).map(|mv| vec![mv]),
        }
    }

    /// The legal move that is this one of [`Self::chess_position`].
    pub(super) fn own_move(&self, in_chess: chess::Move) -> Option<AnyMove> {
        self.legal_moves().into_iter().find(|&mv| self.as_chess_move(mv) == Some(in_chess))
    }

    /// The same move in [`Self::chess_position`], if chess has it.
    pub(super) fn as_chess_move(&self, mv: AnyMove) -> Option<chess::Move> {
        mv.chess().or_else(|| self.chess_position()?.find_coordinates(&self.coordinates(mv, Spelling::USUAL)))
    }

    pub(super) fn xiangqi_board(&self) -> Option<&variants::Board> {
        match self {
            Self::Variant(game) if self.kind().shape().layout == Layout::Xiangqi => Some(&game.board),
            _ => None,
        }
    }

    /// None in any other game, and for a text in any other notation.
    pub(super) fn parse_xiangqi(&self, text: &str) -> Option<Result<AnyMove, MoveError>> {
        Some(self.xiangqi_board()?.read_xiangqi(text)?.map(AnyMove::from))
    }

    /// Adds to an error in reading `text` why the rules forbid that move, where they can say.
    pub(super) fn explain(&self, text: &str, error: MoveError) -> MoveError {
        match self {
            Self::Chess(game) if error == MoveError::fits_none(text) => game
                .position()
                .why_illegal(text)
                .map_or(error.clone(), |reason| MoveError(format!("{error}: {reason}"))),
            _ => error,
        }
    }
}
