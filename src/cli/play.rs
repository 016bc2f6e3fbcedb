//! `scacchia play`: a game against the engine in the terminal.

use super::notation::{Notation, Scoresheet};
use super::pgn;
use crate::chess::{Color, Ending};
use crate::engine::{ELO_RANGE, Engine, Searchable};
use crate::family::{Kind, Shape, Spelling, with_game};
use crate::files::{self, FileError};
use crate::runtime::{Limits, Search};
use crate::terminal::diagram::{self, Look};
use crate::terminal::input::{self, Input};
use crate::terminal::say;
use crate::text;
use std::error::Error;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const COMMANDS: &str = "moves, hint, undo, board, resign, save FILE, help, quit";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game: chess, xiangqi, carrera, capablanca, centurion, rutland, round, monster, oldenglish, ludus or kingsleap
    #[arg(long, value_name = "GAME", default_value = "chess", value_parser = Kind::named)]
    variant: Kind,
    /// Your side [default: white, or black with --odds]
    #[arg(long, ignore_case = true)]
    side: Option<Side>,
    /// The engine's rating, in chess [default: full strength]
    #[arg(long, value_parser = clap::value_parser!(i32).range(i64::from(*ELO_RANGE.start())..=i64::from(*ELO_RANGE.end())))]
    elo: Option<i32>,
    /// The engine's time for a move, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    movetime: u64,
    /// The man that White gives up, in chess
    #[arg(long, value_name = "MAN", ignore_case = true, conflicts_with = "fen")]
    odds: Option<Odds>,
    /// Start from this position
    #[arg(long)]
    fen: Option<String>,
    /// How the engine writes moves. You may type any [default: san on a chessboard, or else coordinates]
    #[arg(long, ignore_case = true)]
    notation: Option<Notation>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    #[value(alias = "red")]
    White,
    Black,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Odds {
    Pawn,
    Knight,
    Rook,
    Queen,
}

impl Odds {
    fn fen(self) -> String {
        let rest = [
            "PPPPP1PP/RNBQKBNR w KQkq",
            "PPPPPPPP/R1BQKBNR w KQkq",
            "PPPPPPPP/1NBQKBNR w Kkq",
            "PPPPPPPP/RNB1KBNR w KQkq",
        ];
        format!("rnbqkbnr/pppppppp/8/8/8/8/{} - 0 1", rest[self as usize])
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    let kind = arguments.variant;
    for (flag, is_given) in [("--elo", arguments.elo.is_some()), ("--odds", arguments.odds.is_some())] {
        if is_given && !matches!(kind, Kind::Chess) {
            return Err(format!("{flag} does not apply to {}", kind.name()).into());
        }
    }
    let fen = arguments.fen.clone().or(arguments.odds.map(Odds::fen));
    let (game, notes) = kind.set_up(fen.as_deref().unwrap_or(kind.start_fen()), Spelling::USUAL)?;
    notes.iter().for_each(say);
    with_game!(game, |game| Sitting::new(game, arguments)?.play());
    Ok(())
}

struct Sitting<'a, G: Searchable> {
    arguments: &'a Arguments,
    engine: Engine,
    person: Color,
    notation: Notation,
    /// The game before each move, and now.
    sheets: Vec<Scoresheet<G>>,
    moves: Vec<G::Move>,
    has_resigned: bool,
    /// The files that may be saved over.
    saved: Vec<PathBuf>,
}

impl<'a, G: Searchable> Sitting<'a, G> {
    fn new(game: G, arguments: &'a Arguments) -> Result<Self, String> {
        let usual = if game.shape() == Shape::CHESS { Notation::San } else { Notation::Coordinates };
        let notation = arguments.notation.unwrap_or(usual);
        if usual == Notation::Coordinates && notation != usual {
            return Err(format!("{} is written only in coordinates", arguments.variant.name()));
        }
        let is_black = arguments.side.map_or(arguments.odds.is_some(), |side| matches!(side, Side::Black));
        let (mut engine, person) = (Engine::new(), if is_black { Color::Black } else { Color::White });
        engine.set_elo(arguments.elo);
        let sheets = vec![Scoresheet::new(game)];
        Ok(Self {
            arguments,
            engine,
            person,
            notation,
            sheets,
            moves: Vec::new(),
            has_resigned: false,
            saved: Vec::new(),
        })
    }

    fn sheet(&self) -> &Scoresheet<G> {
        &self.sheets[self.moves.len()]
    }

    fn ending(&self) -> Option<Ending> {
        self.has_resigned.then_some(Ending::win(!self.person, "resignation")).or(self.sheet().game.ending())
    }

    fn name(&self, side: Color) -> String {
        if side == Color::White && self.arguments.variant.name() == "xiangqi" { "Red".into() } else { side.to_string() }
    }

