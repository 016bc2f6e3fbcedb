"""A network in floating point, and the steps that train it."""

import dataclasses
import math

import numpy as np

from device import Adam, Array, Backpropagation, Device, Drawing, PlayingNetwork
from games import POSITION
from network import INPUT_UNIT, INPUTS, OUTPUT_BUCKETS, OUTPUT_UNIT, SCORE_UNIT, UNCERTAINTY_UNIT, Network

# Just inside what the engine's output weights can hold, and what a byte holds of a feature's.
WEIGHT_LIMIT, FEATURE_LIMIT = 1.98, 127 / INPUT_UNIT
WEIGHT_DECAY = 0.02
WARM_UP_STEPS = 200
# The share of each batch that is endings with the tablebases' results.
KNOWN_SHARE = 0.008
NEAR_LOOK_AHEAD, FARTHEST_WEIGHED = 0.3, 0.9
# Rows of this input are a side's own king, which every position has once.
OWN_KING = slice(10 * 64, 11 * 64)


def noise(look_ahead: float) -> float:
    """How widely the targets scatter, as `Blend::noise` has it, with zero for none."""
    return 1 + 0.4 * (look_ahead - 0.75) if look_ahead <= FARTHEST_WEIGHED else 0


@dataclasses.dataclass
class Batch:
    samples: Array
    # How many sides of its samples have each king bucket.
    bucket_sizes: list[int]


class Weights:
    def __init__(self, device: Device, values: Array, speed: float = 1, limit: float = WEIGHT_LIMIT) -> None:
        self.values = device.xp.ascontiguousarray(values, np.float32)
        self.average = self.values.copy()
        self.gradients, self.momenta, self.variances = (device.xp.zeros_like(self.values) for _ in range(3))
        self.speed = speed
        self.step = Adam(*map(device.address, [self.values, self.gradients, self.momenta, self.variances]), limit=limit)


class Model:
    """Its forward pass runs the very integers that the engine will get. King buckets are differences from shared weights."""

    def __init__(self, device: Device, network: Network, batch_size: int, batches_a_draw: int) -> None:
        xp, width = device.xp, network.width
        stored = {name: xp.asarray(values, np.float32) for name, values in network.weights.items()}
        inputs = stored["inputs"] / INPUT_UNIT
        shared = inputs.mean(axis=0)
        self.weights = {
            "output_biases": Weights(device, stored["output_biases"] / SCORE_UNIT, speed=5, limit=math.inf),
            "outputs": Weights(device, stored["outputs"] / OUTPUT_UNIT),
            "biases": Weights(device, stored["biases"] / INPUT_UNIT),
            "shared": Weights(device, shared),
            "special": Weights(device, inputs - shared, speed=0.5),
            "features": Weights(device, stored["features"] / INPUT_UNIT, limit=FEATURE_LIMIT),
            "uncertainty": Weights(device, stored["uncertainty"] / UNCERTAINTY_UNIT, speed=0.3),
        }
        self.device, self.start, self.batch_size, self.steps = device, network, batch_size, 0
        self.playing = PlayingNetwork(device, network)
        self.batches = xp.zeros((batches_a_draw, batch_size * device.library.sample_size()), np.uint8)
        self.bucket_sizes = xp.zeros((batches_a_draw, len(network.king_buckets)), np.int32)
        self.active_inputs = xp.zeros((network.bucket_count, 2 * batch_size, INPUTS), device.real)
        self.sum_gradients = xp.zeros((network.bucket_count, 2 * batch_size, width), device.real)
        self.squares = xp.zeros((batch_size, 2 * width), device.real)
        self.slopes = xp.zeros((batch_size, OUTPUT_BUCKETS), device.real)
        self.squared_errors = xp.zeros(batch_size, np.float32)

    def rounded(self, is_averaged: bool = False) -> dict[str, Array]:
        values = {name: each.average if is_averaged else each.values for name, each in self.weights.items()}
        scaled = {
            "output_biases": values["output_biases"] * SCORE_UNIT,
            "outputs": values["outputs"] * OUTPUT_UNIT,
            "biases": values["biases"] * INPUT_UNIT,
            "inputs": (values["shared"] + values["special"]) * INPUT_UNIT,
            "features": values["features"] * INPUT_UNIT,
            "uncertainty": values["uncertainty"] * UNCERTAINTY_UNIT,
        }
        return {name: self.device.xp.rint(each) for name, each in scaled.items()}

    def network(self, positions: int, is_averaged: bool) -> Network:
        weights = {
            name: self.device.download(values).astype(np.int32) for name, values in self.rounded(is_averaged).items()
        }
        return dataclasses.replace(self.start, weights=weights, experience=self.start.experience + positions)

    def average(self, share: float) -> None:
        for each in self.weights.values():
            each.average += share * (each.values - each.average)

    def draw(self, ring: Array, samples: int, window: int, known: Array, seed: int) -> list[Batch]:
        """From the newest `window` of the samples that have gone into the ring. They last until the next draw."""
        device = self.device
        self.bucket_sizes.fill(0)
        arrays = map(device.address, [ring, known, self.batches, self.bucket_sizes])
        sizes = [len(ring) // POSITION.itemsize, len(known) // POSITION.itemsize, len(self.batches), self.batch_size]
        job = Drawing(self.playing.address, *arrays, (seed << 24) + self.steps, samples, window, *sizes, KNOWN_SHARE)
        device.run(job, len(self.batches) * self.batch_size)
        return list(map(Batch, self.batches, device.download(self.bucket_sizes).tolist()))

    def find_gradients(self, batch: Batch, look_ahead: float) -> None:
        device, weights = self.device, self.weights
        arrays = [batch.samples, self.active_inputs, self.sum_gradients, self.squares, self.slopes]
        arrays += [weights[name].gradients for name in ["features", "uncertainty", "output_biases"]]
        arrays.append(self.squared_errors)
        noises = noise(look_ahead), noise(NEAR_LOOK_AHEAD)
        device.run(Backpropagation(self.playing.address, *map(device.address, arrays), *noises), self.batch_size)
        special, shared, outputs = (weights[name].gradients for name in ["special", "shared", "outputs"])
        for bucket, size in enumerate(batch.bucket_sizes[: len(special)]):
            special[bucket] = self.active_inputs[bucket, :size].T.dot(self.sum_gradients[bucket, :size])
            shared += special[bucket]
        shared[OWN_KING].sum(axis=0, out=weights["biases"].gradients)
        outputs[...] = self.slopes.T.dot(self.squares).reshape(outputs.shape)

    def descend(self, rate: float, moves_outputs: bool) -> None:
        self.steps += 1
        rate *= min(self.steps / WARM_UP_STEPS, 1)
        warmth = math.sqrt(1 - 0.999**self.steps) / (1 - 0.9**self.steps)
        for name, each in self.weights.items():
            if moves_outputs or name != "outputs":
                each.step.rate, each.step.shrinkage = rate * warmth * each.speed, 1 - rate * WEIGHT_DECAY
                self.device.run(each.step, each.values.size)
        self.playing.set(self.rounded())
