"""Compiles `kernels.cu` and wraps its entry points.

A position is four int64 values: the 128 bits of the mover's checkers, then the opponent's.
"""

import ctypes
import random
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import torch
from torch import Tensor

IS_CUDA = torch.cuda.is_available()
DEVICE = torch.device("cuda" if IS_CUDA else "cpu")
REAL = torch.float16 if IS_CUDA else torch.float32

CHECKER_ROWS, CHECKER_COLUMNS = 330, 336
FEATURE_COUNT, FEATURE_COLUMNS = 34, 48
INPUT_COLUMNS = CHECKER_COLUMNS + FEATURE_COLUMNS
PRUNING_WIDTH = 256
SHORTLIST_LENGTH = 6
EMPTY_SCORE = -1e9
# The columns of the flags that `encode_positions` returns.
POSSIBLE_OUTCOMES, LOST_POINTS, IS_RACE = slice(0, 5), 5, 6


@cache
def load_library() -> ctypes.CDLL:
    if IS_CUDA:
        compiler = ["nvcc", "-arch=native", "--extended-lambda", "-Xcompiler=-fPIC"]
    else:
        compiler = ["c++", "-x", "c++", "-fPIC"]
    source = Path(__file__).with_name("kernels.cu")
    with tempfile.TemporaryDirectory() as directory:
        library = f"{directory}/kernels.so"
        flags = ["-std=c++17", "-O3", "-shared", "-o", library]
        subprocess.run([*compiler, *flags, source], check=True)
        return ctypes.CDLL(library)


def call_kernel(name: str, *arguments: int | Tensor) -> None:
    values = [
        ctypes.c_int64(value)
        if isinstance(value, int)
        else ctypes.c_void_p(value.data_ptr())
        for value in arguments
    ]
    if error := getattr(load_library(), name)(*values):
        raise RuntimeError(f"kernel {name} failed with CUDA error {error}")


def sample_starts(count: int) -> Tensor:
    positions = torch.empty(count, 4, dtype=torch.int64, device=DEVICE)
    call_kernel("sample_starts", count, random.getrandbits(62), positions)
    return positions


def encode_positions(positions: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the network inputs and the flags of each position."""
    count = len(positions)
    inputs = torch.empty(count, INPUT_COLUMNS, dtype=REAL, device=DEVICE)
    flags = torch.empty(count, 7, device=DEVICE)
    call_kernel("encode_positions", count, positions.contiguous(), inputs, flags)
    return inputs, flags


def list_plays(
    positions: Tensor, dice: Tensor, noise: Tensor, pruning_layers: list[Tensor]
) -> tuple[Tensor, Tensor]:
    """Returns the shortlisted resulting positions of each roll, and their scores.

    `dice` has the higher die first. Each score gains a uniform random number from 0 to
    `noise`. Unused slots have `EMPTY_SCORE` and an undefined position.
    """
    count = len(positions)
    results = positions.new_empty(count, SHORTLIST_LENGTH, 4)
    scores = torch.empty(count, SHORTLIST_LENGTH, device=DEVICE)
    hidden, output = pruning_layers
    tensors = [positions, dice, noise, hidden, output[:PRUNING_WIDTH, 0]]
    inputs = [tensor.contiguous() for tensor in tensors]
    call_kernel("list_plays", count, random.getrandbits(62), *inputs, results, scores)
    return results, scores
