// The policy's ratings of quiet moves, as in `src/eval/policy` and `src/eval/features/moves.rs`.
#pragma once

#include "movegen.h"
#include "network.h"

// Where each role would like to stand.
union Map {
    u32 words[MAP_WORDS];
    int8_t places[6][64];

    // Every lane must take part.
    DEVICE void draw(const Network& network, const Position position) {
        int mirror = mirroring(first(position.all(KING) & position.ours));
        u32 sums[MAP_WORDS / LANES] = {};
        FOR_EACH (square, position.occupied()) {
            const u32* layer =
                network.layers[input(position.role_at(square), !has(position.ours, square), square) ^ mirror];
            UNROLLED for (int each = 0; each < MAP_WORDS / LANES; each++) sums[each] =
                add_bytes(sums[each], layer[each * LANES + lane()]);
        }
        UNROLLED for (int each = 0; each < MAP_WORDS / LANES; each++) words[each * LANES + lane()] = sums[each];
    }
};

// Eight sets of squares.
struct Octet {
    Bitboard sets[8];

    INLINE int meetings(Bitboard squares) const {
        int answers = 0;
        UNROLLED for (int set = 0; set < 8; set++) answers |= sets[set] & squares ? 1 << set : 0;
        return answers;
    }
};

struct Outlook {
    const Board& board;
    const Army &us, &them;
    Bitboard shields, special;
    Octet offence, defence, neglect;

    INLINE explicit Outlook(const Board& board)
        : board(board), us(board.us), them(board.them), shields(them.shields(us)) {
        Bitboard ours_in_peril = imperilled(us, them), passers = board.our_passers(),
                 their_paths = below(board.their_passers());
        special = us.pieces[ROOK];
        FOR_EACH (victim, ours_in_peril & ~us.pieces[PAWN]) {
            FOR_EACH (attacker, board.position.attackers(victim, board.occupied()) & them.all)
                special |= between(victim, attacker);
        }
        Bitboard weak = ~them.once | (us.once & ~them.twice & ~them.reach[PAWN]),
                 checks = them.checks_on(us) & ~them.all;
        Bitboard dependent = (us.all ^ us.pieces[KING]) & them.once & (~us.twice | (them.twice & ~us.reach[PAWN]));
        offence = {{them.pieces[KING], them.pieces[QUEEN], them.pieces[ROOK], them.pieces[KNIGHT] | them.pieces[BISHOP],
                    them.non_pawn_pieces() & weak, them.pieces[PAWN] & weak, them.reach[KING] & us.once & ~them.twice,
                    shields & them.all}};
        defence = {{ours_in_peril & us.pieces[PAWN], ours_in_peril & ~us.pieces[PAWN],
                    us.reach[KING] & them.twice & ~us.twice, us.non_pawn_pieces() & ~us.once, checks & ~us.once,
                    their_paths, them.reach[KING] & ~them.all & ~us.once, passers | above(passers)}};
        neglect = {{dependent & us.pieces[PAWN], dependent & ~us.pieces[PAWN], imperilled(them, us),
                    us.reach[KING] & them.twice, checks & ~us.twice, their_paths & ~us.twice,
                    us.non_pawn_pieces() & ~us.twice, them.reach[KING]}};
    }

    INLINE static Bitboard imperilled(const Army& us, const Army& them) {
        Bitboard pieces = (us.all ^ us.pieces[KING]) & them.once & them.holds(us);
        UNROLLED for (int role = KNIGHT; role <= QUEEN; role++) pieces |= us.pieces[role] & them.harries(role);
        return pieces;
    }

    INLINE int control(int square, Bitboard first, Bitboard second, Bitboard third) const {
        Octet sets = {
            {them.reach[PAWN], them.minor_reach(), them.reach[ROOK], them.once, them.twice, first, second, third}};
        return sets.meetings(bit(square));
    }

    INLINE Bitboard havens(int role) const {
        if (role == PAWN) return ~them.once | us.once;
        return (~them.once | (us.twice & (~them.twice | us.reach[PAWN]))) & ~them.harries(role);
    }

    // Gives `sink` each quiet move and its rating.
    template <class Sink>
    INLINE void rate(const Network& network, const Map& map, Sink&& sink) const {
        MoveGenerator generator(board);
        int mirror = mirroring(us.king);
        UNROLLED for (int role = PAWN; role <= KING; role++) {
            auto weight = [&](int kind, bool flag, int answers) {
                return network.move_features[kind][role][flag][answers];
            };
            FOR_EACH (from, us.pieces[role]) {
                Bitboard others = board.occupied() ^ bit(from), old_sight = attacks(role, from, others) | bit(from);
                int origin = weight(0, false, control(from, us.once, us.twice, shields));
                FOR_EACH (to, generator.quiet_targets(role, from)) {
                    Bitboard sight = attacks(role, to, others), gained = sight & ~old_sight;
                    bool is_safe = has(havens(role), to);
                    int8_t step = map.places[role][to ^ mirror] - map.places[role][from ^ mirror];
                    int landing = control(to, role == PAWN ? us.once : us.twice, us.reach[PAWN], special);
                    sink(generator.quiet_move(role, from, to),
                         origin + step + weight(1, has(them.once, from), landing) +
                             weight(2, is_safe, offence.meetings(gained)) +
                             weight(3, is_safe, defence.meetings(gained)) +
                             weight(4, is_safe, neglect.meetings(old_sight & ~sight & ~bit(from))));
                }
            }
        }
    }
};
