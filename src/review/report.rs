//! A game's review, as every output shows it. The JSON is these types.

use super::accuracy::{self, Phase};
use super::examiner::Finding;
use super::judgement::{Mark, bounded_centipawns, winning_chances};
use super::reasons::{BestTrade, Reason, Theme};
use super::subject::Subject;
use super::{clocks, notes};
use crate::engine::{Evaluation, Line};
use crate::oracle::opening_name;
use crate::record::{Record, Variation, write_line};
use crate::rules::chess::Color;
use crate::rules::{AnyGame, AnyMove, Spelling};
use serde::Serialize;
use std::collections::BTreeMap;

/// How much of a refutation is spelled out.
const REFUTATION_PLIES: usize = 5;

/// The review of one game. It displays as a summary for a terminal.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Its place among the games, from 1.
    pub number: u64,
    tags: BTreeMap<String, String>,
    variant: &'static str,
    fen: String,
    result: &'static str,
    /// In chess, the name of its opening.
    pub opening: Option<&'static str>,
    /// The side of the player who was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<&'static str>,
    /// White's figures.
    pub white: Side,
    /// Black's figures.
    pub black: Side,
    /// One for each ply of the main line.
    pub moves: Vec<Verdict>,
    #[serde(skip)]
    pub(super) players: Vec<Color>,
    #[serde(skip)]
    pub(super) record: Record,
}

/// How one side played.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Side {
    /// The player's.
    pub name: String,
    /// From 0 to 100. None without a move.
    pub accuracy: Option<f64>,
    /// In centipawns.
    pub average_loss: Option<i32>,
    /// How many moves got `?!`.
    pub inaccuracies: usize,
    /// How many got `?`.
    pub mistakes: usize,
    /// How many got `??`.
    pub blunders: usize,
    /// For each phase in which it moved.
    pub accuracy_by_phase: BTreeMap<Phase, f64>,
}

/// What is said of one ply. A null move has no lines.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Verdict {
    move_number: u32,
    color: &'static str,
    /// The move, in SAN if the game has such a thing.
    pub san: String,
    /// When it was played.
    pub phase: Phase,
    /// None for a good move.
    pub mark: Option<Mark>,
    /// Why it has its mark, in words that follow the move.
    pub reason: Option<String>,
    /// The first moves that punish a mistake or a blunder, with their numbers.
    pub refutation: Option<String>,
    /// The tactics that a marked move allows.
    pub themes: Vec<Theme>,
    /// Those that the best move had in its place.
    pub missed_themes: Vec<Theme>,
    /// From 0 to 100.
    pub accuracy: Option<f64>,
    /// In centipawns.
    pub loss: Option<i32>,
    depth: Option<u32>,
    /// The move, and the best play after it.
    pub played: Option<Continuation>,
    /// The best move, and the best play after that.
    pub best: Option<Continuation>,
    /// The time that it took.
    pub seconds: Option<f64>,
    /// The seconds that its player then had.
    pub clock: Option<f64>,
    comment: String,
    #[serde(skip)]
    pub(super) side: Color,
    #[serde(skip)]
    pub(super) is_puzzle: bool,
    /// A verdict on each legal move, for a reader who tries again.
    #[serde(skip)]
    pub(super) tries: Vec<Verdict>,
}

/// A line of play and its worth.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Continuation {
    /// For White, after the first move.
    pub score: Score,
    /// White's, from 0 to 100.
    pub chances: f64,
    /// Its moves in SAN.
    pub san: Vec<String>,
    uci: Vec<String>,
    /// Its moves.
    #[serde(skip)]
    pub moves: Vec<AnyMove>,
}

/// White's score. It displays as `[%eval]` has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    /// Centipawns, which in chess are on Lichess's scale.
    Cp(i32),
    /// Moves to mate. Zero if the move gives mate.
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
    fn new(game: &AnyGame, line: &Line<AnyMove>) -> Self {
        let side = game.side();
        let score = match line.evaluation {
            Evaluation::Centipawns(lead) => Score::Cp(lead * side.pick(1, -1)),
            Evaluation::Mate(moves) => Score::Mate((moves - i32::from(moves > 0)) * side.pick(1, -1)),
        };
        let chances = winning_chances(line.evaluation);
        let variation = Variation::new(game, line.moves.iter().copied()).unwrap_or_default();
        Self {
            score,
            chances: tenths(side.pick(chances, 100.0 - chances)),
            san: variation.walk(game).zip(&line.moves).map(|((before, _), &mv)| before.san(mv)).collect(),
            uci: line.moves.iter().map(|&mv| game.coordinates(mv, Spelling::USUAL)).collect(),
            moves: line.moves.clone(),
        }
    }
}

