//! From the tokens of a game's moves to its tree. Each move is checked as it comes.

use super::writer::move_label;
use crate::record::tags::Tags;
use crate::record::tree::{Ply, Record, Variation};
use crate::rules::chess::MoveError;
use crate::rules::{AnyGame, Spelling};

const DEEPEST_NESTING: usize = 100;
const NULL_MOVES: [&str; 4] = ["--", "Z0", "0000", "@@@@"];

/// A line that is being read.
struct OpenLine {
    line: Variation,
    /// The positions before and after its last move.
    before: AnyGame,
    after: AnyGame,
}

impl OpenLine {
    fn at(start: &AnyGame) -> Self {
        Self { line: Variation::default(), before: start.clone(), after: start.clone() }
    }
}

pub(super) struct Movetext {
    start: AnyGame,
    /// Whether ranks count from 0, as xiangqi's PGN may say.
    is_iccs: bool,
    current: OpenLine,
    /// Those that it branches from, outermost first.
    parents: Vec<OpenLine>,
}

impl Movetext {
    pub(super) fn new(tags: &Tags) -> Result<Self, String> {
        let start = tags.start()?;
        let is_iccs = tags.get("Format").is_some_and(|format| format.eq_ignore_ascii_case("ICCS"));
        Ok(Self { current: OpenLine::at(&start), parents: Vec::new(), start, is_iccs })
    }

    pub(super) fn add_move(&mut self, text: &str) -> Result<(), String> {
        let before = self.current.after.without_past();
        let mv = match text {
            _ if NULL_MOVES.contains(&text) => Ok(None),
            _ if self.is_iccs => before
                .find_move(&text.replace('-', ""), Spelling::ICCS)
                .map(Some)
                .ok_or_else(|| MoveError::fits_none(text)),
            _ => before.parse_move(text).map(Some),
        };
        let mut after = before.clone();
        let ply = mv.map(Ply::new).and_then(|ply| ply.play(&mut after).map(|()| ply));
        self.current.line.plies.push(ply.map_err(|cause| format!("move {} {cause}", move_label(&before)))?);
        self.current.before = before;
        self.current.after = after.without_past();
        Ok(())
    }

    pub(super) fn add_nag(&mut self, nag: u8) {
        self.current.line.plies.last_mut().into_iter().for_each(|ply| ply.nags.push(nag));
    }

    pub(super) fn add_comment(&mut self, text: String) {
        let comments = match self.current.line.plies.last_mut() {
            None => &mut self.current.line.comments_before,
            Some(ply) => ply.variations.last_mut().map_or(&mut ply.comments, |last| &mut last.comments_after),
        };
        push_tightly(comments, text);
    }

    pub(super) fn open(&mut self) -> Result<(), String> {
        if self.parents.len() == DEEPEST_NESTING {
            return Err(format!("its variations nest more than {DEEPEST_NESTING} deep"));
        }
        let branch = OpenLine::at(&self.current.before);
        self.parents.push(std::mem::replace(&mut self.current, branch));
        Ok(())
    }

    pub(super) fn close(&mut self) -> Result<(), String> {
        let parent = self.parents.pop().ok_or("a ')' closes no variation")?;
        let mut line = std::mem::replace(&mut self.current, parent).line;
        if line.plies.is_empty() {
            line.comments_before.into_iter().for_each(|text| self.add_comment(text));
            return Ok(());
        }
        line.plies = Vec::from_iter(line.plies.drain(..));
        let replaced = self.current.line.plies.last_mut().ok_or("a variation comes before any move")?;
        push_tightly(&mut replaced.variations, line);
        Ok(())
    }

    /// Takes the result that ended the moves, if one did.
    pub(super) fn finish(self, mut tags: Tags, result: Option<&str>) -> Result<Record, String> {
        if !self.parents.is_empty() {
            return Err("a variation is never closed".into());
        }
        let end = &self.current.after;
        let on_board = end.ending().filter(|_| tags.get("Result").is_none() && end.legal_moves().is_empty());
        if self.is_iccs {
            // The moves are written with ranks from 1.
            tags.remove("Format");
        }
        tags.complete_roster();
        let mut record = Record { tags, start: self.start, main_line: self.current.line };
        let on_board = on_board.map(|ending| ending.to_string());
        if let Some(result) = result.or(on_board.as_deref()).filter(|_| record.result() == "*") {
            record.set_tag("Result", result);
        }
        Ok(record)
    }
}

/// A game may have a million lists of one item, and a `Vec` begins with room for four.
fn push_tightly<T>(list: &mut Vec<T>, item: T) {
    list.reserve_exact(usize::from(list.is_empty()));
    list.push(item);
}
