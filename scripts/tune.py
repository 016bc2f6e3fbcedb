#!/usr/bin/env python3
"""Tunes the search's constants by SPSA, with the fastchess on PATH. The same command resumes.

    cargo build --release --features tune
    scripts/tune.py target/release/scacchia --state tuning.json --pairs 10000 --only 'lmr_.*'

It follows OpenBench's schedule, for those who have no server. Confirm the result with scripts/match.py.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import fastchess

FORMAT = {"magic": "scacchia-tuning", "version": 1}
# Spall's exponents for the decay of the step and of the probe.
ALPHA, GAMMA = 0.602, 0.101


class Constant(NamedTuple):
    start: float
    least: float
    most: float
    final_probe: float
    final_rate: float

    def clamp(self, value: float) -> float:
        return min(max(value, self.least), self.most)


def constants_of(engine: Path, pattern: str) -> dict[str, Constant]:
    lines = subprocess.run([engine, "spsa"], capture_output=True, text=True, check=False).stdout.splitlines()
    rows = [line.split(", ") for line in lines if ", int, " in line]
    if not rows:
        sys.exit(f"error: '{engine}' was built without --features tune")
    return {name: Constant(*map(float, numbers)) for name, _, *numbers in rows if re.fullmatch(pattern, name)}


def load(path: Path, constants: dict[str, Constant]) -> tuple[int, dict[str, float]]:
    """The pairs played so far, and the values."""
    if not path.exists():
        return 0, {name: constant.start for name, constant in constants.items()}
    try:
        state = json.loads(path.read_bytes())
        if state.items() >= FORMAT.items() and state["values"].keys() == constants.keys():
            return state["pairs"], state["values"]
    except (ValueError, KeyError, AttributeError):
        pass
    sys.exit(f"error: '{path}' is not the state of a tuning of these constants")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine", type=Path)
    parser.add_argument("--state", type=Path, required=True, help="where the tuning is kept")
    parser.add_argument("--pairs", type=int, required=True, help="pairs of games in all")
    parser.add_argument("--only", default=".*", help="a regular expression for the constants' names")
    parser.add_argument("--tc", default="2+0.02", help="the time control (default: %(default)s)")
    fastchess.add_arguments(parser)
    args = parser.parse_args()
    # A link is written through.
    engine, state = args.engine.resolve(), args.state.resolve()
    fastchess.check(parser, args, engine)
    constants = constants_of(engine, args.only) or sys.exit(f"error: no constant matches '{args.only}'")
    played, values = load(state, constants)

    while played < args.pairs:
        pairs = min(args.concurrency, args.pairs - played)
        played += pairs
        widening = (args.pairs / played) ** GAMMA
        haste = (1.1 * args.pairs / (0.1 * args.pairs + played)) ** ALPHA
        probes = {name: random.choice([-1, 1]) * one.final_probe * widening for name, one in constants.items()}
        # Rounding at random lets a probe of less than one be felt.
        settings = [
            {
                name: int(one.clamp((values[name] + sign * probes[name] + random.random()) // 1))
                for name, one in constants.items()
            }
            for sign in (1, -1)
        ]
        sides = zip(["plus", "minus"], settings, strict=True)
        players = [fastchess.Player(name, str(engine), f"tc={args.tc}", options) for name, options in sides]
        wins, _, losses = fastchess.tally(players, pairs, args, fastchess.ADJUDICATION)
        result = wins - losses
        for name, one in constants.items():
            values[name] = one.clamp(values[name] + one.final_rate * one.final_probe**2 * haste * result / probes[name])
        draft = state.with_name(state.name + ".part")
        draft.write_text(json.dumps({**FORMAT, "pairs": played, "values": values}, indent=1))
        if state.exists():
            draft.chmod(state.stat().st_mode)
        draft.replace(state)
    for name, value in values.items():
        print(f"{name}: {constants[name].start:g} -> {value:.1f}")


if __name__ == "__main__":
    main()
