"""The index of every action, and the codes of the refusals that are this game's own."""

import numpy as np

from meldzoo.envs.core.state import NO_CARD
from meldzoo.envs.tricks.cards import ACE, KINDS, RANKS
from meldzoo.envs.tricks.trick import FIRST_OWN_REFUSAL

SINGLE_DECK_BIDS = tuple(range(100, 1501, 10))
DOUBLE_DECK_BIDS = (*range(100, 600, 10), *range(600, 3001, 50))
MOST_BIDS = len(SINGLE_DECK_BIDS)

# By verb, how many actions it has. The bids come last, since the packs differ in those alone.
VERBS = {"play": KINDS, "give": KINDS, "bury": KINDS, "trump": 4, "concede": 1, "pass": 1, "bid": MOST_BIDS}
PLAY, GIVE, BURY, TRUMP, CONCEDE, PASS, BID = range(len(VERBS))
VERB = np.repeat(np.arange(len(VERBS)), list(VERBS.values()))  # By action.
FIRST = np.searchsorted(VERB, np.arange(len(VERBS)))  # By verb.

# The card that each action is about. An ace tells a network the suit that is named.
CARD = np.array([*range(KINDS)] * 3 + [suit * RANKS + ACE for suit in range(4)] + [NO_CARD] * (2 + MOST_BIDS))

NOT_NOW, BID_TOO_LOW, NO_MARRIAGE, TOO_LATE_TO_CONCEDE = range(FIRST_OWN_REFUSAL, FIRST_OWN_REFUSAL + 4)
