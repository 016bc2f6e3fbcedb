//! Naming the tactics of a line, by geometry. The side that moves first is the attacker.

use super::material::{Course, PAWNS};
use crate::rules::chess::{Bitboard, Move, Position, Role, Square, attacks};

/// A combination that takes longer to pay is not named.
const LONGEST_TACTIC: usize = 9;
/// Nor is a tactic that begins later than the third move, where the line is one of many.
const LATEST_START: usize = 4;

/// A kind of tactic. In JSON it has Lichess's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Theme {
    /// A king is mated behind its own pieces.
    BackRankMate,
    /// An undefended piece is taken.
    HangingPiece,
    /// One piece attacks two.
    Fork,
    /// A piece must move, and the one behind it is taken.
    Skewer,
    /// A piece moves out of another's line.
    DiscoveredAttack,
    /// The piece that uncovers a check gives one too.
    DoubleCheck,
    /// A piece has no safe square.
    TrappedPiece,
    /// A piece can neither flee nor defend, since it shields its king.
    Pin,
    /// A piece is taken, and then the one that it defended.
    CapturingDefender,
    /// A pawn queens.
    Promotion,
}

impl Theme {
    /// In plain words.
    pub fn name(self) -> &'static str {
        const NAMES: &str = "back-rank mate,hanging piece,fork,skewer,discovered attack,double check,trapped piece,pin,removing the defender,promotion";
        NAMES.split(',').nth(self as usize).unwrap_or_default()
    }
}

pub(super) struct Tactic {
    pub(super) theme: Theme,
    /// Such as `Nxf6+ forks the king and the queen`.
    pub(super) words: String,
}

/// The moves that make a combination, with the position before each and after the last.
struct Combination<'a> {
    moves: &'a [Move],
    positions: Vec<Position>,
    /// The move before it and what that took, if it was a capture.
    last_capture: Option<(Move, Role)>,
}

/// Looks at the attacker's move with this index.
type Rule = fn(&Combination<'_>, usize) -> Option<String>;

/// The tactics of a line that mates or wins material, the earliest first.
pub(super) fn find(start: &Position, line: &[Move], last_capture: Option<(Move, Role)>, is_mate: bool) -> Vec<Tactic> {
    const RULES: [(Theme, Rule); 10] = [
        (Theme::BackRankMate, back_rank_mate),
        (Theme::HangingPiece, hanging_piece),
        (Theme::Fork, fork),
        (Theme::Skewer, skewer),
        (Theme::DiscoveredAttack, discovered_attack),
        (Theme::DoubleCheck, double_check),
        (Theme::TrappedPiece, trapped_piece),
        (Theme::Pin, pin),
        (Theme::CapturingDefender, capturing_defender),
        (Theme::Promotion, promotion),
    ];
    let given = last_capture.map_or(0, |(_, role)| PAWNS[role]);
    let length = if is_mate { line.len() } else { length_to_gain(start, line, given) };
    let mut positions = vec![start.clone()];
    line[..length].iter().for_each(|&mv| positions.push(positions[positions.len() - 1].after(mv)));
    let combination = Combination { moves: &line[..length], positions, last_capture };
    let first_use = |&(theme, rule): &(Theme, Rule)| {
        let is_in_time = |&ply: &usize| ply <= LATEST_START || matches!(theme, Theme::BackRankMate | Theme::Promotion);
        (0..length)
            .step_by(2)
            .filter(is_in_time)
            .find_map(|ply| Some((ply, Tactic { theme, words: rule(&combination, ply)? })))
    };
    let mut found: Vec<(usize, Tactic)> = RULES.iter().filter_map(first_use).collect();
    found.sort_by_key(|(ply, tactic)| (tactic.theme != Theme::BackRankMate, *ply));
    found.into_iter().map(|(_, tactic)| tactic).collect()
}

/// The plies up to the attacker's capture or promotion that wins material for good, or 0.
fn length_to_gain(start: &Position, line: &[Move], given: i32) -> usize {
    let course = Course::of(start, line);
    let gains = || course.settled.iter().map(|&(plies, trade)| (plies, trade.gain() - given));
    let most = gains().filter(|&(plies, _)| plies <= LONGEST_TACTIC + 3).map(|(_, gain)| gain).max().unwrap_or(0);
    // A pawn on the way to a piece is not the point, and nor is one after it.
    let Some((end, _)) = gains().find(|&(_, gain)| gain >= most.clamp(1, 2)) else { return 0 };
    let takes_piece = |ply: usize| {
        let before = line[..ply].iter().fold(start.clone(), |position, &mv| position.after(mv));
        before.victim(line[ply]).is_some_and(|role| role != Role::Pawn) || line[ply].promotion().is_some()
    };
    let noisy = || (0..end.min(LONGEST_TACTIC)).step_by(2).filter(|&ply| !line[ply].is_quiet());
    noisy().rfind(|&ply| takes_piece(ply)).or(noisy().next_back()).map_or(0, |last| last + 1)
}

impl Combination<'_> {
    fn at(&self, ply: usize) -> (&Position, Move, &Position) {
        (&self.positions[ply], self.moves[ply], &self.positions[ply + 1])
    }

    /// The move as it begins a sentence. A later one has its number.
    fn name(&self, ply: usize) -> String {
        let (before, mv, _) = self.at(ply);
        match ply {
            0 => before.san(mv),
            _ => format!("{}{} {}", before.move_number(), before.side().pick(".", "..."), before.san(mv)),
        }
    }
}

