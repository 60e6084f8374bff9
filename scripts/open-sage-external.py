#!/usr/bin/env python3
"""Presents Open Sage (`pip install bgsage`) as GNU Backgammon's external player.

    parlour-lab backgammon duel --cubeful --gnubg-plies 2 --gnubg scripts/open-sage-external.py

Open Sage counts one ply more than GNU Backgammon, so that command plays its level `3ply`.
"""

import socket
import sys
from collections.abc import Iterator

from bgsage import BgBotAnalyzer

BAR = 25
# Open Sage's board is the opponent's bar, the mover's points 1 to 24, and the mover's bar.
Board = tuple[int, ...]


def list_steps(board: Board, die: int) -> Iterator[tuple[str, Board]]:
    rearmost = max((it for it in range(1, BAR + 1) if board[it] > 0), default=0)
    for source in [BAR] if board[BAR] else range(rearmost, 0, -1):
        target = max(source - die, 0)
        may_bear_off = rearmost <= 6 and source in (die, rearmost)
        if board[source] > 0 and (board[target] >= -1 if target else may_bear_off):
            points = list(board)
            points[source] -= 1
            if target:
                points[0] += points[target] < 0
                points[target] = max(points[target], 0) + 1
            yield f"{source}/{target}", tuple(points)


def list_legal_plays(board: Board, high: int, low: int) -> dict[Board, str]:
    """Returns the notation of each legal result. Open Sage can also offer illegal ones."""
    plays: dict[Board, str] = {}
    max_step_count = 0
    for dice in [[high] * 4] if high == low else [[high, low], [low, high]]:
        results, step_count = {board: ""}, 0
        for die in dice:
            successors = {
                after: f"{text} {step}"
                for before, text in results.items()
                for step, after in list_steps(before, die)
            }
            if not successors:
                break
            results, step_count = successors, step_count + 1
        if step_count > max_step_count:
            plays, max_step_count = results, step_count
        elif step_count == max_step_count == 2:
            plays |= results
    return plays


def choose_action(analyzer: BgBotAnalyzer, line: str) -> str:
    fields = [int(field) for field in line.split(":")[6:]]
    board = (-fields[0], *fields[1:26])
    high, low, _, _, cube_value, own_access, other_access, was_doubled = fields[27:35]
    if was_doubled:
        board = (board[BAR], *(-count for count in board[24:0:-1]), board[0])
        own_access, other_access = other_access, own_access
    owner = "opponent" if not own_access else "centered" if other_access else "player"
    rules = {"cube_value": cube_value, "cube_owner": owner, "jacoby": False}
    if high:
        plays = list_legal_plays(board, high, low)
        moves = analyzer.checker_play(list(board), high, low, beaver=False, **rules)
        results = (tuple(move.board) for move in moves.moves)
        return next(plays[result] for result in results if result in plays)
    cube = analyzer.cube_action(list(board), beaver=False, **rules)
    if was_doubled:
        return "take" if cube.should_take else "drop"
    return "double" if cube.should_double else "roll"


def main() -> None:
    settings = {}
    while "external" not in settings:
        *_, name, value = sys.stdin.readline().split()
        settings[name] = value
    analyzer = BgBotAnalyzer(
        eval_level=f"{int(settings['plies']) + 1}ply",
        cubeful=settings["cubeful"] == "on",
        parallel_threads=1,
    )
    host, port = settings["external"].split(":")
    with socket.create_server((host, int(port))) as server:
        connection = server.accept()[0]
        for line in connection.makefile():
            connection.sendall(f"{choose_action(analyzer, line)}\n".encode())


if __name__ == "__main__":
    main()
