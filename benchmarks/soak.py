"""Play many random deals of each variant, checking that every position has a move and no card is ever lost.

A share of the deals is played in a second process with Numba's bounds checks on. That share also writes observations,
masks and states, and lets the heuristic rate every move.
"""

import os
import subprocess
import sys
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray

from meldzoo import agents, envs
from meldzoo.envs.pinella import cards as pinella
from meldzoo.envs.pinella.melds import RUN, RUNGS
from meldzoo.envs.pinochle import cards as pinochle
from meldzoo.envs.state import Ints, States

GAMES_AT_ONCE = 1024


def _counted(cards: Ints, there: NDArray[np.bool_], kinds: int) -> Ints:
    """[games, kinds]: copies of each card among those of `cards` [games, ...] that are `there`."""
    rows = np.nonzero(there)[0]
    return np.bincount(rows * kinds + cards[there], minlength=len(cards) * kinds).reshape(-1, kinds)


def _first(cards: Ints, counts: Ints) -> NDArray[np.bool_]:
    return np.arange(cards.shape[1]) < counts[:, None]


def pinochle_cards(states: States) -> Ints:
    bags = np.hstack([states["hand"], states["played"]])
    copies = (bags[..., None] >> np.arange(2 * pinochle.KINDS) & 1).reshape(len(states), -1, pinochle.KINDS).sum(axis=1)
    return copies + (states["upcard"][:, None] == np.arange(pinochle.KINDS))


def pinella_cards(states: States) -> Ints:
    melds, place = states["melds"][..., None], np.arange(RUNGS)
    line, ranks = melds["line"], pinella.RANKS
    cards = np.where(melds["kind"] == RUN, line * ranks + (place - 1) % ranks, place * ranks + line)
    cards = np.where(melds["jokers"] >> place & 1, pinella.JOKER, cards)
    cards = np.where(melds["pinelle"] >> place & 1, pinella.PINELLA, cards)
    there = (melds["places"] >> place & 1 == 1) & _first(melds, states["meld_count"])[..., None]
    pile = _counted(states["pile"], _first(states["pile"], states["pile_size"]), pinella.KINDS)
    return states["hand"].sum(axis=1) + pile + _counted(cards, there, pinella.KINDS)


OUTSIDE_THE_STOCK = {"Pinochle": pinochle_cards, "Pinella": pinella_cards}


def all_cards_are_there(batch: envs.Batch, states: States) -> bool:
    engine = batch._variant.engine
    stock = _counted(states["deck"], ~_first(states["deck"], states["drawn"]), len(engine.PACK.names))
    return bool((stock + OUTSIDE_THE_STOCK[engine.NAME](states) == np.bincount(engine.PACK.cards)).all())


def soak(variant: str, deals: int, seed: int, *, thorough: bool, **options: object) -> int:
    """Returns the steps made."""
    batch = envs.make_batch(variant, min(deals, GAMES_AT_ONCE), seed=seed, **options)
    agent, heuristic, steps, space = agents.load("random", seed), agents.load("heuristic"), 0, batch._variant.layout
    while deals > 0:
        assert batch._legal_counts.all(), f"{variant}: a position has no move"
        if thorough:
            assert batch.masks[np.arange(len(batch)), heuristic.act(batch)].all()
            assert ((space.low <= batch.observations) & (batch.observations <= space.high)).all()
            assert np.isfinite(batch.states()).all()
        done = batch.step(agent.act(batch))[1]
        if done.any():
            assert all_cards_are_there(batch, batch._finished[done]), f"{variant}: a card was lost or doubled"
        deals, steps = deals - done.sum(), steps + len(batch)
    return steps


def main(
    variants: Annotated[list[str] | None, typer.Argument()] = None,
    deals: int = 1_000_000,
    checked_share: float = 0.02,
    seed: int = 0,
) -> None:
    checked = os.environ.get("NUMBA_BOUNDSCHECK") == "1"
    apart = 0 if checked else round(deals * checked_share)
    for variant in variants or envs.VARIANTS:
        steps = soak(variant, deals - apart, seed, thorough=checked)
        print(
            f"{variant}: {deals - apart:,} deals, {steps:,} steps{', bounds checked' * checked}: no fault", flush=True
        )
    if apart:
        command = [sys.executable, __file__, *(variants or []), f"--deals={apart}", f"--seed={seed + 1}"]
        subprocess.run(command, env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, check=True)


if __name__ == "__main__":
    typer.run(main)
