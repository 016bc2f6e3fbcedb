// What Python calls. A job comes as the address of its structure, and with its size, so that a layout cannot drift
// unseen.

#include "match.h"
#include "selfplay.h"
#include "trainer.h"

constexpr int WRONG_SIZE = -1;

#define EXPORT(name, Job, run)                                                      \
    extern "C" int name(const Job* job, int size, int count) {                      \
        return size == sizeof(Job) ? (run(*job, count), last_error()) : WRONG_SIZE; \
    }

static void run_in_both(const Scoring& job, int count) { run_in_threads(job, count), run_in_warps(job, count); }

EXPORT(self_play, SelfPlay, advance)
EXPORT(match, Match, advance)
EXPORT(draw, Drawing, run_in_threads)
EXPORT(backpropagate, Backpropagation, run_in_warps)
EXPORT(adam, Adam, run_in_threads)
EXPORT(score, Scoring, run_in_both)

extern "C" int sample_size() { return sizeof(Sample); }
extern "C" int game_size() { return sizeof(Game); }
extern "C" int stack_size() { return MOST_PLIES * sizeof(Accumulators); }
extern "C" int queue_count() { return PARTS * Search::NOTHING; }
extern "C" int network_size() { return sizeof(Network); }

// Fills in the positions that follow `line[0]`. The moves have the squares of the real board. A position's target
// becomes 1 if it is calm enough to learn from. Returns whether all moves were legal, as far as an underpromotion's
// queening is.
extern "C" int replay(Position* line, bool is_black, const Move* moves, int length) {
    for (int ply = 0; ply < length; ply++, is_black = !is_black) {
        Move move = is_black ? moves[ply].flipped() : moves[ply];
        u16 listed_as = move.bits | (move.kind() >= Move::PROMOTION ? Move::QUEENING << 12 : 0);
        Board board(line[ply]);
        bool is_legal = false;
        MoveGenerator(board).list_all([&](Move legal) { is_legal |= legal.bits == listed_as; });
        if (!is_legal) return false;
        line[ply + 1] = line[ply].after(move);
        line[ply].target = line[ply].is_calm(move);
    }
    return true;
}

// Writes the mover's moves, and returns their number.
extern "C" int list_moves(const Position* position, Move* moves) {
    int listed = 0;
    Board board(*position);
    MoveGenerator(board).list_all([&](Move move) { moves[listed++] = move; });
    return listed;
}

#ifndef __CUDACC__
// The quiet move that the policy rates highest.
extern "C" int likeliest_quiet(const Network* network, const Position* position) {
    Map map;
    Ranking<1> ranking;
    Board board(*position);
    map.draw(*network, *position);
    Outlook(board).rate(*network, map, [&](Move move, int rating) { ranking.offer(1024 + rating, move); });
    return u16(ranking.entries[0]);
}
#endif
