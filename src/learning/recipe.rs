//! How each generation is played and trained. Everything follows from the network's experience, so that a run
//! started from a network goes on where that network's run stopped.

use crate::eval::features::FeatureSet;
use crate::eval::nnue::{KingBuckets, Shape};
use crate::rules::Kind;

const MILLION: u64 = 1_000_000;
/// From this experience, what is left to learn is small and scattered, and takes very many positions with little noise.
const MATURE_MILLIONS: u64 = 300;
/// From this one, what gains strength is in the later course of a game. That scatters widely, so the steps are short.
/// It also shows how well the game was played, so glances no longer pay.
const REFINING_MILLIONS: u64 = 400;
/// Targets that look further ahead than this all count alike.
const FARTHEST_WEIGHED: f32 = 0.9;
/// More passes than this over the same positions teach them by heart.
const MOST_PASSES: usize = 4;
/// The window of the first generations, which cannot fill it yet.
const LEAST_WINDOW: usize = 400_000;

/// How long and how fast one training runs.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    pub(crate) samples: usize,
    pub(crate) batch_size: usize,
    /// The learning rate runs straight from the first to the second.
    pub(crate) rates: [f32; 2],
    pub(crate) weight_decay: f32,
}

/// What the targets are made of.
#[derive(Clone, Copy)]
pub(crate) struct Blend {
    /// How much comes from later positions, rather than from a position's own score.
    pub(crate) look_ahead: f32,
    /// How much is the game's result, which guides a weak network but is mostly noise to a strong one.
    pub(crate) result_weight: f32,
}

impl Blend {
    /// For a network with much to learn.
    pub(crate) const YOUNG: Self = Self { look_ahead: 0.75, result_weight: 0.1 };

    /// For one that has just matured. It is also the measure of any network's errors, so that no margin of the search
    /// follows a recipe.
    pub(crate) const NEAR: Self = Self { look_ahead: 0.3, result_weight: 0.01 };

    /// For one that has learned what near targets teach.
    pub(crate) const FAR: Self = Self { look_ahead: 0.97, ..Self::NEAR };

    /// Whether the targets scatter more with the later course of the game than with the position.
    pub(crate) fn is_far(self) -> bool {
        self.look_ahead > FARTHEST_WEIGHED
    }

    /// How widely targets that are not far scatter: a straight line through what was measured for [`Self::NEAR`] and
    /// for [`Self::YOUNG`], which has 1.
    pub(crate) const fn noise(self) -> f32 {
        1.0 + 0.4 * (self.look_ahead - Self::YOUNG.look_ahead)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    /// How many positions to play.
    pub(crate) positions: u64,
    /// The soft node limit of a move.
    pub(crate) nodes: u64,
    /// The share of openings that are guided rather than random.
    pub(crate) guided_share: f32,
    /// The share of games that are broken off. Strong players decide a game early, so that stage needs the most
    /// positions; but a young network needs results.
    pub(crate) broken_off_share: f32,
    /// After how many plies, give or take a third.
    pub(crate) broken_off_plies: usize,
    /// The share of games that begin in a random ending.
    pub(crate) ending_share: f32,
    /// Whether broken-off games are played at a glance, which takes a policy that can be trusted.
    pub(crate) glances: bool,
    pub(crate) shape: Shape,
    /// How many of the newest samples to train on.
    pub(crate) window: usize,
    pub(crate) blend: Blend,
    /// How many samples the trainer sees for each position played.
    pub(crate) samples_per_position: usize,
    pub(crate) batch_size: usize,
    pub(crate) rate: f32,
}

impl Recipe {
    /// The recipe for a network that has learned from `experience` positions.
    pub(crate) fn at(game: Kind, experience: u64) -> Self {
        let chess = Self::for_chess(experience);
        if game == Kind::Chess {
            return chess;
        }
        // These games begin with a sound evaluation, and with a search that needs more nodes to see as much.
        let width = [64, 128, 192, 256][[2, 20, 50].partition_point(|&millions| millions * MILLION <= experience)];
        let shape = Shape { width, feature_set: FeatureSet::Sides, ..Shape::least(game) };
        let ending_share = if experience < 5 * MILLION { 0.0 } else { 0.1 };
        Self {
            shape,
            ending_share,
            nodes: 2 * chess.nodes,
            guided_share: 0.7,
            broken_off_share: 0.5,
            glances: false,
            ..chess
        }
    }

