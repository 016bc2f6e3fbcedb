#!/usr/bin/env python3
"""Compares the tactics that `scacchia review` names with the themes of Lichess's puzzles. Needs python-chess.

    scripts/review_themes.py target/release/scacchia PUZZLES.csv

Each puzzle's first move is a player's mistake, and is reviewed as a game of one move.
"""

import argparse
import csv
import json
import subprocess
from pathlib import Path

import chess

THEMES = ["fork", "pin", "skewer", "discoveredAttack", "hangingPiece", "trappedPiece", "backRankMate"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine")
    parser.add_argument("puzzles", type=Path, help="with the columns FEN, Moves and Themes")
    args = parser.parse_args()
    with args.puzzles.open(encoding="utf-8-sig", newline="") as file:
        puzzles = list(csv.DictReader(file))
    games = ""
    for puzzle in puzzles:
        mistake = chess.Board(puzzle["FEN"]).variation_san([chess.Move.from_uci(puzzle["Moves"].split()[0])])
        games += f'[FEN "{puzzle["FEN"]}"]\n\n{mistake} *\n\n'
    command = [args.engine, "review", "-", "--json", "-"]
    reports = json.loads(subprocess.run(command, input=games.encode(), stdout=subprocess.PIPE, check=True).stdout)

    theirs = {(index, theme) for index, puzzle in enumerate(puzzles) for theme in puzzle["Themes"].split()}
    ours = {(index, theme) for index, game in enumerate(reports["games"]) for theme in game["moves"][0]["themes"]}
    for title, wanted in [*((theme, [theme]) for theme in THEMES), ("all seven", THEMES)]:
        both, their_count, our_count = (
            sum(pair[1] in wanted for pair in found) for found in (theirs & ours, theirs, ours)
        )
        recall, precision = both / max(their_count, 1), both / max(our_count, 1)
        print(
            f"{title}: we name {recall:.0%} of their {their_count}, and {precision:.0%} of our {our_count} are theirs"
        )


if __name__ == "__main__":
    main()
