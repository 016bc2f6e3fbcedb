//! Everything that the engine says, typed and written by `vampirc-uci`.

use crate::terminal::say;
use scacchia::{Analysis, Evaluation, Statistics};
use std::fmt::Display;
use vampirc_uci::{Serializable, UciInfoAttribute as Info, UciMessage, UciMove, UciOptionConfig, UciPiece, UciSquare};

fn send(message: &UciMessage) {
    say(message.serialize());
}

pub(super) fn note(text: impl Display) {
    send(&UciMessage::Info(vec![Info::String(text.to_string())]));
}

pub(super) fn ready() {
    send(&UciMessage::ReadyOk);
}

pub(super) fn greet(options: impl Iterator<Item = UciOptionConfig>) {
    send(&UciMessage::id_name(&format!("Scacchia {}", crate::VERSION)));
    send(&UciMessage::id_author("the Scacchia developers"));
    options.for_each(|option| send(&UciMessage::Option(option)));
    send(&UciMessage::UciOk);
}

/// Writes the lines of an analysis as one block, so that no other output can come between them.
pub(super) fn lines<M: Copy>(analysis: &Analysis<M>, spell: impl Fn(&[M]) -> Vec<String>, shows_wdl: bool) {
    let lines = (1..).zip(analysis.lines()).map(|(rank, line)| {
        let (cp, mate) = match line.evaluation {
            Evaluation::Centipawns(centipawns) => (Some(centipawns), None),
            Evaluation::Mate(moves) => (None, Some(moves.clamp(-127, 127) as i8)),
        };
        let (lower_bound, upper_bound) = (line.is_lower_bound.then_some(true), line.is_upper_bound.then_some(true));
        let depth = Info::Depth(analysis.depth() as u8);
        let score = Info::Score { cp, mate, lower_bound, upper_bound };
        let wdl = line.wdl.filter(|_| shows_wdl);
        let wdl = wdl.map(|[wins, draws, losses]| Info::Any("wdl".into(), format!("{wins} {draws} {losses}")));
        if line.moves.is_empty() {
            return UciMessage::Info([depth, score].into_iter().chain(wdl).collect()).serialize();
        }
        let mut info = vec![depth, Info::SelDepth(analysis.selective_depth() as u8), Info::MultiPv(rank), score];
        let moves = spell(&line.moves);
        info.extend(wdl.into_iter().chain(counts(analysis.statistics())));
        info.push(typed(&moves).map_or_else(|| Info::Any("pv".into(), moves.join(" ")), Info::Pv));
        UciMessage::Info(info).serialize()
    });
    say(lines.collect::<Vec<_>>().join("\n"));
}

fn counts(statistics: Statistics) -> [Info; 5] {
    [
        Info::Nodes(statistics.nodes),
        Info::Nps(statistics.nodes_per_second()),
        Info::HashFull(statistics.hashfull),
        Info::TbHits(statistics.tablebase_hits),
        Info::Time(vampirc_uci::Duration::milliseconds(statistics.time.as_millis() as i64)),
    ]
}

pub(super) fn heartbeat(statistics: Statistics) {
    send(&UciMessage::Info(counts(statistics).into()));
}

pub(super) fn current_move(depth: u32, mv: String, number: usize) {
    let depth = Info::Depth(depth as u8);
    let number = Info::Any("currmovenumber".into(), number.to_string());
    send(&UciMessage::Info(vec![depth, Info::Any("currmove".into(), mv), number]));
}

/// Answers with the first two moves of a line.
pub(super) fn best_move(line: &[String]) {
    let moves = &line[..line.len().min(2)];
    match typed(moves).as_deref() {
        Some([]) => say("bestmove 0000"),
        Some([best_move, rest @ ..]) => {
            send(&UciMessage::BestMove { best_move: *best_move, ponder: rest.first().copied() })
        }
        None => say(format!("bestmove {}", moves.join(" ponder "))),
    }
}

/// None for moves that only the other games have: the crate knows no fairy promotions.
fn typed(moves: &[String]) -> Option<Vec<UciMove>> {
    let square = |file: u8, rank: u8| rank.is_ascii_digit().then(|| UciSquare::from(char::from(file), rank - b'0'));
    let parse = |text: &String| {
        let (&[from_file, from_rank, to_file, to_rank], rest) = text.as_bytes().split_first_chunk()?;
        let promotion = match rest {
            b"" => None,
            b"q" => Some(UciPiece::Queen),
            b"r" => Some(UciPiece::Rook),
            b"b" => Some(UciPiece::Bishop),
            b"n" => Some(UciPiece::Knight),
            _ => return None,
        };
        Some(UciMove { from: square(from_file, from_rank)?, to: square(to_file, to_rank)?, promotion })
    };
    moves.iter().map(parse).collect()
}
