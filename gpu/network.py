"""The file of a network, as far as this trainer needs it. `docs/learning.md` has the format."""

import dataclasses
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAGIC, VERSION = b"SCACNNUE", 7
INPUTS, OUTPUT_BUCKETS, FEATURE_ROWS, SEEING = 768, 8, 25_096, 64
MOVE_FEATURES, MAX_WIDTH = 15_360, 2048
INPUT_UNIT, OUTPUT_UNIT, UNCERTAINTY_UNIT = 255, 64, 64
SCORE_UNIT = INPUT_UNIT**2 * OUTPUT_UNIT
TACTICS, LONG_WEIGHT = 2, -128
HEADER = struct.Struct("<8sIH32sBQ12s")
CHESS = b"chess".ljust(12, b"\0")
# After the name, version 7 says that there is a policy and no hidden layer. Version 6 has no other kind.
PLAIN = b"\1\0\0"
WIN_MODEL_BYTES = 24


class Refusal(Exception):
    """Something that the user can mend. It is shown without a traceback."""


@dataclasses.dataclass
class Network:
    king_buckets: bytes
    experience: int
    win_model: bytes
    policy: bytes
    # The stored integers, in the order of the file.
    weights: dict[str, NDArray[Any]]

    @property
    def width(self) -> int:
        return len(self.weights["biases"])

    @property
    def bucket_count(self) -> int:
        return max(self.king_buckets) + 1

    def widened(self, width: int, seed: int) -> "Network":
        """New neurons have no output yet, so it evaluates as before."""
        added = width - self.width
        if not self.width <= width <= MAX_WIDTH:
            raise Refusal(f"the network has {self.width} neurons, and can only grow, up to {MAX_WIDTH}")
        inputs = np.random.default_rng(seed).integers(-20, 21, (INPUTS, added))
        new = {
            "outputs": np.zeros((OUTPUT_BUCKETS, 2, added)),
            "biases": np.full(added, 38),
            "inputs": np.broadcast_to(inputs, (self.bucket_count, INPUTS, added)),
        }
        joined = {name: np.concatenate([self.weights[name], new[name]], axis=-1).astype(np.int16) for name in new}
        return dataclasses.replace(self, weights=self.weights | joined)

    @staticmethod
    def load(path: Path) -> "Network":
        data = path.read_bytes()
        if not data.startswith(MAGIC):
            raise Refusal(f"{path}: this is no network of Scacchia's")
        if len(data) < HEADER.size or zlib.crc32(data[:-4]).to_bytes(4, "little") != data[-4:]:
            raise Refusal(f"{path}: the network is damaged")
        _, version, width, king_buckets, features, experience, game = HEADER.unpack_from(data)
        is_plain = version == 6 or (version == VERSION and data.startswith(PLAIN, HEADER.size))
        if not is_plain or (game, features) != (CHESS, TACTICS):
            raise Refusal(
                f"{path}: this takes a network for chess with tactical features, a policy and no hidden layers"
            )
        offset = HEADER.size + (len(PLAIN) if version == VERSION else 0) + WIN_MODEL_BYTES
        win_model = data[offset - WIN_MODEL_BYTES : offset]
        weights: dict[str, NDArray[Any]] = {"output_biases": np.frombuffer(data, "<i4", OUTPUT_BUCKETS, offset)}
        offset += 4 * OUTPUT_BUCKETS
        shapes = {
            "outputs": (OUTPUT_BUCKETS, 2, width),
            "biases": (width,),
            "inputs": (max(king_buckets) + 1, INPUTS, width),
            "features": (FEATURE_ROWS, SEEING),
            "uncertainty": (FEATURE_ROWS,),
        }
        for name, shape in shapes.items():
            values, offset = read_weights(data, offset, int(np.prod(shape)))
            weights[name] = values.reshape(shape)
        return Network(king_buckets, experience, win_model, data[offset:-4], weights)

    def save(self, path: Path) -> None:
        output_biases, *weights = self.weights.values()
        header = HEADER.pack(MAGIC, VERSION, self.width, self.king_buckets, TACTICS, self.experience, CHESS)
        parts = [
            header,
            PLAIN,
            self.win_model,
            output_biases.astype("<i4").tobytes(),
            *map(written, weights),
            self.policy,
        ]
        data = b"".join(parts)
        unfinished = path.with_name(path.name + ".part")
        unfinished.write_bytes(data + zlib.crc32(data).to_bytes(4, "little"))
        unfinished.replace(path)


def read_weights(data: bytes, offset: int, count: int) -> tuple[NDArray[np.int16], int]:
    """The weights, and the offset after them."""
    weights, done = np.empty(count, np.int16), 0
    while True:
        mark = data.find(LONG_WEIGHT % 256, offset, offset + count - done)
        short = count - done if mark < 0 else mark - offset
        weights[done : done + short] = np.frombuffer(data, np.int8, short, offset)
        if mark < 0:
            return weights, offset + short
        weights[done + short] = struct.unpack_from("<h", data, mark + 1)[0]
        done, offset = done + short + 1, mark + 3


def written(weights: NDArray[Any]) -> bytes:
    weights = weights.astype("<i2").ravel()
    is_long = np.abs(weights) > 127
    triples = np.column_stack([np.where(is_long, LONG_WEIGHT, weights).astype(np.int8), weights[:, None].view(np.int8)])
    return bytes(triples[np.column_stack([np.ones_like(is_long), is_long, is_long])])
