//! One game between a person and the engine: its moves, clocks and result.

use super::clock::{self, TimeControl};
use super::notation::Scoresheet;
use crate::record::{Ply, Record};
use crate::rules::Playable;
use crate::rules::chess::{Color, Ending, MoveError};
use crate::search::Clock;
use std::time::Duration;

pub(super) const ENGINE_NAME: &str = "Scacchia";
const MOST_MOVES: usize = 1000;

/// The game after some plies.
struct State<G: Playable> {
    sheet: Scoresheet<G>,
    last_move: Option<G::Move>,
    clocks: Option<[Duration; 2]>,
}

pub(super) struct Match<G: Playable> {
    pub(super) person: Color,
    pub(super) record: Record,
    increment: Duration,
    /// At the start, and after each ply of the record.
    states: Vec<State<G>>,
    /// An end that the board does not show.
    ruling: Option<Ending>,
}

impl<G: Playable> Match<G> {
    /// Carries on from the record's last move. Without a side, the person takes the one that is to move.
    pub(super) fn new(
        start: G,
        record: Record,
        person: Option<Color>,
        control: Option<TimeControl>,
        elo: Option<i32>,
    ) -> Result<Self, MoveError> {
        if record.main_line.plies.len() > 2 * MOST_MOVES {
            return Err(MoveError(format!("a game of more than {MOST_MOVES} moves cannot be resumed")));
        }
        let keeps_clocks = control == TimeControl::of(&record);
        let mut states = vec![State {
            sheet: Scoresheet::new(start),
            last_move: None,
            clocks: control.map(|control| [control.base; 2]),
        }];
        for ply in &record.main_line.plies {
            let sheet = &states[states.len() - 1].sheet;
            let mut clocks = states[states.len() - 1].clocks;
            let mv = ply
                .play(&mut sheet.game.branch())?
                .ok_or(MoveError("a game with a null move cannot be resumed".into()))?;
            if let (Some(clocks), Some(left), true) =
                (&mut clocks, ply.seconds("clk").and_then(clock::duration), keeps_clocks)
            {
                clocks[ply.side] = left;
            }
            states.push(State { sheet: sheet.after(mv), last_move: Some(mv), clocks });
        }
        let person = person.unwrap_or(states[states.len() - 1].sheet.game.side());
        let increment = control.map_or(Duration::ZERO, |control| control.increment);
        let mut current = Self { person, record, increment, states, ruling: None };
        current.write_tags(control, elo);
        Ok(current)
    }

    fn write_tags(&mut self, control: Option<TimeControl>, elo: Option<i32>) {
        let record = &mut self.record;
        let engine = !self.person;
        if record.tag("Event") == Some("?") {
            record.set_tag("Event", "Casual game");
            record.set_tag("Date", &chrono::Local::now().format("%Y.%m.%d").to_string());
            record.set_tag("Round", "-");
        }
        if ["?", ENGINE_NAME].contains(&record.player(self.person)) {
            record.set_tag(&self.person.to_string(), "Player");
            record.remove_tag(&format!("{}Elo", self.person));
        }
        record.set_tag(&engine.to_string(), ENGINE_NAME);
        record.remove_tag(&format!("{engine}Elo"));
        elo.inspect(|elo| record.set_tag(&format!("{engine}Elo"), &elo.to_string()));
        record.set_tag("Level", &elo.map_or("full strength".into(), |elo| format!("Elo {elo}")));
        record.remove_tag("TimeControl");
        control.inspect(|control| record.set_tag("TimeControl", &control.to_string()));
        self.write_result();
    }

    fn write_result(&mut self) {
        self.record.set_tag("Result", &self.ending().map_or("*".into(), |ending| ending.to_string()));
    }

    fn state(&self) -> &State<G> {
        &self.states[self.states.len() - 1]
    }

    pub(super) fn sheet(&self) -> &Scoresheet<G> {
        &self.state().sheet
    }

    pub(super) fn game(&self) -> &G {
        &self.sheet().game
    }

    /// Each move so far, with the sheet before it.
    pub(super) fn history(&self) -> impl DoubleEndedIterator<Item = (&Scoresheet<G>, G::Move)> {
        self.states.windows(2).filter_map(|pair| Some((&pair[0].sheet, pair[1].last_move?)))
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        self.ruling.or(self.game().ending())
    }

    pub(super) fn end(&mut self, ending: Ending) {
        self.ruling = Some(ending);
        self.write_result();
    }

    /// What each side had when this turn began.
    pub(super) fn clocks(&self) -> Option<[Duration; 2]> {
        self.state().clocks
    }

    pub(super) fn movers_clock(&self) -> Option<Clock> {
        self.clocks().map(|clocks| Clock::new(clocks[self.game().side()].mul_f64(0.9)).increment(self.increment))
    }

    /// Ends the game if the mover has spent too long. A bare king does not win on time.
    pub(super) fn flag_falls(&mut self, spent: Duration) -> bool {
        let side = self.game().side();
        let has_fallen = self.ending().is_none() && self.clocks().is_some_and(|clocks| spent > clocks[side]);
        if has_fallen {
            let cannot_win = self.game().as_chess().is_some_and(|position| position.by_color(!side).count() == 1);
            self.end(if cannot_win { Ending::draw("time, against a bare king") } else { Ending::win(!side, "time") });
        }
        has_fallen
    }

    pub(super) fn make(&mut self, mv: G::Move, spent: Duration) {
        let mut ply = Ply::of(self.game(), mv);
        let mut clocks = self.clocks();
        if let Some(clocks) = &mut clocks {
            clocks[ply.side] = clocks[ply.side].saturating_sub(spent) + self.increment;
            ply.comments.push(format!("[%clk {}]", clock::face(clocks[ply.side])));
        }
        self.record.main_line.plies.push(ply);
        self.states.push(State { sheet: self.sheet().after(mv), last_move: Some(mv), clocks });
        self.write_result();
    }

    /// Takes back so many of the person's moves. A resignation or a draw by agreement counts as one.
    pub(super) fn undo(&mut self, moves: usize) -> Result<(), String> {
        let plies = &mut self.record.main_line.plies;
        let has_own_ruling = self.ruling.is_some() && self.states[plies.len()].sheet.game.side() == self.person;
        let own = (0..plies.len()).filter(|&ply| plies[ply].side == self.person);
        let turns: Vec<usize> = own.chain(has_own_ruling.then_some(plies.len())).collect();
        let kept = match turns.len() {
            0 => return Err("there is no move to take back".into()),
            count if count < moves => return Err(format!("only {count} can be taken back")),
            count => turns[count - moves],
        };
        plies.truncate(kept);
        self.states.truncate(kept + 1);
        self.ruling = None;
        self.write_result();
        Ok(())
    }
}
