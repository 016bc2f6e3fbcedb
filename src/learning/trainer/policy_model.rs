//! Training the policy: logistic regression on the quiet moves that were played, by Adagrad.

use crate::cpu::{Cpu, featured, with_best_cpu};
use crate::eval::features::Outlook;
use crate::eval::nnue::INPUTS;
use crate::eval::policy::{self, PLACES, Policy, RATING_UNIT};
use crate::files::{FileError, InFile};
use crate::learning::data::inventory::Span;
use crate::random::Random;
use crate::rules::Kind;
use crate::rules::chess::{Game, Move, Position};
use arrayvec::ArrayVec;

const RATE: f32 = 0.15;
/// The sum of squared gradients that each weight starts from, which keeps the first steps short.
const DAMPING: f32 = 20.0;
/// The layers are many, and so move only once in this many lessons.
const LESSONS_PER_STEP: usize = 1024;
/// Where a side leads by more than this, its choice says little.
const LARGEST_LEAD: i16 = 1200;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Layer([f32; PLACES]);

const BLANK: Layer = Layer([0.0; PLACES]);

/// A quiet move, as the policy sees it.
struct Choice {
    features: [usize; 5],
    from: usize,
    to: usize,
    odds: f32,
}

struct PolicyModel {
    /// Each weight, and the sum of its squared gradients.
    features: Vec<(f32, f32)>,
    layers: Vec<Layer>,
    gradients: Vec<Layer>,
    squares: Vec<Layer>,
    lessons: usize,
    choices: Vec<Choice>,
}

/// Teaches `policy` the games of `spans`, in one pass. Returns none if it was interrupted.
pub(crate) fn train(
    policy: &Policy,
    mut spans: Vec<Span>,
    random: &mut Random,
    is_interrupted: &(dyn Fn() -> bool + Sync),
) -> Result<Option<Policy>, FileError> {
    let mut model = PolicyModel::of(policy);
    random.shuffle(&mut spans);
    for (done, span) in spans.iter().enumerate() {
        if is_interrupted() {
            return Ok(None);
        }
        let rate = RATE * (1.0 - done as f32 / spans.len() as f32);
        for game in span.games()? {
            let learn = |so_far: &Game, mv: Move, index: usize| {
                if mv.is_quiet() && game.moves[index].1.saturating_abs() <= LARGEST_LEAD {
                    with_best_cpu!(|cpu| model.learn(cpu, so_far.position(), mv, rate));
                }
            };
            game.replay(Kind::Chess, learn).in_file(&span.path)?;
        }
    }
    Ok(Some(model.to_policy()))
}

impl PolicyModel {
    fn of(policy: &Policy) -> Self {
        let weights = policy.weights();
        let unpacked = |weight: i8| f32::from(weight) / RATING_UNIT as f32;
        Self {
            features: weights.features.iter().map(|&weight| (unpacked(weight), DAMPING)).collect(),
            layers: weights.layers.iter().map(|layer| Layer(layer.0.map(unpacked))).collect(),
            gradients: vec![BLANK; INPUTS],
            squares: vec![Layer([DAMPING; PLACES]); INPUTS],
            lessons: 0,
            choices: Vec::new(),
        }
    }

    fn to_policy(&self) -> Policy {
        let packed = |weight: f32| (weight * RATING_UNIT as f32).round() as i8;
        Policy::new(|weights| {
            weights.features.iter_mut().zip(&self.features).for_each(|(stored, &(weight, _))| *stored = packed(weight));
            weights.layers.iter_mut().zip(&self.layers).for_each(|(stored, layer)| stored.0 = layer.0.map(packed));
        })
    }

    /// Takes one step towards the quiet move that was `played`.
    fn learn(&mut self, cpu: impl Cpu, position: &Position, played: Move, rate: f32) {
        featured!(cpu, {
            let layers = layers_of(position);
            let right = self.weigh_choices(cpu, position, &layers, played);
            let mut map_gradient = BLANK;
            let total: f32 = self.choices.iter().map(|choice| choice.odds).sum();
            for (index, choice) in self.choices.iter().enumerate() {
                let gradient = choice.odds / total - f32::from(index == right);
                for &each in &choice.features {
                    let (weight, squares) = &mut self.features[each];
                    *squares += gradient * gradient;
                    *weight -= rate * gradient / squares.sqrt();
                }
                map_gradient.0[choice.to] += gradient;
                map_gradient.0[choice.from] -= gradient;
            }
            for &layer in &layers {
                add(&mut self.gradients[layer], &map_gradient);
            }
            self.lessons += 1;
            if self.lessons.is_multiple_of(LESSONS_PER_STEP) {
                self.descend_layers(rate);
            }
        });
    }

