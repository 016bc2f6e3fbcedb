//! When a search must end.

use std::time::Duration;

/// The limits of a search, of which the first to be reached ends it. Depth 1 is finished under any of them.
///
/// ```
/// use scacchia::Limits;
/// use std::time::Duration;
///
/// let limits = Limits::default().depth(12).move_time(Duration::from_secs(1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    /// No iteration starts past this many nodes.
    pub(crate) soft_nodes: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    pub(crate) mate: Option<u32>,
}

impl Limits {
    /// Searches no deeper than this many plies.
    #[must_use]
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Searches about this many positions.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Searches for this long.
    #[must_use]
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }

    /// Spends as much of the clock as the position deserves.
    #[must_use]
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Looks for a mate in at most this many moves, and ends when it has one or has proved that there is none.
    #[must_use]
    pub fn mate(self, moves: u32) -> Self {
        Self { mate: Some(moves), ..self }
    }
}

/// The mover's clock. Take off what a move costs outside the engine first.
///
/// ```
/// use scacchia::{Clock, Engine, Game, Limits};
/// use std::time::Duration;
///
/// let clock = Clock::new(Duration::from_secs(1)).increment(Duration::from_millis(10));
/// let analysis = Engine::new().search(&Game::default(), Limits::default().clock(clock));
/// assert!(analysis.best_move().is_some());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub(crate) remaining: Duration,
    pub(crate) increment: Duration,
    pub(crate) moves_to_go: Option<u32>,
    pub(crate) ponders: bool,
}

impl Clock {
    /// A clock with this much time for the rest of the game.
    pub fn new(remaining: Duration) -> Self {
        Self { remaining, increment: Duration::ZERO, moves_to_go: None, ponders: false }
    }

    /// Each move earns this much.
    #[must_use]
    pub fn increment(self, increment: Duration) -> Self {
        Self { increment, ..self }
    }

    /// The clock is refilled after this many moves. Zero means never.
    #[must_use]
    pub fn moves_to_go(self, moves: u32) -> Self {
        Self { moves_to_go: (moves > 0).then_some(moves), ..self }
    }

    /// Whether the engine also thinks on the opponent's time, which lets it spend more of its own.
    #[must_use]
    pub fn ponders(self, ponders: bool) -> Self {
        Self { ponders, ..self }
    }
}
