"""Trains the backgammon engine's networks on a GPU, from self-play only.

`teach` trains a large teacher network. `distill` trains the engine's networks on the
teacher's evaluations and writes weights.bin. Both resume from the files in --directory.
"""

import argparse
import json
import random
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import torch
from kernels import DEVICE, IS_RACE, LOST_POINTS, PRUNING_WIDTH, encode_positions
from learner import Learner
from network import Network, serialize_engine
from self_play import Candidates, SelfPlay, evaluate_positions, join_candidates
from torch import Tensor
from values import (
    compute_baseline_premiums,
    compute_equity,
    compute_pruning_gradient,
    compute_student_gradient,
    compute_value_gradient,
)

# Hidden layer widths, and whether the inputs include the features.
SHAPES: dict[str, tuple[list[int], bool]] = {
    "teacher": ([1024, 768, 512, 512, 256], True),
    "pruning": ([PRUNING_WIDTH], False),
    "contact": ([512, 256, 256, 128], True),
    "race": ([128, 128, 64], True),
}
# The engine skips inactive units, so these limits set its speed.
MAX_ACTIVE_COUNTS = {"contact": [100, 72, 56, 48], "race": [56, 48]}
TURNS_PER_ROUND = 24
# The mean number of times that the teacher trains on a position.
REPLAY_COUNT = 5
MAX_REPLAY_ROUNDS = 12
REPORT_SECONDS = 30


def load_network(directory: Path, name: str) -> Network:
    path = directory / f"{name}.pt"
    if not path.exists():
        return Network.create_random(*SHAPES[name])
    return Network(torch.load(path, map_location=DEVICE))


def save_progress(
    directory: Path, learners: dict[str, Learner], report: dict[str, float]
) -> None:
    for name, learner in learners.items():
        temporary_path = directory / f"{name}.tmp"
        torch.save(learner.average.layers, temporary_path)
        temporary_path.replace(directory / f"{name}.pt")
    print(json.dumps(report), flush=True)


def schedule_rounds(options: argparse.Namespace) -> Iterator[tuple[float, float, bool]]:
    """Yields the elapsed seconds, the learning rate, and whether a report is due."""
    start, report_seconds = time.monotonic(), REPORT_SECONDS
    first_rate, last_rate = options.learning_rates
    while (seconds := time.monotonic() - start) < options.seconds:
        is_due = seconds >= report_seconds
        report_seconds += REPORT_SECONDS * is_due
        rate = first_rate + (last_rate - first_rate) * seconds / options.seconds
        yield seconds, rate, is_due
    yield seconds, last_rate, True


def train_on_plays(
    learner: Learner, learning_rate: float, plays: Candidates, is_selected: Tensor
) -> None:
    rows = (is_selected & (plays.flags[:, LOST_POINTS] == 0)).nonzero()[:, 0]
    groups = plays.groups[rows].unique_consecutive(return_inverse=True)[1]
    inputs = encode_positions(plays.positions[rows])[0]
    learner.train_rows(learning_rate, inputs, plays.values[rows], groups)


def measure_error(network: Network, positions: Tensor, targets: Tensor) -> float:
    """Returns the root mean square error of the cubeless equity."""
    values = evaluate_positions(network.to_real(), positions)[0]
    errors = compute_equity(values) - compute_equity(targets)
    return errors.square().mean().sqrt().item()


def train_teacher(options: argparse.Namespace) -> None:
    directory, batch_size = options.directory, options.batch_size
    teacher = Learner(
        load_network(directory, "teacher"), compute_value_gradient, batch_size
    )
    pruning = Learner(
        load_network(directory, "pruning"), compute_pruning_gradient, 4 * batch_size
    )
    games = SelfPlay(batch_size, teacher.average, pruning.average)
    for _ in range(100):
        games.play_turn()
    replay: deque[tuple[Tensor, Tensor]] = deque()
    for index, (seconds, rate, is_due) in enumerate(schedule_rounds(options)):
        games.set_networks(teacher.average, pruning.average)
        positions, targets, plays = games.generate_targets(TURNS_PER_ROUND)
        replay.append((positions, targets))
        if len(replay) > min(2 + index // 30, MAX_REPLAY_ROUNDS):
            replay.popleft()
        all_positions, all_targets = (torch.cat(column) for column in zip(*replay))
        sample_shape = (REPLAY_COUNT * len(positions),)
        rows = torch.randint(len(all_positions), sample_shape, device=DEVICE)
        inputs = encode_positions(all_positions[rows])[0]
        teacher.train_rows(rate, inputs, all_targets[rows])
        train_on_plays(pruning, 2 * rate, plays, plays.groups >= 0)
        if is_due:
            report = {
                "seconds": seconds,
                "games": games.finished_count.item(),
                "positions": (index + 1) * len(positions),
                "rms_error": measure_error(games.teacher, positions, targets),
            }
            save_progress(directory, {"teacher": teacher, "pruning": pruning}, report)


def distill_teacher(options: argparse.Namespace) -> None:
    directory, batch_size = options.directory, options.batch_size
    if not (directory / "teacher.pt").exists():
        raise SystemExit(f"{directory} has no teacher.pt; run `teach` first")
    pruning = Learner(
        load_network(directory, "pruning"), compute_pruning_gradient, 4 * batch_size
    )
    contact, race = (
        Learner(
            load_network(directory, name), compute_student_gradient, batch_size, counts
        )
        for name, counts in MAX_ACTIVE_COUNTS.items()
    )
    teacher = load_network(directory, "teacher")
    games = SelfPlay(8 * batch_size, teacher, pruning.average)
    for _ in range(150):
        games.play_turn()
    for seconds, rate, is_due in schedule_rounds(options):
        games.set_networks(teacher, pruning.average)
        plays = join_candidates([games.play_turn()[0] for _ in range(4)])
        plays.values[:, 5:] -= compute_baseline_premiums(plays.values)
        is_race = plays.flags[:, IS_RACE] > 0
        train_on_plays(contact, rate, plays, ~is_race)
        train_on_plays(race, 2 * rate, plays, is_race)
        train_on_plays(pruning, rate, plays, plays.groups >= 0)
        if is_due:
            report = {"seconds": seconds, "positions": contact.step_count * batch_size}
            unseen = games.play_turn()[0]
            for name, learner in [("contact", contact), ("race", race)]:
                rows = unseen.flags[:, IS_RACE] == (learner is race)
                report[f"{name}_rms_error"] = measure_error(
                    learner.average, unseen.positions[rows], unseen.values[rows]
                )
                report[f"{name}_active_units"] = learner.active_counts.sum().item()
            weights = serialize_engine(pruning.average, contact.average, race.average)
            (directory / "weights.bin").write_bytes(weights)
            learners = {"pruning": pruning, "contact": contact, "race": race}
            save_progress(directory, learners, report)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=["teach", "distill"])
    parser.add_argument("--directory", type=Path, required=True)
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument(
        "--learning-rates",
        type=float,
        nargs=2,
        default=[1e-3, 0],
        metavar=("FIRST", "LAST"),
        help="the rate changes linearly from FIRST to LAST",
    )
    parser.add_argument("--batch-size", type=int, default=16384)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.directory.mkdir(parents=True, exist_ok=True)
    random.seed(options.seed)
    torch.manual_seed(options.seed)
    torch.set_float32_matmul_precision("high")
    (train_teacher if options.stage == "teach" else distill_teacher)(options)


if __name__ == "__main__":
    main()
