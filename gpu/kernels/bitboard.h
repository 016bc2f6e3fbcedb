// Sets of squares, and attacks. They are worked out rather than looked up, since each lane would read another address.
#pragma once

#include "warp.h"

using Bitboard = u64;

enum Role { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING };

constexpr Bitboard FILE_A = 0x0101010101010101, FIRST_RANK = 0xFF, LAST_RANK = FIRST_RANK << 56;
constexpr Bitboard THIRD_RANK = FIRST_RANK << 16, DARK = 0xAA55AA55AA55AA55;

#ifdef __CUDA_ARCH__
INLINE int count(Bitboard squares) { return __popcll(squares); }
INLINE int last(Bitboard squares) { return 63 - __clzll(squares); }
INLINE int first(Bitboard squares) { return __clzll(__brevll(squares)); }
INLINE Bitboard reversed(Bitboard squares) { return __brevll(squares); }
INLINE Bitboard flipped(Bitboard squares) {
    return u64(__byte_perm(u32(squares), 0, 0x0123)) << 32 | __byte_perm(u32(squares >> 32), 0, 0x0123);
}
#else
INLINE int count(Bitboard squares) { return __builtin_popcountll(squares); }
INLINE int last(Bitboard squares) { return 63 - __builtin_clzll(squares); }
INLINE int first(Bitboard squares) { return __builtin_ctzll(squares); }
INLINE Bitboard flipped(Bitboard squares) { return __builtin_bswap64(squares); }
INLINE Bitboard reversed(Bitboard squares) {
    squares = (squares >> 1 & 0x5555555555555555) | (squares & 0x5555555555555555) << 1;
    squares = (squares >> 2 & 0x3333333333333333) | (squares & 0x3333333333333333) << 2;
    return flipped((squares >> 4 & 0x0F0F0F0F0F0F0F0F) | (squares & 0x0F0F0F0F0F0F0F0F) << 4);
}
#endif

#define FOR_EACH(square, squares)                               \
    for (Bitboard rest_ = (squares); rest_; rest_ &= rest_ - 1) \
        if (int square = first(rest_); true)

INLINE Bitboard bit(int square) { return Bitboard(1) << square; }
INLINE bool has(Bitboard squares, int square) { return squares >> square & 1; }
INLINE bool has_several(Bitboard squares) { return squares & (squares - 1); }
INLINE Bitboard only_if(bool holds, Bitboard squares) { return holds ? squares : 0; }
INLINE int distance(int one, int other) { return most(difference(one % 8, other % 8), difference(one / 8, other / 8)); }

INLINE Bitboard beside(Bitboard squares, int files = 1) {
    Bitboard edge = FILE_A * ((1 << files) - 1);
    return (squares & ~edge) >> files | (squares << files & ~edge);
}

INLINE Bitboard above_and_below(Bitboard squares, int ranks) { return squares << 8 * ranks | squares >> 8 * ranks; }

INLINE Bitboard above(Bitboard squares) {
    squares = squares << 8 | squares << 16;
    squares |= squares << 16;
    return squares | squares << 32;
}

INLINE Bitboard below(Bitboard squares) { return flipped(above(flipped(squares))); }
INLINE Bitboard leaps(Bitboard from) { return above_and_below(beside(from), 2) | above_and_below(beside(from, 2), 1); }

// These squares, and those a king's step away.
INLINE Bitboard widened(Bitboard squares) {
    Bitboard row = squares | beside(squares);
    return row | above_and_below(row, 1);
}

INLINE Bitboard raised(Bitboard squares, int ranks) { return ranks < 0 ? squares >> -8 * ranks : squares << 8 * ranks; }
INLINE Bitboard file_of(int square) { return FILE_A << (square & 7); }
INLINE Bitboard rank_of(int square) { return FIRST_RANK << (square & 56); }
INLINE Bitboard diagonal_of(int square) { return raised(0x8040201008040201, (square >> 3) - (square & 7)); }
INLINE Bitboard antidiagonal_of(int square) { return raised(0x0102040810204080, (square >> 3) + (square & 7) - 7); }

// Hyperbola quintessence.
INLINE Bitboard slide(int square, Bitboard line, Bitboard occupied) {
    line ^= bit(square);
    Bitboard blockers = occupied & line;
    return ((blockers - bit(square)) ^ reversed(reversed(blockers) - bit(63 - square))) & line;
}

INLINE Bitboard diagonals(int square, Bitboard occupied) {
    return slide(square, diagonal_of(square), occupied) | slide(square, antidiagonal_of(square), occupied);
}

INLINE Bitboard orthogonals(int square, Bitboard occupied) {
    return slide(square, file_of(square), occupied) | slide(square, rank_of(square), occupied);
}

// Pawns move up the board.
INLINE Bitboard attacks(int role, int square, Bitboard occupied) {
    return only_if(role == PAWN, beside(bit(square)) << 8) | only_if(role == KNIGHT, leaps(bit(square))) |
           only_if(role == BISHOP || role == QUEEN, diagonals(square, occupied)) |
           only_if(role == ROOK || role == QUEEN, orthogonals(square, occupied)) |
           only_if(role == KING, widened(bit(square)) ^ bit(square));
}

// The whole line through two squares, if there is one.
INLINE Bitboard line_through(int one, int other) {
    auto if_it_has_other = [&](Bitboard line) { return only_if(has(line, other), line); };
    return if_it_has_other(file_of(one)) | if_it_has_other(rank_of(one)) | if_it_has_other(diagonal_of(one)) |
           if_it_has_other(antidiagonal_of(one));
}

INLINE Bitboard between(int one, int other) {
    Bitboard stretch = line_through(one, other) & (~Bitboard(0) << one ^ ~Bitboard(0) << other);
    return stretch & (stretch - 1);
}
