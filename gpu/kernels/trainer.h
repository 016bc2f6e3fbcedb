// The gradients of a batch, and Adam. The loss is that of the engine's trainer: see
// `src/learning/trainer/error_model.rs`.
#pragma once

#include "network.h"

constexpr float USUAL_ERROR = 80, OUTLIER = 2, LARGEST_SURPRISE = 5, ERROR_GRADIENT_SCALE = 0.002f;
// One sample in this many is shown without its tactical features, since the search often judges so.
constexpr int ROUGH_ODDS = 6;

struct alignas(8 * sizeof(Real)) Reals {
    Real values[8];
};

struct Sample {
    Inputs inputs;
    u16 target, near_target;
    // For each side, its row in the matrices of `Backpropagation`.
    int places[2];
};

// Draws the samples of several batches.
struct Drawing {
    const Network* network;
    const Position *ring, *known;
    Sample* batches;
    // By batch: how many sides of its samples have each king bucket. The caller clears them.
    int (*bucket_sizes)[MOST_KING_BUCKETS];
    // `samples` have gone into the ring, and the newest `window` of them count.
    u64 seed, samples;
    int window, ring_size, known_count, batch_count, batch_size;
    // The share of a batch that is drawn from `known`.
    float known_share;

    DEVICE void operator()(int index) const {
        Random random{scramble(seed << 24 | index)};
        bool is_known = known_count > 0 && random.chance(known_share);
        Board board(is_known ? known[random.below(known_count)]
                             : ring[(samples - 1 - random.below(window)) % ring_size]);
        // Neighbours fill different batches, so that they do not wait for one counter.
        int batch = index % batch_count;
        Sample& sample = batches[batch * batch_size + index / batch_count];
        sample.target = board.position.target, sample.near_target = board.position.near_target;
        describe(*network, board, random.below(ROUGH_ODDS) > 0, nullptr, {}, sample.inputs);
        UNROLLED for (int side = 0; side < 2; side++) {
            int bucket = sample.inputs.rows[side][0] / INPUTS;
            sample.places[side] = bucket * 2 * batch_size + add_atomically(&bucket_sizes[batch][bucket], 1);
        }
    }
};

// It leaves the gradients of the input and output weights as products of matrices.
struct Backpropagation {
    using Shared = Workspace;
    static constexpr int BLOCKS = 7;

    const Network* network;
    const Sample* batch;
    // By king bucket, and then in any order for each side of a sample that has it.
    Reals (*active_inputs)[INPUTS / 8], (*sum_gradients)[VECTORS];
    // By sample and side.
    Reals (*squares)[2][VECTORS];
    // By sample: the loss's slope, in the place of its output bucket.
    Reals* slopes;
    float *feature_gradients, *uncertainty_gradients, *output_bias_gradients, *squared_errors;
    // How widely the targets scatter. With no noise given they all count alike.
    float noise, near_noise;

    DEVICE void operator()(int place, Workspace& shared) const {
        const Inputs& inputs = batch[place].inputs;
        Evaluation evaluation(*network, inputs, nullptr, shared);
        float points = points_of(float(evaluation.output) * EVAL_SCALE / SCORE_UNIT);
        float error = points - batch[place].target / 65535.0f,
              near_error = points - batch[place].near_target / 65535.0f;
        float expected = expected_error(evaluation.log_error);
        float usual = most(points * (1 - points), 0.05f) / EVAL_SCALE * USUAL_ERROR * expected;
        float weight = 1.5f * (16 + inputs.row_counts[0]) / 36;
        if (noise > 0) {
            float surprise = error / (usual * noise * OUTLIER), eased = 0.3f + 0.7f * expected;
            weight /= eased * eased * sqrtf(1 + surprise * surprise);
        }
        float slope = weight * 2 * error * points * (1 - points);
        float error_slope =
            (1 - least(fabsf(near_error) / (usual * near_noise), LARGEST_SURPRISE)) * ERROR_GRADIENT_SCALE;
        for (int each = lane(); each < inputs.feature_count; each += LANES) {
            add_atomically(uncertainty_gradients + inputs.features[each], error_slope);
        }
        for (int bucket = lane(); bucket < OUTPUT_BUCKETS; bucket += LANES) {
            slopes[place].values[bucket] = bucket == inputs.output_bucket ? slope : 0.0f;
        }
        if (lane() == 0) {
            squared_errors[place] = error * error;
            add_atomically(output_bias_gradients + inputs.output_bucket, slope);
        }
        propagate(evaluation, inputs, slope, place, shared);
    }

