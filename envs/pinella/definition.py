"""Pinella, as the registry finds it."""

from dataclasses import replace

from meldzoo.envs.core.contracts import Definition, Observation, Seating
from meldzoo.envs.pinella import rules
from meldzoo.envs.pinella.audit import count_cards
from meldzoo.envs.pinella.features import v0, v1, v2
from meldzoo.envs.pinella.observation import layout, observe, reveal
from meldzoo.envs.pinella.presentation import PRESENTATION
from meldzoo.envs.pinella.presentation.help import rules_in_force
from meldzoo.envs.pinella.reconstruction import RECONSTRUCTION
from meldzoo.envs.pinella.rules.options import NAMED_RULES, SMALL_PACKS, Options, TwoHandOptions
from meldzoo.envs.pinella.rules.scoring import widest_margin
from meldzoo.envs.pinella.rules.state import SCORE_ITEMS, TALLIES, configure

THREE_OR_FOUR = Definition(
    title="Pinella",
    variants={
        "pinella-3p": Seating(seats=3, sides=3),
        "pinella-4p": Seating(seats=4, sides=2),
        "pinella-4p-solo": Seating(seats=4, sides=4),
    },
    help=rules_in_force,
    rules=rules,
    observation=Observation(layout, observe, reveal),
    features=[v0, v1, v2],
    fixed_rules_features=1,
    presentation=PRESENTATION,
    heuristic="meldzoo.agents.heuristics.pinella",
    options=Options,
    named_rules=NAMED_RULES,
    points_per_reward=100,
    widest_margin=widest_margin,
    count_cards=count_cards,
    # 108 cards dealt or drawn, 200 discards, 201 cards taken, 108 laid, and 2 more rows for each of 104 swaps.
    deal_rows=832,
    tallies=TALLIES,
    score_items=SCORE_ITEMS,
    penalty_item="hands",
    reconstruction=RECONSTRUCTION,
    configure=configure,
)
TWO_HAND = replace(
    THREE_OR_FOUR,
    variants={"pinella-2p": Seating(seats=2, sides=2)},
    options=TwoHandOptions,
    named_rules=NAMED_RULES | SMALL_PACKS,
)
DEFINITIONS = [TWO_HAND, THREE_OR_FOUR]
