//! What the protocol acts on: the engine, its settings and the current game.

use super::settings::Settings;
use super::ucci::Dialect;
use once_cell::unsync::Lazy;
use scacchia::{AnyGame, Engine, Kind};
use std::io::IsTerminal;

pub(crate) struct Session {
    /// Made on first use, so that `uci` is answered before any slow set-up.
    pub(super) engine: Lazy<Engine>,
    pub(super) settings: Settings,
    /// The game that is being played, and the one that `UCI_Variant` names.
    pub(super) kind: Kind,
    pub(super) chosen_kind: Kind,
    /// Whether `startpos` means xiangqi, since the last FEN did.
    pub(super) has_sent_xiangqi_fen: bool,
    pub(super) ucci: Option<Dialect>,
    /// None after a bad `position`.
    pub(super) game: Option<AnyGame>,
    /// Whether the output is for a person: it goes to a terminal, and no `uci` has come.
    pub(super) is_for_person: bool,
    /// Whether `genfens` or `bench` has failed, which the exit status must tell a script.
    pub(super) has_failed_job: bool,
}

impl Session {
    pub(crate) fn new() -> Self {
        let kind = Kind::Chess;
        let is_for_person = std::io::stdout().is_terminal();
        Self {
            engine: Lazy::new(Engine::new),
            settings: Settings::default(),
            kind,
            chosen_kind: kind,
            has_sent_xiangqi_fen: false,
            ucci: None,
            game: Some(AnyGame::new(kind)),
            is_for_person,
            has_failed_job: false,
        }
    }

    pub(crate) fn exit_status(&self) -> u8 {
        self.has_failed_job.into()
    }

    pub(super) fn game(&self) -> Result<&AnyGame, &'static str> {
        self.game.as_ref().ok_or("there is no position, because the last one was bad")
    }
}
