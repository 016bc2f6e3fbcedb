#!/usr/bin/env python3
"""Measures how well an engine tells drawn endings of four pieces from won ones, without tables. Needs python-chess.

scripts/endings.py target/release/scacchia SYZYGY_FOLDER
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import chess
import chess.engine
import chess.syzygy

# In centipawns: a draw should score no more than the first, and a win no less than the second.
LARGEST_DRAW = 50
LEAST_WIN = 100


def random_ending(chance: random.Random) -> chess.Board:
    """Two kings and any two other pieces, anywhere."""
    while True:
        pieces = [chess.Piece(chess.KING, color) for color in chess.COLORS]
        pieces += [chess.Piece(chance.randint(chess.PAWN, chess.QUEEN), chance.choice(chess.COLORS)) for _ in range(2)]
        board = chess.Board(None)
        board.set_piece_map(dict(zip(chance.sample(chess.SQUARES, len(pieces)), pieces, strict=True)))
        if board.is_valid() and not board.is_game_over():
            return board


def material(board: chess.Board) -> str:
    return chess.syzygy.normalize_tablename(chess.syzygy.calc_key(board))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine")
    parser.add_argument("tables", type=Path, help="a folder with the Syzygy tables of three and four pieces")
    parser.add_argument("--positions", type=int, default=500, help="draws, and as many wins (%(default)s)")
    parser.add_argument("--nodes", type=int, default=100_000, help="for each position (%(default)s)")
    parser.add_argument("--net", help="a network in place of the engine's own")
    args = parser.parse_args()
    chance = random.Random(1)
    with chess.syzygy.open_tablebase(args.tables) as tables, chess.engine.SimpleEngine.popen_uci(args.engine) as engine:
        engine.configure({"EvalFile": args.net} if args.net else {})
        for is_drawn in (True, False):
            misjudged: Counter[str] = Counter()
            for _ in range(args.positions):
                board = random_ending(chance)
                while ((result := tables.probe_wdl(board)) == 0) != is_drawn:
                    board = random_ending(chance)
                info = engine.analyse(board, chess.engine.Limit(nodes=args.nodes), game=object())
                score = info["score"].relative.score(mate_score=100_000)
                if abs(score) > LARGEST_DRAW if is_drawn else score * result / abs(result) < LEAST_WIN:
                    misjudged[material(board)] += 1
            kind = f"Draws over {LARGEST_DRAW}" if is_drawn else f"Wins under {LEAST_WIN}"
            print(f"{kind}: {misjudged.total()} of {args.positions}", dict(misjudged.most_common()))


if __name__ == "__main__":
    main()
