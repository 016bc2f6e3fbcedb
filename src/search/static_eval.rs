//! The static evaluation as the search uses it: no closer than the window needs, kept in the TT, and corrected.

use super::games::SearchGame;
use super::node::Focus;
use super::searcher::Searcher;
use super::table::Entry;
use super::tunables;
use crate::eval::Uncertainty;
use crate::eval::score::Score;

impl Focus {
    /// Whether a look at the tactical features could bring `eval` to the window.
    #[inline(always)]
    fn is_near(self, eval: Score, uncertainty: Uncertainty) -> bool {
        let reach =
            |base| uncertainty.scale(base + tunables::tactics_per_ply() * self.depth, tunables::tactics_uncertainty());
        (eval > self.alpha - reach(tunables::tactics_below())) & (eval < self.beta + reach(tunables::tactics_above()))
    }
}

impl<G: SearchGame> Searcher<'_, G> {
    /// The evaluation, and the correction that is part of it. The entry's own is filled in if it has none.
    #[inline(always)]
    pub(super) fn evaluate<M>(
        &mut self,
        position: &G::Position,
        ply: usize,
        entry: &mut Entry<M>,
        focus: Focus,
    ) -> (Score, Score) {
        let correction = self.histories.correction(position, self.stack.prior(ply));
        let corrected = move |raw_eval| G::faded(position, raw_eval) + correction;
        let raw_eval = match entry.raw_eval {
            Some(raw_eval) => raw_eval,
            None => {
                let matters = move |rough, uncertainty| focus.is_near(corrected(rough), uncertainty);
                let (raw_eval, uncertainty) = self.game.raw_eval(position, matters);
                entry.raw_eval = Some(raw_eval);
                entry.uncertainty = uncertainty;
                raw_eval
            }
        };
        if G::is_known_ending(position) { (raw_eval, 0) } else { (corrected(raw_eval), correction) }
    }
}
