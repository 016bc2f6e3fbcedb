"""The GPU's code, compiled for the processor, against the engine and python-chess."""

import ctypes
import dataclasses
import os
import random
import struct
import subprocess
import sys
from pathlib import Path

import chess
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "gpu"))

import games
from arena import Arena, player
from device import Device, PlayingNetwork, Recipe
from model import Model
from network import Network

ENGINE = os.environ["SCACCHIA"]
SHIPPED = ROOT / "src/nnue/default.nnue"
# Under this win model the engine prints the network's own scores.
RAW = struct.pack("<6f", *[100] * 6)
NONE_KNOWN = np.zeros(0, np.uint8)


@pytest.fixture(scope="module")
def network():
    return dataclasses.replace(Network.load(SHIPPED).widened(1024, seed=1), win_model=RAW)


@pytest.fixture(scope="module")
def device(network):
    return Device(network, is_gpu=False)


@pytest.fixture(scope="module")
def games_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "seeds.games"
    subprocess.run([ENGINE, "selfplay", "--out", path, "--seed", "1", "--games", "300"], check=True)
    return path


@pytest.fixture(scope="module")
def arena(device, network, games_file):
    arena, playing = (
        Arena(device, games.read([games_file], device.library, 1), 32, 1024),
        PlayingNetwork(device, network),
    )
    samples, *_ = arena.play(player(playing, 2), Recipe(0.3, 1, 0.06, 1, 0), 6000, seed=1)
    assert samples > 1024
    return arena


def random_boards():
    chance = random.Random(1)
    for game in range(30):
        board = chess.Board.from_chess960_pos(chance.randrange(960) if game % 2 else 518)
        while board.ply() < 70 and not board.is_game_over():
            yield board.copy(stack=False)
            board.push(chance.choice(list(board.legal_moves)))


def positions_of(fens):
    return np.frombuffer(b"".join(map(games.position_of, fens)), games.POSITION)


def test_the_moves_are_the_legal_ones(device):
    pinned_en_passant = chess.Board("8/8/8/K2pP2r/8/8/8/7k w - d6", chess960=True)
    shielding_rook = chess.Board("4k3/8/8/8/8/8/8/rRK5 w B -", chess960=True)
    for board in [*random_boards(), pinned_en_passant, shielding_rook]:
        moves, flip = (ctypes.c_uint16 * 256)(), 0 if board.turn else 56
        count = device.library.list_moves(games.position_of(board.fen(en_passant="fen")), moves)
        legal = [
            (move.from_square, move.to_square) for move in board.legal_moves if move.promotion in (None, chess.QUEEN)
        ]
        assert sorted((bits & 63 ^ flip, bits >> 6 & 63 ^ flip) for bits in moves[:count]) == sorted(legal), board.fen()


def test_a_saved_network_scores_as_it_does_in_the_engine(device, network, tmp_path):
    network.save(tmp_path / "saved.nnue")
    fens = [board.fen() for board in random_boards() if not board.is_check()]
    about_to_queen = chess.Board("1nbkr3/4n1pP/r1p2p2/1B1pp3/RP1PNP1P/3QP3/6K1/2q3bR b - -")
    fens += [about_to_queen.fen(), about_to_queen.mirror().fen()]
    commands = f"setoption name UCI_Chess960 value true\nsetoption name EvalFile value {tmp_path / 'saved.nnue'}\n"
    commands += "".join(f"position fen {fen}\neval\n" for fen in fens)
    output = subprocess.run([ENGINE], input=commands, text=True, capture_output=True, check=True).stdout
    for_white = [round(100 * float(line.split()[1])) for line in output.splitlines() if line.startswith("Evaluation")]
    scores = PlayingNetwork(device, network).scores(positions_of(fens))
    assert [score if " w " in fen else -score for fen, score in zip(fens, scores)] == for_white


def test_the_policy_alone_finds_the_engine_s_quiet_moves_often(device, network, games_file):
    ratings = PlayingNetwork(device, network)
    hits = []
    for body in games.games_in(games_file):
        if body[1] or len(body) < 3 + 2 * body[2] + 4:
            continue
        line = ctypes.create_string_buffer(games.position_of(games.START), (body[2] + 1) * games.LAYOUT.size)
        assert device.library.replay(line, False, body[3:], body[2])
        played = struct.unpack_from("<H", body, 3 + 2 * body[2])[0] ^ (56 * 65 if body[2] % 2 else 0)
        if played >> 12 < 4:
            hits.append(
                device.library.likeliest_quiet(ctypes.c_void_p(ratings.address), line.raw[-games.LAYOUT.size :])
                == played
            )
    assert len(hits) > 100 and np.mean(hits) > 0.33


def test_targets_belong_to_the_mover_and_follow_the_network(device, network, arena):
    samples = arena.ring.view(games.POSITION)
    points = 1 / (1 + np.exp(-PlayingNetwork(device, network).scores(samples) / 400))
    assert np.corrcoef(points, samples["targets"][:, 0])[0, 1] > 0.85