impl Verdict {
    /// What depends on the rest of the game is filled in by its report.
    pub(super) fn new(game: &AnyGame, finding: Option<&Finding>, best_trade: &mut BestTrade) -> Self {
        let mark = finding.and_then(Finding::mark);
        let evaluations = finding.map(|finding| [finding.best.evaluation, finding.played.evaluation]);
        let reason = mark.and(finding).map(|finding| Reason::of(game, finding, best_trade));
        let (reason, themes) = reason.map(|reason| (reason.words, (reason.allowed, reason.missed))).unzip();
        let (themes, missed_themes) = themes.unwrap_or_default();
        Self {
            move_number: game.move_number(),
            color: color_name(game.side()),
            san: finding.map_or("--".into(), |finding| game.san(finding.played.moves[0])),
            phase: Phase::of(game),
            mark,
            reason,
            refutation: finding
                .filter(|_| mark >= Some(Mark::Mistake))
                .and_then(|finding| refutation(game, &finding.played.moves)),
            themes,
            missed_themes,
            accuracy: evaluations
                .map(|pair| pair.map(winning_chances))
                .map(|[best, played]| tenths(accuracy::of_move(best - played))),
            loss: evaluations.map(|pair| pair.map(bounded_centipawns)).map(|[best, played]| best - played),
            depth: finding.map(|finding| finding.depth),
            played: finding.map(|finding| Continuation::new(game, &finding.played)),
            best: finding.map(|finding| Continuation::new(game, &finding.best)),
            seconds: None,
            clock: None,
            comment: String::new(),
            side: game.side(),
            is_puzzle: false,
            tries: Vec::new(),
        }
    }

    /// Of the two moves that the review has looked at closely, its own opinion stands.
    pub(super) fn add_tries(&mut self, game: &AnyGame, mistake: &Finding, all: &[Finding], best_trade: &mut BestTrade) {
        let solution = Finding { best: mistake.best.clone(), played: mistake.best.clone(), ..*mistake };
        let known = [mistake, &solution];
        let closest =
            |finding: &Finding| known.into_iter().find(|known| known.played.moves[0] == finding.played.moves[0]);
        self.tries =
            all.iter().map(|finding| Self::new(game, closest(finding).or(Some(finding)), best_trade)).collect();
        // Their order must give nothing away.
        self.tries.sort_by(|one, other| one.san.cmp(&other.san));
    }

    /// The move with its number and its sign, as in `12... Qe7?`.
    pub(super) fn label(&self) -> String {
        format!("{}{} {}{}", self.move_number, self.side.pick(".", "..."), self.san, self.mark.map_or("", Mark::sign))
    }

    /// The reason and the refutation, for a comment.
    pub(super) fn remark(&self) -> String {
        let reason = self.reason.as_deref().unwrap_or_default();
        self.refutation.as_ref().map_or(reason.into(), |line| format!("{reason} ({line})"))
    }
}

fn refutation(game: &AnyGame, line: &[AnyMove]) -> Option<String> {
    let mut after = game.branch();
    after.play(line[0]).ok()?;
    (line.len() > 1).then(|| write_line(&after, &line[1..line.len().min(1 + REFUTATION_PLIES)]))
}

impl Side {
    fn new(record: &Record, side: Color, verdicts: &[Verdict], weights: &[f64]) -> Self {
        let own = || verdicts.iter().zip(weights).filter(|(verdict, _)| verdict.side == side);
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
    pub(super) fn new(Subject { number, players, record }: Subject, mut moves: Vec<Verdict>) -> Self {
        let mut phase = Phase::Opening;
        let mut chances = vec![moves.first().and_then(|first| first.best.as_ref()).map_or(50.0, |best| best.chances)];
        for ((verdict, ply), timing) in moves.iter_mut().zip(record.main_line().plies()).zip(clocks::timings(&record)) {
            phase = phase.max(verdict.phase);
            verdict.phase = phase;
            verdict.seconds = timing.spent.map(tenths);
            verdict.clock = timing.left.map(tenths);
            verdict.comment = ply.comments.join(" ");
            chances.push(verdict.played.as_ref().map_or(chances[chances.len() - 1], |played| played.chances));
        }
        let weights = accuracy::weights(&chances);
        let [white, black] = Color::BOTH.map(|side| Side::new(&record, side, &moves, &weights));
        Self {
            number,
            tags: record.tags().map(|(name, value)| (name.into(), value.into())).collect(),
            variant: record.start().kind().name(),
            fen: record.start().fen(),
            result: record.result(),
            opening: record.game().ok().and_then(|game| opening_name(&game)),
            player: players.first().copied().map(color_name),
            white,
            black,
            moves,
            players,
            record,
        }
    }

    /// One side's figures.
    pub fn side(&self, side: Color) -> &Side {
        side.pick(&self.white, &self.black)
    }

    /// The game with its marks, scores and better lines, beside all that it had before.
    pub fn annotated(mut self) -> Record {
        let games: Vec<AnyGame> = self.record.walk().map(|(game, _)| game).collect();
        for ((ply, verdict), game) in self.record.main_line_mut().plies_mut().iter_mut().zip(&self.moves).zip(&games) {
            let score = verdict.played.as_ref().map(|played| played.score).filter(|&score| score != Score::Mate(0));
            let mut note: Vec<String> = score.map(|score| format!("[%eval {score}]")).into_iter().collect();
            if let (Some(mark), Some(best)) = (verdict.mark, &verdict.best) {
                note.push(notes::add(ply, game, mark, &verdict.remark(), &best.moves));
            }
            ply.comments.extend(Some(note.join(" ")).filter(|note| !note.is_empty()));
        }
        self.record.set_tag(notes::TAG.0, notes::TAG.1);
        self.record
    }
}
