//! The record of a game: its tags, and its moves with their comments and variations.

use super::commands::{command_in, read_time, without_command, write_time};
use super::tags::{self, Tags};
use crate::rules::chess::{Color, Game, MoveError};
use crate::rules::{AnyGame, AnyMove, Kind};
use std::time::Duration;

/// A game as PGN holds it. It displays as PGN, with all its comments and variations.
///
/// ```
/// use scacchia::{Game, Record};
///
/// let mut game = Game::default();
/// game.play(game.position().parse_move("e4")?)?;
/// let mut record = Record::new(&game);
/// record.set_tag("Event", "Club night");
/// assert!(record.to_string().starts_with("[Event \"Club night\"]"));
/// assert!(record.to_string().ends_with("1. e4 *\n"));
/// # Ok::<(), scacchia::MoveError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    pub(super) tags: Tags,
    pub(super) start: AnyGame,
    pub(super) main_line: Variation,
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.tags == other.tags && self.main_line == other.main_line
    }
}

impl Eq for Record {}

/// Moves that follow each other.
///
/// ```
/// use scacchia::{AnyGame, Kind, Record, Variation};
/// use std::time::Duration;
///
/// let start = AnyGame::new(Kind::Chess);
/// let mut record = Record::starting(&start);
/// let ply = record.push(start.parse_move("f3")?)?;
/// ply.nags.push(2);
/// ply.set_clock(Duration::from_secs(179));
/// ply.variations.push(Variation::new(&start, [start.parse_move("e4")?])?);
/// ply.variations[0].plies_mut()[0].comments.push("Best by test.".into());
/// assert!(record.to_string().ends_with("1. f3 $2 { [%clk 0:02:59] } ( 1. e4 { Best by test. } ) *\n"));
///
/// let (before, ply) = record.walk().next().unwrap();
/// assert_eq!((before.san(ply.mv().unwrap()), ply.clock()), ("f3".into(), Some(Duration::from_secs(179))));
/// # Ok::<(), scacchia::MoveError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variation {
    /// The comments before the first move.
    pub comments_before: Vec<String>,
    pub(crate) plies: Vec<Ply>,
    /// The comments after the closing parenthesis.
    pub comments_after: Vec<String>,
}

/// One side's move, and what is said of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply {
    pub(crate) mv: Option<AnyMove>,
    /// Numeric annotation glyphs.
    pub nags: Vec<u8>,
    /// The comments that follow it.
    pub comments: Vec<String>,
    /// Lines in place of this move, from the position before it.
    pub variations: Vec<Variation>,
}

impl Record {
    /// The record of a game of chess so far.
    pub fn new(game: &Game) -> Self {
        let mut record = Self::starting(&Game::new(game.start().clone()).into());
        record.main_line.plies.extend(game.moves().map(|mv| Ply::new(Some(mv.into()))));
        game.ending().inspect(|ending| record.set_tag("Result", &ending.to_string()));
        record
    }

    /// A record that begins at the current position of any game, and has no moves yet.
    pub fn starting(start: &AnyGame) -> Self {
        let mut tags = Tags::default();
        tags.complete_roster();
        if start.kind() != Kind::Chess {
            tags.set("Variant", start.kind().name());
        } else if start.chess_position().is_some_and(|position| position.needs_chess960()) {
            tags.set("Variant", "Chess960");
        }
        if start.fen() != start.kind().start_fen() {
            tags.set("SetUp", "1");
            tags.set("FEN", &start.fen());
        }
        Self { tags, start: start.without_past(), main_line: Variation::default() }
    }

