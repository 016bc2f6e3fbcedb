//! Answering `go`.

use super::analysis_table;
use super::command::Go;
use super::output::{self, note};
use super::reader::Ticket;
use super::session::Session;
use super::settings::Settings;
use super::ucci::{self, Dialect};
use crate::engine::{Analysis, Engine, Progress, Searchable};
use crate::random::Random;
use crate::rules::chess::{self, Color};
use crate::rules::{AnyGame, DEEPEST_PERFT, Playable, Spelling, with_game};
use crate::search::{Clock, Limits, Search};
use crate::terminal::say;
use crate::text::quote;
use std::time::{Duration, Instant};

/// A book move is searched this deep, for a score and a move to ponder on.
const BOOK_DEPTH: u32 = 6;

impl Session {
    pub(super) fn go(&mut self, go: &Go, ticket: &Ticket) {
        let started = ticket.started.unwrap_or_else(Instant::now);
        go.complaint.iter().for_each(note);
        if let Some(depth) = go.perft {
            let last_line = match self.game() {
                Ok(game) => with_game!(game, |game| divide(game, depth, self.settings.spelling, ticket)),
                Err(cause) => Err(cause.into()),
            };
            ticket.close();
            return last_line.map_or_else(note, say);
        }
        let ucci = self.ucci.as_ref();
        let go = &ucci.unwrap_or(&Dialect::default()).translate(go);
        let answer = Answer { go, ucci, ticket, started, settings: &self.settings, is_for_person: self.is_for_person };
        let line = match &self.game {
            Some(AnyGame::Chess(game)) => answer.in_chess(game, &mut self.engine),
            Some(AnyGame::Variant(game)) => answer.search_aloud(game, &mut self.engine, answer.request(game)),
            None => Vec::new(),
        };
        ticket.control.wait_for_release(go.is_endless());
        ticket.close();
        if line.is_empty() && ucci.is_some() { say("nobestmove") } else { output::best_move(&line) }
    }
}

/// Prints the count under each move, and returns the line with their total.
fn divide<G: Playable>(game: &G, depth: i64, spelling: Spelling, ticket: &Ticket) -> Result<String, String> {
    let depth = u32::try_from(depth.max(0)).ok().filter(|&depth| depth <= DEEPEST_PERFT);
    let depth = depth.ok_or(format!("perft goes no deeper than {DEEPEST_PERFT}"))?;
    let started = Instant::now();
    let mut total = u64::from(depth == 0);
    for mv in game.legal_moves().into_iter().filter(|_| depth > 0) {
        let mut child = game.branch();
        child.push(mv);
        // A script that sends `quit` right behind a short count still gets its answer.
        let is_stopped = || ticket.control.is_stopped() && started.elapsed() > Duration::from_millis(500);
        let count = child.perft(depth - 1, &is_stopped).ok_or("perft was stopped")?;
        say(format!("{}: {count}", game.coordinates(mv, spelling)));
        total += count;
    }
    Ok(format!("\nNodes searched: {total}"))
}

/// One `go`, while it is answered.
struct Answer<'a> {
    started: Instant,
    go: &'a Go,
    ucci: Option<&'a Dialect>,
    ticket: &'a Ticket,
    settings: &'a Settings,
    is_for_person: bool,
}

