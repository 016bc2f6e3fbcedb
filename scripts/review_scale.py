#!/usr/bin/env python3
"""Fits the review's centipawns to Lichess's, on games that Lichess has analysed. Needs python-chess.

    scripts/review_scale.py target/release/scacchia GAMES.pgn

It shows how the build's scale and marks compare, and prints a corrected SCALE for src/review/judgement.rs. The engine
must be a build of this checkout. The scale only changes how a review reports: no network learns from it.
"""

import argparse
import json
import re
import statistics
import subprocess
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import chess
import chess.pgn

from review_check import MATE, mark

SOURCE = Path(__file__).resolve().parent.parent / "src/review/judgement.rs"
# In Lichess's centipawns.
BANDS = [100, 200, 300, 500, 700, 1000]
KNOTS = [50, 100, 200, 300, 400, 500, 600, 800, 1000]
MARKS = ["inaccuracy", "mistake", "blunder"]


def interpolate(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    step = min(bisect_right(xs, x), len(xs) - 1)
    return ys[step - 1] + (x - xs[step - 1]) * (ys[step] - ys[step - 1]) / (xs[step] - xs[step - 1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine")
    parser.add_argument("games", type=Path, help="with an [%%eval] for each move")
    args = parser.parse_args()
    review = subprocess.run([args.engine, "review", args.games, "--json", "-"], stdout=subprocess.PIPE, check=True)

    pairs: list[tuple[int, int]] = []
    marks: Counter[tuple[str, str | None]] = Counter()
    with args.games.open(encoding="utf-8-sig") as file:
        for report in json.loads(review.stdout)["games"]:
            game = chess.pgn.read_game(file) or parser.error("python-chess finds fewer games")
            for node, verdict in zip(game.mainline(), report["moves"], strict=True):
                before, after, mover = node.parent.eval(), node.eval(), node.parent.turn()
                if before is None or after is None:
                    continue
                scores = [score.pov(mover).score(mate_score=MATE) for score in (before, after)]
                marks.update([("Lichess", mark(scores[0], scores[1])), ("ours", verdict["mark"])])
                theirs, ours = after.white().score(), verdict["played"]["score"].get("cp")
                if theirs is not None and ours is not None:
                    pairs.append((theirs, ours))
    if len(pairs) < 500:
        parser.error(f"only {len(pairs)} moves have an [%eval], and a fit needs 500")

    for low, high in pairwise(BANDS):
        ratios = [ours / theirs for theirs, ours in pairs if low <= abs(theirs) < high]
        print(
            f"{low // 100} to {high // 100} pawns: ours are {statistics.median(ratios):.2f} of theirs ({len(ratios)})"
        )
    for name in MARKS:
        print(f"{name}: ours {marks['ours', name]}, Lichess {marks['Lichess', name]}")

    # Equal ranks get equal scores. A regression would pull every score towards the middle.
    table = re.findall(r"\((\d+), (\d+)\)", re.findall(r"const SCALE.*?=(.*?);", SOURCE.read_text(), re.DOTALL)[0])
    raw, mapped = ([int(row[column]) for row in table] for column in (0, 1))
    their_sizes = sorted(abs(theirs) for theirs, _ in pairs)
    our_sizes = sorted(interpolate(abs(ours), mapped, raw) for _, ours in pairs)
    knots = [(round(our_sizes[bisect_right(their_sizes, knot) - 1]), knot) for knot in KNOTS]
    print("SCALE:", [(0, 0), *knots])


if __name__ == "__main__":
    main()
