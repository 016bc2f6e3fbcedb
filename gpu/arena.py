"""Hundreds of thousands of games at once."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from device import Device, Match, Player, PlayingNetwork, Pool, Recipe, SelfPlay
from games import POSITION, Material

MATCH_PLIES, MATCH_GAMES = 60, 1 << 15
# The kinds of `Search::Need` that have a queue.
NEEDS = 3


def player(network: PlayingNetwork, depth: int) -> Player:
    """`kernels/search.h` explains the numbers."""
    return Player(
        network.address,
        depth,
        reach=5,
        reach_per_ply=15,
        pv_reach=25,
        reduction_step=14,
        reverse_futility=25,
        futility=70,
    )


class Arena:
    def __init__(self, device: Device, material: Material, count: int, ring_size: int) -> None:
        xp, library = device.xp, device.library
        self.device, self.material, self.count, self.ring_size = device, material, count, ring_size
        self.games = xp.zeros(count * library.game_size(), np.uint8)
        self.stacks = xp.zeros(count * library.stack_size(), np.uint8)
        self.queues, self.lengths = xp.zeros(NEEDS * count, np.int32), xp.zeros(library.queue_count(), np.int32)
        self.openings, self.endings = device.upload(material.openings), device.upload(material.endings)
        self.ring = xp.zeros(ring_size * POSITION.itemsize, np.uint8)
        self.tally = xp.zeros(3, np.uint64)

    def pool(self, first: Player, second: Player, count: int) -> Pool:
        arrays = [self.games, self.stacks, self.queues, self.lengths, self.tally]
        return Pool(first, second, *map(self.device.address, arrays), count)

    def play(self, player: Player, recipe: Recipe, steps: int, seed: int) -> list[int]:
        """Goes on with self-play. Returns the samples, positions and evaluations so far."""
        arrays = map(self.device.address, [self.openings, self.endings, self.ring])
        counts = [len(self.material.openings), len(self.material.endings), self.ring_size]
        self.device.run(SelfPlay(self.pool(player, player, self.count), recipe, *arrays, seed, *counts), steps)
        return [int(count) for count in self.device.download(self.tally)]

    def newest_samples(self, count: int) -> NDArray[Any]:
        """Fewer, if the ring has just wrapped round."""
        end = ((int(self.tally[0]) - 1) % self.ring_size + 1) * POSITION.itemsize
        return self.device.download(self.ring[max(end - count * POSITION.itemsize, 0) : end]).view(POSITION)

    def match(self, first: Player, second: Player) -> str:
        """Each game is broken off, and its last two scores give the points. It ends the games of self-play."""
        device, count = self.device, min(self.count, MATCH_GAMES)
        openings = device.upload(np.resize(self.material.openings, count // 2))
        results = device.xp.zeros((count, 2), np.float32)
        match = Match(self.pool(first, second, count), device.address(openings), device.address(results), MATCH_PLIES)
        self.games.fill(0)
        device.run(match, 1)
        while self.lengths.any():
            device.run(match, 100)
        pairs = device.download(results).reshape(-1, 4).mean(axis=1)
        elo = 400 * math.log10(pairs.mean() / (1 - pairs.mean()))
        return f"{elo:+.1f} ±{1360 * pairs.std() / math.sqrt(len(pairs)):.1f} Elo"
