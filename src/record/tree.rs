//! The record of a game: its tags, and its moves with their comments and variations.

use crate::rules::chess::{Color, Ending, Game, MoveError};
use crate::rules::{AnyGame, Kind, Playable, Spelling, with_game};
use crate::text::quote;
use std::ops::Range;

const NULL_MOVE: &str = "--";
const NAMES_OF_CHESS: [&str; 9] =
    ["", "standard", "normal", "fromposition", "chess960", "960", "fischerandom", "fischerrandom", "dfrc"];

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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub(super) tags: Vec<(String, String)>,
    pub(crate) main_line: Variation,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Variation {
    /// The comments before the first move.
    pub(crate) foreword: Vec<String>,
    pub(crate) plies: Vec<Ply>,
    /// The comments after the closing parenthesis.
    pub(crate) afterword: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ply {
    /// In SAN, if the game has such a thing.
    pub(crate) text: String,
    pub(crate) side: Color,
    pub(crate) move_number: u32,
    /// Numeric annotation glyphs.
    pub(crate) nags: Vec<u8>,
    pub(crate) comments: Vec<String>,
    /// Lines in place of this move.
    pub(crate) variations: Vec<Variation>,
}

impl Record {
    /// The record of a game so far.
    pub fn new(game: &Game) -> Self {
        let start = Game::new(game.start().clone());
        let mut record = Self::starting(Kind::Chess, &start);
        record.main_line = Variation::of(&start, game.moves());
        game.ending().inspect(|ending| record.set_tag("Result", &ending.to_string()));
        record
    }

    /// A record with no moves yet.
    pub(crate) fn starting(kind: Kind, start: &impl Playable) -> Self {
        let mut record = Self { tags: Vec::new(), main_line: Variation::default() };
        record.complete_roster();
        if !matches!(kind, Kind::Chess) {
            record.set_tag("Variant", kind.name());
        } else if start.as_chess().is_some_and(|position| position.needs_chess960()) {
            record.set_tag("Variant", "Chess960");
        }
        if start.fen() != kind.start_fen() {
            record.set_tag("SetUp", "1");
            record.set_tag("FEN", &start.fen());
        }
        record
    }

    /// Adds those of the seven tags that every game must have, and that this one lacks.
    pub(super) fn complete_roster(&mut self) {
        for name in ["Event", "Site", "Date", "Round", "White", "Black", "Result"] {
            if self.tag(name).is_none() {
                let unknown = match name {
                    "Date" => "????.??.??",
                    "Result" => "*",
                    _ => "?",
                };
                self.set_tag(name, unknown);
            }
        }
    }

    /// The value of a tag, whose name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.as_str())
    }

    /// Every tag's name and value, in order.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Adds a tag, or changes its value.
    pub fn set_tag(&mut self, name: &str, value: &str) {
        match self.tags.iter_mut().find(|tag| tag.0.eq_ignore_ascii_case(name)) {
            Some(tag) => tag.1 = value.into(),
            None => {
                self.tags.push((name.replace(|letter| !super::pgn::tokens::is_of_tag_name(letter), "_"), value.into()))
            }
        }
    }

    pub(crate) fn remove_tag(&mut self, name: &str) {
        self.tags.retain(|tag| !tag.0.eq_ignore_ascii_case(name));
    }

    pub(crate) fn player(&self, side: Color) -> &str {
        self.tag(side.pick("White", "Black")).unwrap_or("?")
    }

    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub(crate) fn result(&self) -> &'static str {
        self.tag("Result").and_then(super::pgn::tokens::result).unwrap_or("*")
    }

    /// The main line as a game of chess. At a null move the game begins anew.
    ///
    /// # Errors
    /// If the record is of another game of the family, or its tags have been changed to contradict its moves.
    pub fn game(&self) -> Result<Game, MoveError> {
        let mut game = self.chess_start().map_err(MoveError)?;
        self.main_line.plies.iter().try_for_each(|ply| ply.play(&mut game).map(drop))?;
        Ok(game)
    }

    pub(crate) fn kind(&self) -> Result<Kind, String> {
        let name = self.tag("Variant").unwrap_or_default();
        let letters = name.to_ascii_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        if NAMES_OF_CHESS.contains(&letters.as_str()) {
            return Ok(Kind::Chess);
        }
        Kind::named(&letters).map_err(|_| format!("Scacchia does not play the variant {}", quote(name)))
    }

    pub(crate) fn start(&self) -> Result<AnyGame, String> {
        let kind = self.kind()?;
        let fen = self.tag("FEN").filter(|fen| !fen.trim().is_empty()).unwrap_or(kind.start_fen());
        kind.set_up(fen, Spelling::USUAL).map(|(game, _)| game).map_err(|cause| cause.to_string())
    }

    pub(crate) fn chess_start(&self) -> Result<Game, String> {
        match self.start()? {
            AnyGame::Chess(game) => Ok(game),
            AnyGame::Variant(game) => Err(format!("it is a game of {}, not of chess", game.variant().rules.name)),
        }
    }

    /// Checks every move, and spells and numbers it as PGN should. Returns the ending if there is no move left.
    pub(super) fn proofread(&mut self) -> Result<Option<Ending>, String> {
        with_game!(self.start()?, |start| {
            self.main_line.proofread(start).map(|end| end.ending().filter(|_| Playable::legal_moves(&end).is_empty()))
        })
    }
}

