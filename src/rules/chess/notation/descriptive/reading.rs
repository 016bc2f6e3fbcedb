//! From text to phrases. Words first become one letter each, so that one small grammar reads all three styles.

use super::{Deed, File, Phrase, PieceName, Place, is_paired};
use crate::rules::chess::Role;

/// Longer words come before their beginnings. `c` is "contrary", `t` castling and `e` en passant.
#[rustfmt::skip]
const WORDS: &[(&str, &str)] = &[
    ("o-o-o", "tQ"), ("0-0-0", "tQ"), ("o-o", "tK"), ("0-0", "tK"), ("castles", "t"), ("transported", "t"),
    ("king", "K"), ("queen", "Q"), ("rook", "R"), ("bishop", "B"), ("knight", "N"), ("pawn", "P"),
    ("takes", "x"), ("to", "-"), ("on", "/"), ("at", "/"), ("(", "/"), ("becomes", "="), ("contrary", "c"),
    ("square", "1"), ("sq", "1"), ("enpassant", "e"), ("ep", "e"), ("checkmate", "#"), ("mate", "#"), ("check", "+"),
    ("ch", "+"), ("discovered", ""), ("dis", ""), ("double", ""), ("dbl", ""), ("side", ""), ("with", ""),
    ("'s", ""), ("’s", ""), ("–", "-"), ("—", "-"), ("×", "x"), (")", ""), ("!", ""), ("?", ""), (",", ""),
];

/// What a text can mean, likeliest first. `Kn` is a knight, `KN` the king's knight, and `kn` either.
pub(super) fn phrases(text: &str) -> Vec<Phrase> {
    let text: String = text.chars().filter(|&letter| !letter.is_whitespace() && letter != '.').collect();
    [false, true].into_iter().filter_map(|is_kn_knight| phrase(&symbols(&text, is_kn_knight)?)).collect()
}

fn symbols(mut text: &str, is_kn_knight: bool) -> Option<String> {
    let mut symbols = String::new();
    while let Some(letter) = text.chars().next() {
        let begins = |word: &str| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        let is_knight = (begins("kt") && !["kto", "ktakes", "ktransported"].into_iter().any(begins))
            || text.starts_with("Kn")
            || (is_kn_knight && text.starts_with("kn"));
        let length = if let Some((word, symbol)) = WORDS.iter().find(|(word, _)| begins(word)) {
            symbols += symbol;
            word.len()
        } else if is_knight {
            symbols.push('N');
            2
        } else {
            symbols.push("KQRBNPx-/=+#12345678".chars().find(|symbol| symbol.eq_ignore_ascii_case(&letter))?);
            1
        };
        text = &text[length..];
    }
    Some(symbols)
}

fn phrase(symbols: &str) -> Option<Phrase> {
    let body = symbols.trim_end_matches(['+', '#', 'e', '/']);
    let remarks = &symbols[body.len()..];
    let (body, promotion) = match body.as_bytes() {
        [.., mark, letter @ (b'Q' | b'R' | b'B' | b'N')] if b"=/8".contains(mark) && !body.contains('t') => {
            (body[..body.len() - 1].trim_end_matches(['=', '/']), Role::from_letter(char::from(*letter)))
        }
        _ => (body, None),
    };
    let deed = if let Some((_, wing)) = body.split_once('t') {
        Deed::Castles { wing: wing.chars().find(|letter| "KQ".contains(*letter)).and_then(Role::from_letter) }
    } else if let Some((mover, victim)) = body.split_once('x') {
        Deed::Takes(piece(mover)?, piece(victim)?)
    } else {
        let (mover, target) = body.split_once('-')?;
        Deed::Goes(piece(mover)?, place(target).filter(|place| place.file.is_some())?)
    };
    Some(Phrase {
        deed,
        promotion,
        is_en_passant: remarks.contains('e'),
        is_check: remarks.contains('+'),
        is_mate: remarks.contains('#'),
    })
}

fn piece(symbols: &str) -> Option<PieceName> {
    let (name, place) = match symbols.split_once('/') {
        Some((name, square)) => (name, Some(place(square)?)),
        None => (symbols, None),
    };
    if let Some(prefix) = name.strip_suffix('P') {
        let file = if prefix.is_empty() { None } else { Some(file(prefix)?) };
        return Some(PieceName { role: Role::Pawn, wing: None, file, place });
    }
    // A piece is named as its file is.
    file(name).map(|File { wing, role }| PieceName { role, wing, file: None, place })
}

fn place(symbols: &str) -> Option<Place> {
    let (name, is_contrary) = symbols.strip_prefix('c').map_or((symbols, false), |name| (name, true));
    let (name, digit) = name.split_at(name.len().checked_sub(1)?);
    let rank = digit.parse::<u8>().ok()? - 1;
    let file = if name.is_empty() { None } else { Some(file(name)?) };
    Some(Place { file, rank: if is_contrary { 7 - rank } else { rank } })
}

fn file(symbols: &str) -> Option<File> {
    let role = |letter: char| Role::from_letter(letter).filter(|&role| role != Role::Pawn);
    match symbols.chars().map(role).collect::<Option<Vec<_>>>()?[..] {
        [role] => Some(File { wing: None, role }),
        [wing, role] if is_paired(role) && !is_paired(wing) => Some(File { wing: Some(wing), role }),
        _ => None,
    }
}
