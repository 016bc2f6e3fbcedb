//! Answering `go`.

use super::analysis_table;
use super::command::Go;
use super::options::Settings;
use super::output::{self, Scale, note, say};
use super::reader::Ticket;
use super::session::Session;
use crate::chess::{self, Color};
use crate::family::{AnyGame, DEEPEST_PERFT, Playable, Spelling, with_game};
use crate::nnue;
use crate::random::Random;
use crate::search::{Clock, Engine, Limits, Report, Task};
use std::time::Duration;

/// A book move is searched this deep, for a score and a move to ponder on.
const BOOK_DEPTH: u32 = 6;

impl Session {
    pub(super) fn go(&mut self, go: &Go, ticket: &Ticket) {
        if ticket.is_queued {
            ticket.signals.restart_clock();
        }
        go.complaint.iter().for_each(note);
        if let Some(depth) = go.perft {
            let last_line = match self.game() {
                Ok(game) => with_game!(game, |game| divide(game, depth, self.settings.spelling, ticket)),
                Err(cause) => Err(cause.into()),
            };
            ticket.close();
            return last_line.map_or_else(note, say);
        }
        let search = Search { go, ticket, settings: &self.settings, is_for_person: self.is_for_person };
        let line = match &self.game {
            Some(AnyGame::Chess(game)) => search.in_chess(game, &mut self.engine),
            Some(AnyGame::Variant(game)) => {
                search.run(game, &mut self.engine, search.task(game), Scale { model: None, shows_wdl: false })
            }
            None => Vec::new(),
        };
        ticket.signals.wait_for_release(go.is_endless());
        ticket.close();
        output::best_move(&line);
    }
}

/// Prints the count under each move, and returns the line with their total.
fn divide<G: Playable>(game: &G, depth: i64, spelling: Spelling, ticket: &Ticket) -> Result<String, String> {
    let depth = u32::try_from(depth.max(0)).ok().filter(|&depth| depth <= DEEPEST_PERFT);
    let depth = depth.ok_or(format!("perft goes no deeper than {DEEPEST_PERFT}"))?;
    let mut total = u64::from(depth == 0);
    for mv in game.legal_moves().into_iter().filter(|_| depth > 0) {
        let mut child = game.clone();
        child.push(mv);
        // A script that sends `quit` right behind a short count still gets its answer.
        let is_stopped = || ticket.signals.is_stopped() && ticket.signals.elapsed() > Duration::from_millis(500);
        let count = child.perft(depth - 1, &is_stopped).ok_or("perft was stopped")?;
        say(format!("{}: {count}", game.coordinates(mv, spelling)));
        total += count;
    }
    Ok(format!("\nNodes searched: {total}"))
}

struct Search<'a> {
    go: &'a Go,
    ticket: &'a Ticket,
    settings: &'a Settings,
    is_for_person: bool,
}

impl Search<'_> {
    fn in_chess(&self, game: &chess::Game, engine: &mut Engine) -> Vec<String> {
        let mut task = self.task(game);
        if let Some(mv) = self.book_move(game.position()) {
            note("book move");
            (task.moves, task.limits.depth) = (vec![mv], Some(task.limits.depth.unwrap_or(BOOK_DEPTH).min(BOOK_DEPTH)));
        }
        let model = Some((engine.network.wdl, nnue::material(game.position())));
        self.run(game, engine, task, Scale { model, shows_wdl: self.settings.shows_wdl })
    }

    fn book_move(&self, position: &chess::Position) -> Option<chess::Move> {
        let (go, settings) = (self.go, self.settings);
        let is_analysis = settings.is_analysing
            || settings.line_count > 1
            || go.is_endless()
            || go.mate.is_some()
            || !go.search_moves.is_empty();
        let book = settings
            .book
            .as_ref()
            .filter(|_| settings.uses_book && !is_analysis && position.move_number() <= settings.book_depth)?;
        book.choose(position, (!settings.plays_best_book_move).then(Random::unpredictable).as_mut())
    }

    fn task<G: Playable>(&self, game: &G) -> Task<G::Move> {
        let moves =
            self.go.search_moves.iter().filter_map(|text| game.find_move(text, self.settings.spelling)).collect();
        Task {
            limits: self.limits(game.side()),
            signals: self.ticket.signals.clone(),
            moves,
            line_count: self.settings.line_count,
        }
    }

    fn limits(&self, side: Color) -> Limits {
        let (go, overhead) = (self.go, self.settings.move_overhead);
        let count = |value: i64| value.clamp(1, u32::MAX.into()) as u32;
        let time = |milliseconds: i64| Duration::from_millis(milliseconds.max(0) as u64);
        // A client that sends only the opponent's clock still expects a move.
        let has_other_limit = [go.move_time, go.depth, go.nodes, go.mate].iter().any(Option::is_some);
        let clock = go.times[side].or(go.times[!side].filter(|_| !has_other_limit)).map(|remaining| Clock {
            remaining: time(remaining).saturating_sub(overhead),
            increment: time(go.increments[side].unwrap_or(0)),
            moves_to_go: go.moves_to_go.filter(|&moves| moves > 0).map(count),
            ponders: self.settings.ponders,
        });
        let (depth, nodes, mate) = (go.depth.map(count), go.nodes.map(|nodes| nodes.max(1) as u64), go.mate.map(count));
        Limits { depth, nodes, soft_nodes: None, move_time: go.move_time.map(time), clock, mate }
    }

    /// Searches aloud, and returns the best line.
    fn run<G: Playable>(&self, game: &G, engine: &mut Engine, task: Task<G::Move>, scale: Scale) -> Vec<String> {
        let spell = |moves: &[G::Move]| moves.iter().map(|&mv| game.coordinates(mv, self.settings.spelling)).collect();
        if self.is_for_person {
            analysis_table::heading();
        }
        let mut show = |report: &Report<G::Move>| match self.is_for_person {
            true => analysis_table::report(game, report, scale),
            false => output::report(&report.map(spell), scale),
        };
        spell(&game.search(engine, task, Some(&mut show)).lines[0].moves)
    }
}
