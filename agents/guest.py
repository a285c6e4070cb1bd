"""A user's own agent, kept from the cards that its seat cannot know."""

from typing import Any

import numpy as np

from meldzoo.agents.agent import Actions, Agent, batch_of
from meldzoo.common.checks import brief
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch, Game, IllegalMove


class AgentFault(BadInput):
    """A user's agent raised an exception, which is this one's cause, or moved illegally.

    In a benchmark, `record` is the game up to that move, and `result` has the pairs that could be finished.
    """

    def __init__(self, message: str, game: int = 0) -> None:
        super().__init__(message)
        self.record: dict[str, Any] | None = None
        self.result: Any = None
        self._game = game  # Its row in the batch that was being played out,
        self._actions: list[int] = []  # and the actions made in it.
        self._agent: Agent | None = None


class Guest(Agent):
    """Hands an object's `act(batch)`, or failing that its `choose(game)`, games with the unseen cards dealt anew."""

    def __init__(self, name: str, player: Any, seed: int | None = None) -> None:
        if isinstance(player, type):
            raise BadInput(f"give an instance as the agent, like {player.__name__}(), not the class")
        if not any(callable(getattr(player, method, None)) for method in ("act", "choose")):
            raise BadInput(f"{brief(player)} is not an agent: it has neither choose(game) nor act(batch)")
        super().__init__(name, seed)
        self._player = player

    def act(self, batch: Batch) -> Actions:
        if callable(getattr(self._player, "act", None)):
            return self._act(batch)
        shown, actions = self._redealt(batch), np.empty(len(batch), np.int64)
        for row in range(len(batch)):
            try:
                actions[row] = shown._game(row).action_of(self._player.choose(shown._game(row)))
            except Exception as cause:
                raise self._fault(cause, batch._ids[row]) from cause
        return actions

    def weigh(self, game: Game) -> dict[str, float]:
        """The object's own `weigh(game)`, if it has one. The moves that it leaves out get 0."""
        if not callable(getattr(self._player, "weigh", None)):
            return super().weigh(game)
        shown = self._redealt(batch_of(game))._game(0)
        try:
            given = {game.action_of(move): float(chance) for move, chance in self._player.weigh(shown).items()}
        except Exception as cause:
            raise self._fault(cause, 0) from cause
        if not all(0 <= chance <= 1 for chance in given.values()):
            raise AgentFault(f"the agent {self.name} must weigh moves by probabilities, from 0 to 1")
        return {move: given.get(game.action_of(move), 0.0) for move in game.legal_moves()}

    def _act(self, batch: Batch) -> Actions:
        try:
            actions = np.asarray(self._player.act(self._redealt(batch)))
            batch._select(np.arange(len(batch))).step(actions)  # On copies, to find a fault while its owner is known.
        except Exception as cause:
            if len(batch) > 1:  # If one half fails by itself, that narrows down the game.
                for half in np.array_split(np.arange(len(batch)), 2):
                    self._act(batch._select(half))
            raise self._fault(cause, batch._ids[0]) from cause
        return actions.reshape(-1).astype(np.int64)

    def _redealt(self, batch: Batch) -> Batch:
        return batch._resampled(np.arange(len(batch)), self._streams(len(batch)))

    def _fault(self, cause: Exception, game: int) -> AgentFault:
        what = "moved illegally" if isinstance(cause, IllegalMove) else f"raised {type(cause).__name__}"
        fault = AgentFault(f"the agent {self.name} {what}: {cause}", game)
        fault._agent = self
        return fault
