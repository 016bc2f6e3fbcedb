//! Random start positions of Chess960.

use super::Position;
use crate::random::Random;

/// A start position of double Chess960.
pub(crate) fn shuffled_start(random: &mut Random) -> Position {
    Position::from_back_ranks(&back_rank(random), &back_rank(random)).expect("both back ranks are valid")
}

/// A start position of Chess960, the same for both sides.
pub(crate) fn mirrored_start(random: &mut Random) -> Position {
    let pieces = back_rank(random);
    Position::from_back_ranks(&pieces, &pieces).expect("the back rank is valid")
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