impl Variation {
    /// These legal moves, from the game's current position.
    pub(crate) fn of<G: Playable>(game: &G, moves: impl IntoIterator<Item = G::Move>) -> Self {
        let mut game = game.without_past();
        let mut variation = Self::default();
        for mv in moves {
            variation.plies.push(Ply::of(&game, mv));
            game.push(mv);
        }
        variation
    }

    fn proofread<G: Playable>(&mut self, mut game: G) -> Result<G, String> {
        for ply in &mut self.plies {
            ply.side = game.side();
            ply.move_number = game.move_number();
            let before = game.without_past();
            let mv = ply.play(&mut game).map_err(|cause| format!("move {} {cause}", ply.number()))?;
            ply.text = mv.map_or(NULL_MOVE.into(), |mv| before.san(mv));
            ply.variations.iter_mut().try_for_each(|variation| variation.proofread(before.clone()).map(drop))?;
        }
        Ok(game)
    }
}

impl Ply {
    pub(crate) fn of<G: Playable>(game: &G, mv: G::Move) -> Self {
        Self { side: game.side(), move_number: game.move_number(), ..Self::unchecked(game.san(mv)) }
    }

    pub(super) fn unchecked(text: String) -> Self {
        Self {
            text,
            side: Color::White,
            move_number: 0,
            nags: Vec::new(),
            comments: Vec::new(),
            variations: Vec::new(),
        }
    }

    /// `12.` or `12...`.
    pub(crate) fn number(&self) -> String {
        format!("{}{}", self.move_number, self.side.pick(".", "..."))
    }

    /// Plays the move, and returns it unless it is a null move.
    pub(crate) fn play<G: Playable>(&self, game: &mut G) -> Result<Option<G::Move>, MoveError> {
        if [NULL_MOVE, "Z0", "0000", "@@@@"].contains(&self.text.as_str()) {
            return game.pass().map(|()| None);
        }
        let mv = game.parse_move(&self.text).map_err(|error| game.explain(&self.text, error))?;
        game.push(mv);
        Ok(Some(mv))
    }

    /// The time in a command such as `[%clk 0:02:57]` in the comments.
    pub(crate) fn seconds(&self, command: &str) -> Option<f64> {
        let (_, time) = self.comments.iter().find_map(|comment| command_in(comment, command))?;
        time.split(':').try_fold(0.0, |seconds, part| Some(seconds * 60.0 + part.parse::<f64>().ok()?))
    }
}

/// Where `[%name argument]` stands in a comment, and its argument.
pub(crate) fn command_in<'a>(comment: &'a str, name: &str) -> Option<(Range<usize>, &'a str)> {
    let opening = format!("[%{name}");
    let is_whole_name = |&start: &usize| !comment[start + opening.len()..].starts_with(char::is_alphanumeric);
    let start = comment.match_indices(&opening).map(|(start, _)| start).find(is_whole_name)?;
    let (argument, _) = comment[start + opening.len()..].split_once(']')?;
    Some((start..start + opening.len() + argument.len() + 1, argument.trim()))
}

pub(crate) fn without_command(mut comment: &str, name: &str) -> String {
    let mut kept = String::new();
    while let Some((place, _)) = command_in(comment, name) {
        kept += &comment[..place.start];
        comment = comment[place.end..].trim_start();
    }
    (kept + comment).trim().into()
}
