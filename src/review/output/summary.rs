//! A review in a few lines of text.

use crate::review::{Mark, Report, Side};
use crate::rules::chess::Color;
use std::fmt;

pub(super) fn printable(name: &str) -> String {
    name.chars().take(60).map(|letter| if letter.is_control() { '?' } else { letter }).collect()
}

pub(super) fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// Each side's figures, and each mistake and blunder with its refutation.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (white, black) = (printable(&self.white.name), printable(&self.black.name));
        write!(f, "Game {}: {white} - {black}, {}", self.number, self.record.result())?;
        if self.moves.is_empty() {
            return write!(f, "\n  It has no moves.");
        }
        for side in Color::BOTH {
            if let Side {
                accuracy: Some(accuracy), average_loss: Some(loss), inaccuracies, mistakes, blunders, ..
            } = *self.side(side)
            {
                let marks = [
                    counted(inaccuracies, "inaccuracy", "inaccuracies"),
                    counted(mistakes, "mistake", "mistakes"),
                    counted(blunders, "blunder", "blunders"),
                ];
                write!(f, "\n  {side}: accuracy {accuracy:.1}%, average loss {loss}, {}", marks.join(", "))?;
            }
        }
        self.opening.iter().try_for_each(|name| write!(f, "\n  Opening: {name}"))?;
        let is_listed = |side| self.players.is_empty() || self.players.contains(&side);
        for verdict in
            self.moves.iter().filter(|verdict| verdict.mark >= Some(Mark::Mistake) && is_listed(verdict.side))
        {
            let better = verdict.best.as_ref().map_or("", |best| &best.san[0]);
            write!(
                f,
                "\n    {} {}; {better} was best",
                verdict.label(),
                verdict.reason.as_deref().unwrap_or_default()
            )?;
            verdict.refutation.iter().try_for_each(|line| write!(f, "\n        refutation: {line}"))?;
        }
        Ok(())
    }
}
