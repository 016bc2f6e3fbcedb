//! A game of self-play with its scores, at four bytes a position.

use super::storable::Storable;
use crate::files::Reader;
use crate::random::scramble;
use crate::rules::chess::Color;
use crate::rules::{AnyGame, Ending, Kind, with_game};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Won(Color),
    Drawn,
    Unfinished,
}

impl Outcome {
    /// In the order of their numbers in a file.
    pub(super) const ALL: [Self; 4] = [Self::Won(Color::Black), Self::Drawn, Self::Won(Color::White), Self::Unfinished];

    pub(crate) fn of(ending: Ending) -> Self {
        ending.winner.map_or(Self::Drawn, Self::Won)
    }

    pub(super) fn number(self) -> usize {
        Self::ALL.iter().take_while(|&&outcome| outcome != self).count()
    }

    pub(crate) fn points(self, side: Color) -> Option<f32> {
        match self {
            Self::Won(winner) => Some(f32::from(winner == side)),
            Self::Drawn => Some(0.5),
            Self::Unfinished => None,
        }
    }
}

/// Its moves are [packed](Storable::pack).
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PlayedGame {
    /// A FEN, or none for the usual start.
    pub(crate) start: Option<String>,
    /// The first moves, which have no score.
    pub(crate) opening: Vec<u16>,
    /// Each searched move, with its score for White.
    pub(crate) moves: Vec<(u16, i16)>,
    pub(crate) outcome: Outcome,
}

impl PlayedGame {
    /// The most searched moves that the format's length field has room for.
    pub(crate) const LONGEST: usize = 16_000;

    /// Shows `visit` the game before each searched move, that move, and its place in `moves`.
    pub(crate) fn replay<G: Storable>(
        &self,
        kind: Kind,
        mut visit: impl FnMut(&G, G::Move, usize),
    ) -> Result<(), String> {
        let mut game = G::set_up(kind, self.start.as_deref())?;
        let searched = self.moves.iter().enumerate().map(|(index, &(bits, _))| (bits, Some(index)));
        for (bits, index) in self.opening.iter().map(|&bits| (bits, None)).chain(searched) {
            let mv = game.unpack(bits).ok_or("a game has an illegal move")?;
            index.inspect(|&index| visit(&game, mv, index));
            game.push(mv);
        }
        Ok(())
    }

    pub(crate) fn check(&self, kind: Kind) -> Result<(), String> {
        fn replay_as<G: Storable>(_: &G, game: &PlayedGame, kind: Kind) -> Result<(), String> {
            game.replay::<G>(kind, |_, _, _| {})
        }
        with_game!(&AnyGame::new(kind), |start| replay_as(start, self, kind))
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let fen = self.start.as_deref().unwrap_or_default();
        let mut body = vec![self.outcome.number() as u8, fen.len() as u8, self.opening.len() as u8];
        body.extend(fen.bytes());
        body.extend(self.opening.iter().flat_map(|bits| bits.to_le_bytes()));
        body.extend(self.moves.iter().flat_map(|(bits, score)| [bits.to_le_bytes(), score.to_le_bytes()]).flatten());
        body
    }

    /// The number of searched moves in an encoded game, if the bytes can be one.
    pub(super) fn positions_in(body: &[u8]) -> Option<u64> {
        let (&[outcome, fen_length, opening_length], rest) = body.split_first_chunk()?;
        let length = rest.len().checked_sub(usize::from(fen_length) + 2 * usize::from(opening_length))?;
        (usize::from(outcome) < Outcome::ALL.len() && length.is_multiple_of(4)).then_some(length as u64 / 4)
    }

    pub(crate) fn decode(body: &[u8]) -> Result<Self, String> {
        let mut reader = Reader(body);
        let [outcome, fen_length, opening_length] = reader.array()?;
        let outcome = *Outcome::ALL.get(usize::from(outcome)).ok_or("a game has no result")?;
        let fen = String::from_utf8_lossy(reader.bytes(fen_length.into())?);
        let mut opening = vec![0; opening_length.into()];
        reader.fill(&mut opening, u16::from_le_bytes)?;
        let mut moves = vec![(0, 0); reader.0.len() / 4];
        reader.fill(&mut moves, |[a, b, c, d]| (u16::from_le_bytes([a, b]), i16::from_le_bytes([c, d])))?;
        Ok(Self { start: (!fen.is_empty()).then(|| fen.into()), opening, moves, outcome })
    }
}

/// Tells one encoded game from another.
pub(crate) fn fingerprint(body: &[u8]) -> u64 {
    body.chunks(4)
        .fold(0, |hash, chunk| scramble(chunk.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)) ^ hash))
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::rules::chess::Position;

    pub(in crate::learning) fn mate_in_one() -> PlayedGame {
        let start: Position = "7k/8/6K1/8/8/8/8/R7 b - - 0 1".parse().unwrap();
        let first = start.parse_move("Kg8").unwrap();
        let moves = vec![(start.after(first).parse_move("Ra8").unwrap().bits(), 31_999)];
        PlayedGame {
            start: Some(start.to_string()),
            opening: vec![first.bits()],
            moves,
            outcome: Outcome::Won(Color::White),
        }
    }

    #[test]
    fn each_outcome_keeps_its_number() {
        let outcomes = [Outcome::Won(Color::Black), Outcome::Drawn, Outcome::Won(Color::White), Outcome::Unfinished];
        for (number, outcome) in (0..).zip(outcomes) {
            let game = PlayedGame { outcome, ..mate_in_one() };
            assert_eq!((game.encode()[0], PlayedGame::decode(&game.encode())), (number, Ok(game)));
        }
    }
}
