//! Search output for a person at a terminal.

use super::say;
use scacchia::{Analysis, Color};
use scacchia::{AnyGame, AnyMove};

/// The columns before the line of play.
const FIGURES_WIDTH: usize = 40;

pub(crate) fn heading() {
    say(format!("{:>5} {:>7} {:>8} {:>7} {:>7}  line", "depth", "score", "time", "nodes", "speed"));
}

pub(crate) fn lines(game: &AnyGame, analysis: &Analysis<AnyMove>) {
    let room = usize::from(console::Term::stdout().size().1).saturating_sub(FIGURES_WIDTH + 1).max(20);
    for line in analysis.lines() {
        let score = line.evaluation;
        let work = analysis.statistics();
        let time = work.time.as_secs_f64();
        let nodes = short(work.nodes);
        let speed = short(work.nodes_per_second());
        say(format!(
            "{:>5} {score:>7} {time:>7.2}s {nodes:>7} {speed:>5}/s  {}",
            analysis.depth(),
            numbered(game, &line.moves, room)
        ));
    }
}

/// A count in three digits and a prefix.
fn short(count: u64) -> String {
    let power = (count.max(1).ilog10() / 3).min(4);
    let value = count as f64 / 1000f64.powi(power as i32);
    let prefix = ["", "k", "M", "G", "T"][power as usize];
    format!("{value:.*}{prefix}", usize::from(power > 0 && value < 99.95))
}

/// As much of a line, with move numbers, as fits `room` columns.
fn numbered(game: &AnyGame, moves: &[AnyMove], room: usize) -> String {
    let mut game = game.branch();
    let mut text = String::new();
    let mut last_side = None;
    for &mv in moves {
        let number = game.move_number();
        let side = game.side();
        let word = match (last_side.replace(side), side) {
            (None, Color::Black) => format!("{number}...{} ", game.san(mv)),
            (None | Some(Color::Black), Color::White) => format!("{number}.{} ", game.san(mv)),
            _ => format!("{} ", game.san(mv)),
        };
        if text.len() + word.len() > room + 1 {
            break;
        }
        text += &word;
        game.play(mv).ok();
    }
    text.trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use scacchia::Kind;

    #[test]
    fn lines_are_numbered_and_cut_to_fit() {
        let mut game = AnyGame::new(Kind::Chess);
        game.play(game.parse_move("e4").unwrap()).unwrap();
        let mut end = game.clone();
        let moves =
            ["e5", "Nf3", "Nc6", "Bb5"].map(|text| end.parse_move(text).inspect(|&mv| end.play(mv).unwrap()).unwrap());
        assert_eq!(numbered(&game, &moves, 16), "1...e5 2.Nf3 Nc6");
        assert_eq!([0, 999, 1500, 250_000, 3_200_000].map(short), ["0", "999", "1.5k", "250k", "3.2M"]);
    }
}
