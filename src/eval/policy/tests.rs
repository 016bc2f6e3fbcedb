use super::*;
use crate::cpu::Best;
use crate::eval::nnue::{Evaluator, Network};
use crate::rules::chess::Move;
use crate::rules::chess::tests::sample_positions;

impl PolicyEvaluator {
    /// The quiet moves with their ratings, the best first.
    pub(crate) fn ratings(&mut self, position: &Position) -> Vec<(Move, i32)> {
        let (cpu, ratings) = (Best::detect(), self.rate(position));
        let rated = |mv: Move| {
            (mv, ratings.rating(cpu, &ratings.departure(cpu, position.mover(mv).role(), mv.from()), mv.to()))
        };
        let mut ratings: Vec<_> = position.moves().into_iter().filter(|mv| mv.is_quiet()).map(rated).collect();
        ratings.sort_by_key(|&(_, rating)| -rating);
        ratings
    }
}

fn policy() -> PolicyEvaluator {
    Evaluator::new(Network::embedded()).policy
}

#[test]
fn kept_maps_equal_fresh_ones() {
    let mut kept = policy();
    for position in sample_positions() {
        assert_eq!(kept.ratings(&position), policy().ratings(&position), "{position}");
    }
}

#[test]
fn a_fork_is_the_favourite_for_either_colour_on_either_wing() {
    let favourite = |fen: &str| {
        let (mv, rating) = policy().ratings(&fen.parse().unwrap())[0];
        (mv.to_string(), rating)
    };
    let (mv, rating) = favourite("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - -");
    assert_eq!(mv, "d5c7");
    assert_eq!(favourite("6k1/pp3ppp/8/8/3n4/8/PP3PPP/R3K3 b - -"), ("d4c2".into(), rating));
    assert_eq!(favourite("3k3r/ppp3pp/8/4N3/8/8/PPP3PP/1K6 w - -"), ("e5f7".into(), rating));
}
