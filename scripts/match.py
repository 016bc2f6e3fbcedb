#!/usr/bin/env python3
"""Plays two engines with the fastchess on PATH: an SPRT, or with --games a match of fixed length.

An engine is a program, or else a git revision, which is built. UCI options follow it after commas:

    scripts/match.py HEAD HEAD~1
    scripts/match.py HEAD ethereal-chess,MoveOverhead=10 --games 200
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import fastchess

CHECKOUT = Path(__file__).resolve().parent.parent


def build(revision: str) -> str:
    """The binary of a revision. It is kept under target/, and built only once."""
    lookup = ["git", "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}"]
    commit = subprocess.run(lookup, cwd=CHECKOUT, capture_output=True, text=True, check=False).stdout.strip()
    if not commit:
        sys.exit(f"error: '{revision}' is neither a program nor a revision")
    folder = CHECKOUT / "target" / "revisions"
    binary = folder / (commit + (".exe" if os.name == "nt" else ""))
    if not binary.exists():
        with tempfile.TemporaryDirectory() as source:
            subprocess.run(["git", "clone", "--quiet", "--no-checkout", CHECKOUT, source], check=True)
            subprocess.run(["git", "checkout", "--quiet", commit], cwd=source, check=True)
            subprocess.run(["make", f"EXE={binary}", f"CARGO_TARGET_DIR={folder}"], cwd=source, check=True)
    return str(binary)


def player(description: str, role: str, limit: str) -> fastchess.Player:
    name, *options = description.split(",")
    values = dict(option.partition("=")[::2] for option in options)
    return fastchess.Player(f"{role}:{Path(name).name}", shutil.which(name) or build(name), limit, values)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("new", help="the engine whose Elo is reported")
    parser.add_argument("base", help="its opponent")
    parser.add_argument("--games", type=int, help="play this many games in place of an SPRT")
    parser.add_argument("--tc", default="4+0.04", help="the time control (default: %(default)s)")
    parser.add_argument("--bounds", type=float, nargs=2, default=[0, 10], metavar="ELO", help="of the SPRT (0 10)")
    parser.add_argument("--nodes", type=int, help="for each move, in place of a clock")
    parser.add_argument("--pgn", type=Path, help="append the games to this file")
    fastchess.add_arguments(parser)
    args = parser.parse_args()
    fastchess.check(parser, args)
    if args.games is not None and args.games < 2:
        parser.error("--games must be at least 2")

    limit = f"nodes={args.nodes}" if args.nodes else f"tc={args.tc}"
    flags = list(fastchess.ADJUDICATION)
    if args.games is None:
        flags += ["-sprt", f"elo0={args.bounds[0]}", f"elo1={args.bounds[1]}", "alpha=0.05", "beta=0.05"]
    if args.pgn:
        flags += ["-pgnout", f"file={args.pgn}", "nodes=true"]
    players = [player(args.new, "new", limit), player(args.base, "base", limit)]
    return fastchess.run(players, (args.games or 200_000) // 2, args, flags, is_quiet=False).returncode


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as failure:
        sys.exit(f"error: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)
