#!/usr/bin/env python3
"""Measures many changes of the search in the same games (a random factorial design), with the fastchess on PATH.

    cargo build --release --features tune
    scripts/screen.py target/release/scacchia --pairs 5000 butterfly_decay=0:16 nmp_margin=80:150

In each round one side gets either value of each constant at random, and the other side gets the other. So every change
is measured as closely as by a match of its own. The best of many are overrated: confirm them with scripts/match.py.
"""

import argparse
import math
import random
import statistics
from pathlib import Path
from typing import NamedTuple

import fastchess
from tune import constants_of

ELO_PER_POINT = 1600 / math.log(10)
ROUNDS_PER_REPORT = 250


class Change(NamedTuple):
    name: str
    values: tuple[int, int]


def change(text: str) -> Change:
    name, values = text.split("=")
    old, new = map(int, values.split(":"))
    return Change(name, (old, new))


def report(gains: dict[Change, list[float]], pairs: int) -> None:
    print(f"After {pairs} pairs, the Elo of the second value over the first:")
    for (name, (old, new)), samples in sorted(gains.items(), key=lambda item: -sum(item[1])):
        margin = 1.96 * statistics.stdev(samples) / math.sqrt(len(samples))
        print(f"{statistics.mean(samples):+7.1f} ±{margin:.1f}  {name}={old}:{new}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine", type=Path)
    parser.add_argument("changes", type=change, nargs="+", metavar="NAME=OLD:NEW")
    parser.add_argument("--pairs", type=int, required=True, help="pairs of games in all")
    parser.add_argument("--nodes", type=int, default=20_000, help="for each move (default: %(default)s)")
    fastchess.add_arguments(parser)
    args = parser.parse_args()
    engine = args.engine.resolve()
    fastchess.check(parser, args, engine)
    constants = constants_of(engine, ".*")
    for name, values in args.changes:
        if name not in constants:
            parser.error(f"the engine has no constant '{name}'")
        if any(constants[name].clamp(value) != value for value in values):
            parser.error(f"{name} lies between {constants[name].least:g} and {constants[name].most:g}")
    if len({name for name, _ in args.changes}) < len(args.changes):
        parser.error("a constant is named twice")
    rounds = args.pairs // args.concurrency
    if rounds < 2:
        parser.error("--pairs must be at least twice --concurrency")

    gains: dict[Change, list[float]] = {each: [] for each in args.changes}
    for played in range(1, rounds + 1):
        choices = {each: random.getrandbits(1) for each in gains}
        settings = [{name: values[choice ^ side] for (name, values), choice in choices.items()} for side in (0, 1)]
        sides = zip(["one", "other"], settings, strict=True)
        players = [fastchess.Player(name, str(engine), f"nodes={args.nodes}", options) for name, options in sides]
        wins, _, losses = fastchess.tally(players, args.concurrency, args, fastchess.ADJUDICATION)
        lead = ELO_PER_POINT * (wins - losses) / (4 * args.concurrency)
        for each, choice in choices.items():
            gains[each].append(lead if choice else -lead)
        if played % ROUNDS_PER_REPORT == 0 or played == rounds:
            report(gains, played * args.concurrency)


if __name__ == "__main__":
    main()
