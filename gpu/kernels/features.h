// The network's hand-made features. `src/eval/features` defines and explains them, and a test holds these equal to
// those.
#pragma once

#include "army.h"

constexpr int FEATURE_ROWS = 25096, MOST_FEATURES = 94;

// A number in mixed radix.
struct Feature {
    int value = 0, values = 1;

    INLINE Feature level(int level, int top) const {
        return {value * (top + 1) + least(level, top), values * (top + 1)};
    }
    INLINE Feature any(Bitboard squares) const { return level(squares != 0, 1); }
    INLINE Feature count(Bitboard squares, int top) const { return level(::count(squares), top); }
    INLINE Feature has(Bitboard squares, int square) const { return level(::has(squares, square), 1); }
    INLINE Feature graded(Bitboard squares, Bitboard graver) const {
        return level(!!squares + !!(squares & graver), 2);
    }
    INLINE Feature of(Bitboard subjects) const { return {subjects ? value + 1 : 0, values + 1}; }
};

// Those of the side at the bottom of the board.
struct SideFeatures {
    const Board& board;
    const Army &us, &them;
    Bitboard occupied, passers;

    INLINE explicit SideFeatures(const Board& board)
        : board(board), us(board.us), them(board.them), occupied(board.occupied()), passers(board.our_passers()) {}

    template <class Note>
    INLINE void list_sides(Note&& note) const {
        int start = 0;
        auto next = [&](Feature feature) { note(start + feature.value), start += feature.values; };
        next(dangers()), next(checks()), next(siege()), next(prospects()), next(minor_freedom()), next(major_freedom());
        next(race()), next(escort()), next(pawn_play()), next(material()), next(burdens());
    }

    template <class Note>
    INLINE void list_tactics(Note&& note) const {
        constexpr int DEVELOPMENTS = 3150, EXCHANGES = DEVELOPMENTS + 128, PLIGHTS = EXCHANGES + 1350;
        constexpr int STRAYS = PLIGHTS + 2160, LINES = STRAYS + 480, CHECKS = LINES + 3840;
        note(DEVELOPMENTS + development().value);
        Bitboard subjects = us.all ^ us.pieces[KING], targets = them.all & ~(them.pieces[PAWN] & them.once);
        FOR_EACH (square, subjects & them.once)
            note(EXCHANGES + exchange(square).value), note(PLIGHTS + plight(square).value);
        FOR_EACH (square, subjects & ~them.once & ~us.once) note(STRAYS + stray(square).value);
        UNROLLED for (int kind = BISHOP; kind <= ROOK; kind++) {
            FOR_EACH (slider, us.pieces[kind] | us.pieces[QUEEN]) {
                Bitboard near = attacks(kind, slider, occupied);
                FOR_EACH (target, attacks(kind, slider, occupied & ~near) & ~near & targets) {
                    note(LINES + line(slider, target).level(kind == ROOK, 1).value);
                }
            }
        }
        FOR_EACH (square, us.checks_on(them) & ~us.all) note(CHECKS + check(square).value);
    }

    INLINE Feature dangers() const {
        Bitboard outnumbered = (them.once & ~us.once) | (them.twice & ~us.twice & ~us.reach[PAWN]);
        Bitboard for_minors = outnumbered | them.reach[PAWN], for_rooks = for_minors | them.minor_reach();
        Bitboard shields = us.shields(them), pinned = shields & us.non_pawn_pieces();
        return Feature{}
            .any(us.pieces[QUEEN] & (for_rooks | them.reach[ROOK]))
            .count(us.pieces[ROOK] & for_rooks, 2)
            .count((us.pieces[KNIGHT] | us.pieces[BISHOP]) & for_minors, 2)
            .count(us.pieces[PAWN] & outnumbered, 2)
            .level(!!(shields & us.all) + !!pinned + count(pinned & for_rooks), 3)
            .any(shields & them.non_pawn_pieces());
    }

