//! One game between a person and the engine. Its record is the only list of its moves.

use super::clock::TimeControl;
use scacchia::{AnyGame, AnyMove, Clock, Color, Ending, MoveError, Record, Scoresheet};
use std::time::Duration;

pub(super) const ENGINE_NAME: &str = "Scacchia";
const MOST_MOVES: usize = 1000;

pub(super) struct Match {
    pub(super) person: Color,
    pub(super) record: Record,
    /// The position at the end of the record.
    sheet: Scoresheet,
    control: Option<TimeControl>,
    /// The clocks of earlier plies belong to another time control.
    first_timed_ply: usize,
    /// An end that the board does not show.
    ruling: Option<Ending>,
}

impl Match {
    /// Carries on from the record's last move. Without a side, the person takes the one that is to move.
    pub(super) fn new(
        record: Record,
        person: Option<Color>,
        control: Option<TimeControl>,
        elo: Option<i32>,
    ) -> Result<Self, String> {
        let plies = record.main_line().plies();
        if plies.len() > 2 * MOST_MOVES {
            return Err(format!("a game of more than {MOST_MOVES} moves cannot be resumed"));
        }
        if plies.iter().any(|ply| ply.mv().is_none()) {
            return Err("a game with a null move cannot be resumed".into());
        }
        let first_timed_ply = if control == TimeControl::of(&record) { 0 } else { plies.len() };
        let sheet = replayed(&record);
        let person = person.unwrap_or(sheet.game().side());
        let mut game = Self { person, record, sheet, control, first_timed_ply, ruling: None };
        game.write_tags(control, elo);
        Ok(game)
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

    pub(super) fn sheet(&self) -> &Scoresheet {
        &self.sheet
    }

    pub(super) fn game(&self) -> &AnyGame {
        self.sheet.game()
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        self.ruling.or(self.game().ending())
    }

    pub(super) fn end(&mut self, ending: Ending) {
        self.ruling = Some(ending);
        self.write_result();
    }

    /// What a side had when this turn began.
    pub(super) fn time_left(&self, side: Color) -> Option<Duration> {
        let base = self.control?.base;
        let own = self.record.walk().skip(self.first_timed_ply).filter(|(game, _)| game.side() == side);
        Some(own.filter_map(|(_, ply)| ply.clock()).last().unwrap_or(base))
    }

    pub(super) fn movers_clock(&self) -> Option<Clock> {
        Some(Clock::new(self.time_left(self.game().side())?.mul_f64(0.9)).increment(self.control?.increment))
    }

    /// Ends the game if the mover has spent too long. A bare king does not win on time.
    pub(super) fn flag_falls(&mut self, spent: Duration) -> bool {
        let side = self.game().side();
        let has_fallen = self.ending().is_none() && self.time_left(side).is_some_and(|left| spent > left);
        if has_fallen {
            self.end(self.game().flag_fall());
        }
        has_fallen
    }

    pub(super) fn make(&mut self, mv: AnyMove, spent: Duration) -> Result<(), MoveError> {
        let left = self.time_left(self.game().side());
        let ply = self.record.push(mv)?;
        if let Some((left, control)) = left.zip(self.control) {
            ply.set_clock(left.saturating_sub(spent) + control.increment);
        }
        self.sheet.play(mv)?;
        self.write_result();
        Ok(())
    }

    /// Takes back so many of the person's moves. A resignation or a draw by agreement counts as one.
    pub(super) fn undo(&mut self, moves: usize) -> Result<(), String> {
        let ruled_side = self.ruling.map(|_| self.game().side());
        let movers = self.record.walk().map(|(game, _)| game.side()).chain(ruled_side);
        let turns: Vec<usize> =
            movers.enumerate().filter(|&(_, side)| side == self.person).map(|(ply, _)| ply).collect();
        let kept = match turns.len() {
            0 => return Err("there is no move to take back".into()),
            count if count < moves => return Err(format!("only {count} can be taken back")),
            count => turns[count - moves],
        };
        self.record.main_line_mut().truncate(kept);
        self.first_timed_ply = self.first_timed_ply.min(kept);
        self.sheet = replayed(&self.record);
        self.ruling = None;
        self.write_result();
        Ok(())
    }
}

pub(super) fn moves_of(record: &Record) -> impl Iterator<Item = AnyMove> {
    record.main_line().plies().iter().filter_map(|ply| ply.mv())
}

fn replayed(record: &Record) -> Scoresheet {
    let mut sheet = Scoresheet::new(record.start().clone());
    moves_of(record).try_for_each(|mv| sheet.play(mv)).expect("a record's main line is legal");
    sheet
}
