"""Checks the trainer's copies of the rules and the inputs against the Rust crate.

PARLOUR_LAB names the `parlour-lab` executable. No GPU is needed.
"""

import base64
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import torch
from kernels import (
    DEVICE,
    EMPTY_SCORE,
    IS_RACE,
    SHORTLIST_LENGTH,
    encode_positions,
    list_plays,
    sample_starts,
)
from network import Network, serialize_engine
from self_play import ROLLS, SelfPlay, evaluate_positions
from train import SHAPES
from values import compute_baseline_premiums, compute_equity


def format_id(words: list[int]) -> str:
    """Returns the GNU Backgammon position ID of four int64 values."""
    bits = ""
    for low, high in (words[2:], words[:2]):
        checkers = low % 2**64 + (high << 64)
        counts = ((checkers >> 4 * point) & 15 for point in range(1, 26))
        bits += "".join("1" * count + "0" for count in counts)
    return base64.b64encode(int(bits[::-1], 2).to_bytes(10, "little")).decode()[:14]


def query_lab(arguments: list[str], queries: list[Any]) -> list[Any]:
    command = [os.environ.get("PARLOUR_LAB", "parlour-lab"), "backgammon", *arguments]
    text = "\n".join(map(json.dumps, queries))
    output = subprocess.check_output(command, input=text, text=True)
    return [json.loads(line) for line in output.splitlines()]


def create_network(name: str) -> Network:
    network = Network.create_random(*SHAPES[name])
    network.layers[-1].normal_(0, 0.2)
    return network


def sample_positions() -> torch.Tensor:
    torch.manual_seed(0)
    games = SelfPlay(10, create_network("race"), create_network("pruning"))
    positions = [sample_starts(200)]
    for _ in range(100):
        games.play_turn()
        positions.append(games.positions)
    return torch.cat(positions)


def test_shortlists_hold_distinct_legal_plays() -> None:
    positions = sample_positions()
    dice = ROLLS[torch.randint(len(ROLLS), (len(positions),))]
    noise = torch.ones(len(positions), device=DEVICE)
    layers = create_network("pruning").to_real().layers
    results, scores = list_plays(positions, dice, noise, layers)
    rows = list(zip(positions.tolist(), dice.tolist()))
    queries = [{"id": format_id(words), "dice": roll} for words, roll in rows]
    for index, answer in enumerate(query_lab(["moves"], queries)):
        words = rows[index][0]
        expected = set(answer["moves"]) or {format_id(words[2:] + words[:2])}
        used = results[index][scores[index] > EMPTY_SCORE].tolist()
        actual = set(map(format_id, used))
        assert actual <= expected
        assert len(actual) == len(used) == min(len(expected), SHORTLIST_LENGTH)


def test_exported_networks_give_same_win_chances_in_crate(tmp_path: Path) -> None:
    positions = sample_positions()
    pruning, contact, race = map(create_network, ["pruning", "contact", "race"])
    path = tmp_path / "weights.bin"
    path.write_bytes(serialize_engine(pruning, contact, race))
    flags = encode_positions(positions)[1]
    # Once neither side can lose a gammon, the crate may use its bear-off tables.
    positions = positions[flags[:, 1] + flags[:, 3] > 0]
    values, flags = evaluate_positions(contact.to_real(), positions)
    race_values = evaluate_positions(race.to_real(), positions)[0]
    expected = race_values[:, 0].where(flags[:, IS_RACE] > 0, values[:, 0]).cpu()
    arguments = ["evaluate", "--level", "network", "--weights", str(path)]
    answers = query_lab(arguments, [{"id": format_id(it)} for it in positions.tolist()])
    actual = torch.tensor([answer["probabilities"][0] for answer in answers])
    assert expected.std() > 0.03
    assert (actual - expected).abs().max() < 0.003


def test_baseline_premiums_equal_those_of_crate(tmp_path: Path) -> None:
    networks = list(map(create_network, ["pruning", "contact", "race"]))
    for network in networks:
        network.layers[-1][:, 5:] = 0
    path = tmp_path / "weights.bin"
    path.write_bytes(serialize_engine(*networks))
    positions = sample_starts(300)
    positions = positions[encode_positions(positions)[1][:, IS_RACE] == 0].tolist()
    arguments = ["cube", "--level", "network", "--weights", str(path)]
    # The match ID is that of a money game with a centred cube.
    queries = [{"id": f"{format_id(it)}:cAkAAAAAAAAE"} for it in positions]
    answers = query_lab(arguments, queries)
    values = torch.tensor([it["probabilities"] for it in answers], device=DEVICE)
    equities = compute_baseline_premiums(values) + compute_equity(values)[:, None]
    for answer, (_, unowned, centred, _) in zip(answers, equities.tolist()):
        assert abs(answer["no_double"] - centred) < 1e-3
        assert abs(answer["double_take"] - 2 * unowned) < 1e-3
