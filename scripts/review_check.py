#!/usr/bin/env python3
"""Compares the marks of `scacchia review` with those that a stronger, slower judge gives. Needs python-chess.

    scripts/review_check.py target/release/scacchia GAMES.pgn --cache scores.jsonl

The judge's scores are kept in the cache, so a second run is quick. They serve this check only.
"""

import argparse
import json
import math
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import chess
import chess.engine
import chess.pgn

MATE = 100_000
SUSPICIOUS_DROP = 7


class Opinion(NamedTuple):
    """The mover's score, with a mate near ±MATE, and the best move."""

    score: int
    best: str | None


class Judge:
    def __init__(self, engine: chess.engine.SimpleEngine, nodes: int, screen: int, cache: Path) -> None:
        self.engine, self.nodes, self.screen, self.cache = engine, nodes, screen, cache
        rows = map(json.loads, cache.read_text().splitlines() if cache.exists() else [])
        self.known = {(fen, limit): Opinion(score, best) for fen, limit, score, best in rows}

    def opinion(self, board: chess.Board, nodes: int) -> Opinion:
        if board.is_game_over():
            return Opinion(-MATE if board.is_checkmate() else 0, None)
        key = board.fen(), nodes
        if key not in self.known:
            info = self.engine.analyse(board, chess.engine.Limit(nodes=nodes))
            self.known[key] = Opinion(info["score"].relative.score(mate_score=MATE), info["pv"][0].uci())
            with self.cache.open("a") as cache:
                print(json.dumps([*key, *self.known[key]]), file=cache)
        return self.known[key]

    def mark(self, node: chess.pgn.ChildNode, is_suspect: bool) -> str | None:
        """The judge's mark. A move that is no suspect, and that the screen finds harmless, gets none."""
        before, after = node.parent.board(), node.board()
        if self.screen and not is_suspect:
            scores = self.opinion(before, self.screen).score, -self.opinion(after, self.screen).score
            if mark(*scores) in (None, "inaccuracy") and chances(scores[0]) - chances(scores[1]) < SUSPICIOUS_DROP:
                return None
        best = self.opinion(before, self.nodes)
        return None if node.move.uci() == best.best else mark(best.score, -self.opinion(after, self.nodes).score)


def chances(score: int) -> float:
    return 100 / (1 + math.exp(-0.00368208 * max(-1000, min(1000, score))))


def mark(before: int, after: int) -> str | None:
    """Lichess's judgement of a move, from the mover's scores."""
    if after < -MATE / 2 <= before:
        return "inaccuracy" if before < -999 else "mistake" if before < -700 else "blunder"
    if after <= MATE / 2 < before:
        return "inaccuracy" if after > 999 else "mistake" if after > 700 else "blunder"
    drop = chances(before) - chances(after)
    return "blunder" if drop >= 15 else "mistake" if drop >= 10 else "inaccuracy" if drop >= 5 else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scacchia")
    parser.add_argument("games", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--judge", default="stockfish")
    parser.add_argument("--judge-nodes", type=int, default=2_000_000)
    parser.add_argument("--screen", type=int, default=0, help="nodes of a first pass, which spares harmless moves")
    parser.add_argument("--nodes", help="of the review (its default)")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "review.json"
        command = [args.scacchia, "review", args.games, "--json", report, *(["--nodes", args.nodes] * bool(args.nodes))]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        ours = [[move["mark"] for move in game["moves"]] for game in json.loads(report.read_text())["games"]]

    pairs: Counter[tuple[str | None, str | None]] = Counter()
    with chess.engine.SimpleEngine.popen_uci(args.judge) as engine, args.games.open(encoding="utf-8") as file:
        engine.configure({"Hash": 128})
        judge = Judge(engine, args.judge_nodes, args.screen, args.cache)
        for game, marks in zip(iter(lambda: chess.pgn.read_game(file), None), ours, strict=True):
            for node, own in zip(game.mainline(), marks, strict=True):
                pairs[own, judge.mark(node, own in ("mistake", "blunder"))] += 1
    their_blunders = sum(count for (_, other), count in pairs.items() if other == "blunder")
    our_blunders = sum(count for (own, _), count in pairs.items() if own == "blunder")
    found, false = pairs["blunder", "blunder"] + pairs["mistake", "blunder"], pairs["blunder", None]
    print(f"{len(ours)} games, {pairs.total()} moves")
    print(f"Of the judge's {their_blunders} blunders, {found} are marked as a mistake or worse")
    print(f"Of the review's {our_blunders} blunders, the judge calls {false} fine")


if __name__ == "__main__":
    main()
