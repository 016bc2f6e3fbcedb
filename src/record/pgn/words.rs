//! What a piece of a line of PGN is, judged by itself.

use crate::record::tags;
use crate::text;

/// The glyphs that are typed as signs, by their numbers.
#[rustfmt::skip]
const SIGNS: [(&str, u8); 22] = [
    ("!", 1), ("?", 2), ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("□", 7), ("=", 10), ("∞", 13), ("+=", 14),
    ("+/=", 14), ("⩲", 14), ("=+", 15), ("=/+", 15), ("⩱", 15), ("+/-", 16), ("±", 16), ("-/+", 17), ("∓", 17),
    ("+-", 18), ("-+", 19), ("N", 146),
];

/// The glyph that a word stands for.
pub(super) fn nag(word: &str) -> Option<u8> {
    let is_sign = |sign: &str| sign == word || (word.starts_with(['!', '?']) && word.get(..2) == Some(sign));
    SIGNS.iter().find(|sign| is_sign(sign.0)).map(|sign| sign.1)
}

/// The name and the value of a tag at the start of `text`, and its length.
pub(super) fn tag(text: &str) -> Option<(&str, String, usize)> {
    let named = text.strip_prefix('[')?.trim_start_matches(' ');
    let (name, rest) = named.split_at(named.find(|letter| !tags::is_of_name(letter))?);
    let rest = rest.trim_start_matches(text::is_blank);
    let (value, length) = tag_value(rest).filter(|_| name.starts_with(char::is_alphabetic))?;
    Some((name, value, text.len() - rest.len() + length))
}

/// A tag's value, and its length with the closing bracket. Quotation marks may be missing, or unescaped inside.
fn tag_value(text: &str) -> Option<(String, usize)> {
    let is_quoted = text.starts_with('"');
    let mut value = String::new();
    let mut letters = text.char_indices().skip(is_quoted.into());
    while let Some((index, letter)) = letters.next() {
        let after = &text[index + letter.len_utf8()..];
        match letter {
            ']' if !is_quoted => return Some((value.trim().trim_matches(['“', '”', '\'']).into(), index + 1)),
            '"' if is_quoted && after.trim_start_matches(' ').starts_with(']') => {
                return Some((value, text.len() - after.trim_start_matches(' ').len() + 1));
            }
            // A Windows path may end in a backslash.
            '\\' if after.starts_with(['"', '\\']) && after.trim_end() != "\"]" => value.push(letters.next()?.1),
            _ => value.push(letter),
        }
    }
    None
}

pub(super) fn is_blank(letter: char) -> bool {
    text::is_blank(letter) || matches!(letter, ',' | '\u{1A}' | '\0')
}

pub(super) fn is_dot(letter: char) -> bool {
    matches!(letter, '.' | '…')
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter| is_blank(letter) || is_dot(letter) || letter == ';').filter(|word| !word.is_empty())
}

/// Whether a word is castling, or is short and has a square in it. It may begin with a piece of any language.
pub(super) fn looks_like_move(word: &str) -> bool {
    let word = word.strip_prefix(|letter: char| letter.is_uppercase() && !"ABCDEFGHO".contains(letter)).unwrap_or(word);
    let word = word.to_ascii_lowercase();
    let has_square = word.as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
    let is_of_move = |letter: char| !letter.is_ascii_alphabetic() || "abcdefghkqrnx".contains(letter);
    word.starts_with("o-o")
        || word.starts_with("0-0")
        || (has_square && word.len() <= 10 && word.chars().all(is_of_move))
}

/// Whether a line between games is prose, with nothing in it that looks like a move.
pub(super) fn is_title(line: &str) -> bool {
    let first_word = line.split(is_blank).next().unwrap_or_default();
    let is_numbered = first_word.trim_start_matches(|letter: char| letter.is_ascii_digit()).starts_with('.');
    !(line.starts_with(['[', '{', ';'])
        || tags::result(first_word).is_some()
        || is_numbered
        || words(line).any(looks_like_move))
}

/// Whether what follows a semicolon is the next numbered move, as in `1. e4 e5; 2. Nf3`.
pub(super) fn is_next_move(text: &str) -> bool {
    let ahead = text.split(';').next().unwrap_or_default();
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let is_movetext = |word| is_number(word) || looks_like_move(word) || tags::result(word).is_some();
    words(ahead).next().is_some_and(is_number) && words(ahead).nth(1).is_some() && words(ahead).all(is_movetext)
}

/// Whether a line is a tag that has lost its opening bracket.
pub(super) fn is_rest_of_tag(line: &str) -> bool {
    !line.starts_with(['[', '{', ';']) && line.trim_end().ends_with("\"]") && !line.contains(['[', '{'])
}

/// Whether a line has a NUL that is no padding at the end of a file, or before one that was joined to it.
pub(super) fn has_stray_nul(line: &str) -> bool {
    let line = line.trim_end_matches(is_blank);
    let inner = line.trim_start_matches(is_blank);
    if inner.starts_with('[') { inner.contains('\0') } else { line.contains('\0') }
}