fn role_on(position: &Position, square: Square) -> Role {
    position.piece_at(square).map_or(Role::Pawn, |(_, role)| role)
}

/// A king is worth more than anything.
fn worth(position: &Position, square: Square) -> i32 {
    Some(PAWNS[role_on(position, square)]).filter(|&pawns| pawns > 0).unwrap_or(100)
}

fn the(position: &Position, square: Square) -> String {
    match role_on(position, square) {
        role @ (Role::King | Role::Queen) => format!("the {}", role.name()),
        role => format!("the {} on {square}", role.name()),
    }
}

fn own_side(position: &Position, square: Square) -> Bitboard {
    position.piece_at(square).map_or(Bitboard::EMPTY, |(side, _)| position.by_color(side))
}

fn sight(position: &Position, square: Square) -> Bitboard {
    position
        .piece_at(square)
        .map_or(Bitboard::EMPTY, |(side, role)| attacks::of(role, side, square, position.occupied()))
}

fn foes(position: &Position, square: Square) -> Bitboard {
    position.attackers(square, position.occupied()) & !own_side(position, square)
}

/// A guard behind an attacker counts too.
fn is_undefended(position: &Position, square: Square) -> bool {
    (position.attackers(square, position.occupied() ^ foes(position, square)) & own_side(position, square)).is_empty()
}

/// Whether the piece could be taken at a profit.
fn is_en_prise(position: &Position, square: Square) -> bool {
    foes(position, square)
        .into_iter()
        .any(|foe| is_undefended(position, square) || worth(position, foe) < worth(position, square))
}

fn back_rank_mate(line: &Combination, ply: usize) -> Option<String> {
    let (_, _, end) = line.at(ply);
    let home = Bitboard::rank(end.side(), 0);
    let king = end.king(end.side());
    // With a second attacker on the wall, or the checker beside the king, it is another pattern.
    let is_wall = |square| end.by_color(end.side()).has(square) && (foes(end, square) & !end.checkers()).is_empty();
    let is_walled_in = (attacks::king(king) & !home).into_iter().all(is_wall);
    (end.is_checkmate() && home.has(king) && is_walled_in && (end.checkers() & home & !attacks::king(king)).any())
        .then(|| format!("{} is mate on the back rank", line.name(ply)))
}

fn hanging_piece(line: &Combination, ply: usize) -> Option<String> {
    let (before, mv, _) = line.at(ply);
    let victim = before.victim(mv).filter(|&victim| ply == 0 && victim != Role::Pawn)?;
    let is_trade = line.last_capture.is_some_and(|(last, taken)| last.to() == mv.to() && PAWNS[taken] >= PAWNS[victim]);
    // Otherwise it is only the first step of something else.
    let is_kept =
        line.moves.get(1).is_none_or(|&reply| line.positions[1].victim(reply).is_none_or(|role| role == Role::Pawn));
    (is_undefended(before, mv.to()) && !is_trade && is_kept)
        .then(|| format!("{} takes the undefended {} on {}", line.name(ply), victim.name(), mv.to()))
}

