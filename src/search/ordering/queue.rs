//! A priority queue for the moves of a node. Most nodes take only a few, so nothing is sorted.

use arrayvec::ArrayVec;

/// How many entries are compared at a time. A queue needs this much more room than it has moves.
pub(crate) const STRIDE: usize = 8;
/// Scores are divided by this, to fit sixteen bits.
const COARSENESS: i32 = 16;

/// Distinct tags, each with a score.
pub(crate) struct ScoreQueue<const ROOM: usize> {
    /// Each score above its tag, so that they compare as plain numbers. Padded to a whole number of strides.
    entries: ArrayVec<i32, ROOM>,
    last_given: i32,
    remaining: usize,
}

impl<const ROOM: usize> ScoreQueue<ROOM> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { entries: ArrayVec::new(), last_given: 0, remaining: 0 }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.remaining
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, tag: u16, score: i32) {
        self.entries.push((score >> COARSENESS.ilog2()) << 16 | i32::from(tag));
    }

    /// To be called after the last push.
    #[inline(always)]
    pub(crate) fn seal(&mut self) {
        self.remaining = self.entries.len();
        self.last_given = i32::MAX;
        self.entries.try_extend_from_slice(&[i32::MIN; STRIDE - 1]).ok();
    }

    #[inline(always)]
    pub(crate) fn retain(&mut self, is_kept: impl Fn(u16) -> bool) {
        self.entries.retain(|&mut entry| entry != i32::MIN && entry < self.last_given && is_kept(entry as u16));
        self.seal();
    }

    /// The tag with the highest score that has not been given.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<(u16, i32)> {
        self.remaining = self.remaining.checked_sub(1)?;
        // The entry nearest below the last one given has the largest wrapped difference from it.
        let mut gaps = [0; STRIDE];
        for entries in self.entries.as_chunks::<STRIDE>().0 {
            for (gap, entry) in gaps.iter_mut().zip(entries) {
                *gap = (entry.wrapping_sub(self.last_given) as u32).max(*gap);
            }
        }
        self.last_given = self.last_given.wrapping_add(gaps.into_iter().fold(0, u32::max) as i32);
        Some((self.last_given as u16, (self.last_given >> 16) * COARSENESS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_that_was_given_does_not_return_when_others_are_dropped() {
        let mut queue = ScoreQueue::<16>::new();
        [(0, -160), (1, 800), (2, 32), (3, 320), (4, 16)].into_iter().for_each(|(tag, score)| queue.push(tag, score));
        queue.seal();
        assert_eq!(queue.pop(), Some((1, 800)));
        queue.retain(|tag| tag != 2);
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| queue.pop())), [(3, 320), (4, 16), (0, -160)]);
    }
}
