//! Answering `go`.

use super::command::Go;
use super::output::{self, note};
use super::reader::Ticket;
use super::session::Session;
use super::settings::Settings;
use super::ucci::{self, Dialect};
use crate::terminal::{analysis_table, say};
use scacchia::AnyMove;
use scacchia::host::Instant;
use scacchia::text::quote;
use scacchia::{Analysis, AnyGame, Clock, Color, Engine, Limits, Progress, Search, Spelling};
use std::time::Duration;

/// A book move is searched this deep, for a score and a move to ponder on.
const BOOK_DEPTH: u32 = 6;

impl Session {
    pub(super) fn go(&mut self, go: &Go, ticket: &Ticket) {
        let started = ticket.started.unwrap_or_else(Instant::now);
        go.complaint.iter().for_each(note);
        if let Some(depth) = go.perft {
            let game = self.game().map_err(String::from);
            let last_line = game.and_then(|game| divide(game, depth, self.settings.spelling, ticket));
            ticket.close();
            return last_line.map_or_else(note, say);
        }
        let ucci = self.ucci.as_ref();
        let go = &ucci.unwrap_or(&Dialect::default()).translate(go);
        let answer = Answer { go, ucci, ticket, started, settings: &self.settings, is_for_person: self.is_for_person };
        let line = self.game.as_ref().map_or(Vec::new(), |game| answer.best_line(game, &mut self.engine));
        ticket.control.wait_for_release(go.is_endless());
        ticket.close();
        if line.is_empty() && ucci.is_some() { say("nobestmove") } else { output::best_move(&line) }
    }
}

/// Prints the count under each move, and returns the line with their total.
fn divide(game: &AnyGame, depth: i64, spelling: Spelling, ticket: &Ticket) -> Result<String, String> {
    let depth = u32::try_from(depth.max(0)).ok().filter(|&depth| depth <= AnyGame::DEEPEST_PERFT);
    let depth = depth.ok_or(format!("perft goes no deeper than {}", AnyGame::DEEPEST_PERFT))?;
    let started = Instant::now();
    let mut total = u64::from(depth == 0);
    for mv in game.legal_moves().into_iter().filter(|_| depth > 0) {
        let mut child = game.branch();
        child.play(mv).map_err(|error| error.to_string())?;
        // A script that sends `quit` right behind a short count still gets its answer.
        let is_stopped = || ticket.control.is_stopped() && started.elapsed() > Duration::from_millis(500);
        let count = child.perft(depth - 1, &is_stopped).ok_or("perft was stopped")?;
        say(format!("{}: {count}", game.coordinates(mv, spelling)));
        total += count;
    }
    Ok(format!("\nNodes searched: {total}"))
}

