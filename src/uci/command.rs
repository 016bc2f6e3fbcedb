//! The tokenizer of commands.
//!
//! `vampirc-uci` cannot do this job: its parser loses `ponder`, rejects Chess960 FENs and panics on a trailing space.

use scacchia::text::quote;

#[derive(Debug, PartialEq)]
pub(crate) enum Command {
    Uci,
    Ucci,
    /// In UCCI.
    BanMoves(Vec<String>),
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: Option<String>,
    },
    /// Without a FEN, the start position.
    Position {
        fen: Option<String>,
        moves: Vec<String>,
    },
    /// In UCCI: what the table knows of a position.
    Probe {
        fen: Option<String>,
        moves: Vec<String>,
    },
    Go(Go),
    Stop,
    PonderHit,
    Quit,
    Help,
    Draw,
    Eval,
    Bench(Vec<String>),
    GenFens(Vec<String>),
    #[cfg(feature = "tune")]
    Spsa,
    /// A line that was too long to read, and whether it began as `position` does.
    Discarded {
        was_position: bool,
    },
    /// A line that asks for nothing.
    Nothing,
}

/// The arguments of `go`. Times are in milliseconds, and pairs are by colour.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Go {
    pub(super) times: [Option<i64>; 2],
    pub(super) increments: [Option<i64>; 2],
    /// In UCCI, and in its unit.
    pub(super) own_time: Option<i64>,
    pub(super) own_increment: Option<i64>,
    pub(super) moves_to_go: Option<i64>,
    pub(super) move_time: Option<i64>,
    pub(super) depth: Option<i64>,
    pub(super) nodes: Option<i64>,
    pub(super) mate: Option<i64>,
    pub(super) perft: Option<i64>,
    pub(super) infinite: bool,
    pub(super) ponder: bool,
    pub(super) search_moves: Vec<String>,
    /// Why some arguments could not be read.
    pub(super) complaint: Option<String>,
}

impl Command {
    /// Unknown words before the command are skipped. None if there is no command at all.
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let mut rest = scacchia::text::trim(line);
        if rest.is_empty() {
            return Some(Self::Nothing);
        }
        loop {
            let word = take_word(&mut rest)?;
            let words = || rest.split_whitespace().map(String::from).collect();
            return Some(match word.to_ascii_lowercase().as_str() {
                "uci" => Self::Uci,
                "ucci" => Self::Ucci,
                "banmoves" => Self::BanMoves(words()),
                "fen" => Self::position(rest),
                "probe" => {
                    let (fen, moves) = fen_and_moves(rest);
                    Self::Probe { fen, moves }
                }
                "isready" => Self::IsReady,
                "ucinewgame" => Self::NewGame,
                "setoption" => Self::set_option(rest),
                "position" => Self::position(rest),
                "go" => Self::Go(Go::parse(rest)),
                "stop" => Self::Stop,
                "ponderhit" => Self::PonderHit,
                "quit" => Self::Quit,
                "help" => Self::Help,
                "d" => Self::Draw,
                "eval" => Self::Eval,
                "bench" => Self::Bench(words()),
                "genfens" => Self::GenFens(words()),
                #[cfg(feature = "tune")]
                "spsa" => Self::Spsa,
                "debug" | "register" => Self::Nothing,
                _ => continue,
            });
        }
    }

    fn set_option(mut rest: &str) -> Self {
        let mut words = Vec::new();
        let mut value = None;
        while let Some(word) = take_word(&mut rest) {
            if word.eq_ignore_ascii_case("value") {
                value = Some(rest.trim().to_string());
                break;
            }
            words.push(word);
        }
        let first = words.iter().position(|word| word.eq_ignore_ascii_case("name")).map_or(0, |index| index + 1);
        Self::SetOption { name: words[first..].join(" "), value }
    }

    fn position(rest: &str) -> Self {
        let (fen, moves) = fen_and_moves(rest);
        Self::Position { fen, moves }
    }
}

