//! What is asked of one search.

use crate::host::Instant;
use crate::search::time::Stopwatch;
use crate::search::time::{Control, Limits};

/// A search with more to it than [`Limits`], for [`Engine::analyse`](crate::Engine::analyse).
///
/// ```
/// use scacchia::{Engine, Game, Limits, Search};
///
/// let game = Game::default();
/// let choices = [game.position().parse_move("a3")?, game.position().parse_move("e4")?];
/// let search = Search::new(Limits::default().depth(8)).moves(choices).multi_pv(2);
/// let analysis = Engine::new().analyse(&game, search, |_| {});
/// assert_eq!(analysis.lines()[1].moves[0], choices[0]);
/// # Ok::<(), scacchia::MoveError>(())
/// ```
pub struct Search<M> {
    pub(crate) limits: Limits,
    pub(crate) multi_pv: usize,
    pub(crate) is_analysis: bool,
    pub(crate) control: Control,
    pub(crate) stopwatch: Option<Stopwatch>,
    moves: Vec<M>,
}

impl<M: PartialEq> Search<M> {
    /// A search for the best move.
    pub fn new(limits: Limits) -> Self {
        Self { limits, multi_pv: 1, is_analysis: false, control: Control::new(), stopwatch: None, moves: Vec::new() }
    }

    /// Finds this many best lines, as far as there are moves.
    #[must_use]
    pub fn multi_pv(self, lines: usize) -> Self {
        Self { multi_pv: lines, ..self }
    }

    /// Chooses only among these moves. If none of them is legal, it chooses among all.
    #[must_use]
    pub fn moves(self, moves: impl IntoIterator<Item = M>) -> Self {
        Self { moves: moves.into_iter().collect(), ..self }
    }

    /// Whether the search is for a position's worth, and not for a move in a game. It then runs at full strength and
    /// without contempt, however the engine is set.
    #[must_use]
    pub fn analysis(self, is_analysis: bool) -> Self {
        Self { is_analysis, ..self }
    }

    /// Lets `control` stop the search.
    #[must_use]
    pub fn control(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    /// Counts the time from `start`, and not from when the search begins.
    #[must_use]
    pub fn since(self, start: Instant) -> Self {
        Self { stopwatch: Some(Box::new(move || start.elapsed())), ..self }
    }

    /// The same search in the moves of one game.
    pub(crate) fn narrowed<N>(self, narrow: impl Fn(M) -> Option<N>) -> Search<N> {
        let Self { limits, multi_pv, is_analysis, control, stopwatch, moves } = self;
        Search {
            limits,
            multi_pv,
            is_analysis,
            control,
            stopwatch,
            moves: moves.into_iter().filter_map(narrow).collect(),
        }
    }

    /// The legal moves that were asked for, or all of them if none was.
    pub(crate) fn root_moves(&self, mut legal: Vec<M>) -> Vec<M> {
        if legal.iter().any(|mv| self.moves.contains(mv)) {
            legal.retain(|mv| self.moves.contains(mv));
        }
        legal
    }
}
