//! UCCI, the dialect of UCI that xiangqi GUIs speak. It counts ranks from 0.

use super::command::Go;
use super::session::Session;
use crate::engine::{Analysis, Evaluation};
use crate::rules::Kind;
use crate::terminal::say;
use std::error::Error;

/// UCCI's name for an option, UCI's, and its description.
const OPTIONS: [(&str, &str, &str); 5] = [
    ("hashsize", "Hash", "spin min 1 max 1048576 default 16"),
    ("threads", "Threads", "spin min 1 max 1024 default 1"),
    ("ponder", "Ponder", "check default false"),
    ("clearhash", "Clear Hash", "button"),
    ("newgame", "Clear Hash", "button"),
];
const MATE: i32 = 10_000;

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
        say(concat!("id name Scacchia ", env!("CARGO_PKG_VERSION"), "\nid author the Scacchia developers"));
        say("option usemillisec type check default true");
        OPTIONS.iter().for_each(|(name, _, description)| say(format!("option {name} type {description}")));
        say("ucciok");
        Ok(())
    }

    /// `setoption` has neither `name` nor `value` here. None if the words name no option of UCCI.
    pub(super) fn set_ucci_option(&mut self, words: &str) -> Option<Result<(), Box<dyn Error>>> {
        let dialect = self.ucci.as_mut()?;
        let (name, value) = words.split_once(' ').unwrap_or((words, ""));
        let value = match value {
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
}

/// A score is a bare number, and near ±10,000 for a mate.
pub(super) fn best_line<M: Copy>(analysis: &Analysis<M>, spell: impl Fn(&[M]) -> Vec<String>) {
    let score = match analysis.evaluation() {
        Evaluation::Centipawns(lead) => lead.clamp(-MATE + 500, MATE - 500),
        Evaluation::Mate(moves @ 1..) => MATE + 1 - 2 * moves,
        Evaluation::Mate(moves) => -MATE - 2 * moves,
    };
    say(format!("info time {} nodes {}", analysis.statistics().time.as_millis(), analysis.nodes()));
    say(format!("info depth {} score {score} pv {}", analysis.depth(), spell(analysis.line()).join(" ")));
}
