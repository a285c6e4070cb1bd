"""The three forms of Pinochle with bidding, as the registry finds them."""

from dataclasses import replace
from functools import partial

from meldzoo.envs.auction_pinochle.audit import count_cards
from meldzoo.envs.auction_pinochle.club import CLUB
from meldzoo.envs.auction_pinochle.features import v0, v1, v2
from meldzoo.envs.auction_pinochle.observation import layout_of, observe, reveal
from meldzoo.envs.auction_pinochle.presentation import PRESENTATION
from meldzoo.envs.auction_pinochle.presentation.help import rules_in_force
from meldzoo.envs.auction_pinochle.reconstruction import RECONSTRUCTION
from meldzoo.envs.auction_pinochle.rules import double_deck, single_deck
from meldzoo.envs.auction_pinochle.rules.actions import BID, DOUBLE_DECK_BIDS, FIRST, GIVE, SINGLE_DECK_BIDS, TRUMP
from meldzoo.envs.auction_pinochle.rules.options import CutthroatOptions, DoubleDeckOptions, Options
from meldzoo.envs.auction_pinochle.rules.scoring import widest_margin
from meldzoo.envs.auction_pinochle.rules.state import SCORE_ITEMS, TALLIES, configure
from meldzoo.envs.core.contracts import Definition, Observation, Seating

PARTNERSHIP = Definition(
    title="auction Pinochle",
    variants={"auction-pinochle-4p": Seating(seats=4, sides=2)},
    help=rules_in_force,
    rules=single_deck,
    observation=Observation(partial(layout_of, copies=2, bids=len(SINGLE_DECK_BIDS)), observe, reveal),
    features=[v0, v1],
    fixed_rules_features=0,
    presentation=PRESENTATION,
    heuristic="meldzoo.agents.heuristics.auction_pinochle",
    options=Options,
    points_per_reward=250,
    widest_margin=widest_margin,
    count_cards=count_cards,
    deal_rows=392,  # In double deck: 24 for the deal, 103 calls, 20 before the play, 80 shown, 160 for the tricks.
    tallies=TALLIES,
    rates={
        "mean_bid": ("bid", "declares"),
        "made_share": ("made", "declares"),
        "conceded_share": ("conceded", "declares"),
    },
    score_items=SCORE_ITEMS,
    reconstruction=RECONSTRUCTION,
    configure=configure,
    named_rules={"no-passing": {"pass_cards": 0}, "pass-three": {"pass_cards": 3}},
    first_bid=int(FIRST[BID]),
    first_of_contract=int(FIRST[TRUMP]),
    first_of_exchange=int(FIRST[GIVE]),
)
CUTTHROAT = replace(
    PARTNERSHIP, variants={"auction-pinochle-3p": Seating(seats=3, sides=3)}, options=CutthroatOptions, named_rules={}
)
DOUBLE_DECK = replace(
    PARTNERSHIP,
    title="double-deck Pinochle",
    variants={"double-deck-pinochle-4p": Seating(seats=4, sides=2)},
    rules=double_deck,
    observation=Observation(partial(layout_of, copies=4, bids=len(DOUBLE_DECK_BIDS)), observe, reveal),
    features=[v0, v1, v2],
    presentation=replace(PRESENTATION, tabletop=replace(PRESENTATION.tabletop, club_unit=10)),
    options=DoubleDeckOptions,
    conventions={"club": CLUB},
    points_per_reward=500,
    named_rules={"pass-three": {"pass_cards": 3}},
)
DEFINITIONS = [PARTNERSHIP, CUTTHROAT, DOUBLE_DECK]
