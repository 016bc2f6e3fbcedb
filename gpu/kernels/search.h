// A shallow principal variation search over the moves that the policy likes. It stops whenever it needs an evaluation
// or its quiet moves, so that `pool.h` can do those for many searches at once.
#pragma once

#include "policy.h"

constexpr int MOST_PLIES = 12, MATE = 30000, INFINITE = MATE + 1, SURE_WIN = 3000;
constexpr int MOST_NOISY = 6, MOST_QUIETS = 12;
// A longer cycle is left to the fading of the score.
constexpr int REPEATABLE_PLIES = 16, KEYS = REPEATABLE_PLIES + MOST_PLIES;
// The score fades by a 256th for each ply of the halfmove clock past this. Earlier the network could foresee it, and it
// would compound.
constexpr int UNFADED_PLIES = 6;

// `Player` in `device.py` follows this. Ratings are in twentieths of a logarithm.
struct Player {
    const Network* network;
    int depth;
    // A quiet move is tried if its rating is this near the best one's.
    int reach, reach_per_ply, pv_reach;
    // It loses a ply for each so much that it falls short.
    int reduction_step;
    // For each ply of depth, where the error is the usual one.
    int reverse_futility, futility;
};

// The highest numbers so far, in falling order. It stays in registers.
template <int SIZE>
struct Ranking {
    u32 entries[SIZE] = {};

    // The rank must be positive.
    INLINE void offer(int rank, Move move) {
        u32 entry = rank << 16 | move.bits;
        UNROLLED for (u32& kept : entries) {
            u32 lower = least(kept, entry);
            kept = most(kept, entry);
            entry = lower;
        }
    }
};

struct Node {
    Position position;
    int16_t alpha, beta, best;
    Move best_move, last_move;
    int8_t depth;
    bool is_pv, is_check, is_scouting, awaits_quiets;
    u8 tried, listed, losing_count;
    // Each has its reduction above the move.
    u32 moves[1 + MOST_NOISY + MOST_QUIETS];
    Move losing_captures[MOST_NOISY];
};

// The score against a bare king, where no game goes on for the network to learn it. Returns whether there is one.
INLINE bool judge_by_rule(const Position& position, int& score) {
    bool is_ahead = has_several(position.ours);
    if (is_ahead && has_several(position.theirs())) return false;
    Bitboard bishops = position.all(BISHOP), knights = position.all(KNIGHT);
    bool can_mate =
        position.all(ROOK) | position.all(QUEEN) || (bishops & DARK && bishops & ~DARK) || (bishops && knights);
    score = !can_mate ? 0 : is_ahead ? SURE_WIN : -SURE_WIN;
    return can_mate || !position.all(PAWN);
}

struct Search {
    enum Need { NEW_ROOT, QUIETS, EVALUATION, NOTHING };

    Need need;
    int ply, game_ply;
    u32 keys[KEYS];
    // The move to try first at the root, and the answer to the best one. Either may be none.
    Move hint, answer;
    Node nodes[MOST_PLIES];
    // What passes between the kernels.
    int eval, log_error;
    bool is_ruled;
    union {
        Inputs inputs;
        Map map;
    };

    INLINE const Node& root() const { return nodes[0]; }

    INLINE void start(const Position& position, const Player& player, Move first_move = {}) {
        hint = first_move;
        nodes[0].position = position;
        keys[game_ply % KEYS] = position.key();
        need = enter(ply = 0, player.depth, -INFINITE, INFINITE, true);
    }

    // Of the position so many plies from the root.
    INLINE bool is_drawn(const Position& position, int plies) const {
        int now = game_ply + plies, span = least<int>(position.halfmove_clock, least(now, REPEATABLE_PLIES));
        bool is_drawn = position.halfmove_clock >= 100;
        for (int back = 4; back <= span; back += 2) is_drawn |= keys[(now - back) % KEYS] == position.key();
        return is_drawn;
    }

    INLINE Need enter(int at, int depth, int alpha, int beta, bool is_pv) {
        Node& node = nodes[at];
        node.depth = most(depth, 0), node.alpha = alpha, node.beta = beta, node.is_pv = is_pv, node.best_move = {};
        return EVALUATION;
    }

    INLINE u16 listed_already() const { return ply == 0 ? hint.bits : 0; }

