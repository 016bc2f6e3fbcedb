"""The fastchess command that every script here plays its games with."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

OPENINGS = Path(__file__).resolve().parent / "openings.epd"
ADJUDICATION = [
    "-resign",
    "movecount=3",
    "score=500",
    "twosided=true",
    "-draw",
    "movenumber=34",
    "movecount=8",
    "score=10",
]


class Player(NamedTuple):
    name: str
    program: str
    limit: str
    """As fastchess writes it: `tc=4+0.04` or `nodes=20000`."""
    options: Mapping[str, object]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--book", type=Path, default=OPENINGS, help="opening positions, as EPD (our own)")
    parser.add_argument("--concurrency", type=int, default=os.cpu_count() or 1, help="games at a time (all cores)")


def check(parser: argparse.ArgumentParser, args: argparse.Namespace, *programs: str | Path) -> None:
    for program in ["fastchess", *programs]:
        if not shutil.which(program):
            parser.error(f"'{program}' is not a program on PATH")
    if not args.book.is_file():
        parser.error(f"the book '{args.book}' is not a file")
    if args.concurrency < 1:
        parser.error("--concurrency must be at least 1")


def run(
    players: Sequence[Player], pairs: int, args: argparse.Namespace, flags: Sequence[str], *, is_quiet: bool
) -> subprocess.CompletedProcess[str]:
    """Plays each opening with both colours."""
    command = ["fastchess"]
    for name, program, limit, options in players:
        command += ["-engine", f"cmd={program}", f"name={name}", limit]
        command += [f"option.{key}={value}" for key, value in {"Hash": 16, **options}.items()]
    command += ["-openings", f"file={args.book}", "format=epd", "order=random", "-repeat", "-rounds", str(pairs)]
    command += ["-concurrency", str(args.concurrency), *flags]
    with tempfile.TemporaryDirectory() as scratch:
        command += ["-config", f"outname={scratch}/state.json"]
        return subprocess.run(command, capture_output=is_quiet, text=True, check=False)


def tally(
    players: Sequence[Player], pairs: int, args: argparse.Namespace, flags: Sequence[str]
) -> tuple[int, int, int]:
    """The first player's wins, draws and losses."""
    output = run(players, pairs, args, flags, is_quiet=True).stdout
    tallies = re.findall(r"Wins: (\d+), Losses: (\d+), Draws: (\d+)", output)
    if not tallies:
        sys.exit(f"error: fastchess gave no result: {output.strip()[-300:]}")
    wins, losses, draws = map(int, tallies[-1])
    return wins, draws, losses