    INLINE Feature checks() const {
        Bitboard safe = ~them.all & (~us.once | (them.twice & ~us.twice & (us.reach[KING] | us.reach[QUEEN])));
        Bitboard by_queen = (us.king_diagonals | us.king_orthogonals) & them.reach[QUEEN] & safe;
        return Feature{}
            .any(leaps(us.pieces[KING]) & them.reach[KNIGHT] & safe)
            .any(us.king_diagonals & them.reach[BISHOP] & safe)
            .any(us.king_orthogonals & them.reach[ROOK] & safe)
            .level(!!them.pieces[QUEEN] + count(by_queen), 3)
            .any(by_queen & us.reach[KING])
            .count(us.reach[KING] & ~us.all & ~them.once, 3);
    }

    INLINE Feature siege() const {
        auto corner = [](int line) { return least(most(line - 1, 0), 5); };
        Bitboard zone = Bitboard(0x070707) << (8 * corner(us.king / 8) + corner(us.king % 8));
        return Feature{}
            .any(zone & them.reach[KNIGHT])
            .any(zone & them.reach[BISHOP])
            .any(zone & them.reach[ROOK])
            .level(!!them.pieces[QUEEN] + !!(zone & them.reach[QUEEN]), 2)
            .count(zone & them.once & ~us.twice, 4)
            .count(zone & them.twice, 2);
    }

    INLINE Feature prospects() const {
        Bitboard safe = us.safe_targets(them), steps = us.pieces[PAWN] << 8 & ~occupied;
        Bitboard pushes = (steps | ((steps & THIRD_RANK) << 8 & ~occupied)) & ~LAST_RANK;
        Bitboard safe_pushes = pushes & ~them.reach[PAWN] & (us.once | ~them.once);
        Bitboard loose = them.non_pawn_pieces() & ~them.once, safe_leaps = us.reach[KNIGHT] & safe;
        Bitboard at_king = safe_leaps & leaps(them.pieces[KING]), at_queen = safe_leaps & leaps(them.pieces[QUEEN]);
        Bitboard at_others = safe_leaps & leaps((them.pieces[ROOK] | loose) & ~them.pieces[QUEEN]), forked = 0;
        FOR_EACH (square, us.reach[QUEEN] & (them.king_diagonals | them.king_orthogonals) & safe) {
            forked |= attacks(QUEEN, square, occupied);
        }
        return Feature{}
            .count(beside(safe_pushes << 8) & (them.all ^ them.pieces[PAWN]), 2)
            .any(at_queen)
            .any(at_others)
            .any((at_king & (at_queen | at_others)) | (at_queen & at_others))
            .any(forked & loose)
            .any(forked & them.pieces[PAWN] & ~them.once);
    }

    INLINE static int half_count(Bitboard squares) { return (count(squares) + 1) / 2; }

    INLINE Feature minor_freedom() const {
        Bitboard open = us.safe_targets(them);
        return Feature{}
            .count(us.pieces[KNIGHT], 2)
            .level(half_count(us.reach[KNIGHT] & open), 4)
            .count(us.pieces[BISHOP], 2)
            .level(half_count(us.reach[BISHOP] & open), 6);
    }

    INLINE Feature major_freedom() const {
        Bitboard open = us.safe_targets(them) & ~them.minor_reach();
        return Feature{}
            .count(us.pieces[ROOK], 2)
            .level(half_count(us.reach[ROOK] & open), 8)
            .level(!!us.pieces[QUEEN] + half_count(us.reach[QUEEN] & open & ~them.reach[ROOK]), 8);
    }

    INLINE int next_stop() const { return last(passers | bit(8)) + 8; }
    INLINE Feature progress() const { return Feature{}.level(next_stop() / 8 - 2, 5); }

    INLINE Feature race() const {
        return progress()
            .level(distance(us.king, next_stop()), 4)
            .level(distance(them.king, next_stop()), 6)
            .of(passers);
    }