    /// Lists the quiet moves with their odds, and returns the place of the one that was `played`.
    #[inline(always)]
    fn weigh_choices(&mut self, cpu: impl Cpu, position: &Position, layers: &[usize], played: Move) -> usize {
        let outlook = Outlook::of(position);
        let orientation = policy::orientation(position);
        let mut map = BLANK;
        let mut right = 0;
        for &layer in layers {
            add(&mut map, &self.layers[layer]);
        }
        self.choices.clear();
        for &mv in position.moves().iter().filter(|mv| mv.is_quiet()) {
            let role = position.mover(mv).role();
            let (mover, origin) = outlook.mover(cpu, role, mv.from());
            let [landing, offence, defence, neglect] = outlook.features(cpu, &mover, mv.to());
            let features = [origin, landing, offence, defence, neglect];
            let (from, to) = (policy::place(orientation, role, mv.from()), policy::place(orientation, role, mv.to()));
            let rating = map.0[to] - map.0[from] + features.iter().map(|&each| self.features[each].0).sum::<f32>();
            if mv == played {
                right = self.choices.len();
            }
            self.choices.push(Choice { features, from, to, odds: rating.exp() });
        }
        right
    }

    #[inline(always)]
    fn descend_layers(&mut self, rate: f32) {
        for ((layer, gradients), squares) in self.layers.iter_mut().zip(&mut self.gradients).zip(&mut self.squares) {
            for place in 0..PLACES {
                let gradient = std::mem::take(&mut gradients.0[place]);
                squares.0[place] += gradient * gradient;
                layer.0[place] -= rate * gradient / squares.0[place].sqrt();
            }
        }
    }
}

#[inline(always)]
fn layers_of(position: &Position) -> ArrayVec<usize, 64> {
    let orientation = policy::orientation(position);
    position.occupied().into_iter().filter_map(|square| policy::layer(orientation, position, square)).collect()
}

#[inline(always)]
fn add(sum: &mut Layer, other: &Layer) {
    for place in 0..PLACES {
        sum.0[place] += other.0[place];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Best;
    use crate::eval::nnue::{Evaluator, Network};
    use crate::rules::chess::tests::sample_positions;

    #[test]
    fn training_teaches_the_engine_a_new_habit() {
        let is_king_move = |position: &Position, mv: Move| mv.is_quiet() && mv.from() == position.king(position.side());
        let king_move = |position: Position| {
            position.moves().into_iter().find(|&mv| is_king_move(&position, mv)).map(|mv| (position, mv))
        };
        let lessons: Vec<(Position, Move)> = sample_positions().into_iter().filter_map(king_move).collect();
        let mut model = PolicyModel::of(&Policy::blank());
        for (position, mv) in lessons.iter().step_by(2).cycle().take(4 * LESSONS_PER_STEP) {
            model.learn(Best::detect(), position, *mv, RATE);
        }
        let mut network = Network::from_bytes(&Network::embedded().to_bytes()).unwrap();
        network.policy = Some(model.to_policy());
        let mut policy = Evaluator::new(network.into()).policy;
        let agreed = lessons.iter().filter(|(position, _)| is_king_move(position, policy.ratings(position)[0].0));
        assert!(agreed.count() * 10 > lessons.len() * 9);
    }

    #[test]
    fn no_games_leave_a_policy_as_it_was() {
        let policy = Network::embedded().playing_policy();
        let trained = train(&policy, Vec::new(), &mut Random::new(1), &|| false).unwrap().unwrap();
        assert!(bytemuck::bytes_of(trained.weights()) == bytemuck::bytes_of(policy.weights()));
    }

    #[test]
    fn a_model_rates_moves_as_the_engine_does() {
        let (network, cpu) = (Network::embedded(), Best::detect());
        let mut model = PolicyModel::of(network.policy.as_ref().unwrap());
        let (mut policy, mut moves, mut wrapped) = (Evaluator::new(network).policy, 0, 0);
        for position in sample_positions() {
            for (mv, rating) in policy.ratings(&position) {
                let index = model.weigh_choices(cpu, &position, &layers_of(&position), mv);
                let error = (model.choices[index].odds.ln() * RATING_UNIT as f32).round() as i32 - rating;
                assert_eq!(error % 256, 0, "{mv} in {position}");
                (moves, wrapped) = (moves + 1, wrapped + usize::from(error != 0));
            }
        }
        assert!(wrapped * 1000 < moves, "{wrapped} of {moves}");
    }
}
