//! What the person may type during a game, and what is said back.

use super::game::{Match, moves_of};
use super::{Table, clock};
use crate::terminal::diagram::{self, Look};
use crate::terminal::say;
use scacchia::progress::progress_bar;
use scacchia::review::{Reviewer, Subject};
use scacchia::text::{self, quote};
use scacchia::{AnyGame, AnyMove, Notation, Scoresheet};
use scacchia::{Color, Ending, Engine, Evaluation, Kind, Limits, Spelling, Termination};
use std::error::Error;
use std::path::Path;
use std::time::Instant;

const COMMANDS: &str =
    "moves, hint, eval, undo [N], board, flip, history, fen, draw, resign,\nrematch, review, save FILE, help, quit";
const CHOICES_AT_END: &str = "review, rematch, undo, save FILE or quit";
const WIDTH: usize = 78;
const HINT_PLIES: usize = 6;

type Outcome = Result<(), Box<dyn Error>>;

pub(super) enum Exit {
    Quit,
    /// With the side that the person had.
    Rematch(Color),
}

pub(super) struct Dialogue<'a, 'b> {
    table: &'a mut Table<'b>,
    current: Match,
    notation: Notation,
    is_flipped: bool,
    turn_began: Instant,
    /// Whether the person has done anything worth keeping.
    has_played: bool,
    /// The name that was last said.
    opening: Option<&'static str>,
}

impl<'a, 'b> Dialogue<'a, 'b> {
    pub(super) fn new(table: &'a mut Table<'b>, current: Match, notation: Notation) -> Self {
        let is_flipped = current.person == Color::Black;
        Self { table, current, notation, is_flipped, turn_began: Instant::now(), has_played: false, opening: None }
    }

    pub(super) fn hold(mut self) -> Exit {
        say(format!("You play {} at {}.", self.name(self.current.person), self.table.kind.name()));
        self.let_engine_move();
        self.help();
        self.draw();
        while let Some(line) = self.table.prompt.ask(&self.prompt()) {
            let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
            if self.current.flag_falls(self.turn_began.elapsed()) {
                self.carry_on();
            }
            let outcome = match word.to_ascii_lowercase().as_str() {
                "quit" | "exit" => break,
                "rematch" if self.current.ending().is_some() => {
                    if self.has_played {
                        self.table.autosave.turn_page(&self.current.record);
                    }
                    self.table.autosave.forget_copies();
                    return Exit::Rematch(self.current.person);
                }
                command => self.obey(command, rest.trim(), &line),
            };
            outcome.unwrap_or_else(|reason| say(format!("Sorry, {reason}.")));
        }
        if let Some(path) = self.table.autosave.path().filter(|_| self.has_played && self.current.ending().is_none()) {
            say(format!("To carry on, run scacchia play --resume with the file {}", path.display()));
        }
        Exit::Quit
    }

    fn obey(&mut self, command: &str, argument: &str, line: &str) -> Outcome {
        match command {
            "save" => self.save(argument.trim_matches('"'))?,
            "undo" => self.undo(argument)?,
            "" => {}
            "help" | "?" => self.help(),
            "board" => self.draw(),
            "flip" => {
                self.is_flipped ^= true;
                self.draw();
            }
            "fen" => say(self.current.game().fen()),
            "history" => {
                let record = &self.current.record;
                say(text::wrap(&self.numbered(Scoresheet::new(record.start().clone()), moves_of(record)), " ", WIDTH));
            }
            "review" => self.review()?,
            _ if self.current.ending().is_some() => Err(format!("the game is over: {CHOICES_AT_END}"))?,
            "rematch" => Err("this game is not over: resign it first")?,
            "moves" => self.list_moves(),
            "hint" | "eval" => self.advise(command == "hint"),
            "draw" if !self.table.opponent.takes_draw(self.current.game()) => say("Scacchia declines the draw."),
            "draw" => self.conclude(Ending::draw(Termination::Agreement)),
            "resign" => self.conclude(Ending::win(!self.current.person, Termination::Resignation)),
            _ => {
                let mv = self.current.sheet().read(line, self.notation)?;
                self.current.make(mv, self.turn_began.elapsed())?;
                self.carry_on();
            }
        }
        Ok(())
    }

    fn conclude(&mut self, ending: Ending) {
        self.current.end(ending);
        self.carry_on();
    }

    /// Follows any change that the person has made to the game.
    fn carry_on(&mut self) {
        self.has_played = true;
        self.table.autosave.keep(&self.current.record);
        self.let_engine_move();
        self.name_opening();
        self.draw();
    }

    fn name_opening(&mut self) {
        let AnyGame::Chess(game) = self.current.game() else { return };
        let name = scacchia::opening_name(game);
        if let Some(name) = name.filter(|_| std::mem::replace(&mut self.opening, name) != name) {
            say(format!("Opening: {name}"));
        }
    }

    fn let_engine_move(&mut self) {
        while self.current.ending().is_none() && self.current.game().side() != self.current.person {
            let began = Instant::now();
            match self.table.opponent.choose(self.current.game(), self.current.movers_clock()) {
                _ if self.current.flag_falls(began.elapsed()) => {}
                Some(mv) => {
                    say(format!("Scacchia plays {}", self.numbered(self.current.sheet().clone(), [mv]).concat()));
                    self.current.make(mv, began.elapsed()).expect("the engine's moves are legal");
                }
                None => {
                    say("Scacchia resigns.");
                    self.current.end(Ending::win(self.current.person, Termination::Resignation));
                }
            }
            if self.has_played {
                self.table.autosave.keep(&self.current.record);
            }
        }
        self.turn_began = Instant::now();
    }

