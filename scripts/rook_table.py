#!/usr/bin/env python3
"""Solves king and rook against king, and writes it as Syzygy tables, so that the tests can probe without a download.

    scripts/rook_table.py tests/fixtures/syzygy

It needs python-chess, which makes the moves and reads the result back. The tables are not compressed.
"""

import argparse
import struct
from itertools import count, permutations
from pathlib import Path

import chess
import chess.syzygy

PIECES = "KRk"
# In a table's header, for both sides to move.
PIECE_CODES = bytes([0x66, 0x44, 0xEE])
BELOW = [square for square in chess.SQUARES if square // 8 < square % 8]
TRIANGLE = [square for square in BELOW if square % 8 < 4]
POSITIONS = 31332
LOSS, DRAW, WIN = 0, 2, 4
ONE_VALUE, COUNTS_PLIES = 0x80, 0x0C
BLOCK_BITS, SPAN_BITS = 6, 10


def index_of(squares: list[int]) -> int:
    """Syzygy's number for three different pieces. The first is mirrored into the triangle a1-d1-d4."""
    mirror = 7 * (squares[0] % 8 > 3) + 56 * (squares[0] // 8 > 3)
    squares = [square ^ mirror for square in squares]
    if next((square not in BELOW for square in squares if square % 9), False):
        squares = [square % 8 * 8 + square // 8 for square in squares]
    first, second, third = squares
    skipped = [second > first, (third > first) + (third > second)]
    if first % 9:
        return (TRIANGLE.index(first) * 63 + second - skipped[0]) * 62 + third - skipped[1]
    if second % 9:
        return (6 * 63 + first // 9 * 28 + BELOW.index(second)) * 62 + third - skipped[1]
    start, pair = (6 * 63 + 4 * 28) * 62, first // 9 * 7 + second // 9 - skipped[0]
    return start + (pair * 28 + BELOW.index(third) if third % 9 else 4 * 7 * 28 + pair * 6 + third // 9 - skipped[1])


def key_of(board: chess.Board) -> tuple[bool, int] | None:
    """None once the rook is taken."""
    squares = {piece.symbol(): square for square, piece in board.piece_map().items()}
    return (board.turn, index_of([squares[letter] for letter in PIECES])) if "R" in squares else None


def boards() -> dict[tuple[bool, int], chess.Board]:
    """One for each legal position, up to symmetry."""
    found = {}
    for index, squares in {index_of(list(squares)): squares for squares in permutations(chess.SQUARES, 3)}.items():
        for turn in chess.COLORS:
            board = chess.Board(None)
            board.set_piece_map(dict(zip(squares, map(chess.Piece.from_symbol, PIECES), strict=True)))
            board.turn = turn
            if not board.was_into_check():
                found[turn, index] = board
    return found


def plies_to_mate(positions: dict[tuple[bool, int], chess.Board]) -> dict[tuple[bool, int] | None, int]:
    def after(board: chess.Board, move: chess.Move) -> tuple[bool, int] | None:
        child = board.copy()
        child.push(move)
        return key_of(child)

    children = {key: [after(board, move) for move in board.legal_moves] for key, board in positions.items()}
    plies: dict[tuple[bool, int] | None, int] = {key: 0 for key, board in positions.items() if board.is_checkmate()}
    for distance in count(1):
        turn, is_forced = (chess.WHITE, any) if distance % 2 else (chess.BLACK, all)
        candidates = (key for key in children if key[0] == turn and key not in plies and children[key])
        fresh = [key for key in candidates if is_forced(child in plies for child in children[key])]
        if not fresh:
            break
        plies.update(dict.fromkeys(fresh, distance))
    return plies


def padded(data: bytes, multiple: int) -> bytes:
    return data + bytes(-len(data) % multiple)


def table(magic: bytes, before: bytes, flags: int, values: list[int]) -> bytes:
    """Each value gets a code of the same length. `before` describes the other side to move."""
    symbols = sorted(set(values))
    bits = (len(symbols) - 1).bit_length()
    per_block = (8 << BLOCK_BITS) // bits
    blocks = [values[start : start + per_block] for start in range(0, len(values), per_block)]
    head = padded(magic + bytes([len(PIECES) << 4 | 1, 0]) + PIECE_CODES, 2) + before
    head += struct.pack("<BBBBIBBHH", flags, BLOCK_BITS, SPAN_BITS, 0, len(blocks), bits, bits, 0, len(symbols))
    head += padded(b"".join(bytes([symbol, 0xF0, 0xFF]) for symbol in symbols), 2)
    for start in range(0, len(values), 1 << SPAN_BITS):
        middle = start + (1 << SPAN_BITS) // 2
        number = min(middle // per_block, len(blocks) - 1)
        head += struct.pack("<IH", number, middle - number * per_block)
    head += b"".join(struct.pack("<H", len(block) - 1) for block in blocks)
    codes = ("".join(f"{symbols.index(value):0{bits}b}" for value in block) for block in blocks)
    data = b"".join(int(code.ljust(8 << BLOCK_BITS, "0"), 2).to_bytes(1 << BLOCK_BITS, "big") for code in codes)
    # No reader looks at the checksum.
    return padded(head, 64) + data + bytes(16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a new one")
    folder = parser.parse_args().folder
    if folder.exists():
        parser.error(f"'{folder}' exists already")
    positions = boards()
    plies = plies_to_mate(positions)
    results = [LOSS if (chess.BLACK, index) in plies else DRAW for index in range(POSITIONS)]
    distances = [plies.get((chess.WHITE, index), 1) - 1 for index in range(POSITIONS)]
    folder.mkdir(parents=True)
    (folder / "KRvK.rtbw").write_bytes(table(b"\x71\xe8\x23\x5d", bytes([ONE_VALUE, WIN]), 0, results))
    (folder / "KRvK.rtbz").write_bytes(table(b"\xd7\x66\x0c\xa5", b"", COUNTS_PLIES, distances))
    with chess.syzygy.open_tablebase(str(folder)) as tables:
        for key, board in positions.items():
            if abs(tables.probe_dtz(board)) != max(plies.get(key, 0), key in plies):
                raise SystemExit(f"error: {board.fen()} reads back wrongly")


if __name__ == "__main__":
    main()
