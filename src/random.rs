//! A small seeded generator whose sequence never changes, because keys, magics and openings depend on it.

/// SplitMix64.
#[derive(Clone, Debug)]
pub(crate) struct Random(u64);

impl Random {
    pub(crate) const fn new(seed: u64) -> Self {
        Self(scramble(seed))
    }

    /// A generator that differs from run to run.
    pub(crate) fn unpredictable() -> Self {
        #[cfg(not(target_family = "wasm"))]
        let seed = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0);
        #[cfg(target_family = "wasm")]
        let seed = crate::host::random();
        Self::new(seed)
    }

    pub(crate) const fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        scramble(self.0)
    }

    /// A number in `0..bound`.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next()) * bound as u128) >> 64) as usize
    }

    /// A number in `-1.0..1.0`.
    pub(crate) fn signed_unit(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    /// True with a probability of `share`.
    pub(crate) fn chance(&mut self, share: f32) -> bool {
        self.signed_unit() < 2.0 * share - 1.0
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// Spreads every input bit over the whole word.
pub(crate) const fn scramble(mut word: u64) -> u64 {
    word = (word ^ (word >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ (word >> 31)
}
