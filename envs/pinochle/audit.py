"""Where Pinochle's cards are, counted apart from the rules."""

import numpy as np

from meldzoo.envs.core.state import Ints, States
from meldzoo.envs.tricks.cards import KINDS


def count_cards(states: States) -> Ints:
    bags = np.hstack([states["hand"], states["played"]])
    copies = (bags[..., None] >> np.arange(2 * KINDS) & 1).reshape(len(states), -1, KINDS).sum(axis=1)
    return copies + (states["upcard"][:, None] == np.arange(KINDS))
