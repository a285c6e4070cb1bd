"""The bots that ship with meldzoo, one for each variant."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.agent import HOPELESS_LOG_ODDS, Actions, Agent, Scores
from meldzoo.envs import Batch
from meldzoo.envs.options import MatchOptions
from meldzoo.envs.variants import Variant


def champion_file(variant: str) -> Path:
    return Path(__file__).with_name("champions") / f"{variant}.safetensors"


class Champion(Agent):
    """Plays as the shipped bot of whichever variant it is shown."""

    _hopeless = HOPELESS_LOG_ODDS

    def __init__(self, name: str, seed: int | None = None) -> None:
        super().__init__(name, seed)
        self._bots: dict[str, Agent] = {}

    def act(self, batch: Batch) -> Actions:
        return self._bot(batch._variant).act(batch)

    def _scores(self, batch: Batch) -> Scores:
        return self._bot(batch._variant)._scores(batch)

    def _chances(self, batch: Batch) -> NDArray[np.float64]:
        return self._bot(batch._variant)._chances(batch)

    def _foresee(self, batch: Batch) -> tuple[Actions, Scores | None]:
        return self._bot(batch._variant)._foresee(batch)

    def _check(self, variant: Variant, options: MatchOptions) -> None:
        self._bot(variant)._check(variant, options)

    def _bot(self, variant: Variant) -> Agent:
        if variant.name not in self._bots:
            from meldzoo.agents.bot import build_bot, read_bot

            self._bots[variant.name] = build_bot(self.name, read_bot(champion_file(variant.name)))
        return self._bots[variant.name]
