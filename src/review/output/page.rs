//! Games and reviews as the web pages take them. Their scripts know no rules, so each move comes with what it changes
//! on the board. These forms may change with the pages.

use crate::record::{Ply, Record, Variation};
use crate::review::{Continuation, Report, Verdict};
use crate::rules::chess::{MoveError, Square};
use crate::rules::{AnyGame, AnyMove, Kind, Spelling};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const MOST_PLIES: usize = 20_000;
/// How much of its refutation a wrong try shows.
const TRY_PLIES: usize = 4;
/// King-takes-rook is never ambiguous.
const SPELLING: Spelling = Spelling { chess960: true, ..Spelling::USUAL };

/// Why a page cannot show a game, if it cannot.
pub fn refusal(record: &Record) -> Option<String> {
    fn plies(line: &Variation) -> usize {
        line.plies().iter().map(|ply| 1 + ply.variations.iter().map(plies).sum::<usize>()).sum()
    }
    match record.start().kind() {
        Kind::Chess => (plies(record.main_line()) > MOST_PLIES)
            .then(|| format!("with its variations it has more than the {MOST_PLIES} plies that a page can show")),
        kind => Some(format!("a page shows only chess, and not {}", kind.name())),
    }
}

/// The JSON of a game's review, with its tree, its lines and the moves that a reader may try.
pub fn game(report: &Report) -> Value {
    let mut game = json!(report);
    game["tree"] = json!(Tree::new(report.record.start(), report.record.main_line()));
    for (index, ((before, _), verdict)) in report.record.walk().zip(&report.moves).enumerate() {
        let entry = &mut game["moves"][index];
        for (name, line) in [("played", &verdict.played), ("best", &verdict.best)] {
            if let Some(line) = line.as_ref().filter(|_| name == "best" || verdict.mark.is_some()) {
                entry[name]["steps"] = steps(&before, line, usize::MAX);
            }
        }
        if !verdict.tries.is_empty() {
            entry["tries"] = verdict.tries.iter().filter_map(|attempt| attempt_of(&before, attempt)).collect();
        }
    }
    game
}

fn attempt_of(game: &AnyGame, attempt: &Verdict) -> Option<Value> {
    let steps = steps(game, attempt.played.as_ref()?, if attempt.mark.is_some() { TRY_PLIES } else { 1 });
    Some(json!({ "steps": steps, "mark": attempt.mark, "reason": attempt.reason }))
}

fn steps(game: &AnyGame, line: &Continuation, most: usize) -> Value {
    let line = Variation::new(game, line.moves.iter().copied().take(most)).unwrap_or_default();
    line.walk(game).map(|(before, ply)| json!(Step::new(&before, ply.mv()))).collect()
}

/// A move in SAN and in coordinates, and each square that it changes with its new piece or a dot, as in `e2.e4P`.
#[derive(Serialize, Deserialize)]
pub struct Step(String, String, String);

impl Step {
    /// None is the null move.
    pub fn new(before: &AnyGame, mv: Option<AnyMove>) -> Self {
        let mut after = before.without_past();
        let Some(mv) = mv.filter(|&mv| after.play(mv).is_ok()) else {
            return Self("--".into(), "0000".into(), String::new());
        };
        let positions = before.chess_position().zip(after.chess_position());
        let change = |square: Square| {
            let (before, after) = positions.as_ref()?;
            let letter = after.piece_on(square).map_or('.', |piece| piece.letter());
            (before.piece_on(square) != after.piece_on(square)).then(|| format!("{square}{letter}"))
        };
        Self(before.san(mv), before.coordinates(mv, SPELLING), Square::all().filter_map(change).collect())
    }

    /// Plays a move that is given in coordinates, where `0000` is the null move.
    ///
    /// # Errors
    /// If it is not legal.
    pub fn play(game: &mut AnyGame, coordinates: &str) -> Result<Option<AnyMove>, MoveError> {
        if coordinates == "0000" {
            return game.pass().map(|()| None);
        }
        let mv = game.find_move(coordinates, SPELLING).ok_or_else(|| MoveError::fits_none(coordinates))?;
        game.play(mv).map(|()| Some(mv))
    }
}

/// A [`Variation`]: the comments before it, its plies, and the comments after it.
#[derive(Serialize, Deserialize)]
pub struct Tree(Vec<String>, Vec<Branch>, Vec<String>);

/// A move, its glyphs, its comments and its variations.
type Branch = (Step, Vec<u8>, Vec<String>, Vec<Tree>);

impl Tree {
    /// A line that begins at `start`.
    pub fn new(start: &AnyGame, line: &Variation) -> Self {
        let branch = |(before, ply): (AnyGame, &Ply)| {
            let variations = ply.variations.iter().map(|variation| Self::new(&before, variation)).collect();
            (Step::new(&before, ply.mv()), ply.nags.clone(), ply.comments.clone(), variations)
        };
        Self(line.comments_before.clone(), line.walk(start).map(branch).collect(), line.comments_after.clone())
    }

    /// The way back.
    ///
    /// # Errors
    /// If a move is not legal.
    pub fn into_variation(self, start: &AnyGame) -> Result<Variation, MoveError> {
        let mut game = start.without_past();
        let ply = |(step, nags, comments, variations): Branch| {
            let variations = variations.into_iter().map(|tree| tree.into_variation(&game)).collect::<Result<_, _>>()?;
            Ok(Ply { mv: Step::play(&mut game, &step.1)?, nags, comments, variations })
        };
        let plies = self.1.into_iter().map(ply).collect::<Result<_, MoveError>>()?;
        Ok(Variation { comments_before: self.0, plies, comments_after: self.2 })
    }
}
