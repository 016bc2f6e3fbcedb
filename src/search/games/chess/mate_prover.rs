//! A prover of forced mates. It has no evaluation and never passes, so no sacrifice or zugzwang can hide one from it.
//!
//! Two hunts take turns. The thorough one tries every move, for a mate in 1, then 2, and so on: it finds the shortest.
//! The narrow one tries only moves that leave few replies, but at full length: it finds long forcing mates early.

use crate::eval::score::{self, Bound};
use crate::random::scramble;
use crate::rules::chess::{FIFTY_MOVES, Game, MAX_MOVES, Move, Position};
use crate::search::task::{Report, ScoredLine};
use crate::search::threads::{SearchThread, Stopped};
use arrayvec::ArrayVec;
use std::ops::ControlFlow;

const MEMORY_SLOTS: usize = 1 << 19;
const LONGEST_MATE: u32 = 100;
/// A width that leaves no move out.
const EVERY_MOVE: u8 = u8::MAX;
const REPORTING_INTERVAL: u64 = 512;
/// The nodes for shortening a mate that is already short enough.
const SHORTENING_NODES: u64 = 20_000_000;
/// The prover gets twice the nodes of the ordinary search up to about this many, and then a quarter. What it has not
/// found by then, the search is more likely to.
const HEAD_START: u64 = 700_000;
/// Once there is proved to be no mate, the search goes on to this depth for a move to play.
const FALLBACK_DEPTH: i32 = 12;

/// Takes the nodes searched since the last call, and may end the hunt.
type Meter<'a> = &'a mut dyn FnMut(u64) -> Result<(), Stopped>;

/// What is known of a position with the attacker to move.
#[derive(Clone, Copy, Default)]
struct Fact {
    key: u64,
    /// The first move of a mate, and its length.
    mate: Option<(Move, u8)>,
    /// There is no mate of this length within this width.
    refuted: (u8, u8),
}

pub(super) struct MateProver {
    /// The longest mate still of interest.
    target: u8,
    has_mate: bool,
    /// There is no mate of this length or less.
    cleared: u8,
    /// The length and the most replies of the narrow hunt's next attempt.
    narrow: (u8, u8),
    facts: Vec<Fact>,
    /// By length: the replies that last refuted an attack.
    refutations: [[Option<Move>; 2]; LONGEST_MATE as usize + 1],
    /// The positions that would now stand for the third time.
    drawn_keys: Vec<u64>,
    nodes: u64,
}

impl MateProver {
    pub(super) fn new(game: &Game, moves: u32) -> Self {
        let keys = Vec::from_iter(game.earlier_keys().chain([game.position().key()]));
        let mut drawn_keys: Vec<u64> =
            (0..keys.len()).filter(|&at| keys[..at].contains(&keys[at])).map(|at| keys[at]).collect();
        drawn_keys.sort_unstable();
        drawn_keys.dedup();
        Self {
            target: moves.min(LONGEST_MATE) as u8,
            has_mate: false,
            cleared: 0,
            narrow: (1, 1),
            facts: vec![Fact::default(); MEMORY_SLOTS],
            refutations: [[None; 2]; LONGEST_MATE as usize + 1],
            drawn_keys,
            nodes: 0,
        }
    }

    /// Works between two iterations of the search, and ends that once there is nothing more to find.
    pub(super) fn take_turn(
        &mut self,
        root: &Position,
        thread: &mut SearchThread<Move>,
        report: &mut Report<Move>,
    ) -> ControlFlow<()> {
        if let Some(moves) = score::moves_to_mate(report.score()).filter(|&moves| moves > 0) {
            self.note_mate(moves as u32);
        }
        let searched = thread.nodes.saturating_sub(self.nodes);
        let turn = (2 * searched).min(HEAD_START + searched / 4).saturating_sub(self.nodes);
        let mut allowance = if self.has_mate { SHORTENING_NODES } else { turn };
        let root_moves = &thread.shared.root_moves;
        while let Some((length, moves)) = self.work(root, root_moves, allowance, &mut |nodes| {
            thread.nodes += nodes;
            thread.check_limits_now()
        }) {
            let score = score::mate_in(2 * length as usize - 1);
            report.lines = vec![ScoredLine { score, bound: Bound::Exact, moves }];
            allowance = SHORTENING_NODES;
        }
        if self.has_mate {
            return ControlFlow::Break(());
        }
        let mated_in = score::moves_to_mate(report.score()).filter(|&moves| moves <= 0).map(i32::unsigned_abs);
        if mated_in.is_none() && !(self.is_finished() && report.depth >= FALLBACK_DEPTH) {
            return ControlFlow::Continue(());
        }
        thread.announce_no_mate(self.target.into());
        if let Some(most) = mated_in.filter(|_| !thread.shared.omits_moves) {
            let meter = &mut |nodes| {
                thread.nodes += nodes;
                thread.check_limits_now()
            };
            let hunt = Hunt { last_node: self.nodes + SHORTENING_NODES, width: EVERY_MOVE, prover: self, meter };
            hunt.longest_defence(root, most.min(LONGEST_MATE) as u8)
                .into_iter()
                .for_each(|line| report.lines = vec![line]);
        }
        ControlFlow::Break(())
    }

