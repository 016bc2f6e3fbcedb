//! What a page asks that UCI has no words for: the rules, PGN and reviews.

use crate::terminal::say;
use scacchia::review::page::{self, Step, Tree};
use scacchia::review::{Reviewer, Subject, Totals};
use scacchia::text::{quote, trim};
use scacchia::{AnyGame, Book, Ending, Engine, Epd, Kind, Limits, PgnReader, Record, Spelling, opening_name};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::error::Error;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const MOST_BYTES: usize = 8 << 20;
const MOST_GAMES: usize = 1000;

type Answer = Result<Value, Box<dyn Error>>;

#[derive(serde::Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Request {
    /// All that a board shows after these moves.
    Position {
        fen: String,
        moves: Vec<String>,
    },
    Steps {
        fen: String,
        moves: Vec<String>,
    },
    /// A FEN, or the first game of the PGN.
    Read,
    Write {
        tags: BTreeMap<String, String>,
        fen: String,
        tree: Tree,
    },
    Review(Review),
}

#[derive(serde::Deserialize)]
struct Review {
    player: Option<String>,
    nodes: Option<std::num::NonZeroU64>,
    #[serde(default)]
    for_page: bool,
}

pub(super) fn answer(message: &[u8]) -> Answer {
    let (request, pgn) = message.split_at(memchr::memchr(b'\n', message).map_or(message.len(), |end| end + 1));
    if pgn.len() > MOST_BYTES {
        return Err(format!("the text is longer than {} MiB", MOST_BYTES >> 20).into());
    }
    match serde_json::from_slice(request)? {
        Request::Position { fen, moves } => position(&fen, &moves),
        Request::Steps { fen, moves } => {
            let mut game = chess(&fen)?;
            let step = |text: &String| Ok(json!(Step::new(&game.branch(), Step::play(&mut game, text)?)));
            moves.iter().map(step).collect()
        }
        Request::Read => read(pgn),
        Request::Write { tags, fen, tree } => {
            let mut record = Record::starting(&chess(&fen)?);
            tags.iter().for_each(|(name, value)| record.set_tag(name, value));
            *record.main_line_mut() = tree.into_variation(record.start())?;
            Ok(record.to_string().into())
        }
        Request::Review(review) => review.run(pgn),
    }
}

fn chess(fen: &str) -> Result<AnyGame, Box<dyn Error>> {
    Ok(AnyGame::from_fen(Kind::Chess, fen, Spelling::USUAL)?.0)
}

fn position(fen: &str, moves: &[String]) -> Answer {
    let mut game = chess(fen)?;
    moves.iter().try_for_each(|text| Step::play(&mut game, text).map(drop))?;
    let AnyGame::Chess(in_chess) = &game else { return Err("it is not chess".into()) };
    let ending = |ending: Ending| json!({ "result": ending.to_string(), "cause": ending.cause });
    Ok(json!({
        "fen": game.fen(),
        "moves": Vec::from_iter(game.legal_moves().into_iter().map(|mv| Step::new(&game, Some(mv)))),
        "ending": game.ending().map(ending),
        "flag_fall": ending(game.flag_fall()),
        "opening": opening_name(in_chess),
        "book_move": Book::built_in().choose(in_chess).map(|mv| mv.to_string()),
    }))
}

fn read(pgn: &[u8]) -> Answer {
    let text = trim(std::str::from_utf8(pgn).unwrap_or_default());
    // Only a FEN begins with ranks. A drawn result has one slash in each half.
    let is_fen = text.split_whitespace().next().is_some_and(|word| word.matches('/').count() > 2);
    let mut games = PgnReader::new(pgn);
    let record = match is_fen {
        true => Record::starting(&chess(&Epd::parse(text).fen)?),
        false => games.next().ok_or("there is neither a FEN nor a game")??,
    };
    page::refusal(&record).map_or(Ok(()), Err)?;
    Ok(json!({
        "tags": BTreeMap::from_iter(record.tags()),
        "fen": record.start().fen(),
        "tree": Tree::new(record.start(), record.main_line()),
        "has_more": !is_fen && games.next().is_some(),
    }))
}

impl Review {
    /// Says how far it is, and each game as it is done. The answer is the rest of the review's JSON.
    fn run(&self, pgn: &[u8]) -> Answer {
        let stretches = |game: Result<Subject, String>| game.map_or(0, |subject| subject.stretches().len());
        let work: Vec<usize> = self.subjects(pgn).take(MOST_GAMES + 1).map(stretches).collect();
        if work.len() > MOST_GAMES {
            return Err(format!("there are more than {MOST_GAMES} games: split the file, or name a player").into());
        }
        let nodes = self.nodes.map_or(Reviewer::DEFAULT_NODES, u64::from);
        let mut reviewer = Reviewer::new(Engine::new(), Limits::default().nodes(nodes), 1)?;
        reviewer.offers_retries = self.for_page;
        let (done, all) = (AtomicUsize::new(0), work.iter().sum::<usize>());
        let tick = || say(json!({ "progress": (done.fetch_add(1, Relaxed) + 1) as f64 / all as f64 }));
        let mut totals = Totals::default();
        let mut unread = Vec::new();
        for subject in self.subjects(pgn) {
            let subjects = subject.map_err(|cause| unread.push(cause)).into_iter().collect();
            for report in reviewer.review(subjects, tick) {
                totals.add(&report);
                let game = if self.for_page { page::game(&report) } else { json!(report) };
                say(json!({ "game": game, "pgn": report.annotated().to_string() }));
            }
        }
        if unread.len() == work.len() {
            let no_player = self.player.as_deref().map(|name| format!("no player is called {}", quote(name)));
            return Err(unread.into_iter().next().or(no_player).unwrap_or("there are no games".into()).into());
        }
        Ok(json!({ "players": totals.json(), "bad_games": unread.len(), "unread": unread }))
    }

    fn subjects(&self, pgn: &[u8]) -> impl Iterator<Item = Result<Subject, String>> {
        let mut reader = PgnReader::new(pgn);
        let next = move || {
            let subject = reader.next()?.and_then(|record| {
                let refusal = page::refusal(&record).filter(|_| self.for_page);
                refusal.map_or_else(|| Subject::new(reader.number(), record), Err).map_err(|cause| reader.error(cause))
            });
            Some(subject.map_err(|error| error.to_string()))
        };
        std::iter::from_fn(next).filter_map(|subject| match (subject, &self.player) {
            (Ok(mut subject), Some(name)) => {
                subject.players = subject.sides_of(name);
                (!subject.players.is_empty()).then_some(Ok(subject))
            }
            (other, _) => Some(other),
        })
    }
}
