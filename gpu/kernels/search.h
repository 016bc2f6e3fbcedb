// A shallow principal variation search over the moves that the policy likes. It stops whenever it needs an evaluation
// or its quiet moves, so that `pool.h` can do those for many searches at once.
#pragma once

#include "policy.h"

constexpr int MOST_PLIES = 12, MATE = 30000, INFINITE = MATE + 1, SURE_WIN = 3000;
constexpr int MOST_NOISY = 6, MOST_QUIETS = 12;
// The rank of a noisy move is 8 for each pawn that it takes, a little more for a cheap mover, and this unless it loses.
constexpr int SOUND = 1 << 10;
// The depth of a node whose evaluation is its score.
constexpr int SETTLED = -1;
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
    int ruled_score;
    bool is_ruled;
    u32 noisy[MOST_NOISY];
    union {
        Inputs inputs;
        Map map;
    };

    INLINE const Node& root() const { return nodes[0]; }

    INLINE void start(const Position& position, int depth, Move first_move = {}) {
        hint = first_move;
        nodes[0].position = position;
        keys[game_ply % KEYS] = position.key();
        need = enter(ply = 0, depth, -INFINITE, INFINITE, true);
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

    // Whether a node that stands pat still tries one of the `noisy` moves.
    INLINE static bool is_promising(u32 entry, int eval, int alpha) {
        // A pawn is worth about twice its nominal value on the network's scale.
        return entry >> 16 > SOUND && eval + 200 * ((int(entry >> 16) - SOUND) / 8) + 150 > alpha;
    }

    // The depth that the node keeps with this evaluation, or `SETTLED`.
    INLINE int pruned_depth(const Player& player, int eval, int log_error) const {
        const Node& node = nodes[ply];
        int depth = node.depth;
        if (ply == MOST_PLIES - 1) return SETTLED;
        if (node.is_check || (depth > 0 && node.is_pv)) return depth;
        float margin = depth * (0.3f + 0.7f * expected_error(log_error));
        if (eval - int(margin * player.reverse_futility) >= node.beta) return SETTLED;
        if (depth > 0 && eval + int(margin * player.futility) > node.alpha) return depth;
        return is_promising(noisy[0], eval, node.alpha) ? 0 : SETTLED;
    }

    // Lists the node's captures, unless its evaluation has settled it. Returns whether it has.
    INLINE bool open() {
        Node& node = nodes[ply];
        if (node.depth == SETTLED) return true;
        bool stands_pat = node.depth == 0 && !node.is_check;
        int eval = node.best, alpha = node.alpha, listed = 0, losing = 0;
        node.awaits_quiets = !stands_pat, node.tried = 0;
        if (stands_pat) node.alpha = most(alpha, eval);
        else node.best = -INFINITE;
        if (listed_already()) node.moves[listed++] = hint.bits;
        UNROLLED for (u32 entry : noisy) {
            if (!entry || u16(entry) == listed_already() || (stands_pat && !is_promising(entry, eval, alpha))) continue;
            if (entry >> 16 > SOUND) node.moves[listed++] = u16(entry);
            else node.losing_captures[losing++] = {u16(entry)};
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

    // The captures are ranked here too, since the attacks are at hand.
    INLINE void describe_node(const Player& player) {
        Node &node = nodes[ply], &parent = nodes[most(ply - 1, 0)];
        Board board(node.position);
        const Position before = parent.position;
        node.is_check = board.is_check();
        is_ruled = judge_by_rule(board.position, ruled_score);
        Ranking<MOST_NOISY> ranking;
        MoveGenerator(board).list_noisy([&](Move move) {
            int pawns = board.position.gain(move) / 100;
            ranking.offer(!board.seems_losing(move) * SOUND + 8 * pawns + KING - board.position.role_at(move.from()),
                          move);
        });
        UNROLLED for (int each = 0; each < MOST_NOISY; each++) noisy[each] = ranking.entries[each];
        describe(*player.network, board, true, ply ? &before : nullptr, parent.last_move, inputs);
    }

    // Every lane must take part. The accumulators of one ply lie `stride` after those of the last.
    DEVICE void evaluate(const Player& player, Accumulators* stack, size_t stride, Workspace& shared) {
        Node& node = nodes[ply];
        Accumulators* own = stack + ply * stride;
        int kept_share = 256 - most(node.position.halfmove_clock - UNFADED_PLIES, 0);
        Evaluation evaluation(*player.network, inputs, own - stride, shared);
        int eval = is_ruled ? ruled_score : evaluation.score() * kept_share / 256;
        int depth = pruned_depth(player, eval, evaluation.log_error);
        // Most nodes are settled, and then no child needs their accumulators.
        if (depth != SETTLED) evaluation.store(*own);
        sync_lanes();
        if (lane() == 0) node.best = eval, node.depth = depth;
    }
};
