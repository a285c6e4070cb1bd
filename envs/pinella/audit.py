"""Where Pinella's cards are, counted apart from the rules."""

import numpy as np

from meldzoo.envs.core.audit import among_first, counted
from meldzoo.envs.core.state import Ints, States
from meldzoo.envs.pinella.rules.cards import JOKER, KINDS, PINELLA, RANKS
from meldzoo.envs.pinella.rules.melds import RUN, RUNGS


def count_cards(states: States) -> Ints:
    melds, place = states["melds"][..., None], np.arange(RUNGS)
    line, ranks = melds["line"], RANKS
    cards = np.where(melds["kind"] == RUN, line * ranks + (place - 1) % ranks, place * ranks + line)
    cards = np.where(melds["jokers"] >> place & 1, JOKER, cards)
    cards = np.where(melds["pinelle"] >> place & 1, PINELLA, cards)
    there = (melds["places"] >> place & 1 == 1) & among_first(melds, states["meld_count"])[..., None]
    pile = counted(states["pile"], among_first(states["pile"], states["pile_size"]), KINDS)
    return states["hand"].sum(axis=1) + pile + counted(cards, there, KINDS)
