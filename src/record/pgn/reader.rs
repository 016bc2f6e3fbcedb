//! Reading games one at a time, and telling where one ends and the next begins.

use super::movetext::Movetext;
use super::tokens::{Context, LONGEST_GAME, Placed, Token, Tokens};
use super::words::looks_like_move;
use crate::record::tags::{self, Tags};
use crate::record::tree::Record;
use crate::text::{Encoding, Lines, quote};
use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, Read};
use std::ops::RangeInclusive;

const MOST_TAGS: usize = 500;

/// Why a game cannot be read. It displays the game's number and line, and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PgnError(String);

/// The games of a PGN file, in memory that does not grow with their number. A bad game gives an error, and the next
/// one follows.
///
/// ```
/// let pgn = "[White \"Ann\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n1.e4 e5 2.Ke3";
/// let mut games = scacchia::PgnReader::new(pgn.as_bytes());
/// let first = games.next().unwrap()?;
/// assert!(first.tag("White") == Some("Ann") && first.game()?.is_over());
/// assert!(games.next().unwrap().unwrap_err().to_string().starts_with("game 2 (line 5): move 2. 'Ke3'"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PgnReader<R> {
    tokens: Tokens<R>,
    /// Those that turned out to belong to the next game.
    put_back: VecDeque<Placed>,
    has_ended: bool,
    /// Why the source could not be read on, until the game before that is given out.
    failure: Option<io::Error>,
    /// Those of the last game that was given out.
    number: u64,
    lines: RangeInclusive<u64>,
}

/// A game as far as it has been read.
#[derive(Default)]
struct Draft {
    /// Whether its end is all that is wanted.
    is_skipped: bool,
    first_line: Option<u64>,
    /// Comments alone make no game.
    has_begun: bool,
    tags: Vec<Placed>,
    /// Those that come before the moves.
    comments: Vec<String>,
    has_moves: bool,
    movetext: Option<Movetext>,
    depth: usize,
    result: Option<&'static str>,
    fault: Option<String>,
}

impl<R: Read> PgnReader<R> {
    /// Reads UTF-8, UTF-16 with a byte order mark, or an older encoding such as Latin-1, which is guessed.
    pub fn new(source: R) -> Self {
        Self::with_encoding(source, None)
    }

    /// Reads this encoding, if one is given and there is no byte order mark.
    pub fn with_encoding(source: R, encoding: Option<Encoding>) -> Self {
        let tokens = Tokens::new(Lines::new(source, encoding));
        Self { tokens, put_back: VecDeque::new(), has_ended: false, failure: None, number: 0, lines: 0..=0 }
    }

    /// The encoding that has been guessed, if it is not Unicode. Such a guess can be wrong, so tell the user.
    pub fn legacy_encoding(&self) -> Option<Encoding> {
        self.tokens.lines.legacy_encoding()
    }

    /// The number of the last game, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The lines of the last game, from 1.
    pub fn lines(&self) -> RangeInclusive<u64> {
        self.lines.clone()
    }

    /// About how far the source has been read.
    pub fn bytes_read(&self) -> u64 {
        self.tokens.offset()
    }

    /// An error that the caller has found in the last game.
    pub fn error(&self, cause: impl Display) -> PgnError {
        PgnError(format!("game {} (line {}): {cause}", self.number, self.lines.start()))
    }

    /// Passes over a game without checking its moves, and returns whether there was one.
    pub(crate) fn skip_game(&mut self) -> Result<bool, PgnError> {
        self.read(Draft { is_skipped: true, ..Draft::default() }).map(|draft| draft.is_some())
    }

    fn next_token(&mut self, context: Context) -> Option<Placed> {
        if !self.put_back.is_empty() || self.has_ended {
            return self.put_back.pop_front();
        }
        let token = self.tokens.next(context).unwrap_or_else(|failure| {
            self.failure = Some(failure);
            None
        });
        self.has_ended = token.is_none();
        token
    }

    fn read(&mut self, mut draft: Draft) -> Result<Option<Draft>, PgnError> {
        let mut start = None;
        let mut last_line = 0;
        while let Some(placed) = self.next_token(draft.context()) {
            if let Some(kept_tags) = draft.ends_before(&placed) {
                self.put_back.push_front(placed);
                draft.tags.drain(kept_tags..).rev().for_each(|tag| self.put_back.push_front(tag));
                break;
            }
            if self.tokens.offset() - *start.get_or_insert(self.tokens.offset()) > LONGEST_GAME as u64 {
                draft.fail(format!("it is longer than {} MiB", LONGEST_GAME >> 20));
            }
            last_line =
                if matches!(placed.token, Token::Comment(_)) { self.tokens.lines.number() } else { placed.line };
            draft.take(placed);
        }
        // A game that the failure has cut short is no game.
        if draft.result.is_none()
            && self.put_back.is_empty()
            && let Some(failure) = self.failure.take()
        {
            return Err(PgnError(crate::files::cause_of(&failure)));
        }
        let Some(first_line) = draft.first_line.filter(|_| draft.has_begun) else { return Ok(None) };
        self.number += 1;
        self.lines = first_line..=last_line;
        Ok(Some(draft))
    }
}

