//! The triangular table of principal variations.

use crate::eval::score::MAX_PLY;

/// The best line from each ply of the current one.
pub(crate) struct PvTable<M>(Vec<Vec<M>>);

impl<M: Copy> PvTable<M> {
    pub(crate) fn new() -> Self {
        Self(vec![Vec::new(); MAX_PLY + 2])
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// Makes `mv` and its child's line the best line at `ply`.
    pub(crate) fn extend(&mut self, ply: usize, mv: M) {
        if let [line, rest, ..] = &mut self.0[ply..] {
            line.clear();
            line.push(mv);
            line.extend_from_slice(rest);
        }
    }

    pub(crate) fn best(&self) -> &[M] {
        &self.0[0]
    }
}
