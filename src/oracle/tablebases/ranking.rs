//! The moves of the root, as the tables rank them.

use super::set::Prober;
use crate::eval::score::{DRAW, Score, TABLEBASE_WIN};
use crate::rules::chess::{FIFTY_MOVES, Game, Move};
use shakmaty_syzygy::{Dtz, MaybeRounded};

/// While a win is this few plies from resetting the clock, counted from the last reset, any such win will do.
const UNHURRIED_PLIES: i32 = 40;

struct Ranked {
    mv: Move,
    rank: i32,
    score: Score,
    /// Whether it wins inside the fifty-move rule, with no repetition behind it.
    may_mate: bool,
}

/// Root moves, best first.
pub(crate) struct Ranking {
    ranked: Vec<Ranked>,
    /// Whether playing any best move, time after time, must win a won ending.
    pub(crate) ensures_progress: bool,
}

impl Ranking {
    /// Ranks moves by distance to zeroing, or by result alone where those tables are missing.
    pub(crate) fn new(prober: Prober, game: &Game, moves: &[Move]) -> Option<Self> {
        let rank_all = |by_distance: bool| {
            let mut ranked: Vec<_> =
                moves.iter().map(|&mv| rank_move(prober, game, mv, by_distance)).collect::<Option<_>>()?;
            ranked.sort_by_key(|ranked| (-ranked.rank, -ranked.score));
            Some(Self { ranked, ensures_progress: by_distance })
        };
        rank_all(true).or_else(|| rank_all(false))
    }

    /// The best `count` moves, all that are as good as the last of them, and every win that could be the shortest mate.
    pub(crate) fn candidates(&self, count: usize) -> Vec<Move> {
        let lowest = self.ranked[count - 1].rank;
        self.ranked.iter().filter(|ranked| ranked.rank >= lowest || ranked.may_mate).map(|ranked| ranked.mv).collect()
    }

    /// The move to play in place of `mv`, if that leads to no known mate and is not among the best.
    pub(crate) fn better_than(&self, mv: Move) -> Option<Move> {
        self.find(mv).is_some_and(|ranked| ranked.rank < self.ranked[0].rank).then_some(self.ranked[0].mv)
    }

    pub(crate) fn score(&self, mv: Move) -> Option<Score> {
        self.find(mv).map(|ranked| ranked.score)
    }

    fn find(&self, mv: Move) -> Option<&Ranked> {
        self.ranked.iter().find(|ranked| ranked.mv == mv)
    }
}

fn rank_move(prober: Prober, game: &Game, mv: Move, by_distance: bool) -> Option<Ranked> {
    let mut after = game.branch();
    after.push(mv);
    let is_out_of_time = after.position().halfmove_clock() >= FIFTY_MOVES && after.position().has_moves();
    let (distance, clock) = match after.ending().filter(|_| prober.heeds_fifty_moves || !is_out_of_time) {
        Some(ending) => (i32::from(ending.winner.is_some()), 0),
        None if after.position().halfmove_clock() == 0 || !by_distance => {
            (Dtz::before_zeroing(-prober.tables.wdl_after_zeroing(after.position())?).0, 0)
        }
        None => {
            // A result that hangs on the ply that rounding may hide is not claimed.
            let distance = match prober.tables.distance_to_zeroing(after.position())? {
                MaybeRounded::Precise(distance) => -distance - distance.signum(),
                MaybeRounded::Rounded(distance) => -distance - 2 * distance.signum(),
            };
            (distance, i32::from(game.position().halfmove_clock()))
        }
    };
    let plies = distance.abs() + clock;
    let is_in_time = plies <= i32::from(FIFTY_MOVES);
    // After a repetition the search has shown that it is lost for ideas, and only the fastest win will do.
    let urgency = if plies <= UNHURRIED_PLIES && !game.has_repeated() { 0 } else { plies };
    let rank = distance.signum() * if is_in_time { 2000 - urgency } else { 1000 - plies.min(999) };
    let is_decided = is_in_time || !prober.heeds_fifty_moves;
    let score = if is_decided { distance.signum() * (TABLEBASE_WIN - distance.abs().min(999)) } else { DRAW };
    Some(Ranked { mv, rank, score, may_mate: distance > 0 && is_in_time && !game.has_repeated() })
}
