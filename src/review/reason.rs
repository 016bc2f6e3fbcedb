//! Why a move is bad, in a few words, where its lines show it.

use super::examiner::Finding;
use crate::engine::Evaluation::{Centipawns, Mate};
use crate::rules::chess::{Game, Move, Role};

/// Only a tablebase win scores more.
const LARGEST_ESTIMATE: i32 = 15_000;
/// What players take each role to be worth.
const PAWNS: [i32; 6] = [1, 3, 3, 5, 9, 0];

pub(super) fn reason(game: &Game, finding: &Finding) -> Option<String> {
    let mut end = game.branch();
    finding.played.moves.iter().for_each(|&mv| end.push(mv));
    let draw = end.ending().filter(|ending| ending.winner.is_none());
    match (finding.best.evaluation, finding.played.evaluation, draw) {
        (_, Mate(moves @ ..0), _) => Some(format!("allows mate in {}", -moves)),
        (Mate(moves @ 1..), ..) => Some(format!("misses mate in {moves}")),
        (Centipawns(best), Centipawns(..=0), _) if best > LARGEST_ESTIMATE && finding.is_looked_up => {
            Some("throws away a tablebase win".into())
        }
        (_, Centipawns(played), _) if played < -LARGEST_ESTIMATE => Some("allows a tablebase loss".into()),
        (Centipawns(1..), Centipawns(0), Some(draw)) => Some(format!("allows a draw by {}", draw.cause)),
        _ => by_material(Course::of(game, &finding.best.moves), Course::of(game, &finding.played.moves)),
    }
}

fn by_material(best: Course, played: Course) -> Option<String> {
    // A line may end in the middle of an exchange, and then gets the benefit of the doubt.
    let best_gain = *best.last_gains.iter().min()?;
    let played_gain = *played.last_gains.iter().max()?;
    let best = best.settled;
    let played = played.settled;
    // Each names the first trade that its line never undoes.
    if played_gain < best_gain.min(0) {
        let trade = played.iter().find(|trade| (played_gain..best_gain.min(0)).contains(&trade.gain()))?;
        trade.describe(-1).map(|pieces| format!("loses {pieces}"))
    } else {
        let trade = best.iter().find(|trade| (played_gain.max(0) + 1..=best_gain).contains(&trade.gain()))?;
        trade.describe(1).map(|pieces| format!("misses the win of {pieces}"))
    }
}

/// The pieces that the mover has won, less those lost, by role.
#[derive(Clone, Copy, Default)]
struct Trade {
    pieces: [i32; 6],
    /// What each side's promotions have gained it, in pawns, for the mover.
    promotions: i32,
}

/// How the material changes along a line.
#[derive(Default)]
struct Course {
    /// The balance at each point at which no exchange is under way.
    settled: Vec<Trade>,
    /// The gain at the last of those, and after each later move.
    last_gains: Vec<i32>,
}

impl Course {
    fn of(game: &Game, moves: &[Move]) -> Self {
        let mut position = game.position().clone();
        let mut trade = Trade::default();
        let mut course = Self::default();
        for (ply, &mv) in moves.iter().enumerate() {
            let sign = if ply % 2 == 0 { 1 } else { -1 };
            let was_check = position.is_check();
            position.victim(mv).inspect(|&role| trade.pieces[role] += sign);
            mv.promotion().inspect(|&role| trade.promotions += sign * (PAWNS[role] - 1));
            position.apply(mv);
            if ply > 0
                && mv.is_quiet()
                && !was_check
                && !position.is_check()
                && moves.get(ply + 1).is_none_or(|next| next.is_quiet())
            {
                course.settled.push(trade);
                course.last_gains.clear();
            }
            course.last_gains.push(trade.gain());
        }
        // An even exchange at the end leaves the balance as it was.
        if course.settled.last().is_some_and(|settled| settled.gain() == trade.gain()) {
            course.last_gains.truncate(1);
        }
        course
    }
}

impl Trade {
    fn gain(&self) -> i32 {
        self.promotions + self.pieces.iter().zip(PAWNS).map(|(count, worth)| count * worth).sum::<i32>()
    }

    /// The pieces won (`sign` is 1) or lost (-1), and what went for them.
    fn describe(mut self, sign: i32) -> Option<String> {
        while self.pieces[Role::Knight] * self.pieces[Role::Bishop] < 0 {
            self.pieces[Role::Knight] -= self.pieces[Role::Knight].signum();
            self.pieces[Role::Bishop] -= self.pieces[Role::Bishop].signum();
        }
        let list = |sign: i32| {
            let name = |role: Role| match self.pieces[role] * sign {
                ..=0 => None,
                1 => Some(format!("{} {}", if role == Role::Queen { "the" } else { "a" }, role.name())),
                count => Some(format!("{count} {}s", role.name())),
            };
            Role::ALL.into_iter().rev().filter_map(name).collect::<Vec<_>>().join(" and ")
        };
        let pieces = list(sign);
        let price = list(-sign);
        (self.promotions == 0).then(|| if price.is_empty() { pieces } else { format!("{pieces} for {price}") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn material_is_counted_only_when_the_exchanges_are_over() {
        let mut game = Game::default();
        ["e4", "e5", "Nf3", "Nc6"].into_iter().for_each(|text| game.push(game.position().parse_move(text).unwrap()));
        let trades = |line: &str| {
            let mut end = game.clone();
            line.split(' ').for_each(|text| end.push(end.position().parse_move(text).unwrap()));
            Course::of(&game, &end.moves().skip(4).collect::<Vec<_>>())
        };
        for (best, played, reason) in [
            ("Bb5 a6", "Nxe5 Nxe5 d4 Ng6", Some("loses a knight for a pawn")),
            ("Bb5 a6", "Ba6 bxa6 O-O", Some("loses a bishop")),
            ("Bb5 a6", "Ba6 bxa6 O-O d5 d3 h6 exd5 Qxd5", Some("loses a bishop")),
            ("Bb5 a6", "d4 exd4 Nxd4 Nxd4", None),
            ("Bb5 a6", "d4 exd4 Bc4 Nf6 Nxd4 a6", None),
            ("Bb5 a6", "d4 exd4 Bc4 Nf6 Nxd4", None),
            ("Nxe5 a6", "a3 a6", Some("misses the win of a pawn")),
            ("Ba6 bxa6 a3", "Ng5 Qxg5 a3", None),
        ] {
            assert_eq!(by_material(trades(best), trades(played)).as_deref(), reason, "{played}");
        }
    }
}
