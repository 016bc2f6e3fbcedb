//! The tags of a game, and what they say of its start and its result.

use crate::rules::{AnyGame, Kind, Spelling};
use crate::text::quote;

/// The tags that every game must have, in their order, with the value that says nothing.
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];
/// In lower case, and with only their letters and digits. ICC's `wild/1` castles by rules of its own.
const NAMES_OF_CHESS: &str = "standard normal classical fromposition odds oddschess chess960 960 fischerandom \
    fischerrandom fischerrandomchess frc dfrc freestyle freestylechess nocastle wild0 wild2 wild3 wild4 wild5 wild8 wild8a wildfr";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tags(pub(super) Vec<(String, String)>);

impl Tags {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.as_str())
    }

    pub(super) fn set(&mut self, name: &str, value: &str) {
        match self.0.iter_mut().find(|tag| tag.0.eq_ignore_ascii_case(name)) {
            Some(tag) => tag.1 = value.into(),
            None => self.0.push((name.replace(|letter| !is_of_name(letter), "_"), value.into())),
        }
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.0.retain(|tag| !tag.0.eq_ignore_ascii_case(name));
    }

    /// Puts the seven tags of the roster first, and adds those that are missing.
    pub(super) fn complete_roster(&mut self) {
        for (place, (name, unknown)) in ROSTER.into_iter().enumerate() {
            let found = self.0.iter().position(|tag| tag.0.eq_ignore_ascii_case(name));
            let value = found.map_or(unknown.into(), |index| self.0.remove(index).1);
            self.0.insert(place, (name.into(), value));
        }
    }

    pub(super) fn start(&self) -> Result<AnyGame, String> {
        let name = self.get("Variant").unwrap_or_default();
        let letters = name.to_ascii_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let is_xiangqi = self.get("Game").is_some_and(|game| game.eq_ignore_ascii_case("Chinese Chess"));
        let kind = match letters.as_str() {
            "" if is_xiangqi => Kind::named("xiangqi")?,
            _ if letters.is_empty() || NAMES_OF_CHESS.split(' ').any(|chess| chess == letters) => Kind::Chess,
            _ => Kind::named(&letters).map_err(|_| format!("Scacchia does not play the variant {}", quote(name)))?,
        };
        let fen = self.get("FEN").filter(|fen| !fen.trim().is_empty()).unwrap_or(kind.start_fen());
        AnyGame::from_fen(kind, fen, Spelling::USUAL).map(|(game, _)| game).map_err(|cause| cause.to_string())
    }
}

pub(super) fn is_of_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_-+#=:".contains(letter)
}

pub(super) fn is_of_roster(name: &str) -> bool {
    ROSTER.iter().any(|tag| tag.0.eq_ignore_ascii_case(name))
}

/// A result as PGN writes it.
pub(super) fn result(word: &str) -> Option<&'static str> {
    match word {
        "1-0" | "1:0" => Some("1-0"),
        "0-1" | "0:1" => Some("0-1"),
        "1/2-1/2" | "1/2" | "½-½" | "½" | "0.5-0.5" => Some("1/2-1/2"),
        "*" => Some("*"),
        _ => None,
    }
}
