//! The side of the protocol that acts: the engine, its settings and the current game.

use super::command::Command;
use super::options::{self, Settings};
use super::output::{self, note, say};
use super::reader::Order;
use super::{bench, genfens};
use crate::chess::MoveError;
use crate::family::{AnyGame, Kind, Look, Playable, Spelling, with_game};
use crate::nnue::{self, Evaluator};
use crate::search::{self, Engine};
use crate::text::quote;
use once_cell::unsync::Lazy;
use std::error::Error;
use std::io::IsTerminal;

const HELP: &str = "\
Scacchia speaks UCI. To play it in this terminal, type quit and run `scacchia play`.
  position startpos [moves e2e4 ...]   set up a game
  position fen FEN [moves ...]
  go [depth N] [movetime MS] [nodes N] [mate N] [infinite]
                                       search, until the limit or until stop
  go perft N                           count the move sequences of N plies
  stop                                 end the search
  d                                    draw the board
  eval                                 evaluate the position without searching
  uci                                  list the options, and write as for a GUI from now on
  setoption name NAME value VALUE      set an option
  bench [DEPTH]                        search fixed positions, for the speed and node count
  quit";

pub(super) struct Session {
    /// Made on first use, so that `uci` is answered before any slow set-up.
    pub(super) engine: Lazy<Engine>,
    pub(super) settings: Settings,
    pub(super) kind: Kind,
    /// None after a bad `position`.
    pub(super) game: Option<AnyGame>,
    /// Whether the output is for a person: it goes to a terminal, and no `uci` has come.
    pub(super) is_for_person: bool,
}

impl Session {
    pub(super) fn new() -> Self {
        let (kind, is_for_person) = (Kind::Chess, std::io::stdout().is_terminal());
        Self {
            engine: Lazy::new(Engine::new),
            settings: Settings::default(),
            kind,
            game: Some(kind.start()),
            is_for_person,
        }
    }

    pub(super) fn obey(&mut self, order: Order) {
        let outcome = match order {
            Order::Command(command) => self.execute(command),
            Order::Search(go, ticket) => return self.go(&go, &ticket),
            Order::Complain(complaint) => Err(complaint.into()),
        };
        outcome.unwrap_or_else(note);
    }

    fn execute(&mut self, command: Command) -> Result<(), Box<dyn Error>> {
        match command {
            Command::Uci => {
                self.is_for_person = false;
                output::greet(options::advertised());
            }
            Command::IsReady => {
                Lazy::force(&self.engine);
                output::ready();
            }
            Command::NewGame => self.engine.new_game(),
            Command::SetOption { name, value } => self.set_option(&name, value.as_deref())?,
            Command::Position { fen, moves } => self.set_position(fen.as_deref(), &moves)?,
            Command::Help => say(HELP),
            Command::Draw => with_game!(self.game()?, |game| {
                say(format!("{}\n\nFEN: {}", game.diagram(Look::of_stdout(), self.settings.spelling), game.fen()));
            }),
            Command::Eval => self.evaluate()?,
            Command::Bench(arguments) => bench::run(&self.engine.network, bench::depth(&arguments)?),
            Command::GenFens(arguments) => genfens::run(&self.engine.network, &arguments)?,
            #[cfg(feature = "tune")]
            Command::Spsa => options::print_spsa_inputs(),
            // The reader has dealt with the first four.
            Command::Go(_) | Command::Stop | Command::PonderHit | Command::Quit | Command::Nothing => {}
        }
        Ok(())
    }

    pub(super) fn game(&self) -> Result<&AnyGame, &'static str> {
        self.game.as_ref().ok_or("there is no position, because the last one was bad")
    }

    fn set_position(&mut self, fen: Option<&str>, moves: &[String]) -> Result<(), Box<dyn Error>> {
        self.game = None;
        let spelling = self.settings.spelling;
        let (mut game, notes) = self.kind.set_up(fen.unwrap_or(self.kind.start_fen()), spelling)?;
        with_game!(&mut game, |game| play_all(game, moves, spelling))?;
        if !notes.is_empty() {
            note(notes.join("; "));
        }
        self.game = Some(game);
        Ok(())
    }

    fn evaluate(&self) -> Result<(), Box<dyn Error>> {
        let (centipawns, side) = match self.game()? {
            AnyGame::Chess(game) => {
                let (network, position) = (&self.engine.network, game.position());
                let score = search::known_ending(position)
                    .unwrap_or_else(|| Evaluator::new(network.clone()).evaluate_afresh(position));
                (search::centipawns(score, &network.wdl, nnue::material(position)), position.side())
            }
            AnyGame::Variant(game) => (game.evaluate(), game.side()),
        };
        say(format!("Evaluation: {:+.2} for White", f64::from(side.pick(centipawns, -centipawns)) / 100.0));
        Ok(())
    }
}

fn play_all(game: &mut impl Playable, moves: &[String], spelling: Spelling) -> Result<(), MoveError> {
    for (number, text) in (1..).zip(moves) {
        match game.find_move(text, spelling) {
            Some(mv) => game.push(mv),
            None if text == "0000" => game.pass()?,
            None => return Err(MoveError(format!("illegal move {}, number {number} of the list", quote(text)))),
        }
    }
    Ok(())
}
