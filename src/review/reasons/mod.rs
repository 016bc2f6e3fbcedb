//! Why a move is bad. A wrong reason is worse than none, so each says only what the lines and the board bear out.

mod material;
mod themes;

pub(super) use material::BestTrade;
pub use themes::Theme;

use super::examiner::Finding;
use super::judgement::LARGEST_ESTIMATE;
use crate::engine::Evaluation::{self, Centipawns, Mate};
use crate::rules::chess::{Move, Position};
use crate::rules::{AnyGame, AnyMove};
use material::Difference;
use themes::Tactic;

/// From these centipawns a side stands so.
const STANDINGS: [(i32, &str); 7] = [
    (300, "winning"),
    (120, "clearly better"),
    (45, "slightly better"),
    (-44, "level"),
    (-119, "slightly worse"),
    (-299, "clearly worse"),
    (i32::MIN, "losing"),
];

pub(super) struct Reason {
    /// It follows the move, as in `loses a knight`.
    pub(super) words: String,
    /// The tactics that the move allows, and those that the best move had.
    pub(super) allowed: Vec<Theme>,
    pub(super) missed: Vec<Theme>,
}

impl Reason {
    pub(super) fn of(game: &AnyGame, finding: &Finding, best_trade: &mut BestTrade) -> Self {
        let (difference, allowed, missed) = match game {
            AnyGame::Chess(game) => tactics(game.position(), finding, best_trade),
            _ => (None, Vec::new(), Vec::new()),
        };
        let (words, tactic) = match (finding.best.evaluation, finding.played.evaluation, difference) {
            (_, Mate(moves @ ..0), _) => (format!("allows mate in {}", -moves), allowed.first()),
            (Mate(moves @ 1..), ..) => (format!("misses mate in {moves}"), missed.first()),
            (Centipawns(best), Centipawns(..=0), _) if best > LARGEST_ESTIMATE && finding.is_looked_up => {
                ("throws away a tablebase win".into(), None)
            }
            (_, Centipawns(played), _) if played < -LARGEST_ESTIMATE && finding.is_looked_up => {
                ("allows a tablebase loss".into(), None)
            }
            (Centipawns(1..), Centipawns(0), _) => (draw(game, &finding.played.moves), None),
            (.., Some(Difference::Loses(pieces))) => (format!("loses {pieces}"), allowed.first()),
            (.., Some(Difference::Misses(pieces))) => (format!("misses the win of {pieces}"), missed.first()),
            (best, played, None) => (change(best, played), allowed.first()),
        };
        let themes = |tactics: &[Tactic]| tactics.iter().map(|tactic| tactic.theme).collect();
        let words = tactic.map_or(words.clone(), |tactic| format!("{words}: {}", tactic.words));
        Self { words, allowed: themes(&allowed), missed: themes(&missed) }
    }
}

/// The material at stake, the tactics of the refutation, and those of the best line.
fn tactics(
    position: &Position,
    finding: &Finding,
    best_trade: &mut BestTrade,
) -> (Option<Difference>, Vec<Tactic>, Vec<Tactic>) {
    let in_chess = |moves: &[AnyMove]| Vec::<Move>::from_iter(moves.iter().filter_map(|mv| mv.chess()));
    let (best, played) = (in_chess(&finding.best.moves), in_chess(&finding.played.moves));
    let is_mated = matches!(finding.played.evaluation, Mate(..0));
    let mut allowed = themes::find(
        &position.after(played[0]),
        &played[1..],
        position.victim(played[0]).map(|role| (played[0], role)),
        is_mated,
    );
    let mut missed = themes::find(position, &best, None, matches!(finding.best.evaluation, Mate(1..)));
    // What both moves take, neither has missed.
    missed.retain(|tactic| tactic.theme != Theme::HangingPiece || best[0].to() != played[0].to());
    let difference = material::difference(position, &best, &played, best_trade);
    // A tactic that only wins back what the move has taken is not what is wrong with it.
    if matches!(difference, Some(Difference::Misses(_))) && !is_mated {
        allowed.clear();
    }
    (difference, allowed, missed)
}

/// For a move after which the search sees nothing but a draw.
fn draw(game: &AnyGame, line: &[AnyMove]) -> String {
    let mut end = game.branch();
    let mut checks = Vec::new();
    for &mv in line {
        end.play(mv).ok();
        checks.extend((end.side() == game.side()).then(|| end.is_check()));
    }
    match end.ending().filter(|ending| ending.winner.is_none()) {
        _ if checks.ends_with(&[true; 3]) => "allows a draw by perpetual check".into(),
        Some(ending) => format!("allows a draw by {}", ending.cause),
        None => "allows a draw".into(),
    }
}

fn change(best: Evaluation, played: Evaluation) -> String {
    let standing = |evaluation| {
        let lead = super::judgement::bounded_centipawns(evaluation);
        STANDINGS.iter().find(|standing| lead >= standing.0).map_or("", |standing| standing.1)
    };
    if standing(best) == standing(played) {
        format!("goes from {best} to {played}")
    } else {
        format!("goes from {} to {}", standing(best), standing(played))
    }
}
