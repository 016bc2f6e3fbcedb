// Games of the network against itself, which fill a ring of samples. A game goes on where the last launch left it.
#pragma once

#include "pool.h"

// Tablebases label the positions with no more pieces.
constexpr int TABLEBASE_PIECES = 4;
constexpr int MOST_ENDING_PIECES = 12, LONGEST_GAME = 300;
constexpr int LOPSIDED_SCORE = 600, WON_SCORE = 1500;
// These part the many games of each opening. They are not learned, and are often explored.
constexpr int PARTING_PLIES = 4;
constexpr float PARTING_EXPLORATION = 0.4f;
// The look-ahead of the error model's targets, and the least in the simplest endings. Only the end of a game tells a
// fortress from a slow win.
constexpr float NEAR_LOOK_AHEAD = 0.3f, ENDING_LOOK_AHEAD = 0.93f;

// `Recipe` in `device.py` follows this.
struct Recipe {
    float look_ahead;
    // Scores count at this share of their worth.
    float discount;
    // The share of moves that are chosen by lot, when the mover is ahead. That keeps games open.
    float exploration;
    float broken_off_share, ending_share;
};

struct SelfPlay {
    Pool pool;
    Recipe recipe;
    const Position *openings, *endings;
    Position* ring;
    u64 seed;
    int opening_count, ending_count, ring_size;

    DEVICE void operator()(int place) const {
        int index = pool.waiting(Search::NEW_ROOT, place);
        if (index < 0) return;
        Game& game = pool.games[index];
        if (!game.has_begun) game.random.state = scramble(seed << 32 | (pool.offset + index));
        Position root = game.has_begun ? go_on(game) : begin(game);
        game.has_begun = true;
        // Neither kind of position decides a match.
        bool is_minor =
            is_parting(game, root) || (game.traced && difference(game.scores[game.traced - 1], 0) > LOPSIDED_SCORE);
        // A trace that goes on has had the move that was expected.
        game.search.start(root, most(pool.players[0].depth - is_minor, 1), game.traced ? game.search.answer : Move{});
    }

    DEVICE static bool is_parting(const Game& game, const Position& position) {
        return game.search.game_ply < PARTING_PLIES && count(position.occupied()) > MOST_ENDING_PIECES;
    }

    DEVICE Position begin(Game& game) const {
        Random& random = game.random;
        bool is_ending = ending_count > 0 && random.chance(recipe.ending_share);
        bool is_broken_off = !is_ending && random.chance(recipe.broken_off_share);
        game.last_ply = is_broken_off ? 40 + random.below(40) : LONGEST_GAME;
        // Some are played out, so that the network learns to convert.
        game.decisive_score = is_broken_off ? LOPSIDED_SCORE : random.below(4) ? WON_SCORE : SURE_WIN;
        game.search.game_ply = game.decisive_plies = game.level_plies = game.traced = 0;
        return is_ending ? endings[random.below(ending_count)] : openings[random.below(opening_count)];
    }

    // Notes the search that has ended, and returns the next root.
    DEVICE Position go_on(Game& game) const {
        const Node& root = game.search.root();
        const Position position = root.position;
        bool has_moves = root.listed > 0, is_known = count(position.occupied()) <= TABLEBASE_PIECES;
        bool parts = is_parting(game, position);
        Move move = root.best_move;
        game.trace[game.traced] = position;
        game.scores[game.traced] = root.best;
        game.is_calm[game.traced++] = has_moves && !is_known && !parts && position.is_calm(move);
        bool is_over = game.is_decided(root.best) || !has_moves || is_known || game.search.game_ply >= game.last_ply;
        float exploration =
            parts && move.is_quiet() ? PARTING_EXPLORATION : recipe.exploration / (root.best > 0 ? 1 : 4);
        if (!is_over && game.random.chance(exploration)) move = explored(root, game.random);
        Position next = is_over ? position : position.after(move);
        is_over = is_over || game.search.is_drawn(next, 1);
        if (is_over || move.bits != root.best_move.bits || game.traced == TRACE_PLIES) label(game);
        game.search.game_ply++;
        return is_over ? begin(game) : next;
    }

    // Mostly a move that the search tried, and now and then any at all, if the mover can afford it.
    DEVICE static Move explored(const Node& root, Random& random) {
        Move chosen = {u16(root.moves[random.below(root.listed)])};
        if (root.best < 100 || random.below(4)) return chosen;
        int seen = 0;
        Board board(root.position);
        MoveGenerator(board).list_all([&](Move move) { chosen = random.below(++seen) ? chosen : move; });
        return chosen;
    }

    // Walks the trace backwards, and turns it into samples.
    DEVICE void label(Game& game) const {
        u64 calm = 0;
        for (int ply = 0; ply < game.traced; ply++) calm += game.is_calm[ply];
        u64 place = add_atomically(&pool.tally->samples, calm);
        float outlook = points_of(recipe.discount * game.scores[game.traced - 1]), near_outlook = outlook;
        for (int ply = game.traced - 1; ply >= 0; ply--, outlook = 1 - outlook, near_outlook = 1 - near_outlook) {
            Position sample = game.trace[ply];
            float own = points_of(recipe.discount * game.scores[ply]),
                  simplicity = least(most(14 - count(sample.occupied()), 0), 8) / 8.0f;
            float further = simplicity * most(ENDING_LOOK_AHEAD - recipe.look_ahead, 0.0f);
            outlook = own + (outlook - own) * (recipe.look_ahead + further);
            near_outlook = own + (near_outlook - own) * NEAR_LOOK_AHEAD;
            sample.target = 65535 * outlook + 0.5f;
            sample.near_target = 65535 * near_outlook + 0.5f;
            if (game.is_calm[ply]) ring[place++ % ring_size] = sample;
        }
        game.traced = 0;
    }
};
