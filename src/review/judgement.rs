//! How bad a move is, by the definitions that players know from Lichess.

use crate::engine::Evaluation::{self, Centipawns, Mate};

/// Only a tablebase win scores more.
pub(super) const LARGEST_ESTIMATE: i32 = 15_000;
/// Our centipawns in chess, and Lichess's for the same positions. `scripts/review_scale.py` fits it, and every new
/// network moves it.
const SCALE: [(i32, i32); 10] = [
    (0, 0),
    (47, 50),
    (81, 100),
    (149, 200),
    (236, 300),
    (399, 400),
    (580, 500),
    (784, 600),
    (1274, 800),
    (1678, 1000),
];
/// No lead counts for more than this many centipawns.
const DECISIVE: i32 = 1000;

/// How bad a move is.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub(super) const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// From the mover's evaluations of the best move and of the one played.
    pub(super) fn of(best: Evaluation, played: Evaluation) -> Option<Self> {
        // To allow a mate or to lose one matters less if the game is decided anyway.
        let by_lead = |lead: i32| match lead {
            DECISIVE.. => Self::Inaccuracy,
            701.. => Self::Mistake,
            _ => Self::Blunder,
        };
        match (best, played) {
            (Centipawns(lead), Mate(..=0)) => Some(by_lead(-lead)),
            (Mate(1..), Centipawns(lead)) => Some(by_lead(lead)),
            _ => match winning_chances(best) - winning_chances(played) {
                15.0.. => Some(Self::Blunder),
                10.0.. => Some(Self::Mistake),
                5.0.. => Some(Self::Inaccuracy),
                _ => None,
            },
        }
    }

    pub(super) fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    pub(super) fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub(super) fn nag(self) -> u8 {
        [6, 2, 4][self as usize]
    }
}

/// An evaluation of chess in the centipawns that Lichess's formulas expect.
pub(super) fn on_lichess_scale(evaluation: Evaluation) -> Evaluation {
    let lead = match evaluation {
        Centipawns(lead) if lead.abs() <= LARGEST_ESTIMATE => lead,
        _ => return evaluation,
    };
    let step = SCALE.partition_point(|&(ours, _)| ours <= lead.abs()).min(SCALE.len() - 1);
    let ((low, mapped_low), (high, mapped_high)) = (SCALE[step - 1], SCALE[step]);
    Centipawns(lead.signum() * (mapped_low + (lead.abs() - low) * (mapped_high - mapped_low) / (high - low)))
}

pub(super) fn bounded_centipawns(evaluation: Evaluation) -> i32 {
    match evaluation {
        Centipawns(lead) => lead.clamp(-DECISIVE, DECISIVE),
        Mate(1..) => DECISIVE,
        Mate(_) => -DECISIVE,
    }
}

/// From 0 to 100, on a curve that was fitted to people's games. It is flatter than the engine's own.
pub(super) fn winning_chances(evaluation: Evaluation) -> f64 {
    100.0 / (1.0 + (-0.003_682_08 * f64::from(bounded_centipawns(evaluation))).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_keeps_the_order_of_scores_and_leaves_proofs_alone() {
        let mapped = |lead| if let Centipawns(mapped) = on_lichess_scale(Centipawns(lead)) { mapped } else { panic!() };
        assert!((-16_000..16_000).map(mapped).is_sorted());
        assert_eq!([0, -SCALE[3].0, 19_990].map(mapped), [0, -SCALE[3].1, 19_990]);
    }

    #[test]
    fn marks_follow_the_chances_and_are_milder_in_a_decided_game() {
        let [inaccuracy, mistake, blunder] = Mark::ALL.map(Some);
        let from_level = [-54, -55, -110, -111, -168, -169].map(|lead| Mark::of(Centipawns(0), Centipawns(lead)));
        assert_eq!(from_level, [None, inaccuracy, inaccuracy, mistake, mistake, blunder]);
        let leads = [1000, 701, 700];
        assert_eq!(leads.map(|lead| Mark::of(Mate(2), Centipawns(lead))), [inaccuracy, mistake, blunder]);
        assert_eq!(leads.map(|lead| Mark::of(Centipawns(-lead), Mate(-2))), [inaccuracy, mistake, blunder]);
        assert_eq!([Mate(9), Mate(-1)].map(|played| Mark::of(Mate(1), played)), [None, blunder]);
        assert_eq!(Mark::of(Mate(-9), Mate(-1)), None);
    }
}
