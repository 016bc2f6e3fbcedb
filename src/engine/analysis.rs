//! The results of a search, in the units that people know.

use crate::eval::WdlModel;
use crate::eval::score::{self, Bound, Score};
use crate::rules::AnyMove;
use crate::rules::chess::Move;
use crate::search::Statistics;
use std::fmt;

/// What a tablebase win is shown as, less its distance in plies.
const TABLEBASE_CENTIPAWNS: i32 = 20_000;
const LARGEST_CENTIPAWNS: i32 = 15_000;

/// How good a position is for the mover. It displays as `+0.25` or `#3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluation {
    /// In chess, 100 is an even chance of winning, and a tablebase win is 20,000 less its distance in plies.
    Centipawns(i32),
    /// The moves to a forced mate: positive if the mover gives it, and 0 if the mover is mated already.
    Mate(i32),
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Centipawns(centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
            Self::Mate(moves) => format!("#{moves}"),
        })
    }
}

/// A line of play that a search expects.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line<M = Move> {
    /// Its moves. There are none only if there is no legal move.
    pub moves: Vec<M>,
    /// Its worth to the mover.
    pub evaluation: Evaluation,
    /// The mover's wins, draws and losses in a thousand games. Chess always has them.
    pub wdl: Option<[u16; 3]>,
    /// Whether the truth may be better than the evaluation.
    pub is_lower_bound: bool,
    /// Whether the truth may be worse than the evaluation.
    pub is_upper_bound: bool,
}

/// What a search has found.
#[derive(Clone, Debug)]
pub struct Analysis<M = Move> {
    pub(super) lines: Vec<Line<M>>,
    pub(super) depth: u32,
    pub(super) selective_depth: u32,
    pub(super) statistics: Statistics,
}

impl<M: Copy> Analysis<M> {
    /// The move to play, unless there is no legal one.
    pub fn best_move(&self) -> Option<M> {
        self.line().first().copied()
    }

    /// The expected play, beginning with the best move.
    pub fn line(&self) -> &[M] {
        &self.lines[0].moves
    }

    /// The best lines, best first. There is at least one.
    pub fn lines(&self) -> &[Line<M>] {
        &self.lines
    }

    /// The worth of the best line.
    pub fn evaluation(&self) -> Evaluation {
        self.lines[0].evaluation
    }

    /// The mover's advantage, where 100 is an even chance of winning. None if a mate was found.
    pub fn centipawns(&self) -> Option<i32> {
        if let Evaluation::Centipawns(centipawns) = self.evaluation() { Some(centipawns) } else { None }
    }

    /// The number of moves to a forced mate: positive if the mover gives it.
    pub fn mate(&self) -> Option<i32> {
        if let Evaluation::Mate(moves) = self.evaluation() { Some(moves) } else { None }
    }

    /// The depth of the iteration, in plies.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// How far the longest main line went, in plies.
    pub fn selective_depth(&self) -> u32 {
        self.selective_depth
    }

    /// How many positions were searched.
    pub fn nodes(&self) -> u64 {
        self.statistics.nodes
    }

    /// The work that was done.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }
}

impl<M: Into<AnyMove>> Analysis<M> {
    pub(super) fn widened(self) -> Analysis<AnyMove> {
        let Self { lines, depth, selective_depth, statistics } = self;
        let widened = |Line { moves, evaluation, wdl, is_lower_bound, is_upper_bound }: Line<M>| Line {
            moves: moves.into_iter().map(M::into).collect(),
            evaluation,
            wdl,
            is_lower_bound,
            is_upper_bound,
        };
        Analysis { lines: lines.into_iter().map(widened).collect(), depth, selective_depth, statistics }
    }
}

/// News from a running search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Progress<M = Move> {
    /// An iteration has ended and another follows. After three seconds, also a fail high or low.
    Lines(Analysis<M>),
    /// After three seconds: the search turns to another move.
    CurrentMove {
        /// The depth of the iteration.
        depth: u32,
        /// The move.
        mv: M,
        /// Its place in the order, from 1.
        number: usize,
    },
    /// After three seconds, once a second.
    Heartbeat(Statistics),
    /// A search for a mate has proved that there is none in so many moves.
    NoMate(u32),
}

impl<M: Into<AnyMove>> Progress<M> {
    pub(super) fn widened(self) -> Progress<AnyMove> {
        match self {
            Self::Lines(analysis) => Progress::Lines(analysis.widened()),
            Self::CurrentMove { depth, mv, number } => Progress::CurrentMove { depth, mv: mv.into(), number },
            Self::Heartbeat(statistics) => Progress::Heartbeat(statistics),
            Self::NoMate(moves) => Progress::NoMate(moves),
        }
    }
}

/// Turns a search's scores into evaluations.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    /// With the material on the board. None where scores are centipawns already.
    model: Option<(WdlModel, f32)>,
    /// Where the result is known: the score of a draw.
    pub(super) certain_draw: Option<Score>,
}

impl Scale {
    pub(super) fn new(model: Option<(WdlModel, f32)>) -> Self {
        Self { model, certain_draw: None }
    }

    pub(super) fn at_start(self) -> Self {
        Self::new(self.model.map(|(model, _)| (model, 1.0)))
    }

    pub(super) fn score(self, centipawns: i32) -> Score {
        self.model.map_or(centipawns, |(model, material)| model.score(centipawns, material))
    }

    pub(super) fn evaluation(self, score: Score) -> Evaluation {
        match (score::moves_to_mate(score), self.model) {
            (Some(moves), _) => Evaluation::Mate(moves),
            (None, _) if score::is_decisive(score) => {
                Evaluation::Centipawns(score - score.signum() * (score::TABLEBASE_WIN - TABLEBASE_CENTIPAWNS))
            }
            (None, None) => Evaluation::Centipawns(score),
            (None, Some((model, material))) => {
                Evaluation::Centipawns(model.centipawns(score, material).clamp(-LARGEST_CENTIPAWNS, LARGEST_CENTIPAWNS))
            }
        }
    }

    pub(super) fn line<M>(self, score: Score, bound: Bound, moves: Vec<M>) -> Line<M> {
        Line {
            evaluation: self.evaluation(score),
            wdl: self.wdl(score),
            is_lower_bound: bound == Bound::Lower,
            is_upper_bound: bound == Bound::Upper,
            moves,
        }
    }

    fn wdl(self, score: Score) -> Option<[u16; 3]> {
        let is_known_draw = self.certain_draw.is_some_and(|draw| score == draw || score == score::DRAW);
        self.model.map(|(model, material)| if is_known_draw { [0, 1000, 0] } else { model.per_mille(score, material) })
    }
}