    /// The value of a tag, whose name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name)
    }

    /// Every tag's name and value, in order.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Adds a tag, or changes its value.
    pub fn set_tag(&mut self, name: &str, value: &str) {
        self.tags.set(name, value);
    }

    /// Takes out a tag. One of the seven that every game must have only loses its value.
    pub fn remove_tag(&mut self, name: &str) {
        self.tags.remove(name);
        self.tags.complete_roster();
    }

    /// The name of a player, or `?`.
    pub fn player(&self, side: Color) -> &str {
        self.tag(side.pick("White", "Black")).unwrap_or("?")
    }

    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub fn result(&self) -> &'static str {
        self.tag("Result").and_then(tags::result).unwrap_or("*")
    }

    /// The game before its first move.
    pub fn start(&self) -> &AnyGame {
        &self.start
    }

    /// The moves that were played.
    pub fn main_line(&self) -> &Variation {
        &self.main_line
    }

    /// The same, to be annotated.
    pub fn main_line_mut(&mut self) -> &mut Variation {
        &mut self.main_line
    }

    /// Each ply of the main line, with the position before it.
    pub fn walk(&self) -> impl Iterator<Item = (AnyGame, &Ply)> {
        self.main_line.walk(&self.start)
    }

    /// Adds a move to the main line, and returns its ply. It replays the line, so [`Self::new`] is faster for a whole game.
    ///
    /// # Errors
    /// If the move is not legal there.
    pub fn push(&mut self, mv: AnyMove) -> Result<&mut Ply, MoveError> {
        let mut end = self.start.clone();
        self.main_line.plies.iter().try_for_each(|ply| ply.play(&mut end))?;
        end.play(mv)?;
        Ok(self.main_line.plies.push_mut(Ply::new(Some(mv))))
    }

    /// The main line as a game of chess. At a null move the game begins anew.
    ///
    /// # Errors
    /// If the record is of another game of the family, or its tags have been changed to contradict its moves.
    pub fn game(&self) -> Result<Game, MoveError> {
        let mut game = self.tags.start().map_err(MoveError)?;
        self.main_line.plies.iter().try_for_each(|ply| ply.play(&mut game))?;
        match game {
            AnyGame::Chess(game) => Ok(game),
            other => Err(MoveError(format!("it is a game of {}, not of chess", other.kind().name()))),
        }
    }
}

impl Variation {
    /// These moves, from the game's current position.
    ///
    /// # Errors
    /// If one is not legal.
    pub fn new(game: &AnyGame, moves: impl IntoIterator<Item = AnyMove>) -> Result<Self, MoveError> {
        let mut game = game.without_past();
        let plies = moves.into_iter().map(|mv| game.play(mv).map(|()| Ply::new(Some(mv)))).collect::<Result<_, _>>()?;
        Ok(Self { plies, ..Self::default() })
    }

    /// Its moves.
    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// The same, to be annotated.
    pub fn plies_mut(&mut self) -> &mut [Ply] {
        &mut self.plies
    }

    /// Keeps only so many plies.
    pub fn truncate(&mut self, plies: usize) {
        self.plies.truncate(plies);
    }

    /// Each ply with the position before it, where the line begins at `start`. Those positions have no past.
    pub fn walk(&self, start: &AnyGame) -> impl Iterator<Item = (AnyGame, &Ply)> + use<'_> {
        self.plies.iter().scan(start.without_past(), |game, ply| {
            let before = game.without_past();
            *game = before.clone();
            // A line that a caller has hung on the wrong ply is still written, and reading it names the move.
            ply.play(game).ok();
            Some((before, ply))
        })
    }
}

impl Ply {
    pub(super) fn new(mv: Option<AnyMove>) -> Self {
        Self { mv, nags: Vec::new(), comments: Vec::new(), variations: Vec::new() }
    }

    /// None for a null move.
    pub fn mv(&self) -> Option<AnyMove> {
        self.mv
    }

    /// Plays it in a game.
    ///
    /// # Errors
    /// If it is not legal there.
    pub fn play(&self, game: &mut AnyGame) -> Result<(), MoveError> {
        match self.mv {
            Some(mv) => game.play(mv),
            None => game.pass(),
        }
    }

    /// The mover's time after it, from `[%clk]`.
    pub fn clock(&self) -> Option<Duration> {
        self.time("clk")
    }

    /// Writes that time, to a tenth of a second.
    pub fn set_clock(&mut self, time: Duration) {
        self.remove_command("clk");
        self.comments.push(format!("[%clk {}]", write_time(time)));
    }

    /// The time that it took, from `[%emt]`.
    pub fn elapsed(&self) -> Option<Duration> {
        self.time("emt")
    }

    /// The argument of a command such as `[%eval 0.35]` in its comments.
    pub fn command(&self, name: &str) -> Option<&str> {
        self.comments.iter().find_map(|comment| command_in(comment, name)).map(|(_, argument)| argument)
    }

    /// Takes such commands out, and any comment that is then empty.
    pub fn remove_command(&mut self, name: &str) {
        self.comments.iter_mut().for_each(|comment| *comment = without_command(comment, name));
        self.comments.retain(|comment| !comment.is_empty());
    }

    fn time(&self, command: &str) -> Option<Duration> {
        read_time(self.command(command)?)
    }
}