    DEVICE void propagate(const Evaluation& evaluation, const Inputs& inputs, float slope, int place,
                          Workspace& shared) const {
        float seeing[2][(SEEING / 8 + LANES - 1) / LANES][8];
        UNROLLED for (int side = 0; side < 2; side++) {
            int row = batch[place].places[side];
            for (int each = lane(); each < INPUTS / 8; each += LANES) active_inputs[row][each] = {};
            sync_lanes();
            for (int piece = lane(); piece < inputs.row_counts[side]; piece += LANES) {
                int input = inputs.rows[side][piece] % INPUTS;
                active_inputs[row][input / 8].values[input % 8] = 1.0f;
            }
            FOR_EACH_SHARE (share, vector) {
                Vector values = evaluation.with_features(side, share, shared);
                OutputVector weights = network->outputs[inputs.output_bucket][side][vector];
                Reals gradients, own_squares;
                UNROLLED for (int neuron = 0; neuron < 8; neuron++) {
                    int active = values.active(neuron);
                    float gradient = active < CEILING
                                         ? slope * (2.0f / CEILING / OUTPUT_UNIT) * (active * weights.weight(neuron))
                                         : 0;
                    gradients.values[neuron] = gradient;
                    own_squares.values[neuron] = active * active * (1.0f / CEILING / CEILING);
                    if (share * LANES < SEEING / 8) seeing[side][share][neuron] = gradient;
                }
                sum_gradients[row][vector] = gradients;
                squares[place][side][vector] = own_squares;
            }
        }
        // The gradients take the place of the features' sums, once every lane has read those.
        sync_lanes();
        UNROLLED for (int side = 0; side < 2; side++) {
            FOR_EACH_SHARE (share, vector) {
                if (share * LANES >= SEEING / 8 || vector >= SEEING / 8) continue;
                UNROLLED for (int neuron = 0; neuron < 8; neuron++)
                    shared.feature_gradients[SEEING * side + 8 * vector + neuron] = seeing[side][share][neuron];
            }
        }
        sync_lanes();
        for (int word = lane(); word < 2 * SEEING / 4; word += LANES) {
            float terms[4];
            UNROLLED for (int each = 0; each < 4; each++) terms[each] = shared.feature_gradients[4 * word + each];
            if (terms[0] == 0 && terms[1] == 0 && terms[2] == 0 && terms[3] == 0) continue;
            for (int each = 0; each < inputs.feature_count; each++) {
                add_four_atomically(feature_gradients + 4 * Evaluation::feature_word(inputs.features[each], word),
                                    terms);
            }
        }
    }
};

// One step with decoupled weight decay. It clears the gradients.
struct Adam {
    float *values, *gradients, *momenta, *variances;
    float rate, shrinkage, limit;

    DEVICE void operator()(int index) const {
        // About the gradient of one position. It damps the steps of weights that few positions use.
        constexpr float DAMPING = 2e-3f;
        float gradient = gradients[index];
        float momentum = momenta[index] += 0.1f * (gradient - momenta[index]);
        float variance = variances[index] += 0.001f * (gradient * gradient - variances[index]);
        values[index] =
            least(most(values[index] * shrinkage - rate * momentum / (sqrtf(variance) + DAMPING), -limit), limit);
        gradients[index] = 0;
    }
};

// The scores of some positions, as the engine gives them outside a search.
struct Scoring {
    using Shared = Workspace;
    static constexpr int BLOCKS = 4;

    const Network* network;
    const Position* positions;
    Sample* batch;
    int* scores;

    DEVICE void operator()(int index) const {
        Board board(positions[index]);
        describe(*network, board, true, nullptr, {}, batch[index].inputs);
    }

    DEVICE void operator()(int index, Workspace& shared) const {
        int score = Evaluation(*network, batch[index].inputs, nullptr, shared).score();
        if (lane() == 0) scores[index] = score;
    }
};
