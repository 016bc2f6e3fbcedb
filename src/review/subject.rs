//! A game that is to be reviewed, and whose game it is.

use super::notes;
use crate::record::Record;
use crate::rules::chess::Color;
use std::ops::Range;

const MOST_MOVES: usize = 1000;
/// One thread takes this many plies with an empty table, last first, so that each search knows what followed.
const STRETCH: usize = 8;

/// A game that is ready for review.
#[non_exhaustive]
pub struct Subject {
    /// Its place among the games, from 1.
    pub number: u64,
    /// The sides whose mistakes are of interest. None means both, and that no one's games are summed up.
    pub players: Vec<Color>,
    pub(super) record: Record,
}

impl Subject {
    /// Takes out the notes of an earlier review.
    ///
    /// # Errors
    /// If the game has more than 1,000 moves.
    pub fn new(number: u64, mut record: Record) -> Result<Self, String> {
        if record.main_line().plies().len() > 2 * MOST_MOVES {
            return Err(format!("it has more than {MOST_MOVES} moves"));
        }
        notes::remove(&mut record);
        Ok(Self { number, players: Vec::new(), record })
    }

    /// The game.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The sides whose player has all the words of `name`, in any order, letter case and accents. Of two that do, the
    /// one with fewer other words.
    pub fn sides_of(&self, name: &str) -> Vec<Color> {
        let wanted = words_of(name);
        let length =
            |side| Some(words_of(self.record.player(side))).filter(|own| wanted.iter().all(|word| own.contains(word)));
        let lengths = Color::BOTH.map(|side| length(side).map(|words| words.len()).filter(|_| !wanted.is_empty()));
        let shortest = lengths.iter().flatten().min().copied();
        Color::BOTH.into_iter().filter(|&side| shortest.is_some() && lengths[side] == shortest).collect()
    }

    /// Its plies, in the parts that [`Reviewer::review`](super::Reviewer::review) counts.
    pub fn stretches(&self) -> impl ExactSizeIterator<Item = Range<usize>> + use<> {
        let plies = self.record.main_line().plies().len();
        (0..plies).step_by(STRETCH).map(move |first| first..plies.min(first + STRETCH))
    }
}

/// The same for every way to write one name.
pub(super) fn words_of(name: &str) -> Vec<String> {
    let words = name.split([' ', ',', '.']).filter(|word| !word.is_empty());
    // Other scripts have many signs for one sound, and those are different names.
    let plain = |word: &str| {
        if word.chars().all(|letter| letter < '\u{370}') { deunicode::deunicode(word) } else { word.into() }
    };
    let mut words: Vec<String> = words.map(|word| plain(word).to_lowercase()).collect();
    words.sort();
    words
}
