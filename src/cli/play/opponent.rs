//! The engine as a sparring partner: it opens soundly, knows when to resign, and gives advice.

use super::Arguments;
use crate::engine::{Analysis, Engine, Evaluation, Searchable};
use crate::oracle::{Book, repertoire};
use crate::random::Random;
use crate::rules::Kind;
use crate::rules::chess::{self, Color};
use crate::search::{Clock, Limits, Search};
use std::error::Error;
use std::time::Duration;

const ASSESSMENT_NODES: u64 = 20_000;
/// It resigns when it has been this many centipawns behind for so many moves. Odds that it gave do not count.
const HOPELESS: (i32, u32) = (700, 3);
/// It takes a draw when it is this far behind, or from this move on when it is no further ahead.
const DRAW_TERMS: (i32, u32) = (40, 30);

pub(super) struct Opponent {
    pub(super) engine: Engine,
    pub(super) elo: Option<i32>,
    book: Option<Book>,
    is_chess: bool,
    move_time: Duration,
    may_resign: bool,
    random: Random,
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
            book: arguments.book.as_deref().map(Book::open).transpose()?,
            is_chess: matches!(kind, Kind::Chess),
            move_time: Duration::from_millis(arguments.movetime),
            may_resign: !arguments.no_resign,
            random: Random::unpredictable(),
            side: Color::Black,
            lead_at_start: 0,
            hopeless_moves: 0,
        })
    }

    pub(super) fn begin(&mut self, start: &impl Searchable, side: Color) {
        self.side = side;
        self.hopeless_moves = 0;
        self.lead_at_start = self.lead(start);
        self.engine.new_game();
    }

    /// Its move, or none if it resigns.
    pub(super) fn choose<G: Searchable>(&mut self, game: &G, clock: Option<Clock>) -> Option<G::Move> {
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
        self.engine.analyse_any(game, Search::new(limits), &mut |_| {}).best_move()
    }

    fn opening_move<G: Searchable>(&mut self, game: &G) -> Option<G::Move> {
        // A book knows nothing of the past, so it is left once a position could have come before.
        let position = game.as_chess().filter(|_| self.is_chess && game.idle_plies() < 8)?;
        let as_chess = chess::Game::new(position);
        let mv = match &self.book {
            Some(book) => book.choose(&as_chess, Some(&mut self.random)),
            None => repertoire::choose(&as_chess, &mut self.random),
        };
        game.legal_moves().into_iter().find(|&legal| game.as_chess_move(legal) == mv)
    }

    pub(super) fn takes_draw(&mut self, game: &impl Searchable) -> bool {
        let (margin, from_move) = DRAW_TERMS;
        self.lead(game) <= if game.move_number() >= from_move { margin } else { -margin }
    }

    /// At full strength.
    pub(super) fn advise<G: Searchable>(&mut self, game: &G) -> Analysis<G::Move> {
        self.analyse(game, Limits::default().move_time(self.move_time))
    }

    fn analyse<G: Searchable>(&mut self, game: &G, limits: Limits) -> Analysis<G::Move> {
        self.engine.analyse_any(game, Search::new(limits).analysis(true), &mut |_| {})
    }

    /// In centipawns.
    fn lead(&mut self, game: &impl Searchable) -> i32 {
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
