//! Games to learn from, out of PGN whose comments hold our scores, as in `{+2.31/9}`.

use super::played_game::{Outcome, PlayedGame};
use crate::eval::WdlModel;
use crate::eval::score::{self, Score};
use crate::record::{Ply, Record};
use crate::rules::chess::{Color, Position};
use crate::rules::{AnyMove, Kind};
use crate::text::quote;

/// Only a tablebase win is printed as more.
const LARGEST_PAWNS: f64 = 150.0;
/// In centipawns: an even chance of winning.
const WINNING_LEAD: i32 = 100;

/// How PGN is taken.
#[derive(Clone, Copy)]
pub(crate) struct PgnTerms {
    /// Undoes the scale on which scores were printed.
    pub(crate) model: WdlModel,
    /// Whether a player counts as Scacchia whatever its name.
    pub(crate) trusts_any_player: bool,
}

/// Moves before the first score are the opening. The game is broken off at any later move without one.
pub(super) fn game_of(record: &Record, terms: PgnTerms) -> Result<PlayedGame, String> {
    let mut names = Color::BOTH.into_iter().map(|side| record.player(side));
    if let Some(name) = names.find(|name| !terms.trusts_any_player && !name.to_lowercase().contains("scacchia")) {
        return Err(format!("the player {} is not called Scacchia: if it is one, give --any-players", quote(name)));
    }
    if record.start().kind() != Kind::Chess {
        return Err(format!("it is a game of {}, not of chess", record.start().kind().name()));
    }
    let mut start = None;
    let mut moves = Vec::new();
    let mut is_whole = true;
    for (game, ply) in record.walk() {
        let Some(position) = game.chess_position() else { break };
        match (ply.mv().and_then(AnyMove::chess), score_of(ply, &position, terms.model)) {
            (Some(mv), Some(score)) if moves.len() < PlayedGame::LONGEST => {
                start.get_or_insert_with(|| position.to_string());
                moves.push((mv.bits(), (score * position.side().pick(1, -1)) as i16));
            }
            _ if moves.is_empty() => {}
            _ => {
                is_whole = false;
                break;
            }
        }
    }
    if moves.is_empty() && !record.main_line().plies().is_empty() {
        return Err("no move has a score such as {+0.31/9}".into());
    }
    // A loss on time or by a crash says nothing of the position.
    let is_fair = record
        .tag("Termination")
        .is_none_or(|cause| ["normal", "adjudication"].contains(&cause.to_lowercase().as_str()));
    let outcome = match record.result() {
        _ if !is_whole || !is_fair => Outcome::Unfinished,
        "1-0" => Outcome::Won(Color::White),
        "0-1" => Outcome::Won(Color::Black),
        "1/2-1/2" => Outcome::Drawn,
        _ => Outcome::Unfinished,
    };
    let outcome = if is_borne_out(outcome, &moves, record, terms.model) { outcome } else { Outcome::Unfinished };
    Ok(PlayedGame { start, opening: Vec::new(), moves, outcome })
}

/// OpenBench strips the `Termination` tag. So a result counts only if the board shows it, or the last scores agree.
fn is_borne_out(outcome: Outcome, moves: &[(u16, i16)], record: &Record, model: WdlModel) -> bool {
    let Ok(end) = record.game() else { return false };
    if let Some(ending) = end.ending() {
        return outcome == Outcome::of(ending);
    }
    let lead = |&(_, score): &(u16, i16)| model.centipawns(score.into(), crate::eval::material(end.position()));
    let mut last_leads = moves.iter().rev().take(2).map(lead);
    match outcome {
        Outcome::Won(winner) => last_leads.all(|lead| lead * winner.pick(1, -1) >= WINNING_LEAD),
        _ => last_leads.any(|lead| lead.abs() < 2 * WINNING_LEAD),
    }
}

/// The mover's score, in the network's own units.
fn score_of(ply: &Ply, position: &Position, model: WdlModel) -> Option<Score> {
    let (printed, _) = ply
        .comments
        .first()?
        .split_once('/')
        .filter(|(_, depth)| depth.starts_with(|letter: char| letter.is_ascii_digit()))?;
    let sign = if printed.starts_with('-') { -1 } else { 1 };
    if let Some(plies) = printed.trim_start_matches(['+', '-']).strip_prefix('M') {
        return Some(sign * score::mate_in(plies.parse::<usize>().ok()?.min(score::MAX_PLY)));
    }
    let pawns = printed.parse::<f64>().ok().filter(|pawns| pawns.is_finite())?;
    let estimate = model.score((pawns * 100.0).round() as i32, crate::eval::material(position));
    Some(if pawns.abs() > LARGEST_PAWNS {
        sign * score::TABLEBASE_WIN
    } else {
        estimate.clamp(-score::TABLEBASE_WIN, score::TABLEBASE_WIN)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_come_back_for_white_in_the_networks_units() {
        let read = |pgn: &str, trusts_any_player| {
            let record = crate::PgnReader::new(pgn.as_bytes()).next().unwrap().unwrap();
            game_of(&record, PgnTerms { model: WdlModel::UNFITTED, trusts_any_player })
        };
        let pgn = "f3 {book} e5 {+0.75/9 0.1s} g4 {-M2/3} Qh4# {+M1/1, Black mates} 0-1";
        let game = read(pgn, true).unwrap();
        assert_eq!(game.moves.iter().map(|entry| entry.1).collect::<Vec<_>>(), [-150, -31_998, -31_999]);
        assert_eq!((game.outcome, game.check(crate::rules::Kind::Chess)), (Outcome::Won(Color::Black), Ok(())));
        assert_eq!(read(&pgn.replace("-M2/3", "unknown"), true).unwrap().outcome, Outcome::Unfinished);
        for (scores, result, outcome) in [
            (["+0.20", "-0.25"], "0-1", Outcome::Unfinished),
            (["+6.20", "-5.25"], "0-1", Outcome::Unfinished),
            (["+6.20", "-5.25"], "1/2-1/2", Outcome::Unfinished),
            (["+6.20", "-5.25"], "1-0", Outcome::Won(Color::White)),
            (["+0.02", "-0.05"], "1/2-1/2", Outcome::Drawn),
        ] {
            let pgn = format!("e4 {{{}/9}} e5 {{{}/9}} {result}", scores[0], scores[1]);
            assert_eq!(read(&pgn, true).unwrap().outcome, outcome, "{pgn}");
        }
        assert!(read(pgn, false).unwrap_err().contains("not called Scacchia"));
    }
}
