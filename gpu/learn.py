#!/usr/bin/env python3
"""Self-play and training in turns, on an NVIDIA GPU. See docs/gpu.md."""

import argparse
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import games
from arena import Arena, player
from device import Device, PlayingNetwork, Recipe
from model import Model
from network import Network, Refusal

# The players have an average of the recent weights, which scatters less than the last ones. A round moves it by this share.
AVERAGING = 0.03
# For this last part of a rate that falls to zero the output weights are fixed, and the others make up for their rounding.
SETTLING_SHARE = 0.03
# A search's scores are a little larger than the evaluations. Learned whole, they would outgrow the search's margins.
DISCOUNT = 0.985
# Training draws from as many of the newest samples as this share of the network's experience.
WINDOW_SHARE = 1 / 8
# All games begin together, so it waits until each has given so many samples.
OPENING_SAMPLES = 40
SCALE_SAMPLES = 4096
ROUND_STEPS = 250
REPORT_SECONDS = 20
RANGES = {
    "seconds": (1, 10**7),
    "depth": (1, 8),
    "look-ahead": (0, 0.99),
    "passes": (0.1, 100),
    "rate": (0, 0.01),
    "final-rate": (0, 0.01),
    "seed": (0, 65_535),
}


class Sizes(NamedTuple):
    batch: int
    batches_a_draw: int
    games: int
    ring: int


FULL, SMALL = Sizes(1 << 15, 16, 1 << 18, 1 << 28), Sizes(256, 2, 16, 1 << 12)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument(
        "--from", dest="start", type=Path, required=True, metavar="NET", help="the network to go on from"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="NET", help="the new network")
    parser.add_argument(
        "--games", type=Path, nargs="+", required=True, metavar="FILE", help="files of `scacchia selfplay`"
    )
    parser.add_argument("--seconds", type=float, required=True, help="how long to learn")
    parser.add_argument("--width", type=int, help="grow the network to so many neurons")
    parser.add_argument("--depth", type=int, default=3, help="of each move's search")
    parser.add_argument("--look-ahead", type=float, default=0.97, help="the share of later positions in a target")
    parser.add_argument("--passes", type=float, default=7, help="how often a sample is drawn, on average")
    parser.add_argument("--rate", type=float, default=0.0008, help="the learning rate at the start")
    parser.add_argument("--final-rate", type=float, default=0, help="the learning rate at the end")
    parser.add_argument("--seed", type=int, default=1, help="give each part of a long run its own")
    parser.add_argument("--cpu", action="store_true", help="run the same code on one core and in small, to test it")
    options = parser.parse_args()
    for name, (least, most) in RANGES.items():
        if not least <= getattr(options, name.replace("-", "_")) <= most:
            parser.error(f"--{name} must be from {least} to {most}")
    return options


def scale_of(network: PlayingNetwork, first: PlayingNetwork, positions: NDArray[Any]) -> float:
    """The slope of its expected points on those of the first network."""
    new, old = (np.tanh(each.scores(positions) / 800) for each in (network, first))
    return float((new @ old + 1) / (old @ old + 1))


def learn(options: argparse.Namespace) -> None:
    if options.out.exists():
        raise Refusal(f"{options.out}: it exists already")
    start = Network.load(options.start)
    start = start.widened(options.width or start.width, options.seed)
    device = Device(start, is_gpu=not options.cpu)
    material = games.read(options.games, device.library, options.seed)
    sizes = SMALL if options.cpu else FULL
    model, arena = (
        Model(device, start, sizes.batch, sizes.batches_a_draw),
        Arena(device, material, sizes.games, sizes.ring),
    )
    known = device.upload(material.known)
    first, average = PlayingNetwork(device, start), PlayingNetwork(device, start)
    start.save(options.out)

    began, reported, positions, scale = time.monotonic(), 0.0, 0, 1.0
    while (elapsed := time.monotonic() - began) < options.seconds:
        recipe = Recipe(options.look_ahead, DISCOUNT / scale, exploration=0.06, broken_off_share=0.85, ending_share=0.1)
        samples, positions, evaluations = arena.play(player(average, options.depth), recipe, ROUND_STEPS, options.seed)
        if samples < sizes.games * OPENING_SAMPLES:
            continue
        window = min(int(WINDOW_SHARE * (start.experience + positions)), sizes.ring)
        left = 1 - elapsed / options.seconds
        # A few games at the full rate would outweigh all that the network knows.
        rate = (options.final_rate + left * (options.rate - options.final_rate)) * min(samples / window, 1)
        while model.steps * sizes.batch < options.passes * (samples - sizes.games * OPENING_SAMPLES):
            for batch in model.draw(arena.ring, samples, min(samples, window), known, options.seed):
                model.find_gradients(batch, options.look_ahead)
                model.descend(rate, moves_outputs=left > SETTLING_SHARE or options.final_rate > 0)
        model.average(AVERAGING)
        average.set(model.rounded(is_averaged=True))
        scale += AVERAGING * (scale_of(average, first, arena.newest_samples(SCALE_SAMPLES)) - scale)
        if elapsed > reported + REPORT_SECONDS:
            reported = elapsed
            model.network(positions, is_averaged=True).save(options.out)
            played = f"{positions / 1e6:.0f} M positions of {evaluations / positions:.0f} evaluations"
            print(
                f"{elapsed:.0f} s: {played}, loss {float(model.squared_errors.mean()):.6f}, scale {scale:.3f}",
                flush=True,
            )
    last = model.network(positions, is_averaged=options.final_rate > 0)
    last.save(options.out)
    final = PlayingNetwork(device, last)
    result = arena.match(player(final, 3), player(first, 3))
    print(f"{positions:,} positions, {model.steps:,} steps. Against the first network: {result}")


if __name__ == "__main__":
    try:
        learn(parse_arguments())
    except (Refusal, OSError) as error:
        sys.exit(f"error: {error}")