fn fen_and_moves(rest: &str) -> (Option<String>, Vec<String>) {
    let words: Vec<&str> = rest.split_whitespace().collect();
    let find = |words: &[&str], keyword: &str| words.iter().position(|word| word.eq_ignore_ascii_case(keyword));
    let (setup, moves) = words.split_at(find(&words, "moves").unwrap_or(words.len()));
    let fen =
        find(setup, "startpos").is_none().then(|| setup[find(setup, "fen").map_or(0, |index| index + 1)..].join(" "));
    (fen, moves.iter().skip(1).map(|&word| word.into()).collect())
}

impl Go {
    fn parse(rest: &str) -> Self {
        let mut go = Self::default();
        let mut words = rest.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let field = match word.to_ascii_lowercase().as_str() {
                "wtime" => &mut go.times[0],
                "btime" => &mut go.times[1],
                "winc" => &mut go.increments[0],
                "binc" => &mut go.increments[1],
                "time" => &mut go.own_time,
                "increment" => &mut go.own_increment,
                "movestogo" => &mut go.moves_to_go,
                "movetime" => &mut go.move_time,
                "depth" => &mut go.depth,
                "nodes" => &mut go.nodes,
                "mate" => &mut go.mate,
                "perft" => &mut go.perft,
                flag => {
                    go.infinite |= flag == "infinite";
                    go.ponder |= flag == "ponder";
                    while let Some(mv) = words.next_if(|word| flag == "searchmoves" && !is_keyword_of_go(word)) {
                        go.search_moves.push(mv.into());
                    }
                    continue;
                }
            };
            // So UCCI's older clients ask for analysis.
            if word == "depth" && words.next_if_eq(&"infinite").is_some() {
                go.infinite = true;
                continue;
            }
            *field = words.next_if(|word| number(word).is_some()).and_then(number);
            if field.is_none() {
                // The least limit, because a mistyped one must not become a search without end.
                *field = Some(0);
                go.complaint = Some(format!("{} needs a number, and is taken as 0", quote(word)));
            }
        }
        go
    }

    /// Whether only `stop` ends the search.
    pub(super) fn is_endless(&self) -> bool {
        let limits = [self.own_time, self.times[0], self.times[1], self.move_time, self.depth, self.nodes, self.mate];
        self.perft.is_none() && (self.infinite || limits.iter().all(Option::is_none))
    }
}

fn take_word<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let text = rest.trim_start();
    let (word, after) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    *rest = after;
    (!word.is_empty()).then_some(word)
}

fn is_keyword_of_go(word: &str) -> bool {
    let keywords = "wtime btime winc binc movestogo movetime depth nodes mate perft infinite ponder searchmoves";
    keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// A number of any size or precision, rounded down and clamped.
pub(super) fn number(word: &str) -> Option<i64> {
    let has_digit = word.bytes().any(|byte| byte.is_ascii_digit());
    word.parse().ok().or_else(|| word.parse::<f64>().ok().filter(|_| has_digit).map(|value| value as i64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn go_keeps_every_argument_in_any_order() {
        let line = "joho go\twtime -78 foo 3 searchmoves e2e4 a7a8Q btime 1000.0 nodes 99999999999999999999 ponder ";
        let expected = Go {
            times: [Some(-78), Some(1000)],
            nodes: Some(i64::MAX),
            ponder: true,
            search_moves: vec!["e2e4".into(), "a7a8Q".into()],
            ..Go::default()
        };
        assert_eq!(Command::parse(line), Some(Command::Go(expected)));
    }

    #[test]
    fn a_limit_without_its_number_is_still_a_limit() {
        let go = Go::parse("depth infinity movetime");
        assert!(!go.is_endless() && go.complaint.is_some());
    }

    #[test]
    fn an_option_value_keeps_its_inner_spaces() {
        let expected = Command::SetOption { name: "Move Overhead".into(), value: Some("a  value b".into()) };
        assert_eq!(Command::parse("setoption name Move  Overhead value  a  value b \r"), Some(expected));
        assert_eq!(Command::parse("xboard"), None);
    }
}
