"""Tune a variant's heuristic against variations of itself, and print the weights that it ends with.

Each deck is played by two players whose weights are nudged in opposite directions, with the sides rotated. The weights
then move toward the nudges that won (an evolution strategy).

    python benchmarks/tune_heuristic.py pinochle-2p --rounds 300
"""

import json
from typing import Any

import numpy as np
import typer
from numpy.typing import NDArray

from meldzoo.agents import Agent
from meldzoo.agents.base import Actions
from meldzoo.agents.heuristics import ratings, weights_of
from meldzoo.arena.duplicate import DECKS_AT_ONCE, duel
from meldzoo.arena.statistics import mean_and_interval
from meldzoo.envs import Batch, spec
from meldzoo.envs.seeds import Purpose, streams

NUDGE = 0.3  # As a share of a weight's size.
PACE = 0.06
LEAST_SIZE = 0.15


class Nudged(Agent):
    """The heuristic with other weights for each deck: [decks, weights]."""

    def __init__(self, weights: NDArray[np.float64]) -> None:
        super().__init__("nudged", 0)
        self.weights = weights

    def act(self, batch: Batch) -> Actions:
        weights = self.weights[batch.origins % len(self.weights)].astype(np.float32).reshape(-1)
        return batch.legal.best_actions(ratings(batch, weights.view(weights_of(batch.spec, batch.rule_options).dtype)))


def main(variant: str, rounds: int = 300, seed: int = 0, rules: str = "") -> None:
    """With `rules`, under the variant's named set of that name."""
    found = spec(variant)
    options, random = found.options(found.named_rules[rules] if rules else {}), np.random.default_rng(seed)
    record: Any = weights_of(found, options)
    first = weights = record.view(np.float32).astype(np.float64)
    sizes = np.maximum(np.abs(first), LEAST_SIZE) * (first != 0)  # A weight of 0 is one that the variant does not use.
    spread, history = np.zeros_like(first), []
    for number in range(rounds):
        nudges = random.standard_normal((DECKS_AT_ONCE, len(first)))
        up, down = (Nudged(weights + sign * NUDGE * sizes * nudges) for sign in (1, -1))
        slope = (
            duel(found, options, up, down, streams(Purpose.TUNING, seed, DECKS_AT_ONCE, number + 1)).margins @ nudges
        )
        spread += (slope**2 - spread) / min(number + 1, 30)
        weights = weights + PACE * sizes * slope / np.sqrt(spread + 1e-9)
        history.append(weights)
    tuned = np.mean(history[-max(1, rounds // 3) :], axis=0)
    result = duel(found, options, Nudged(tuned[None]), Nudged(first[None]), streams(Purpose.TUNING, seed, 8192))
    gain, (low, high) = mean_and_interval(result.margins)
    print(json.dumps({name: float(f"{weight:.3g}") for name, weight in zip(record.dtype.names, tuned, strict=True)}))
    print(f"{variant}: {gain:+.1f} points a deal ({low:+.1f} to {high:+.1f}) against the weights that it started from")


if __name__ == "__main__":
    typer.run(main)