fn fork(line: &Combination, ply: usize) -> Option<String> {
    let (_, mv, after) = line.at(ply);
    let forker = mv.to();
    if ply + 1 == line.moves.len()
        || mv.is_castle()
        || role_on(after, forker) == Role::King
        || is_en_prise(after, forker)
    {
        return None;
    }
    let is_prey = |&target: &Square| {
        worth(after, target) > worth(after, forker)
            || (is_undefended(after, target) && !foes(after, forker).has(target))
    };
    let targets = sight(after, forker) & after.by_color(after.side()) & !after.role(Role::Pawn);
    let mut prey: Vec<Square> = targets.into_iter().filter(is_prey).collect();
    prey.sort_by_key(|&target| -worth(after, target));
    let [first, second, ..] = prey[..] else { return None };
    Some(format!("{} forks {} and {}", line.name(ply), the(after, first), the(after, second)))
}

fn skewer(line: &Combination, ply: usize) -> Option<String> {
    let (&flight, &capture) = line.moves.get(ply + 1).zip(line.moves.get(ply + 2))?;
    let [skewered, fled, end] = [1, 2, 3].map(|later| &line.positions[ply + later]);
    let is_skewer = capture.is_capture()
        && capture.from() == line.moves[ply].to()
        && attacks::between(capture.from(), capture.to()).has(flight.from())
        && flight.to() != capture.to()
        && worth(skewered, flight.from()) > worth(fled, capture.to())
        && is_en_prise(fled, capture.to())
        && !end.is_checkmate();
    is_skewer
        .then(|| format!("{} skewers {} and {}", line.name(ply), the(skewered, flight.from()), the(fled, capture.to())))
}

fn discovered_attack(line: &Combination, ply: usize) -> Option<String> {
    let (_, mv, after) = line.at(ply);
    if after.checkers().count() > 1 {
        return None;
    }
    if let Some(checker) = (after.checkers() & !mv.to().bit()).into_iter().next().filter(|_| !mv.is_castle()) {
        return Some(format!("{} uncovers a check from {}", line.name(ply), the(after, checker)));
    }
    let (&reply, &capture) = line.moves.get(ply + 1).zip(line.moves.get(ply + 2))?;
    let is_uncovered = capture.is_capture()
        && attacks::between(capture.from(), capture.to()).has(mv.from())
        && ![reply.to(), mv.to()].contains(&capture.to())
        && capture.from() != mv.to()
        && !mv.is_castle();
    is_uncovered.then(|| {
        format!(
            "{} uncovers an attack by {} on {}",
            line.name(ply),
            the(after, capture.from()),
            the(after, capture.to())
        )
    })
}

fn double_check(line: &Combination, ply: usize) -> Option<String> {
    (line.at(ply).2.checkers().count() > 1).then(|| format!("{} is a double check", line.name(ply)))
}

fn trapped_piece(line: &Combination, ply: usize) -> Option<String> {
    let (_, _, after) = line.at(ply);
    let (&reply, &capture) = line.moves.get(ply + 1).zip(line.moves.get(ply + 2))?;
    let square = if reply.to() == capture.to() { reply.from() } else { capture.to() };
    let is_escape = |flight: &Move| {
        let is_fair_trade = after.victim(*flight).is_some_and(|victim| PAWNS[victim] >= worth(after, square));
        flight.from() == square && (is_fair_trade || !is_en_prise(&after.after(*flight), flight.to()))
    };
    let is_trapped = capture.is_capture()
        && after.non_pawn_pieces(after.side()).has(square)
        && !after.is_check()
        && !after.pinned().has(square)
        && is_en_prise(after, square)
        && !after.moves().iter().any(is_escape);
    is_trapped.then(|| format!("after {}, {} is trapped", line.name(ply), the(after, square)))
}

