//! A record as PGN.

use crate::record::tree::{Record, Variation};
use crate::rules::chess::Color;
use std::fmt;

const LINE_WIDTH: usize = 79;

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in &self.tags {
            writeln!(f, "[{name} \"{}\"]", value.replace('\\', r"\\").replace('"', "\\\"").replace(['\r', '\n'], " "))?;
        }
        let mut words = Vec::new();
        self.main_line.spell(&mut words);
        words.push(self.result().into());
        writeln!(f, "\n{}", crate::text::wrap(&words, " ", LINE_WIDTH))
    }
}

/// The moves with their numbers, on one line.
impl fmt::Display for Variation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::new();
        self.spell(&mut words);
        f.write_str(&words.join(" "))
    }
}

impl Variation {
    fn spell(&self, words: &mut Vec<String>) {
        // A comment is never broken, so that it comes back as it was.
        let braced = |text: &String| format!("{{ {} }}", text.replace('}', ")"));
        words.extend(self.foreword.iter().map(braced));
        let mut last_side = None;
        let mut is_interrupted = true;
        for ply in &self.plies {
            let is_new_move = last_side.replace(ply.side) != Some(Color::White) && ply.side == Color::White;
            let is_numbered = is_new_move || is_interrupted;
            words.push(if is_numbered { format!("{} {}", ply.number(), ply.text) } else { ply.text.clone() });
            words.extend(ply.nags.iter().map(|nag| format!("${nag}")));
            words.extend(ply.comments.iter().map(braced));
            for variation in &ply.variations {
                words.push("(".into());
                variation.spell(words);
                words.push(")".into());
                words.extend(variation.afterword.iter().map(braced));
            }
            is_interrupted = !ply.comments.is_empty() || !ply.variations.is_empty();
        }
    }
}
