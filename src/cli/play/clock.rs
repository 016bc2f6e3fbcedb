//! The time control of a game.

use scacchia::Record;
use std::fmt;
use std::time::Duration;

const LONGEST_SECONDS: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TimeControl {
    pub(super) base: Duration,
    pub(super) increment: Duration,
}

impl TimeControl {
    /// Minutes and seconds, as players say it.
    pub(super) fn parse(text: &str) -> Result<Self, &'static str> {
        Self::read(text, 60.0).ok_or("give minutes and an increment in seconds, as in 5+3")
    }

    pub(super) fn of(record: &Record) -> Option<Self> {
        Self::read(record.tag("TimeControl")?, 1.0)
    }

    fn read(text: &str, seconds_a_unit: f64) -> Option<Self> {
        let (base, increment) = text.split_once(['+', '|']).unwrap_or((text, "0"));
        let time = |text: &str, unit: f64| duration(text.trim().parse::<f64>().ok()? * unit);
        Some(Self {
            base: time(base, seconds_a_unit).filter(|base| !base.is_zero())?,
            increment: time(increment, 1.0)?,
        })
    }
}

/// As PGN has it, in seconds.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.base.as_secs_f64(), self.increment.as_secs_f64())
    }
}

fn duration(seconds: f64) -> Option<Duration> {
    (0.0..LONGEST_SECONDS).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}

/// Hours, minutes and seconds.
pub(super) fn face(time: Duration) -> String {
    let seconds = time.as_secs();
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