    fn name(&self, side: Color) -> String {
        if side == Color::White && self.table.kind.name() == "xiangqi" { "Red".into() } else { side.to_string() }
    }

    fn prompt(&self) -> String {
        let game = self.current.game();
        if self.current.ending().is_some() {
            "> ".into()
        } else {
            format!("Your move: {}{} ", game.move_number(), game.side().pick(".", "..."))
        }
    }

    /// Moves that follow each other from a sheet.
    fn numbered(&self, mut sheet: Scoresheet, moves: impl IntoIterator<Item = AnyMove>) -> Vec<String> {
        let mut last_number = None;
        let write = |mv| {
            let number = sheet.game().move_number();
            let label = format!("{number}{} ", sheet.game().side().pick(".", "..."));
            let label = if last_number.replace(number) == Some(number) { String::new() } else { label };
            let text = label + &sheet.write(mv, self.notation);
            sheet.play(mv).ok().map(|()| text)
        };
        moves.into_iter().map_while(write).collect()
    }

    fn help(&self) {
        let sheet = self.current.sheet();
        let example =
            sheet.game().legal_moves().last().map(|&mv| format!(", such as {}", sheet.write(mv, self.notation)));
        say(format!("Type a move{}, or:\n{COMMANDS}.", example.unwrap_or_default()));
        if self.table.kind != Kind::Chess {
            let names = self.table.kind.piece_names().into_iter().map(|(letter, name)| format!("{letter} {name}"));
            say(format!("Pieces: {}.", names.collect::<Vec<_>>().join(", ")));
        }
    }

    fn list_moves(&self) {
        let sheet = self.current.sheet();
        let mut names: Vec<String> =
            sheet.game().legal_moves().into_iter().map(|mv| sheet.write(mv, self.notation)).collect();
        names.sort();
        say(text::wrap(&names, ", ", WIDTH));
    }

    /// The engine's thought is not on the person's clock.
    fn advise(&mut self, names_move: bool) {
        let began = Instant::now();
        let analysis = self.table.opponent.advise(self.current.game());
        self.turn_began += began.elapsed();
        let worth = match analysis.evaluation() {
            Evaluation::Mate(moves @ 1..) => format!("you mate in {moves}"),
            Evaluation::Mate(moves) => format!("you are mated in {}", -moves),
            lead => format!("{lead} for you"),
        };
        let sheet = self.current.sheet();
        match analysis.best_move().filter(|_| names_move) {
            Some(mv) => {
                let line = self.numbered(sheet.clone(), analysis.line().iter().copied().take(HINT_PLIES)).join(" ");
                say(format!("Try {} ({worth}): {line}", sheet.write(mv, self.notation)));
            }
            None => say(format!("Evaluation: {worth}, at depth {}", analysis.depth())),
        }
    }

    fn draw(&self) {
        let game = self.current.game();
        let look =
            Look { is_flipped: self.is_flipped, is_chinese: self.notation == Notation::Chinese, ..Look::of_stdout() };
        let before = self.current.record.walk().last().map(|(before, _)| before);
        say(format!("\n{}\n", diagram::draw_since(before.as_ref(), game, look, Spelling::USUAL)));
        if let Some(ending) = self.current.ending() {
            let verdict = ending.winner.map_or("Drawn".into(), |winner| format!("{} wins", self.name(winner)));
            return say(format!("{verdict} by {}: {ending}\nType {CHOICES_AT_END}.", ending.cause));
        }
        if let [Some(own), Some(other)] =
            [self.current.person, !self.current.person].map(|side| self.current.time_left(side))
        {
            let own = own.saturating_sub(self.turn_began.elapsed());
            say(format!("You have {}, and Scacchia {}.", clock::face(own), clock::face(other)));
        }
        if game.is_check() {
            say("You are in check.");
        }
    }

    fn undo(&mut self, count: &str) -> Outcome {
        let moves = if count.is_empty() { Some(1) } else { count.parse().ok().filter(|&moves| moves > 0) };
        self.current.undo(moves.ok_or_else(|| format!("{} is not a number of moves", quote(count)))?)?;
        self.carry_on();
        Ok(())
    }

    fn save(&mut self, name: &str) -> Outcome {
        if name.is_empty() {
            return Err("save needs the name of a file".into());
        }
        self.table.autosave.save_as(Path::new(name), &self.current.record)?;
        say(format!("Saved {name}"));
        Ok(())
    }

    fn review(&mut self) -> Outcome {
        let began = Instant::now();
        let mut subject = Subject::new(1, self.current.record.clone())?;
        subject.players.push(self.current.person);
        let effort = Limits::default().nodes(Reviewer::DEFAULT_NODES);
        let bar = progress_bar("reviewing", subject.stretches().len() as u64);
        let reports = Reviewer::new(Engine::new(), effort, crate::cli::all_threads().into())?
            .review(vec![subject], || bar.inc(1));
        bar.finish_and_clear();
        reports.iter().for_each(say);
        if let Some(path) = self.table.autosave.path().filter(|_| self.table.kind == Kind::Chess) {
            say(format!(
                "For a page to step through, run scacchia review --html review.html with the file {}",
                path.display()
            ));
        }
        self.turn_began += began.elapsed();
        Ok(())
    }
}
