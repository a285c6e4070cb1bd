"""Double deck as clubs bid it. The lowest bids are also messages to the partner."""

from meldzoo.envs.auction_pinochle.club.loops import allowed, fit_worlds
from meldzoo.envs.auction_pinochle.club.words import steps, tells
from meldzoo.envs.core.contracts import Convention

CLUB = Convention(allowed, fit_worlds, tells, steps, features_version=2)
