#!/usr/bin/env python3
"""Writes level openings as EPD: eight moves, each drawn from the engine's nearly best ones. Needs python-chess.

scripts/openings.py target/release/scacchia > scripts/openings.epd
"""

import argparse
import random

import chess
import chess.engine

PLIES = 16
CHOICES = 4
LARGEST_LOSS = 20
LARGEST_LEAD = 45


def lead(info: chess.engine.InfoDict) -> int:
    return info["score"].relative.score(mate_score=100_000)


def opening(engine: chess.engine.SimpleEngine, chance: random.Random) -> chess.Board:
    board = chess.Board()
    while board.ply() < PLIES and not board.is_game_over():
        lines = engine.analyse(board, chess.engine.Limit(depth=5), multipv=CHOICES)
        board.push(chance.choice([line["pv"][0] for line in lines if lead(lines[0]) - lead(line) <= LARGEST_LOSS]))
    return board


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine")
    parser.add_argument("--count", type=int, default=1000)
    args = parser.parse_args()
    chance = random.Random(1)
    found: set[str] = set()
    with chess.engine.SimpleEngine.popen_uci(args.engine) as engine:
        while len(found) < args.count:
            board = opening(engine, chance)
            if abs(lead(engine.analyse(board, chess.engine.Limit(nodes=10_000)))) <= LARGEST_LEAD:
                found.add(board.fen())
    print("\n".join(sorted(found)))


if __name__ == "__main__":
    main()
