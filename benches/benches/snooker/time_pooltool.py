"""For each input line "KIND COUNT", prints pooltool's CPU seconds for COUNT passes over KIND."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import pooltool as pt

RADIUS = 0.02625
GRAVITY = 9.81
SLIDING = 2
PARAMS = pt.BallParams(
    m=0.1406,
    R=RADIUS,
    u_s=0.212,
    u_r=0.125 / GRAVITY,
    u_sp_proportionality=10.9 * 2 / 5 / GRAVITY,
    e_b=0.95,
    e_c=0.98,
    f_c=0.14,
    g=GRAVITY,
)
TABLE = pt.Table.from_table_specs(
    pt.objects.SnookerTableSpecs(l=3.569, w=1.778, cushion_height=1.4 * RADIUS)
)


def build_system(states: list[dict[str, list[float]]]) -> Any:
    balls = []
    for index, state in enumerate(states):
        ball = pt.Ball.create(str(index), xy=state["pos"])
        ball.params = PARAMS
        ball.state.rvw[0, 2] = RADIUS
        if "vel" in state:
            ball.state.rvw[1, :2] = state["vel"]
            ball.state.rvw[2] = state["omega"]
            ball.state.s = SLIDING
        balls.append(ball)
    return pt.System(cue=pt.Cue(cue_ball_id="0", V0=0), table=TABLE, balls=balls)


def measure_shot(engine: Any, states: list[dict[str, list[float]]]) -> float:
    shot = build_system(states)
    start = time.process_time()
    pt.simulate(shot, engine=engine, inplace=True)
    return time.process_time() - start


def main() -> None:
    engine = pt.physics.PhysicsEngine()
    models = pt.physics.resolve.ball_cushion
    engine.resolver.ball_linear_cushion = models.Mathavan2010Linear()
    engine.resolver.ball_circular_cushion = models.Mathavan2010Circular()
    lines = Path(__file__).with_name("layouts.jsonl").read_text().splitlines()
    rows = [json.loads(line) for line in lines]
    # This untimed shot makes numba compile the simulation.
    measure_shot(engine, next(row["balls"] for row in rows if row["kind"] == "smash"))
    for request in sys.stdin:
        kind, iteration_count = request.split()
        layouts = [row["balls"] for row in rows if row["kind"] == kind] * int(
            iteration_count
        )
        print(sum(measure_shot(engine, layout) for layout in layouts), flush=True)


if __name__ == "__main__":
    main()