fn count(value: i64) -> u32 {
    value.clamp(1, u32::MAX.into()) as u32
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
    /// It is empty if no move may be played.
    fn best_line(&self, game: &AnyGame, engine: &mut Engine) -> Vec<String> {
        let Some(mut moves) = self.allowed_moves(game) else { return Vec::new() };
        let mut limits = self.limits(game.side());
        if let Some(mv) = self.book_move(game) {
            note("book move");
            moves = vec![mv];
            limits = limits.depth(self.go.depth.map_or(BOOK_DEPTH, count).min(BOOK_DEPTH));
        }
        let search = Search::new(limits).multi_pv(self.settings.multi_pv).moves(moves).analysis(self.is_analysis());
        self.search_aloud(game, engine, search.control(&self.ticket.control).since(self.started))
    }

    fn is_analysis(&self) -> bool {
        self.settings.is_analysing || self.go.is_endless() || self.go.mate.is_some()
    }

    fn book_move(&self, game: &AnyGame) -> Option<AnyMove> {
        let settings = self.settings;
        let is_free_choice = !self.is_analysis() && settings.multi_pv == 1 && self.go.search_moves.is_empty();
        let is_wanted = settings.uses_book && is_free_choice && game.move_number() <= settings.book_depth;
        let book = settings.book.as_ref().filter(|_| is_wanted)?;
        let AnyGame::Chess(game) = game else { return None };
        if settings.plays_best_book_move { book.heaviest(game) } else { book.choose(game) }.map(AnyMove::from)
    }

    /// The moves to choose from, where an empty list stands for all. None if all are banned.
    fn allowed_moves(&self, game: &AnyGame) -> Option<Vec<AnyMove>> {
        let find = |text: &String| game.find_move(text, self.settings.spelling).or_else(|| game.parse_move(text).ok());
        let mut moves: Vec<AnyMove> = self.go.search_moves.iter().filter_map(find).collect();
        let illegal: Vec<&str> =
            self.go.search_moves.iter().filter(|text| find(text).is_none()).map(String::as_str).collect();
        if !illegal.is_empty() {
            let remedy = if moves.is_empty() { "so all moves are searched" } else { "and is left out" };
            note(format!("searchmoves: {} is not legal here, {remedy}", quote(&illegal.join(" "))));
        }
        let Some(banned) = self.ucci.map(|dialect| &dialect.banned_moves).filter(|banned| !banned.is_empty()) else {
            return Some(moves);
        };
        let banned: Vec<AnyMove> = banned.iter().filter_map(find).collect();
        if moves.is_empty() {
            moves = game.legal_moves();
        }
        moves.retain(|mv| !banned.contains(mv));
        (!moves.is_empty()).then_some(moves)
    }

    fn limits(&self, side: Color) -> Limits {
        let go = self.go;
        let overhead = self.settings.move_overhead;
        let time = |milliseconds: i64| Duration::from_millis(milliseconds.max(0) as u64);
        // A client that sends only the opponent's clock still expects a move.
        let has_other_limit = [go.move_time, go.depth, go.nodes, go.mate].iter().any(Option::is_some);
        let clock = go.times[side].or(go.times[!side].filter(|_| !has_other_limit)).map(|remaining| {
            Clock::new(time(remaining).saturating_sub(overhead))
                .increment(time(go.increments[side].unwrap_or(0)))
                .moves_to_go(go.moves_to_go.filter(|&moves| moves > 0).map_or(0, count))
                .ponders(self.settings.ponders)
        });
        let mut limits = Limits::default();
        limits = go.depth.map(count).into_iter().fold(limits, Limits::depth);
        limits = go.nodes.map(|nodes| nodes.max(1) as u64).into_iter().fold(limits, Limits::nodes);
        limits = go.mate.map(count).into_iter().fold(limits, Limits::mate);
        limits =
            go.move_time.map(|whole| time(whole).saturating_sub(overhead)).into_iter().fold(limits, Limits::move_time);
        clock.into_iter().fold(limits, Limits::clock)
    }

    /// Prints the search as it goes, and returns the best line.
    fn search_aloud(&self, game: &AnyGame, engine: &mut Engine, search: Search<AnyMove>) -> Vec<String> {
        let Settings { spelling, shows_wdl, .. } = *self.settings;
        let spell = |moves: &[AnyMove]| moves.iter().map(|&mv| game.coordinates(mv, spelling)).collect();
        let show = |analysis: &Analysis<AnyMove>| match self.is_for_person {
            true => analysis_table::lines(game, analysis),
            false if self.ucci.is_some() => ucci::best_line(analysis, spell),
            false => output::lines(analysis, spell, shows_wdl),
        };
        if self.is_for_person {
            analysis_table::heading();
        }
        let analysis = engine.analyse_any(game, search, |progress| match progress {
            Progress::Lines(so_far) => show(&so_far),
            Progress::NoMate(moves) => note(format!("there is no mate in {moves}")),
            _ if self.is_for_person || self.ucci.is_some() => {}
            Progress::CurrentMove { depth, mv, number } => {
                output::current_move(depth, game.coordinates(mv, spelling), number);
            }
            Progress::Heartbeat(statistics) => output::heartbeat(statistics),
            _ => {}
        });
        engine.tablebase_failures().iter().for_each(|failure| note(format!("SyzygyPath: {failure}")));
        show(&analysis);
        spell(analysis.line())
    }
}
