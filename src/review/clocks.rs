//! The time that moves took, from the clocks in a record's comments.

use crate::record::Record;

/// One period of a `TimeControl` tag such as `40/5400+30:1800+30`, in seconds.
#[derive(Clone, Copy)]
struct Period {
    /// None for the rest of the game.
    moves: Option<u32>,
    time: f64,
    increment: f64,
}

impl Period {
    fn parse(text: &str) -> Option<Self> {
        let (moves, rest) = text.split_once('/').map_or((None, text), |(moves, rest)| (Some(moves), rest));
        let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let moves = moves.map(|moves| moves.trim().parse()).transpose().ok()?.filter(|&moves| moves > 0);
        Some(Self { moves, time: time.trim().parse().ok()?, increment: increment.trim().parse().ok()? })
    }
}

/// The period of a move, and the time that comes with its end. The last period repeats.
fn period_of(periods: &[Period], move_number: u32) -> Option<(Period, f64)> {
    let mut left = move_number;
    for (index, period) in periods.iter().enumerate() {
        let next = periods.get(index + 1);
        match period.moves {
            Some(moves) if left > moves && next.is_some() => left -= moves,
            Some(moves) if left.is_multiple_of(moves) => return Some((*period, next.unwrap_or(period).time)),
            _ => return Some((*period, 0.0)),
        }
    }
    None
}

/// What is known of one ply, in seconds.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub(super) spent: Option<f64>,
    /// After it.
    pub(super) left: Option<f64>,
}

#[derive(Clone, Copy)]
struct SideClock {
    left: Option<f64>,
    is_berserk: bool,
    /// The next period's time, which some clocks add only when the first has run out.
    due: f64,
}

pub(super) fn timings(record: &Record) -> Vec<Timing> {
    let periods = record.tag("TimeControl").unwrap_or_default().split(':').map(Period::parse);
    let periods: Vec<Period> = periods.collect::<Option<_>>().unwrap_or_default();
    let base = periods.first().map(|first| first.time).filter(|_| record.start().move_number() == 1);
    let mut clocks = [SideClock { left: base, is_berserk: false, due: 0.0 }; 2];
    let mut timings = Vec::new();
    for (game, ply) in record.walk() {
        let clock = &mut clocks[game.side()];
        let left = ply.clock().map(|time| time.as_secs_f64());
        let (period, due) = period_of(&periods, game.move_number()).unzip();
        let is_first = game.move_number() == 1;
        // In Lichess's arenas a player may give up half the clock and the increment.
        if is_first && left.is_some() && left == base.map(|base| base / 2.0) {
            *clock = SideClock { left, is_berserk: true, due: 0.0 };
        }
        clock.due += due.unwrap_or(0.0);
        let before = std::mem::replace(&mut clock.left, left);
        // Some sites give a first move no increment.
        let increment =
            period.filter(|_| !(clock.is_berserk || (is_first && before == left))).map(|period| period.increment);
        let mut spent = before.zip(left).map(|(before, left)| before - left + increment.unwrap_or(0.0));
        if let Some(spent) = spent.as_mut().filter(|spent| **spent < 0.0) {
            *spent += std::mem::take(&mut clock.due);
        }
        let spent =
            ply.elapsed().map(|time| time.as_secs_f64()).or(spent).filter(|seconds| (0.0..1e9).contains(seconds));
        timings.push(Timing { spent, left });
    }
    timings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn increments_berserk_and_periods_are_counted_in() {
        for (control, clocks, expected) in [
            ("60+2", "1:00 0:59.5 0:50 - 0:49", "0 2.5 12 - 3"),
            ("180+2", "1:30 3:00 1:29 3:01 1:28 3:00", "0 0 1 1 1 3"),
            ("40/5400+30:1800+30", "1:30:20 1:29:30 1:28:50", "10 60 120"),
            ("2/600:300+5", "9:50 9:00 14:30 8:00 14:25 12:50", "10 60 20 60 10 15"),
            ("1/60", "1:50 1:30 2:45", "10 30 5"),
        ] {
            let moves = "e4 e5 a3 a6 h3 h6".split(' ').zip(clocks.split(' '));
            let movetext: String = moves.map(|(mv, clock)| format!("{mv} {{[%clk {clock}]}} ")).collect();
            let pgn = format!("[TimeControl \"{control}\"]\n{movetext}");
            let record = crate::PgnReader::new(pgn.as_bytes()).next().unwrap().unwrap();
            let spent =
                timings(&record).into_iter().map(|timing| timing.spent.map_or("-".into(), |spent| spent.to_string()));
            assert_eq!(spent.collect::<Vec<_>>().join(" "), expected, "{control}");
        }
    }
}
