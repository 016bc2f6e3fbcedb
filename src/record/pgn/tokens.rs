//! The words of PGN.

use crate::text::quote;

/// The glyphs that are typed as signs, by their numbers.
#[rustfmt::skip]
const SIGNS: [(&str, u8); 22] = [
    ("!", 1), ("?", 2), ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("□", 7), ("=", 10), ("∞", 13), ("+=", 14),
    ("+/=", 14), ("⩲", 14), ("=+", 15), ("=/+", 15), ("⩱", 15), ("+/-", 16), ("±", 16), ("-/+", 17), ("∓", 17),
    ("+-", 18), ("-+", 19), ("N", 146),
];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Token {
    Tag(String, String),
    Comment(String),
    /// `1.` at the start of a line.
    FirstMove,
    Move(String),
    Nag(u8),
    Open,
    Close,
    Result(&'static str),
    Fault(String),
}

pub(super) struct Tokens<'a> {
    rest: &'a str,
    pub(super) line: u64,
    is_at_line_start: bool,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str, line: u64) -> Self {
        Self { rest: text, line, is_at_line_start: true }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count() as u64;
        taken
    }

    fn take_while(&mut self, holds: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|letter| !holds(letter)).unwrap_or(self.rest.len()))
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest.split('\n').next().unwrap_or_default()
    }

    fn skip_blanks(&mut self) {
        self.is_at_line_start |= self.take_while(is_blank).contains('\n');
    }

    /// Skips the lines ahead that are prose, with nothing in them that looks like a move.
    pub(super) fn skip_titles(&mut self) {
        loop {
            self.skip_blanks();
            if !self.is_at_line_start {
                return;
            }
            let first_word = self.rest.split(is_blank).next().unwrap_or_default();
            let is_numbered = first_word.trim_start_matches(|letter: char| letter.is_ascii_digit()).starts_with('.');
            if self.rest.is_empty() || self.rest.starts_with(['[', '{', ';']) || result(first_word).is_some() {
                return;
            }
            if is_numbered || self.rest.split_inclusive('\n').take(1).flat_map(words).any(looks_like_move) {
                return;
            }
            self.take(self.rest_of_line().len());
        }
    }

    fn tag(&mut self) -> Token {
        let line_start = self.rest;
        self.take(1);
        self.take_while(|letter| letter == ' ');
        let name = self.take_while(is_of_tag_name);
        self.take_while(|letter| letter == ' ' || letter == '\t');
        match (name.starts_with(char::is_alphabetic), tag_value(self.rest)) {
            (true, Some((value, length))) => {
                self.take(length);
                Token::Tag(name.into(), value)
            }
            _ => {
                self.take(self.rest_of_line().len());
                Token::Fault(format!("{} is not a tag", quote(line_start.split('\n').next().unwrap_or_default())))
            }
        }
    }

    fn comment(&mut self) -> Token {
        self.take(1);
        let text = self.take_while(|letter| letter != '}');
        if self.rest.is_empty() {
            return Token::Fault(format!("the comment {} is never closed", quote(text.trim())));
        }
        self.take(1);
        Token::Comment(text.trim().into())
    }

    /// A comment to the end of the line, unless the semicolon only stands between moves.
    fn after_semicolon(&mut self) -> Option<Token> {
        self.take(1);
        let ahead = self.rest.split_inclusive([';', '\n']).next().unwrap_or_default();
        let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
        let is_movetext = |word| is_number(word) || looks_like_move(word) || result(word).is_some();
        if words(ahead).next().is_some_and(is_number) && words(ahead).nth(1).is_some() && words(ahead).all(is_movetext)
        {
            return None;
        }
        Some(self.take(self.rest_of_line().len()).trim())
            .filter(|text| !text.is_empty())
            .map(|text| Token::Comment(text.into()))
    }

    /// A move number says nothing, but for the first, which begins a game.
    fn number(&mut self, was_at_line_start: bool) -> Option<Token> {
        let digits = self.take_while(|letter| letter.is_ascii_digit());
        let dots = self.take_while(is_dot);
        let is_white = dots == "." && !self.rest.trim_start_matches(' ').starts_with(is_dot);
        (was_at_line_start && digits == "1" && is_white).then_some(Token::FirstMove)
    }

    fn word(&mut self, was_at_line_start: bool) -> Option<Token> {
        let after_digits = self.rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let is_number = after_digits.starts_with(is_dot) && !self.rest.starts_with("0.5");
        if is_number || (!self.rest.starts_with('0') && after_digits.chars().next().is_none_or(is_blank)) {
            return self.number(was_at_line_start);
        }
        let is_sign = |letter| matches!(letter, '!' | '?');
        let mut word = self.take_while(is_sign).to_string();
        if word.is_empty() {
            word = self.take_while(|letter| !is_blank(letter) && !is_sign(letter) && !"{([);$".contains(letter)).into();
        }
        if matches!(self.rest.as_bytes(), [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..]) {
            word += self.take(3);
            word += self.take_while(|letter| letter == '+' || letter == '#');
        }
        let word = word.replace(['–', '—', '−'], "-");
        let sign =
            SIGNS.iter().find(|sign| sign.0 == word || (word.starts_with(is_sign) && word.get(..2) == Some(sign.0)));
        match (result(&word), sign) {
            (Some(result), _) => Some(Token::Result(result)),
            (_, Some(&(_, nag))) => Some(Token::Nag(nag)),
            _ if ["e.p.", "ep", "+", "++", "#"].contains(&word.as_str()) => None,
            _ => Some(Token::Move(word)),
        }
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            self.skip_blanks();
            let was_at_line_start = std::mem::take(&mut self.is_at_line_start);
            let token = match self.rest.chars().next()? {
                '%' if was_at_line_start => {
                    self.take(self.rest_of_line().len());
                    None
                }
                '[' => Some(self.tag()),
                '{' => Some(self.comment()),
                ';' => self.after_semicolon(),
                '(' | ')' => Some(if self.take(1) == "(" { Token::Open } else { Token::Close }),
                '$' => {
                    let _ = self.take(1);
                    let digits = self.take_while(|letter| letter.is_ascii_digit());
                    let fault =
                        |_| Token::Fault(format!("{} is not an annotation glyph", quote(&format!("${digits}"))));
                    Some(digits.parse().map_or_else(fault, Token::Nag))
                }
                _ => self.word(was_at_line_start),
            };
            if token.is_some() {
                return token;
            }
        }
    }
}

