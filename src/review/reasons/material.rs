//! The material that one move costs against another. The engine gives up pieces when it likes, so its lines are held
//! against a short search that counts nothing else.

use crate::rules::chess::movegen::NOISY;
use crate::rules::chess::{MAX_MOVES, Move, MoveList, Position, Role};
use arrayvec::ArrayVec;

/// What players take each role to be worth.
pub(super) const PAWNS: [i32; 6] = [1, 3, 3, 5, 9, 0];
/// The plies in which a loss must be forced, after a move and its refutation. Exchanges are then played out.
const HORIZON: i32 = 4;
const DEEPEST_EXCHANGE: i32 = 8;
const MOST_NODES: u32 = 400_000;
const MATE: i32 = 1000;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Difference {
    Loses(String),
    Misses(String),
}

/// What a position's best move forces. It is the dearest part of a reason, and the same for every move that is tried.
#[derive(Default)]
pub(in crate::review) struct BestTrade(Option<(Move, Option<Trade>)>);

impl BestTrade {
    fn get(&mut self, position: &Position, best: Move) -> Option<Trade> {
        self.0.take_if(|(known, _)| *known != best);
        self.0.get_or_insert_with(|| (best, forced(position, &[best], HORIZON + 1))).1
    }
}

/// Takes the engine's lines for the best move and for the one played.
pub(super) fn difference(
    position: &Position,
    best: &[Move],
    played: &[Move],
    best_trade: &mut BestTrade,
) -> Option<Difference> {
    let courses = [best, played].map(|line| Course::of(position, line));
    // What is won back later was never lost.
    if courses[1].last_gain() >= courses[0].last_gain() {
        return None;
    }
    // Where only pawns are at stake, the one that goes at once is the point.
    let pawn_at_once = |trade: Trade, before: &Position, mv: Option<&Move>| {
        let taken = mv.filter(|&&mv| before.victim(mv) == Some(Role::Pawn) && played[0].is_quiet())?;
        let is_pawns = trade.promotions == 0 && trade.taken[1..].iter().all(|&count| count == 0);
        is_pawns.then(|| format!("the pawn on {}", taken.victim_square()))
    };
    let (refutation, solution, after) = (played.get(1), best.first(), position.after(played[0]));
    let best = courses[0].bearing_out(best_trade.get(position, best[0])?);
    let played = courses[1].bearing_out(forced(position, &played[..played.len().min(2)], HORIZON)?);
    let (lost, missed) = (played.beyond(best), best.beyond(played));
    if played.gain() >= best.gain() {
        None
    } else if lost.gain() < 0 && -lost.gain() * 3 >= missed.gain() {
        pawn_at_once(lost, &after, refutation).or(lost.describe(-1)).map(Difference::Loses)
    } else {
        pawn_at_once(missed, position, solution)
            .or(missed.describe(1))
            .filter(|_| missed.gain() > 0)
            .map(Difference::Misses)
    }
}

/// The pieces that a side has won, less those lost, by role. A promotion loses a pawn and wins a piece.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Trade {
    taken: [i32; 6],
    /// What promotions have gained it, in pawns.
    promotions: i32,
}

impl Trade {
    pub(super) fn gain(self) -> i32 {
        self.promotions + self.taken.iter().zip(PAWNS).map(|(count, worth)| count * worth).sum::<i32>()
    }

    /// After a move by this side (`sign` is 1) or by the other (-1).
    fn after(mut self, position: &Position, mv: Move, sign: i32) -> Self {
        position.victim(mv).inspect(|&role| self.taken[role] += sign);
        mv.promotion().inspect(|&role| self.promotions += sign * (PAWNS[role] - 1));
        self
    }

    /// Without what it has in common with another.
    fn beyond(self, other: Self) -> Self {
        let own = |one: i32, another: i32| {
            one - if one * another > 0 { one.signum() * one.abs().min(another.abs()) } else { 0 }
        };
        let (one, another) = (self.minors_evened(), other.minors_evened());
        let taken = std::array::from_fn(|role| own(one.taken[role], another.taken[role]));
        Self { taken, promotions: own(self.promotions, other.promotions) }
    }

    /// A knight for a bishop is no gain.
    fn minors_evened(mut self) -> Self {
        while self.taken[Role::Knight] * self.taken[Role::Bishop] < 0 {
            self.taken[Role::Knight] -= self.taken[Role::Knight].signum();
            self.taken[Role::Bishop] -= self.taken[Role::Bishop].signum();
        }
        self
    }

    /// The pieces won (`sign` is 1) or lost (-1), and what went for them.
    fn describe(mut self, sign: i32) -> Option<String> {
        // Beside a whole piece, a pawn more is not worth a word.
        if self.taken[Role::Pawn] * sign > 0 && (self.gain() - self.taken[Role::Pawn]) * sign >= 3 {
            self.taken[Role::Pawn] = 0;
        }
        let list = |sign: i32| {
            let name = |role: Role| match self.taken[role] * sign {
                ..=0 => None,
                1 => Some(format!("{} {}", if role == Role::Queen { "the" } else { "a" }, role.name())),
                count => Some(format!("{count} {}s", role.name())),
            };
            Role::ALL.into_iter().rev().filter_map(name).collect::<Vec<_>>().join(" and ")
        };
        let (pieces, price) = (list(sign), list(-sign));
        (self.promotions == 0).then(|| if price.is_empty() { pieces } else { format!("{pieces} for {price}") })
    }
}

/// How the material changes along a line, for the side that begins it.
pub(super) struct Course {
    /// Each number of plies after which no exchange is under way, with the balance there. There is at least one.
    pub(super) settled: Vec<(usize, Trade)>,
}