    fn for_chess(experience: u64) -> Self {
        let millions = experience / MILLION;
        let is_mature = millions >= MATURE_MILLIONS;
        let positions = if is_mature { 36 * MILLION } else { (experience / 5).clamp(150_000, 12 * MILLION) };
        let width = match millions {
            0..5 => 128,
            5..35 => 256,
            35..80 => 384,
            _ => 448,
        };
        let (king_buckets, feature_set) = if millions < 20 {
            (KingBuckets::ONE, FeatureSet::Sides)
        } else {
            (KingBuckets::FOUR, FeatureSet::Tactics)
        };
        Self {
            positions,
            nodes: (50.0 * (millions as f64 / 15.0).powf(0.4)).clamp(50.0, 1000.0) as u64,
            guided_share: if millions < 45 { 0.0 } else { 0.85 },
            broken_off_share: match millions {
                0..45 => 0.0,
                45..MATURE_MILLIONS => 0.8,
                _ => 0.9,
            },
            broken_off_plies: if millions < REFINING_MILLIONS { 54 } else { 108 },
            ending_share: if millions < 45 { 0.0 } else { 0.1 },
            glances: is_mature && millions < REFINING_MILLIONS,
            shape: Shape { game: Kind::Chess, width, king_buckets, feature_set, hidden: None },
            window: (experience * 3 / 5).min(experience / 4 + 20 * MILLION).clamp(LEAST_WINDOW as u64, 150 * MILLION)
                as usize,
            blend: match millions {
                0..45 => Blend::YOUNG,
                45..MATURE_MILLIONS => Blend { result_weight: 0.03, ..Blend::YOUNG },
                MATURE_MILLIONS..REFINING_MILLIONS => Blend::NEAR,
                _ => Blend::FAR,
            },
            samples_per_position: match millions {
                0..45 => 9,
                45..MATURE_MILLIONS => 7,
                MATURE_MILLIONS..REFINING_MILLIONS => 5,
                _ => 2,
            },
            batch_size: match millions {
                0..5 => 2048,
                5..20 => 4096,
                20..80 => 8192,
                _ => 16_384,
            },
            rate: match millions {
                0..45 => 0.002,
                45..80 => 0.0015,
                80..REFINING_MILLIONS => 0.0009,
                _ => 0.00007,
            },
        }
    }

    /// A user's limit holds for every move.
    pub(crate) fn with_nodes(self, nodes: Option<u64>) -> Self {
        nodes.map_or(self, |nodes| Self { nodes, glances: false, ..self })
    }

    /// For training on so many different samples.
    pub(crate) fn schedule(&self, samples: usize) -> Schedule {
        Schedule {
            samples: self.training_samples(samples),
            batch_size: self.batch_size,
            rates: [self.rate, 0.0],
            weight_decay: self.weight_decay(),
        }
    }

    /// The positions of a game are so alike that a network can learn games by heart. The fewer it has played, the harder
    /// its weights are pulled towards zero. Games that are no longer stored count too, or their lessons would be erased.
    fn weight_decay(&self) -> f32 {
        (5e6 / self.window as f32).clamp(0.04, 0.35)
    }

    /// How many of the newest positions the policy learns from. It has few weights, and one thread trains them.
    pub(crate) fn policy_window(&self) -> u64 {
        // A glance tries only the moves that the policy likes already, and the other games are too few to improve it.
        if self.glances { 0 } else { (2 * self.positions).min(16 * MILLION) }
    }

    /// How many samples the trainer sees, when it has `samples` different ones. A network that has lost most of its
    /// games passes over the rest only once.
    fn training_samples(&self, samples: usize) -> usize {
        let passes = (MOST_PASSES * (samples + LEAST_WINDOW) / self.window).clamp(1, MOST_PASSES);
        (self.positions as usize).saturating_mul(self.samples_per_position).min(samples * passes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_samples_are_drilled_into_a_new_network_but_not_into_an_old_one() {
        let (new, old) = (Recipe::at(Kind::Chess, 0), Recipe::at(Kind::Chess, 290 * MILLION));
        assert_eq!((new.training_samples(100_000), new.weight_decay()), (400_000, 0.35));
        assert_eq!(old.training_samples(9_000_000), 9_000_000);
        assert!(old.weight_decay() < 0.06);
        assert_eq!(old.training_samples(old.window), 84_000_000);
    }

    #[test]
    fn the_shipped_network_goes_on_with_far_targets_and_short_steps() {
        let shipped = Recipe::at(Kind::Chess, crate::eval::nnue::Network::embedded().experience);
        let younger = Recipe::at(Kind::Chess, MATURE_MILLIONS * MILLION);
        assert!(shipped.blend.is_far() && !younger.blend.is_far() && shipped.rate < younger.rate / 10.0);
        assert!(!shipped.glances && shipped.broken_off_plies > younger.broken_off_plies);
    }

    #[test]
    fn only_a_newly_mature_network_for_chess_glances_and_only_if_no_nodes_are_asked_for() {
        let (mature, xiangqi) = (MATURE_MILLIONS * MILLION, Kind::named("xiangqi").unwrap());
        let recipes = [
            Recipe::at(Kind::Chess, mature).with_nodes(None),
            Recipe::at(Kind::Chess, mature).with_nodes(Some(500)),
            Recipe::at(Kind::Chess, mature - 1),
            Recipe::at(xiangqi, mature),
        ];
        assert_eq!(recipes.map(|recipe| recipe.glances), [true, false, false, false]);
        assert_eq!(recipes.map(|recipe| recipe.policy_window() > 0), [false, true, true, true]);
    }
}
