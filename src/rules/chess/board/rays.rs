//! Walking the board, for the tables that are built at compile time.

/// A step in files and ranks.
pub(super) type Step = (i8, i8);

/// The squares reached from `square` by repeating `step` up to `reach` times.
pub(super) const fn ray(square: usize, step: Step, mut reach: u8) -> u64 {
    let (mut file, mut rank) = ((square % 8) as i8 + step.0, (square / 8) as i8 + step.1);
    let mut squares = 0;
    while reach > 0 && file >= 0 && file < 8 && rank >= 0 && rank < 8 {
        squares |= 1 << (rank * 8 + file);
        file += step.0;
        rank += step.1;
        reach = reach - 1;
    }
    squares
}