    fn play(mut self) {
        say(format!("You play {} at {}.", self.name(self.person), self.arguments.variant.name()));
        self.help();
        self.answer_and_draw();
        while let Some(line) = self.ask() {
            let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
            let outcome = match word.to_ascii_lowercase().as_str() {
                "" => Ok(()),
                "quit" | "exit" => return,
                "save" => self.save(rest.trim().trim_matches('"')),
                "undo" => self.undo(),
                "help" | "?" => {
                    self.help();
                    Ok(())
                }
                "board" => {
                    self.draw();
                    Ok(())
                }
                _ if self.ending().is_some() => Err("the game is over: undo, save FILE or quit".into()),
                command => self.take_turn(command, &line),
            };
            outcome.unwrap_or_else(|reason| say(format!("Sorry, {reason}.")));
        }
    }

    fn help(&self) {
        let sheet = self.sheet();
        let example =
            sheet.game.legal_moves().last().map(|&mv| format!(", such as {}", sheet.write(mv, self.notation)));
        say(format!("Type a move{}, or: {COMMANDS}.", example.unwrap_or_default()));
        if let Kind::Variant(variant) = self.arguments.variant {
            say(format!("Men: {}.", variant.legend()));
        }
    }

    /// None at the end of input.
    fn ask(&self) -> Option<String> {
        if std::io::stdin().is_terminal() {
            let prompt = if self.ending().is_some() { "> " } else { "Your move: " };
            write!(std::io::stdout(), "{prompt}").and_then(|()| std::io::stdout().flush()).ok()?;
        }
        match input::next(&mut std::io::stdin().lock()) {
            Input::Line(line) => Some(text::trim(&line).into()),
            Input::TooLong(_) => Some("...".into()),
            Input::End => None,
        }
    }

    fn take_turn(&mut self, command: &str, line: &str) -> Result<(), Box<dyn Error>> {
        match command {
            "moves" => {
                let mut names: Vec<String> = self
                    .sheet()
                    .game
                    .legal_moves()
                    .into_iter()
                    .map(|mv| self.sheet().write(mv, self.notation))
                    .collect();
                names.sort();
                say(text::wrap(&names, ", ", 78));
            }
            "hint" => {
                self.engine.set_elo(None);
                self.think().inspect(|&mv| say(format!("Try {}", self.sheet().write(mv, self.notation))));
                self.engine.set_elo(self.arguments.elo);
            }
            "resign" => {
                self.has_resigned = true;
                self.draw();
            }
            _ => {
                self.make(self.sheet().read(line, self.notation)?);
                self.answer_and_draw();
            }
        }
        Ok(())
    }

    fn think(&mut self) -> Option<G::Move> {
        let task = Search::new(Limits::default().move_time(Duration::from_millis(self.arguments.movetime)));
        self.engine.analyse_any(&self.sheets[self.moves.len()].game, task, &mut |_| {}).best_move()
    }

    fn make(&mut self, mv: G::Move) {
        self.sheets.push(self.sheet().after(mv));
        self.moves.push(mv);
    }

    fn answer_and_draw(&mut self) {
        while self.ending().is_none()
            && self.sheet().game.side() != self.person
            && let Some(mv) = self.think()
        {
            say(format!("Scacchia plays {}", self.sheet().write(mv, self.notation)));
            self.make(mv);
        }
        self.draw();
    }

    fn draw(&self) {
        let game = &self.sheet().game;
        say(format!(
            "\n{}\n",
            diagram::draw(game, Look { is_flipped: self.person == Color::Black, ..Look::of_stdout() }, Spelling::USUAL)
        ));
        if let Some(ending) = self.ending() {
            let verdict = ending.winner.map_or("Drawn".into(), |winner| format!("{} wins", self.name(winner)));
            say(format!("{verdict} by {}: {ending}", ending.cause));
        } else if game.is_check() {
            say("You are in check.");
        }
    }

    /// Goes back to before the person's last move, or resignation.
    fn undo(&mut self) -> Result<(), Box<dyn Error>> {
        if !std::mem::take(&mut self.has_resigned) {
            let earlier = &self.sheets[..self.moves.len()];
            let last = earlier
                .iter()
                .rposition(|sheet| sheet.game.side() == self.person)
                .ok_or("there is no move to take back")?;
            self.sheets.truncate(last + 1);
            self.moves.truncate(last);
        }
        self.draw();
        Ok(())
    }

    fn save(&mut self, name: &str) -> Result<(), Box<dyn Error>> {
        let path = Path::new(name);
        if name.is_empty() {
            return Err("save needs the name of a file".into());
        }
        if path.exists() && !self.saved.iter().any(|saved| saved == path) {
            return Err(FileError::new(path, "it exists already, so choose another name").into());
        }
        let (players, result) = (
            self.person.pick(["Player", "Scacchia"], ["Scacchia", "Player"]),
            self.ending().map_or("*".into(), |ending| ending.to_string()),
        );
        files::replace(
            path,
            pgn::write(self.arguments.variant, &self.sheets[0].game, &self.moves, players, &result).as_bytes(),
        )?;
        self.saved.push(path.into());
        say(format!("Saved {name}"));
        Ok(())
    }
}
