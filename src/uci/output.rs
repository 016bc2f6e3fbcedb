//! Everything that the engine says, typed and written by `vampirc-uci`.

use crate::nnue::WdlModel;
use crate::search::score::{self, Bound, Score};
use crate::search::{self, Report};
use std::fmt::Display;
use std::io::Write;
use vampirc_uci::{Serializable, UciInfoAttribute as Info, UciMessage, UciMove, UciOptionConfig, UciPiece, UciSquare};

/// Writes a line to standard output. If no one is reading any more, the process ends quietly.
pub(crate) fn say(line: impl Display) {
    let mut stdout = std::io::stdout().lock();
    if stdout.write_all(format!("{line}\n").as_bytes()).and_then(|()| stdout.flush()).is_err() {
        std::process::exit(0);
    }
}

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
    send(&UciMessage::id_name(concat!("Scacchia ", env!("CARGO_PKG_VERSION"))));
    send(&UciMessage::id_author("the Scacchia developers"));
    options.for_each(|option| send(&UciMessage::Option(option)));
    send(&UciMessage::UciOk);
}

/// How scores are shown.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// None where scores are centipawns already.
    pub(super) model: Option<(WdlModel, f32)>,
    pub(super) shows_wdl: bool,
}

impl Scale {
    pub(super) fn centipawns(self, score: Score) -> i32 {
        self.model.map_or(score, |(model, material)| search::centipawns(score, &model, material))
    }

    fn wdl(self, score: Score, is_over: bool) -> Option<Info> {
        let (model, material) = self.model.filter(|_| self.shows_wdl)?;
        let [wins, draws, losses] =
            if is_over && score == score::DRAW { [0, 1000, 0] } else { model.per_mille(score, material) };
        Some(Info::Any("wdl".into(), format!("{wins} {draws} {losses}")))
    }
}

/// A score for people: `+0.25`, or `#3` for a mate.
pub(crate) fn score_text(score: Score, centipawns: i32) -> String {
    score::moves_to_mate(score)
        .map_or_else(|| format!("{:+.2}", f64::from(centipawns) / 100.0), |moves| format!("#{moves}"))
}

/// Writes the lines of a report as one block, so that no other output can come between them.
pub(super) fn report(report: &Report<String>, scale: Scale) {
    let lines = (1..).zip(&report.lines).map(|(rank, line)| {
        let mate = score::moves_to_mate(line.score).map(|moves| moves.clamp(-127, 127) as i8);
        let cp = mate.is_none().then(|| scale.centipawns(line.score));
        let score =
            Info::Score { cp, mate, lower_bound: (line.bound == Bound::Lower).then_some(true), upper_bound: None };
        let (depth, wdl) = (Info::Depth(report.depth as u8), scale.wdl(line.score, line.moves.is_empty()));
        if line.moves.is_empty() {
            return UciMessage::Info([depth, score].into_iter().chain(wdl).collect()).serialize();
        }
        let mut info = vec![depth, Info::SelDepth(report.deepest_ply as u8), Info::MultiPv(rank), score];
        info.extend(wdl);
        info.extend([
            Info::Nodes(report.nodes),
            Info::Nps(report.nodes_per_second()),
            Info::HashFull(report.hashfull),
            Info::TbHits(report.tablebase_hits),
            Info::Time(vampirc_uci::Duration::milliseconds(report.time.as_millis() as i64)),
            typed(&line.moves).map_or_else(|| Info::Any("pv".into(), line.moves.join(" ")), Info::Pv),
        ]);
        UciMessage::Info(info).serialize()
    });
    say(lines.collect::<Vec<_>>().join("\n"));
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
