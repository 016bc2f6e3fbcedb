//! Training the policy: logistic regression on the quiet moves that were played, by Adagrad.

use super::inventory::Span;
use crate::chess::{Game, Move, Position};
use crate::cpu::{Cpu, featured, with_best_cpu};
use crate::family::Kind;
use crate::files::{FileError, InFile};
use crate::nnue::policy::{self, PLACES, Policy, RATING_UNIT};
use crate::nnue::{FEATURES, Outlook};
use crate::random::Random;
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
    traits: [usize; 5],
    from: usize,
    to: usize,
    odds: f32,
}

struct PolicyModel {
    /// Each weight, and the sum of its squared gradients.
    traits: Vec<(f32, f32)>,
    layers: Vec<Layer>,
    gradients: Vec<Layer>,
    squares: Vec<Layer>,
    lessons: usize,
    choices: Vec<Choice>,
}

/// Teaches `policy` the games of `spans`, in one pass. Returns none if it was interrupted.
pub(super) fn train(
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
        let (weights, unpacked) = (policy.weights(), |weight: i8| f32::from(weight) / RATING_UNIT as f32);
        Self {
            traits: weights.traits.iter().map(|&weight| (unpacked(weight), DAMPING)).collect(),
            layers: weights.layers.iter().map(|layer| Layer(layer.0.map(unpacked))).collect(),
            gradients: vec![BLANK; FEATURES],
            squares: vec![Layer([DAMPING; PLACES]); FEATURES],
            lessons: 0,
            choices: Vec::new(),
        }
    }

    fn to_policy(&self) -> Policy {
        let packed = |weight: f32| (weight * RATING_UNIT as f32).round() as i8;
        Policy::new(|weights| {
            weights.traits.iter_mut().zip(&self.traits).for_each(|(stored, &(weight, _))| *stored = packed(weight));
            weights.layers.iter_mut().zip(&self.layers).for_each(|(stored, layer)| stored.0 = layer.0.map(packed));
        })
    }

    /// Takes one step towards the quiet move that was `played`.
    fn learn(&mut self, cpu: impl Cpu, position: &Position, played: Move, rate: f32) {
        featured!(cpu, {
            let layers = layers_of(position);
            let (right, mut map_gradient) = (self.weigh_choices(cpu, position, &layers, played), BLANK);
            let total: f32 = self.choices.iter().map(|choice| choice.odds).sum();
            for (index, choice) in self.choices.iter().enumerate() {
                let gradient = choice.odds / total - f32::from(index == right);
                for &each in &choice.traits {
                    let (weight, squares) = &mut self.traits[each];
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
        let (outlook, viewpoint, mut map, mut right) = (Outlook::of(position), policy::viewpoint(position), BLANK, 0);
        for &layer in layers {
            add(&mut map, &self.layers[layer]);
        }
        self.choices.clear();
        for &mv in position.moves().iter().filter(|mv| mv.is_quiet()) {
            let role = position.mover(mv).role();
            let (mover, origin) = outlook.mover(cpu, role, mv.from());
            let [landing, offence, defence, neglect] = outlook.traits(cpu, &mover, mv.to());
            let traits = [origin, landing, offence, defence, neglect];
            let (from, to) = (policy::place(viewpoint, role, mv.from()), policy::place(viewpoint, role, mv.to()));
            let rating = map.0[to] - map.0[from] + traits.iter().map(|&each| self.traits[each].0).sum::<f32>();
            if mv == played {
                right = self.choices.len();
            }
            self.choices.push(Choice { traits, from, to, odds: rating.exp() });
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
    let viewpoint = policy::viewpoint(position);
    position.occupied().into_iter().filter_map(|square| policy::layer(viewpoint, position, square)).collect()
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
    use crate::chess::tests::sample_positions;
    use crate::cpu::Best;
    use crate::nnue::{Evaluator, Network};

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
        let mut adviser = Evaluator::new(network.into()).adviser;
        let agreed = lessons.iter().filter(|(position, _)| is_king_move(position, adviser.ratings(position)[0].0));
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
        let (mut adviser, mut moves, mut wrapped) = (Evaluator::new(network).adviser, 0, 0);
        for position in sample_positions() {
            for (mv, rating) in adviser.ratings(&position) {
                let index = model.weigh_choices(cpu, &position, &layers_of(&position), mv);
                let error = (model.choices[index].odds.ln() * RATING_UNIT as f32).round() as i32 - rating;
                assert_eq!(error % 256, 0, "{mv} in {position}");
                (moves, wrapped) = (moves + 1, wrapped + usize::from(error != 0));
            }
        }
        assert!(wrapped * 1000 < moves, "{wrapped} of {moves}");
    }
}
