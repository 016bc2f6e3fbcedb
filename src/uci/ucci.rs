//! UCCI, the dialect of UCI that xiangqi GUIs speak. It counts ranks from 0.

use super::command::Go;
use super::position;
use super::session::Session;
use crate::terminal::say;
use scacchia::Engine;
use scacchia::{Analysis, Evaluation, Kind};
use std::error::Error;

/// UCCI's name for an option, UCI's, and its description.
const OPTIONS: [(&str, &str, &str); 5] = [
    ("hashsize", "Hash", "spin min 0 max 1048576 default 0"),
    ("threads", "Threads", "spin min 0 max 1024 default 1"),
    ("ponder", "Ponder", "check default false"),
    ("clearhash", "Clear Hash", "button"),
    ("newgame", "Clear Hash", "button"),
];
const MATE: i32 = 10_000;
/// Our score for a horse or a cannon, which UCCI counts as 100.
const MINOR_PIECE: i32 = 450;

/// What only a client that has said `ucci` can set.
#[derive(Default)]
pub(super) struct Dialect {
    counts_seconds: bool,
    /// Moves that may not be played in the current position.
    pub(super) banned_moves: Vec<String>,
}

impl Dialect {
    /// The same request with its times in milliseconds.
    pub(super) fn translate(&self, go: &Go) -> Go {
        let milliseconds =
            |time: Option<i64>| time.map(|time| time.saturating_mul(if self.counts_seconds { 1000 } else { 1 }));
        let times = [milliseconds(go.own_time); 2];
        let increments = [milliseconds(go.own_increment); 2];
        if go.own_time.is_some() { Go { times, increments, ..go.clone() } } else { go.clone() }
    }
}

impl Session {
    pub(super) fn greet_ucci(&mut self) -> Result<(), String> {
        self.is_for_person = false;
        self.ucci = Some(Dialect::default());
        self.settings.spelling.rank_base = 0;
        self.switch_to(Kind::named("xiangqi")?);
        say(format!("id name Scacchia {}\nid author the Scacchia developers", crate::VERSION));
        say("option usemillisec type check default true");
        OPTIONS.iter().for_each(|(name, _, description)| say(format!("option {name} type {description}")));
        say("ucciok");
        Ok(())
    }

    /// `setoption` has neither `name` nor `value` here. None if the words name no option of UCCI.
    pub(super) fn set_ucci_option(&mut self, words: &str) -> Option<Result<(), Box<dyn Error>>> {
        let dialect = self.ucci.as_mut()?;
        let (name, value) = words.split_once(' ').unwrap_or((words, ""));
        let cores = std::thread::available_parallelism().map_or(1, usize::from).to_string();
        let usual_size = Engine::DEFAULT_HASH_MB.to_string();
        let value = match value {
            "0" if name == "threads" => &cores,
            "0" if name == "hashsize" => &usual_size,
            "on" => "true",
            "off" => "false",
            other => other,
        };
        if name == "usemillisec" {
            dialect.counts_seconds = value == "false";
            return Some(Ok(()));
        }
        OPTIONS.iter().find(|option| option.0 == name).map(|option| self.set_option(option.1, Some(value)))
    }

    /// Answers `probe`.
    pub(super) fn probe(&mut self, fen: Option<&str>, moves: &[String]) -> Result<(), Box<dyn Error>> {
        self.ucci.as_ref().ok_or("probe needs ucci")?;
        let game = position::set_up(self.kind, self.settings.spelling, fen, moves).inspect_err(|_| say("pophash"))?.0;
        let mut answer = String::from("pophash");
        if let Some((line, depth)) = self.engine.recall(&game) {
            answer.extend(
                line.moves.iter().map(|&mv| format!(" bestmove {}", game.coordinates(mv, self.settings.spelling))),
            );
            for (name, holds) in [("lowerbound", !line.is_upper_bound), ("upperbound", !line.is_lower_bound)] {
                answer.extend(holds.then(|| format!(" {name} {} depth {depth}", score(line.evaluation))));
            }
        }
        say(answer);
        Ok(())
    }
}

/// A bare number, and near ±10,000 for a mate.
fn score(evaluation: Evaluation) -> i32 {
    match evaluation {
        Evaluation::Centipawns(lead) => lead * 100 / MINOR_PIECE,
        Evaluation::Mate(moves @ 1..) => MATE + 1 - 2 * moves,
        Evaluation::Mate(moves) => -MATE - 2 * moves,
    }
}

pub(super) fn best_line<M: Copy>(analysis: &Analysis<M>, spell: impl Fn(&[M]) -> Vec<String>) {
    let score = score(analysis.evaluation());
    say(format!("info time {} nodes {}", analysis.statistics().time.as_millis(), analysis.nodes()));
    say(format!("info depth {} score {score} pv {}", analysis.depth(), spell(analysis.line()).join(" ")));
}
