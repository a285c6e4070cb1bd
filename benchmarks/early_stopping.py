"""How often a benchmark that stops early covers the true margin, and how often equal agents get a false winner.

Real decks are played once. Each simulated benchmark then draws its decks from those, whose mean is thus the truth. For
equal agents, each deck's margins get a random sign.

python benchmarks/early_stopping.py
"""

import numpy as np
import typer

from meldzoo import agents, arena
from meldzoo.arena.duplicate import Duel
from meldzoo.arena.plan import Plan
from meldzoo.arena.summary import is_known, pair_of
from meldzoo.envs import Batch

LIMIT = 6000  # Decks.
# The variant, the share of its moves that the heuristic makes at random, the precision, and whether luck is adjusted.
CASES = [
    ("pinochle-2p", 0.002, 2, False),
    ("pinochle-2p", 0.002, 2, True),
    ("pinella-2p", 0.002, 2, False),
    ("auction-pinochle-4p", 0.002, 5, False),
    ("pinochle-2p", 1.0, 10, False),
    ("pinochle-2p", 0.05, 3, True),
]


class Slipping:
    def __init__(self, share: float) -> None:
        self.share, self.chance = share, np.random.default_rng(0)
        self.heuristic, self.random = agents.load("heuristic"), agents.load("random", 1)

    def act(self, batch: Batch) -> np.ndarray:
        slips = self.chance.random(len(batch)) < self.share
        return np.where(slips, self.random.act(batch), self.heuristic.act(batch))


def stopped(plan: Plan, played: Duel, signs: np.ndarray, random: np.random.Generator) -> arena.Pair:
    decks = random.integers(len(played.margins), size=LIMIT)
    adjusted = None if played.adjusted is None else signs * played.adjusted[decks]
    drawn = played.first(LIMIT)._replace(margins=signs * played.margins[decks], adjusted=adjusted)
    pairs = (pair_of(plan, ("a", "b"), drawn.first(check)) for check in plan.interim_checks())
    return next(pair for pair in pairs if is_known(pair, plan) or pair.deals == LIMIT)


def main(decks: int = 20_000, runs: int = 2000) -> None:
    print("| Variant | Moves at random | `--precision` | Decks | Covers | False winners | With `--until-clear` |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for variant, share, precision, is_adjusted in CASES:
        count = LIMIT if is_adjusted else decks
        (played,) = arena.benchmark(variant, [Slipping(share), "heuristic"], count, luck_adjusted=is_adjusted).duels
        truth, random = (played.adjusted if is_adjusted else played.margins).mean(), np.random.default_rng(0)
        game = {"variant": variant, "rules": {"match": False}, "deals": LIMIT}
        precise, clear = (
            Plan.model_construct(**game, precision=precision),
            Plan.model_construct(**game, until_clear=True),
        )
        pairs = [stopped(precise, played, np.ones(LIMIT), random) for _ in range(runs)]
        covers = np.mean([pair.best_interval[0] <= truth <= pair.best_interval[1] for pair in pairs])
        false = [
            np.mean(
                [not stopped(plan, played, random.choice([-1, 1], LIMIT), random).within_noise for _ in range(runs)]
            )
            for plan in (precise, clear)
        ]
        cells = [f"`{variant}`", f"{share:.1%}", f"{precision}{', luck-adjusted' * is_adjusted}"]
        cells += [f"{np.median([pair.deals for pair in pairs]):,.0f}", *(f"{each:.1%}" for each in (covers, *false))]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