    INLINE Feature escort() const {
        Bitboard stop = bit(next_stop()), path = stop | above(stop);
        return progress()
            .level(!!(stop & occupied) + !!(stop & them.all), 2)
            .any(stop & us.once)
            .level(!!(stop & them.once) + !!(path & (them.once | them.all)), 2)
            .any(stop & (us.reach[PAWN] | beside(us.pieces[PAWN])) << 8)
            .of(passers);
    }

    INLINE Feature pawn_play() const {
        Bitboard prey = them.pieces[PAWN] & ~them.reach[PAWN], within_reach = us.reach[KING];
        int steps = 0;
        UNROLLED for (int step = 0; step < 4; step++, within_reach = widened(within_reach)) steps +=
            !(within_reach & prey);
        Bitboard pushes = us.pieces[PAWN] << 8 & ~occupied & (~them.once | us.reach[PAWN]);
        return Feature{}.level(steps, 4).count(pushes, 4).count(them.non_pawn_pieces(), 3).count(passers, 2);
    }

    INLINE Feature material() const {
        Bitboard bishops = us.pieces[BISHOP] | them.pieces[BISHOP];
        bool are_opposite =
            bishops & DARK && bishops & ~DARK && count(us.pieces[BISHOP]) == 1 && count(them.pieces[BISHOP]) == 1;
        return Feature{}
            .any(us.pieces[QUEEN])
            .count(us.pieces[ROOK], 2)
            .level(least(count(us.pieces[BISHOP]), 2) + 2 * are_opposite, 3)
            .count(us.pieces[KNIGHT], 2)
            .count(us.pieces[PAWN], 6);
    }

    INLINE Bitboard dependents() const { return (us.all ^ us.pieces[KING]) & them.once & ~us.twice; }

    INLINE Feature burdens() const {
        return Feature{}
            .count(us.non_pawn_pieces() & ~us.once, 2)
            .count(dependents() & us.reach[QUEEN], 2)
            .any(dependents() & us.reach[KING])
            .any(dependents() & us.reach[ROOK])
            .any(dependents() & us.minor_reach())
            .count(us.non_pawn_pieces() & them.once, 2);
    }

    INLINE Feature development() const {
        Bitboard kings_wing = Bitboard(0x0F0F0F0F0F0F0F0F) << (us.king & 4), castling = board.position.castling[0];
        auto sight = [&](int role, Bitboard pieces) {
            Bitboard squares = 0;
            FOR_EACH (square, pieces) squares |= attacks(role, square, occupied);
            return squares & them.reach[role] & them.safe_targets(us);
        };
        return Feature{}
            .any(castling & kings_wing)
            .any(castling & ~kings_wing)
            .any(kings_wing & them.pieces[KING])
            .any(them.pieces[QUEEN])
            .any(sight(BISHOP, us.pieces[QUEEN]) & them.twice)
            .any(sight(ROOK, us.pieces[QUEEN]) & them.twice)
            .any(sight(BISHOP, us.pieces[ROOK]));
    }

    // Pawn, minor, rook, queen, king, or none.
    INLINE static int first_class(const Bitboard (&by_role)[6], Bitboard squares) {
        int found = 5;
        UNROLLED for (int role = KING; role >= PAWN; role--) found =
            by_role[role] & squares ? role - (role > KNIGHT) : found;
        return found;
    }

    INLINE Feature exchange(int square) const {
        const Position& position = board.position;
        Bitboard direct = position.attackers(square, occupied), stoppers = occupied ^ position.all(QUEEN);
        Bitboard all = position.attackers(square, stoppers ^ position.all(BISHOP), stoppers ^ position.all(ROOK));
        return Feature{}
            .level(position.role_at(square), 4)
            .level(first_class(them.pieces, direct), 4)
            .level(first_class(us.pieces, direct), 5)
            .level(most(count(all & them.all) - 1, 0), 2)
            .level(most(count(all & us.all) - 1, 0), 2);
    }

