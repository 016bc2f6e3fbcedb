//! What the person may type during a game, and what is said back.

use super::notation::{Notation, Scoresheet};
use super::sitting::Sitting;
use super::{Table, clock};
use crate::chess::{Color, Ending};
use crate::engine::{Engine, Evaluation, Searchable};
use crate::family::{Kind, Spelling};
use crate::review::{DEFAULT_NODES, Reviewer, Subject, summarise};
use crate::runtime::Limits;
use crate::terminal::diagram::{self, Look};
use crate::terminal::{progress_bar, say};
use crate::text::{self, quote};
use std::error::Error;
use std::path::Path;
use std::time::Instant;

const COMMANDS: &str =
    "moves, hint, eval, undo [N], board, flip, history, fen, draw, resign,\nrematch, review, save FILE, help, quit";
const WIDTH: usize = 78;
const HINT_PLIES: usize = 6;

type Outcome = Result<(), Box<dyn Error>>;

pub(super) enum Parting {
    Quit,
    /// With the side that the person had.
    Rematch(Color),
}

pub(super) struct Dialogue<'a, 'b, G: Searchable> {
    table: &'a mut Table<'b>,
    sitting: Sitting<G>,
    notation: Notation,
    is_flipped: bool,
    turn_began: Instant,
    /// Whether the person has done anything worth keeping.
    has_played: bool,
}

impl<'a, 'b, G: Searchable> Dialogue<'a, 'b, G> {
    pub(super) fn new(table: &'a mut Table<'b>, sitting: Sitting<G>, notation: Notation) -> Self {
        let is_flipped = sitting.person == Color::Black;
        Self { table, sitting, notation, is_flipped, turn_began: Instant::now(), has_played: false }
    }

