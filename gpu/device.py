"""The kernels, compiled for one shape, and the arrays that they work on: CuPy's on a GPU, or NumPy's in tests."""

import ctypes
import hashlib
import importlib
import shutil
import subprocess
from ctypes import c_float, c_int, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from network import MOVE_FEATURES, Network, Refusal

KERNELS = Path(__file__).with_name("kernels")
BUILDS = KERNELS.parent.parent / "target" / "gpu"
# Each lane of a warp takes whole vectors of eight neurons.
WIDTH_STEP = 256
PLAYING_LAYOUT = {
    "inputs": np.int16,
    "biases": np.int16,
    "features": np.uint8,
    "outputs": np.int8,
    "layers": np.int8,
    "move_features": np.int8,
    "uncertainty": np.int16,
    "output_biases": np.int32,
    "king_buckets": np.uint8,
}
FEATURE_OFFSET = 128

# An array of either library.
Array = Any


def fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Player(ctypes.Structure):
    _fields_ = fields(c_void_p, "network") + fields(
        c_int, "depth reach reach_per_ply pv_reach reduction_step reverse_futility futility"
    )


class Recipe(ctypes.Structure):
    _fields_ = fields(c_float, "look_ahead discount exploration broken_off_share ending_share")


class Pool(ctypes.Structure):
    _fields_ = (
        fields(Player, "first second")
        + fields(c_void_p, "games stacks queues lengths tally")
        + fields(c_int, "count offset")
    )


class SelfPlay(ctypes.Structure):
    kernel = "self_play"
    _fields_ = (
        fields(Pool, "pool")
        + fields(Recipe, "recipe")
        + fields(c_void_p, "openings endings ring")
        + fields(c_uint64, "seed")
        + fields(c_int, "opening_count ending_count ring_size")
    )


class Match(ctypes.Structure):
    kernel = "match"
    _fields_ = fields(Pool, "pool") + fields(c_void_p, "openings results") + fields(c_int, "plies")


class Drawing(ctypes.Structure):
    kernel = "draw"
    _fields_ = (
        fields(c_void_p, "network ring known batches bucket_sizes")
        + fields(c_uint64, "seed samples")
        + fields(c_int, "window ring_size known_count batch_count batch_size")
        + fields(c_float, "known_share")
    )


class Backpropagation(ctypes.Structure):
    kernel = "backpropagate"
    _fields_ = (
        fields(c_void_p, "network batch active_inputs sum_gradients squares slopes")
        + fields(c_void_p, "feature_gradients uncertainty_gradients output_bias_gradients squared_errors")
        + fields(c_float, "noise near_noise")
    )


class Adam(ctypes.Structure):
    kernel = "adam"
    _fields_ = fields(c_void_p, "values gradients momenta variances") + fields(c_float, "rate shrinkage limit")


class Scoring(ctypes.Structure):
    kernel = "score"
    _fields_ = fields(c_void_p, "network positions batch scores")


def build(command: list[str]) -> Path:
    """Compiles the kernels, unless the same command has compiled the same source."""
    sources = b"".join(path.read_bytes() for path in sorted(KERNELS.iterdir()))
    library = BUILDS / f"{hashlib.sha256(sources + ' '.join(command).encode()).hexdigest()[:16]}.so"
    if not library.exists():
        if not shutil.which(command[0]):
            raise Refusal(f"the compiler {command[0]} is not on the PATH")
        BUILDS.mkdir(parents=True, exist_ok=True)
        unfinished = library.with_suffix(".part")
        subprocess.run([*command, str(KERNELS / "library.cpp"), "-o", str(unfinished)], check=True)
        unfinished.replace(library)
    return library


def compiler(shape: Network, architecture: str | None) -> list[str]:
    """The command for a GPU of that architecture, or else for the processor."""
    common = ["-std=c++17", "-O3", "-shared", f"-DWIDTH={shape.width}", f"-DKING_BUCKETS={shape.bucket_count}"]
    if architecture is None:
        return ["c++", *common, "-fPIC", "-fno-strict-aliasing", "-Wall", "-Wextra", "-Werror", "-Wno-unknown-pragmas"]
    return [
        "nvcc",
        *common,
        "-x=cu",
        f"-arch=sm_{architecture}",
        "--use_fast_math",
        "--expt-relaxed-constexpr",
        "-Xcompiler=-fPIC",
    ]


class Device:
    def __init__(self, shape: Network, is_gpu: bool) -> None:
        if shape.width % WIDTH_STEP:
            raise Refusal(f"the width must be a multiple of {WIDTH_STEP}, and is {shape.width}: give --width")
        try:
            self.xp: Any = importlib.import_module("cupy" if is_gpu else "numpy")
        except ImportError as error:
            raise Refusal("this needs CuPy and an NVIDIA GPU; without them, use `scacchia learn`") from error
        self.is_gpu = is_gpu
        self.real = np.float16 if is_gpu else np.float32
        architecture = self.xp.cuda.Device().compute_capability if is_gpu else None
        self.library = ctypes.CDLL(str(build(compiler(shape, architecture))))

    def address(self, array: Array) -> int:
        return int(array.data.ptr if self.is_gpu else array.ctypes.data)

    def upload(self, array: NDArray[Any]) -> Array:
        """Its bytes, since CuPy has no records."""
        return self.xp.asarray(np.ascontiguousarray(array).view(np.uint8))

    def download(self, array: Array) -> NDArray[Any]:
        return np.asarray(array.get() if self.is_gpu else array)

    def run(self, job: SelfPlay | Match | Drawing | Backpropagation | Adam | Scoring, count: int) -> None:
        if code := getattr(self.library, job.kernel)(ctypes.byref(job), ctypes.sizeof(job), count):
            raise RuntimeError(f"the kernel {job.kernel} failed with code {code}")


class PlayingNetwork:
    """A network in the layout of the kernels."""

    def __init__(self, device: Device, network: Network) -> None:
        policy = np.frombuffer(network.policy, np.int8)
        fixed = {
            "move_features": policy[:MOVE_FEATURES],
            "layers": policy[MOVE_FEATURES:],
            "king_buckets": np.frombuffer(network.king_buckets, np.uint8),
        }
        parts = network.weights | fixed
        self.device = device
        self.memory = device.xp.zeros(device.library.network_size(), np.uint8)
        self.address = device.address(self.memory)
        self.parts: dict[str, Array] = {}
        offset = 0
        for name, kind in PLAYING_LAYOUT.items():
            end = offset + parts[name].size * np.dtype(kind).itemsize
            self.parts[name] = self.memory[offset:end].view(kind).reshape(parts[name].shape)
            offset = end
        assert offset == len(self.memory)
        self.set({name: device.xp.asarray(values) for name, values in parts.items()})

    def set(self, weights: dict[str, Array]) -> None:
        for name, values in weights.items():
            self.parts[name][...] = values + FEATURE_OFFSET if name == "features" else values

    def scores(self, positions: NDArray[Any]) -> NDArray[Any]:
        device, count = self.device, len(positions)
        batch, scores = (
            device.xp.zeros(count * device.library.sample_size(), np.uint8),
            device.xp.zeros(count, np.int32),
        )
        arrays = [device.upload(positions), batch, scores]
        device.run(Scoring(self.address, *map(device.address, arrays)), count)
        return device.download(scores)
