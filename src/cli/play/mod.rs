//! `scacchia play`: a game against the engine in the terminal.

pub(super) mod autosave;
mod clock;
mod dialogue;
mod game;
mod opponent;
mod prompt;

use crate::terminal::say;
use autosave::Autosave;
use clock::TimeControl;
use dialogue::{Dialogue, Exit};
use game::{ENGINE_NAME, Match};
use opponent::Opponent;
use prompt::Prompt;
use scacchia::{AnyGame, Color, Engine, Kind, Notation, Position, Record, Spelling};
use std::error::Error;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game: chess, xiangqi, carrera, capablanca, centurion, rutland, round, monster, oldenglish, ludus or kingsleap
    #[arg(long, value_name = "GAME", default_value = "chess", value_parser = Kind::named)]
    variant: Kind,
    /// Your side [default: white, or black with --odds]
    #[arg(long, ignore_case = true)]
    side: Option<Side>,
    /// The engine's rating [default: full strength]
    #[arg(long, value_parser = clap::value_parser!(i32).range(i64::from(*Engine::ELO_RANGE.start())..=i64::from(*Engine::ELO_RANGE.end())))]
    elo: Option<i32>,
    /// The engine's time for a hint, and for a move if there is no clock, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    movetime: u64,
    /// A clock for both sides: minutes, and seconds for each move, as in 5+3
    #[arg(long, value_name = "MIN+SEC", value_parser = TimeControl::parse)]
    clock: Option<TimeControl>,
    /// The piece that White gives up, in chess
    #[arg(long, value_name = "PIECE", ignore_case = true, group = "start")]
    odds: Option<Odds>,
    /// Start from this position
    #[arg(long, group = "start")]
    fen: Option<String>,
    /// Start from a random position of Chess960
    #[arg(long, group = "start")]
    chess960: bool,
    /// Carry on with the last game of a PGN file [default: the last game that you played]
    #[arg(long, value_name = "FILE", group = "start", conflicts_with = "variant")]
    resume: Option<Option<PathBuf>>,
    /// Keep the game in this new file [default: one in $SCACCHIA_GAMES, or else among your user data]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Open from this Polyglot book [default: a built-in repertoire]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Evaluate with this network [default: the built-in one]
    #[arg(long, value_name = "NET")]
    net: Option<PathBuf>,
    /// Let the engine play on until mate
    #[arg(long)]
    no_resign: bool,
    /// How the engine writes moves. You may type any [default: san on a chessboard, or else coordinates]
    #[arg(long, ignore_case = true)]
    notation: Option<Notation>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    #[value(alias = "red")]
    White,
    Black,
    Random,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Odds {
    Pawn,
    Knight,
    Rook,
    Queen,
}

impl Odds {
    fn fen(self) -> String {
        let rest = [
            "PPPPP1PP/RNBQKBNR w KQkq",
            "PPPPPPPP/R1BQKBNR w KQkq",
            "PPPPPPPP/1NBQKBNR w Kkq",
            "PPPPPPPP/RNB1KBNR w KQkq",
        ];
        format!("rnbqkbnr/pppppppp/8/8/8/8/{} - 0 1", rest[self as usize])
    }
}

/// What holds for every game of an evening.
struct Table<'a> {
    arguments: &'a Arguments,
    kind: Kind,
    opponent: Opponent,
    time_control: Option<TimeControl>,
    autosave: Autosave,
    prompt: Prompt,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    let (autosave, resumed) =
        Autosave::open(arguments.save.as_deref(), arguments.resume.as_ref().map(Option::as_deref))?;
    let kind = resumed.as_ref().map_or(arguments.variant, |record| record.start().kind());
    let of_chess = [
        ("--odds", arguments.odds.is_some()),
        ("--chess960", arguments.chess960),
        ("--book", arguments.book.is_some()),
    ];
    if let Some((flag, _)) = of_chess.into_iter().find(|&(_, is_given)| is_given && !matches!(kind, Kind::Chess)) {
        return Err(format!("{flag} does not apply to {}", kind.name()).into());
    }
    let mut record = resumed.map_or_else(|| new_record(arguments, kind), Ok)?;
    let engine_side = Color::BOTH.into_iter().find(|&side| record.player(side) == ENGINE_NAME);
    let earlier_elo = engine_side.and_then(|side| record.tag(side.pick("WhiteElo", "BlackElo"))?.parse().ok());
    let mut person = match arguments.side {
        Some(Side::White) => Some(Color::White),
        Some(Side::Black) => Some(Color::Black),
        Some(Side::Random) => Some(Color::BOTH[usize::from(random_below(2))]),
        None if arguments.resume.is_some() => engine_side.map(|side| !side),
        None => Some(if arguments.odds.is_some() { Color::Black } else { Color::White }),
    };
    let mut table = Table {
        arguments,
        kind,
        opponent: Opponent::new(arguments, kind, arguments.elo.or(earlier_elo))?,
        time_control: arguments.clock.or(engine_side.and_then(|_| TimeControl::of(&record))),
        autosave,
        prompt: Prompt::new(),
    };
    loop {
        let start = record.start().clone();
        let Exit::Rematch(side) = play(&mut table, record, person)? else {
            return Ok(());
        };
        record = if arguments.chess960 { new_record(arguments, kind)? } else { Record::starting(&start) };
        // Whoever gives odds goes on giving them.
        person = Some(if arguments.odds.is_some() { side } else { !side });
    }
}

fn new_record(arguments: &Arguments, kind: Kind) -> Result<Record, Box<dyn Error>> {
    let shuffled = Position::chess960(random_below(960)).filter(|_| arguments.chess960).map(|start| start.to_string());
    let fen = arguments.fen.clone().or(arguments.odds.map(Odds::fen)).or(shuffled);
    let (start, notes) = AnyGame::from_fen(kind, fen.as_deref().unwrap_or(kind.start_fen()), Spelling::USUAL)?;
    notes.iter().for_each(say);
    Ok(Record::starting(&start))
}

fn random_below(bound: u16) -> u16 {
    (RandomState::new().hash_one(0) % u64::from(bound)) as u16
}

/// Without a side, the person takes the one that is to move.
fn play(table: &mut Table, record: Record, person: Option<Color>) -> Result<Exit, Box<dyn Error>> {
    let notation = Notation::choose(table.arguments.notation, table.kind)?;
    let current = Match::new(record, person, table.time_control, table.opponent.elo)?;
    table.opponent.begin(current.record.start(), !current.person);
    Ok(Dialogue::new(table, current, notation).hold())
}
