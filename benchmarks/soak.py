"""Play many random deals of each variant, checking that every position has a move and no card is ever lost.

A share of the deals is played in a second process with Numba's bounds checks on. That share is played again as short
matches under house rules. It also writes observations, masks, states and events, resamples, and lets the heuristic rate
every move.
"""

import os
import subprocess
import sys
from typing import Annotated, Any

import numpy as np
import typer

from meldzoo import agents, envs
from meldzoo.envs.core.audit import all_cards_are_there

GAMES_AT_ONCE = 1024
MANY_MOVES = 40  # Hardly anything but an auction has so many.

# By the start of a variant's name, the options under which it differs most from its defaults.
HOUSE_RULES: dict[str, list[dict[str, Any]]] = {
    "pinochle-2p": [{"hand_size": 3}, {"pack": "AS KS QS QS 9S 9S JD JD", "hand_size": 3}],
    "pinella-2p": [{"hand_size": 3, "free_top_card": True}, {"pack": "5H 6H 6H 7H 7S 7D JK JK PN", "hand_size": 3}],
    "pinochle": [{"must_beat": "always", "meld_table": "american", "partners_pool": True}],
    "pinella": [
        {"forced_opening": False, "free_top_card": True, "single_wild": True, "no_meld_penalty": "double"},
        {"hand_size": 19, "close_needs": "sesta_and_poker", "sesta_length": 7, "swap_pinelle": False},
        {"hand_size": 12, "close_needs": "sesta", "closing_bonus": 500, "card_values": dict.fromkeys("3456789TA", 100)},
    ],
    "auction-pinochle": [
        {"trump_needs_marriage": True, "must_beat": "never", "counters": "classic", "run_extras": True}
    ],
    "double-deck": [{"trump_needs_marriage": False, "pass_cards": 3, "min_bid": 100, "min_meld": 0, "last_trick": 100}],
}
SHORT_MATCH = {"match": True, "target": 400, "max_deals": 2}


def house_rules(variant: str) -> list[dict[str, Any]]:
    sets = [each for start, sets in HOUSE_RULES.items() if variant.startswith(start) for each in sets] or [{}]
    return [options | SHORT_MATCH for options in sets]


def modest(batch: envs.Batch, actions: Any) -> Any:
    """Random bids are far out of reach, and end a deal at once. So 7 games in 8 pass or make the lowest bid."""
    legal = batch.legal
    rows = np.flatnonzero((legal.counts > MANY_MOVES) & (np.arange(len(batch)) % 8 > 0))
    actions[rows] = legal.actions[legal.bounds[rows] + actions[rows] % 2]
    return actions


def soak(variant: str, deals: int, seed: int, *, thorough: bool, **options: Any) -> int:
    """Returns the steps made."""
    batch = envs.make_batch(variant, min(deals, GAMES_AT_ONCE), seed=seed, **options)
    agent, heuristic, steps, space = agents.load("random", seed), agents.load("heuristic"), 0, batch.spec.layout
    watched = batch.game(0)
    while deals > 0:
        assert batch.legal.counts.all(), f"{variant}: a position has no move"
        actions = modest(batch, agent.act(batch))
        if thorough:
            assert batch.masks[np.arange(len(batch)), heuristic.act(batch)].all()
            assert ((space.low <= batch.observations) & (batch.observations <= space.high)).all()
            assert np.isfinite(batch.states()).all()
            assert all_cards_are_there(
                batch.spec.definition, batch.take(np.arange(min(32, len(batch)))).resample(steps).state_array
            )
            watched.step(actions[0])
            assert watched.events(0)
        done = batch.step(actions)[1]
        if done.any():
            assert all_cards_are_there(batch.spec.definition, batch.final_states[done]), f"{variant}: a card was lost"
        watched = batch.game(0) if done[0] else watched
        deals, steps = deals - done.sum(), steps + len(batch)
    return steps


def main(
    variants: Annotated[list[str] | None, typer.Argument()] = None,
    deals: int = 1_000_000,
    checked_share: float = 0.02,
    seed: int = 0,
    rules: str = "",
) -> None:
    """With `rules`, under the variants' named set of that name."""
    checked = os.environ.get("NUMBA_BOUNDSCHECK") == "1"
    apart = 0 if checked else round(deals * checked_share)
    for variant in variants or [name for name in envs.VARIANTS if not rules or rules in envs.spec(name).named_rules]:
        named = envs.spec(variant).named_rules[rules] if rules else {}
        steps = soak(variant, deals - apart, seed, thorough=checked, **named)
        for options in house_rules(variant) * checked:
            steps += soak(variant, deals, seed, thorough=True, **options)
        played = f"{deals:,} deals and as many matches under house rules" if checked else f"{deals - apart:,} deals"
        print(f"{variant}: {played}, {steps:,} steps{', bounds checked' * checked}: no fault", flush=True)
    if apart:
        command = [
            sys.executable,
            __file__,
            *(variants or []),
            f"--deals={apart}",
            f"--seed={seed + 1}",
            f"--rules={rules}",
        ]
        subprocess.run(command, env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, check=True)


if __name__ == "__main__":
    typer.run(main)
