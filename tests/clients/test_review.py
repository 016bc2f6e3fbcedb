"""What python-chess and pgn-extract make of a review."""

import io
import re
import subprocess

import chess.pgn
import pytest

from harness import CHECKOUT, review

SHARED = CHECKOUT.parent / "shared" / "data" / "pgn"


def words(node):
    """Those of its comments, which python-chess holds as one string or as a list, by its version."""
    comments = " ".join(node.comments) if hasattr(node, "comments") else node.comment
    return set(re.sub(r"\[%eval .*?]", "", comments).split())


def complaints(pgn):
    command = ["pgn-extract", "-r", "-s", "--allownullmoves"]
    return subprocess.run(command, input=pgn.encode(), capture_output=True, check=True).stderr.count(b"\n")


def games_of(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


@pytest.mark.parametrize("name", sorted(path.name for path in SHARED.iterdir()))
def test_other_readers_take_the_annotated_games(name):
    original = (SHARED / name).read_bytes()
    annotated = review(original, "--nodes", "50", "--pgn", "-")
    source = original.decode("latin-1" if "latin1" in name else "utf-8-sig")
    for before, after in zip(games_of(source), games_of(annotated), strict=True):
        assert after.errors == [] and dict(before.headers).items() <= dict(after.headers).items()
        for old, new in zip(before.mainline(), after.mainline(), strict=True):
            assert (old.move, old.clock()) == (new.move, new.clock()) and old.nags <= new.nags
            assert words(old) <= words(new)
            assert new.eval() is not None or not new.move or new.board().is_checkmate()
    # One file leaves a mate without its result, and the user's tags are kept.
    assert complaints(annotated) == complaints(source) * (name == "lichess-study-variations.pgn")
