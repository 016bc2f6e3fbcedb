// The network, in the engine's own integers. One thread lists the inputs of a position. Then a whole warp evaluates it,
// each lane taking a share of the neurons.
#pragma once

#include "features.h"

// WIDTH and KING_BUCKETS come from the command line.
constexpr int INPUTS = 12 * 64, INPUT_ROWS = KING_BUCKETS * INPUTS, OUTPUT_BUCKETS = 8, MAP_WORDS = 6 * 64 / 4;
constexpr int CEILING = 255, OUTPUT_UNIT = 64, EVAL_SCALE = 400, SCORE_UNIT = CEILING * CEILING * OUTPUT_UNIT;
constexpr int MOST_KING_BUCKETS = 32;
// Only so many neurons see features.
constexpr int SEEING = 64;

// Eight neurons of sixteen bits.
struct alignas(16) Vector {
    u32 pairs[4];

    DEVICE void add(const Vector other) {
        UNROLLED for (int each = 0; each < 4; each++) pairs[each] = add_halves(pairs[each], other.pairs[each]);
    }
    DEVICE void subtract(const Vector other) {
        UNROLLED for (int each = 0; each < 4; each++) pairs[each] = subtract_halves(pairs[each], other.pairs[each]);
    }
    DEVICE int active(int neuron) const {
        return u16(clamp_halves(pairs[neuron / 2], CEILING * 0x10001) >> 16 * (neuron % 2));
    }
};

struct alignas(8) OutputVector {
    u32 fours[2];

    DEVICE int weight(int neuron) const { return int8_t(fours[neuron / 4] >> 8 * (neuron % 4)); }
};

constexpr int VECTORS = WIDTH / 8, SHARE = VECTORS / LANES;
static_assert(SHARE * LANES * 8 == WIDTH);

// `PLAYING_LAYOUT` in `device.py` follows this.
struct Network {
    Vector inputs[INPUT_ROWS][VECTORS], biases[VECTORS];
    // A byte for each weight, plus 128.
    u32 features[FEATURE_ROWS * SEEING / 4];
    OutputVector outputs[OUTPUT_BUCKETS][2][VECTORS];
    u32 layers[INPUTS][MAP_WORDS];
    int8_t move_features[5][6][2][256];
    int16_t uncertainty[FEATURE_ROWS];
    int output_biases[OUTPUT_BUCKETS];
    u8 king_buckets[32];
};

struct Inputs {
    // For the mover and for the other side: a row for each piece, or else the row that a move added and those that it
    // removed.
    u16 rows[2][32];
    u16 features[MOST_FEATURES];
    u8 row_counts[2];
    bool is_update[2];
    u8 feature_count, output_bucket;
};

// The memory that the lanes share.
union Workspace {
    Vector feature_sums[2][SEEING / 8];
    float feature_gradients[2 * SEEING];
};

INLINE int mirroring(int king) { return king & 4 ? 7 : 0; }
INLINE int input(int role, bool is_theirs, int square) { return (2 * role + is_theirs) * 64 + square; }

// How a side sees the board: a mask for the low ten bits of an input, and above it the king bucket.
INLINE int orientation(const Network& network, bool is_theirs, int king) {
    int flip = (is_theirs ? 64 | 56 : 0) | mirroring(king), seen = (king ^ flip) & 63;
    return network.king_buckets[seen / 8 * 4 + seen % 8] << 10 | flip;
}

INLINE int row_of(int orientation, int input) { return (orientation >> 10) * INPUTS + (input ^ (orientation & 1023)); }

INLINE int list_inputs(const Position& position, int orientation, u16* rows) {
    int listed = 0;
    FOR_EACH (square, position.occupied()) {
        rows[listed++] = row_of(orientation, input(position.role_at(square), !has(position.ours, square), square));
    }
    return listed;
}

// `parent` is none where no accumulators are kept. Otherwise its `move` led here.
INLINE void describe(const Network& network, Board& board, bool has_tactics, const Position* parent, Move move,
                     Inputs& inputs) {
    inputs.feature_count = list_features(board, has_tactics, inputs.features);
    inputs.output_bucket = (count(board.occupied()) - 1) / 4;
    int role = parent ? parent->role_at(move.from()) : PAWN;
    int victim = parent && move.is_capture() ? parent->role_at(move.victim_square()) : PAWN;
    UNROLLED for (int side = 0; side < 2; side++) {
        int view = orientation(network, side, side ? board.them.king : board.us.king);
        bool has_shifted = side && role == KING && view != orientation(network, side, move.from() ^ 56);
        bool is_update = parent && move.kind() != Move::CASTLE && !has_shifted;
        u16* rows = inputs.rows[side];
        rows[0] = row_of(view, input(move.role_after(role), true, move.to() ^ 56));
        rows[1] = row_of(view, input(role, true, move.from() ^ 56));
        rows[2] = row_of(view, input(victim, false, move.victim_square() ^ 56));
        inputs.row_counts[side] = is_update ? 2 + move.is_capture() : list_inputs(board.position, view, rows);
        inputs.is_update[side] = is_update;
    }
}