    INLINE Feature plight(int square) const {
        int role = board.position.role_at(square);
        Bitboard sight = attacks(role, square, occupied);
        return Feature{}
            .level(role, 4)
            .has(them.holds(us) | them.harries(role), square)
            .count(sight & us.safe_targets(them) & ~them.harries(role), 2)
            .graded(sight & them.non_pawn_pieces(), ~them.once | them.pieces[ROOK] | them.pieces[QUEEN])
            .has(them.checks_on(us), square)
            .graded(sight & dependents(), ~us.pieces[PAWN])
            .level(square / 16, 3);
    }

    INLINE Feature stray(int square) const {
        Bitboard diagonal = diagonals(square, occupied), orthogonal = orthogonals(square, occupied);
        Bitboard safe = them.safe_targets(us);
        return Feature{}
            .level(board.position.role_at(square), 4)
            .level(square / 16, 3)
            .count((diagonal | orthogonal) & them.reach[QUEEN] & ~them.all & ~us.once, 2)
            .any(orthogonal & them.reach[ROOK] & safe)
            .any(diagonal & them.reach[BISHOP] & safe)
            .any(leaps(bit(square)) & them.reach[KNIGHT] & safe);
    }

    INLINE Feature line(int slider, int target) const {
        int shield = first(between(slider, target) & occupied), role = board.position.role_at(shield);
        Bitboard pushes = us.pieces[PAWN] << 8 & ~occupied;
        bool is_ours = has(us.all, shield), can_step_off = has(pushes >> 8, shield) && slider % 8 != target % 8;
        bool can_strike = role != KING && attacks(role, shield, occupied) & (them.all | (us.checks_on(them) & ~us.all));
        // In the engine a push to the last rank wraps round to attack the first, and stored networks have learned it
        // so.
        Bitboard pushed_reach = beside(pushes) << 8 | beside(pushes) >> 56;
        bool has_sting = is_ours ? can_strike || can_step_off : has(us.reach[PAWN] | pushed_reach, shield);
        return Feature{}
            .has(us.pieces[QUEEN], slider)
            .level(role, 5)
            .level(is_ours, 1)
            .level(most(2 * board.position.role_at(target) + has(them.once, target) - 1, 0), 9)
            .has(them.once & ~us.once, slider)
            .has(is_ours ? them.once : us.twice, shield)
            .level(has_sting, 1);
    }

    INLINE Feature check(int square) const {
        int role = has(leaps(them.pieces[KING]), square)                 ? KNIGHT
                   : has(them.king_diagonals & us.reach[BISHOP], square) ? BISHOP
                   : has(them.king_orthogonals & us.reach[ROOK], square) ? ROOK
                                                                         : QUEEN;
        Bitboard sight = attacks(role, square, occupied ^ them.pieces[KING]);
        return Feature{}
            .level(2 * has(them.king_diagonals, square) + 4 * has(them.king_orthogonals, square) - (role == QUEEN), 4)
            .level(first_class(them.reach, bit(square)), 5)
            .has(them.twice, square)
            .has(us.twice, square)
            .has(them.all, square)
            .count(them.reach[KING] & ~them.all & ~us.once & ~sight, 2)
            .any(sight & them.non_pawn_pieces() & (~them.once | them.pieces[QUEEN]));
    }
};

// Writes the rows as the mover sees them, and returns their number. The board is turned over twice.
INLINE int list_features(Board& board, bool has_tactics, u16* rows) {
    int listed = 0;
    ROLLED for (int side = 0; side < 2; side++, board.turn_over()) {
        auto note = [&](int number) {
            if (listed < MOST_FEATURES) rows[listed++] = 2 * number + side;
        };
        SideFeatures features(board);
        features.list_sides(note);
        if (has_tactics) features.list_tactics(note);
    }
    return listed;
}