    /// After a mate that is short enough, only shorter ones are of interest.
    fn note_mate(&mut self, length: u32) {
        if length <= u32::from(self.target) {
            self.target = length as u8 - 1;
            self.has_mate = true;
        }
    }

    fn is_finished(&self) -> bool {
        self.cleared >= self.target
    }

    /// Hunts for about `allowance` nodes. Returns the length and line of a mate that is shorter than any before.
    fn work(&mut self, root: &Position, moves: &[Move], allowance: u64, meter: Meter) -> Option<(u8, Vec<Move>)> {
        let narrow_share = allowance / if self.has_mate { 8 } else { 2 };
        for (is_thorough, share) in [(false, narrow_share), (true, allowance - narrow_share)] {
            let mut hunt = Hunt { last_node: self.nodes + share, width: EVERY_MOVE, prover: self, meter };
            if let Ok(Some((first, length))) = hunt.run(root, moves, is_thorough) {
                let line = hunt.line(root, first, length);
                self.note_mate(length.into());
                return Some((length, line));
            }
        }
        None
    }
}

struct Hunt<'a> {
    prover: &'a mut MateProver,
    meter: Meter<'a>,
    last_node: u64,
    /// The most replies that an attacking move may leave.
    width: u8,
}

impl Hunt<'_> {
    fn run(&mut self, root: &Position, moves: &[Move], is_thorough: bool) -> Result<Option<(Move, u8)>, Stopped> {
        while !self.prover.is_finished() {
            let (length, width) = if is_thorough { (self.prover.cleared + 1, EVERY_MOVE) } else { self.prover.narrow };
            self.width = width;
            if let Some(mate) = self.try_moves(root, moves, length.min(self.prover.target))? {
                return Ok(Some(mate));
            }
            match (is_thorough, length < self.prover.target) {
                (true, _) => self.prover.cleared = length,
                (false, true) => self.prover.narrow = (length + 1, width),
                (false, false) if width < EVERY_MOVE / 2 => {
                    self.prover.narrow = (self.prover.cleared + 1, width + width.div_ceil(2))
                }
                (false, false) => break,
            }
        }
        Ok(None)
    }

    /// For a mover whom the search has found mated in `most` moves, though it may have missed a quicker way.
    fn longest_defence(mut self, root: &Position, most: u8) -> Option<ScoredLine<Move>> {
        let length = (1..=most).find_map(|length| self.defend(root, length).transpose())?.ok()?;
        let mut is_longest = |&mv: &Move| length == 1 || matches!(self.attack(&root.after(mv), length - 1), Ok(None));
        let defence = root.moves().into_iter().find(&mut is_longest)?;
        let (first, _) = self.attack(&root.after(defence), length).ok()??;
        let moves = [vec![defence], self.line(&root.after(defence), first, length)].concat();
        Some(ScoredLine { score: score::mated_in(2 * usize::from(length)), bound: Bound::Exact, moves })
    }

    fn visit(&mut self, position: &Position, mv: Move) -> Result<Position, Stopped> {
        self.prover.nodes += 1;
        if self.prover.nodes.is_multiple_of(REPORTING_INTERVAL) {
            crate::host::yield_now();
            (self.meter)(REPORTING_INTERVAL)?;
            if self.prover.nodes > self.last_node {
                return Err(Stopped);
            }
        }
        Ok(position.after(mv))
    }

    fn is_drawn(&self, position: &Position) -> bool {
        position.halfmove_clock() >= FIFTY_MOVES || self.prover.drawn_keys.contains(&position.key())
    }

    fn fact(&self, position: &Position) -> Fact {
        let clock = position.halfmove_clock();
        let is_clock_near = clock + 2 * u16::from(self.prover.target) >= FIFTY_MOVES;
        let key = position.key() ^ if is_clock_near { scramble(u64::from(clock) + 1) } else { 0 };
        let known = self.prover.facts[key as usize % MEMORY_SLOTS];
        if known.key == key { known } else { Fact { key, ..Fact::default() } }
    }

    /// A mate by the mover in at most `length` moves.
    fn attack(&mut self, position: &Position, length: u8) -> Result<Option<(Move, u8)>, Stopped> {
        if self.is_drawn(position) {
            return Ok(None);
        }
        let mut fact = self.fact(position);
        if fact.mate.is_some_and(|(_, known)| known <= length) {
            return Ok(fact.mate);
        }
        if fact.refuted.0 >= length && fact.refuted.1 >= self.width {
            return Ok(None);
        }
        let mate = self.try_moves(position, &position.moves(), length)?;
        match mate {
            Some(_) => fact.mate = mate,
            None => fact.refuted = (length, if length == 1 { EVERY_MOVE } else { self.width }),
        }
        self.prover.facts[fact.key as usize % MEMORY_SLOTS] = fact;
        Ok(mate)
    }

    /// Tries the moves that leave the fewest replies first.
    fn try_moves(&mut self, position: &Position, moves: &[Move], length: u8) -> Result<Option<(Move, u8)>, Stopped> {
        let mut attempts: ArrayVec<(u16, Move), MAX_MOVES> = ArrayVec::new();
        for &mv in moves.iter().filter(|&&mv| length > 1 || position.may_give_check(mv)) {
            let child = self.visit(position, mv)?;
            match child.count_moves() {
                0 if child.is_check() => return Ok(Some((mv, 1))),
                replies if length == 1 || replies == 0 || self.is_drawn(&child) => {}
                replies if replies > self.width.into() && self.width != EVERY_MOVE => {}
                replies => attempts.push((replies as u16, mv)),
            }
        }
        attempts.sort_by_key(|&(replies, _)| replies);
        for (_, mv) in attempts {
            if let Some(longest) = self.defend(&position.after(mv), length - 1)? {
                return Ok(Some((mv, longest + 1)));
            }
        }
        Ok(None)
    }

    /// The longest mate that the replies allow, if all allow one of at most `length` moves.
    fn defend(&mut self, position: &Position, length: u8) -> Result<Option<u8>, Stopped> {
        let mut replies = position.moves();
        let recent = self.prover.refutations[usize::from(length)];
        replies.sort_by_key(|&mv| {
            let promise =
                400 * i32::from(position.gives_direct_check(mv)) + position.victim(mv).map_or(0, |role| role.value());
            (recent[0] != Some(mv), recent[1] != Some(mv), -promise)
        });
        let mut longest = 0;
        for reply in replies {
            let child = self.visit(position, reply)?;
            let Some((_, mate)) = self.attack(&child, length)? else {
                if recent[0] != Some(reply) {
                    self.prover.refutations[usize::from(length)] = [Some(reply), recent[0]];
                }
                return Ok(None);
            };
            longest = longest.max(mate);
        }
        Ok(Some(longest))
    }

    /// The proved mate against its most stubborn defence. Forgotten parts are proved again.
    fn line(self, root: &Position, first: Move, mut length: u8) -> Vec<Move> {
        let mut hunt = Hunt {
            meter: &mut |_| Ok(()),
            last_node: self.prover.nodes + 1_000_000,
            prover: self.prover,
            width: self.width,
        };
        let mut position = root.after(first);
        let mut line = vec![first];
        while length > 1 {
            let answer = |reply: Move| Some((reply, hunt.attack(&position.after(reply), length - 1).ok()??));
            let stubbornest = position.moves().into_iter().filter_map(answer).max_by_key(|&(_, (_, rest))| rest);
            let Some((reply, (mv, rest))) = stubbornest else { break };
            line.extend([reply, mv]);
            position = position.after(reply).after(mv);
            length = rest;
        }
        line
    }
}