// For the mover and for the other side.
using Accumulators = Vector[2][VECTORS];

#define FOR_EACH_SHARE(share, vector) \
    UNROLLED for (int share = 0, vector = lane(); share < SHARE; share++, vector += LANES)

// One position's pass through the network. Every lane must take part.
struct Evaluation {
    // This lane's share of the accumulators, without the features.
    Vector sums[2][SHARE];
    // In the units of the output biases and of the uncertainty weights.
    int output = 0, log_error = 0;

    DEVICE Evaluation(const Network& network, const Inputs& inputs, const Accumulators* parent, Workspace& shared) {
        add_up_features(network, inputs, shared);
        UNROLLED for (int side = 0; side < 2; side++) {
            const u16* rows = inputs.rows[side];
            if (inputs.is_update[side]) {
                FOR_EACH_SHARE (share, vector) {
                    sums[side][share] = (*parent)[1 - side][vector];
                    sums[side][share].add(network.inputs[rows[0]][vector]);
                    sums[side][share].subtract(network.inputs[rows[1]][vector]);
                }
                if (inputs.row_counts[side] == 2) continue;
                FOR_EACH_SHARE (share, vector) sums[side][share].subtract(network.inputs[rows[2]][vector]);
            } else {
                FOR_EACH_SHARE (share, vector) sums[side][share] = network.biases[vector];
                for (int piece = 0; piece < inputs.row_counts[side]; piece++) {
                    FOR_EACH_SHARE (share, vector) sums[side][share].add(network.inputs[rows[piece]][vector]);
                }
            }
        }
        UNROLLED for (int side = 0; side < 2; side++) {
            FOR_EACH_SHARE (share, vector) {
                Vector values = with_features(side, share, shared);
                OutputVector weights = network.outputs[inputs.output_bucket][side][vector];
                UNROLLED for (int neuron = 0; neuron < 8; neuron++) {
                    output += values.active(neuron) * values.active(neuron) * weights.weight(neuron);
                }
            }
        }
        output = sum_of_lanes(output) + network.output_biases[inputs.output_bucket];
    }

    DEVICE int score() const { return least(most(output / (SCORE_UNIT / EVAL_SCALE), -9000), 9000); }

    DEVICE Vector with_features(int side, int share, const Workspace& shared) const {
        Vector values = sums[side][share];
        if (int vector = share * LANES + lane(); vector < SEEING / 8) values.add(shared.feature_sums[side][vector]);
        return values;
    }

    DEVICE void store(Accumulators& accumulators) const {
        FOR_EACH_SHARE (share, vector)
            accumulators[0][vector] = sums[0][share], accumulators[1][vector] = sums[1][share];
    }

    // The other side's row is the next or the last, so a lane's word is found by one XOR.
    DEVICE static int feature_word(int row, int word) { return row * (SEEING / 4) ^ word; }

    DEVICE void add_up_features(const Network& network, const Inputs& inputs, Workspace& shared) {
        int rows = inputs.feature_count;
        for (int each = lane(); each < rows; each += LANES) log_error += network.uncertainty[inputs.features[each]];
        for (int word = lane(); word < 2 * SEEING / 4; word += LANES) {
            u32 evens = 0, odds = 0, offsets = 128 * 0x10001 * rows;
#pragma unroll 8
            for (int each = 0; each < rows; each++) {
                u32 bytes = network.features[feature_word(inputs.features[each], word)];
                evens += bytes & 0xFF00FF;
                odds += bytes >> 8 & 0xFF00FF;
            }
            u32* pairs = shared.feature_sums[word / 16][word / 2 % 8].pairs + word % 2 * 2;
            pairs[0] = subtract_halves(u16(evens) | odds << 16, offsets);
            pairs[1] = subtract_halves(evens >> 16 | (odds & 0xFFFF0000), offsets);
        }
        sync_lanes();
        log_error = sum_of_lanes(log_error);
    }
};

// How many times the usual error to expect.
INLINE float expected_error(int log_error) { return exp2f(log_error / 64.0f); }
INLINE float points_of(float score) { return 1 / (1 + expf(-score / EVAL_SCALE)); }
