//! The tokens of a stream of PGN.

use super::words::{self, is_blank, is_dot};
use crate::record::tags;
use crate::text::{Lines, is_invisible, quote};
use std::io::{self, Read};

pub(super) const LONGEST_GAME: usize = 4 << 20;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Token {
    Tag(String, String),
    /// A line that was meant to be a tag, and why it is none.
    BadTag(String),
    Comment(String),
    /// The number of one of White's moves.
    Number(u32),
    Move(String),
    Nag(u8),
    Open,
    Close,
    Result(&'static str),
    Fault(String),
}

/// A token, and where it began.
pub(super) struct Placed {
    pub(super) token: Token,
    pub(super) line: u64,
    pub(super) begins_line: bool,
    pub(super) follows_blank_line: bool,
}

/// What the tokens so far make of the next ones.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// Where prose is skipped.
    pub(super) is_between_games: bool,
    /// Such a game follows the standard, in which a semicolon always begins a comment.
    pub(super) has_tags: bool,
}

pub(super) struct Tokens<R> {
    pub(super) lines: Lines<R>,
    /// How much of the current line has been taken.
    taken: usize,
    is_at_line_start: bool,
}

impl<R: Read> Tokens<R> {
    pub(super) fn new(lines: Lines<R>) -> Self {
        Self { lines, taken: 0, is_at_line_start: true }
    }

    /// How far into the stream the next token lies.
    pub(super) fn offset(&self) -> u64 {
        self.lines.bytes_read() - self.rest().len() as u64
    }

    pub(super) fn next(&mut self, context: Context) -> io::Result<Option<Placed>> {
        let mut follows_blank_line = false;
        loop {
            self.take_while(is_blank);
            if self.rest().is_empty() {
                follows_blank_line |= self.is_at_line_start;
                if !self.next_line()? {
                    return Ok(None);
                }
                continue;
            }
            let line = self.lines.number();
            let begins_line = std::mem::take(&mut self.is_at_line_start);
            if let Some(token) = self.token(begins_line, context)? {
                return Ok(Some(Placed { token, line, begins_line, follows_blank_line }));
            }
        }
    }

    fn next_line(&mut self) -> io::Result<bool> {
        self.taken = 0;
        self.is_at_line_start = true;
        self.lines.advance()
    }

    fn rest(&self) -> &str {
        &self.lines.line()[self.taken..]
    }

    fn take(&mut self, length: usize) -> &str {
        self.taken += length;
        &self.lines.line()[self.taken - length..self.taken]
    }

    fn take_while(&mut self, holds: impl Fn(char) -> bool) -> &str {
        self.take(self.rest().find(|letter| !holds(letter)).unwrap_or(self.rest().len()))
    }

    fn take_rest(&mut self) -> &str {
        self.take(self.rest().len())
    }

    fn token(&mut self, begins_line: bool, context: Context) -> io::Result<Option<Token>> {
        let rest = self.rest();
        if begins_line && words::has_stray_nul(self.lines.line()) {
            let fault = format!("line {} has a NUL byte", self.lines.number());
            return Ok(Some(if self.take_rest().starts_with('[') {
                Token::BadTag(fault)
            } else {
                Token::Fault(fault)
            }));
        }
        if begins_line && words::is_rest_of_tag(rest) && !rest.starts_with('%') {
            return Ok(Some(self.bad_tag()));
        }
        if begins_line && (rest.starts_with('%') || (context.is_between_games && words::is_title(rest))) {
            self.take_rest();
            return Ok(None);
        }
        Ok(match rest.as_bytes()[0] {
            b'[' => Some(self.tag()),
            b'{' => Some(self.comment()?),
            b';' => self.after_semicolon(context),
            b'(' | b')' => Some(if self.take(1) == "(" { Token::Open } else { Token::Close }),
            b'$' => Some(self.nag()),
            _ => self.word(),
        })
    }

    fn tag(&mut self) -> Token {
        let Some((name, value, length)) = words::tag(self.rest()) else { return self.bad_tag() };
        let tag = Token::Tag(name.into(), value);
        self.take(length);
        tag
    }

    fn bad_tag(&mut self) -> Token {
        Token::BadTag(format!("{} is not a tag", quote(self.take_rest())))
    }

    fn nag(&mut self) -> Token {
        self.take(1);
        let digits = self.take_while(|letter| letter.is_ascii_digit());
        let fault = |_| Token::Fault(format!("{} is not an annotation glyph", quote(&format!("${digits}"))));
        digits.parse().map_or_else(fault, Token::Nag)
    }

    fn comment(&mut self) -> io::Result<Token> {
        self.take(1);
        let mut text = String::new();
        loop {
            let part = self.take_while(|letter| letter != '}');
            // Past the limit the game is refused anyway.
            if text.len() <= LONGEST_GAME {
                text.extend([part, "\n"]);
            }
            if !self.rest().is_empty() {
                self.take(1);
                self.is_at_line_start = false;
                let has_nul = text.contains('\0');
                return Ok(if has_nul {
                    Token::Fault("a comment has a NUL byte".into())
                } else {
                    Token::Comment(text.trim().into())
                });
            }
            // A comment may quote a tag, but one that is never closed must not swallow the games that follow.
            if !self.next_line()? || self.rest().trim_start_matches(is_blank).starts_with("[Event \"") {
                return Ok(Token::Fault(format!("the comment {} is never closed", quote(text.trim()))));
            }
        }
    }

    fn after_semicolon(&mut self, context: Context) -> Option<Token> {
        self.take(1);
        if !context.has_tags && words::is_next_move(self.rest()) {
            return None;
        }
        Some(self.take_rest().trim()).filter(|text| !text.is_empty()).map(|text| Token::Comment(text.into()))
    }

    fn number(&mut self) -> Option<Token> {
        let number = self.take_while(|letter| letter.is_ascii_digit()).parse().ok();
        let is_white = self.take_while(is_dot) == "." && !self.rest().trim_start_matches(' ').starts_with(is_dot);
        number.filter(|_| is_white).map(Token::Number)
    }

    fn word(&mut self) -> Option<Token> {
        let rest = self.rest();
        let after_digits = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let is_number = after_digits.starts_with(is_dot) && !rest.starts_with("0.5");
        if is_number || (!rest.starts_with('0') && after_digits.chars().next().is_none_or(is_blank)) {
            return self.number();
        }
        let is_sign = |letter| matches!(letter, '!' | '?');
        let is_of_word =
            |letter| is_invisible(letter) || !(is_blank(letter) || is_sign(letter) || "{([);$".contains(letter));
        let mut word = self.take_while(is_sign).to_string();
        if word.is_empty() {
            word = self.take_while(is_of_word).replace(is_invisible, "");
        }
        if matches!(self.rest().as_bytes(), [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..]) {
            word += self.take(3);
            word += self.take_while(|letter| letter == '+' || letter == '#');
        }
        let word = word.replace(['–', '—', '−'], "-");
        match (tags::result(&word), words::nag(&word)) {
            (Some(result), _) => Some(Token::Result(result)),
            (_, Some(nag)) => Some(Token::Nag(nag)),
            _ if ["e.p.", "ep", "+", "++", "#"].contains(&word.as_str()) => None,
            _ => Some(Token::Move(word)),
        }
    }
}
