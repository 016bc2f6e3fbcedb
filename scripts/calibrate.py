#!/usr/bin/env python3
"""Measures the UCI_Elo ladder with the fastchess and Stockfish 15.1 on PATH, and prints a corrected LADDER.

    scripts/calibrate.py target/release/scacchia

Put the new table into src/engine/weak_play.rs, build, and run it again until every step is near 200.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from elo import describe, elo

CHECKOUT = Path(__file__).resolve().parent.parent
RATINGS = range(600, 2801, 200)
# Stockfish picks its move at a low depth, but plays some 300 Elo worse unless deeper searches fill its table.
ANCHOR_LIMIT = "nodes=20000"
# Stockfish's own steps are wider than 200, so between the anchors ours are this much wider too.
STRETCH = 0.15


def player(program: str, rating: int, limit: str) -> list[str]:
    name = f"name={Path(program).stem}-{rating}"
    return ["-engine", f"cmd={program}", name, limit, "option.UCI_LimitStrength=true", f"option.UCI_Elo={rating}"]


def lead(first: list[str], second: list[str], games: int, concurrency: int) -> float:
    """Plays games to their very end, prints the result, and returns the first player's lead in Elo."""
    command = ["fastchess", *first, *second, "-each", "option.Hash=1", "-concurrency", str(concurrency)]
    command += ["-openings", f"file={CHECKOUT / 'scripts' / 'openings.epd'}", "format=epd", "order=random"]
    command += ["-repeat", "-rounds", str(games // 2)]
    with tempfile.TemporaryDirectory() as scratch:
        output = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=True).stdout
    wins, losses, draws = map(int, re.findall(r"Wins: (\d+), Losses: (\d+), Draws: (\d+)", output)[-1])
    print(f"{first[2][5:]} against {second[2][5:]}: {describe(wins, draws, losses)}", flush=True)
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
    parser.add_argument("--concurrency", type=int, default=os.cpu_count() or 1, help="games at a time (all cores)")
    args = parser.parse_args()
    for program in ["fastchess", "stockfish", args.engine]:
        if not shutil.which(program):
            parser.error(f"'{program}' is not a program on PATH")
    table = re.findall(r"const LADDER.*?=\s*\[(.*?)\]", (CHECKOUT / "src/engine/weak_play.rs").read_text(), re.DOTALL)
    skills = [float(skill) for skill in re.findall(r"[\d.]+", table[0])]

    def ours(rating: int) -> list[str]:
        return player(str(args.engine.resolve()), rating, "nodes=1000000")

    steps = [lead(ours(high), ours(low), args.games, args.concurrency) for low, high in pairwise(RATINGS)]
    heights, offsets = list(accumulate(steps, initial=0.0)), []
    for rating in args.anchors:
        ahead = lead(ours(rating), player("stockfish", rating, ANCHOR_LIMIT), args.games, args.concurrency)
        offsets.append(rating + ahead - interpolate(rating, RATINGS, heights))
    measured = [height + statistics.mean(offsets) for height in heights]
    print("Measured:", [round(rating) for rating in measured])
    low, high, centre = min(args.anchors), max(args.anchors), statistics.mean(args.anchors)
    aims = [rating + (min(max(rating, low), high) - centre) * STRETCH for rating in RATINGS]
    print("LADDER:", [round(min(max(interpolate(aim, measured, skills), 0), 100), 1) for aim in aims])


if __name__ == "__main__":
    main()
