"""What the engine's games files give this trainer: positions to start from, and endings that tablebases have labelled."""

import ctypes
import dataclasses
import math
import random
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from network import CHESS, Refusal

HEADERS = [b"SCACGAME" + struct.pack("<I", 1), b"SCACGAME" + struct.pack("<I", 2) + CHESS]
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"
# `Position` in `kernels/position.h`.
LAYOUT = struct.Struct("<4Q4B2H")
POSITION = np.dtype([("sets", "<u8", 4), ("state", "u1", 4), ("targets", "<u2", 2)])
TABLEBASE_PIECES, MOST_ENDING_PIECES = 4, 12
# This share of the starts lies somewhere within an opening, so that the first moves are learned too.
EARLY_SHARE = 0.15


@dataclasses.dataclass
class Material:
    openings: NDArray[Any]
    endings: NDArray[Any]
    known: NDArray[Any]


def position_of(fen: str) -> bytes:
    placement, side, rights, passed, *_ = fen.split()
    is_black = side == "b"
    pieces = {}
    for rank, row in enumerate(placement.split("/")[:: 1 if is_black else -1]):
        square = 8 * rank
        for letter in row.swapcase() if is_black else row:
            if letter.isalpha():
                pieces[square] = letter
            square += 1 if letter.isalpha() else int(letter)
    numbers = {square: "pnbrqk".index(letter.lower()) + 1 for square, letter in pieces.items()}
    planes = [sum((number >> plane & 1) << square for square, number in numbers.items()) for plane in range(3)]
    ours = sum(letter.isupper() << square for square, letter in pieces.items())
    castling = [0, 0]
    for right in rights.strip("-"):
        is_theirs = right.isupper() == is_black
        rooks = [file for file in range(8) if pieces.get(56 * is_theirs + file) == "Rr"[is_theirs]]
        castling[is_theirs] |= 1 << {"k": rooks[-1], "q": rooks[0]}.get(right.lower(), ord(right.lower()) - ord("a"))
    return LAYOUT.pack(*planes, ours, *castling, 0 if passed == "-" else 40 + ord(passed[0]) - ord("a"), 0, 0, 0)


def games_in(path: Path) -> Iterator[bytes]:
    """A last game that is still being written is left out."""
    data = path.read_bytes()
    offset = sum(len(header) for header in HEADERS if data.startswith(header))
    if not offset:
        raise Refusal(f"{path}: this is no file of chess games from `scacchia selfplay`")
    while offset + 6 <= len(data):
        length, checksum = struct.unpack_from("<HI", data, offset)
        body, offset = data[offset + 6 : offset + 6 + length], offset + 6 + length
        if zlib.crc32(body) == checksum and length >= 3:
            yield body
        elif offset <= len(data):
            raise Refusal(f"{path}: a game is damaged")


def read(paths: list[Path], library: ctypes.CDLL, seed: int) -> Material:
    chance, start = random.Random(seed), position_of(START)
    openings, endings, known = bytearray(), bytearray(), bytearray()
    for path in paths:
        for body in games_in(path):
            fen, moves = body[3 : 3 + body[1]].decode(), body[3 + body[1] :]
            pieces = sum(map(str.isalpha, (fen or START).split()[0]))
            is_black, opening_plies, scores = " b " in fen, body[2], []
            if pieces <= TABLEBASE_PIECES:
                searched = np.frombuffer(moves, "<i2", offset=2 * opening_plies)
                moves, scores = moves[: 2 * opening_plies] + searched[::2].tobytes(), searched[1::2].tolist()
            plies = opening_plies + len(scores)
            line = ctypes.create_string_buffer(position_of(fen) if fen else start, (plies + 1) * LAYOUT.size)
            if not library.replay(line, is_black, moves, plies):
                raise Refusal(f"{path}: a game has an illegal move")
            for ply, score in enumerate(scores, opening_plies):
                *position, is_calm, _ = LAYOUT.unpack_from(line, ply * LAYOUT.size)
                target = round(
                    65535 / (1 + math.exp(min(max(score, -4000), 4000) / (400 if (ply + is_black) % 2 else -400)))
                )
                known += LAYOUT.pack(*position, target, target) if is_calm else b""
            if pieces > TABLEBASE_PIECES:
                ply = chance.randint(0, plies) if chance.random() < EARLY_SHARE else plies
                starts = openings if pieces > MOST_ENDING_PIECES else endings
                starts += line.raw[ply * LAYOUT.size : (ply + 1) * LAYOUT.size]
    if not openings:
        raise Refusal("the games have no opening to start from")
    return Material(*(np.frombuffer(positions, POSITION) for positions in (openings, endings, known)))
