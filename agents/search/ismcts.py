"""OpenSpiel's information set Monte Carlo tree search (ISMCTS) as an agent: an opponent that we did not write."""

from importlib import import_module
from typing import Any

import numpy as np
from pydantic import Field

from meldzoo.agents.base import Actions, Agent
from meldzoo.common.validation import Settings
from meldzoo.envs import Batch
from meldzoo.envs.core.variant import Variant


class ISMCTSSettings(Settings):
    simulations: int = Field(default=200, ge=2, le=10**6, description="Simulations for one move.")
    uct_c: float = Field(default=2, ge=0, description="UCT's exploration constant, in units of reward.")


class ISMCTS(Agent):
    """Its `ISMCTSBot`, with one random rollout for each leaf. It aims at the deal's margin, even in a match."""

    history, is_portable, decks_at_once = True, True, 1

    def __init__(self, name: str, settings: ISMCTSSettings, seed: int | None = None) -> None:
        import_module("meldzoo.envs.openspiel")  # It says what to install, if OpenSpiel is missing.
        super().__init__(name, seed)
        self._settings = settings

    def act(self, batch: Batch) -> Actions:
        from open_spiel.python.algorithms.ismcts import ISMCTSBot

        from meldzoo.envs.openspiel import RolloutEvaluator, state_of

        worlds = batch.copy(match=False, history=True).resample(self._fresh_seed())
        random, settings, actions = np.random.RandomState(self._fresh_seed() % 2**32), self._settings, []
        evaluator = RolloutEvaluator(random)
        for row in range(len(worlds)):
            state = state_of(worlds.game(row))
            bot = ISMCTSBot(state.get_game(), evaluator, settings.uct_c, settings.simulations, random_state=random)
            # Its own sampler takes no seed.
            bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, random.random))
            actions.append(bot.step(state))
        return np.array(actions, np.int64)

    def _decided_by(self, variant: Variant) -> list[Any]:
        return ["ismcts", self._settings.model_dump()]
