//! A record as PGN, in the standard's export format.

use crate::record::tree::{Record, Variation};
use crate::rules::chess::Color;
use crate::rules::{AnyGame, AnyMove};
use std::fmt::{self, Write};

const LINE_WIDTH: usize = 79;
/// The standard's limit, in bytes.
const LONGEST_LINE: usize = 255;

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.tags() {
            writeln!(f, "[{name} \"{}\"]", value.replace('\\', r"\\").replace('"', "\\\"").replace(['\r', '\n'], " "))?;
        }
        writeln!(f)?;
        let mut page = Page { sink: f, column: 0, width: LINE_WIDTH };
        page.line(&self.main_line, &self.start)?;
        page.word(self.result())?;
        writeln!(f)
    }
}

/// `12.` or `12...`, for the move that is to be played.
pub(super) fn move_label(game: &AnyGame) -> String {
    format!("{}{}", game.move_number(), game.side().pick(".", "..."))
}

/// Legal moves with their numbers, on one line.
pub(crate) fn write_line(game: &AnyGame, moves: &[AnyMove]) -> String {
    let mut text = String::new();
    if let Ok(line) = Variation::new(game, moves.iter().copied()) {
        Page { sink: &mut text, column: 0, width: usize::MAX }.line(&line, game).ok();
    }
    text
}

struct Page<'a> {
    sink: &'a mut dyn Write,
    column: usize,
    width: usize,
}

impl Page<'_> {
    fn word(&mut self, word: &str) -> fmt::Result {
        let first_line = word.find('\n').unwrap_or(word.len());
        if self.column > 0 {
            self.write(if self.column + 1 + first_line > self.width { "\n" } else { " " })?;
        }
        self.write(word)
    }

    fn write(&mut self, text: &str) -> fmt::Result {
        self.column = text.rfind('\n').map_or(self.column + text.len(), |end| text.len() - end - 1);
        self.sink.write_str(text)
    }

    fn comments(&mut self, comments: &[String]) -> fmt::Result {
        // A comment is broken only where it must be, so that most come back as they were.
        comments.iter().try_for_each(|text| self.word(&broken(&format!("{{ {} }}", text.replace('}', ")")))))
    }

    fn line(&mut self, line: &Variation, start: &AnyGame) -> fmt::Result {
        self.comments(&line.comments_before)?;
        let mut last_side = None;
        let mut is_interrupted = true;
        for (game, ply) in line.walk(start) {
            let is_new_move = last_side.replace(game.side()) != Some(Color::White) && game.side() == Color::White;
            let text = ply.mv().map_or("--".into(), |mv| game.san(mv));
            self.word(&if is_new_move || is_interrupted { format!("{} {text}", move_label(&game)) } else { text })?;
            ply.nags.iter().try_for_each(|nag| self.word(&format!("${nag}")))?;
            self.comments(&ply.comments)?;
            for variation in &ply.variations {
                self.word("(")?;
                self.line(variation, &game)?;
                self.word(")")?;
                self.comments(&variation.comments_after)?;
            }
            is_interrupted = !ply.comments.is_empty() || !ply.variations.is_empty();
        }
        Ok(())
    }
}

/// A comment with no line that is too long, and none that a reader would take for an escape or the next game.
fn broken(comment: &str) -> String {
    let mut lines = Vec::new();
    for mut line in comment.split(['\r', '\n']) {
        while line.len() > LONGEST_LINE {
            let room = line.floor_char_boundary(LONGEST_LINE);
            let is_safe = |&space: &usize| {
                space > 0 && !line[space + 1..].starts_with('%') && !line[space + 1..].starts_with("[E")
            };
            let space = line[..room].rmatch_indices(' ').map(|(space, _)| space).find(is_safe);
            lines.push(&line[..space.unwrap_or(room)]);
            line = &line[space.map_or(room, |space| space + 1)..];
        }
        lines.push(line);
    }
    lines.join("\n").replace("\n[Event \"", "\n[ Event \"")
}
