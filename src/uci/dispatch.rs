//! The side of the protocol that acts. It carries out the commands in order.

use super::command::Command;
use super::output::{self, note};
use super::reader::Order;
use super::session::Session;
use super::{jobs, options};
use crate::terminal::diagram::{self, Look};
use crate::terminal::say;
use once_cell::unsync::Lazy;
use scacchia::Evaluation;
use std::error::Error;

const HELP: &str = "\
Scacchia speaks UCI. To play it in this terminal, type quit and run `scacchia play`.
  position startpos [moves e2e4 e5 ...] set up a game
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

impl Session {
    pub(crate) fn obey(&mut self, order: Order) {
        let is_job = matches!(order, Order::Command(Command::GenFens(_) | Command::Bench(_)));
        let outcome = match order {
            Order::Command(command) => self.execute(command),
            Order::Search(go, ticket) => return self.go(&go, &ticket),
            Order::Complain(complaint) => Err(complaint.into()),
        };
        self.has_failed_job |= is_job && outcome.is_err();
        outcome.unwrap_or_else(note);
    }

    fn execute(&mut self, command: Command) -> Result<(), Box<dyn Error>> {
        match command {
            Command::Uci => {
                self.is_for_person = false;
                self.ucci = None;
                output::greet(options::advertised());
            }
            Command::Ucci => self.greet_ucci()?,
            Command::BanMoves(moves) => self.ucci.as_mut().ok_or("banmoves needs ucci")?.banned_moves = moves,
            Command::IsReady => {
                Lazy::force(&self.engine);
                output::ready();
            }
            Command::Probe { fen, moves } => self.probe(fen.as_deref(), &moves)?,
            Command::Stop if self.ucci.is_some() => say("nobestmove"),
            Command::NewGame => self.engine.new_game(),
            Command::SetOption { name, value } => {
                self.set_ucci_option(&name).unwrap_or_else(|| self.set_option(&name, value.as_deref()))?
            }
            Command::Position { fen, moves } => self.set_position(fen.as_deref(), &moves)?,
            Command::Discarded { was_position } => {
                self.game.take_if(|_| was_position);
                return Err("a line of more than 1 MiB was discarded".into());
            }
            Command::Help => say(HELP),
            Command::Draw => {
                let game = self.game()?;
                say(format!(
                    "{}\n\nFEN: {}",
                    diagram::draw(game, Look::of_stdout(), self.settings.spelling),
                    game.fen()
                ));
            }
            Command::Eval => self.evaluate()?,
            Command::Bench(arguments) => jobs::bench(&self.engine, jobs::bench_depth(&arguments)?),
            #[cfg(target_family = "wasm")]
            Command::GenFens(_) => return Err("genfens needs the native program".into()),
            #[cfg(not(target_family = "wasm"))]
            Command::GenFens(arguments) => jobs::genfens(&self.engine, &arguments)?,
            #[cfg(feature = "tune")]
            Command::Spsa => options::print_spsa_inputs(),
            // The reader has dealt with the first four. It hands on only a `stop` that finds no search.
            Command::Go(_) | Command::Stop | Command::PonderHit | Command::Quit | Command::Nothing => {}
        }
        Ok(())
    }

    fn evaluate(&self) -> Result<(), Box<dyn Error>> {
        let game = self.game()?;
        if let Evaluation::Centipawns(lead) = self.engine.evaluate_any(game) {
            say(format!("Evaluation: {} for White", Evaluation::Centipawns(game.side().pick(lead, -lead))));
        }
        Ok(())
    }
}
