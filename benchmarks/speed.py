"""Steps and deals a second, side by side with the peers, on one core.

Play is random and legal, or with sensible bids the heuristic's, with an observation and a mask at every step. A step is
one action by one seat, so dealing costs time but counts no steps. The contestants take turns, and each one's
median round is shown.
"""

import random
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import gymnasium
import numpy as np
import pettingzoo
import pyspiel
import rlcard
import typer

from meldzoo import agents, envs

Loop = Iterator[tuple[int, int]]  # Yields the steps and the deals made since it last yielded.


def batch_loop(variant: str, games: int) -> Loop:
    batch, agent = envs.make_batch(variant, games, seed=0), agents.load("random", seed=0)
    assert len(batch.observations) == len(batch.masks)  # Having been asked for, both are written at every step.
    while True:
        yield len(batch), int(np.count_nonzero(batch.step(agent.act(batch))[1]))


def sensible_loop(variant: str, games: int = 1024, steps: int = 400) -> Loop:
    """The heuristic's moves, noted beforehand, so that its own time does not count."""
    first, agent = envs.make_batch(variant, games, seed=0), agents.load("heuristic")
    batch, script = first.copy(), []
    for _ in range(steps):
        script.append(agent.act(batch))
        batch.step(script[-1])
    while True:
        batch = first.copy()
        assert len(batch.observations) == len(batch.masks)
        for actions in script:
            yield len(batch), int(np.count_nonzero(batch.step(actions)[1]))


def learner_loop(games: gymnasium.vector.VectorEnv[Any, Any, Any]) -> Loop:
    """Against the champion. Only the learner's steps count."""
    generator, (_, info) = np.random.default_rng(0), games.reset(seed=0)
    while True:
        masks = info["action_mask"]
        rows, actions = np.divmod(np.flatnonzero(masks.view(np.bool_)), masks.shape[1])
        counts = np.bincount(rows)
        _, _, terminated, _, info = games.step(actions[counts.cumsum() - 1 - generator.integers(counts)])
        yield games.num_envs, int(np.count_nonzero(terminated))


def make_vector_loop(variant: str) -> Loop:
    return learner_loop(agents.make_vector(variant, 1024, opponent="champion"))


def make_vec_loop(variant: str) -> Loop:
    same_step = {"autoreset_mode": "SameStep"}
    return learner_loop(gymnasium.make_vec(f"meldzoo/{variant}-v0", 16, "sync", same_step, opponent="champion"))


def pettingzoo_loop(name: str) -> Loop:
    env = pettingzoo.make("aec", name)
    env.reset(seed=0)
    while True:
        steps = 0
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            over = terminated or truncated
            env.step(None if over else random.choice(np.flatnonzero(seen["action_mask"])))
            steps += not over
        env.reset()
        yield steps, 1


def openspiel_loop(name: str) -> Loop:
    game = pyspiel.load_game(name)
    while True:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():  # The chance outcomes of both games are equally likely.
                state.observation_tensor()
                state.legal_actions_mask()
                steps += 1
            state.apply_action(random.choice(state.legal_actions()))
        yield steps, 1


def rlcard_loop(name: str) -> Loop:
    env = rlcard.make(name, config={"seed": 0})
    while True:
        (state, _), steps = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(random.choice(list(state["legal_actions"])))
            steps += 1
        yield steps, 1


Contestant = tuple[str, Callable[[str], Loop], str]
RACES: list[tuple[Contestant, Contestant]] = [
    (("batch of 1024", partial(batch_loop, games=1024), "pinochle-2p"), ("OpenSpiel", openspiel_loop, "skat")),
    # A Pinella game takes about 9 KB, so the larger batch is fast only where it has some 10 MB of cache to itself.
    (("batch of 512", partial(batch_loop, games=512), "pinella-2p"), ("OpenSpiel", openspiel_loop, "gin_rummy")),
    (("batch of 1024", partial(batch_loop, games=1024), "pinella-2p"), ("OpenSpiel", openspiel_loop, "gin_rummy")),
    *(
        ((label, loop, variant), ("OpenSpiel", openspiel_loop, "skat"))
        for variant in ("auction-pinochle-4p", "auction-pinochle-3p", "double-deck-pinochle-4p")
        for label, loop in (("random bids", partial(batch_loop, games=1024)), ("sensible bids", sensible_loop))
    ),
    (
        ("PettingZoo", pettingzoo_loop, "meldzoo/pinochle-2p-v0"),
        ("PettingZoo", pettingzoo_loop, "classic/texas_holdem-v4"),
    ),
    (("PettingZoo", pettingzoo_loop, "meldzoo/pinella-2p-v0"), ("RLCard", rlcard_loop, "gin-rummy")),
    (("make_vector of 1024", make_vector_loop, "pinochle-2p"), ("make_vec of 16", make_vec_loop, "pinochle-2p")),
    (("make_vector of 1024", make_vector_loop, "pinella-2p"), ("make_vec of 16", make_vec_loop, "pinella-2p")),
]


def rates(loop: Loop, seconds: float) -> Any:
    steps = deals = 0
    began = time.perf_counter()
    while (spent := time.perf_counter() - began) < seconds:
        more_steps, more_deals = next(loop)
        steps, deals = steps + more_steps, deals + more_deals
    return steps / spent, deals / spent


def main(seconds: float = 0.4, rounds: int = 15, only: str = "") -> None:
    """With `only`, just the races whose first contestant has that in its label."""
    random.seed(0)
    print(f"{'':<38}{'steps/s':>12}{'deals/s':>10}{'ratio of steps':>16}")
    for race in (race for race in RACES if only in race[0][0]):
        loops = [make(name) for _, make, name in race]
        for loop in loops:
            next(loop)  # Compiling is not timed.
        timings = zip(*([rates(loop, seconds) for loop in loops] for _ in range(rounds)), strict=True)
        ours, theirs = ([statistics.median(column) for column in zip(*each, strict=True)] for each in timings)
        for (label, _, name), (steps, deals), ratio in zip(
            race, (ours, theirs), (f"{ours[0] / theirs[0]:.1f}", ""), strict=True
        ):
            print(f"{label + ' ' + name:<38}{steps:>12,.0f}{deals:>10,.0f}{ratio:>16}")


if __name__ == "__main__":
    typer.run(main)
