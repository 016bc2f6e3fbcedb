// Which squares each side attacks, as in `src/eval/features/army.rs`.
#pragma once

#include "position.h"

struct Army {
    int king;
    Bitboard all, pieces[6], reach[6], once, twice;
    // What a bishop and a rook would attack from the king's square.
    Bitboard king_diagonals, king_orthogonals;

    INLINE Army(const Position& position, bool is_ours)
        : all(is_ours ? position.ours : position.theirs()), once(0), twice(0) {
        Bitboard occupied = position.occupied();
        UNROLLED for (int role = PAWN; role <= KING; role++) {
            pieces[role] = position.all(role) & all;
            reach[role] = 0;
        }
        king = first(pieces[KING]);
        king_diagonals = diagonals(king, occupied);
        king_orthogonals = orthogonals(king, occupied);
        cover(PAWN, raised(beside(pieces[PAWN]), is_ours ? 1 : -1));
        cover(KING, attacks(KING, king, occupied));
        UNROLLED for (int role = KNIGHT; role <= QUEEN; role++) {
            Bitboard blockers = role == ROOK ? occupied ^ pieces[ROOK] ^ pieces[QUEEN] : occupied;
            FOR_EACH (square, pieces[role]) cover(role, attacks(role, square, blockers));
        }
    }

    INLINE void cover(int role, Bitboard squares) {
        reach[role] |= squares;
        twice |= once & squares;
        once |= squares;
    }

    INLINE Army turned_over() const {
        Army army = *this;
        auto flip = [](Bitboard& squares) { squares = flipped(squares); };
        army.king ^= 56;
        UNROLLED for (int role = PAWN; role <= KING; role++) flip(army.pieces[role]), flip(army.reach[role]);
        flip(army.all), flip(army.once), flip(army.twice), flip(army.king_diagonals), flip(army.king_orthogonals);
        return army;
    }

    INLINE Bitboard non_pawn_pieces() const { return all ^ pieces[PAWN] ^ pieces[KING]; }
    INLINE Bitboard minor_reach() const { return reach[KNIGHT] | reach[BISHOP]; }

    // Where a cheaper piece of this side would attack a piece of `role`.
    INLINE Bitboard harries(int role) const {
        return only_if(role > PAWN && role < KING,
                       reach[PAWN] | only_if(role >= ROOK, minor_reach()) | only_if(role == QUEEN, reach[ROOK]));
    }

    // The squares that are not attacked, or where this side has more attackers.
    INLINE Bitboard holds(const Army& other) const { return ~other.once | (twice & ~other.twice & ~other.reach[PAWN]); }
    INLINE Bitboard safe_targets(const Army& other) const { return ~all & holds(other); }

    // The squares that a non-pawn reaches, and from which it would attack the king of `other`.
    INLINE Bitboard checks_on(const Army& other) const {
        return (leaps(other.pieces[KING]) & reach[KNIGHT]) | (other.king_diagonals & (reach[BISHOP] | reach[QUEEN])) |
               (other.king_orthogonals & (reach[ROOK] | reach[QUEEN]));
    }

    // The pieces of either side that alone stand between this king and a slider of `other`.
    INLINE Bitboard shields(const Army& other) const {
        Bitboard shields = 0;
        FOR_EACH (slider, ((diagonal_of(king) | antidiagonal_of(king)) & (other.pieces[BISHOP] | other.pieces[QUEEN])) |
                              ((file_of(king) | rank_of(king)) & (other.pieces[ROOK] | other.pieces[QUEEN]))) {
            Bitboard blockers = between(king, slider) & (all | other.all);
            shields |= only_if(!has_several(blockers), blockers);
        }
        return shields;
    }
};

// A position with its attacks.
struct Board {
    Position position;
    Army us, them;

    INLINE explicit Board(const Position& position) : position(position), us(position, true), them(position, false) {}
    INLINE Bitboard occupied() const { return us.all | them.all; }
    INLINE bool is_check() const { return us.pieces[KING] & them.once; }
    INLINE Bitboard our_passers() const {
        return us.pieces[PAWN] & ~below(them.pieces[PAWN] | beside(them.pieces[PAWN]));
    }
    INLINE Bitboard their_passers() const {
        return them.pieces[PAWN] & ~above(us.pieces[PAWN] | beside(us.pieces[PAWN]));
    }

    // A guess at `Position::is_losing`, from the attacks alone.
    INLINE bool seems_losing(Move move) const {
        int to = move.to(), deficit = value_of(move.role_after(position.role_at(move.from()))) - position.gain(move);
        bool is_outnumbered = has(us.twice & ~them.twice, to);
        int guard = has(them.reach[PAWN], to)     ? PAWN
                    : has(them.minor_reach(), to) ? KNIGHT
                    : has(them.reach[ROOK], to)   ? ROOK
                                                  : QUEEN;
        return has(them.once, to) && deficit > (is_outnumbered ? value_of(guard) : 0);
    }

    INLINE void turn_over() {
        Army ours = them.turned_over();
        them = us.turned_over();
        us = ours;
        position.turn_over();
    }
};
