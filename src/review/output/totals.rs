//! What keeps going wrong in one player's games.

use super::summary::{counted, printable};
use crate::review::report::tenths;
use crate::review::subject::words_of;
use crate::review::{Mark, Phase, Report, Theme};
use crate::rules::chess::Color;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fmt;

/// Up to so many seconds, the time left has this name.
const TIMES_LEFT: [(f64, &str); 4] =
    [(10.0, "under 10 s"), (30.0, "10 to 30 s"), (120.0, "30 s to 2 min"), (f64::INFINITY, "over 2 min")];
const MOST_OPENINGS_LISTED: usize = 5;

/// The sums over the games of each [player who was asked for](crate::review::Subject::players). People whose names
/// differ by more than the order of their words stay apart. It displays as text for a terminal.
#[derive(Default)]
pub struct Totals(BTreeMap<Vec<String>, Player>);

#[derive(Default)]
struct Player {
    name: String,
    games: usize,
    /// The sum and the count, for each phase and for whole games.
    accuracies: BTreeMap<Option<Phase>, (f64, f64)>,
    allowed: BTreeMap<Theme, usize>,
    missed: BTreeMap<Theme, usize>,
    by_phase: BTreeMap<Phase, Errors>,
    /// By the opening's family.
    by_opening: BTreeMap<&'static str, Errors>,
    by_time_left: [Errors; TIMES_LEFT.len()],
}

#[derive(Clone, Copy, Default, Serialize)]
struct Errors {
    /// With the blunders.
    mistakes: usize,
    moves: usize,
}

impl Totals {
    /// Counts a game in.
    pub fn add(&mut self, report: &Report) {
        for &side in &report.players {
            self.0.entry(words_of(&report.side(side).name)).or_default().add(report, side);
        }
    }

    /// The figures of each player, as the JSON of a review has them.
    pub fn json(&self) -> Vec<Value> {
        self.0.values().map(Player::json).collect()
    }
}

impl Player {
    fn add(&mut self, report: &Report, side: Color) {
        let figures = report.side(side);
        self.name.clone_from(&figures.name);
        self.games += 1;
        let phases = figures.accuracy_by_phase.iter().map(|(&phase, &accuracy)| (Some(phase), accuracy));
        for (phase, accuracy) in phases.chain(figures.accuracy.map(|accuracy| (None, accuracy))) {
            let (sum, count) = self.accuracies.entry(phase).or_default();
            (*sum, *count) = (*sum + accuracy, *count + 1.0);
        }
        let family = report.opening.and_then(|name| name.split(':').next());
        for verdict in report.moves.iter().filter(|verdict| verdict.side == side) {
            let is_mistake = verdict.mark >= Some(Mark::Mistake);
            let time_left = verdict.clock.and_then(|left| TIMES_LEFT.iter().position(|&(most, _)| left < most));
            let tallies = [
                Some(self.by_phase.entry(verdict.phase).or_default()),
                family.map(|family| self.by_opening.entry(family).or_default()),
                time_left.map(|index| &mut self.by_time_left[index]),
            ];
            for errors in tallies.into_iter().flatten() {
                errors.moves += 1;
                errors.mistakes += usize::from(is_mistake);
            }
            for (counts, themes) in [(&mut self.allowed, &verdict.themes), (&mut self.missed, &verdict.missed_themes)] {
                themes.iter().filter(|_| is_mistake).for_each(|&theme| *counts.entry(theme).or_default() += 1);
            }
        }
    }

    fn mean(&self, phase: Option<Phase>) -> Option<f64> {
        self.accuracies.get(&phase).map(|(sum, count)| tenths(sum / count))
    }

    fn times_left(&self) -> impl Iterator<Item = (&'static str, Errors)> {
        TIMES_LEFT.iter().map(|time| time.1).zip(self.by_time_left).filter(|(_, errors)| errors.moves > 0)
    }

    fn json(&self) -> Value {
        let phases =
            BTreeMap::from_iter(Phase::ALL.into_iter().filter_map(|phase| Some((phase, self.mean(Some(phase))?))));
        json!({
            "name": self.name,
            "games": self.games,
            "accuracy": self.mean(None),
            "accuracy_by_phase": phases,
            "themes": self.allowed,
            "missed_themes": self.missed,
            "mistakes_by_phase": self.by_phase,
            "mistakes_by_opening": self.by_opening,
            "mistakes_by_time_left": BTreeMap::from_iter(self.times_left()),
        })
    }

    fn lines(&self) -> Vec<String> {
        let mut heading = format!("{}, {}", printable(&self.name), counted(self.games, "game", "games"));
        let phases = [None].into_iter().chain(Phase::ALL.map(Some));
        for (phase, label) in phases.zip([": accuracy", "; opening", ", middlegame", ", ending"]) {
            heading.extend(self.mean(phase).map(|mean| format!("{label} {mean:.1}%")));
        }
        let themes = |counts: &BTreeMap<Theme, usize>| {
            let mut counts = Vec::from_iter(counts);
            counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            Vec::from_iter(counts.into_iter().map(|(theme, count)| format!("{} {count}", theme.name())))
        };
        let rate =
            |(name, Errors { mistakes, moves })| format!("{name} {mistakes} in {}", counted(moves, "move", "moves"));
        let mut openings = Vec::from_iter(self.by_opening.iter().map(|(&name, &errors)| (name, errors)));
        openings.sort_by_key(|(_, errors)| std::cmp::Reverse(errors.mistakes));
        let lists: [(&str, Vec<String>); 5] = [
            ("Tactics allowed", themes(&self.allowed)),
            ("Tactics missed", themes(&self.missed)),
            ("Mistakes by phase", self.by_phase.iter().map(|(phase, &errors)| rate((phase.name(), errors))).collect()),
            ("Mistakes by opening", openings.into_iter().take(MOST_OPENINGS_LISTED).map(rate).collect()),
            ("Mistakes by time left", self.times_left().map(rate).collect()),
        ];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        [heading].into_iter().chain(lists.map(|(title, items)| format!("  {title}: {}", items.join(", ")))).collect()
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.values().flat_map(Player::lines)).join("\n"))
    }
}
