//! The review's notes in a record. Each carries `[%scacchia]`, so that a later review can take it out again.

use super::report::{Report, Score};
use crate::record::{Ply, Record, Variation, command_in, without_command};

const SIGNATURE: &str = "scacchia";
const LAST_WORDS: &str = " was best.";

pub(super) fn annotated(report: &Report) -> Record {
    let mut record = report.record.clone();
    for (ply, verdict) in record.main_line.plies.iter_mut().zip(&report.moves) {
        let score = verdict.played.as_ref().map(|played| played.score).filter(|score| !matches!(score, Score::Mate(0)));
        let mut note: Vec<String> = score.map(|score| format!("[%eval {score}]")).into_iter().collect();
        if let (Some(mark), Some(best)) = (verdict.mark, &verdict.best) {
            let added_nag = Some(mark.nag()).filter(|nag| !ply.nags.contains(nag));
            ply.nags.extend(added_nag);
            let reason = verdict.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
            let nag = added_nag.unwrap_or(0);
            let better = &best.variation.plies[0].text;
            note.push(format!("[%{SIGNATURE} {nag}] {}{reason}. {better}{LAST_WORDS}", mark.name()));
            ply.variations.push(Variation { foreword: vec![format!("[%{SIGNATURE} line]")], ..best.variation.clone() });
        }
        ply.comments.extend(Some(note.join(" ")).filter(|note| !note.is_empty()));
    }
    record
}

/// Takes out an earlier review, and any other evaluations.
pub(super) fn remove(record: &mut Record) {
    for ply in &mut record.main_line.plies {
        ply.variations.retain(|variation| !is_ours_alone(variation));
        for comment in &mut ply.comments {
            if let Some((place, nag)) = command_in(comment, SIGNATURE) {
                ply.nags.retain(|&other| nag.parse() != Ok(other));
                let sentence = comment[place.end..].find(LAST_WORDS).map_or(0, |length| length + LAST_WORDS.len());
                comment.replace_range(place.start..place.end + sentence, "");
            }
            *comment = without_command(comment, "eval");
        }
        ply.comments.retain(|comment| !comment.is_empty());
    }
}

/// A line that the user has annotated since is theirs.
fn is_ours_alone(variation: &Variation) -> bool {
    let is_bare = |ply: &Ply| ply.comments.is_empty() && ply.nags.is_empty() && ply.variations.is_empty();
    variation.foreword == [format!("[%{SIGNATURE} line]")]
        && variation.afterword.is_empty()
        && variation.plies.iter().all(is_bare)
}
