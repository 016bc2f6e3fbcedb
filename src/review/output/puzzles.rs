//! Mistakes as puzzles, in PGN that a Lichess study imports as interactive lessons.

use crate::record::{Record, Variation};
use crate::review::{Report, Verdict};
use crate::rules::AnyGame;

/// Every puzzle has this tag.
pub(super) const TAG: (&str, &str) = ("PuzzleBy", "Scacchia");

pub(super) fn of(report: &Report) -> impl Iterator<Item = Record> {
    let mistakes = report.record.walk().zip(&report.moves).filter(|(_, verdict)| verdict.is_puzzle);
    mistakes.filter_map(|((game, _), verdict)| puzzle(&report.record, &game, verdict))
}

/// The solution is the main line, and the mistake a variation.
fn puzzle(source: &Record, game: &AnyGame, verdict: &Verdict) -> Option<Record> {
    let (best, played) = verdict.best.as_ref().zip(verdict.played.as_ref())?;
    let mut puzzle = Record::starting(game);
    let players = crate::Color::BOTH.map(|side| source.player(side)).join(" - ");
    let title = format!("{players}, move {}", game.move_number());
    for name in ["Site", "Date", "White", "Black"] {
        puzzle.set_tag(name, source.tag(name)?);
    }
    let orientation = game.side().pick("white", "black");
    for (name, value) in
        [("Event", &*title), ("ChapterName", &title), ("Orientation", orientation), ("ChapterMode", "gamebook"), TAG]
    {
        puzzle.set_tag(name, value);
    }
    puzzle.main_line_mut().comments_before.push(format!("Find the best move for {}.", game.side()));
    let mut mistake = Variation::new(game, [played.moves[0]]).ok()?;
    let ply = &mut mistake.plies_mut()[0];
    ply.nags.push(verdict.mark?.nag());
    ply.comments.push(format!("As in the game. It {}.", verdict.remark()));
    let solution = puzzle.push(best.moves[0]).ok()?;
    solution
        .comments
        .push(format!("Right: {}", crate::record::write_line(game, &best.moves[..best.moves.len().min(5)])));
    solution.variations.push(mistake);
    Some(puzzle)
}
