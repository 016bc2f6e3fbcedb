//! The pieces' letters in other languages. They cannot be read one move at a time, since `R` is a king in some and `P`
//! a knight in another. So they are recognised, and refused.

use super::algebraic::{Description, MoveError, bare};
use crate::rules::chess::{Position, Role};
use crate::text::quote;

/// The letters of the knight, the bishop, the rook, the queen and the king.
const LANGUAGES: [(&str, [&str; 5]); 13] = [
    ("Spanish", ["C", "A", "T", "D", "R"]),
    ("French", ["C", "F", "T", "D", "R"]),
    ("Italian", ["C", "A", "T", "D", "R"]),
    ("Portuguese", ["C", "B", "T", "D", "R"]),
    ("German", ["S", "L", "T", "D", "K"]),
    ("Dutch", ["P", "L", "T", "D", "K"]),
    ("Scandinavian", ["S", "L", "T", "D", "K"]),
    ("Polish", ["S", "G", "W", "H", "K"]),
    ("Czech", ["J", "S", "V", "D", "K"]),
    ("Hungarian", ["H", "F", "B", "V", "K"]),
    ("Turkish", ["A", "F", "K", "V", "Ş"]),
    ("Greek", ["Ι", "Α", "Π", "Β", "Ρ"]),
    ("Russian", ["К", "С", "Л", "Ф", "Кр"]),
];

impl Position {
    /// An error for a text that is a legal move in another language, and does not begin with an English piece.
    pub(super) fn refuse_other_language(&self, text: &str) -> Option<MoveError> {
        if !text.starts_with(char::is_uppercase) || text.starts_with(['N', 'B', 'R', 'Q', 'K']) {
            return None;
        }
        let meaning = |letters: &[&str; 5]| {
            letters.iter().zip(&Role::ALL[1..]).find_map(|(letter, role)| {
                // In capitals throughout, `CXD4` is a pawn's move.
                let rest = bare(text).strip_prefix(letter).filter(|rest| rest.contains(char::is_lowercase))?;
                let description = Description::parse(&format!("{}{rest}", role.letter()))?;
                self.moves().into_iter().find(|&mv| description.fits(self, mv))
            })
        };
        let mv = LANGUAGES.iter().find_map(|(_, letters)| meaning(letters))?;
        let languages: Vec<&str> =
            LANGUAGES.iter().filter(|(_, letters)| meaning(letters).is_some()).map(|&(name, _)| name).collect();
        Some(MoveError(format!(
            "{} looks like {}: write the pieces with their English letters, as in {}",
            quote(text),
            languages.join(" or "),
            self.san(mv)
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_language_is_named_and_never_read_as_a_pawn() {
        let position: Position = "4k3/8/8/8/3p4/2P2N2/3P1P2/3QK3 w - -".parse().unwrap();
        for (text, language) in
            [("Cxd4", "Spanish"), ("Pd4", "Dutch"), ("Sg5+", "German"), ("Dc2", "French"), ("Фc2", "Russian")]
        {
            assert!(position.parse_move(text).unwrap_err().0.contains(language), "{text}");
        }
        for (text, san) in [("cxd4", "cxd4"), ("CXD4", "cxd4"), ("Pc4", "c4"), ("C4", "c4"), ("N\u{200B}g5", "Ng5")] {
            assert_eq!(position.san(position.parse_move(text).unwrap()), san);
        }
        assert!(position.parse_move("cc4").is_err());
    }
}
