// A position, always as the mover sees it: from the bottom of the board. Each move turns the board over.
#pragma once

#include "bitboard.h"

// The bits are those of `src/rules/chess/moves.rs`. Castling goes to the rook's square.
struct Move {
    enum Kind { QUIET = 1, DOUBLE_PUSH, CASTLE, CAPTURE, EN_PASSANT, PROMOTION = 8, QUEENING = 11 };
    u16 bits;

    INLINE static Move of(int from, int to, int kind) { return {u16(from | to << 6 | kind << 12)}; }
    INLINE int from() const { return bits & 63; }
    INLINE int to() const { return bits >> 6 & 63; }
    INLINE int kind() const { return bits >> 12; }
    INLINE bool is_quiet() const { return kind() < CAPTURE; }
    INLINE bool is_capture() const { return kind() & CAPTURE; }
    INLINE int victim_square() const { return kind() == EN_PASSANT ? to() - 8 : to(); }
    INLINE int role_after(int role) const { return kind() >= PROMOTION ? KNIGHT + (kind() & 3) : role; }
    INLINE int king_target() const { return to() > from() ? 6 : 2; }
    INLINE int rook_target() const { return to() > from() ? 5 : 3; }
    INLINE Move flipped() const { return {u16(bits ^ 56 ^ 56 << 6)}; }
};

INLINE int value_of(int role) { return 100 * (0x095331 >> 4 * role & 15); }

struct Position {
    // The three bits of each square's role plus one.
    Bitboard planes[3];
    Bitboard ours;
    // The files of the rooks that may castle: ours, and theirs.
    u8 castling[2];
    // The square that a pawn has just passed over, or 0.
    u8 passed_square;
    u8 halfmove_clock;
    // As a sample to learn from, it has the mover's expected points in 65535ths: see `Label` in the engine's trainer.
    u16 target, near_target;

    INLINE Bitboard occupied() const { return planes[0] | planes[1] | planes[2]; }
    INLINE Bitboard theirs() const { return occupied() ^ ours; }
    INLINE Bitboard castling_rooks() const { return castling[0] | Bitboard(castling[1]) << 56; }

    INLINE Bitboard all(int role) const {
        auto matching = [&](int plane) { return (role + 1) >> plane & 1 ? planes[plane] : ~planes[plane]; };
        return matching(0) & matching(1) & matching(2);
    }

    INLINE int role_at(int square) const {
        return has(planes[0], square) + 2 * has(planes[1], square) + 4 * has(planes[2], square) - 1;
    }

    INLINE void clear(Bitboard squares) {
        UNROLLED for (Bitboard& plane : planes) plane &= ~squares;
        ours &= ~squares;
    }

    INLINE void put(int role, int square, bool is_ours = true) {
        UNROLLED for (int plane = 0; plane < 3; plane++) planes[plane] |= Bitboard((role + 1) >> plane & 1) << square;
        ours |= only_if(is_ours, bit(square));
    }

    INLINE void turn_over() {
        ours = flipped(theirs());
        UNROLLED for (Bitboard& plane : planes) plane = flipped(plane);
        u8 our_castling = castling[0];
        castling[0] = castling[1];
        castling[1] = our_castling;
    }

    INLINE Position after(Move move) const {
        Position next = *this;
        int role = role_at(move.from());
        Bitboard cleared = bit(move.from()) | bit(move.victim_square());
        next.clear(cleared);
        if (move.kind() == Move::CASTLE) next.put(ROOK, move.rook_target());
        next.put(move.role_after(role), move.kind() == Move::CASTLE ? move.king_target() : move.to());
        next.castling[0] &= role == KING ? 0 : ~cleared;
        next.castling[1] &= ~cleared >> 56;
        next.passed_square = move.kind() == Move::DOUBLE_PUSH ? (move.from() + 8) ^ 56 : 0;
        next.halfmove_clock = role == PAWN || move.is_capture() ? 0 : halfmove_clock + 1;
        next.turn_over();
        return next;
    }

    // Only for repetitions, among a few positions.
    INLINE u32 key() const { return scramble(planes[0] + 3 * planes[1] + 0x9E3779B97F4A7C15 * (planes[2] + 5 * ours)); }

    // Of both sides. Sliders are stopped by `diagonal_blockers` and `orthogonal_blockers`.
    INLINE Bitboard attackers(int square, Bitboard diagonal_blockers, Bitboard orthogonal_blockers) const {
        Bitboard neighbours = beside(bit(square));
        return (all(PAWN) & ((neighbours >> 8 & ours) | (neighbours << 8 & ~ours))) |
               (all(KNIGHT) & leaps(bit(square))) | (all(KING) & attacks(KING, square, 0)) |
               ((all(BISHOP) | all(QUEEN)) & diagonals(square, diagonal_blockers)) |
               ((all(ROOK) | all(QUEEN)) & orthogonals(square, orthogonal_blockers));
    }

    INLINE Bitboard attackers(int square, Bitboard blockers) const { return attackers(square, blockers, blockers); }
    INLINE bool is_check() const { return attackers(first(all(KING) & ours), occupied()) & ~ours; }

    // What a move wins at once.
    INLINE int gain(Move move) const {
        return (move.is_capture() ? value_of(role_at(move.victim_square())) : 0) + value_of(move.role_after(PAWN)) -
               100;
    }

    // Static exchange evaluation: whether the move loses material.
    INLINE bool is_losing(Move move) const {
        int deficit = value_of(move.role_after(role_at(move.from()))) - gain(move);
        Bitboard left = occupied() ^ bit(move.from()), side = theirs();
        for (bool is_ours = false; deficit >= !is_ours; is_ours = !is_ours, side ^= occupied()) {
            Bitboard all_takers = attackers(move.to(), left) & left, takers = all_takers & side, taker = takers;
            UNROLLED for (int role = QUEEN; role >= PAWN; role--) taker =
                takers & all(role) ? takers & all(role) : taker;
            if (!taker || (taker & all(KING) && all_takers != takers)) return is_ours;
            deficit = value_of(role_at(first(taker))) - deficit;
            left ^= bit(first(taker));
        }
        return side == ours;
    }

    // Whether to learn from it, where `move` is best. Quiescence deals with checks and captures, but only the network
    // can see a sacrifice.
    INLINE bool is_calm(Move move) const { return !is_check() && (move.is_quiet() || is_losing(move)); }
};
