#!/usr/bin/env python3
"""Plays two UCI engines at xiangqi or Capablanca chess, with pyffish as the referee. Options follow an engine:

    scripts/variant_match.py xiangqi scacchia,EvalFile=best.nnue fairy-stockfish --games 200

Each opening is four random quiet plies, and is played with both colours.
"""

import argparse
import os
import queue
import random
import re
import shutil
import subprocess
import sys
import threading
import time
from collections import Counter
from multiprocessing import Pool
from typing import NamedTuple

import pyffish  # type: ignore[import-not-found, import-untyped, unused-ignore]

import elo

OPENING_PLIES = 4
# A game is won when both engines have seen this lead for so many plies.
DECISIVE, DECISIVE_PLIES = 900, 6
LONGEST = 400
# The seconds for an answer that is on no clock.
PATIENCE = 60


class Match(NamedTuple):
    variant: str
    engines: tuple[str, str]
    base: float
    increment: float
    nodes: int | None
    seed: int


class Engine:
    def __init__(self, description: str, variant: str) -> None:
        program, *options = description.split(",")
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.lines: queue.Queue[str] = queue.Queue()
        threading.Thread(target=lambda: list(map(self.lines.put, self.process.stdout or [])), daemon=True).start()
        self.ask("uci", "uciok", PATIENCE)
        settings = [pair.partition("=") for pair in [f"UCI_Variant={variant}", "Hash=16", *options]]
        commands = [f"setoption name {name} value {value}" for name, _, value in settings]
        self.ask("\n".join([*commands, "ucinewgame", "isready"]), "readyok", PATIENCE)

    def ask(self, command: str, last: str, seconds: float) -> str:
        print(command, file=self.process.stdin, flush=True)
        lines, deadline = [""], time.monotonic() + seconds
        while not lines[-1].startswith(last):
            lines.append(self.lines.get(timeout=max(deadline - time.monotonic(), 0)))
        return "".join(lines)


def opening(variant: str, seed: int) -> list[str]:
    chance, start, moves = random.Random(seed), pyffish.start_fen(variant), list[str]()
    for _ in range(OPENING_PLIES):
        legal = sorted(pyffish.legal_moves(variant, start, moves))
        moves.append(chance.choice([move for move in legal if not pyffish.is_capture(variant, start, moves, move)]))
    return moves


def limits(match: Match, clocks: list[float]) -> str:
    white, black, increment = (round(1000 * seconds) for seconds in [*clocks, match.increment])
    return f"nodes {match.nodes}" if match.nodes else f"wtime {white} btime {black} winc {increment} binc {increment}"


def referee(match: Match, engines: list[Engine], moves: list[str]) -> tuple[int, str]:
    """White's result, as 1, 0 or -1, and how the game ended."""
    start, clocks, leads = pyffish.start_fen(match.variant), [match.base] * 2, list[int]()
    while len(moves) < LONGEST:
        side, sign, game = len(moves) % 2, (-1) ** len(moves), (match.variant, start, moves)
        legal = pyffish.legal_moves(*game)
        # Each question takes pyffish milliseconds, and no game goes round in circles without repeating a move.
        is_over, value = pyffish.is_optional_game_end(*game) if moves[-1] in moves[:-1] else (False, 0)
        if not legal or is_over:
            value = value if legal else pyffish.game_result(*game)
            return sign * ((value > 0) - (value < 0)), "the rules"
        go = f"position startpos moves {' '.join(moves)}\ngo {limits(match, clocks)}"
        began = time.monotonic()
        try:
            answer = engines[side].ask(go, "bestmove", PATIENCE if match.nodes else clocks[side])
        except (queue.Empty, BrokenPipeError):
            return -sign, "time or a crash"
        clocks[side] += match.increment - (time.monotonic() - began)
        moves.append(answer.split("bestmove")[-1].split()[0])
        if moves[-1] not in legal:
            return -sign, "an illegal move"
        unit, score = ([("cp", "0")] + re.findall(r"score (cp|mate) (-?\d+)", answer))[-1]
        leads = [*leads[1 - DECISIVE_PLIES :], sign * int(score) * (10_000 if unit == "mate" else 1)]
        if len(leads) == DECISIVE_PLIES and (min(leads) >= DECISIVE or max(leads) <= -DECISIVE):
            return (1 if leads[0] > 0 else -1), "adjudication"
    return 0, "length"


def play(task: tuple[Match, int]) -> tuple[int, str]:
    """The first engine's result."""
    match, number = task
    order = (-1) ** number
    engines = [Engine(description, match.variant) for description in match.engines[::order]]
    try:
        result, cause = referee(match, engines, opening(match.variant, (match.seed << 32) + number // 2))
        return order * result, cause
    finally:
        for engine in engines:
            engine.process.kill()
            engine.process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("variant", choices=["xiangqi", "capablanca"])
    parser.add_argument("engines", nargs=2, metavar="ENGINE", help="the first one's Elo is reported")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--tc", default="4+0.04", help="seconds and increment (default: %(default)s)")
    parser.add_argument("--nodes", type=int, help="for each move, in place of a clock")
    parser.add_argument("--seed", type=int, default=0, help="decides the openings: give a repeat another")
    parser.add_argument("--concurrency", type=int, default=os.cpu_count() or 1, help="games at a time (all cores)")
    args = parser.parse_args()
    control = re.fullmatch(r"(\d+\.?\d*)\+(\d+\.?\d*)", args.tc) or sys.exit(f"error: '{args.tc}' is not like 4+0.04")
    for program in (description.split(",")[0] for description in args.engines):
        if not shutil.which(program):
            parser.error(f"'{program}' is not a program on PATH")
    match = Match(args.variant, tuple(args.engines), float(control[1]), float(control[2]), args.nodes, args.seed)
    with Pool(args.concurrency) as pool:
        games = Counter(pool.imap_unordered(play, [(match, number) for number in range(args.games)]))

    wins, draws, losses = (sum(count for (own, _), count in games.items() if own == result) for result in (1, 0, -1))
    print(elo.describe(wins, draws, losses))
    for (result, cause), number in sorted(games.items(), reverse=True):
        print(f"{number:6} {['drawn', 'won', 'lost'][result]} by {cause}")


if __name__ == "__main__":
    main()
