//! The static evaluation as the search uses it: no closer than the window needs, kept in the TT, and corrected.

use super::node::{Focus, TtEntry};
use super::searcher::Searcher;
use super::tunables;
use crate::chess::{Color, FIFTY_MOVES, Position};
use crate::cpu::Cpu;
use crate::nnue::Sharpness;
use crate::oracle::known_endings;
use crate::runtime::EvalNoise;
use crate::runtime::score::{DRAW, Score};

impl Focus {
    /// Whether a look at the motifs could bring `eval` to the window.
    #[inline(always)]
    fn is_near(self, eval: Score, sharpness: Sharpness) -> bool {
        let reach =
            |base| sharpness.scale(base + tunables::motifs_per_ply() * self.depth, tunables::motifs_sharpness());
        (eval > self.alpha - reach(tunables::motifs_below())) & (eval < self.beta + reach(tunables::motifs_above()))
    }
}

impl<C: Cpu> Searcher<'_, C> {
    /// The evaluation, fading as the fifty-move rule nears, and the correction that is part of it. The entry's own is
    /// filled in if it has none.
    ///
    /// Scores become the next network's targets, so a factor here that the network can foresee would compound.
    #[inline(always)]
    pub(super) fn evaluate(
        &mut self,
        position: &Position,
        ply: usize,
        entry: &mut TtEntry,
        focus: Focus,
    ) -> (Score, Score) {
        let correction = self.histories.correction(position, self.stack.prior(ply));
        let fading = Score::from(position.halfmove_clock().min(FIFTY_MOVES)) * tunables::fading_per_ply() / 4;
        let corrected = move |raw_eval: Score| raw_eval * (1024 - fading) / 1024 + tunables::tempo() + correction;
        let raw_eval = match entry.raw_eval {
            Some(raw_eval) => raw_eval,
            None => {
                let matters = move |rough, sharpness| focus.is_near(corrected(rough), sharpness);
                let (raw_eval, sharpness) = self.raw_eval(position, matters);
                (entry.raw_eval, entry.extra) = (Some(raw_eval), sharpness);
                raw_eval
            }
        };
        // A known ending needs no correction, and its small gradients would drown in one.
        if known_endings::evaluate(position).is_some() { (raw_eval, 0) } else { (corrected(raw_eval), correction) }
    }

    /// The evaluation without regard to the line of play, so that the table can keep it.
    #[inline(always)]
    pub(super) fn raw_eval(
        &mut self,
        position: &Position,
        matters: impl FnOnce(Score, Sharpness) -> bool,
    ) -> (Score, Sharpness) {
        if let Some(eval) = known_endings::evaluate(position) {
            return (if eval == DRAW { self.draw_score(position) } else { eval }, Sharpness::USUAL);
        }
        let (eval, sharpness) = self.evaluator.evaluate(self.cpu, position, matters);
        (eval + self.setup.manner.noise.map_or(0, |noise| misjudgement(noise, position)), sharpness)
    }
}

fn misjudgement(noise: EvalNoise, position: &Position) -> Score {
    let parts = [position.pawn_key(), position.piece_key(Color::White), position.piece_key(Color::Black)];
    noise.error(parts) * position.side().pick(1, -1)
}