    pub(super) fn hold(mut self) -> Parting {
        say(format!("You play {} at {}.", self.name(self.sitting.person), self.table.kind.name()));
        self.let_engine_move();
        self.help();
        self.draw();
        while let Some(line) = self.table.prompt.ask(&self.prompt()) {
            let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
            if self.sitting.flag_falls(self.turn_began.elapsed()) {
                self.carry_on();
            }
            let outcome = match word.to_ascii_lowercase().as_str() {
                "quit" | "exit" => break,
                "rematch" if self.sitting.ending().is_some() => {
                    if self.has_played {
                        self.table.scorebook.turn_page(&self.sitting.record);
                    }
                    self.table.scorebook.forget_copies();
                    return Parting::Rematch(self.sitting.person);
                }
                command => self.obey(command, rest.trim(), &line),
            };
            outcome.unwrap_or_else(|reason| say(format!("Sorry, {reason}.")));
        }
        if let Some(path) = self.table.scorebook.path().filter(|_| self.has_played && self.sitting.ending().is_none()) {
            say(format!("To carry on, run scacchia play --resume with the file {}", path.display()));
        }
        Parting::Quit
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
            "fen" => say(self.sitting.game().fen()),
            "history" => say(text::wrap(&self.numbered(self.sitting.history()), " ", WIDTH)),
            "review" => self.review()?,
            _ if self.sitting.ending().is_some() => Err(format!("the game is over: {}", self.choices_at_end()))?,
            "rematch" => Err("this game is not over: resign it first")?,
            "moves" => self.list_moves(),
            "hint" | "eval" => self.advise(command == "hint"),
            "draw" if !self.table.opponent.takes_draw(self.sitting.game()) => say("Scacchia declines the draw."),
            "draw" => self.conclude(Ending::draw("agreement")),
            "resign" => self.conclude(Ending::win(!self.sitting.person, "resignation")),
            _ => {
                let mv = self.sitting.sheet().read(line, self.notation)?;
                self.sitting.make(mv, self.turn_began.elapsed());
                self.carry_on();
            }
        }
        Ok(())
    }

    fn conclude(&mut self, ending: Ending) {
        self.sitting.end(ending);
        self.carry_on();
    }

    /// Follows any change that the person has made to the game.
    fn carry_on(&mut self) {
        self.has_played = true;
        self.table.scorebook.keep(&self.sitting.record);
        self.let_engine_move();
        self.draw();
    }

    fn let_engine_move(&mut self) {
        while self.sitting.ending().is_none() && self.sitting.game().side() != self.sitting.person {
            let began = Instant::now();
            match self.table.opponent.choose(self.sitting.game(), self.sitting.movers_clock()) {
                _ if self.sitting.flag_falls(began.elapsed()) => {}
                Some(mv) => {
                    say(format!("Scacchia plays {}", self.numbered([(self.sitting.sheet(), mv)])[0]));
                    self.sitting.make(mv, began.elapsed());
                }
                None => {
                    say("Scacchia resigns.");
                    self.sitting.end(Ending::win(self.sitting.person, "resignation"));
                }
            }
            if self.has_played {
                self.table.scorebook.keep(&self.sitting.record);
            }
        }
        self.turn_began = Instant::now();
    }

    fn name(&self, side: Color) -> String {
        if side == Color::White && self.table.kind.name() == "xiangqi" { "Red".into() } else { side.to_string() }
    }

    fn prompt(&self) -> String {
        let game = self.sitting.game();
        if self.sitting.ending().is_some() {
            "> ".into()
        } else {
            format!("Your move: {}{} ", game.move_number(), game.side().pick(".", "..."))
        }
    }

    fn choices_at_end(&self) -> String {
        let review = if matches!(self.table.kind, Kind::Chess) { "review, " } else { "" };
        format!("{review}rematch, undo, save FILE or quit")
    }

    /// Moves that follow each other, each from its sheet.
    fn numbered<'s>(&self, moves: impl IntoIterator<Item = (&'s Scoresheet<G>, G::Move)>) -> Vec<String>
    where
        G: 's,
    {
        let mut last_number = None;
        let write = |(sheet, mv): (&Scoresheet<G>, _)| {
            let (number, text) = (sheet.game.move_number(), sheet.write(mv, self.notation));
            if last_number.replace(number) == Some(number) {
                text
            } else {
                format!("{number}{} {text}", sheet.game.side().pick(".", "..."))
            }
        };
        moves.into_iter().map(write).collect()
    }

    fn help(&self) {
        let sheet = self.sitting.sheet();
        let example =
            sheet.game.legal_moves().last().map(|&mv| format!(", such as {}", sheet.write(mv, self.notation)));
        say(format!("Type a move{}, or:\n{COMMANDS}.", example.unwrap_or_default()));
        if let Kind::Variant(variant) = self.table.kind {
            say(format!("Men: {}.", variant.legend()));
        }
    }

    fn list_moves(&self) {
        let sheet = self.sitting.sheet();
        let mut names: Vec<String> =
            sheet.game.legal_moves().into_iter().map(|mv| sheet.write(mv, self.notation)).collect();
        names.sort();
        say(text::wrap(&names, ", ", WIDTH));
    }

    /// The engine's thought is not on the person's clock.
    fn advise(&mut self, names_move: bool) {
        let (began, analysis) = (Instant::now(), self.table.opponent.advise(self.sitting.game()));
        self.turn_began += began.elapsed();
        let worth = match analysis.evaluation() {
            Evaluation::Mate(moves @ 1..) => format!("you mate in {moves}"),
            Evaluation::Mate(moves) => format!("you are mated in {}", -moves),
            lead => format!("{lead} for you"),
        };
        let (mut sheets, line) =
            (vec![self.sitting.sheet().clone()], &analysis.line()[..analysis.line().len().min(HINT_PLIES)]);
        line.iter().for_each(|&mv| sheets.push(sheets[sheets.len() - 1].after(mv)));
        match line.first().filter(|_| names_move) {
            Some(&mv) => {
                let line = self.numbered(sheets.iter().zip(line.iter().copied())).join(" ");
                say(format!("Try {} ({worth}): {line}", sheets[0].write(mv, self.notation)));
            }
            None => say(format!("Evaluation: {worth}, at depth {}", analysis.depth())),
        }
    }

    fn draw(&self) {
        let (game, look) = (self.sitting.game(), Look { is_flipped: self.is_flipped, ..Look::of_stdout() });
        let before = self.sitting.history().next_back().map(|(sheet, _)| &sheet.game);
        say(format!("\n{}\n", diagram::draw_since(before, game, look, Spelling::USUAL)));
        if let Some(ending) = self.sitting.ending() {
            let verdict = ending.winner.map_or("Drawn".into(), |winner| format!("{} wins", self.name(winner)));
            return say(format!("{verdict} by {}: {ending}\nType {}.", ending.cause, self.choices_at_end()));
        }
        if let Some(clocks) = self.sitting.clocks() {
            let left = clocks[self.sitting.person].saturating_sub(self.turn_began.elapsed());
            say(format!("You have {}, and Scacchia {}.", clock::face(left), clock::face(clocks[!self.sitting.person])));
        }
        if game.is_check() {
            say("You are in check.");
        }
    }

    fn undo(&mut self, count: &str) -> Outcome {
        let moves = if count.is_empty() { Some(1) } else { count.parse().ok().filter(|&moves| moves > 0) };
        self.sitting.undo(moves.ok_or_else(|| format!("{} is not a number of moves", quote(count)))?)?;
        self.carry_on();
        Ok(())
    }

    fn save(&mut self, name: &str) -> Outcome {
        if name.is_empty() {
            return Err("save needs the name of a file".into());
        }
        self.table.scorebook.save_as(Path::new(name), &self.sitting.record)?;
        say(format!("Saved {name}"));
        Ok(())
    }

    fn review(&mut self) -> Outcome {
        let (began, mut subject) = (Instant::now(), Subject::new(1, self.sitting.record.clone())?);
        subject.player = Some(self.sitting.person);
        let (effort, bar) =
            (Limits::default().nodes(DEFAULT_NODES), progress_bar("reviewing", subject.stretches().count() as u64));
        let reports = Reviewer::new(Engine::new(), effort, crate::cli::all_threads().into())?
            .review(vec![subject], || bar.inc(1));
        bar.finish_and_clear();
        reports.iter().map(summarise).for_each(say);
        if let Some(path) = self.table.scorebook.path() {
            say(format!(
                "For a page to step through, run scacchia review --html review.html with the file {}",
                path.display()
            ));
        }
        self.turn_began += began.elapsed();
        Ok(())
    }
}
