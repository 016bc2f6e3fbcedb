//! From words to the tree of a game, whose moves are not checked yet.

use super::tokens::{Token, Tokens};
use crate::record::tree::{Ply, Record, Variation};
use crate::text::quote;

const DEEPEST_NESTING: usize = 100;
const MOST_TAGS: usize = 500;

/// A game as far as it has been read.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) first_line: u64,
    tags: Vec<(String, String)>,
    /// The line that is being read.
    line: Variation,
    /// Those that it branches from, outermost first.
    parents: Vec<Variation>,
    result: Option<&'static str>,
    fault: Option<String>,
}

/// The games of a passage.
pub(super) fn drafts(text: &str, first_line: u64) -> Vec<Draft> {
    let mut tokens = Tokens::new(text, first_line);
    let mut drafts = Vec::new();
    let mut draft = Draft::default();
    loop {
        if draft.is_empty() || draft.result.is_some() {
            tokens.skip_titles();
        }
        let Some(token) = tokens.next() else { break };
        if draft.ends_before(&token) {
            drafts.push(std::mem::take(&mut draft));
        }
        if draft.is_empty() {
            draft.first_line = tokens.line;
        }
        if let Err(fault) = draft.take(token) {
            draft.fault = Some(fault);
        }
    }
    drafts.extend(Some(draft).filter(|draft| !draft.is_empty()));
    drafts
}

impl Draft {
    pub(super) fn faulty(first_line: u64, fault: String) -> Self {
        Self { first_line, fault: Some(fault), ..Self::default() }
    }

    fn has_moves(&self) -> bool {
        !self.line.plies.is_empty() || !self.parents.is_empty()
    }

    /// Comments alone make no game.
    fn is_empty(&self) -> bool {
        self.tags.is_empty() && !self.has_moves() && self.result.is_none() && self.fault.is_none()
    }

    fn ends_before(&self, token: &Token) -> bool {
        match token {
            Token::Tag(name, _) => {
                let is_second_event = name == "Event" && self.tags.iter().any(|tag| tag.0 == "Event");
                self.has_moves() || self.result.is_some() || is_second_event
            }
            Token::FirstMove => self.result.is_some() || (self.has_moves() && self.parents.is_empty()),
            Token::Move(_) => self.result.is_some() && self.fault.is_none() && self.tags.is_empty(),
            _ => false,
        }
    }

    /// After a fault it only looks for the game's end.
    fn take(&mut self, token: Token) -> Result<(), String> {
        match (token, self.line.plies.last_mut()) {
            (Token::Result(result), _) if self.parents.is_empty() => self.result = self.result.or(Some(result)),
            _ if self.fault.is_some() => {}
            (Token::FirstMove | Token::Result(_), _) | (Token::Nag(_), None) => {}
            (Token::Tag(..), _) if self.tags.len() == MOST_TAGS => Err(format!("it has more than {MOST_TAGS} tags"))?,
            (Token::Tag(name, value), _) => self.tags.push((name, value)),
            (Token::Comment(text), None) => self.line.foreword.push(text),
            (Token::Comment(text), Some(ply)) => {
                ply.variations.last_mut().map_or(&mut ply.comments, |last| &mut last.afterword).push(text)
            }
            (Token::Nag(nag), Some(ply)) => ply.nags.push(nag),
            (Token::Move(text), _) if self.result.is_some() => Err(format!("{} follows the result", quote(&text)))?,
            (Token::Move(text), _) => self.line.plies.push(Ply::unchecked(text)),
            (Token::Open, _) if self.parents.len() == DEEPEST_NESTING => {
                Err(format!("its variations nest more than {DEEPEST_NESTING} deep"))?
            }
            (Token::Open, _) => self.parents.push(std::mem::take(&mut self.line)),
            (Token::Close, _) => self.close()?,
            (Token::Fault(fault), _) => Err(fault)?,
        }
        Ok(())
    }

    fn close(&mut self) -> Result<(), String> {
        let variation = std::mem::replace(&mut self.line, self.parents.pop().ok_or("a ')' closes no variation")?);
        if variation.plies.is_empty() {
            return variation.foreword.into_iter().try_for_each(|text| self.take(Token::Comment(text)));
        }
        self.line.plies.last_mut().ok_or("a variation comes before any move")?.variations.push(variation);
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Record, String> {
        if let Some(fault) = self.fault.or((!self.parents.is_empty()).then(|| "a variation is never closed".into())) {
            return Err(fault);
        }
        let mut record = Record { tags: self.tags, main_line: self.line };
        let has_result_tag = record.tag("Result").is_some();
        let ending = record.proofread()?;
        record.complete_roster();
        let on_board = ending.filter(|_| !has_result_tag).map(|ending| ending.to_string());
        if let Some(result) = self.result.or(on_board.as_deref()).filter(|_| record.result() == "*") {
            record.set_tag("Result", result);
        }
        Ok(record)
    }
}
