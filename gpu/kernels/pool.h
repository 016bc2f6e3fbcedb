// Very many searches, which advance together. Each step sorts them by what they need, and gives each need a kernel of
// its own. The lanes of a warp then do the same work, which they would not if each followed one search.
#pragma once

#include "search.h"

// The parts of a pool advance side by side, so that one computes while another waits for memory.
constexpr int PARTS = 4;
constexpr int TRACE_PLIES = 48, LEVEL_SCORE = 10, DECISIVE_PLIES = 3, LEVEL_PLIES = 12;

// A game of zeros is waiting to begin.
struct Game {
    Search search;
    bool has_begun, is_second_to_move;
    Random random;
    int last_ply, decisive_score, decisive_plies, level_plies;
    // The positions since the last move that was explored, which no target may look past.
    int traced;
    Position trace[TRACE_PLIES];
    int16_t scores[TRACE_PLIES];
    bool is_calm[TRACE_PLIES];

    // Whether it has been won or level for long enough.
    INLINE bool is_decided(int score) {
        bool is_level = difference(score, 0) <= LEVEL_SCORE && search.root().position.halfmove_clock > 4;
        decisive_plies = difference(score, 0) > decisive_score ? decisive_plies + 1 : 0;
        level_plies = is_level ? level_plies + 1 : 0;
        return decisive_plies >= DECISIVE_PLIES || level_plies >= LEVEL_PLIES || difference(score, 0) >= SURE_WIN;
    }
};

struct Tally {
    u64 samples, positions, evaluations;
};

// `Pool` in `device.py` follows this.
struct Pool {
    Player players[2];
    Game* games;
    // By part, ply and game.
    Accumulators* stacks;
    // By part and need: the games that have it, and their number.
    int *queues, *lengths;
    Tally* tally;
    // The games, and how many lie in the parts before.
    int count, offset;

    Pool part(int number) const {
        Pool part = *this;
        part.count /= PARTS, part.offset = number * part.count;
        part.games += part.offset, part.stacks += size_t(part.offset) * MOST_PLIES;
        part.queues += part.offset * Search::NOTHING, part.lengths += number * Search::NOTHING;
        return part;
    }

    DEVICE const Player& mover(int game) const { return players[games[game].is_second_to_move]; }

    // The game at a place in the queue of a need, or -1.
    DEVICE int waiting(int need, int place) const { return place < lengths[need] ? queues[need * count + place] : -1; }
};

struct Counting : Pool {
    DEVICE void operator()(int) const {
        add_atomically<u64>(&tally->evaluations, lengths[Search::EVALUATION]);
        add_atomically<u64>(&tally->positions, lengths[Search::NEW_ROOT]);
        for (int need = 0; need < Search::NOTHING; need++) lengths[need] = 0;
    }
};

struct Sorting : Pool {
    DEVICE void operator()(int game) const {
        // With one address to a branch, the compiler joins a warp's additions into one.
        UNROLLED for (int need = 0; need < Search::NOTHING; need++) {
            if (games[game].search.need == need) queues[need * count + add_atomically(lengths + need, 1)] = game;
        }
    }
};

struct Describing : Pool {
    DEVICE void operator()(int place) const {
        if (int game = waiting(Search::EVALUATION, place); game >= 0) games[game].search.describe_node(mover(game));
    }
};

struct Evaluating : Pool {
    using Shared = Workspace;
    static constexpr int BLOCKS = 8;

    DEVICE void operator()(int place, Workspace& shared) const {
        int game = waiting(Search::EVALUATION, place);
        if (game >= 0) games[game].search.evaluate(mover(game), stacks + game, count, shared);
    }
};

struct Expanding : Pool {
    DEVICE void operator()(int place) const {
        int game = waiting(Search::EVALUATION, place);
        if (game >= 0) games[game].search.resume(games[game].search.open());
    }
};

struct Mapping : Pool {
    using Shared = u8;
    static constexpr int BLOCKS = 16;

    DEVICE void operator()(int place, Shared&) const {
        int game = waiting(Search::QUIETS, place);
        if (game < 0) return;
        Search& search = games[game].search;
        search.map.draw(*mover(game).network, search.nodes[search.ply].position);
    }
};

struct Rating : Pool {
    DEVICE void operator()(int place) const {
        int game = waiting(Search::QUIETS, place);
        if (game < 0) return;
        games[game].search.list_quiets(mover(game));
        games[game].search.resume(false);
    }
};

// A referee is a job that gives each waiting game its next root.
template <class Referee>
void advance(const Referee& whole, int steps) {
    static Stream streams[PARTS];
    for (Stream& stream : streams) open_stream(stream);
    for (int turn = 0; turn < steps * PARTS; turn++) {
        Referee referee = whole;
        const Pool& pool = referee.pool = whole.pool.part(turn % PARTS);
        Stream stream = streams[turn % PARTS];
        run_in_threads(Counting{pool}, 1, stream);
        run_in_threads(Sorting{pool}, pool.count, stream);
        run_in_threads(Describing{pool}, pool.count, stream);
        run_in_warps(Evaluating{pool}, pool.count, stream);
        run_in_threads(Expanding{pool}, pool.count, stream);
        run_in_warps(Mapping{pool}, pool.count, stream);
        run_in_threads(Rating{pool}, pool.count, stream);
        run_in_threads(referee, pool.count, stream);
    }
}
