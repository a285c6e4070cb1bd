"""An external agent: a user's own, kept from the cards that its seat cannot know."""

from typing import Any

import numpy as np

from meldzoo.agents.base import Actions, Agent, history_length
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief
from meldzoo.envs import Batch, Game, IllegalMove


class AgentFault(BadInput):
    """A user's agent raised an exception, which is this one's cause, or moved illegally.

    In a benchmark, `record` is the game up to that move, and `result` has the pairs that could be finished.
    """

    def __init__(self, message: str, row: int = 0, agent: Agent | None = None) -> None:
        super().__init__(message)
        self.record: dict[str, Any] | None = None
        self.result: Any = None
        # For the arena: the agent, its game's row in the batch that was being played out, and that game's actions.
        self.agent, self.row = agent, row
        self.actions: list[int] = []


class ExternalAgent(Agent):
    """Hands an object's `act(batch)`, or failing that its `choose(game)`, determinized copies of the games."""

    def __init__(self, name: str, player: Any, seed: int | None = None) -> None:
        if isinstance(player, type):
            raise BadInput(f"give an instance as the agent, like {player.__name__}(), not the class")
        if not any(callable(getattr(player, method, None)) for method in ("act", "choose")):
            raise BadInput(f"{brief(player)} is not an agent: it has neither choose(game) nor act(batch)")
        super().__init__(name, seed)
        self._player = player
        # Beside a call for each game, keeping the events costs nothing.
        self.history = bool(history_length(player)) or not callable(getattr(player, "act", None))

    def act(self, batch: Batch) -> Actions:
        if callable(getattr(self._player, "act", None)):
            return self._act(batch)
        shown, actions = self._redealt(batch), np.empty(len(batch), np.int64)
        for row in range(len(batch)):
            try:
                actions[row] = shown.game(row).action_of(self._player.choose(shown.game(row)))
            except Exception as cause:
                raise self._fault(cause, batch.origins[row]) from cause
        return actions

    def weigh(self, game: Game) -> dict[str, float]:
        """The object's own `weigh(game)`, if it has one. The moves that it leaves out get 0."""
        if not callable(getattr(self._player, "weigh", None)):
            return super().weigh(game)
        shown = self._redealt(self._batch_of(game)).game(0)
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
            batch.copy(history=False).step(actions)  # On copies, to find a fault while its owner is known.
        except Exception as cause:
            if len(batch) > 1:  # If one half fails by itself, that narrows down the game.
                for half in np.array_split(np.arange(len(batch)), 2):
                    self._act(batch.take(half))
            raise self._fault(cause, batch.origins[0]) from cause
        return actions.reshape(-1).astype(np.int64)

    def _redealt(self, batch: Batch) -> Batch:
        return batch.copy(history=self.history).resample(self._fresh_seed())

    def _fault(self, cause: Exception, row: int) -> AgentFault:
        what = "moved illegally" if isinstance(cause, IllegalMove) else f"raised {type(cause).__name__}"
        return AgentFault(f"the agent {self.name} {what}: {cause}", row, self)