def test_a_deeper_search_wins(device, network, arena):
    playing = PlayingNetwork(device, network)
    assert float(arena.match(player(playing, 3), player(playing, 1)).split()[0]) > 100


@pytest.mark.parametrize("name", ["output_biases", "outputs", "biases", "shared", "special", "features"])
def test_the_gradients_are_those_of_finite_differences(device, network, arena, name):
    # With targets of zero, a squared error gives the output back.
    samples = arena.ring.view(games.POSITION)[:256].copy()
    samples["targets"] = 0
    model = Model(device, network, 256, 2)
    weights, (_, batch) = model.weights[name], model.draw(device.upload(samples), 256, 256, NONE_KNOWN, seed=1)

    def outputs():
        model.playing.set(model.rounded())
        model.find_gradients(batch, 0.5)
        points = np.sqrt(model.squared_errors.astype(float))
        return np.log(points / (1 - points))

    outputs()
    slopes, gradients = model.slopes.sum(axis=1), weights.gradients.copy()
    is_moved = np.random.default_rng(1).random(gradients.shape) < (1 if name == "output_biases" else 0.1)
    step = np.sign(gradients) * is_moved / (64 if "output" in name else 255)
    weights.values += step
    higher = outputs()
    weights.values -= 2 * step
    assert slopes @ (higher - outputs()) / 2 == pytest.approx((gradients * step).sum(), rel=0.03)


def test_far_targets_count_by_their_pieces_alone(device, network, arena):
    samples = arena.ring.view(games.POSITION)[:256].copy()
    samples["targets"] = 0
    model = Model(device, network, 256, 1)
    (batch,) = model.draw(device.upload(samples), 256, 256, NONE_KNOWN, seed=1)
    are_whole = []
    for look_ahead in (0.5, 0.97):
        model.find_gradients(batch, look_ahead)
        points = np.sqrt(model.squared_errors.astype(float))
        pieces = (12 * model.slopes.sum(axis=1) / (points**2 * (1 - points)) - 16)[abs(points - 0.5) < 0.4]
        are_whole.append(np.allclose(pieces, pieces.round().clip(2, 32), atol=0.01))
    assert are_whole == [False, True]


def test_steps_lower_the_loss(device, network, arena):
    model, losses = Model(device, network, 256, 1), []
    for _ in range(40):
        model.find_gradients(*model.draw(arena.ring, 256, 256, NONE_KNOWN, seed=1), 0.5)
        model.descend(0.005, moves_outputs=True)
        losses.append(model.squared_errors.mean())
    assert sum(losses[-5:]) < 0.7 * sum(losses[:5])


def test_only_the_newest_samples_are_drawn_when_the_ring_has_wrapped(device, network, arena):
    ring, model = arena.ring.view(games.POSITION)[:100].copy(), Model(device, network, 256, 1)
    ring[:] = ring[abs(PlayingNetwork(device, network).scores(ring)).argmin()]
    ring["targets"][10:80] = 0
    ring["targets"][:10] = ring["targets"][80:] = 65535 // 2
    for window, has_old in [(30, False), (31, True)]:
        model.find_gradients(*model.draw(device.upload(ring), 210, window, NONE_KNOWN, seed=1), 0.5)
        assert (model.squared_errors.max() > 0.1) == has_old


def test_games_of_version_1_give_their_openings(device):
    path = ROOT / "tests/fixtures/run-v1/0001.games"
    assert len(games.read([path], device.library, 1).openings) == len(list(games.games_in(path))) > 0


def learn(start, out, games_file):
    arguments = ["--cpu", "--from", start, "--out", out, "--games", games_file, "--seconds", "1", "--width", "1024"]
    return subprocess.run(
        [sys.executable, ROOT / "gpu/learn.py", *arguments], check=False, text=True, capture_output=True
    )


def test_the_command_makes_a_network_and_never_replaces_one(games_file, tmp_path):
    out = tmp_path / "new.nnue"
    assert learn(SHIPPED, out, games_file).returncode == 0
    assert Network.load(out).experience > Network.load(SHIPPED).experience
    assert learn(SHIPPED, out, games_file).stderr == f"error: {out}: it exists already\n"


def test_a_bad_file_gets_one_message(games_file, tmp_path):
    cut, damaged = tmp_path / "cut.nnue", tmp_path / "damaged.games"
    cut.write_bytes(SHIPPED.read_bytes()[:-9])
    damaged.write_bytes(games_file.read_bytes().replace(games_file.read_bytes()[40:44], b"oops", 1))
    for start, seeds, cause in [
        (cut, games_file, "the network is damaged"),
        (games_file, games_file, "no network"),
        (ROOT / "src/nnue/xiangqi.nnue", games_file, "takes a network for chess"),
        (SHIPPED, SHIPPED, "no file of chess games"),
        (SHIPPED, damaged, "a game is damaged"),
    ]:
        message = learn(start, tmp_path / "new.nnue", seeds).stderr
        assert cause in message and message.count("\n") == 1
    assert not (tmp_path / "new.nnue").exists()