impl<R: Read> Iterator for PgnReader<R> {
    type Item = Result<Record, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        let draft = self.read(Draft::default()).transpose()?;
        Some(draft.and_then(|draft| draft.finish().map_err(|cause| self.error(cause))))
    }
}

impl Draft {
    fn context(&self) -> Context {
        Context { is_between_games: !self.has_begun || self.result.is_some(), has_tags: !self.tags.is_empty() }
    }

    /// If the token belongs to the next game: how many of the tags so far are this one's.
    fn ends_before(&self, placed: &Placed) -> Option<usize> {
        let is_over = match &placed.token {
            Token::Tag(..) | Token::BadTag(_) if self.result.is_some() => true,
            Token::Tag(..) | Token::BadTag(_) if self.has_moves => placed.begins_line,
            Token::Tag(name, value) => return self.tags_before_repeated(name, value, placed.follows_blank_line),
            Token::Number(1) => self.result.is_some() || (placed.begins_line && self.has_moves && self.depth == 0),
            Token::Move(_) => self.result.is_some() && self.fault.is_none() && self.tags.is_empty(),
            _ => false,
        };
        is_over.then_some(self.tags.len())
    }

    /// A game of tags alone ends where one of them comes again: at the last blank line, or else at a second player or event.
    fn tags_before_repeated(&self, name: &str, value: &str, follows_blank_line: bool) -> Option<usize> {
        let (first, is_same) = self.tags.iter().enumerate().find_map(|(index, tag)| match &tag.token {
            Token::Tag(other, other_value) if other.eq_ignore_ascii_case(name) => Some((index, other_value == value)),
            _ => None,
        })?;
        let last_gap = self.tags.iter().rposition(|tag| tag.follows_blank_line).filter(|&gap| gap > first);
        let is_new_game = follows_blank_line || name == "Event" || (tags::is_of_roster(name) && !is_same);
        last_gap.filter(|_| !follows_blank_line).or(is_new_game.then_some(self.tags.len()))
    }

    fn fail(&mut self, fault: String) {
        self.fault.get_or_insert(fault);
        self.movetext = None;
    }

    fn take(&mut self, placed: Placed) {
        self.first_line.get_or_insert(placed.line);
        if !matches!(placed.token, Token::Comment(_) | Token::Nag(_) | Token::Number(_)) {
            self.has_begun = true;
        }
        let was_first = !self.has_moves;
        match &placed.token {
            // What is left of a broken tag is no move.
            Token::Move(text) => self.has_moves |= self.fault.is_none() || looks_like_move(text),
            Token::Open => self.depth += 1,
            Token::Close => self.depth = self.depth.saturating_sub(1),
            Token::Result(result) if self.depth == 0 => self.result = self.result.or(Some(result)),
            Token::Tag(..) if was_first && self.tags.len() < MOST_TAGS => return self.tags.push(placed),
            _ => {}
        }
        if self.fault.is_none() && !self.is_skipped {
            self.build(placed.token, was_first).unwrap_or_else(|fault| self.fail(fault));
        }
    }

    fn build(&mut self, token: Token, is_first: bool) -> Result<(), String> {
        match token {
            Token::Tag(..) if is_first => Err(format!("it has more than {MOST_TAGS} tags"))?,
            Token::Tag(name, _) => Err(format!("the tag {} stands among the moves", quote(&name)))?,
            Token::BadTag(fault) | Token::Fault(fault) => Err(fault)?,
            // These moves are not meant for the usual start, though they might be legal there.
            Token::Number(number @ 2..) if is_first && self.tags().get("FEN").is_none() => {
                self.has_begun = true;
                Err(format!("it begins at move {number}, but has no FEN tag"))?
            }
            Token::Number(_) | Token::Result(_) => {}
            Token::Comment(text) if self.movetext.is_none() => self.comments.push(text),
            Token::Comment(text) => self.movetext()?.add_comment(text),
            Token::Nag(nag) => self.movetext.iter_mut().for_each(|movetext| movetext.add_nag(nag)),
            Token::Move(text) if self.result.is_some() => Err(format!("{} follows the result", quote(&text)))?,
            Token::Move(text) => self.movetext()?.add_move(&text)?,
            Token::Open => self.movetext()?.open()?,
            Token::Close => self.movetext()?.close()?,
        }
        Ok(())
    }

    fn tags(&self) -> Tags {
        let pair = |tag: &Placed| {
            if let Token::Tag(name, value) = &tag.token { Some((name.clone(), value.clone())) } else { None }
        };
        Tags(self.tags.iter().filter_map(pair).collect())
    }

    fn take_movetext(&mut self) -> Result<Movetext, String> {
        let mut movetext = self.movetext.take().map_or_else(|| Movetext::new(&self.tags()), Ok)?;
        self.comments.drain(..).for_each(|text| movetext.add_comment(text));
        Ok(movetext)
    }

    fn movetext(&mut self) -> Result<&mut Movetext, String> {
        if self.movetext.is_none() {
            self.movetext = Some(self.take_movetext()?);
        }
        Ok(self.movetext.as_mut().expect("it has just been made"))
    }

    fn finish(mut self) -> Result<Record, String> {
        self.fault.take().map_or(Ok(()), Err)?;
        self.take_movetext()?.finish(self.tags(), self.result)
    }
}
