#!/usr/bin/env python3
"""Measures the UCI_Elo ladder with the fastchess and Stockfish 15.1 on PATH, and prints a corrected LADDER.

    scripts/calibrate.py target/release/scacchia

Put the new table into src/engine/weak_play.rs, build, and run it again until every step is near 200.
"""

import argparse
import re
import statistics
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import fastchess
from elo import describe, elo

CHECKOUT = Path(__file__).resolve().parent.parent
RATINGS = range(600, 2801, 200)
# Stockfish picks its move at a low depth, but plays some 300 Elo worse unless deeper searches fill its table.
ANCHOR_LIMIT = "nodes=20000"
# Stockfish's own steps are wider than 200, so between the anchors ours are this much wider too.
STRETCH = 0.15


def player(program: str, rating: int, limit: str) -> fastchess.Player:
    options = {"Hash": 1, "UCI_LimitStrength": "true", "UCI_Elo": rating}
    return fastchess.Player(f"{Path(program).stem}-{rating}", program, limit, options)


def lead(first: fastchess.Player, second: fastchess.Player, args: argparse.Namespace) -> float:
    """Plays games to their very end, prints the result, and returns the first player's lead in Elo."""
    wins, draws, losses = fastchess.tally([first, second], args.games // 2, args, [])
    print(f"{first.name} against {second.name}: {describe(wins, draws, losses)}", flush=True)
    return elo(wins, draws, losses)[0]


def interpolate(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    """Goes straight on past the ends."""
    rung = min(max(sum(other < x for other in xs) - 1, 0), len(xs) - 2)
    return ys[rung] + (ys[rung + 1] - ys[rung]) * (x - xs[rung]) / max(xs[rung + 1] - xs[rung], 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine", type=Path, help="a build of this checkout")
    parser.add_argument("--games", type=int, default=200, help="for each step and each anchor (%(default)s)")
    parser.add_argument("--anchors", type=int, nargs="+", choices=range(1400, 2801, 100), default=[1400, 1700, 2000])
    fastchess.add_arguments(parser)
    args = parser.parse_args()
    fastchess.check(parser, args, "stockfish", args.engine)
    table = re.findall(r"const LADDER.*?=\s*\[(.*?)\]", (CHECKOUT / "src/engine/weak_play.rs").read_text(), re.DOTALL)
    skills = [float(skill) for skill in re.findall(r"[\d.]+", table[0])]

    def ours(rating: int) -> fastchess.Player:
        return player(str(args.engine.resolve()), rating, "nodes=1000000")

    steps = [lead(ours(high), ours(low), args) for low, high in pairwise(RATINGS)]
    heights, offsets = list(accumulate(steps, initial=0.0)), []
    for rating in args.anchors:
        ahead = lead(ours(rating), player("stockfish", rating, ANCHOR_LIMIT), args)
        offsets.append(rating + ahead - interpolate(rating, RATINGS, heights))
    measured = [height + statistics.mean(offsets) for height in heights]
    print("Measured:", [round(rating) for rating in measured])
    low, high, centre = min(args.anchors), max(args.anchors), statistics.mean(args.anchors)
    aims = [rating + (min(max(rating, low), high) - centre) * STRETCH for rating in RATINGS]
    print("LADDER:", [round(min(max(interpolate(aim, measured, skills), 0), 100), 1) for aim in aims])


if __name__ == "__main__":
    main()
