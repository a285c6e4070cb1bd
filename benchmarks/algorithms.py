"""Each algorithm with its defaults, by the clock and on one core; and our NFSP beside OpenSpiel's."""

import tempfile
import time
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np
import torch
import typer
from numpy.typing import NDArray
from strength import print_head, print_row

from meldzoo import envs, train
from meldzoo.common.curve_files import Row
from meldzoo.envs.trees.building import tree_of
from meldzoo.train.config.settings import BUILT_IN_ALGORITHMS
from meldzoo.train.reporting.metrics import read_metrics

VARIANT = "pinochle-2p"
METHODS = {name: {"algorithm": name} for name in BUILT_IN_ALGORITHMS} | {
    "history": {"network.architecture": "history-v0"}
}
# From OpenSpiel's example for Leduc poker.
THEIRS = {
    "hidden_layers_sizes": [128],
    "replay_buffer_capacity": 200_000,
    "reservoir_buffer_capacity": 2_000_000,
    "anticipatory_param": 0.1,
    "update_target_network_every": 19_200,
    "discount_factor": 1.0,
    "epsilon_decay_duration": 20_000_000,
    "epsilon_start": 0.06,
    "epsilon_end": 0.001,
}
app = typer.Typer()


def curves(
    method: str, minutes: float, variant: str = VARIANT, rules: Any = "tiny", against: Sequence[str] = ()
) -> list[Row]:
    settings = METHODS[method] | {"rules": rules, "workers": 1, "game_threads": 1, "evaluation.against": [*against]}
    with tempfile.TemporaryDirectory() as folder:
        return read_metrics(train.run(variant, out=folder, minutes=minutes, seed=1, settings=settings))


@app.command()
def tiny(
    methods: Annotated[list[str] | None, typer.Argument()] = None,
    minutes: float = 1,
    variant: str = VARIANT,
    rules: str = "tiny",
) -> None:
    print_head("Method", "Steps", "Exploitability of greedy play", "Of sampled play")
    for method in methods or METHODS:
        last = curves(method, minutes, variant, rules)[-1]
        figures = (f"{last[f'exploitability/{play}']:.2f}" for play in ("greedy", "sampled"))
        print_row(f"`{method}`", f"{last['steps'] / 1e6:.1f}M", *figures)


@app.command()
def full(methods: Annotated[list[str] | None, typer.Argument()] = None, minutes: float = 0.3) -> None:
    print_head("Method", "Steps", "Points a deal against `random`")
    for method in methods or METHODS:
        last = curves(method, minutes, rules={}, against=["random"])[-1]
        margin = last["points_per_deal/random"]
        print_row(
            f"`{method}`", f"{last['steps'] / 1e6:.1f}M", f"{margin:+.0f} ± {last['interval/random/high'] - margin:.0f}"
        )


def openspiel_nfsp(seconds: float, optimizer: str, rate: float) -> tuple[int, float]:
    """The deals that it played, and the exploitability of its average policy."""
    import pyspiel
    from open_spiel.python import rl_environment
    from open_spiel.python.pytorch import nfsp

    import meldzoo.envs.openspiel  # noqa: F401  It registers the games.

    torch.set_num_threads(1)
    spec, table = envs.spec(VARIANT), rl_environment.Environment(pyspiel.load_game("meldzoo_pinochle_2p(rules=tiny)"))
    learning = {"optimizer_str": optimizer, "rl_learning_rate": rate, "sl_learning_rate": rate}
    players = [nfsp.NFSP(seat, spec.observation_size, spec.actions, **THEIRS, **learning) for seat in range(2)]
    deals, end = 0, time.perf_counter() + seconds
    while time.perf_counter() < end:
        step, deals = table.reset(), deals + 1
        while not step.last():
            step = table.step([players[step.observations["current_player"]].step(step).action])
        for player in players:
            player.step(step)
    tree = tree_of(spec, spec.options(spec.named_rules["tiny"]))
    return deals, tree.exploitability(tree.plan_of(tree.ask(partial(average_policy, players), history=0)))


def average_policy(players: list[Any], batch: envs.Batch) -> NDArray[np.float64]:
    from open_spiel.python.pytorch import nfsp
    from open_spiel.python.rl_environment import TimeStep

    chances = []
    for seat, observation, mask in zip(batch.seats.tolist(), batch.observations, batch.masks, strict=True):
        legal = np.flatnonzero(mask).tolist()
        seen = {"current_player": seat, "info_state": [observation] * 2, "legal_actions": [legal] * 2}
        with players[seat].temp_mode_as(nfsp.MODE.AVERAGE_POLICY):
            chances += np.asarray(players[seat].step(TimeStep(seen, None, None, None), True).probs)[legal].tolist()
    return np.array(chances)


@app.command()
def race(minutes: float = 10, optimizer: str = "adam", rate: float = 1e-3) -> None:
    """Ours gets a tenth of the time. `optimizer` and `rate` are theirs."""
    print_head("NFSP", "Minutes", "Exploitability")
    deals, theirs = openspiel_nfsp(60 * minutes, optimizer, rate)
    print_row(f"OpenSpiel's, after {deals:,} deals", f"{minutes:g}", f"{theirs:.2f}")
    ours = curves("nfsp", minutes / 10)[-1]
    print_row("Ours", f"{ours['minutes']:.2f}", f"{ours['exploitability/sampled']:.2f}")


if __name__ == "__main__":
    app()
