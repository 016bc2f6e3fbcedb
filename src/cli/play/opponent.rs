//! The engine as a sparring partner: it opens soundly, knows when to resign, and gives advice.

use super::Arguments;
use scacchia::{Analysis, Book, Clock, Color, Engine, Evaluation, Kind, Limits, Search};
use scacchia::{AnyGame, AnyMove};
use std::error::Error;
use std::time::Duration;

const ASSESSMENT_NODES: u64 = 20_000;
/// It resigns when it has been this many centipawns behind for so many moves. Odds that it gave do not count.
const HOPELESS: (i32, u32) = (700, 3);
/// It takes a draw when it is this far behind, or from this move on when it is no further ahead.
const DRAW_TERMS: (i32, u32) = (40, 30);

pub(super) struct Opponent {
    engine: Engine,
    pub(super) elo: Option<i32>,
    book: Book,
    move_time: Duration,
    may_resign: bool,
    side: Color,
    lead_at_start: i32,
    hopeless_moves: u32,
}

impl Opponent {
    pub(super) fn new(arguments: &Arguments, kind: Kind, elo: Option<i32>) -> Result<Self, Box<dyn Error>> {
        let mut engine = Engine::new();
        engine.set_elo(elo);
        engine.load_network_for(kind, arguments.net.as_deref())?;
        Ok(Self {
            engine,
            elo,
            book: arguments.book.as_deref().map_or(Ok(Book::built_in()), Book::open)?,
            move_time: Duration::from_millis(arguments.movetime),
            may_resign: !arguments.no_resign,
            side: Color::Black,
            lead_at_start: 0,
            hopeless_moves: 0,
        })
    }

    pub(super) fn begin(&mut self, start: &AnyGame, side: Color) {
        self.side = side;
        self.hopeless_moves = 0;
        self.lead_at_start = self.lead(start);
        self.engine.new_game();
    }

    /// Its move, or none if it resigns.
    pub(super) fn choose(&mut self, game: &AnyGame, clock: Option<Clock>) -> Option<AnyMove> {
        if let Some(mv) = self.opening_move(game) {
            return Some(mv);
        }
        let is_hopeless = self.may_resign && self.lead_at_start > -HOPELESS.0 / 2 && self.lead(game) < -HOPELESS.0;
        self.hopeless_moves = if is_hopeless { self.hopeless_moves + 1 } else { 0 };
        if self.hopeless_moves >= HOPELESS.1 {
            self.hopeless_moves = 0;
            return None;
        }
        let limits = clock.map_or(Limits::default().move_time(self.move_time), |clock| Limits::default().clock(clock));
        self.engine.analyse_any(game, Search::new(limits), |_| {}).best_move()
    }

    fn opening_move(&self, game: &AnyGame) -> Option<AnyMove> {
        let AnyGame::Chess(game) = game else { return None };
        self.book.choose(game).map(AnyMove::from)
    }

    pub(super) fn takes_draw(&mut self, game: &AnyGame) -> bool {
        let (margin, from_move) = DRAW_TERMS;
        self.lead(game) <= if game.move_number() >= from_move { margin } else { -margin }
    }

    /// At full strength.
    pub(super) fn advise(&mut self, game: &AnyGame) -> Analysis<AnyMove> {
        self.analyse(game, Limits::default().move_time(self.move_time))
    }

    fn analyse(&mut self, game: &AnyGame, limits: Limits) -> Analysis<AnyMove> {
        self.engine.analyse_any(game, Search::new(limits).analysis(true), |_| {})
    }

    /// In centipawns.
    fn lead(&mut self, game: &AnyGame) -> i32 {
        let for_mover = match self.analyse(game, Limits::default().nodes(ASSESSMENT_NODES)).evaluation() {
            Evaluation::Centipawns(lead) => lead,
            Evaluation::Mate(moves) => {
                if moves > 0 {
                    30_000
                } else {
                    -30_000
                }
            }
        };
        if game.side() == self.side { for_mover } else { -for_mover }
    }
}
