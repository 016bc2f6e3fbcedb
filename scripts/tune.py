#!/usr/bin/env python3
"""Tunes the search's constants by SPSA, with the fastchess on PATH. The same command resumes.

    cargo build --release --features tune
    scripts/tune.py target/release/scacchia --state tuning.json --pairs 10000 --only 'lmr_.*'

It follows OpenBench's schedule, for those who have no server. Confirm the result with scripts/match.py.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

OPENINGS = Path(__file__).resolve().parent / "openings.epd"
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


def net_wins(engine: Path, settings: list[dict[str, int]], pairs: int, tc: str) -> int:
    """The wins of the first setting, less those of the second."""
    command = ["fastchess", "-each", f"cmd={engine}", f"tc={tc}", "option.Hash=16", "-concurrency", str(pairs)]
    for name, values in zip(["plus", "minus"], settings, strict=True):
        command += ["-engine", f"name={name}", *(f"option.{key}={value}" for key, value in values.items())]
    command += ["-openings", f"file={OPENINGS}", "format=epd", "order=random", "-repeat", "-rounds", str(pairs)]
    command += ["-resign", "movecount=3", "score=500", "-draw", "movenumber=34", "movecount=8", "score=10"]
    with tempfile.TemporaryDirectory() as scratch:
        output = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False).stdout
    tallies = re.findall(r"Wins: (\d+), Losses: (\d+)", output)
    if not tallies:
        sys.exit(f"error: fastchess gave no result: {output.strip()[-300:]}")
    return int(tallies[-1][0]) - int(tallies[-1][1])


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
    parser.add_argument("--concurrency", type=int, default=os.cpu_count() or 1, help="games at a time (all cores)")
    args = parser.parse_args()
    engine = args.engine.resolve()
    for program in ["fastchess", engine]:
        if not shutil.which(program):
            parser.error(f"'{program}' is not a program on PATH")
    constants = constants_of(engine, args.only) or sys.exit(f"error: no constant matches '{args.only}'")
    played, values = load(args.state, constants)

    while played < args.pairs:
        pairs = min(max(args.concurrency, 1), args.pairs - played)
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
        result = net_wins(engine, settings, pairs, args.tc)
        for name, one in constants.items():
            values[name] = one.clamp(values[name] + one.final_rate * one.final_probe**2 * haste * result / probes[name])
        draft = args.state.with_name(args.state.name + ".part")
        draft.write_text(json.dumps({**FORMAT, "pairs": played, "values": values}, indent=1))
        draft.replace(args.state)
    for name, value in values.items():
        print(f"{name}: {constants[name].start:g} -> {value:.1f}")


if __name__ == "__main__":
    main()
