//! The review's notes in a record. Each carries `[%scacchia]` with a checksum, so that a later review takes out what is
//! still ours, and leaves what the user has made their own.

use super::judgement::Mark;
use crate::record::{Ply, Record, Variation, command_in, without_command};
use crate::rules::{AnyGame, AnyMove, Spelling};

const SIGNATURE: &str = "scacchia";
const LAST_WORDS: &str = " was best.";
/// Every game that a review writes has this tag.
pub(super) const TAG: (&str, &str) = ("Reviewer", "Scacchia");
/// The glyphs that judge a move, of which it can have only one.
const JUDGING_NAGS: std::ops::RangeInclusive<u8> = 1..=6;

/// Programs break a comment's lines where they like.
fn checksum(text: &str) -> String {
    format!("{:04x}", crc32fast::hash(text.replace(char::is_whitespace, "").as_bytes()) as u16)
}

fn checksum_of_line(game: &AnyGame, line: &Variation) -> String {
    checksum(&String::from_iter(
        line.plies().iter().filter_map(Ply::mv).map(|mv| game.coordinates(mv, Spelling::USUAL)),
    ))
}

/// Marks a ply and adds the better line, and returns the comment for it. `game` is the position before it.
pub(super) fn add(ply: &mut Ply, game: &AnyGame, mark: Mark, remark: &str, better: &[AnyMove]) -> String {
    let added_nag = (!ply.nags.iter().any(|nag| JUDGING_NAGS.contains(nag))).then_some(mark.nag());
    ply.nags.extend(added_nag);
    if let Ok(mut line) = Variation::new(game, better.iter().copied()) {
        line.comments_before.push(format!("[%{SIGNATURE} line {}]", checksum_of_line(game, &line)));
        ply.variations.push(line);
    }
    let text = format!("{}: {remark}. {}{LAST_WORDS}", mark.name(), game.san(better[0]));
    format!("[%{SIGNATURE} {} {}] {text}", added_nag.unwrap_or(0), checksum(&text))
}

/// Whether a review has written this game.
pub(super) fn has_signature(record: &Record) -> bool {
    record.tag(TAG.0) == Some(TAG.1) || record.main_line().plies().iter().any(|ply| ply.command(SIGNATURE).is_some())
}

/// Takes out an earlier review, and any other evaluations.
pub(super) fn remove(record: &mut Record) {
    let games: Vec<AnyGame> = record.walk().map(|(game, _)| game).collect();
    for (ply, game) in record.main_line_mut().plies_mut().iter_mut().zip(&games) {
        let was_untouched = remove_note(ply);
        ply.variations.retain_mut(|line| {
            let is_ours = was_untouched && is_ours_alone(game, line);
            line.comments_before.retain_mut(|comment| {
                let was_empty = comment.is_empty();
                *comment = without_command(comment, SIGNATURE);
                was_empty || !comment.is_empty()
            });
            !is_ours
        });
        ply.remove_command(SIGNATURE);
        ply.remove_command("eval");
    }
}

/// Returns whether there was a note that the user had left as it was, or no note at all.
fn remove_note(ply: &mut Ply) -> bool {
    for comment in &mut ply.comments {
        let Some((place, argument)) = command_in(comment, SIGNATURE) else { continue };
        let mut fields = argument.split_whitespace();
        let nag = fields.next().and_then(|nag| nag.parse::<u8>().ok());
        let rest = &comment[place.end..];
        let text = rest.find("best.").map_or("", |end| &rest[..end + "best.".len()]);
        if !fields.next().map_or_else(|| is_of_first_wording(text), |sum| sum == checksum(text)) {
            return false;
        }
        comment.replace_range(place.start..place.end + text.len(), "");
        ply.nags.retain(|&other| Some(other) != nag);
        return true;
    }
    true
}

/// The first release's notes have no checksum, but only these words beside the mark and the move.
fn is_of_first_wording(text: &str) -> bool {
    const WORDS: &str = "allows misses loses throws away mate in a the win of loss tablebase draw by stalemate repetition \
        insufficient material fifty-move rule and for pawn pawns knight knights bishop bishops rook rooks queen queens";
    let words: Vec<&str> = text.split_whitespace().map(|word| word.trim_end_matches([':', '.'])).collect();
    let is_known = |word: &&str| word.parse::<u8>().is_ok() || WORDS.split(' ').any(|known| known == *word);
    matches!(&words[..], [name, reason @ .., _, "was", "best"]
        if Mark::ALL.map(Mark::name).contains(name) && reason.iter().all(is_known))
}

/// A line that the user has changed or annotated since is theirs.
fn is_ours_alone(game: &AnyGame, line: &Variation) -> bool {
    let is_bare = |ply: &Ply| ply.comments.is_empty() && ply.nags.is_empty() && ply.variations.is_empty();
    let [comment] = &line.comments_before[..] else { return false };
    let words: Vec<&str> = comment.split_whitespace().collect();
    let signatures = [format!("[%{SIGNATURE} line]"), format!("[%{SIGNATURE} line {}]", checksum_of_line(game, line))];
    signatures.contains(&words.join(" ")) && line.comments_after.is_empty() && line.plies().iter().all(is_bare)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(pgn: &str) -> String {
        let mut record = crate::PgnReader::new(pgn.as_bytes()).next().unwrap().unwrap();
        remove(&mut record);
        record.to_string().split_once("\n\n").unwrap().1.trim().replace('\n', " ")
    }

    #[test]
    fn only_what_is_still_ours_is_taken_out() {
        let mut record = crate::PgnReader::new("1. f3".as_bytes()).next().unwrap().unwrap();
        let (game, ply) = (record.start().clone(), &mut record.main_line_mut().plies_mut()[0]);
        let note = add(ply, &game, Mark::Mistake, "loses time", &[game.parse_move("e4").unwrap()]);
        ply.comments.push(note);
        let ours = record.to_string();
        let first_release =
            "f3 $2 {[%eval -1] [%scacchia 2] Mistake: loses a pawn. e4 was best.} ({[%scacchia line]} e4)";
        for pgn in [&ours, &ours.replace("loses time", "loses\ntime"), first_release] {
            assert_eq!(cleaned(pgn), "1. f3 *");
        }
        assert_eq!(cleaned(&ours.replace("best.", "best. Why?")), "1. f3 { Why? } *");
        assert_eq!(cleaned(&ours.replace("1. e4", "1. e4 e5")), "1. f3 ( 1. e4 e5 ) *");
        for pgn in [ours.replace("time", "my nerve"), first_release.replace("a pawn", "my nerve")] {
            assert_eq!(cleaned(&pgn), "1. f3 $2 { Mistake: loses my nerve. e4 was best. } ( 1. e4 ) *");
        }
    }
}
