//! The choice of a game, by its name.

use super::chess;
use super::variants::catalogue::GAMES;
use super::variants::{Shape, Variant};
use crate::text::quote;
use std::fmt;

/// Which game is played.
///
/// ```
/// use scacchia::Kind;
///
/// assert_eq!(Kind::named("Xiangqi")?.shape().ranks, 10);
/// assert!(Kind::names().any(|name| name == "capablanca") && Kind::named("go").is_err());
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub enum Kind {
    /// With Chess960.
    #[default]
    Chess,
    /// Any other game, from [`Self::named`].
    Variant(&'static Variant),
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Kind {}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Kind {
    /// The room for a name in a file.
    pub(crate) const TAG_BYTES: usize = 12;

    pub(crate) fn tag(self) -> [u8; Self::TAG_BYTES] {
        std::array::from_fn(|index| self.name().as_bytes().get(index).copied().unwrap_or(0))
    }

    pub(crate) fn from_tag(tag: [u8; Self::TAG_BYTES]) -> Result<Self, String> {
        let name = String::from_utf8_lossy(&tag).replace('\0', "");
        Self::named(&name).map_err(|_| format!("it is for the unknown game {}", quote(&name)))
    }

    /// The names of all the games.
    pub fn names() -> impl Iterator<Item = &'static str> {
        std::iter::once("chess").chain(GAMES.iter().map(|rules| rules.name))
    }

    /// Reads a name in any letter case.
    ///
    /// # Errors
    /// If no game has that name. The message lists those that there are.
    pub fn named(name: &str) -> Result<Self, String> {
        if name.eq_ignore_ascii_case("chess") {
            return Ok(Self::Chess);
        }
        let games = || Self::names().collect::<Vec<_>>().join(", ");
        Variant::named(name).map(Self::Variant).ok_or_else(|| format!("{} is not one of {}", quote(name), games()))
    }

    /// In lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chess => "chess",
            Self::Variant(variant) => variant.rules.name,
        }
    }

    /// The usual start position.
    pub fn start_fen(self) -> &'static str {
        match self {
            Self::Chess => chess::fen::START,
            Self::Variant(variant) => variant.rules.start,
        }
    }

    /// Its board.
    pub fn shape(self) -> Shape {
        match self {
            Self::Chess => Shape::CHESS,
            Self::Variant(variant) => variant.rules.shape,
        }
    }

    /// The capital letter and the name of each type of piece.
    pub fn piece_names(self) -> Vec<(char, &'static str)> {
        match self {
            Self::Chess => chess::Role::ALL.map(|role| (role.letter(), role.name())).into(),
            Self::Variant(variant) => variant.rules.piece_types.iter().map(|each| (each.letter(), each.name)).collect(),
        }
    }
}
