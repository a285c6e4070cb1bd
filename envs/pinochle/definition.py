"""Pinochle's two forms, as the registry finds them."""

from dataclasses import replace

from meldzoo.envs.core.contracts import Definition, Observation, Seating
from meldzoo.envs.pinochle import reconstruction
from meldzoo.envs.pinochle.audit import count_cards
from meldzoo.envs.pinochle.features import v0, v1, v2
from meldzoo.envs.pinochle.observation import layout, observe_three_or_four, observe_two_hand, reveal
from meldzoo.envs.pinochle.presentation import PRESENTATION
from meldzoo.envs.pinochle.presentation.help import for_three_or_four, for_two
from meldzoo.envs.pinochle.rules import three_or_four, two_hand
from meldzoo.envs.pinochle.rules.melds import widest_margin
from meldzoo.envs.pinochle.rules.options import NAMED_RULES, Options, TwoHandOptions
from meldzoo.envs.pinochle.rules.state import SCORE_ITEMS, TALLIES, configure

TWO_HAND = Definition(
    title="two-hand Pinochle",
    variants={"pinochle-2p": Seating(seats=2, sides=2)},
    help=for_two,
    rules=two_hand,
    observation=Observation(layout, observe_two_hand, reveal),
    features=[v0, v1, v2],
    fixed_rules_features=1,
    presentation=PRESENTATION,
    heuristic="meldzoo.agents.heuristics.pinochle",
    options=TwoHandOptions,
    named_rules=NAMED_RULES,
    points_per_reward=100,
    widest_margin=widest_margin,
    count_cards=count_cards,
    deal_rows=264,  # With two hands: 15 rows for the deal, 96 for the tricks, 24 draws, and 12 melds of up to 10 cards.
    tallies=TALLIES,
    score_items=SCORE_ITEMS,
    reconstruction=reconstruction.TWO_HAND,
    configure=configure,
)
THREE_OR_FOUR = replace(
    TWO_HAND,
    title="three- and four-hand Pinochle",
    variants={
        "pinochle-3p": Seating(seats=3, sides=3),
        "pinochle-4p": Seating(seats=4, sides=2),
        "pinochle-4p-solo": Seating(seats=4, sides=4),
    },
    help=for_three_or_four,
    options=Options,
    named_rules={},
    rules=three_or_four,
    reconstruction=reconstruction.THREE_OR_FOUR,
    observation=Observation(layout, observe_three_or_four, reveal),
)
DEFINITIONS = [TWO_HAND, THREE_OR_FOUR]