    // Lists the node's captures, unless its evaluation settles it. Returns whether it does.
    INLINE bool open(const Player& player) {
        Node& node = nodes[ply];
        bool is_check = node.is_check;
        int depth = node.depth, alpha = node.alpha;
        float margin = depth * (0.3f + 0.7f * expected_error(log_error));
        node.best = eval;
        if (ply == MOST_PLIES - 1) return true;
        if (!is_check && (depth == 0 || !node.is_pv)) {
            if (eval - int(margin * player.reverse_futility) >= node.beta) return true;
            if (eval + int(margin * player.futility) <= alpha) depth = 0;
        }
        bool stands_pat = depth == 0 && !is_check;
        node.depth = depth, node.awaits_quiets = !stands_pat, node.tried = 0;
        if (stands_pat) node.alpha = most(alpha, eval);
        else node.best = -INFINITE;

        constexpr int LOSING = 1 << 10;
        Board board(node.position);
        Ranking<MOST_NOISY> ranking;
        MoveGenerator(board).list_noisy([&](Move move) {
            int gain = board.position.gain(move);
            if (move.bits == listed_already()) return;
            // A pawn is worth about twice its nominal value on the network's scale.
            if (stands_pat && eval + 2 * gain + 150 <= alpha) return;
            bool is_losing = board.seems_losing(move);
            if (!is_losing || !stands_pat)
                ranking.offer(!is_losing * LOSING + gain / 10 - board.position.role_at(move.from()), move);
        });
        int listed = 0, losing = 0;
        if (listed_already()) node.moves[listed++] = hint.bits;
        UNROLLED for (u32 entry : ranking.entries) {
            if (entry >> 16 > LOSING) node.moves[listed++] = u16(entry);
            else if (entry) node.losing_captures[losing++] = {u16(entry)};
        }
        node.listed = listed, node.losing_count = losing;
        return false;
    }

    INLINE void list_quiets(const Player& player) {
        Node& node = nodes[ply];
        Board board(node.position);
        Ranking<MOST_QUIETS> ranking;
        Outlook(board).rate(*player.network, map, [&](Move move, int rating) { ranking.offer(1024 + rating, move); });
        int reach = player.reach + player.reach_per_ply * node.depth + node.is_pv * player.pv_reach,
            listed = node.listed;
        UNROLLED for (u32 entry : ranking.entries) {
            int shortfall = (ranking.entries[0] >> 16) - (entry >> 16);
            if (entry && shortfall <= reach && u16(entry) != listed_already())
                node.moves[listed++] = shortfall / player.reduction_step << 16 | u16(entry);
        }
        if (node.is_check || node.depth + node.is_pv > 2 || listed == 0) {
            for (int each = 0; each < node.losing_count; each++)
                node.moves[listed++] = 1 << 16 | node.losing_captures[each].bits;
        }
        node.listed = listed, node.awaits_quiets = false;
    }

    // Goes on until there is another need. If the node `is_settled`, its best score is final.
    INLINE void resume(bool is_settled) {
        int at = ply;
        need = [&] {
            for (;;) {
                if (is_settled) {
                    if (at == 0) return NEW_ROOT;
                    int score = -nodes[at--].best;
                    Node& node = nodes[at];
                    if (node.is_scouting && score > node.alpha) {
                        node.is_scouting = false;
                        return enter(++at, node.depth - 1, -node.beta, -node.alpha, node.is_pv);
                    }
                    if (score > node.best && at == 0) answer = nodes[1].best_move;
                    if (score > node.best) node.best = score, node.best_move = node.last_move;
                    node.alpha = most<int>(node.alpha, score);
                    if (score >= node.beta) continue;
                }
                Node& node = nodes[at];
                is_settled = true;
                if (node.tried == node.listed) {
                    if (node.awaits_quiets) return QUIETS;
                    if (node.best == -INFINITE) node.best = node.is_check ? at - MATE : 0;
                    continue;
                }
                u32 entry = node.moves[node.tried];
                bool is_first = node.tried++ == 0;
                int reduction = entry >> 16;
                Position child = node.position.after(node.last_move = {u16(entry)});
                nodes[++at].position = child;
                bool is_drawn_now = is_drawn(child, at);
                node.is_scouting = !is_drawn_now && !is_first && node.depth > 1 && (node.is_pv || reduction > 0);
                if (is_drawn_now) {
                    nodes[at].best = 0, nodes[at].best_move = {};
                    continue;
                }
                keys[(game_ply + at) % KEYS] = child.key();
                if (node.is_scouting) return enter(at, node.depth - 1 - reduction, -node.alpha - 1, -node.alpha, false);
                return enter(at, node.depth - 1, -node.beta, -node.alpha, node.is_pv);
            }
        }();
        ply = at;
    }

    INLINE void list_inputs(const Player& player) {
        Node &node = nodes[ply], &parent = nodes[most(ply - 1, 0)];
        Board board(node.position);
        const Position before = parent.position;
        node.is_check = board.is_check();
        is_ruled = judge_by_rule(board.position, eval);
        describe(*player.network, board, true, ply ? &before : nullptr, parent.last_move, inputs);
    }

    // Every lane must take part. The accumulators of one ply lie `stride` after those of the last.
    DEVICE void evaluate(const Network& network, Accumulators* stack, size_t stride, Workspace& shared) {
        const Node& node = nodes[ply];
        Accumulators* own = stack + ply * stride;
        int kept_share = 256 - most(node.position.halfmove_clock - UNFADED_PLIES, 0);
        // Most nodes stand pat, and then no child needs their accumulators.
        int cutoff = node.depth > 0 || node.is_check || is_ruled ? INFINITE : node.beta;
        Evaluation evaluation(network, inputs, own - stride, shared);
        int faded = evaluation.score() * kept_share / 256;
        if (faded < cutoff) evaluation.store(*own);
        if (lane() == 0) eval = is_ruled ? eval : faded, log_error = evaluation.log_error;
    }
};
