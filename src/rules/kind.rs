//! The choice of a game, by its name.

use super::chess::{self, FenError};
use super::playable::Spelling;
use super::variants::Game;
use super::variants::Variant;
use super::variants::catalogue::GAMES;
use crate::text::quote;

/// Which game is played.
#[derive(Clone, Copy, Default)]
pub(crate) enum Kind {
    #[default]
    Chess,
    Variant(&'static Variant),
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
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

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        std::iter::once("chess").chain(GAMES.iter().map(|rules| rules.name))
    }

    /// Reads a name in any letter case.
    pub(crate) fn named(name: &str) -> Result<Self, String> {
        if name.eq_ignore_ascii_case("chess") {
            return Ok(Self::Chess);
        }
        let games = || Self::names().collect::<Vec<_>>().join(", ");
        Variant::named(name).map(Self::Variant).ok_or_else(|| format!("{} is not one of {}", quote(name), games()))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Chess => "chess",
            Self::Variant(variant) => variant.rules.name,
        }
    }

    /// A game from a FEN, with notes on the rights that had to be dropped.
    pub(crate) fn set_up(self, fen: &str, spelling: Spelling) -> Result<(AnyGame, Vec<String>), FenError> {
        match self {
            Self::Chess => chess::Position::from_fen(fen)
                .map(|(position, notes)| (AnyGame::Chess(chess::Game::new(position)), notes)),
            Self::Variant(variant) => {
                let (game, notes) = Game::from_fen(variant, fen, spelling.first_rank(variant.rules.shape))?;
                Ok((AnyGame::Variant(game), notes))
            }
        }
    }

    pub(crate) fn start_fen(self) -> &'static str {
        match self {
            Self::Chess => chess::fen::START,
            Self::Variant(variant) => variant.rules.start,
        }
    }

    pub(crate) fn start(self) -> AnyGame {
        self.set_up(self.start_fen(), Spelling::USUAL).expect("every start position is valid").0
    }
}

#[allow(clippy::large_enum_variant, reason = "games are never kept in numbers")]
pub(crate) enum AnyGame {
    Chess(chess::Game),
    Variant(Game),
}

/// Evaluates `$body` with `$game` bound to the [`Playable`](super::Playable) inside an [`AnyGame`].
macro_rules! with_game {
    ($any:expr, |$game:ident| $body:expr) => {
        match $any {
            $crate::rules::AnyGame::Chess($game) => $body,
            $crate::rules::AnyGame::Variant($game) => $body,
        }
    };
}
pub(crate) use with_game;