impl Answer<'_> {
    fn in_chess(&self, game: &chess::Game, engine: &mut Engine) -> Vec<String> {
        let mut search = self.request(game);
        if let Some(mv) = self.book_move(game) {
            note("book move");
            search = search.moves([mv]);
            search.limits = search.limits.depth(search.limits.depth.unwrap_or(BOOK_DEPTH).min(BOOK_DEPTH));
        }
        self.search_aloud(game, engine, search)
    }

    fn is_analysis(&self) -> bool {
        self.settings.is_analysing || self.go.is_endless() || self.go.mate.is_some()
    }

    fn book_move(&self, game: &chess::Game) -> Option<chess::Move> {
        let settings = self.settings;
        let is_free_choice = !self.is_analysis() && settings.multi_pv == 1 && self.go.search_moves.is_empty();
        let is_wanted = settings.uses_book && is_free_choice && game.move_number() <= settings.book_depth;
        let book = settings.book.as_ref().filter(|_| is_wanted)?;
        book.choose(game, (!settings.plays_best_book_move).then(Random::unpredictable).as_mut())
    }

    fn request<G: Playable>(&self, game: &G) -> Search<G::Move> {
        let find = |text: &String| game.find_move(text, self.settings.spelling).or_else(|| game.parse_move(text).ok());
        let mut moves: Vec<G::Move> = self.go.search_moves.iter().filter_map(find).collect();
        let illegal: Vec<&str> =
            self.go.search_moves.iter().filter(|text| find(text).is_none()).map(String::as_str).collect();
        if !illegal.is_empty() {
            let remedy = if moves.is_empty() { "so all moves are searched" } else { "and is left out" };
            note(format!("searchmoves: {} is not legal here, {remedy}", quote(&illegal.join(" "))));
        }
        if let Some(banned) = self.ucci.map(|dialect| &dialect.banned_moves).filter(|banned| !banned.is_empty()) {
            let banned: Vec<G::Move> = banned.iter().filter_map(find).collect();
            moves = game.legal_moves().into_iter().filter(|mv| !banned.contains(mv)).collect();
        }
        let search = Search::new(self.limits(game.side())).multi_pv(self.settings.multi_pv).moves(moves);
        search.analysis(self.is_analysis()).control(&self.ticket.control).since(self.started)
    }

    fn limits(&self, side: Color) -> Limits {
        let go = self.go;
        let overhead = self.settings.move_overhead;
        let count = |value: i64| value.clamp(1, u32::MAX.into()) as u32;
        let time = |milliseconds: i64| Duration::from_millis(milliseconds.max(0) as u64);
        // A client that sends only the opponent's clock still expects a move.
        let has_other_limit = [go.move_time, go.depth, go.nodes, go.mate].iter().any(Option::is_some);
        let clock = go.times[side].or(go.times[!side].filter(|_| !has_other_limit)).map(|remaining| {
            Clock::new(time(remaining).saturating_sub(overhead))
                .increment(time(go.increments[side].unwrap_or(0)))
                .moves_to_go(go.moves_to_go.filter(|&moves| moves > 0).map_or(0, count))
                .ponders(self.settings.ponders)
        });
        let depth = go.depth.map(count);
        let nodes = go.nodes.map(|nodes| nodes.max(1) as u64);
        let mate = go.mate.map(count);
        let move_time = go.move_time.map(|milliseconds| time(milliseconds).saturating_sub(overhead));
        Limits { depth, nodes, soft_nodes: None, move_time, clock, mate }
    }

    /// Prints the search as it goes, and returns the best line.
    fn search_aloud<G: Searchable>(&self, game: &G, engine: &mut Engine, search: Search<G::Move>) -> Vec<String> {
        let Settings { spelling, shows_wdl, .. } = *self.settings;
        let spell = |moves: &[G::Move]| moves.iter().map(|&mv| game.coordinates(mv, spelling)).collect();
        let tablebases = engine.tablebases();
        let show = |analysis: &Analysis<G::Move>| {
            let failures = tablebases.iter().flat_map(|tables| tables.take_failures());
            failures.for_each(|failure| note(format!("SyzygyPath: {failure}")));
            match self.is_for_person {
                true => analysis_table::lines(game, analysis),
                false if self.ucci.is_some() => ucci::best_line(analysis, spell),
                false => output::lines(analysis, spell, shows_wdl),
            }
        };
        if self.is_for_person {
            analysis_table::heading();
        }
        let analysis = engine.analyse_any(game, search, &mut |progress| match progress {
            Progress::Lines(so_far) => show(&so_far),
            _ if self.is_for_person || self.ucci.is_some() => {}
            Progress::CurrentMove { depth, mv, number } => {
                output::current_move(depth, game.coordinates(mv, spelling), number);
            }
            Progress::Heartbeat(statistics) => output::heartbeat(statistics),
        });
        show(&analysis);
        spell(analysis.line())
    }
}
