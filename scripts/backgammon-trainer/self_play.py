"""Many cubeless games in lockstep, and the training rows that they produce."""

from dataclasses import dataclass

import torch
from kernels import (
    DEVICE,
    EMPTY_SCORE,
    LOST_POINTS,
    SHORTLIST_LENGTH,
    encode_positions,
    list_plays,
    sample_starts,
)
from network import Network
from torch import Tensor
from values import back_up_values, compute_equity, decode_outputs

ROLLS = torch.tensor(
    [[high, low] for high in range(1, 7) for low in range(1, high + 1)], device=DEVICE
)
ROLL_PROBABILITIES = (1 + (ROLLS[:, 0] != ROLLS[:, 1])) / 36
# The fraction of the next position's correction that is added to a target.
LAMBDA = 0.8
# Targets consider only plays whose pruning score is within this margin of the best.
PRUNING_MARGIN = 0.12
# The pruning noise of each played roll is drawn from this list.
PRUNING_NOISE = torch.tensor([0] * 10 + [0.1] * 3 + [0.4, 0.4, 3], device=DEVICE)
# The fraction of turns whose play is chosen with noise, and that noise.
EXPLORATION_FRACTION, EXPLORATION_NOISE = 0.12, 0.25
# A play that loses more equity than this ends the propagation of corrections.
MAX_GREEDY_LOSS = 0.004
MAX_TURN_COUNT = 500


@dataclass
class Candidates:
    """Evaluated plays. Rows with the same value in `groups` are plays of one roll."""

    positions: Tensor
    values: Tensor
    flags: Tensor
    groups: Tensor


def evaluate_positions(network: Network, positions: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the values and the flags of each position."""
    inputs, flags = encode_positions(positions)
    return decode_outputs(network.run_forward(inputs)[-1], flags), flags


class SelfPlay:
    def __init__(self, game_count: int, teacher: Network, pruning: Network) -> None:
        self.positions = sample_starts(game_count)
        self.turn_counts = torch.zeros(game_count, device=DEVICE)
        self.finished_count = torch.zeros((), dtype=torch.int64, device=DEVICE)
        self.set_networks(teacher, pruning)

    def set_networks(self, teacher: Network, pruning: Network) -> None:
        self.teacher, self.pruning = teacher.to_real(), pruning.to_real()

    def evaluate_plays(
        self, positions: Tensor, dice: Tensor, noise: Tensor, margin: float
    ) -> tuple[Candidates, Tensor, Tensor]:
        """Returns the shortlisted plays, and two tensors indexed by roll and slot.

        They hold each slot's row among the plays, and its cubeless equity for the mover.
        An unused slot has row 0 and `EMPTY_SCORE`.
        """
        results, scores = list_plays(positions, dice, noise, self.pruning.layers)
        is_used = scores >= scores.amax(1, keepdim=True) - margin
        slots = is_used.flatten().nonzero()[:, 0]
        results = results.flatten(0, 1)[slots]
        values, flags = evaluate_positions(self.teacher, results)
        rows = torch.zeros_like(scores, dtype=torch.int64)
        rows.view(-1)[slots] = torch.arange(len(slots), device=DEVICE)
        equities = (-compute_equity(values))[rows].masked_fill(~is_used, EMPTY_SCORE)
        groups = slots // SHORTLIST_LENGTH
        return Candidates(results, values, flags, groups), rows, equities

    def compute_targets(self) -> tuple[Tensor, Tensor]:
        """Returns each game's exact 1-ply values, and the best equity of each roll."""
        count = len(self.positions)
        positions = self.positions.repeat_interleave(len(ROLLS), 0)
        noise = torch.zeros(len(positions), device=DEVICE)
        plays, rows, equities = self.evaluate_plays(
            positions, ROLLS.repeat(count, 1), noise, PRUNING_MARGIN
        )
        values = back_up_values(plays.values)
        best_equities, best_slots = equities.max(1, keepdim=True)
        best = values[rows.gather(1, best_slots)[:, 0]]
        # Each cube state has its own best play.
        is_unused = (equities == EMPTY_SCORE)[..., None]
        best[:, 5:] = values[:, 5:][rows].masked_fill(is_unused, EMPTY_SCORE).amax(1)
        weighted = best.view(count, len(ROLLS), -1) * ROLL_PROBABILITIES[:, None]
        return weighted.sum(1), best_equities.view(count, -1)

    def play_turn(self) -> tuple[Candidates, Tensor, Tensor]:
        """Plays one turn of each game, and restarts the games that end.

        Returns the evaluated plays, each game's roll index, and its chosen row.
        """
        count = len(self.positions)
        faces = torch.randint(6, (count, 2), device=DEVICE)
        high, low = faces.amax(1), faces.amin(1)
        rolls = high * (high + 1) // 2 + low
        noise = PRUNING_NOISE[torch.randint_like(rolls, len(PRUNING_NOISE))]
        plays, rows, equities = self.evaluate_plays(
            self.positions, ROLLS[rolls], noise, margin=1000
        )
        explores = torch.rand(count, 1, device=DEVICE) < EXPLORATION_FRACTION
        equities += explores * EXPLORATION_NOISE * torch.rand_like(equities)
        chosen = rows.gather(1, equities.argmax(1, keepdim=True))[:, 0]
        is_over = plays.flags[chosen, LOST_POINTS] > 0
        is_over |= self.turn_counts >= MAX_TURN_COUNT
        self.finished_count += is_over.sum()
        self.turn_counts = (self.turn_counts + 1) * ~is_over
        starts = sample_starts(count)
        self.positions = starts.where(is_over[:, None], plays.positions[chosen])
        return plays, rolls, chosen

    def generate_targets(self, turn_count: int) -> tuple[Tensor, Tensor, Candidates]:
        """Returns positions, their TD(lambda) targets without luck, and the plays seen."""
        positions, targets, links, candidates = [], [], [], []
        for _ in range(turn_count):
            positions.append(self.positions)
            target, best_equities = self.compute_targets()
            plays, rolls, chosen = self.play_turn()
            expected = back_up_values(plays.values[chosen])
            best_equity = best_equities.gather(1, rolls[:, None])[:, 0]
            is_greedy = compute_equity(expected) >= best_equity - MAX_GREEDY_LOSS
            targets.append(target)
            links.append((expected, LAMBDA * (is_greedy & (self.turn_counts > 0))))
            candidates.append(plays)
        for turn in reversed(range(turn_count - 1)):
            expected, weight = links[turn]
            correction = back_up_values(targets[turn + 1]) - expected
            targets[turn] += weight[:, None] * correction
            targets[turn][:, :5].clamp_(0, 1)
        return torch.cat(positions), torch.cat(targets), join_candidates(candidates)


def join_candidates(parts: list[Candidates]) -> Candidates:
    """Concatenates `parts`. Adjacent groups stay distinct if each part has several."""
    columns = zip(*(vars(part).values() for part in parts))
    return Candidates(*(torch.cat(column) for column in columns))
