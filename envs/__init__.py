"""The games: one at a time, as PettingZoo environments, or in a batch."""

from meldzoo.common.errors import IllegalMove
from meldzoo.envs import aec, pinochle
from meldzoo.envs.aec import make
from meldzoo.envs.batch import Batch, make_batch
from meldzoo.envs.game import Game, new_game
from meldzoo.envs.records import replay
from meldzoo.envs.variants import VARIANTS, segments

__all__ = [
    "VARIANTS",
    "Batch",
    "Game",
    "IllegalMove",
    "make",
    "make_batch",
    "new_game",
    "pinochle",
    "replay",
    "segments",
]

aec.register()
