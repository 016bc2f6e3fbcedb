//! The time that moves took, from the clocks in a record's comments.

use crate::record::{Ply, Record};

/// The seconds that each ply of the main line took, where they are known.
pub(super) fn seconds_spent(record: &Record) -> Vec<Option<f64>> {
    let control = record.tag("TimeControl").unwrap_or_default();
    let (base, increment) = control.split_once('+').unwrap_or((control, "0"));
    let mut clocks = [base.parse::<f64>().ok(); 2];
    let increment = increment.parse().unwrap_or(0.0);
    let spent = |ply: &Ply| {
        let now = ply.seconds("clk");
        let before = std::mem::replace(&mut clocks[ply.side], now);
        // A clock that has gained more than its increment was refilled, and some sites give a first move none.
        let by_clock = before
            .zip(now)
            .map(|(before, now)| before - now + if before == now && ply.move_number == 1 { 0.0 } else { increment });
        ply.seconds("emt").or(by_clock).filter(|seconds| (0.0..1e9).contains(seconds))
    };
    record.main_line.plies.iter().map(spent).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_increment_is_counted_in() {
        let pgn =
            "[TimeControl \"60+2\"] e4 {[%clk 0:01:00]} e5 {[%clk 0:00:59.5]} a3 {[%clk 0:00:50]} a6 h3 {[%emt 1:05]}";
        let record = crate::PgnReader::new(pgn.as_bytes()).next().unwrap().unwrap();
        assert_eq!(seconds_spent(&record), [Some(0.0), Some(2.5), Some(12.0), None, Some(65.0)]);
    }
}
