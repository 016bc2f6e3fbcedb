//! A game's review, as every output shows it. The JSON is these types.

use super::accuracy::{self, Phase};
use super::examiner::Finding;
use super::judgement::{Mark, bounded_centipawns, winning_chances};
use super::reviewer::Subject;
use super::{clocks, reason};
use crate::engine::{Evaluation, Line};
use crate::record::{Ply, Record, Variation};
use crate::rules::chess::{Color, Game, Move};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub(crate) struct Report {
    /// Its place in the file, from 1.
    pub(super) number: u64,
    tags: BTreeMap<String, String>,
    fen: String,
    pub(super) result: &'static str,
    /// The side of the player who was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<&'static str>,
    pub(super) white: Side,
    pub(super) black: Side,
    pub(super) moves: Vec<Verdict>,
    #[serde(skip)]
    pub(super) player_side: Option<Color>,
    #[serde(skip)]
    pub(super) record: Record,
}

#[derive(Serialize)]
pub(super) struct Side {
    pub(super) name: String,
    /// None without a move.
    pub(super) accuracy: Option<f64>,
    /// In centipawns.
    pub(super) average_loss: Option<i32>,
    pub(super) inaccuracies: usize,
    pub(super) mistakes: usize,
    pub(super) blunders: usize,
    pub(super) accuracy_by_phase: BTreeMap<Phase, f64>,
}

/// One ply. A null move has no lines.
#[derive(Serialize)]
pub(super) struct Verdict {
    move_number: u32,
    color: &'static str,
    san: String,
    phase: Phase,
    pub(super) mark: Option<Mark>,
    pub(super) reason: Option<String>,
    accuracy: Option<f64>,
    loss: Option<i32>,
    depth: Option<u32>,
    pub(super) played: Option<Continuation>,
    pub(super) best: Option<Continuation>,
    seconds: Option<f64>,
    comment: String,
    /// Each legal move in coordinates and in SAN, and whether it is good. Only the page has them.
    #[serde(skip)]
    pub(super) tries: Vec<(String, String, bool)>,
}

#[derive(Serialize)]
pub(super) struct Continuation {
    /// For White, after the first move.
    pub(super) score: Score,
    /// White's, from 0 to 100.
    chances: f64,
    san: Vec<String>,
    uci: Vec<String>,
    #[serde(skip)]
    pub(super) variation: Variation,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Score {
    Cp(i32),
    /// Zero if the move gives mate.
    Mate(i32),
}

impl std::fmt::Display for Score {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Cp(lead) => write!(f, "{:.2}", f64::from(lead) / 100.0),
            Self::Mate(moves) => write!(f, "#{moves}"),
        }
    }
}

pub(super) fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

fn color_name(side: Color) -> &'static str {
    side.pick("white", "black")
}

impl Continuation {
    fn new(game: &Game, line: &Line) -> Self {
        let side = game.position().side();
        let variation = Variation::of(game, line.moves.iter().copied());
        let score = match line.evaluation {
            Evaluation::Centipawns(lead) => Score::Cp(lead * side.pick(1, -1)),
            Evaluation::Mate(moves) => Score::Mate((moves - i32::from(moves > 0)) * side.pick(1, -1)),
        };
        let chances = winning_chances(line.evaluation);
        Self {
            score,
            chances: tenths(side.pick(chances, 100.0 - chances)),
            san: variation.plies.iter().map(|ply| ply.text.clone()).collect(),
            uci: line.moves.iter().map(Move::to_string).collect(),
            variation,
        }
    }
}

impl Verdict {
    fn new(game: &Game, ply: &Ply, finding: Option<&Finding>, phase: Phase, seconds: Option<f64>) -> Self {
        let mark = finding.and_then(Finding::mark);
        let position = game.position();
        let evaluations = finding.map(|finding| [finding.best.evaluation, finding.played.evaluation]);
        let tries = finding.iter().flat_map(|finding| &finding.tries);
        Self {
            move_number: ply.move_number,
            color: color_name(ply.side),
            san: ply.text.clone(),
            phase,
            mark,
            reason: mark.and(finding).and_then(|finding| reason::reason(game, finding)),
            accuracy: evaluations
                .map(|pair| pair.map(winning_chances))
                .map(|[best, played]| tenths(accuracy::of_move(best - played))),
            loss: evaluations.map(|pair| pair.map(bounded_centipawns)).map(|[best, played]| best - played),
            depth: finding.map(|finding| finding.depth),
            played: finding.map(|finding| Continuation::new(game, &finding.played)),
            best: finding.map(|finding| Continuation::new(game, &finding.best)),
            seconds: seconds.map(tenths),
            comment: ply.comments.join(" "),
            tries: tries.map(|&(mv, is_good)| (mv.to_string(), position.san(mv), is_good)).collect(),
        }
    }
}

impl Side {
    fn new(record: &Record, side: Color, verdicts: &[Verdict], weights: &[f64]) -> Self {
        let own = || verdicts.iter().zip(weights).filter(|(verdict, _)| verdict.color == color_name(side));
        let accuracy_in = |phases: &[Phase]| {
            let moves = own().filter(|(verdict, _)| phases.contains(&verdict.phase));
            let moves: Vec<_> = moves.filter_map(|(verdict, &weight)| Some((verdict.accuracy?, weight))).collect();
            accuracy::of_moves(&moves).map(tenths)
        };
        let losses: Vec<i32> = own().filter_map(|(verdict, _)| verdict.loss).collect();
        let [inaccuracies, mistakes, blunders] =
            Mark::ALL.map(|mark| own().filter(|(verdict, _)| verdict.mark == Some(mark)).count());
        Self {
            name: record.player(side).into(),
            accuracy: accuracy_in(&Phase::ALL),
            average_loss: (losses.iter().sum::<i32>() + losses.len() as i32 / 2).checked_div(losses.len() as i32),
            inaccuracies,
            mistakes,
            blunders,
            accuracy_by_phase: Phase::ALL
                .into_iter()
                .filter_map(|phase| Some((phase, accuracy_in(&[phase])?)))
                .collect(),
        }
    }
}

impl Report {
    /// Takes a finding for each ply but the null moves.
    pub(super) fn new(subject: Subject, findings: impl IntoIterator<Item = Option<Finding>>) -> Self {
        let mut game = subject.start.clone();
        let mut phase = Phase::Opening;
        let mut moves = Vec::new();
        let plies = subject.record.main_line.plies.iter().zip(clocks::seconds_spent(&subject.record));
        for (index, ((ply, seconds), finding)) in plies.zip(findings).enumerate() {
            phase = phase.max(Phase::of(game.position()));
            moves.push(Verdict::new(&game, ply, finding.as_ref(), phase, seconds));
            subject.advance(&mut game, index);
        }
        let mut chances = vec![moves.first().and_then(|first| first.best.as_ref()).map_or(50.0, |best| best.chances)];
        for verdict in &moves {
            chances.push(verdict.played.as_ref().map_or(chances[chances.len() - 1], |played| played.chances));
        }
        let weights = accuracy::weights(&chances);
        let Subject { number, record, start, player, .. } = subject;
        let [white, black] = Color::BOTH.map(|side| Side::new(&record, side, &moves, &weights));
        Self {
            number,
            tags: record.tags().map(|(name, value)| (name.into(), value.into())).collect(),
            fen: start.position().to_string(),
            result: record.result(),
            player: player.map(color_name),
            white,
            black,
            moves,
            player_side: player,
            record,
        }
    }

    pub(super) fn side(&self, side: Color) -> &Side {
        side.pick(&self.white, &self.black)
    }
}
