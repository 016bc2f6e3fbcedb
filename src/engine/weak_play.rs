//! Weaker play. Like a person, a weak Scacchia looks less far ahead and misjudges positions, but a glance keeps it from
//! what is plainly bad, and it thinks harder when it is far ahead and getting nowhere.

use super::searchable::Searchable;
use super::state::Engine;
use crate::eval::score::{MAX_PLY, Score};
use crate::random::Random;
use crate::search::{EvalNoise, Limits, Search, SearchMode};

const ELO_STEP: usize = 200;

/// The skill at each step of rating. `scripts/calibrate.py` measures it, and every new network moves it.
const LADDER: [f64; 12] = [11.9, 16.3, 23.6, 30.3, 35.3, 40.4, 44.2, 49.0, 53.3, 57.4, 61.2, 65.9];

/// In centipawns.
const FAR_AHEAD: i32 = 250;
/// A glance tells no greater lead, in centipawns, from this one. A weak player need not see every mate.
const DECIDED: i32 = 1200;

/// How well it plays, from 0 to 100. Everything else follows from this one number.
#[derive(Clone, Copy, Debug)]
struct Skill(f64);

impl Skill {
    fn at(elo: i32) -> Self {
        let steps =
            f64::from(elo.clamp(*Engine::ELO_RANGE.start(), *Engine::ELO_RANGE.end()) - Engine::ELO_RANGE.start())
                / ELO_STEP as f64;
        let rung = (steps as usize).min(LADDER.len() - 2);
        Self(LADDER[rung] + (LADDER[rung + 1] - LADDER[rung]) * (steps - rung as f64))
    }

    /// The skill after so many plies of being far ahead without a capture or a pawn move.
    fn roused(self, idle_plies: u16) -> Self {
        Self((self.0 + f64::from(idle_plies) * (0.8 + self.0 / 12.0).min(3.0)).min(100.0))
    }

    /// A quantity that doubles every so many points of skill, or halves if they are negative.
    fn doubling(self, at_zero: f64, points: f64) -> f64 {
        at_zero * (self.0 / points).exp2()
    }

    fn nodes(self) -> u64 {
        self.doubling(10.0, 8.0) as u64
    }

    /// No line is followed past this ply, not even in an exchange. Chance rounds it, so that the ladder has no stairs.
    fn sight(self, random: &mut Random) -> usize {
        let plies = self.doubling(1.0, 16.0);
        (plies as usize + usize::from(random.chance(plies.fract() as f32))).min(MAX_PLY)
    }

    /// The size of its misjudgements, in centipawns.
    fn noise(self) -> i32 {
        (250.0 * (-(self.0 / 36.0).powi(2)).exp2()) as i32
    }

    /// How many centipawns a move may seem to lose at a glance: some by carelessness, though less in the opening and
    /// hardly any in place of a recapture, and some because a good player sees further than a glance.
    fn tolerance(self, move_number: u32, can_recapture: bool) -> i32 {
        let most_careless = if can_recapture { 40.0 } else { 6.0 * f64::from(move_number).powi(2) };
        (self.doubling(1200.0, -16.0).min(most_careless) + self.doubling(10.0, 14.0)) as i32
    }
}

/// The search that a player of this rating would make.
pub(super) fn weaken<G: Searchable>(
    engine: &mut Engine,
    game: &G,
    mut search: Search<G::Move>,
    elo: i32,
) -> (Search<G::Move>, SearchMode) {
    let scale = game.scale(engine);
    let is_far_ahead = game.static_eval(engine) > scale.score(FAR_AHEAD);
    let skill = Skill::at(elo).roused(if is_far_ahead { game.idle_plies() } else { 0 });
    let max_ply = skill.sight(&mut Random::new(engine.seed ^ u64::from(game.move_number())));

    // The second ply shows the opponent's quiet moves: a mate, or a repetition.
    let glance = Limits::default().depth(if is_far_ahead || max_ply > 2 { 2 } else { 1 });
    let best_known = if is_far_ahead { Score::MAX } else { scale.score(DECIDED) };
    let mut judge = |mv| game.run(engine, Search::new(glance).moves([mv]), SearchMode::UNAIDED, None).score();
    let moves = search.root_moves(game.legal_moves());
    let mut judged: Vec<(Score, G::Move)> =
        moves.into_iter().map(|mv| (judge(mv).clamp(-scale.score(DECIDED), best_known), mv)).collect();
    judged.sort_by_key(|&(score, _)| -score);
    if let Some(&(best_score, best_move)) = judged.first() {
        let least = best_score - scale.score(skill.tolerance(game.move_number(), game.is_recapture(best_move)));
        judged.truncate(judged.partition_point(|&(score, _)| score >= least).max(search.multi_pv));
    }

    search.limits.nodes = Some(search.limits.nodes.unwrap_or(u64::MAX).min(skill.nodes()));
    let noise = Some(EvalNoise { size: scale.at_start().score(skill.noise()), seed: engine.seed });
    (search.moves(judged.into_iter().map(|(_, mv)| mv)), SearchMode { max_ply, noise, ..SearchMode::UNAIDED })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_higher_rating_never_sees_less() {
        let skills: Vec<Skill> = Engine::ELO_RANGE.step_by(50).map(Skill::at).collect();
        for pair in skills.windows(2) {
            assert!(pair[0].0 < pair[1].0 && pair[0].nodes() <= pair[1].nodes() && pair[0].noise() >= pair[1].noise());
        }
        assert_eq!(Engine::ELO_RANGE.step_by(ELO_STEP).map(|elo| Skill::at(elo).0).collect::<Vec<_>>(), LADDER);
    }
}
