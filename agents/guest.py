"""A user's own agent, kept from the cards that its seat cannot know."""

from typing import Any

import numpy as np

from meldzoo.agents.agent import Actions, Agent
from meldzoo.envs import Batch, IllegalMove
from meldzoo.envs.checks import brief


class Guest(Agent):
    """Hands an object's `act(batch)`, or failing that its `choose(game)`, games with the unseen cards dealt anew."""

    def __init__(self, name: str, player: Any, seed: int | None = None) -> None:
        if isinstance(player, type):
            raise ValueError(f"give an instance as the agent, like {player.__name__}(), not the class")
        if not any(callable(getattr(player, method, None)) for method in ("act", "choose")):
            raise ValueError(f"{brief(player)} is not an agent: it has neither choose(game) nor act(batch)")
        super().__init__(name, seed)
        self._player = player

    def act(self, batch: Batch) -> Actions:
        shown = batch._resampled(np.arange(len(batch)), self._random.integers(2**64, size=len(batch), dtype=np.uint64))
        try:
            if not hasattr(self._player, "act"):
                games = map(shown._game, range(len(shown)))
                return np.array([game.action_of(self._player.choose(game.copy())) for game in games])
            actions = np.asarray(self._player.act(shown))
            batch._select(np.arange(len(batch))).step(actions)  # On copies, to find a fault while its owner is known.
        except IllegalMove as fault:
            raise IllegalMove(f"the agent {self.name} moved illegally: {fault}") from None
        return actions.astype(np.int64)