impl Course {
    pub(super) fn of(start: &Position, moves: &[Move]) -> Self {
        let mut position = start.clone();
        let mut trade = Trade::default();
        let mut settled = Vec::new();
        for (ply, &mv) in moves.iter().enumerate() {
            let was_calm = mv.is_quiet() && !position.is_check();
            trade = trade.after(&position, mv, if ply % 2 == 0 { 1 } else { -1 });
            position.apply(mv);
            if ply > 0 && was_calm && !position.is_check() && moves.get(ply + 1).is_some_and(|next| next.is_quiet()) {
                settled.push((ply + 1, trade));
            }
        }
        // A line may end in the middle of an exchange.
        settled.push((moves.len(), forced(start, moves, 0).unwrap_or(trade)));
        Self { settled }
    }

    fn last_gain(&self) -> i32 {
        self.settled[self.settled.len() - 1].1.gain()
    }

    /// What is forced, as far as the line goes that far too.
    fn bearing_out(&self, forced: Trade) -> Trade {
        let trades = || self.settled.iter().map(|&(_, trade)| trade);
        let gains = || trades().map(Trade::gain);
        let gain = forced.gain().clamp(gains().min().unwrap_or(0), gains().max().unwrap_or(0));
        if trades().any(|trade| trade == forced) {
            forced
        } else {
            trades().find(|trade| trade.gain() == gain).unwrap_or(forced)
        }
    }
}

/// The balance after these moves and `depth` more plies, if both sides play for material alone. None if that takes too long.
fn forced(start: &Position, moves: &[Move], depth: i32) -> Option<Trade> {
    let mut position = start.clone();
    let mut trade = Trade::default();
    let mut sign = 1;
    for &mv in moves {
        trade = trade.after(&position, mv, sign);
        position.apply(mv);
        sign = -sign;
    }
    let mut nodes = 0;
    let (_, trade) = grab(&position, trade, sign, depth, (-2 * MATE, 2 * MATE), &mut nodes);
    (nodes < MOST_NODES).then_some(trade)
}

/// Alpha-beta on material. The score is the mover's, who is the trade's own side if `sign` is 1.
fn grab(
    position: &Position,
    trade: Trade,
    sign: i32,
    depth: i32,
    (mut alpha, beta): (i32, i32),
    nodes: &mut u32,
) -> (i32, Trade) {
    *nodes += 1;
    let stand_pat = (sign * trade.gain(), trade);
    let may_stand = depth <= 0 && !position.is_check();
    if (may_stand && stand_pat.0 >= beta) || depth < -DEEPEST_EXCHANGE || *nodes >= MOST_NODES {
        return stand_pat;
    }
    let mut moves = MoveList::new();
    if may_stand {
        position.generate::<NOISY>(&mut moves)
    } else {
        moves = position.moves()
    }
    if !may_stand && moves.is_empty() && !position.is_check() {
        return stand_pat;
    }
    let mut best = if may_stand { stand_pat } else { (-MATE, trade) };
    // The greatest gain first, and last the moves that lose material.
    let rank = |mv: Move| match position.see_at_least(mv, 0) {
        true => Some((-position.victim(mv).map_or(0, Role::value), mv)),
        false => (!may_stand).then_some((1, mv)),
    };
    let mut moves: ArrayVec<_, MAX_MOVES> = moves.iter().copied().filter_map(rank).collect();
    moves.sort_by_key(|&(rank, _)| rank);
    for &(_, mv) in &moves {
        alpha = alpha.max(best.0);
        if alpha >= beta {
            break;
        }
        let (score, outcome) =
            grab(&position.after(mv), trade.after(position, mv, sign), -sign, depth - 1, (-beta, -alpha), nodes);
        if -score > best.0 || best.0 == -MATE {
            best = (-score, outcome);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(fen: &str, best: &str, played: &str) -> Option<String> {
        let start: Position = fen.parse().unwrap();
        let line = |text: &str| {
            let mut position = start.clone();
            Vec::from_iter(
                text.split(' ').map(|san| position.parse_move(san).inspect(|&mv| position.apply(mv)).unwrap()),
            )
        };
        difference(&start, &line(best), &line(played), &mut BestTrade::default())
            .map(|difference| format!("{difference:?}"))
    }

    #[test]
    fn only_forced_material_counts_and_only_when_the_exchanges_are_over() {
        let fen = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq -";
        for (played, reason) in [
            ("Nxe5 Nxe5 d4 Ng6", Some(r#"Loses("a knight for a pawn")"#)),
            ("Ba6 bxa6 O-O d5 d3 h6 exd5 Qxd5", Some(r#"Loses("a bishop")"#)),
            ("b4 Bxb4 c3 Bc5 a3 a6", Some(r#"Loses("the pawn on b4")"#)),
            ("d4 exd4 Nxd4 Nxd4", None),
            ("d4 exd4 Bc4 Nf6 Nxd4 a6", None),
            ("Bc4 Bc5 a3 a6 h3 h6 Bxf7+ Kxf7 d3 d6", None),
        ] {
            assert_eq!(verdict(fen, "Nc3 Nf6 a3", played).as_deref(), reason, "{played}");
        }
    }

    #[test]
    fn what_both_moves_take_is_not_at_stake() {
        let fen = "6k1/5pp1/5Q1p/8/8/8/1b3PPP/1R4K1 b - -";
        assert_eq!(verdict(fen, "Bxf6 g3 g6", "gxf6 Rxb2 Kg7").as_deref(), Some(r#"Loses("a bishop")"#));
        assert_eq!(verdict(fen, "Bxf6 g3 g6", "Ba3 Qc3 Bf8").as_deref(), Some(r#"Misses("the queen")"#));
    }
}
