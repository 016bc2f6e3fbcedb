//! One face for chess and its relatives, so that the protocol and the commands are written once.

mod diagram;

pub(crate) use diagram::Look;

use crate::chess::{self, Color, Ending, FenError, MoveError};
use crate::search::{Engine, Observer, Report, Task};
use crate::text::quote;
use crate::variants::{self, GAMES, Shape, Variant};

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

    fn first_rank(self, shape: Shape) -> u8 {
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
    fn ending(&self) -> Option<Ending>;
    fn legal_moves(&self) -> Vec<Self::Move>;
    fn push(&mut self, mv: Self::Move);
    fn pass(&mut self) -> Result<(), MoveError>;
    fn perft(&self, depth: u32, is_stopped: &dyn Fn() -> bool) -> Option<u64>;
    fn coordinates(&self, mv: Self::Move, spelling: Spelling) -> String;
    fn find_move(&self, coordinates: &str, spelling: Spelling) -> Option<Self::Move>;
    fn search(&self, engine: &mut Engine, task: Task<Self::Move>, observer: Observer<Self::Move>)
    -> Report<Self::Move>;

    /// The position as one of chess, where SAN and descriptive notation can name this game's moves.
    fn as_chess(&self) -> Option<chess::Position>;

    /// The same move in [`Self::as_chess`], if chess has it.
    fn as_chess_move(&self, mv: Self::Move) -> Option<chess::Move> {
        self.as_chess()?.find_coordinates(&self.coordinates(mv, Spelling { chess960: true, ..Spelling::USUAL }))
    }

    fn move_number(&self) -> String {
        self.fen().rsplit(' ').next().unwrap_or_default().into()
    }

    /// The move in SAN if there is such a thing, or else in coordinates.
    fn san(&self, mv: Self::Move) -> String {
        let in_chess = self.as_chess().zip(self.as_chess_move(mv));
        in_chess.map_or_else(|| self.coordinates(mv, Spelling::USUAL), |(position, mv)| position.san(mv))
    }

    fn diagram(&self, look: Look, spelling: Spelling) -> String {
        diagram::draw(&self.fen(), self.shape(), spelling.first_rank(self.shape()), look)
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

    fn search(
        &self,
        engine: &mut Engine,
        task: Task<chess::Move>,
        observer: Observer<chess::Move>,
    ) -> Report<chess::Move> {
        engine.run(self, task, observer)
    }

    fn as_chess(&self) -> Option<chess::Position> {
        Some(self.position().clone())
    }
}

impl Playable for variants::Game {
    type Move = variants::Move;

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

    fn legal_moves(&self) -> Vec<variants::Move> {
        self.legal_moves()
    }

    fn push(&mut self, mv: variants::Move) {
        self.push(mv);
    }

    fn pass(&mut self) -> Result<(), MoveError> {
        self.pass()
    }

    fn perft(&self, depth: u32, is_stopped: &dyn Fn() -> bool) -> Option<u64> {
        self.perft(depth, is_stopped)
    }

    fn coordinates(&self, mv: variants::Move, spelling: Spelling) -> String {
        self.coordinates(mv, spelling.first_rank(self.shape()))
    }

    fn find_move(&self, coordinates: &str, spelling: Spelling) -> Option<variants::Move> {
        self.find_move(coordinates, spelling.first_rank(self.shape()))
    }

    fn search(
        &self,
        engine: &mut Engine,
        task: Task<variants::Move>,
        observer: Observer<variants::Move>,
    ) -> Report<variants::Move> {
        variants::search(self, engine.table(), task, observer)
    }

    fn as_chess(&self) -> Option<chess::Position> {
        // The leap's right is no castling right, and the monster's second move is still White's.
        let fen = self.fen().replace(" w2 ", " w ");
        (self.shape() == Shape::CHESS).then(|| fen.parse().ok()).flatten()
    }
}

/// Which game is played.
#[derive(Clone, Copy, Default)]
pub(crate) enum Kind {
    #[default]
    Chess,
    Variant(&'static Variant),
}

impl Kind {
    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        std::iter::once("chess").chain(GAMES.iter().map(|rules| rules.name))
    }

    /// Reads a name in any letter case.
    pub(crate) fn named(name: &str) -> Result<Self, String> {
        if name.eq_ignore_ascii_case("chess") {
            return Ok(Self::Chess);
        }
        let games = || Self::names().collect::<Vec<_>>().join(", ");
        Variant::named(name).map(Self::Variant).ok_or_else(|| format!("{} is not one of {}", quote(name), games()))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Chess => "chess",
            Self::Variant(variant) => variant.rules.name,
        }
    }

    /// A game from a FEN, with notes on the rights that had to be dropped.
    pub(crate) fn set_up(self, fen: &str, spelling: Spelling) -> Result<(AnyGame, Vec<String>), FenError> {
        match self {
            Self::Chess => chess::Position::from_fen(fen)
                .map(|(position, notes)| (AnyGame::Chess(chess::Game::new(position)), notes)),
            Self::Variant(variant) => {
                let (game, notes) = variants::Game::from_fen(variant, fen, spelling.first_rank(variant.rules.shape))?;
                Ok((AnyGame::Variant(game), notes))
            }
        }
    }

    pub(crate) fn start_fen(self) -> &'static str {
        match self {
            Self::Chess => chess::fen::START,
            Self::Variant(variant) => variant.rules.start,
        }
    }

    pub(crate) fn start(self) -> AnyGame {
        self.set_up(self.start_fen(), Spelling::USUAL).expect("every start position is valid").0
    }
}

pub(crate) enum AnyGame {
    Chess(chess::Game),
    Variant(variants::Game),
}

/// Evaluates `$body` with `$game` bound to the [`Playable`] inside an [`AnyGame`].
macro_rules! with_game {
    ($any:expr, |$game:ident| $body:expr) => {
        match $any {
            $crate::family::AnyGame::Chess($game) => $body,
            $crate::family::AnyGame::Variant($game) => $body,
        }
    };
}
pub(crate) use with_game;
