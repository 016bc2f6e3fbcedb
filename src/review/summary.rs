//! Reviews in a few lines of text.

use super::accuracy::Phase;
use super::judgement::Mark;
use super::report::{Report, Side, tenths};
use crate::rules::chess::Color;
use std::collections::BTreeMap;
use std::fmt;

const MOST_MOVES_LISTED: usize = 8;

fn printable(name: &str) -> String {
    name.chars().take(60).map(|letter| if letter.is_control() { '?' } else { letter }).collect()
}

fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// Each side's figures, and the worst moves.
pub(crate) fn summarise(report: &Report) -> String {
    let (white, black) = (printable(&report.white.name), printable(&report.black.name));
    let mut lines = vec![format!("Game {}: {white} - {black}, {}", report.number, report.result)];
    for side in Color::BOTH {
        if let Side { accuracy: Some(accuracy), average_loss: Some(loss), inaccuracies, mistakes, blunders, .. } =
            *report.side(side)
        {
            let marks = [
                counted(inaccuracies, "inaccuracy", "inaccuracies"),
                counted(mistakes, "mistake", "mistakes"),
                counted(blunders, "blunder", "blunders"),
            ];
            lines.push(format!("  {side}: accuracy {accuracy:.1}%, average loss {loss}, {}", marks.join(", ")));
        }
    }
    let moves = report.record.main_line.plies.iter().zip(&report.moves).enumerate();
    let mut worst: Vec<_> = moves
        .filter(|(_, (ply, verdict))| {
            verdict.mark >= Some(Mark::Mistake) && report.player_side.is_none_or(|side| side == ply.side)
        })
        .collect();
    worst.sort_by_key(|(_, (_, verdict))| std::cmp::Reverse(verdict.mark));
    let unlisted = worst.split_off(worst.len().min(MOST_MOVES_LISTED)).len();
    worst.sort_by_key(|&(index, _)| index);
    for (_, (ply, verdict)) in worst {
        let reason = verdict.reason.as_ref().map_or(String::new(), |reason| format!(" {reason};"));
        let better = verdict.best.as_ref().map_or("", |best| &best.variation.plies[0].text);
        lines.push(format!(
            "    {} {}{}{reason} {better} was best",
            ply.number(),
            ply.text,
            verdict.mark.map_or("", Mark::sign)
        ));
    }
    lines.extend((unlisted > 0).then(|| format!("    and {unlisted} more")));
    lines.join("\n")
}

/// One player's accuracy, as the mean over games.
#[derive(Default)]
pub(crate) struct Totals {
    name: String,
    games: usize,
    /// The sum and the count, for each phase and for whole games.
    sums: BTreeMap<Option<Phase>, (f64, f64)>,
}

impl Totals {
    pub(crate) fn add(&mut self, report: &Report) {
        let Some(side) = report.player_side.map(|side| report.side(side)) else { return };
        self.name = side.name.clone();
        self.games += 1;
        let phases = side.accuracy_by_phase.iter().map(|(&phase, &accuracy)| (Some(phase), accuracy));
        for (phase, accuracy) in phases.chain(side.accuracy.map(|accuracy| (None, accuracy))) {
            let (sum, count) = self.sums.entry(phase).or_default();
            (*sum, *count) = (*sum + accuracy, *count + 1.0);
        }
    }

    fn mean(&self, phase: Option<Phase>) -> Option<f64> {
        self.sums.get(&phase).map(|(sum, count)| tenths(sum / count))
    }

    pub(super) fn json(&self) -> Option<serde_json::Value> {
        let phases: BTreeMap<Phase, f64> =
            Phase::ALL.into_iter().filter_map(|phase| Some((phase, self.mean(Some(phase))?))).collect();
        let name = &self.name;
        let games = self.games;
        let accuracy = self.mean(None);
        (games > 0).then(
            || serde_json::json!({ "name": name, "games": games, "accuracy": accuracy, "accuracy_by_phase": phases }),
        )
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", printable(&self.name), counted(self.games, "game", "games"))?;
        let phases =
            [None].into_iter().chain(Phase::ALL.map(Some)).zip([": accuracy", "; opening", ", middlegame", ", ending"]);
        phases
            .filter_map(|(phase, label)| Some((label, self.mean(phase)?)))
            .try_for_each(|(label, mean)| write!(f, "{label} {mean:.1}%"))
    }
}
