"""Gradient descent for one network, captured as a CUDA graph."""

from collections.abc import Callable, Sequence

import torch
from kernels import DEVICE, IS_CUDA, REAL
from network import BIAS_ROWS, Network, multiply_to_float
from torch import Tensor

# Keeps float16 gradients out of the subnormal range. The optimizer is scale-invariant.
LOSS_SCALE = 64.0
MOMENTUM_DECAY, VARIANCE_DECAY = 0.95, 0.99
WEIGHT_DECAY = 0.05
AVERAGE_DECAY = 0.99
WARMUP_STEPS = 300
BASIS_UPDATE_STEPS = 200
# The sparsity penalty applies to one row in this many.
SPARSITY_SUBSAMPLING = 8


class SoapState:
    """Adam in the eigenbasis of one layer's gradient covariances (the SOAP optimizer)."""

    def __init__(self, layer: Tensor) -> None:
        self.momentum = torch.zeros_like(layer)
        self.variance = torch.zeros_like(layer)
        self.bases = [torch.eye(size, device=DEVICE) for size in layer.shape]
        self.covariances = [torch.zeros_like(basis) for basis in self.bases]

    def compute_update(self, gradient: Tensor) -> Tensor:
        left, right = self.bases
        for covariance, matrix in zip(self.covariances, [gradient, gradient.T]):
            covariance.addmm_(matrix, matrix.T, beta=VARIANCE_DECAY)
        self.momentum.lerp_(gradient, 1 - MOMENTUM_DECAY)
        self.variance.lerp_((left.T @ gradient @ right).square(), 1 - VARIANCE_DECAY)
        update = (left.T @ self.momentum @ right) * (self.variance + 1e-8).rsqrt()
        return left @ update.clamp_(-2, 2) @ right.T

    def update_bases(self) -> None:
        """Runs one power iteration on each basis, ordered by estimated eigenvalue."""
        for axis, (basis, covariance) in enumerate(zip(self.bases, self.covariances)):
            normalized = covariance / (covariance.trace() + 1e-20)
            product = (normalized.double() @ basis.double()).float() + 1e-9 * basis
            order = (basis * product).sum(0).argsort(descending=True)
            self.variance.copy_(self.variance.index_select(axis, order))
            basis.copy_(torch.linalg.qr(product[:, order]).Q)


class Learner:
    """Trains `network`, and keeps an exponential moving average of it in `average`.

    `compute_gradient(outputs, *labels)` returns the loss gradient of each row's outputs.
    `max_active_counts` limits the mean number of positive units in each hidden layer.
    """

    def __init__(
        self,
        network: Network,
        compute_gradient: Callable[..., Tensor],
        batch_size: int,
        max_active_counts: Sequence[int] = (),
    ) -> None:
        self.network = network
        layers = network.layers
        self.average = Network([it.clone() for it in layers])
        self.compute_gradient = compute_gradient
        self.batch_size = batch_size
        self.max_active_counts = max_active_counts
        self.active_counts = torch.zeros(len(max_active_counts), device=DEVICE)
        self.penalties = torch.full_like(self.active_counts, 1e-8)
        self.states = [SoapState(layer) for layer in layers]
        self.learning_rate = torch.zeros((), device=DEVICE)
        self.step_count = 0
        self.batch: list[Tensor] = []
        self.graph: torch.cuda.CUDAGraph | None = None
        self.streams = [torch.cuda.Stream() for _ in layers if IS_CUDA]

    def train_rows(self, learning_rate: float, *columns: Tensor) -> None:
        """Takes a step for each whole batch of `columns`: the inputs, then the labels."""
        for start in range(0, len(columns[0]) - self.batch_size + 1, self.batch_size):
            batch = [column[start : start + self.batch_size] for column in columns]
            self.batch = self.batch or [column.clone() for column in batch]
            for destination, source in zip(self.batch, batch):
                destination.copy_(source)
            self.step_count += 1
            warmup = min(1, self.step_count / WARMUP_STEPS)
            self.learning_rate.fill_(learning_rate * warmup)
            if IS_CUDA and self.step_count == 3:
                self.graph = torch.cuda.CUDAGraph()
                with torch.cuda.graph(self.graph):
                    self.run_step()
            if self.graph is None:
                self.run_step()
            else:
                self.graph.replay()
            interval = BASIS_UPDATE_STEPS if warmup == 1 else 20
            if self.step_count % interval == 0:
                for state in self.states:
                    state.update_bases()

    def run_step(self) -> None:
        network = self.network.to_real()
        *values, outputs = network.run_forward(self.batch[0])
        gradient = self.compute_gradient(outputs, *self.batch[1:])
        # Each layer's update runs on its own stream, so its tensors must outlive the loop.
        gradients = [(LOSS_SCALE * gradient).to(REAL)]
        for index in reversed(range(len(values))):
            if IS_CUDA:
                self.streams[index].wait_stream(torch.cuda.current_stream())
                with torch.cuda.stream(self.streams[index]):
                    self.update_layer(index, values[index], gradients[-1])
            else:
                self.update_layer(index, values[index], gradients[-1])
            if index > 0:
                units = values[index]
                gradient = gradients[-1] @ network.layers[index][:-BIAS_ROWS].T
                if index <= len(self.max_active_counts):
                    self.add_sparsity_gradient(index - 1, units, gradient)
                gradients.append(torch.ops.aten.threshold_backward(gradient, units, 0))
        for stream in self.streams:
            torch.cuda.current_stream().wait_stream(stream)

    def update_layer(self, index: int, inputs: Tensor, output_gradient: Tensor) -> None:
        layer = self.network.layers[index]
        gradient = torch.zeros_like(layer)
        gradient[:-BIAS_ROWS] = multiply_to_float(inputs.T, output_gradient)
        gradient[-BIAS_ROWS] = output_gradient.sum(0, dtype=torch.float32)
        update = self.states[index].compute_update(gradient.nan_to_num_(0, 0, 0))
        layer.addcmul_(update.add_(layer, alpha=WEIGHT_DECAY), -self.learning_rate)
        self.average.layers[index].lerp_(layer, 1 - AVERAGE_DECAY)

    def add_sparsity_gradient(
        self, index: int, units: Tensor, gradient: Tensor
    ) -> None:
        """Penalizes each unit's Hoyer measure, a scale-invariant count of its activations.

        The coefficient rises while more than `max_active_counts[index]` units are active.
        """
        row_count = len(units) // SPARSITY_SUBSAMPLING
        sample = units[:row_count].float()
        self.active_counts[index] = sample.sign().sum() / row_count
        excess = self.active_counts[index] / self.max_active_counts[index] - 1
        self.penalties[index].mul_(1 + 0.004 * excess.clamp(-1, 1)).clamp_(1e-9, 3e-6)
        inverse_scale = sample.sum(0) / (sample.square().sum(0) + 1e-3)
        factor = LOSS_SCALE * SPARSITY_SUBSAMPLING * self.penalties[index]
        gradient[:row_count] += factor * inverse_scale * (1 - sample * inverse_scale)