/// A tag's value, and its length with the closing bracket. Quotation marks may be missing, or unescaped inside.
fn tag_value(text: &str) -> Option<(String, usize)> {
    let is_quoted = text.starts_with('"');
    let mut value = String::new();
    let mut letters = text.char_indices().skip(is_quoted.into()).take_while(|&(_, letter)| letter != '\n').peekable();
    while let Some((index, letter)) = letters.next() {
        let after = &text[index + letter.len_utf8()..];
        match letter {
            ']' if !is_quoted => return Some((value.trim().trim_matches(['“', '”', '\'']).into(), index + 1)),
            '"' if is_quoted && after.trim_start_matches(' ').starts_with(']') => {
                return Some((value, text.len() - after.trim_start_matches(' ').len() + 1));
            }
            // A Windows path may end in a backslash.
            '\\' if after.starts_with(['"', '\\']) && !after.starts_with("\"]\n") => value.push(letters.next()?.1),
            _ => value.push(letter),
        }
    }
    None
}

pub(crate) fn is_of_tag_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_-+#=:".contains(letter)
}

pub(crate) fn result(word: &str) -> Option<&'static str> {
    match word {
        "1-0" | "1:0" => Some("1-0"),
        "0-1" | "0:1" => Some("0-1"),
        "1/2-1/2" | "1/2" | "½-½" | "½" | "0.5-0.5" => Some("1/2-1/2"),
        "*" => Some("*"),
        _ => None,
    }
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | '\u{FEFF}' | '\u{1A}' | '\0')
}

fn is_dot(letter: char) -> bool {
    matches!(letter, '.' | '…')
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter| is_blank(letter) || is_dot(letter) || letter == ';').filter(|word| !word.is_empty())
}

/// Whether a word is castling, or is short and has a square in it.
fn looks_like_move(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let has_square = word.as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
    let is_of_move = |letter: char| !letter.is_ascii_alphabetic() || "abcdefghkqrnx".contains(letter);
    word.starts_with("o-o")
        || word.starts_with("0-0")
        || (has_square && word.len() <= 10 && word.chars().all(is_of_move))
}
