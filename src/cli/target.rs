//! What a test position asks for.

use scacchia::Epd;
use scacchia::text::quote;
use scacchia::{AnyGame, AnyMove};
use std::error::Error;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Target {
    /// If there are any, the move must be one of these.
    best: Vec<AnyMove>,
    avoided: Vec<AnyMove>,
    /// A mate in this many moves or fewer must be announced. If negative, the mover is the one who is mated.
    pub(super) mate: Option<i32>,
    /// The points for each move, as in the Strategic Test Suite.
    points: Vec<(AnyMove, u32)>,
}

impl Target {
    pub(super) fn of(record: &Epd, game: &AnyGame) -> Result<Self, Box<dyn Error>> {
        let points = points(record, game).unwrap_or_default();
        let mut target = Self { best: Vec::new(), avoided: Vec::new(), mate: None, points };
        for (opcode, operand) in &record.operations {
            match (opcode.as_str(), operand.strip_prefix('#')) {
                ("bm", Some(length)) => target.mate = Some(mate_length(length)?),
                ("dm", _) => target.mate = Some(mate_length(operand)?),
                ("bm", None) => target.best.extend(moves(operand, game)?),
                ("am", _) => target.avoided.extend(moves(operand, game)?),
                _ => {}
            }
        }
        if target.best.is_empty() && target.avoided.is_empty() && target.mate.is_none() {
            let most = target.most_points().ok_or("there is no bm, am or dm")?;
            target.best = target.points.iter().filter(|entry| entry.1 == most).map(|entry| entry.0).collect();
        }
        Ok(target)
    }

    pub(super) fn is_met_by(&self, mv: Option<AnyMove>, mate: Option<i32>) -> bool {
        let is_mate_met =
            |wanted: i32| mate.is_some_and(|found| found.signum() == wanted.signum() && found.abs() <= wanted.abs());
        mv.is_some_and(|mv| (self.best.is_empty() || self.best.contains(&mv)) && !self.avoided.contains(&mv))
            && self.mate.is_none_or(is_mate_met)
    }

    pub(super) fn most_points(&self) -> Option<u32> {
        self.points.iter().map(|entry| entry.1).max()
    }

    pub(super) fn points_for(&self, mv: Option<AnyMove>) -> Option<u32> {
        self.most_points().map(|_| self.points.iter().find(|entry| Some(entry.0) == mv).map_or(0, |entry| entry.1))
    }

    pub(super) fn describe(&self, game: &AnyGame) -> String {
        let list = |prefix: &str, moves: &[AnyMove]| {
            let names: Vec<String> = moves.iter().map(|&mv| game.san(mv)).collect();
            (!names.is_empty()).then(|| format!("{prefix}{}", names.join(" or ")))
        };
        let wishes =
            [list("", &self.best), list("not ", &self.avoided), self.mate.map(|moves| format!("mate in {moves}"))];
        wishes.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

fn mate_length(text: &str) -> Result<i32, String> {
    text.trim()
        .parse::<i16>()
        .ok()
        .filter(|&moves| moves != 0)
        .map(i32::from)
        .ok_or_else(|| format!("{} is not a number of moves", quote(text)))
}

/// Marks that stand apart from their move, as in `Qd1 +`, are skipped. An ambiguous move means all that it fits.
fn moves(operand: &str, game: &AnyGame) -> Result<Vec<AnyMove>, Box<dyn Error>> {
    let words = operand.split([' ', '\t', ',']).filter(|word| word.contains(char::is_alphanumeric) && *word != "e.p.");
    Ok(words.map(|word| game.fitting_moves(word)).collect::<Result<Vec<_>, _>>()?.concat())
}

/// From `c9` and `c8`, or from a `c0` such as `f5=10, Be5+=2`. Any other comment gives none.
fn points(record: &Epd, game: &AnyGame) -> Option<Vec<(AnyMove, u32)>> {
    let read = |(mv, points): (&str, &str)| {
        Some((game.parse_move(mv.trim()).ok()?, points.trim().parse::<u16>().ok()?.into()))
    };
    let listed = || {
        record
            .operand("c9")?
            .split_whitespace()
            .zip(record.operand("c8")?.split_whitespace())
            .map(read)
            .collect::<Option<_>>()
    };
    listed().or_else(|| record.operand("c0")?.split(',').map(|entry| read(entry.rsplit_once('=')?)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use scacchia::Kind;

    fn target(operations: &str) -> Result<Target, String> {
        let record = Epd::parse(&format!("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - {operations}"));
        Target::of(&record, &AnyGame::new(Kind::Chess)).map_err(|error| error.to_string())
    }

    #[test]
    fn each_kind_of_target_judges_answers() {
        let [e4, d4] = ["e4", "d4"].map(|text| AnyGame::new(Kind::Chess).parse_move(text).ok());
        for (operations, verdicts) in [
            ("bm e4 Nf3 !;", [true, false]),
            ("am e4;", [false, true]),
            ("dm 3;", [true, false]),
            ("bm #2;", [false, false]),
        ] {
            let target = target(operations).unwrap();
            assert_eq!([target.is_met_by(e4, Some(3)), target.is_met_by(d4, Some(-1))], verdicts, "{operations}");
        }
        for operations in [r#"c0 "e4=10, d4=3";"#, r#"bm e4; c8 "10 3"; c9 "e2e4 d2d4";"#] {
            let target = target(operations).unwrap();
            assert_eq!(
                (target.points_for(d4), target.most_points(), target.is_met_by(e4, None)),
                (Some(3), Some(10), true)
            );
        }
        assert_eq!(target("bm e5;"), Err("'e5' fits no legal move".into()));
        assert_eq!(target(r#"c0 "a game";"#), Err("there is no bm, am or dm".into()));
    }
}