fn pin(line: &Combination, ply: usize) -> Option<String> {
    let (before, mv, after) = line.at(ply);
    let king = after.king(after.side());
    let matters = |&pinned: &Square| {
        let ray = attacks::ray_through(king, pinned);
        let cannot_take = (sight(after, pinned) & mv.to().bit() & !ray).any()
            && (worth(after, mv.to()) > worth(after, pinned) || is_undefended(after, mv.to()));
        let pinner = (foes(after, pinned) & ray).into_iter().next();
        let is_lost = pinner.is_some_and(|pinner| worth(after, pinner) < worth(after, pinned))
            || line.moves[ply + 1..]
                .iter()
                .skip(1)
                .step_by(2)
                .any(|later| later.to() == pinned && role_on(after, pinned) != Role::Pawn);
        let is_its_target = sight(after, mv.to()).has(pinned) && !after.is_check();
        cannot_take || (is_lost && is_its_target && ply + 1 < line.moves.len())
    };
    let pinned = after.pinned().into_iter().find(matters)?;
    let is_new = attacks::between(king, mv.to()).has(pinned) && !attacks::between(king, mv.from()).has(pinned);
    Some(match is_new && before.piece_at(pinned).is_some() {
        true => format!("{} pins {} to the king", line.name(ply), the(after, pinned)),
        false => format!("{} works because {} is pinned to the king", line.name(ply), the(after, pinned)),
    })
}

fn capturing_defender(line: &Combination, ply: usize) -> Option<String> {
    let (before, mv, _) = line.at(ply);
    let (&reply, &capture) = line.moves.get(ply + 1).zip(line.moves.get(ply + 2))?;
    let target = capture.to();
    let was_defender = mv.is_capture()
        && ![mv.to(), reply.to()].contains(&target)
        && before.non_pawn_pieces(!before.side()).has(target)
        && (before.by_color(!before.side()).has(mv.to()) && sight(before, mv.to()).has(target))
        && is_undefended(&line.positions[ply + 2], target);
    was_defender.then(|| format!("{} removes the defender of {}", line.name(ply), the(before, target)))
}

fn promotion(line: &Combination, ply: usize) -> Option<String> {
    line.moves[ply].promotion().map(|role| format!("{} makes a {}", line.name(ply), role.name()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tactic_is_named_with_its_squares() {
        for (fen, line, words) in [
            ("6k1/5ppp/8/8/8/8/8/R3K3 w", "Ra8#", "Ra8# is mate on the back rank"),
            ("6k1/7p/b7/8/8/8/8/R3K3 w", "Rxa6 h5 Kd2", "Rxa6 takes the undefended bishop on a6"),
            ("q3k3/7p/8/3N4/8/8/7P/4K3 w", "Nc7+ Kd7 Nxa8 h5 h4", "Nc7+ forks the king and the queen"),
            ("8/8/8/3k3r/8/8/8/R3K3 w", "Ra5+ Kd4 Rxh5 Ke4 Kd2", "Ra5+ skewers the king and the rook on h5"),
            (
                "3q2k1/8/8/8/8/3B4/8/3RK3 w",
                "Bh7+ Kxh7 Rxd8 Kg7 Kd2",
                "Bh7+ uncovers an attack by the rook on d1 on the queen",
            ),
            ("n5k1/8/1p6/8/8/8/7B/4KB2 w", "Bg2 Kf7 Bxa8 b5 Kd2", "after Bg2, the knight on a8 is trapped"),
            ("4k3/8/4q3/8/8/8/3K4/R7 w", "Re1 Kd7 Rxe6 Kxe6 Kd3 Kd5", "Re1 pins the queen to the king"),
            (
                "6k1/6p1/5n2/3n2B1/8/8/8/3RK3 w",
                "Bxf6 gxf6 Rxd5 Kf7 Kd2",
                "Bxf6 removes the defender of the knight on d5",
            ),
            ("3qkb2/5p2/8/8/4N3/8/8/4RK2 w", "Nf6#", "Nf6# is a double check"),
            ("8/P7/7k/8/8/8/8/4K3 w", "a8=Q Kg5 Kd2", "a8=Q makes a queen"),
            ("q3k3/7p/8/3N4/8/8/7P/4K3 w", "Nc7+ Kd7 h3 h5 h4", ""),
        ] {
            let start: Position = format!("{fen} - -").parse().unwrap();
            let mut end = start.clone();
            let moves =
                Vec::from_iter(line.split(' ').map(|san| end.parse_move(san).inspect(|&mv| end.apply(mv)).unwrap()));
            let found: Vec<String> =
                find(&start, &moves, None, end.is_checkmate()).into_iter().map(|tactic| tactic.words).collect();
            assert_eq!(found.join("; "), words);
        }
    }
}
