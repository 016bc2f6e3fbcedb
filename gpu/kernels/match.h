// Pairs of short games between two players.
#pragma once

#include "pool.h"

struct Match {
    static constexpr int DECISIVE_SCORE = 1000;

    Pool pool;
    const Position* openings;
    // By game: the first player's expected points, by the last search and by the one before.
    float (*results)[2];
    int plies;

    DEVICE void operator()(int place) const {
        int index = pool.waiting(Search::NEW_ROOT, place);
        if (index < 0) return;
        Game& game = pool.games[index];
        int number = pool.offset + index;
        Search& search = game.search;
        if (!game.has_begun) {
            game.has_begun = true, game.is_second_to_move = number % 2, game.decisive_score = DECISIVE_SCORE;
            return search.start(openings[number / 2], pool.mover(index).depth);
        }
        const Node& root = search.root();
        float points = points_of(game.is_second_to_move ? -root.best : root.best);
        results[number][1] = root.listed && search.game_ply ? results[number][0] : points;
        results[number][0] = points;
        search.need = Search::NOTHING;
        if (game.is_decided(root.best) || !root.listed || search.game_ply >= plies) return;
        Position next = root.position.after(root.best_move);
        if (search.is_drawn(next, 1)) return;
        search.game_ply++, game.is_second_to_move ^= 1;
        search.start(next, pool.mover(index).depth, search.answer);
    }
};
