//! Start positions of Chess960.

use super::Position;
use crate::random::Random;

/// A start position of double Chess960.
pub(crate) fn shuffled_start(random: &mut Random) -> Position {
    Position::from_back_ranks(&back_rank(random), &back_rank(random)).expect("both back ranks are valid")
}

impl Position {
    /// A start position of Chess960 by Scharnagl's number, from 0 to 959.
    ///
    /// ```
    /// use scacchia::Position;
    ///
    /// assert_eq!(Position::chess960(518), Some(Position::default()));
    /// assert!(Position::chess960(0).unwrap().to_string().starts_with("bbqnnrkr/"));
    /// ```
    pub fn chess960(number: u16) -> Option<Self> {
        let number = usize::from(number);
        let mut knight_pairs = (0..5).flat_map(|first| (first + 1..5).map(move |second| (first, second)));
        let (first_knight, second_knight) = knight_pairs.nth(number / 96)?;
        let mut bishops = [number % 4 * 2 + 1, number / 4 % 4 * 2];
        bishops.sort_unstable();
        let mut rank = String::from("RKR");
        for (file, letter) in
            [(first_knight, 'N'), (second_knight, 'N'), (number / 16 % 6, 'Q'), (bishops[0], 'B'), (bishops[1], 'B')]
        {
            rank.insert(file, letter);
        }
        Self::from_back_ranks(&rank, &rank).ok()
    }
}

fn back_rank(random: &mut Random) -> String {
    let mut pieces = *b"RNBQKBNR";
    loop {
        random.shuffle(&mut pieces);
        let bishop_files: usize = (0..8).filter(|&file| pieces[file] == b'B').sum();
        if bishop_files % 2 == 1 && pieces.iter().filter(|piece| b"RK".contains(piece)).eq(b"RKR") {
            return pieces.map(char::from).iter().collect();
        }
    }
}
