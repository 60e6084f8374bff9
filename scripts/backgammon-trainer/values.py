"""The nine values of a position, and the loss gradients of the networks that predict them.

The values are for the side on roll: the probabilities of a win, a gammon win, a backgammon
win, a gammon loss and a backgammon loss; then the money equities without an immediate
double, with the cube owned, owned by the opponent, centred, and centred under the Jacoby
rule. A network outputs the five logits, and each equity's excess over the cubeless equity.
The engine's networks output that excess minus `compute_baseline_premiums`.
"""

import torch
from kernels import DEVICE, LOST_POINTS, POSSIBLE_OUTCOMES
from torch import Tensor

EQUITY_COEFFICIENTS = torch.tensor([2.0, 1, 1, -1, -1], device=DEVICE)
LOSS_WEIGHTS = torch.tensor([2.0, 1, 1, 1, 1, 0.25, 0.25, 0.25, 0.1], device=DEVICE)
# The weights of the squared equity error, and of its deviation within a group of plays.
EQUITY_WEIGHT, RANKING_WEIGHT = 1.0, 4.0
PRUNING_TEMPERATURE = 0.02
CUBE_EFFICIENCY = 0.68


def compute_equity(values: Tensor) -> Tensor:
    return (values[:, :5] * EQUITY_COEFFICIENTS).sum(1) - 1


def compute_baseline_premiums(values: Tensor) -> Tensor:
    """Returns Janowski's excess of the four cubeful equities, as `ai/cube_equity.rs` does."""
    win, equity = values[:, 0], compute_equity(values)
    won = 1 + (values[:, 1] + values[:, 2]) / win.clamp(min=1e-7)
    lost = 1 + (values[:, 3] + values[:, 4]) / (1 - win).clamp(min=1e-7)
    cash, take = (lost + 1) / (won + lost + 0.5), (lost - 0.5) / (won + lost + 0.5)
    # The live equity is piecewise linear in `win`, with vertices at these two points.
    below, above = (win / take).clamp(max=1), ((win - cash) / (1 - cash)).clamp(min=0)
    jacoby = 2 * ((win - take) / (cash - take)).clamp(0, 1) - 1
    low_part, high_part = (lost - 1) * (below - 1), (won - 1) * above
    owned = (lost + 1) * (win / cash).clamp(max=1) - lost + high_part
    unowned = (won + 1) * ((win - take) / (1 - take)).clamp(min=0) - 1 + low_part
    live = torch.stack([owned, unowned, jacoby + low_part + high_part, jacoby], 1)
    dead = torch.stack([equity, equity, equity, 2 * win - 1], 1)
    return dead.lerp(live, CUBE_EFFICIENCY) - equity[:, None]


def decode_outputs(outputs: Tensor, flags: Tensor) -> Tensor:
    """Converts network outputs to values. A finished game gets its exact result."""
    is_lost = flags[:, LOST_POINTS, None] > 0
    probabilities = outputs[:, :5].sigmoid()
    probabilities[:, :3].masked_fill_(is_lost, 0)
    probabilities[:, 3:].masked_fill_(is_lost, 1)
    probabilities *= flags[:, POSSIBLE_OUTCOMES]
    equities = outputs[:, 5:9].masked_fill(is_lost, 0)
    equities += compute_equity(probabilities)[:, None]
    equities[:, 3:].masked_fill_(is_lost, -1)
    return torch.cat([probabilities, equities.clamp_(-3, 3)], 1)


def back_up_values(values: Tensor) -> Tensor:
    """Returns the values for the side that has just moved, given optimal doubling."""
    win, *gammons, owned, unowned, centred, jacoby = values.unbind(1)
    doubled = (2 * unowned).clamp(max=1)
    optimal = [-equity.maximum(doubled) for equity in (owned, centred, jacoby)]
    return torch.stack([1 - win, *gammons[2:], *gammons[:2], -unowned, *optimal], 1)


def compute_value_gradient(outputs: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy for the probabilities, and squared error for the cube's excess."""
    gradient = torch.zeros_like(outputs)
    gradient[:, :5] = outputs[:, :5].sigmoid() - targets[:, :5]
    gradient[:, 5:9] = outputs[:, 5:9] - targets[:, 5:]
    gradient[:, 5:9] += compute_equity(targets)[:, None]
    gradient[:, :9] *= LOSS_WEIGHTS
    return gradient


def reduce_groups(values: Tensor, groups: Tensor, reduction: str) -> Tensor:
    """Returns each row's group total. `groups` must be consecutive ascending integers."""
    indices = groups - groups[0]
    totals = torch.zeros_like(values)
    totals.scatter_reduce_(0, indices, values, reduction, include_self=False)
    return totals[indices]


def compute_student_gradient(
    outputs: Tensor, targets: Tensor, groups: Tensor
) -> Tensor:
    """Adds equity terms to the value loss. Rows of a group are plays of the same roll."""
    probabilities = outputs[:, :5].sigmoid()
    error = compute_equity(probabilities) - compute_equity(targets)
    sizes = reduce_groups(torch.ones_like(error), groups, "sum")
    deviation = error - reduce_groups(error, groups, "sum") / sizes
    weighted = EQUITY_WEIGHT * error + RANKING_WEIGHT * deviation
    slopes = EQUITY_COEFFICIENTS * probabilities * (1 - probabilities)
    gradient = compute_value_gradient(outputs, targets)
    gradient[:, :5] += weighted[:, None] * slopes
    return gradient


def compute_pruning_gradient(
    outputs: Tensor, targets: Tensor, groups: Tensor
) -> Tensor:
    """Cross-entropy between softmax choices of a play by output 0 and by target equity."""

    def compute_softmax(equities: Tensor) -> Tensor:
        logits = -equities / PRUNING_TEMPERATURE
        weights = (logits - reduce_groups(logits, groups, "amax")).exp()
        return weights / reduce_groups(weights, groups, "sum")

    gradient = torch.zeros_like(outputs)
    expected = compute_softmax(compute_equity(targets))
    gradient[:, 0] = 0.1 * (expected - compute_softmax(outputs[:, 0]))
    return gradient
