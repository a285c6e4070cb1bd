"""An external agent: a user's own, kept from the cards that its seat cannot know."""

import hashlib
import inspect
import sys
from typing import Any, Self

import numpy as np

from meldzoo.agents.base import FEW_DECKS, NO_ACTION, Actions, Agent, Attempt, reads_history
from meldzoo.agents.faults import AgentFault, fault_of
from meldzoo.agents.game_by_game import GameByGame
from meldzoo.agents.identity import digest_of_code, digest_of_state
from meldzoo.common.concurrency import awaited
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief, whole_number
from meldzoo.envs import Batch, Game
from meldzoo.envs.batches.core import checked_actions
from meldzoo.envs.core.variant import Variant

ASYNC_CONCURRENCY = 32


class ExternalAgent(GameByGame):
    """Hands an object's `act(batch)`, or failing that its `choose(game)`, determinized copies of the games."""

    asks_when_forced = True

    def __init__(self, name: str, player: Any, seed: int | None = None, *, is_imported: bool = False) -> None:
        if isinstance(player, type):
            raise BadInput(f"give an instance as the agent, like {player.__name__}(), not the class")
        if not any(callable(getattr(player, method, None)) for method in ("act", "choose")):
            raise BadInput(f"{brief(player)} is not an agent: it has neither choose(game) nor act(batch)")
        super().__init__(name, seed)
        self.player, self._takes_batches = player, callable(getattr(player, "act", None))
        # Beside a call for each game, keeping the events costs nothing.
        self.history = reads_history(player) or not self._takes_batches
        self.has_weights = callable(getattr(player, "weigh", None))
        self.concurrency = ASYNC_CONCURRENCY if inspect.iscoroutinefunction(getattr(player, "choose", None)) else 1
        usual_decks = Agent.decks_at_once if self._takes_batches else max(FEW_DECKS, self.concurrency)
        self.decks_at_once = whole_number(
            "decks_at_once", getattr(player, "decks_at_once", usual_decks), 1, Agent.decks_at_once
        )
        self._is_imported = is_imported

    @classmethod
    def built(cls, name: str, build: Any, arguments: dict[str, Any], seed: int | None) -> Self:
        """From the class that a name gives, and its keywords."""
        try:
            player = build(**arguments)
        except Exception as cause:
            raise BadInput(f"building {name} raised {type(cause).__name__}: {cause}") from cause
        return cls(name, player, seed, is_imported=True)

    def move_in(self, game: Game) -> str:
        return awaited(self.player.choose(game.copy()))  # It may make moves in its own.

    def act(self, batch: Batch) -> Actions:
        return self._act(batch) if self._takes_batches else super().act(batch)

    def attempt(self, batch: Batch) -> Attempt:
        """If `act` raises, that is a fault in every game that it was given."""
        if not self._takes_batches:
            return super().attempt(batch)
        try:
            actions = checked_actions(self.player.act(self.redealt(batch)), len(batch))
        except Exception as cause:
            return Attempt(np.full(len(batch), NO_ACTION), [fault_of(self, cause, batch.origins[0])])
        legal, faults = batch.legal, []
        for row in np.setdiff1d(np.arange(len(batch)), legal.rows[legal.actions == actions[legal.rows]]):
            try:
                batch.game(row).step(actions[row])
            except BadInput as cause:
                actions[row] = NO_ACTION
                faults.append(fault_of(self, cause, batch.origins[row]))
        return Attempt(actions, faults)

    def weigh(self, game: Game) -> dict[str, float]:
        """The object's own `weigh(game)`, if it has one. The moves that it leaves out get 0."""
        if not self.has_weights:
            return super().weigh(game)
        shown = self.redealt(self._batch_of(game)).game(0)
        try:
            given = {game.action_of(move): float(chance) for move, chance in awaited(self.player.weigh(shown)).items()}
        except Exception as cause:
            raise fault_of(self, cause, 0) from cause
        if not all(0 <= chance <= 1 for chance in given.values()):
            raise AgentFault(f"the agent {self.name} must weigh moves by probabilities, from 0 to 1")
        return {move: given.get(game.action_of(move), 0.0) for move in game.legal_moves()}

    def hashes(self, variant: Variant) -> dict[str, str]:
        """That of a named class's module. An object may come from a script, so its class alone counts."""
        try:
            code = inspect.getsource(
                sys.modules[type(self.player).__module__] if self._is_imported else type(self.player)
            )
        except (OSError, TypeError, KeyError):  # It was typed in, or is not written in Python.
            return {}
        return {self.name: hashlib.sha256(code.encode()).hexdigest()}

    def _decided_by(self, variant: Variant) -> list[Any] | None:
        """Only a class that meldzoo has built itself can do without a `version`. Its attributes then stand for one."""
        code, version = digest_of_code(type(self.player)), getattr(self.player, "version", None)
        if version is None and self._is_imported and code:
            version = digest_of_state(self.player, variant)
        return None if version is None else ["object", code, version]

    def _act(self, batch: Batch) -> Actions:
        try:
            actions = np.asarray(self.player.act(self.redealt(batch)))
            batch.copy(history=False).step(actions)  # On copies, to find a fault while its owner is known.
        except Exception as cause:
            if len(batch) > 1:  # If one half fails by itself, that narrows down the game.
                for half in np.array_split(np.arange(len(batch)), 2):
                    self._act(batch.take(half))
            raise fault_of(self, cause, batch.origins[0]) from cause
        return actions.reshape(-1).astype(np.int64)
