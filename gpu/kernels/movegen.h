// The legal moves, but for underpromotions.
#pragma once

#include "army.h"

struct MoveGenerator {
    const Board& board;
    // Where the king may go, and where the other pieces must.
    Bitboard king_targets, targets = ~Bitboard(0);
    Bitboard pinned;

    INLINE explicit MoveGenerator(const Board& board)
        : board(board), king_targets(~board.them.once), pinned(board.us.shields(board.them) & board.us.all) {
        if (!board.is_check()) return;
        int king = board.us.king;
        FOR_EACH (checker, board.position.attackers(king, board.occupied()) & board.them.all) {
            targets &= between(king, checker) | bit(checker);
            if (!has(board.them.pieces[PAWN], checker)) king_targets &= ~line_through(king, checker) | bit(checker);
        }
    }

    INLINE Bitboard allowed(int from) const {
        if (from == board.us.king) return king_targets;
        return has(pinned, from) ? targets & line_through(board.us.king, from) : targets;
    }

    INLINE bool leaves_king_safe(Move move) const {
        Position next = board.position.after(move);
        return !(next.attackers(first(next.all(KING) & ~next.ours), next.occupied()) & next.ours);
    }

    // Captures and promotions.
    template <class Sink>
    INLINE void list_noisy(Sink&& sink) const {
        const Position& position = board.position;
        Bitboard pawns = board.us.pieces[PAWN], occupied = board.occupied();
        Bitboard passed = only_if(position.passed_square, bit(position.passed_square) & board.us.reach[PAWN]);
        FOR_EACH (to, (board.them.all & board.us.once) | (pawns << 8 & LAST_RANK & ~occupied) | passed) {
            bool is_taken = has(occupied, to), is_passed = has(passed, to);
            Bitboard movers = is_taken ? position.attackers(to, occupied) & board.us.all
                                       : (is_passed ? beside(bit(to)) : bit(to)) >> 8 & pawns;
            FOR_EACH (from, movers) {
                int kind = (is_taken ? Move::CAPTURE : 0) | (has(pawns, from) && to >= 56 ? Move::QUEENING : 0);
                Move move = Move::of(from, to, is_passed ? Move::EN_PASSANT : kind);
                if (is_passed ? leaves_king_safe(move) : has(allowed(from), to)) sink(move);
            }
        }
    }

    INLINE Bitboard quiet_targets(int role, int from) const {
        Bitboard empty = ~board.occupied(), step = bit(from) << 8 & empty;
        Bitboard reached = role == PAWN ? (step | (step & THIRD_RANK) << 8) & ~LAST_RANK : attacks(role, from, ~empty);
        return (reached & empty & allowed(from)) | (role == KING ? castlings() : 0);
    }

    INLINE Move quiet_move(int role, int from, int to) const {
        bool is_castle = role == KING && has(board.us.all, to), is_double = role == PAWN && to - from == 16;
        return Move::of(from, to, is_castle ? Move::CASTLE : is_double ? Move::DOUBLE_PUSH : Move::QUIET);
    }

    template <class Sink>
    INLINE void list_all(Sink&& sink) const {
        list_noisy(sink);
        FOR_EACH (from, board.us.all) {
            int role = board.position.role_at(from);
            FOR_EACH (to, quiet_targets(role, from)) sink(quiet_move(role, from, to));
        }
    }

    // The rooks that can castle now.
    INLINE Bitboard castlings() const {
        auto span = [](int one, int other) { return (bit(most(one, other)) << 1) - bit(least(one, other)); };
        Bitboard rooks = 0;
        FOR_EACH (rook, board.position.castling[0]) {
            Move move = Move::of(board.us.king, rook, Move::CASTLE);
            Bitboard walk = span(board.us.king, move.king_target());
            Bitboard others = board.occupied() ^ bit(rook) ^ board.us.pieces[KING];
            bool is_open = !((walk | span(rook, move.rook_target())) & others) && !(walk & board.them.once);
            if (is_open && leaves_king_safe(move)) rooks |= bit(rook);
        }
        return rooks;
    }
};
