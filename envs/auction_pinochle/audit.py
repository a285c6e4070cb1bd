"""Where the cards are, counted apart from the rules."""

import numpy as np

from meldzoo.envs.auction_pinochle.rules.state import GIVING, PUTTING_AWAY
from meldzoo.envs.core.state import Ints, States
from meldzoo.envs.tricks.cards import KINDS


def count_cards(states: States) -> Ints:
    on_their_way = states["received"] * (states["phase"] == GIVING)[:, None]
    put_away = states["put_away"] * ((states["phase"] == PUTTING_AWAY) | (states["seats"] == 3))[:, None]
    sets = np.hstack([*(states[name].reshape(len(states), -1) for name in ("hand", "played")), on_their_way, put_away])
    return (sets[..., None] >> np.arange(KINDS) & 1).sum(axis=1)
