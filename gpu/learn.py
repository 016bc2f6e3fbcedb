#!/usr/bin/env python3
"""Self-play and training in turns, on an NVIDIA GPU. See docs/gpu.md."""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

import games
from arena import Arena, player
from device import Device, PlayingNetwork, Recipe
from model import Model
from network import Network, Refusal

# The players have an average of the recent weights, which scatters less than the last ones. A round moves it by this share.
AVERAGING = 0.03
# For this last part of a rate that falls to zero the output weights are fixed, and the others make up for their rounding.
SETTLING_SHARE = 0.03
ROUND_STEPS = 250
REPORT_SECONDS = 20
RANGES = {
    "seconds": (1, 10**7),
    "depth": (1, 8),
    "look-ahead": (0, 0.9),
    "discount": (0.5, 1),
    "passes": (0.1, 100),
    "rate": (0, 0.01),
    "final-rate": (0, 0.01),
    "seed": (0, 65_535),
}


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
    parser.add_argument(
        "--look-ahead", type=float, default=0.55, help="how much of a target comes from later positions"
    )
    parser.add_argument("--discount", type=float, default=0.98, help="the share of a score that counts in a target")
    parser.add_argument("--passes", type=float, default=3.5, help="how often a sample is drawn, on average")
    parser.add_argument("--rate", type=float, default=0.0006, help="the learning rate at the start")
    parser.add_argument("--final-rate", type=float, default=0, help="the learning rate at the end")
    parser.add_argument("--seed", type=int, default=1, help="give each part of a long run its own")
    parser.add_argument("--cpu", action="store_true", help="run the same code on one core and in small, to test it")
    options = parser.parse_args()
    for name, (least, most) in RANGES.items():
        if not least <= getattr(options, name.replace("-", "_")) <= most:
            parser.error(f"--{name} must be from {least} to {most}")
    return options


def learn(options: argparse.Namespace) -> None:
    if options.out.exists():
        raise Refusal(f"{options.out}: it exists already")
    start = Network.load(options.start)
    start = start.widened(options.width or start.width, options.seed)
    device = Device(start, is_gpu=not options.cpu)
    material = games.read(options.games, device.library, options.seed)
    batch_size, game_count, ring_size = (256, 16, 1 << 12) if options.cpu else (1 << 15, 1 << 18, 1 << 26)
    model, arena = Model(device, start, batch_size), Arena(device, material, game_count, ring_size)
    known = device.upload(material.known)
    first, average = PlayingNetwork(device, start), PlayingNetwork(device, start)
    recipe = Recipe(options.look_ahead, options.discount, exploration=0.06, brief_share=0.8, ending_share=0.1)
    start.save(options.out)

    began, reported, positions = time.monotonic(), 0.0, 0
    while (elapsed := time.monotonic() - began) < options.seconds:
        samples, positions, evaluations = arena.play(player(average, options.depth), recipe, ROUND_STEPS, options.seed)
        left = 1 - elapsed / options.seconds
        rate = options.final_rate + left * (options.rate - options.final_rate)
        # The first samples are all from the openings of a few games.
        while model.steps * batch_size < options.passes * (samples - ring_size // 16):
            model.find_gradients(arena.ring, min(samples, ring_size), known, options.look_ahead, options.seed)
            model.descend(rate, moves_outputs=left > SETTLING_SHARE or options.final_rate > 0)
        model.average(AVERAGING)
        average.set(model.rounded(is_averaged=True))
        if elapsed > reported + REPORT_SECONDS:
            reported = elapsed
            model.network(positions, is_averaged=True).save(options.out)
            loss = float(model.squared_errors.mean())
            recent = arena.first_samples(min(samples, 1 << 14))
            scale = np.median(abs(average.scores(recent))) / np.median(abs(first.scores(recent)))
            played = f"{positions / 1e6:.0f} M positions of {evaluations / positions:.0f} evaluations"
            print(f"{elapsed:.0f} s: {played}, loss {loss:.6f}, scale {scale:.2f}", flush=True)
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
