"""Fully connected ReLU networks, and the weights file."""

import struct
from dataclasses import dataclass

import torch
from kernels import (
    CHECKER_COLUMNS,
    CHECKER_ROWS,
    DEVICE,
    FEATURE_COUNT,
    INPUT_COLUMNS,
    IS_CUDA,
    REAL,
)
from torch import Tensor

OUTPUT_COLUMNS = 16
# A layer is a matrix: a row for each input, the bias row, and padding for alignment.
BIAS_ROWS = 8
INITIAL_LOGITS = [0.0, -2.0, -5.0, -2.0, -5.0]


def multiply_to_float(left: Tensor, right: Tensor) -> Tensor:
    return torch.mm(left, right, out_dtype=torch.float32) if IS_CUDA else left @ right


@dataclass
class Network:
    layers: list[Tensor]

    @staticmethod
    def create_random(widths: list[int], has_features: bool) -> "Network":
        layers = []
        column_count = INPUT_COLUMNS if has_features else CHECKER_COLUMNS
        sizes = zip([column_count, *widths], [*widths, OUTPUT_COLUMNS])
        for index, (input_count, width) in enumerate(sizes):
            layer = torch.zeros(input_count + BIAS_ROWS, width, device=DEVICE)
            if index < len(widths):
                layer[:input_count].normal_(0, (2 / input_count) ** 0.5)
            layers.append(layer)
        layers[-1][-BIAS_ROWS, :5] = torch.tensor(INITIAL_LOGITS)
        return Network(layers)

    def to_real(self) -> "Network":
        """Returns the network in the precision of the forward pass."""
        return Network([layer.to(REAL) for layer in self.layers])

    def run_forward(self, inputs: Tensor) -> list[Tensor]:
        """Returns the input of each layer, then the float32 outputs."""
        values = [inputs[:, : len(self.layers[0]) - BIAS_ROWS]]
        for index, layer in enumerate(self.layers):
            weights, biases = layer[:-BIAS_ROWS], layer[-BIAS_ROWS]
            if index + 1 < len(self.layers):
                values.append(torch._addmm_activation(biases, values[-1], weights))
            else:
                values.append(multiply_to_float(values[-1], weights) + biases)
        return values

    def to_bytes(self, output_count: int) -> bytes:
        """Serializes the network without padding, as `ai/weights.rs` reads it."""
        data = struct.pack("<I", len(self.layers))
        for index, layer in enumerate(self.layers):
            rows = list(range(len(layer) - BIAS_ROWS + 1))
            if index == 0:
                # The padding after the features, then after the checkers.
                del rows[CHECKER_COLUMNS + FEATURE_COUNT : -1]
                del rows[CHECKER_ROWS:CHECKER_COLUMNS]
            is_last = index + 1 == len(self.layers)
            weights = layer[rows, : output_count if is_last else None].float().cpu()
            scale = max(weights.abs().max().item(), 1e-9) / 32767
            data += struct.pack("<IIf", len(rows) - 1, weights.shape[1], scale)
            data += (weights / scale).round().numpy().astype("<i2").tobytes()
        return data


def serialize_engine(pruning: Network, contact: Network, race: Network) -> bytes:
    return b"PBG2" + pruning.to_bytes(1) + contact.to_bytes(9) + race.to_bytes(9)
